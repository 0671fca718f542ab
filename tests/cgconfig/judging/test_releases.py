import pytest

import cgconfig
from cgconfig.releases import release_of_image
from tests.cgconfig.helpers import MTP, rules

EAGLE = {"decoding_type": "Eagle", "speculative_model": "draft"}


def judged_by(report):
    return {checked.release for checked in report.checked}


def test_the_newest_release_without_errors_judges():
    report = cgconfig.validate({"cache_transceiver_config": {"backend": "UCX"}})
    (finding,) = report.findings
    assert (judged_by(report), finding.severity) == ({"1.3"}, "warning")
    assert finding.message.startswith("1.4 would refuse this")


def test_one_warning_names_every_release_that_refuses():
    report = cgconfig.validate({"moe_config": {"backend": "WIDEEP"}, **MTP})
    assert judged_by(report) == {"1.2"}
    assert rules(report) == ["retired-value", "mtp-draft-length-overwritten"]
    assert report.findings[0].message.startswith("1.3 and 1.4 would refuse this")


def test_if_all_refuse_the_release_that_knows_most_keys_reports():
    report = cgconfig.validate({"disable_flashinfer_sampling": True, "max_seq_len": "long"})
    assert (judged_by(report), rules(report)) == ({"1.2"}, ["invalid-value"])
    speculation = {"decoding_type": "Eagle3", "max_draft_len": 3, "speculative_model": "d", "eagle3_one_model": True}
    assert judged_by(cgconfig.validate({"speculative_config": speculation})) == {"1.4"}


def test_a_candidate_takes_what_either_neighbour_does():
    config = {
        "moe_config": {"backend": "WIDEEP"},
        "sampler_type": "TRTLLMSampler",
        "cp_config": {"cp_anchor_size": 4},
        "cuda_graph_config": {"batch_sizes": [1, 8], "max_batch_size": 8},
        "speculative_config": {
            "decoding_type": "Eagle3",
            "max_draft_len": 3,
            "speculative_model": "d",
            "use_sa_spec": True,
        },
    }
    assert [cgconfig.validate(config, release=r).ok for r in ("1.2", "1.3.0rc22.post1", "1.3")] == [False, True, False]
    assert not cgconfig.validate({"watermark_config": {"key": 1}}, release="1.3.0rc22").ok


def test_advice_is_fixable_only_on_a_pinned_release(tmp_path):
    file = tmp_path / "deploy.yaml"
    file.write_text("speculative_config: {decoding_type: MTP, num_nextn_predict_layers: 3}")
    assert [bool(cgconfig.validate(file, release=r).findings[0].fix) for r in (None, "1.4")] == [False, True]


@pytest.mark.parametrize(
    ("image", "label"),
    [
        ("nvcr.io/nvidia/tensorrt-llm/release:1.3.0rc22.post1", "1.3.0rc22"),
        ("nvcr.io#nvidia/tensorrt-llm/release:1.2.0rc6", "1.2"),
        ("nvcr.io/nvidia/tensorrt-llm/release:1.4.0rc4@sha256:00", "1.4"),
        ("nvcr.io/nvidia/tensorrt-llm/release:1.1.0", None),
        ("nvcr.io/nvidia/tensorrt-llm/release:1.20.0", None),
        ("nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:1.3.0", None),
    ],
)
def test_only_upstreams_own_tags_pin(image, label):
    assert getattr(release_of_image(image), "label", None) == label


@pytest.mark.parametrize(
    "config",
    [
        {"speculative_config": {**EAGLE, "eagle_choices": [[0], [0, 0]]}},
        {"speculative_config": {**EAGLE, "max_draft_len": 3, "eagle3_one_model": False}, "max_beam_width": 2},
        {"sparse_attention_config": {"algorithm": "DSA"}},
    ],
)
def test_a_candidate_takes_what_only_the_older_release_does(config):
    assert [cgconfig.validate(config, release=r).ok for r in ("1.2", "1.3.0rc5", "1.3.1rc1")] == [True, True, False]
