#!/usr/bin/env python3
"""Record the programs that what-ifs are fitted and scored on: their traces, and their real times.

Needs a GPU, PyTorch, torchvision and JAX. Each program has a process, and they take turns on the GPU.
It writes times.csv, and for each program a trace of its first steps. One that meets the power limit also gets
a "hot" trace from the steady state. A host-bound one gets three, a "bare" one without shapes, and a "stack".
With --tracer, run it under `gpucast trace -o FOLDER --profiler-api`, and it leaves native traces instead.
"""

from __future__ import annotations

import argparse
import csv
import ctypes
import multiprocessing
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

# The processes are forked, so this one must not start CUDA.
os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["TEARDOWN_CUPTI"] = "0"
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
import jax
import pynvml
import torch
from programs import BATCHES
from programs.parts import Step, captured

TRACED_STEPS = 3
# The power limit takes about half a second to act.
SETTLING_SECONDS = 0.7
COLUMNS = ["program", "step_us", "before_us", "after_us", "graph_us", "sm_mhz", "watts"]
TRACER_VARIABLES = ("CUDA_INJECTION", "NVTX_INJECTION", "CUBLASLT_")
Row = dict[str, Any]


def timed(step: Step) -> float:
    start = time.perf_counter()
    step()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e6


def run_for(step: Step, seconds: float) -> list[float]:
    deadline = time.monotonic() + seconds
    times: list[float] = []
    while len(times) < TRACED_STEPS or time.monotonic() < deadline:
        times.append(timed(step))
    return times


