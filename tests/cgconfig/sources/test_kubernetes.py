import pytest
import yaml

import cgconfig
from tests.cgconfig.helpers import check, only, rules, write

CONFIG_MAP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: engine}
data:
  notes.txt: "max_batch_size: many"
  engine.yaml: |

    # A comment, to move the lines.
    max_batch_size: 8
    kv_cache_config:
      free_gpu_memory_fraction: 0.7
---
"""
MOUNT = "volumeMounts: [{name: files, mountPath: /configs/}]"
VOLUME = "volumes: [{name: files, configMap: {name: engine}}]"
DYNAMO_V1ALPHA1 = f"""\
apiVersion: nvidia.com/v1alpha1
kind: DynamoGraphDeployment
metadata: {{name: demo}}
spec:
  services:
    Worker:
      resources: {{limits: {{gpu: "2"}}}}
      multinode: {{nodeCount: 2}}
      extraPodSpec:
        {VOLUME}
        mainContainer:
          {MOUNT}
          env: [{{name: ENGINE_ARGS, value: /configs/engine.yaml}}]
          command: [/bin/sh, -c]
          args:
            - |
              # It's started in a script.
              export A=1 && python3 -m dynamo.trtllm \\
                --extra-engine-args "${{ENGINE_ARGS}}" FLAGS 2>&1 | tee log
              echo --max-batch-size 1
"""
DYNAMO_V1BETA1 = f"""\
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata: {{name: demo}}
spec:
  components:
    - name: Worker
      podTemplate:
        spec:
          {VOLUME}
          containers:
            - {MOUNT}
              resources: {{limits: {{nvidia.com/gpu: 4}}}}
              command: [python3, -m, dynamo.trtllm]
              args: [--extra-engine-args=/configs/engine.yaml, FLAGS]
"""
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: demo}
spec:
  template:
    spec:
      volumes: [{name: files, configMap: {name: engine}}]
      containers:
        - name: server
          image: nvcr.io/nvidia/tensorrt-llm/release:1.3.0rc20
          volumeMounts: [{name: files, mountPath: /etc/llm.yaml, subPath: engine.yaml}]
          env: [{name: FRACTION, value: "0.9"}]
          command: [trtllm-serve, org/model, --config, /etc/llm.yaml, --free_gpu_memory_fraction, $(FRACTION)]
"""


def with_flags(manifest, *flags):
    return CONFIG_MAP + manifest.replace("FLAGS", (", " if manifest is DYNAMO_V1BETA1 else " ").join(flags))


@pytest.mark.parametrize("manifest", [DYNAMO_V1ALPHA1, DYNAMO_V1BETA1])
def test_dynamos_flags_role_and_gpus_count(tmp_path, manifest):
    text = with_flags(manifest, "--free-gpu-memory-fraction", "0.9", "--tensor-parallel-size", "4")
    (finding,) = check(tmp_path, text).findings
    assert (finding.line, finding.column, finding.message[-13:]) == (11, 7, "the file wins")
    assert cgconfig.resolve(write(tmp_path, text))["tensor_parallel_size"] == 4
    assert rules(check(tmp_path, with_flags(manifest, "--tensor-parallel-size", "8"))) == ["more-ranks-than-gpus"]
    assert rules(check(tmp_path, with_flags(manifest, "--disaggregation-mode", "decode"))) == ["role-needs-transceiver"]


def test_a_deployments_flags_win_and_its_image_pins(tmp_path):
    report = check(tmp_path, CONFIG_MAP + DEPLOYMENT)
    assert only(report, "flag-and-file-disagree").message.endswith("the flag wins")
    assert [(checked.name, checked.release) for checked in report.checked] == [("demo/server", "1.3.0rc20")]


def test_a_config_map_that_nothing_mounts_is_checked_alone(tmp_path):
    finding = only(check(tmp_path, CONFIG_MAP.replace("0.7", "7").replace("\n", "\r\n").encode()), "invalid-value")
    assert (finding.line, finding.column, finding.labels[0].text) == (11, 7, "      free_gpu_memory_fraction: 7")


def test_broken_yaml_in_a_block_is_placed_in_the_outer_file(tmp_path):
    assert only(check(tmp_path, CONFIG_MAP.replace("size: 8", "size: 8: 9") + DEPLOYMENT), "invalid-yaml").line == 9


def test_a_quoted_config_is_blamed_at_its_string(tmp_path):
    text = 'apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: "cuda_graph_config: {}\\nmax_seq_len: x\\n"'
    assert only(check(tmp_path, text), "invalid-value").line == 4


def test_a_worker_whose_config_is_in_its_image_is_skipped(tmp_path):
    assert rules(check(tmp_path, DEPLOYMENT)) == ["no-config"]


