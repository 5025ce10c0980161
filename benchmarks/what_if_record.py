#!/usr/bin/env python3
"""Record what what_if_score.py compares: small programs' traces, and their real times once changed.

Needs a GPU and PyTorch. Writes a trace for each program and way of running it, and times.json.
"""

from __future__ import annotations

import argparse
import functools
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples/tracing"))
from workloads import Step, captured, random, timed, transformer

# Long enough for the power cap to act.
WARM_UP_SECONDS = 0.8
TIMED_SECONDS = 0.4
TRACED_STEPS = 5


def inference(model: nn.Module, batch: torch.Tensor) -> Step:
    step: Step = torch.no_grad()(lambda: model(batch))
    return step


def training(model: nn.Module, batch: torch.Tensor) -> Step:
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-6)

    def step() -> None:
        model(batch).float().square().mean().backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def convolutions() -> nn.Module:
    parts = [(nn.Conv2d(128, 128, 3, padding=1), nn.BatchNorm2d(128), nn.ReLU()) for _ in range(16)]
    return nn.Sequential(*(layer for part in parts for layer in part)).cuda().bfloat16().eval()


def perceptron() -> nn.Module:
    parts = [(nn.Linear(3072, 3072), nn.LayerNorm(3072), nn.GELU()) for _ in range(6)]
    return nn.Sequential(*(layer for part in parts for layer in part)).cuda()


def recurrence() -> Step:
    cell, tokens = nn.GRUCell(1024, 1024).cuda().bfloat16(), random(40, 64, 1024)
    step: Step = torch.no_grad()(lambda: functools.reduce(lambda state, x: cell(x, state), tokens, tokens[0]))
    return step


def encoder() -> nn.Module:
    layer = nn.TransformerEncoderLayer(768, 12, 3072, dropout=0.0, batch_first=True)
    return nn.TransformerEncoder(layer, 12).cuda().bfloat16()


def full(*shape: int) -> torch.Tensor:
    return torch.randn(*shape, device="cuda")


IN_BF16: dict[str, Callable[[], Step]] = {
    "decode": lambda: inference(transformer(16, 4096), random(32, 1, 4096)),
    "prefill": lambda: inference(transformer(12, 1024), random(1, 512, 1024)),
    "convolutions": lambda: inference(convolutions(), random(8, 128, 28, 28)),
    "small training": lambda: training(transformer(6, 512), random(8, 128, 512)),
    "large training": lambda: training(transformer(4, 3072), random(4, 2048, 3072)),
    "recurrence": recurrence,
    "encoder": lambda: inference(encoder().eval(), random(8, 128, 768)),
    "encoder training": lambda: training(encoder(), random(16, 128, 768)),
    "convolution training": lambda: training(convolutions().train(), random(32, 128, 28, 28)),
}
IN_FP32: dict[str, Callable[[], Step]] = {
    "fp32 perceptron": lambda: training(perceptron(), full(4096, 3072)),
    "fp32 training": lambda: training(transformer(3, 2048).float(), full(8, 512, 2048)),
    "fp32 prefill": lambda: inference(transformer(6, 2560).float(), full(2, 1024, 2560)),
}


def run_for(step: Step, seconds: float) -> list[float]:
    deadline = time.monotonic() + seconds
    times: list[float] = []
    while len(times) < TRACED_STEPS or time.monotonic() < deadline:
        times.append(timed(step))
    return times


def steady_time(step: Step) -> float:
    run_for(step, WARM_UP_SECONDS)
    return statistics.median(run_for(step, TIMED_SECONDS))


def record_trace(step: Step, path: Path) -> None:
    schedule = torch.profiler.schedule(wait=0, warmup=1, active=TRACED_STEPS, repeat=1)
    with torch.profiler.profile(record_shapes=True, schedule=schedule) as profiler:
        run_for(step, WARM_UP_SECONDS)
        for _ in range(TRACED_STEPS):
            profiler.step()
            timed(step)
    profiler.export_chrome_trace(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    steps = {name: build() for name, build in (IN_BF16 | IN_FP32).items()}
    runs = [(name, way) for name in steps for way in (("eager", "tf32") if name in IN_FP32 else ("eager",))]

    # All timing comes first: the profiler slows a process for good.
    times: dict[str, dict[str, float]] = {name: {} for name in steps}
    for name, way in runs:
        torch.backends.cuda.matmul.allow_tf32 = way == "tf32"
        times[name][way] = steady_time(steps[name])
    for name in IN_BF16:
        times[name]["graph"] = steady_time(captured(steps[name]))
    (folder / "times.json").write_text(json.dumps(times, indent=2))
    for name, way in runs:
        torch.backends.cuda.matmul.allow_tf32 = way == "tf32"
        record_trace(steps[name], folder / f"{name} {way}.json.gz")


if __name__ == "__main__":
    main()
