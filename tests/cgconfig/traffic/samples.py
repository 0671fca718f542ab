"""Traffic files for the tests."""

import json

from cgconfig.traffic import read_traffic

MTP = {"speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}}
GREEDY, DEFAULT, FILTERED = {"temperature": 0}, {}, {"top_p": 0.9}


def log_line(rows, iteration=1, rank=0, prompts=0):
    return (
        f"[TRT-LLM] [RANK {rank}] [I] iter = {iteration}, global_rank = {rank}, rank = {rank}, "
        f"host_step_time = 9.8ms, num_scheduled_requests: {rows}, "
        f"states = {{'num_ctx_requests': {prompts}, 'num_ctx_tokens': 0, 'num_generation_tokens': 999}}\n"
    )


def request_line(settings):
    return json.dumps({"messages": [{"role": "user", "content": "a private prompt"}], **settings}) + "\n"


def traffic_text(steps=(), requests=()):
    return "".join([*(log_line(rows, number) for number, rows in enumerate(steps)), *map(request_line, requests)])


def read_text(folder, text):
    (folder / "traffic").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_traffic(folder / "traffic")


def traffic_of(folder, steps=(), requests=()):
    return read_text(folder, traffic_text(steps, requests))