def scripted(script, volume="configMap: {name: engine}", kind="Deployment"):
    """A config that is right only with --tp_size 4."""
    pod = {
        "volumes": [{"name": "files", **yaml.safe_load(volume)}],
        "containers": [
            {
                "command": ["bash", "-lc", script],
                "env": [{"name": "MORE", "value": "--tp_size 4"}, {"name": "API_TOKEN", "value": "hush"}],
                "volumeMounts": [{"name": "files", "mountPath": "/c"}],
                "resources": {"limits": {"nvidia.com/gpu": 4 if kind == "Deployment" else 2}},
            }
        ],
    }
    resource = {"apiVersion": "v1", "kind": kind, "spec": {"some": {"template": {"spec": pod}}}}
    return CONFIG_MAP.replace("    kv_cache", "    moe_expert_parallel_size: 4\n    kv_cache") + yaml.safe_dump(
        resource
    )


SERVE = "trtllm-serve m --config /c/engine.yaml"


@pytest.mark.parametrize(
    "text",
    [
        scripted(f"{SERVE} --host `hostname -i` --port $((8000 + $(id -u))) --tp_size 4 2>&1"),
        scripted(f"{SERVE} $MORE"),
        scripted(f"{SERVE} --tp_size 4 --trust_remote_code 2> log"),
        scripted("export CFG=/c/engine.yaml; trtllm-serve m --config $CFG --tp_size 4"),
        scripted("cd /c && python3 -m tensorrt_llm.commands.serve m --config engine.yaml --tp_size 4"),
        scripted(f"which trtllm-serve\ncat <<EOF > note\nit's late\nEOF\n{SERVE} --tp_size 4"),
        scripted(
            f"{SERVE} --tp_size 4", volume="projected: {sources: [{configMap: {name: a}}, {configMap: {name: engine}}]}"
        ),
        scripted(f"{SERVE} --tp_size 4", kind="LeaderWorkerSet"),
    ],
)
def test_the_command_is_found_in_scripts_as_people_write_them(tmp_path, text):
    assert check(tmp_path, text).findings == ()
    assert cgconfig.resolve(write(tmp_path, text))["tensor_parallel_size"] == 4


@pytest.mark.parametrize(
    "script",
    [
        f"{SERVE} --tp_size $(nvidia-smi -L | wc -l)",
        f"{SERVE} --tp_size $API_TOKEN",
        f'{SERVE} "$@"',
        f'{SERVE} "${{ARGS[@]}}"',
        "exec /start.sh --wait",
    ],
)
def test_flags_that_cannot_be_read_are_unknown(tmp_path, script):
    (finding,) = check(tmp_path, scripted(script)).findings
    assert finding.rule == "not-checked" and "moe-split" in finding.message


def test_a_bad_flag_is_blamed_at_the_command(tmp_path):
    assert only(check(tmp_path, CONFIG_MAP + DEPLOYMENT.replace("--free_", "--fre_")), "invalid-flag").line == 25


def test_roles_in_two_deployments_are_compared(tmp_path):
    def role(name, block_size):
        settings = f"      tokens_per_block: {block_size}\n    cache_transceiver_config: {{backend: NIXL}}"
        text = CONFIG_MAP.replace("      free_gpu_memory_fraction: 0.7", settings) + DEPLOYMENT
        return text.replace("{name: engine}", f"{{name: {name}}}").replace("org/model,", f"m, --server_role, {name},")

    assert rules(check(tmp_path, role("CONTEXT", 32) + "---\n" + role("GENERATION", 32))) == []
    assert rules(check(tmp_path, role("CONTEXT", 32) + "---\n" + role("GENERATION", 64))) == [
        "roles-differ-in-block-size"
    ]


def test_config_maps_of_one_name_are_all_checked(tmp_path):
    elsewhere = CONFIG_MAP.replace("{name: engine}", "{name: engine, namespace: other}").replace("0.7", "7")
    for text in (elsewhere + CONFIG_MAP, CONFIG_MAP + elsewhere):
        assert sorted(rules(check(tmp_path, text + DEPLOYMENT))) == ["flag-and-file-disagree", "invalid-value"]


@pytest.mark.parametrize("users", ["", DEPLOYMENT, f"{DEPLOYMENT}---\n{DEPLOYMENT}"])
@pytest.mark.parametrize("broken", ["size: 8: 9", "size: !!python/name:os.system"])
def test_a_broken_entry_hides_no_other(tmp_path, users, broken):
    first = CONFIG_MAP.replace("size: 8", f"{broken}  # cgconfig: ignore[invalid-value] untested")
    second = CONFIG_MAP.replace("{name: engine}", "{name: other}").replace("0.7", "7")
    report = check(tmp_path, first + second + users)
    assert [(finding.rule, finding.line) for finding in report.findings] == [("invalid-yaml", 9), ("invalid-value", 23)]
    assert len(report.checked) == 2
    with pytest.raises(cgconfig.ConfigError):
        cgconfig.plans(write(tmp_path, first + CONFIG_MAP.replace("{name: engine}", "{name: other}") + users))
