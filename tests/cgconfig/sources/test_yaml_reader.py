import pytest
import yaml

from cgconfig.sources.located import Source
from cgconfig.sources.yaml_reader import read
from tests.cgconfig.helpers import check, only, rules

CONFIG = "# café\nmax_batch_size: 8\nkv_cache_config:\n  dtpe: fp8\n"


def bomb(line):
    return "a0: &a0 {x: 1, y: 2}\n" + "".join(
        line.format(n=n, items=", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 40)
    )


@pytest.mark.parametrize(
    "text",
    [
        "a: [on, No, ~, 0x10, 010, 1_000, 1:30, 1e3, 1.0e+3, .inf, '8', 2026-01-02, !!str 5, !!int '5']",
        "base: &b {x: 1, y: 2}\nuse: {y: 3, <<: *b}\nboth: {<<: [{x: 0}, *b], x: 4}",
        'a: |\n  one\n\ttwo\nb: "x\\ty \\ud83d\\ude00"'.replace("\n\t", "\n  \t"),
        '{"a": {"4": [1, null, true]}}',
        "? a\n: b\n1: c\nnull: d",
    ],
)
def test_values_are_those_of_the_engines_loader(text):
    source = Source(text)
    assert read(source) == [yaml.safe_load(text)]
    assert source.duplicates == []


@pytest.mark.parametrize(
    "data",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.replace("\n", "\r\n").encode(),
        CONFIG.replace("\n", "\r").encode(),
        CONFIG.replace("\n", "  \n").rstrip("\n").encode(),
        CONFIG.replace("# café", "---").encode() + b"...\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_finding(tmp_path, data):
    (finding,) = check(tmp_path, data).findings
    assert (finding.path, finding.line, finding.column, finding.labels[0].text) == (
        "kv_cache_config.dtpe",
        4,
        3,
        "  dtpe: fp8",
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CONFIG.encode("utf-16"), "not UTF-8"),
        (CONFIG.encode("cp1252"), "not UTF-8"),
        (b"\x7fELF\x02\x01\x00", "control characters"),
        (b"max_batch_size:\t8", "tab"),
        (b"a: 1\n---\nb: 2", "one YAML document"),
        (b"- max_batch_size: 8", "not a mapping"),
        (b"max_batch_size=8", "not a mapping"),
        (b"model: !!python/object/apply:os.getcwd []", "tag"),
        (b"model: !!python/name:os.getcwd", "tag"),
        (b"revision: 2026-13-45", "date"),
        (b"max_seq_len: " + b"9" * 5000, "number"),
        (b"a: &a [*a]", "anchor"),
        (b"[a]: 1", "cannot be a key"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_the_engine_cannot_load_is_refused_with_the_cause(tmp_path, data, cause):
    assert cause in only(check(tmp_path, data), "invalid-yaml").message


@pytest.mark.parametrize(
    "text",
    [
        bomb("a{n}: &a{n} [{items}]\n"),
        bomb("a{n}: &a{n} {{<<: [{items}]}}\n"),
        "a: " + "[" * 100_000,
        'a: "\t"\nb: ' + "{a: " * 100_000,
        "- " * 100_000,
        "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99)),
        "#" * (1 << 20) + "\n",
        f"dtype: &a {'x' * 100_000}\nenv_overrides: {{A: [{'*a, ' * 10_000}]}}",
        f"base: {{engine: trtllm, roles: {{}}, a: {[0] * 9000}}}\nzip_override_a: {{name: {[0] * 900}}}",
        f"apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: &a 'pp_partition: {[0] * 9000}'\n"
        + "".join(f"  {n}.yaml: *a\n" for n in range(20)),
    ],
    ids=["aliases", "merges", "flow", "flow with a tab", "block", "deep aliases", "size", "text", "variants", "inner"],
)
def test_limits(tmp_path, text):
    assert rules(check(tmp_path, text.encode())) == ["input-too-large"]


def test_a_duplicate_key_points_at_both_lines(tmp_path):
    finding = only(check(tmp_path, "moe_config:\n  backend: TRTLLM\n  backend: CUTLASS"), "duplicate-key")
    assert (finding.path, [label.line for label in finding.labels]) == ("moe_config.backend", [3, 2])


@pytest.mark.parametrize("value", ["$N", "${N}", "${N:-8}", "${{ variables.N }}", "{{ n }}", '"{n}"', "[${SIZES}]"])
def test_a_placeholder_is_unknown_rather_than_wrong(tmp_path, value):
    report = check(tmp_path, f"max_batch_size: 512\ncuda_graph_config: {{batch_sizes: {value}, enable_padding: true}}")
    assert [(finding.rule, finding.path) for finding in report.findings] == [
        ("not-checked", "cuda_graph_config.batch_sizes")
    ]
