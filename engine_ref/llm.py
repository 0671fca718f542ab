"""The engine as its users see it."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import cast

import torch
from tokenizers import Tokenizer

from engine_ref.executor import Executor
from engine_ref.kv_cache import CacheLayout
from engine_ref.loading import Config, Loader
from engine_ref.models import Checkpoint, CheckpointError
from engine_ref.options import EngineOptions
from engine_ref.process_group import ProcessGroup
from engine_ref.reporting import Reporter
from engine_ref.request import Request, RequestOutput, SamplingParams, are_token_ids
from engine_ref.request_table import RequestTable
from engine_ref.strategies import Target, choose_strategy

Prompt = str | Sequence[int]


class LLM:
    """With several ranks, every rank makes the same calls and gets the same outputs."""

    @torch.inference_mode()
    def __init__(self, model: str | Path, config: Config | None = None, options: EngineOptions | None = None) -> None:
        options = options or EngineOptions()
        self._group = group = ProcessGroup(options.device)
        self._reporter = Reporter(group.rank)
        self.stats = self._reporter.stats
        with group.watching():
            with group.together():
                loader = Loader(model, {} if config is None else config, options, group, self._reporter)
            self.plan = plan = loader.plan
            self._reporter.prints_iterations = plan.config["print_iter_log"]
            with group.together():
                self._tokenizer = self._load_tokenizer(loader.checkpoint)
                target, drafts = loader.load()
            self._layout = layout = CacheLayout.fit(plan, [target, *drafts], group)
            table = RequestTable(layout, group.device, max((layout.slots, *plan.batch_sizes)))
            cache = target.new_cache(layout.pages, layout.page_size)
            strategy = choose_strategy(plan, table, Target(target, cache), drafts)
            self.executor = Executor(strategy, options, group, self._reporter)
            self.executor.runner.start()
            with group.together():
                loader.judge_capture(self.stats)
            self._first_seed = group.exchange(Random(options.seed).getrandbits(64))[0]
        self._vocab_size, self._eos_token_ids = target.config.vocab_size, loader.checkpoint.eos_token_ids
        self._next_id = 0
        self._unfinished: set[int] = set()
        self._undelivered: list[RequestOutput] = []

    @property
    def busy(self) -> bool:
        """Whether `step` has yet to return a submitted request."""
        return bool(self._unfinished or self._undelivered)

    def generate(
        self,
        prompts: Prompt | Sequence[Prompt],
        params: SamplingParams | Sequence[SamplingParams] | None = None,
        system_prompt: Prompt = (),
    ) -> list[RequestOutput]:
        """An output for each prompt, in order. `params` may be one for all, or one for each."""
        single = isinstance(prompts, str) or (prompts and are_token_ids(prompts))
        prompts = cast(Sequence[Prompt], [prompts] if single else prompts)
        each = params if isinstance(params, Sequence) else [params] * len(prompts)
        if len(each) != len(prompts):
            raise ValueError(f"there are {len(prompts)} prompts and {len(each)} SamplingParams")
        ids = [self.submit(*request, system_prompt) for request in zip(prompts, each, strict=True)]
        pending, outputs = set(ids), {}
        while pending:
            for output in self.step():
                outputs[output.request_id] = output
                pending.discard(output.request_id)
        own = [outputs.pop(request_id) for request_id in ids]
        self._undelivered += outputs.values()
        return own

    def submit(self, prompt: Prompt, params: SamplingParams | None = None, system_prompt: Prompt = ()) -> int:
        """Queue a request and return its id. `system_prompt` goes before `prompt`, and its KV is kept for reuse."""
        output = RequestOutput(self._next_id, [])
        self._next_id += 1
        try:
            request = self._prepare(output, prompt, params or SamplingParams(), system_prompt)
        except ValueError as refusal:
            output.finish_reason, output.error = "refused", str(refusal)
            self._undelivered.append(output)
        else:
            self._unfinished.add(output.request_id)
            ranks = self.plan.attention_dp_ranks
            if output.request_id % ranks == self._group.rank % ranks:
                self.executor.scheduler.waiting.append(request)
        return output.request_id

    @torch.inference_mode()
    def step(self) -> list[RequestOutput]:
        """Run one step, and return the requests that have finished or were refused."""
        with self._group.watching():
            finished = self.executor.step() if self._unfinished else []
        for output in finished:
            self._unfinished.remove(output.request_id)
            output.text = self._tokenizer.decode(output.token_ids) if self._tokenizer else ""
        earlier, self._undelivered = self._undelivered, []
        return earlier + finished

    @torch.inference_mode()
    def reset(self) -> None:
        """Drop every request and cached system prompt, as after an interrupted `generate`. Graphs stay."""
        self._unfinished, self._undelivered = set(), []
        self.executor.reset()

    def _prepare(self, output: RequestOutput, prompt: Prompt, params: SamplingParams, system_prompt: Prompt) -> Request:
        system_ids = self._encode(system_prompt, starts_text=True) if system_prompt else []
        output.prompt_token_ids = system_ids + self._encode(prompt, starts_text=not system_ids)
        length = len(output.prompt_token_ids)
        if problem := params.problem() or self._length_problem(length):
            raise ValueError(problem)
        strategy = self.executor.strategy
        if reason := strategy.unsupported_reason(params):
            self._reporter.warn_once(f"Some requests decode in eager vanilla steps, not with {strategy.name}: {reason}")
        seed = self._first_seed + output.request_id if params.seed is None else int(params.seed)
        return Request(
            output,
            params,
            params.needs,
            seed=(seed + 2**63) % 2**64 - 2**63,
            max_tokens=min(int(params.max_tokens), self._layout.max_seq_len - length),
            stop_token_ids=frozenset((*params.stop_token_ids, *(() if params.ignore_eos else self._eos_token_ids))),
            system_prompt=tuple(system_ids),
            falls_back=reason is not None,
        )

    def _length_problem(self, length: int) -> str | None:
        config, longest = self.plan.config, max(self._layout.max_seq_len - 1, 0)
        if not length:
            return "the prompt is empty"
        if length > longest:
            return f"the prompt has {length} tokens, and max_seq_len and the KV cache allow at most {longest}"
        if length > config["max_num_tokens"] and not config["enable_chunked_prefill"]:
            limit = config["max_num_tokens"]
            return f"the prompt has {length} tokens, above max_num_tokens ({limit}); set enable_chunked_prefill"
        return None

    def _encode(self, prompt: Prompt, starts_text: bool) -> list[int]:
        if isinstance(prompt, str):
            if self._tokenizer is None:
                raise ValueError("the prompt is text, and no tokenizer.json was loaded; pass token ids")
            prompt.encode()  # raises a ValueError for stray surrogates, where the tokenizer raises a TypeError
            prompt = self._tokenizer.encode(prompt, add_special_tokens=starts_text).ids
        if not are_token_ids(prompt) or (prompt and not 0 <= min(prompt) <= max(prompt) < self._vocab_size):
            raise ValueError(f"a prompt must be text, or a list of token ids from 0 to {self._vocab_size - 1}")
        return list(map(int, prompt))

    def _load_tokenizer(self, checkpoint: Checkpoint) -> Tokenizer | None:
        config = self.plan.config
        path = (Path(config["tokenizer"]) if config["tokenizer"] else checkpoint.folder) / "tokenizer.json"
        if config["skip_tokenizer_init"] or not (config["tokenizer"] or path.exists()):
            return None
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises the bare class
            raise CheckpointError(f"cannot read {path}: {error}") from None
        tokenizer.no_truncation()  # a file may ask for either, and both would silently change the prompt
        tokenizer.no_padding()
        return tokenizer
