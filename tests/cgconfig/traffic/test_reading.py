import gzip
import json

import pytest

from cgconfig import UsageError
from cgconfig.traffic.reading import LONGEST_LINE
from tests.cgconfig.traffic.samples import GREEDY, log_line, read_text, request_line, traffic_text

NEWER = (
    "[TRT-LLM] [I] [_torch][RANK 0] iter = 7, global_rank = 0, rank = 0, num_scheduled_requests = 5, "
    "host_step_time = 9.8ms, states = {'num_ctx_requests': 0, 'num_ctx_tokens': 0, 'num_generation_tokens': 8, "
    "'cached_kv_tokens': 3}, kv_cache_util = 0.1\n"
)


@pytest.mark.parametrize(
    "line",
    [
        log_line(5),
        NEWER,
        f"\x1b[32m{NEWER}\x1b[0m",
        log_line(5).replace("num_scheduled_requests", "\x1b[01;31m\x1b[Knum_scheduled_requests\x1b[m\x1b[K"),
        "  " + NEWER,
        json.dumps({"log": NEWER, "stream": "stdout"}),
    ],
)
def test_every_spelling_gives_the_real_request_count(tmp_path, line):
    assert read_text(tmp_path, line).log.decode_steps == {(5, 5): 1}


@pytest.mark.parametrize(
    "save",
    [
        lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"caf\xe9\n\n" + data.rstrip(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, save):
    traffic = read_text(tmp_path, save(traffic_text([3] * 5000, [GREEDY]).encode()))
    assert traffic.log.decode_steps == {(3, 3): 5000}
    assert traffic.requests == {("greedy", ()): 1}


def test_steps_with_prompts_and_idle_ones_are_no_decode_steps(tmp_path):
    log = read_text(tmp_path, log_line(4, prompts=1) + log_line(0) + log_line(2) + log_line(2)).log
    assert (log.prompt_steps, log.idle_steps, log.decode_steps) == (1, 1, {(2, 2): 2})


def test_the_ranks_of_a_step_are_joined_however_they_interleave(tmp_path):
    lines = log_line(3, 1, 0), log_line(4, 2, 0), log_line(7, 1, 1), log_line(1, 2, 1, prompts=1)
    log = read_text(tmp_path, "".join(lines)).log
    assert (log.ranks, log.prompt_steps, log.decode_steps) == (2, 1, {(3, 7): 1})


@pytest.mark.parametrize(
    ("settings", "needs", "features"),
    [
        ({}, "temperature_only", ()),
        ({"temperature": None, "logprobs": False, "logit_bias": {}}, "temperature_only", ()),
        ({"temperature": "0"}, "greedy", ()),
        ({"top_k": 1, "seed": 1}, "greedy", ()),
        ({"seed": 0}, "advanced", ()),
        ({"extra_body": {"top_k": 40}}, "advanced", ()),
        ({"min_p": 0.1, "presence_penalty": 1}, "advanced", ("min_p", "penalties")),
        ({"temperature": 0, "logprobs": 0, "min_tokens": 4}, "greedy", ("min_tokens", "logprobs")),
        ({"prompt": log_line(5)}, "temperature_only", ()),
    ],
)
def test_requests_bare_and_in_a_batch_file(tmp_path, settings, needs, features):
    bare = request_line(settings)
    traffic = read_text(tmp_path, bare + json.dumps({"custom_id": "1", "body": json.loads(bare)}))
    assert traffic.requests == {(needs, features): 2}
    assert not traffic.log.decode_steps


def test_lines_of_no_use_are_counted_by_cause(tmp_path):
    lines = ["x" * (LONGEST_LINE + 5), "starting", "", '{"prompt": ', '{"a":' * 100_000, '{"id": 1}', log_line(5)[:110]]
    traffic = read_text(tmp_path, "\n".join([*lines, request_line({"top_p": 7}) + log_line(1)]))
    assert {cause: (lines.lines, lines.first_line) for cause, lines in traffic.files[0].unused.items()} == {
        "longer than 8 MiB": (1, 1),
        "other output": (1, 2),
        "not valid JSON": (2, 4),
        "JSON that is no request": (1, 6),
        "incomplete iteration lines": (1, 7),
        "requests with a top_p that the server rejects": (1, 8),
    }
    assert traffic.files[0].iteration_lines == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "it is empty.*print_iter_log"),
        (log_line(1).encode("utf-16"), "no usable line.*UTF-8"),
        (gzip.compress(log_line(1).encode())[:-9], "cut short"),
    ],
)
def test_a_file_of_no_use_is_an_error(tmp_path, data, message):
    with pytest.raises(UsageError, match=message):
        read_text(tmp_path, data)
