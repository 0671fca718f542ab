import pytest

import cgconfig
from cgconfig.report import FORMATS
from tests.cgconfig.helpers import run, write

SECRET = "93518274650"


@pytest.mark.parametrize(
    "text",
    [
        "internal_request_auth_key: S",
        "internal_request_auth_key: [S]",
        "internal_request_auth_ky: S",
        "internal_request_auth_key: S\ninternal_request_auth_key: xS",
        "{max_batch_size: x, env_overrides: {MY_LOGIN: S}}",
        "env_overrides: HF_LOGIN=S",
        "env_overides: {LOGIN: S}",
        "HF_TOKEN: S",
        "env_overrides: {A: S",
        "env_overrides:\n  A: *S",
        "env_overrides:\n  A: !S",
        "env_overrides:\n  A: S: x",
        "watermark_config: {key: -S}",
        "max_seq_len: &a xS\nenv_overrides: {A: *a}",
        "internal_request_auth_key: xS\ncontext_servers: {internal_request_auth_key: yS}",
        "env_overrides: {A: xS}\ncontext_servers: {env_overrides: {A: yS}}",
        "disagg_cluster: {cluster_uri: 'etcd://me:S@etcd:2379', nmae: x}",
        "env_overrides: {A: S, A: xS}",
        "setup: export HF_TOKEN=S && run",
        'pre: HF_TOKEN="S" run',
        "kv_cache_dtype: fp8  # api_key: S",
        "endpoint: https://host/?a=1&api_key=S",
        "endpoint: https://me:a/S@host/",
        "{dtype: 1, env_overrides: {HF_TOKEN:S}}",
    ],
)
def test_a_secret_is_in_no_finding(tmp_path, text):
    file = write(tmp_path, text.replace("S", SECRET).replace(SECRET + "E", "SE"))
    report = cgconfig.validate(file)
    assert report.findings
    assert SECRET not in repr(report)
    for format in FORMATS:
        assert SECRET not in run("validate", file, "--format", format).output


@pytest.mark.parametrize(
    "args",
    [
        ["--set", f"internal_request_auth_key={SECRET}"],
        ["--set", f"watermark_config.key=-{SECRET}"],
        ["--set", f"watermark_config={{key: {SECRET}, prf: x}}"],
        [f"--api_key={SECRET}"],
        ["--disagg_cluster_uri", f"etcd://me:{SECRET}@etcd:2379"],
    ],
)
def test_a_secret_in_a_flag_is_in_no_finding(args):
    report = cgconfig.validate({}, [*args, "--max_batch_size", "8"], "1.4")
    assert report.errors
    assert SECRET not in repr(report)


def test_resolve_masks_secrets_unless_asked(tmp_path):
    file = write(tmp_path, f"env_overrides: {{A: {SECRET}}}\nmax_num_tokens: 77\nwatermark_config: {{key: {SECRET}}}")
    assert SECRET not in run("resolve", file).output
    assert '"max_num_tokens": 77' in run("resolve", file).output
    assert SECRET in run("resolve", file, "--show-secrets").output
