from tests.fuzz import witnesses


def assert_trips(witness, file):
    assert witness["findings"]
    assert witnesses.findings(witness, file) == witness["findings"], f"{witness['rule']}: see {witnesses.FILE}"


def test_every_pinned_config_still_trips_its_rule(file):
    for witness in witnesses.pinned():
        assert_trips(witness, file)
