"""What the specs say about where to aim: the fields, the values that rules compare them with, and the examples."""

import ast
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import yaml

from cgconfig import catalog
from cgconfig.compiler.expressions import name_of, parse
from cgconfig.sources.forms.disaggregated import ROLES
from cgconfig.surface.table import models_in, table

MANUAL = catalog.load("manual")
TERMS = {name: term["source"] for name, term in catalog.load("general")["terms"].items()}


class Site(NamedTuple):
    """A field in one union arm. `models` holds the model that each key of `path` belongs to."""

    path: tuple[str, ...]
    models: tuple[str, ...]
    field: dict


class Example(NamedTuple):
    config: dict
    options: dict
    reads: tuple[str, ...]
    """The names that the example's rule reads."""
    fixable: bool


@cache
def sites(table_name, model, path=(), models=()):
    found = []
    for name, field in table(table_name).fields(model).items():
        found.append(site := Site((*path, name), (*models, model), field))
        if name not in ROLES:  # a role's block is a worker's config, and is made as one
            found += [inner for arm in models_in(field["type"]) for inner in sites(table_name, arm, *site[:2])]
    return found


@cache
def sites_by_name(table_name, model):
    named = defaultdict(list)
    for site in sites(table_name, model):
        named[".".join(site.path)].append(site)
    return dict(named)


def _leaves(node):
    """The names and the constants of an expression, with those of the terms that it uses."""
    if name := name_of(node):
        name = name.removeprefix("prefill.").removeprefix("decode.")
        return _leaves(parse(TERMS[name])) if name in TERMS else [ast.Name(name)]
    if isinstance(node, ast.Constant):
        return [node]
    return [leaf for child in ast.iter_child_nodes(node) for leaf in _leaves(child)]


def _names(leaves):
    return tuple(dict.fromkeys(leaf.id for leaf in leaves if isinstance(leaf, ast.Name)))


def _expressions(record):
    return [parse(text) for text in (record["when"], record["each"], *record["set"].values()) if isinstance(text, str)]


def _reads(record):
    return _names(leaf for node in _expressions(record) for leaf in _leaves(node))


@cache
def names_read():
    return tuple(dict.fromkeys(name for record in MANUAL["records"] for name in _reads(record)))


@cache
def constants():
    """For each field and fact, the numbers and words that it meets in a comparison or a call."""
    met = defaultdict(dict)
    roots = [node for record in MANUAL["records"] for node in _expressions(record)]
    for root in [*roots, *map(parse, TERMS.values())]:
        for node in ast.walk(root):
            if isinstance(node, ast.Compare | ast.Call):
                leaves = _leaves(node)
                values = [leaf.value for leaf in leaves if type(getattr(leaf, "value", None)) in (int, float, str)]
                for name in _names(leaves):
                    met[name] |= dict.fromkeys(values)
    return {name: list(values) for name, values in met.items()}


@cache
def examples(outcome):
    """Each rule's example that "trips" or "passes" it."""
    found = []
    for record in MANUAL["records"]:
        if record.get(outcome) and not record["builtin"]:
            config = yaml.safe_load(record[outcome]["text"]) or {}
            found.append(Example(config, record[outcome]["options"], _reads(record), record["fixable"]))
    return found
