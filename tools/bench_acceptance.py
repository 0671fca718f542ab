"""Measure the accepted length of speculation on real weights, at 3 drafts in float32. A CPU is enough."""

from engine_ref import LLM, EngineOptions, SamplingParams

SMALL, LARGE = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"
CODE = "def mean(xs):\n    total = 0\n    for x in xs:\n        total += x\n    return total / len(xs)\n"
TASKS = {
    "open questions": [
        "Why is the sky blue?",
        "Write a short story about a lighthouse.",
        "How do I make a good cup of tea?",
        "Write a Python function that tests whether a number is prime.",
    ],
    "edits": [
        f"Rename xs to values in this code:\n{CODE}",
        f"Add a docstring to this code:\n{CODE}",
        "Correct the spelling: The comittee met on Tuesday and agreed to postpone the desicion until next spring.",
        "Put this in the past tense: She walks to the station, buys a ticket and waits for the train to the coast.",
    ],
}
CASES = {
    "SA on 135M": (SMALL, {"decoding_type": "SA"}),
    "135M drafting for 360M": (LARGE, {"decoding_type": "Draft_Target", "speculative_model": SMALL}),
}


def main() -> None:
    for name, (model, speculation) in CASES.items():
        config = {"max_batch_size": 4, "max_seq_len": 256, "speculative_config": speculation | {"max_draft_len": 3}}
        for task, questions in TASKS.items():
            llm = LLM(model, config, EngineOptions(dtype="float32"))
            chats = [f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n" for question in questions]
            llm.generate(chats, SamplingParams(max_tokens=96))
            print(f"{name}, {task}: {llm.stats.accepted_length:.2f} over {llm.stats.speculative_tokens} tokens")


if __name__ == "__main__":
    main()
