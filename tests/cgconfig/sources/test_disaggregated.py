import cgconfig
from tests.cgconfig.helpers import check, only, rules, write

FILE = """
    port: 9000
    kv_cache_dtype: fp8
    cache_transceiver_config: {backend: NIXL}
    context_servers:
      cuda_graph_config: null
      free_gpu_memory_fraction: 0.5
    generation_servers:
      max_batch_size: 8
"""


def test_roles_inherit_worker_keys_only(tmp_path):
    resolved = cgconfig.resolve(write(tmp_path, FILE))
    prefill, decode = resolved["context_servers"], resolved["generation_servers"]
    assert (resolved["port"], "port" in prefill) == (9000, False)
    assert (prefill["kv_cache_config"]["dtype"], decode["kv_cache_config"]["dtype"]) == ("fp8", "fp8")
    assert [role["kv_cache_config"]["free_gpu_memory_fraction"] for role in (prefill, decode)] == [0.5, 0.9]


def test_plan_takes_the_decode_role_unless_told(tmp_path):
    file = write(tmp_path, FILE)
    assert cgconfig.plan(file).graphs_per_rank == 8
    assert cgconfig.plan(file, worker="context_servers").graphs_per_rank == 0


def test_an_inherited_fault_is_reported_once_where_it_is_written(tmp_path):
    (finding,) = check(tmp_path, FILE.replace("NIXL", "UCX"), release="1.4").findings
    assert (finding.path, finding.line) == ("cache_transceiver_config.backend", 3)


def test_a_role_cannot_override(tmp_path):
    finding = only(check(tmp_path, FILE + "    max_batch_size: 4"), "role-overrides-top-level")
    assert (finding.path, [label.line for label in finding.labels]) == ("generation_servers.max_batch_size", [8, 9])


def test_a_file_that_only_routes_is_quiet(tmp_path):
    text = "model: m\nbackend: pytorch\ncontext_servers: {urls: ['a:1']}\ngeneration_servers: {urls: ['b:1']}"
    assert check(tmp_path, text, args=[]).findings == ()


def test_router_keys_are_suggested(tmp_path):
    report = check(tmp_path, FILE.replace("port", "prt"))
    assert (rules(report), report.findings[0].help) == (["unknown-key"], "Did you mean port?")


def test_workers_at_given_addresses_need_no_transceiver_for_what_they_inherit(tmp_path):
    text = "trust_remote_code: true\ncontext_servers: {urls: ['a:1']}\ngeneration_servers: {num_instances: 1}"
    assert [finding.path.partition(".")[0] for finding in check(tmp_path, text).findings] == ["generation_servers"]
