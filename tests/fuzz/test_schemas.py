"""jsonschema with the generated schemas agrees with `validate` on plainly spelled configs."""

from cgconfig import catalog
from tests.cgconfig.generate.test_schemas import inexpressible, schema_errors
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import PLAIN, config_alone
from tests.fuzz.choices import made_by
from tests.fuzz.decisions import UNDECIDED, decisions

STEPS = catalog.load("rules")
FIELD_RULES = {record["id"] for record in catalog.load("manual")["records"] if record["builtin"]}


@fuzzed(made_by(config_alone, PLAIN), quick=200, chunk=700)
def test_the_schemas_agree_with_validate(case):
    report, table = decisions(case)
    errors = {error.rule for error in report.errors}
    refused_by = schema_errors(case.config, case.options["release"], case.options["kind"])
    if errors & FIELD_RULES:
        assert "fields" in refused_by
        count("refused for a field")
    else:
        # The schema checks the names of the sampling variants twice, as a field and as a rule.
        assert "fields" not in refused_by or "sampling-variants-unknown" in errors
        assert errors - inexpressible(case.options["release"], case.options["kind"]) <= refused_by
        # After an error, `validate` leaves open what depends on the bad value. A schema cannot.
        left_open = {STEPS[index]["id"] for (_, index), outcome in table.items() if errors and outcome == UNDECIDED}
        assert refused_by - {"fields"} <= errors | left_open
        count("refused by a compiled rule" if refused_by else "accepted")
    count_config(case)
