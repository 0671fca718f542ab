"""The rules as people read them: `explain`, and the reference in docs/rules/."""

import shlex
import textwrap
from collections.abc import Iterator

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.findings import UsageError
from cgconfig.judging.files import check_bytes
from cgconfig.judging.options import make_options
from cgconfig.judging.settings import NO_SETTINGS
from cgconfig.report.text import NOT_THE_ENGINES, WHEN_IT_FAILS
from cgconfig.surface.suggestions import nearest
from cgconfig.wording import names

_NOTICE = "<!-- Generated from specs/ by tools/regenerate. -->"


def _rules() -> dict[str, list[Record]]:
    """Each rule's cases, by topic."""
    rules: dict[str, list[Record]] = {}
    for record in sorted(catalog.load("manual")["records"], key=lambda record: record["topic"]):
        if record["severity"]:
            rules.setdefault(record["id"], []).append(record)
    return rules


def _title(topic: str) -> str:
    return {"builtin": "Files and fields", "kv_cache": "KV cache"}.get(topic, topic.replace("_", " ").capitalize())


def _releases(cases: list[Record]) -> str:
    return names(sorted({table for case in cases for table in case["tables"] if not table.endswith("rc")}))


def _facts(cases: list[Record]) -> str:
    first = cases[0]
    parts = [first["severity"], f"{first['stage']} stage", f"release {_releases(cases)}"]
    parts += [f"--engine {first['engine']} only"] * bool(first["engine"]) + ["has a fix"] * any(
        c["fixable"] for c in cases
    )
    return "; ".join(parts)


def _example(example: Record) -> str:
    options = example["options"]
    given = [f"--{name} {options[name]}" for name in ("kind", "gpu") if name in options]
    if options["release"] != catalog.load("general")["releases"][-1]["name"]:
        given.insert(0, f"--release {options['release']}")
    given += [f"-- {shlex.join(options['args'])}".rstrip()] if "args" in options else []
    notes = [f"# with {' '.join(given)}"] if given else []
    notes += [f"# config.json has {key}: {value}" for key, value in options.get("model", {}).items()]
    notes += [f"# {fact} is {value}" for fact, value in options.get("facts", {}).items()]
    return "\n".join([*notes, example["text"].rstrip()])


def _causes(cases: list[Record]) -> list[tuple[str, str]]:
    """What each case says about its own example."""
    if cases[0]["builtin"]:
        return [(cases[0]["message"], "")]
    causes: dict[tuple[str, str], None] = {}
    for case in cases:
        options = make_options(**case["trips"]["options"])
        report = check_bytes(case["trips"]["text"].encode(), "example.yaml", options, NO_SETTINGS).report
        causes |= {(finding.message, finding.help): None for finding in report.findings if finding.rule == case["id"]}
    return list(causes)


def list_rules() -> str:
    lines, topic = [], None
    for rule, cases in _rules().items():
        if topic != (topic := cases[0]["topic"]):
            lines += ["", _title(topic)]
        lines.append(f"  {rule:46} {cases[0]['severity']:8} {cases[0]['stage']}")
    return "\n".join([*lines[1:], "", "cgconfig explain RULE describes one."])


def explain_rule(rule: str) -> str:
    if (cases := _rules().get(rule)) is None:
        near = nearest(rule, _rules())
        raise UsageError(
            f"no rule is called {rule!r}; " + (f"did you mean {near}?" if near else "cgconfig explain lists them")
        )
    lines = [f"{rule} ({_facts(cases)})", ""]
    for message, help in _causes(cases):
        lines += [message, *[f"  help: {help}"] * bool(help)]
    if cases[0]["severity"] == "error" and rule not in NOT_THE_ENGINES:
        lines += ["", f"The engine would fail {WHEN_IT_FAILS[cases[0]['stage']]}."]
    if conditions := [" ".join(case["when"].split()) for case in cases if case["when"]]:
        lines += ["", "Condition:", *(f"  {condition}" for condition in dict.fromkeys(conditions))]
    for heading, name in (("This trips it:", "trips"), ("This does not:", "passes")):
        lines += ["", heading, textwrap.indent(_example(cases[0][name]), "  ")]
    return "\n".join(lines)


def reference_pages() -> dict[str, str]:
    topics: dict[str, dict[str, list[Record]]] = {}
    for rule, cases in _rules().items():
        topics.setdefault(cases[0]["topic"], {})[rule] = cases
    pages = {f"{topic.replace('_', '-')}.md": list(_topic_page(topic, rules)) for topic, rules in topics.items()}
    index = [
        "# Rules",
        "",
        _NOTICE,
        "",
        "Messages are quoted for an example. `cgconfig explain RULE` also shows the condition.",
    ]
    for page, (topic, rules) in zip(pages, topics.items(), strict=True):
        index += ["", f"## {_title(topic)}", "", "| rule | severity | stage | releases |", "|---|---|---|---|"]
        index += [
            f"| [{rule}]({page}#{rule}) | {cases[0]['severity']} | {cases[0]['stage']} | {_releases(cases)} |"
            for rule, cases in rules.items()
        ]
    pages |= {"README.md": index, "names.md": list(_names_page())}
    return {name: "\n".join(lines) + "\n" for name, lines in pages.items()}


def _escaped(text: str) -> str:
    return text.replace("<", "&lt;")


def _topic_page(topic: str, rules: dict[str, list[Record]]) -> Iterator[str]:
    yield from (f"# Rules: {_title(topic)}", "", _NOTICE)
    for rule, cases in rules.items():
        yield from ("", f"## {rule}", "", f"*{_facts(cases)}*", "")
        yield from (_escaped(f"- {message}. {help}").rstrip() for message, help in _causes(cases))
        yield from ("", "```yaml", _example(cases[0]["trips"]), "```")


def _names_page() -> Iterator[str]:
    manual, terms = catalog.load("manual"), catalog.load("general")["terms"]
    yield from ("# Names in conditions", "", _NOTICE, "", "Besides the fields, a condition can read these.")
    yield from ("", "## Facts", "", "| fact | meaning |", "|---|---|")
    yield from (f"| `{name}` | {doc} |" for name, doc in manual["facts"].items())
    yield from ("", "## Terms", "", "| term | stands for |", "|---|---|")
    yield from (f"| `{name}` | `{' '.join(term['source'].split())}` |" for name, term in terms.items())
