#!/usr/bin/env python3
"""Time a small engine's decode loop and prefill on one GPU, piece by piece. Needs PyTorch and Triton.

As in real engines, an iteration is a CUDA graph of cuBLAS's GEMMs, fused attention and fused passes. The
weights are random, and the layers take turns with two sets of them, which is far more than L2 holds.
iteration_score.py holds `gpucast serve` against the table that this writes.
"""

from __future__ import annotations

import argparse
import csv
import functools
import json
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import torch
from small_engine import MODELS, Engine

DECODES = [(sequences, context) for sequences in (1, 16, 128) for context in (512, 4096)]
PROMPTS = (1024, 8192)
COLUMNS = ["gpu", "model", "dtype", "sequences", "context", "prompt_tokens", "piece", "kernels", "time_us"]


class Iteration:
    def __init__(self, engine: Engine, sequences: int, context: int, prompt: int, pool: object) -> None:
        self.labels = [torch.cuda.get_device_name(), engine.name, engine.dtype, sequences, context, prompt]
        self.prompt, self.whole_us = prompt, 0.0
        self.tokens = torch.randint(engine.model.vocabulary, (prompt or sequences,), device="cuda")
        self.run = functools.partial(engine.iterate, self.tokens, context)
        self.run()
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, pool=pool):
            self.run()

    def loop(self, seconds: float) -> list[float]:
        deadline, times = time.monotonic() + seconds, list[float]()
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        while len(times) < 2 or time.monotonic() < deadline:
            start.record()
            self.graph.replay()
            end.record()
            self.tokens.tolist()
            times.append(start.elapsed_time(end) * 1000)
        return times

    def time_whole(self) -> None:
        # Prefill meets the power limit, which takes half a second to act.
        self.loop(0.5 if self.prompt else 0.1)
        self.whole_us = statistics.median(self.loop(0.15))

    def rows(self) -> list[list[object]]:
        """A graph has no ranges, so its kernels are named after the same kernels launched one by one."""
        with torch.profiler.profile() as profiler:
            self.run()
            self.graph.replay()
            torch.cuda.synchronize()
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            profiler.export_chrome_trace(file.name)
            events = json.loads(Path(file.name).read_text())["traceEvents"]
        kernels = sorted((it for it in events if it.get("cat") == "kernel"), key=lambda it: it["ts"])
        ranges = [it for it in events if it.get("cat") == "gpu_user_annotation"]
        launched, graphed = kernels[: len(kernels) // 2], kernels[len(kernels) // 2 :]
        pieces: dict[str, list[float]] = defaultdict(list)
        reached = graphed[0]["ts"]
        for alone, kernel in zip(launched, graphed, strict=True):
            middle = alone["ts"] + alone["dur"] / 2
            piece = next(it["name"] for it in ranges if it["ts"] <= middle <= it["ts"] + it["dur"])
            pieces[piece].append(kernel["ts"] + kernel["dur"] - reached)
            reached = kernel["ts"] + kernel["dur"]
        return [[*self.labels, piece, len(times), round(sum(times), 1)] for piece, times in pieces.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    options = parser.parse_args()
    pool = torch.cuda.graph_pool_handle()
    cases = [(sequences, context, 0) for sequences, context in DECODES] + [(0, 0, it) for it in PROMPTS]
    engines = [
        Engine(name, dtype, max(sequences * context for sequences, context in DECODES))
        for name, model in MODELS.items()
        for dtype in (("bf16",) if model.experts else ("bf16", "fp8"))
    ]
    iterations = [Iteration(engine, *case, pool) for engine in engines for case in cases]
    with options.table.open("w", newline="", buffering=1) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        # All timing comes first: the profiler slows a process for good.
        for iteration in iterations:
            iteration.time_whole()
            table.writerow([*iteration.labels, "whole", "", round(iteration.whole_us, 1)])
        for iteration in iterations:
            table.writerows(iteration.rows())


if __name__ == "__main__":
    main()
