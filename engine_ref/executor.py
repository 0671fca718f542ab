"""The host loop: agree on a step, launch it, and only then read the tokens of the one before."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import torch

from cgconfig.graphs.plan import Batch
from cgconfig.graphs.variants import BATCH_KINDS, classify_batch
from engine_ref.graphs.runner import GraphRunner
from engine_ref.options import EngineOptions
from engine_ref.process_group import ProcessGroup
from engine_ref.reporting import Reporter
from engine_ref.request import Request, RequestOutput
from engine_ref.rows import PromptRows, Step
from engine_ref.scheduler import Chunk, Scheduler
from engine_ref.strategies import Strategy, Vanilla


class Offer(NamedTuple):
    """What one rank would run next. Under attention DP, these are the step's one all-gather."""

    prompt_tokens: int
    rows: int
    needs: int
    fallback_rows: int
    tokens: int
    """The most that a decoding request can have by now."""
    final_tokens: int
    finished: int


class Launch:
    """A step's results on their way to the host, copied out of the buffer that the next step will overwrite."""

    def __init__(self, requests: Sequence[Request | None], results: torch.Tensor, speculative: bool = False) -> None:
        self.requests, self.speculative = requests, speculative
        self._results = results[: len(requests)].to("cpu", non_blocking=True, copy=True)
        self._arrival = torch.cuda.current_stream().record_event() if results.is_cuda else None
        for request in filter(None, requests):
            request.steps_in_flight += 1

    def wait(self) -> list[list[int]]:
        if self._arrival:
            self._arrival.synchronize()
        return self._results.tolist()


class Executor:
    def __init__(self, strategy: Strategy, options: EngineOptions, group: ProcessGroup, reporter: Reporter) -> None:
        self.strategy = strategy
        self.runner = GraphRunner(strategy, options, group, reporter)
        self._options, self._group, self._reporter = options, group, reporter
        self._plan, self._table, self._layout = strategy.plan, strategy.table, strategy.table.layout
        self._fallback = Vanilla(self._plan, self._table, strategy.target) if strategy.speculative else strategy
        self._shared_steps = self._plan.attention_dp_ranks > 1
        self.reset()

    def reset(self) -> None:
        """Drop every request and cached system prompt. Graphs stay."""
        limits = self._plan.config["max_num_tokens"], self._options.system_prompt_cache_tokens
        self.scheduler = Scheduler(self._layout, *limits, self._reporter.stats)
        self._in_flight: list[Launch] = []
        self._finished: list[RequestOutput] = []
        self.strategy.reset()

    def step(self) -> list[RequestOutput]:
        """Prefill if any rank can, and otherwise decode. Returns the requests of all ranks that have finished."""
        chunks = self.scheduler.next_chunks()
        batch, fallback = self.scheduler.decoding(falls_back=False), self.scheduler.decoding(falls_back=True)
        offers = self._exchange(chunks, batch, fallback)
        most = Offer(*map(max, zip(*offers, strict=True)))
        delivered = self._deliver() if self._shared_steps and most.finished else []
        earlier, self._in_flight = self._in_flight, []
        if most.prompt_tokens:
            self._prefill(chunks, most)
        else:
            if most.rows:
                self._decode(batch, offers, most)
            if most.fallback_rows:
                self._decode_fallback(fallback, most)
        # A first token is never held back for the launch of another step.
        if most.prompt_tokens or self._plan.config["disable_overlap_scheduler"]:
            earlier, self._in_flight = earlier + self._in_flight, []
        for launch in earlier:
            self._collect(launch)
        return delivered if self._shared_steps else self._deliver()

    def _exchange(self, chunks: list[Chunk], batch: list[Request], fallback: list[Request]) -> list[Offer]:
        decoding, stride = batch + fallback, self._plan.max_draft_len + 1
        offer = Offer(
            prompt_tokens=sum(end - start for _, start, end in chunks),
            rows=len(batch),
            needs=BATCH_KINDS.index(classify_batch(request.needs for request in batch)),
            fallback_rows=len(fallback),
            tokens=max(
                (len(r.prompt) + len(r.output.token_ids) + r.steps_in_flight * stride for r in decoding), default=2
            ),
            final_tokens=max((len(request.prompt) + request.max_tokens - 1 for request in batch), default=2),
            finished=len(self._finished),
        )
        return [Offer(*row) for row in self._group.exchange_numbers(list(offer))] if self._shared_steps else [offer]

    def _eager_step(self, requests: Sequence[Request], tokens: int, busiest_rank: int) -> Step:
        return Step(
            rows=max(len(requests), 1),  # an idle rank runs a dummy row, because the others need its share of the MLP
            variant=classify_batch(request.needs for request in requests),
            draft_len=0,
            pages=self._layout.bucket_for(tokens),
            penalties=any(request.params.has_penalties for request in requests),
            busiest_rank=busiest_rank,
        )

    def _prefill(self, chunks: list[Chunk], most: Offer) -> None:
        started, requests = time.perf_counter(), [chunk.request for chunk in chunks]
        bounds = [(start, end) for _, start, end in chunks] or [(0, 1)]
        step = self._eager_step(requests, max(end for _, end in bounds), most.prompt_tokens)
        if requests:
            self._table.admit(requests)
        self._table.select([request.slot for request in requests], step.rows)
        self.strategy.prefill(PromptRows(self._table, step, bounds), self.runner.run_prompts)
        ended = [request if end == len(request.prompt) else None for request, _, end in chunks]
        self._in_flight.append(Launch(ended, self._table.results))
        tokens = sum(end - start for start, end in bounds)
        self._reporter.iteration(step.rows, tokens, 0, time.perf_counter() - started)

    def _decode(self, requests: list[Request], offers: list[Offer], most: Offer) -> None:
        started = time.perf_counter()
        route = self._plan.route_ranks([Batch(offer.rows, BATCH_KINDS[offer.needs]) for offer in offers])
        eager = self._eager_step(requests, most.tokens, most.rows)._replace(draft_len=route.draft_len)
        step = self.runner.run(route, [request.slot for request in requests], eager)
        self._in_flight.append(Launch(requests, self._table.results, speculative=step.draft_len > 0))
        self.runner.prefetch(step, most.tokens, most.final_tokens)
        self._reporter.iteration(eager.rows, 0, step.rows * (step.draft_len + 1), time.perf_counter() - started)

    def _decode_fallback(self, requests: list[Request], most: Offer) -> None:
        started, step = time.perf_counter(), self._eager_step(requests, most.tokens, most.fallback_rows)
        self._table.select([request.slot for request in requests], step.rows)
        self._fallback.decode(step)
        self._in_flight.append(Launch(requests, self._table.results))
        self._reporter.stats.steps_eager += 1
        self._reporter.iteration(step.rows, 0, step.rows, time.perf_counter() - started)

    def _collect(self, launch: Launch) -> None:
        stats = self._reporter.stats
        for request, (count, *tokens) in zip(launch.requests, launch.wait(), strict=True):
            if request is None or request.output.finish_reason:  # a step launched before its stop token was seen
                continue
            request.steps_in_flight -= 1
            request.extend(tokens[:count])
            if launch.speculative:
                stats.speculative_rows += 1
                stats.speculative_tokens += count
            if request.output.finish_reason:
                self.scheduler.release(request)
                self.strategy.evict(request.slot)
                self._finished.append(request.output)

    def _deliver(self) -> list[RequestOutput]:
        finished, self._finished = self._finished, []
        return [output for own in self._group.exchange(finished) for output in own] if self._shared_steps else finished
