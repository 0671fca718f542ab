import pytest

import cgconfig
from tests.cgconfig.helpers import check, only, rules, run, write

UCX = "cache_transceiver_config: {backend: UCX}\n"
TEAM_RULE = """
    - id: team-needs-fp8-cache
      severity: error
      when: kv_cache_config.dtype != "fp8" and tensor_parallel_size >= 8
      at: [kv_cache_config.dtype]
      message: our large deployments use fp8, not {kv_cache_config.dtype}
"""


@pytest.mark.parametrize(("name", "header"), [("cgconfig.toml", ""), ("pyproject.toml", "[tool.cgconfig]\n")])
def test_the_nearest_settings_pin_the_release_and_the_option_beats_them(tmp_path, name, header):
    write(tmp_path, 'release = "1.2"', "cgconfig.toml")
    write(tmp_path, f'{header}release = "1.4"', f"team/{name}")
    write(tmp_path, "[project]", "team/deep/pyproject.toml")
    file = write(tmp_path, UCX, "team/deep/deploy.yaml")
    assert not cgconfig.validate(file).ok
    assert cgconfig.validate(file, release="1.2").ok
    assert cgconfig.validate(file, isolated=True).ok


def test_globs_choose_the_release_and_the_flags(tmp_path):
    settings = """
        release = "1.4"
        exclude = ["vendor", "/scratch/*.yaml"]
        [[per-file]]
        files = ["old/**"]
        release = "1.2"
        [[per-file]]
        files = ["*-tp8.yaml"]
        flags = "--tp_size 8 --max_batch_size 8"
    """
    write(tmp_path, settings, "cgconfig.toml")
    for name in ("old/a/ucx.yaml", "new/vendor/ucx.yaml", "scratch/ucx.yaml"):
        write(tmp_path, UCX, name)
    write(tmp_path, "moe_expert_parallel_size: 8", "new/moe-tp8.yaml")
    report = cgconfig.validate(tmp_path)
    assert (report.findings, [checked.release for checked in report.checked]) == ((), ["1.4", "1.2"])
    assert not cgconfig.validate(tmp_path / "scratch/ucx.yaml").ok


def test_ignored_rules_and_extra_keys(tmp_path):
    write(tmp_path, 'ignore = ["python-transceiver-needs-nixl"]\nextra-keys = ["moe_config.tactic"]', "cgconfig.toml")
    assert check(tmp_path, UCX + "moe_config: {tactic: 3}", release="1.4").findings == ()
    assert check(tmp_path, UCX + "context_servers: {moe_config: {tactic: 3}}", release="1.4").findings == ()
    assert rules(check(tmp_path, "tactic: 3")) == ["unknown-key"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("relase = '1.4'", "did you mean release"),
        ("release = '9'", "unknown release"),
        ("ignore = ['unknown-keys']", "did you mean unknown-key"),
        ("exclude = 'vendor'", "list of strings"),
        ("[[per-file]]\nrelease = '1.2'", "needs files"),
        ("release = ", "line 1"),
        ("a = " + "[" * 100_000, "nested"),
        ("rule-files = ['absent.yaml']", "cannot read"),
        ("release = '1.4'".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_settings_name_the_cause(tmp_path, settings, cause):
    write(tmp_path, settings + "\n" if isinstance(settings, str) else settings, "cgconfig.toml")
    result = run("validate", write(tmp_path, "max_seq_len: 8"))
    assert result.exit_code == 2
    assert "cgconfig.toml" in result.stderr and cause in result.stderr


def test_comments_silence_their_own_line_or_the_next(tmp_path):
    text = """
        first: 1  # cgconfig: ignore[unknown-key] our fork has it
        # cgconfig: ignore[unknown-key, invalid-value]
        second: 2
        third: 3
    """
    report = check(tmp_path, text)
    assert [(finding.rule, finding.line) for finding in report.findings] == [
        ("unused-suppression", 2),
        ("unknown-key", 4),
    ]


def test_a_team_rule_is_judged_like_ours(tmp_path):
    write(tmp_path, 'rule-files = ["team.yaml"]', "cgconfig.toml")
    write(tmp_path, TEAM_RULE, "team.yaml")
    finding = only(check(tmp_path, "kv_cache_config:\n  dtype: auto", args=["--tp_size", "8"]), "team-needs-fp8-cache")
    assert (finding.message, finding.line) == ("our large deployments use fp8, not auto", 2)
    assert check(tmp_path, "tensor_parallel_size: 4").ok


@pytest.mark.parametrize(
    "condition",
    [
        "__import__('os')",
        "dtype.__class__",
        "dtype.upper()",
        "[x for x in pp_partition]",
        "(lambda: 1)()",
        "f'{dtype}'",
        "2 ** 99999999",
        "pp_partition[0]",
        "(x := 1)",
        "tensor_paralel_size > 1",
        "not " * 400 + "dtype",
        "dtype > 1",
        "len()",
    ],
    ids=lambda text: text[:24],
)
def test_a_team_rule_can_run_no_code(tmp_path, condition):
    write(tmp_path, 'rule-files = ["team.yaml"]', "cgconfig.toml")
    write(tmp_path, f'- {{id: ours, severity: note, message: hi, when: "{condition}"}}', "team.yaml")
    with pytest.raises(cgconfig.UsageError, match="ours"):
        check(tmp_path, "dtype: auto")
