"""A team's own rule files."""

from functools import cache

from cgconfig import catalog, limits
from cgconfig.catalog import Record
from cgconfig.compiler.cases import expand
from cgconfig.compiler.records import SpecError
from cgconfig.compiler.rules import RuleCompiler
from cgconfig.keypaths import lookup
from cgconfig.sources.located import Source
from cgconfig.sources.yaml_reader import ReadError, decode, read
from cgconfig.surface.table import table

MOST_RULES = 2000


@cache
def builtin_compiler() -> RuleCompiler:
    general = catalog.load("general")
    return RuleCompiler([table(name) for name in general["tables"]], general["facts"] | general["terms"])


def compile_rule_file(path: str) -> list[Record]:
    try:
        with open(path, "rb") as file:
            documents = read(Source(decode(file.read(limits.FILE_BYTES + 1))))
    except OSError as error:
        raise SpecError(f"cannot read the rule file {path}: {error.strerror}") from None
    except ReadError as error:
        raise SpecError(f"{path}{f':{error.place.line + 1}' if error.place else ''}: {error.message}") from None
    listed = documents[0] if len(documents) == 1 else documents
    if not isinstance(listed, list):
        raise SpecError(f"{path}: a rule file is a list of rules")
    if sum(len(cases) if isinstance(cases := lookup(raw, ("cases",)), list) else 1 for raw in listed) > MOST_RULES:
        raise SpecError(f"{path}: there are more than {MOST_RULES:,} rules")
    records = [record for raw in listed for record in expand(raw, path)]
    for record in records:
        if record.set or record.invalidates or record.builtin:
            raise SpecError(
                f"{path}: {record.id}: a custom rule only reports, so it has no set, invalidates or builtin"
            )
        if record.id in catalog.load("general")["rule_ids"]:
            raise SpecError(f"{path}: {record.id} is the id of a built-in rule")
    return [builtin_compiler().step(record, path) | {"file": path} for record in records]
