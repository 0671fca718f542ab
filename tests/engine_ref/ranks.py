"""Processes on loopback that run a function on every rank, with the environment that torchrun would give them."""

import multiprocessing
import os
import socket
import traceback

import torch

from engine_ref.graphs.runner import GraphRunner

TIMEOUT_SECONDS = 200


class Ranks:
    def __init__(self, size, logs=None):
        """With `logs`, each rank's standard error goes to a file in that folder."""
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__])  # so that torch is imported once for all ranks
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.size, self.pipes, self.processes = size, [], []
        for rank in range(size):
            ours, theirs = context.Pipe()
            self.pipes.append(ours)
            self.processes.append(context.Process(target=_work, args=(theirs, rank, size, port, logs), daemon=True))
            self.processes[-1].start()

    def start(self, function, *arguments):
        for pipe in self.pipes:
            pipe.send((function, arguments))

    def run(self, function, *arguments):
        """Each rank's result."""
        self.start(function, *arguments)
        replies = [pipe.recv() if pipe.poll(TIMEOUT_SECONDS) else ("timed out", None) for pipe in self.pipes]
        failures = [failure for failure, _ in replies if failure]
        assert not failures, failures[0]
        return [result for _, result in replies]

    def close(self):
        for process in self.processes:
            process.kill()
            process.join()


def _work(pipe, rank, size, port, logs):
    place = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": size, "LOCAL_WORLD_SIZE": size, "MASTER_PORT": port}
    os.environ.update({name: str(value) for name, value in place.items()}, MASTER_ADDR="127.0.0.1")
    if "lo" in dict(socket.if_nameindex()).values():
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(1)
    if logs:
        os.dup2(os.open(logs / f"{rank}.log", os.O_WRONLY | os.O_CREAT), 2)
    while True:
        function, arguments = pipe.recv()
        GraphRunner.capture_failure = None
        try:
            pipe.send((None, function(*arguments)))
        except Exception:
            if logs:
                raise
            pipe.send((traceback.format_exc(), None))
