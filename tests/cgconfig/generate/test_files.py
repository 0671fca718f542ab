import json

from tests.cgconfig.helpers import run


def test_the_manifest_has_upstreams_size_and_rows(tmp_path):
    run("gen-manifest", "--out", tmp_path)
    text = (tmp_path / "llm_args_golden_manifest.json").read_text()
    rows = {row.pop("path"): row for row in json.loads(text)["TorchLlmArgs"]}
    assert (len(rows), len(text)) == (373, 53_626)
    assert rows["cuda_graph_config.sampling_variants"] == {
        "allowed_values": ["greedy", "advanced", "temperature_only"],
        "capture_policy": "list[literal]|none",
        "kind": "categorical",
    }
    assert not {"model", "watermark_config.key", "env_overrides", "allow_request_chat_template"} & rows.keys()


def test_check_names_what_drifted_and_writes_nothing(tmp_path):
    assert "is missing" in run("gen-manifest", "--out", tmp_path, "--check").stdout
    run("gen-manifest", "--out", tmp_path)
    assert run("gen-manifest", "--out", tmp_path, "--check").exit_code == 0
    file = tmp_path / "llm_args_golden_manifest.json"
    file.write_text(edited := file.read_text().replace('"temperature_only"', '"beam"'))
    result = run("gen-manifest", "--out", tmp_path, "--check")
    assert (result.exit_code, file.read_text()) == (1, edited)
    assert "cuda_graph_config.sampling_variants" in result.stdout


def test_a_schema_is_for_its_own_release(tmp_path):
    run("gen-schema", "--release", "1.2", "--out", tmp_path)
    text = (tmp_path / "trtllm-serve-config.schema.json").read_text()
    assert "WIDEEP" in text and "sampling_variants" not in text
