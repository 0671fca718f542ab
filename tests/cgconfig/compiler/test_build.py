import json
import shutil
from pathlib import Path

import pytest

from cgconfig.compiler.build import compile_specs
from cgconfig.compiler.records import SpecError

SPECS = Path(__file__).parents[3] / "specs"
RULE = "- {id: new-rule, severity: note, when: 'True', message: m, help: h, trips: {}, passes: {}}"


def compiled_with(tmp_path, name, text):
    shutil.copytree(SPECS, tmp_path / "specs")
    with open(tmp_path / "specs" / name, "a") as file:
        file.write(f"\n{text}\n")
    return compile_specs(tmp_path / "specs")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (RULE.replace("'True'", "max_batch_sise > 1"), "did you mean max_batch_size"),
        (RULE.replace("message: m", "message: m, at: [no.such.key]"), "no.such.key"),
        (RULE.replace("note", "fatal"), "severity"),
        (RULE.replace(", passes: {}", ""), "one that passes"),
        (RULE.replace("help: h", "help: h, since: '0.9'"), "unknown release"),
        (RULE.replace("new-rule", "moe-split"), "more than one record"),
    ],
)
def test_a_faulty_rule_is_refused(tmp_path, rule, cause):
    with pytest.raises(SpecError, match=cause):
        compiled_with(tmp_path, "rules/new.yaml", rule)


def test_a_new_release_starts_as_a_copy_of_the_last(tmp_path):
    compiled = compiled_with(tmp_path, "releases.yaml", "- {name: '1.5', read_from: 1.5.0, flags_beat_file: true}")
    assert compiled["fields-1.5.json"] == compiled["fields-1.4.json"]
    assert all(("1.5" in step["tables"]) == ("1.4" in step["tables"]) for step in json.loads(compiled["rules.json"]))