class Recording:
    """One program. Each method is a turn."""

    def __init__(self, name: str, build: Callable[[], Step], folder: Path) -> None:
        self.folder, self.name, self.step = folder, name, build()
        self.row: Row = {"program": name}
        self.times: list[float] = []
        self.throttled = False
        run_for(self.step, 0)

    def time_steady_state(self) -> None:
        pynvml.nvmlInit()
        card = pynvml.nvmlDeviceGetHandleByIndex(0)
        clocks: list[int] = []
        watts: list[float] = []

        def sampled_run(rounds: int) -> None:
            for _ in range(rounds):
                self.times += run_for(self.step, 0.1)
                clocks.append(pynvml.nvmlDeviceGetClockInfo(card, pynvml.NVML_CLOCK_SM))
                (power,) = pynvml.nvmlDeviceGetFieldValues(card, [pynvml.NVML_FI_DEV_POWER_INSTANT])
                watts.append(power.value.uiVal / 1000)

        run_for(self.step, SETTLING_SECONDS)
        sampled_run(3)
        self.throttled = min(clocks) < pynvml.nvmlDeviceGetMaxClockInfo(card, pynvml.NVML_CLOCK_SM)
        if self.throttled:
            sampled_run(7)
        self.row |= {
            "step_us": round(statistics.mean(self.times), 1),
            "sm_mhz": round(statistics.mean(clocks)),
            "watts": round(statistics.mean(watts)),
        }

    def time_host(self) -> None:
        self.row["step_us"] = round(statistics.median(run_for(self.step, 0.08)[1:]), 1)

    def time_graph(self) -> None:
        self.row["graph_us"] = round(statistics.median(run_for(captured(self.step), 0.05)), 1)

    def trace(self, label: str, steps: int, warm_up: float, *, shapes: bool, stack: bool = False) -> None:
        schedule = torch.profiler.schedule(wait=0, warmup=1, active=steps, repeat=1)
        with torch.profiler.profile(schedule=schedule, record_shapes=shapes, with_stack=stack) as profiler:
            run_for(self.step, warm_up)
            for _ in range(steps):
                profiler.step()
                timed(self.step)
        profiler.export_chrome_trace(str(self.folder / f"{self.name}{label}.json"))

    def trace_rested(self) -> None:
        self.trace("", TRACED_STEPS, 0, shapes=True)

    def trace_xla(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            run_for(self.step, SETTLING_SECONDS)
            with jax.profiler.trace(folder):
                for number in range(TRACED_STEPS):
                    with jax.profiler.StepTraceAnnotation("step", step_num=number):
                        timed(self.step)
            shutil.move(next(Path(folder).rglob("*.trace.json.gz")), self.folder / f"{self.name}.json.gz")

    def trace_hot(self) -> None:
        if self.throttled:
            self.trace(".hot", TRACED_STEPS, SETTLING_SECONDS, shapes=True)

    def trace_host(self, label: str) -> None:
        self.trace(label, TRACED_STEPS, 0, shapes=label != ".bare", stack=label == ".stack")

    def trace_natively(self, warm_up: float) -> None:
        run_for(self.step, warm_up)
        with torch.cuda.profiler.profile():
            for _ in range(TRACED_STEPS):
                with torch.cuda.nvtx.range("step"):
                    timed(self.step)
        # The tracer finishes its file in an exit handler, which multiprocessing would skip.
        ctypes.CDLL(None).exit(0)


def take_turns(pipe: Connection, batch: str, name: str, folder: Path, is_twin: bool) -> None:
    for variable in [it for it in os.environ if is_twin and it.startswith(TRACER_VARIABLES)]:
        del os.environ[variable]
    recording = Recording(name, BATCHES[batch][name], folder)
    while True:
        if batch != "host":
            torch.cuda.empty_cache()
        pipe.send(recording.row)
        turn, *arguments = pipe.recv()
        getattr(recording, turn)(*arguments)


class Worker:
    """A program's process. It starts building at once."""

    def __init__(self, batch: str, name: str, folder: Path, *, is_twin: bool = False) -> None:
        self.name = name
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(
            target=take_turns, args=(theirs, batch, name, folder, is_twin), daemon=True
        )
        self.process.start()
        theirs.close()

    def row(self) -> Row:
        return dict(self.pipe.recv())

    def do(self, *turn: str) -> Row:
        self.pipe.send(turn)
        return self.row()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


def record_steady(workers: list[Worker], turns: tuple[str, ...]) -> list[Row]:
    # All timing comes first: the profiler slows a process for good.
    rows = [worker.do("time_steady_state") for worker in workers]
    for turn in turns:
        for worker in workers:
            worker.do(turn)
    return rows


def share_a_core(*workers: Worker) -> None:
    for worker in workers:
        os.sched_setaffinity(worker.process.pid or 0, {max(os.sched_getaffinity(0))})


def host_row(program: str, before: float, after: float) -> Row:
    """A shared host's speed keeps changing, so an unprofiled twin is timed round each trace."""
    return {
        "program": program,
        "step_us": round((before + after) / 2, 1),
        "before_us": before,
        "after_us": after,
    }


def record_host(traced: Worker, twin: Worker) -> list[Row]:
    share_a_core(traced, twin)
    rows, before = [], twin.do("time_host")["step_us"]
    for label in ("", ".2", ".3", ".bare", ".stack"):
        traced.do("trace_host", label)
        after = twin.do("time_host")["step_us"]
        rows.append(host_row(traced.name + label, before, after))
        before = after
    rows[0]["graph_us"] = twin.do("time_graph")["graph_us"]
    return rows


def record_natively(worker: Worker, folder: Path, warm_up: float) -> None:
    worker.pipe.send(("trace_natively", warm_up))
    worker.process.join()
    for path in folder.glob(f"*-{worker.process.pid}.gpucast"):
        path.rename(folder / f"{worker.name}.gpucast")


def record_host_natively(traced: Worker, twin: Worker, folder: Path) -> Row:
    share_a_core(traced, twin)
    before = twin.do("time_host")["step_us"]
    record_natively(traced, folder, 0.05)
    (folder / f"{traced.name}.gpucast").rename(folder / f"{traced.name}.native.gpucast")
    return host_row(f"{traced.name}.native", before, twin.do("time_host")["step_us"])


def record_batch(batch: str, folder: Path, tracer: str | None) -> list[Row]:
    workers = [Worker(batch, name, folder) for name in BATCHES[batch]]
    twins = [Worker(batch, name, folder, is_twin=True) for name in BATCHES[batch] if batch == "host"]
    for worker in workers + twins:
        worker.row()
    rows = []
    if tracer and twins:
        rows = [record_host_natively(one, twin, folder) for one, twin in zip(workers, twins, strict=True)]
    elif tracer:
        # The GPU rests while counters start, so heating it for them is no use.
        for worker in workers:
            record_natively(worker, folder, SETTLING_SECONDS if tracer == "plain" else 0)
    elif twins:
        rows = [row for pair in zip(workers, twins, strict=True) for row in record_host(*pair)]
    else:
        turns = ("trace_xla",) if batch.startswith("jax") else ("trace_rested", "trace_hot")
        rows = record_steady(workers, turns)
    for worker in workers + twins:
        worker.stop()
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--batches", nargs="+", choices=BATCHES, default=list(BATCHES))
    parser.add_argument("--tracer", choices=["plain", "counters"], help="how gpucast trace runs this")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "times.csv").open("w", newline="", buffering=1) as file:
        table = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        table.writeheader()
        for batch in options.batches:
            table.writerows(record_batch(batch, options.folder, options.tracer))


if __name__ == "__main__":
    main()
