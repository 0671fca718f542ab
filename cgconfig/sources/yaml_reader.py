"""YAML as the engine's loader reads it (PyYAML, YAML 1.1), with places and within limits."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import yaml
from yaml.events import (
    AliasEvent,
    DocumentEndEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from cgconfig import limits
from cgconfig.keypaths import ABSENT
from cgconfig.sources.located import LocatedDict, LocatedList, Place, Source
from cgconfig.sources.placeholders import REVEAL, hide_braces

_CORE = "tag:yaml.org,2002:"
_MERGE = object()
_TOO_DEEP = f"the YAML is nested more than {limits.DEPTH} deep", "Check the brackets."
_FastLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# The C parser disagrees with the engine's pure-Python one on tabs and on escaped surrogates.
_PARSERS_DIFFER = re.compile(r"\t|\\u[dD]")
_resolver: Any = yaml.resolver.Resolver()
_constructor = yaml.constructor.SafeConstructor()


class ReadError(Exception):
    rule = "invalid-yaml"

    def __init__(self, message: str, help: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message, self.help, self.place = message, help, place


class TooLarge(ReadError):
    rule = "input-too-large"


def decode(data: bytes) -> str:
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"the file is larger than {limits.FILE_BYTES >> 20} MiB", "Check that this is the right file.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start)
        raise ReadError("the file is not UTF-8 text", "Save it as UTF-8.", Place(line, 0, line, 0)) from None


def read(source: Source, most_nodes: int = limits.NODES) -> list[Any]:
    """Parse every document of a source, and keep them in `source.documents`."""
    text = hide_braces(source.text)
    try:
        parser = (yaml.SafeLoader if _PARSERS_DIFFER.search(text) else _FastLoader)(text)
        source.documents = _build(parser, source, text != source.text, most_nodes)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, source) from None
    except (yaml.YAMLError, ValueError):
        raise ReadError("the text holds control characters", "Save the file as plain UTF-8 text.") from None
    return source.documents


def _syntax_error(error: yaml.MarkedYAMLError, source: Source) -> ReadError:
    mark = error.problem_mark or error.context_mark
    place = source.place(mark, mark) if mark else None
    if "nesting depth" in (error.problem or ""):  # the scanner reads ahead, so its own limit can come before ours
        return TooLarge(*_TOO_DEEP, place)
    if "'\\t'" in (error.problem or ""):
        return ReadError("the engine's loader refuses a tab here", "Use spaces.", place)
    start = error.context_mark
    context = f" {error.context} from line {source.place(start, start).line + 1}" if error.context and start else ""
    return ReadError(f"not valid YAML: {error.problem}{context}", "Check the indentation, brackets and quotes.", place)


def _construct(tag: str, text: str) -> Any:
    if tag == _CORE + "merge":
        return _MERGE
    if tag in (_CORE + "int", _CORE + "float") and len(text) > limits.NUMBER_LENGTH:
        raise ValueError
    value = _constructor.yaml_constructors[tag](_constructor, yaml.ScalarNode(tag, text))
    if hasattr(value, "__next__"):  # a collection's tag on a scalar
        raise ValueError
    return value


@lru_cache(maxsize=8192)
def _plain_scalar(text: str) -> Any:
    return _construct(_resolver.resolve(yaml.ScalarNode, text, (True, False)), text)


def _refuse(source: Source, event: Any, message: str, help: str, kind: type[ReadError] = ReadError) -> ReadError:
    return kind(message, help, source.place(event.start_mark, event.end_mark))


def _build(parser: Any, source: Source, hidden: bool, most_nodes: int) -> list[Any]:
    """One loop over the parser's events, since recursion and a separate node tree would both cost more."""
    documents: list[Any] = []
    anchors: dict[str, tuple[Any, Any, Any, int, int]] = {}
    stack: list[tuple[Any, Any, Any, Any, int, int]] = []
    parent: Any = None
    key: Any = ABSENT
    key_event: Any = None
    counter = source.outer or source  # the texts inside a file share its allowance
    nodes, deepest = counter.nodes, 0
    value: Any
    for event in iter(parser.get_event, None):
        kind = type(event)
        first = last = event
        if kind is ScalarEvent:
            text = event.value.translate(REVEAL) if hidden else event.value
            try:
                if event.tag and event.tag != "!":
                    value = _construct(event.tag, text)
                else:
                    value = _plain_scalar(text) if event.implicit[0] else text
            except (KeyError, ValueError, IndexError, AttributeError, OverflowError, yaml.YAMLError):
                raise _unreadable(source, event) from None
            anchor, size, height = event.anchor, 1 + len(text) // limits.CHARACTERS_IN_A_NODE, 0
            nodes += size
        elif kind is MappingStartEvent or kind is SequenceStartEvent:
            if event.tag and event.tag not in _COLLECTION_TAGS[kind]:
                raise _unreadable(source, event)
            stack.append((parent, key, key_event, event, nodes, deepest))
            parent, key = LocatedDict() if kind is MappingStartEvent else LocatedList(), ABSENT
            parent.marks, parent.source = {}, source
            nodes, deepest = nodes + 1, len(stack)
            if deepest > limits.DEPTH:
                raise _refuse(source, event, *_TOO_DEEP, TooLarge)
            continue
        elif kind is MappingEndEvent or kind is SequenceEndEvent:
            value = parent
            parent, key, key_event, first, nodes_before, deepest_before = stack.pop()
            anchor, size, height = first.anchor, nodes - nodes_before, deepest - len(stack)
            deepest = max(deepest, deepest_before)
            if first.tag == _CORE + "set":
                value = list(value)
        elif kind is AliasEvent:
            if event.anchor not in anchors:
                raise _refuse(source, event, "this alias has no finished anchor above it", "Define the anchor first.")
            value, first, last, size, height = anchors[event.anchor]
            anchor, nodes, deepest = None, nodes + size, max(deepest, len(stack) + height)
            if deepest > limits.DEPTH:
                raise _refuse(source, event, *_TOO_DEEP, TooLarge)
        else:
            if kind is DocumentEndEvent:
                anchors.clear()
            continue

        if nodes > most_nodes:
            message = f"the YAML holds more than {most_nodes:,} values, counting what its aliases stand for"
            raise _refuse(source, event, message, "Check that this is the right file.", TooLarge)
        if anchor:
            if anchor in anchors:
                raise _refuse(source, first, "this anchor's name is already taken", "Rename one of the two.")
            anchors[anchor] = (value, first, last, size, height)

        if key is ABSENT and type(parent) is LocatedDict:
            if height:
                raise _refuse(source, first, "a list or mapping cannot be a key", "Check the brackets.")
            key, key_event = value, event
        elif value is _MERGE:
            raise _unreadable(source, event)
        elif parent is None:
            documents.append(value)
        elif key is ABSENT:
            parent.marks[len(parent)] = (event if kind is AliasEvent else first, first, event)
            parent.append(value)
        else:
            if key is _MERGE:
                _merge(parent, value, source, key_event)
            else:
                if key in parent:
                    _note_duplicate(parent, key, key_event, stack)
                parent[key] = value
                parent.marks[key] = (key_event, first, event)
            key = ABSENT
    counter.nodes = nodes
    return documents


