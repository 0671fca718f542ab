"""`--fix` is idempotent and adds no error."""

from collections import Counter

from cgconfig.editing import fix
from tests.fuzz import forms, landmarks
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import AS_JSON, Mutator, any_case, merged
from tests.fuzz.choices import made_by


def in_need_of_fixes(choose):
    case = any_case(choose, AS_JSON)
    mutator = Mutator(choose, case.options["release"], AS_JSON)
    for _ in range(choose.below(3)):
        mutator.write_old_key(case.config)
    if choose.chance(0.5):
        merged(case.config, choose.of([example for example in landmarks.examples("trips") if example.fixable]).config)
    content = choose.of(forms.wrapped(case.config)) if choose.chance(0.5) else case.config
    text = forms.as_json(content) if choose.chance(0.15) else None
    case = case.without("kind", "release") if choose.chance(0.2) else case.without("kind")
    return case, text or forms.as_yaml(content, flow=choose.of((False, None)))


def errors(case, file, data):
    file.write_bytes(data)
    return Counter((error.rule, error.path) for error in case.validate(file).errors)


@fuzzed(made_by(in_need_of_fixes), quick=300, chunk=600)
def test_fixing_is_idempotent_and_adds_no_error(file, case):
    case, text = case
    fixed = fix(text.encode(), **case.options).data
    if fixed != text.encode():
        assert fix(fixed, **case.options).data == fixed
        assert errors(case, file, fixed) <= errors(case, file, text.encode())
        count("changed")
    count_config(case)
