#!/usr/bin/env python3
"""Hold `gpucast serve --kernels` against the tables of iteration_record.py. Prints Markdown."""

from __future__ import annotations

import argparse
import csv
import json
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

PASSES = ("norm", "norm queries and keys", "rotary embedding", "activation", "embedding", "sampling")
KINDS = {
    "GEMMs": ("QKV", "projection", "FC1", "FC2", "router", "logits"),
    "Attention, and storing keys": ("decode attention", "prompt attention", "store keys"),
    "Routed experts": ("routed experts",),
    "Other kernels": PASSES,
}
Pieces = dict[str, float]


class Case(NamedTuple):
    gpu: str
    model: str
    dtype: str
    sequences: str
    context: str
    prompt_tokens: str

    @property
    def is_decode(self) -> bool:
        return self.prompt_tokens == "0"


def measured(tables: list[Path]) -> dict[Case, Pieces]:
    """The pieces are scaled to the whole, which was timed with no profiler and at the steady clock."""
    cases: dict[Case, Pieces] = defaultdict(dict)
    for path in tables:
        with path.open(newline="") as file:
            for row in csv.DictReader(file):
                cases[Case(*(row[key] for key in Case._fields))][row["piece"]] = float(row["time_us"])
    for pieces in cases.values():
        scale = pieces.pop("whole") / sum(pieces.values())
        pieces |= {name: time * scale for name, time in pieces.items()}
    return cases


def forecast(gpucast: Path, engine: str, case: Case) -> Pieces:
    system = "dgx-h100" if "H100" in case.gpu else "dgx-h200"
    sequences, tokens = (case.sequences, case.context) if case.is_decode else ("1", case.prompt_tokens)
    # All prompts fit one iteration, so that all decode together; and the recording's routing is even.
    flags = (
        f"--system {system} --gpus 1 --engine {engine} --dtype {case.dtype} --kv-dtype bf16 --kernels --json "
        f"--input {tokens} --output 2 --requests {sequences} --batch-tokens {int(sequences) * int(tokens)} "
        "--set calibration.serving.shared.routing_skew=0.001 --set node.gpu.memory.capacity=1TiB"
    )
    answer = json.loads(subprocess.check_output([gpucast, "serve", case.model, *flags.split()]))
    (iteration,) = (it for it in answer["iterations"] if (it["prompt_tokens"] == 0) == case.is_decode)
    assert iteration["decodes"] == int(case.sequences)
    return {kernel["name"]: kernel["time_us"] for kernel in iteration["kernels"]}


def cell(errors: list[float]) -> str:
    return f"{statistics.mean(map(abs, errors)):.1%} ({statistics.mean(errors):+.1%})" if errors else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpucast", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--engine", default="vllm")
    options = parser.parse_args()
    errors: dict[tuple[str, bool], list[float]] = defaultdict(list)
    for case, real in measured(options.tables).items():
        ours = forecast(options.gpucast, options.engine, case)
        whole = "The whole, with experts" if "routed experts" in real else "The whole, dense"
        for kind, names in {**KINDS, whole: tuple(ours | real)}.items():
            if time := sum(real.get(name, 0) for name in names):
                errors[kind, case.is_decode].append(sum(ours.get(name, 0) for name in names) / time - 1)
    print("| mean error (bias) | decode | prefill |\n|---|---|---|")
    for kind in dict.fromkeys(kind for kind, _ in errors):
        print(f"| {kind} | {cell(errors[kind, True])} | {cell(errors[kind, False])} |")


if __name__ == "__main__":
    main()