_COLLECTION_TAGS = {MappingStartEvent: ("!", _CORE + "map", _CORE + "set"), SequenceStartEvent: ("!", _CORE + "seq")}


def _unreadable(source: Source, event: Any) -> ReadError:
    if event.tag:
        return _refuse(source, event, "the engine's safe loader refuses this tag", "Remove it, or quote the value.")
    return _refuse(source, event, "YAML takes this for a number, date or symbol that it cannot read", "Quote it.")


def _merge(mapping: LocatedDict, merged: Any, source: Source, event: Any) -> None:
    for other in merged if isinstance(merged, list) else [merged]:
        if not isinstance(other, LocatedDict):
            raise _refuse(source, event, "<< merges only mappings", "Point it at a mapping, or a list of them.")
        for key in other:
            if key not in mapping:
                mapping[key], mapping.marks[key] = other[key], other.marks[key]
                source.merged.add((id(mapping), key))


def _note_duplicate(mapping: LocatedDict, key: Hashable, event: Any, stack: list[Any]) -> None:
    source = mapping.source
    if (id(mapping), key) in source.merged:  # overriding a merged key is what merging is for
        source.merged.remove((id(mapping), key))
        return
    path = tuple(len(outer) if step is ABSENT else step for outer, step, *_ in stack[1:] if step is not _MERGE)
    earlier = mapping.marks[key][0]
    places = source.place(event.start_mark, event.end_mark), source.place(earlier.start_mark, earlier.end_mark)
    source.duplicates.append(((*path, key), *places))


def single_mapping(documents: list[Any]) -> dict[Any, Any] | None:
    """The one mapping that the engine's loader expects, or None for an empty file."""
    if len(documents) > 1:
        raise ReadError("the engine reads one YAML document, and there are several", "Remove the extra --- line.")
    document = documents[0] if documents else None
    if document is not None and not isinstance(document, dict):
        raise ReadError("the config is not a mapping of keys to values", "Write lines such as max_batch_size: 8.")
    return document
