#!/usr/bin/env python3
"""Fit configs/calibration/serving/experts.yaml to the kernel tables of ai-dynamo/aiconfigurator (Apache-2.0).

usage: fit_expert_calls.py DATA_FOLDER

DATA_FOLDER is its systems/data, of a checkout or of the installed package. The file goes to standard output.
It needs pyarrow and SciPy. The formula is that of study/serving/iteration/price.cpp.
"""

import itertools
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy
from engine_decode_tables import NEWEST
from pyarrow import parquet  # type: ignore[import-untyped,import-not-found,unused-ignore]
from scipy.optimize import least_squares

Array = Any
Kernel = tuple[str, str, str]
# The architecture, then bytes and bf16 operations in a microsecond, and the peak of nvfp4 over that of bf16.
GPUS = {
    "h100_sxm": ("hopper", 3.352e6, 989.4e6, 1.0),
    "h200_sxm": ("hopper", 4.8e6, 989.4e6, 1.0),
    "b200_sxm": ("blackwell", 7.672e6, 2250e6, 4.0),
    "b300_sxm": ("blackwell", 7.672e6, 2250e6, 14000 / 2250),
}
# Our name, the bytes of a weight, and the peak over that of bf16.
TYPES = {
    "bfloat16": ("bf16", 2, 1),
    "fp8": ("fp8", 1, 2),
    "fp8_block": ("fp8_block", 1, 2),
    "nvfp4": ("nvfp4", 9 / 16, None),
    "w4a16_mxfp4": ("mxfp4", 17 / 32, 1),
    "w4a8_mxfp4_mxfp8": ("mxfp4", 17 / 32, 2),
    "int4_wo": ("int4", 17 / 32, 1),
}
# These read their weights at under a fifth of the bandwidth, which no tuned deployment does. Model-labelled.
UNTUNED = {("hopper", "vllm", "fp8"), ("hopper", "sglang", "mxfp4")}
UNGATED_WIDTHS = (1856, 2688, 5120)
KEYS = ("fixed", "read_efficiency", "math_efficiency", "row_passes", "token_passes")
START, LEAST, MOST = numpy.log(
    [[25, 0.83, 0.5, 1.5, 6], [2, 0.05, 0.05, 0.05, 0.05], [500, 0.9, 0.85, 50, 200]]
)
ROWS_OF_A_FIT = 2000
FOLDS = 3
HEADER = """# Written by scripts/fit_expert_calls.py from the tables of ai-dynamo/aiconfigurator (Apache-2.0).
# study/serving/expert_calls.hpp explains the keys. An error is the mean on shapes left out of the fit.
format: 1"""


def is_usual_kernel(row: dict[str, Any], kernel: Kernel) -> bool:
    architecture, _, kind = kernel
    source = row["kernel_source"]
    if architecture == "hopper":
        return kernel not in UNTUNED and "situ" not in source
    return not ("triton" in source or "a16" in row["moe_dtype"] or (kind == "nvfp4" and "cutlass" in source))


def is_usual_call(row: dict[str, Any]) -> bool:
    """Even routing to gated experts, in a layout that someone would run."""
    # Of a small batch, the table does not say how many rows fall to the timed GPU's experts.
    is_known = row["moe_ep_size"] == 1 or row["num_tokens"] >= 1024
    return bool(
        is_known
        and row["distribution"] == "balanced"
        and row["inter_size"] not in UNGATED_WIDTHS
        and row["num_tokens"] <= 16384
        and row["moe_tp_size"] <= min(8, row["inter_size"] / 128, 32 / row["moe_ep_size"])
    )


def terms_of(row: dict[str, Any], gpu: str) -> tuple[float, ...]:
    """The weights, the math, the rows and the tokens, each in us at the datasheet's rates."""
    _, bandwidth, peak, nvfp4_ratio = GPUS[gpu]
    _, size, ratio = TYPES[row["moe_dtype"]]
    hidden, inner = row["hidden_size"], row["inter_size"] / row["moe_tp_size"]
    rows = math.ceil(row["num_tokens"] * row["topk"] / row["moe_ep_size"])
    touched = min(rows, row["num_experts"] / row["moe_ep_size"])
    return (
        touched * 3 * hidden * inner * size / bandwidth,
        rows * 6 * hidden * inner / (peak * (ratio or nvfp4_ratio)),
        rows * 4 * (2 * inner + hidden) / bandwidth,
        row["num_tokens"] * 2 * hidden / bandwidth,
    )


def read_calls(folder: Path) -> dict[Kernel, Array]:
    """A call has its terms, a number for the shape of an expert, and its time."""
    calls: dict[Kernel, list[tuple[float, ...]]] = defaultdict(list)
    for gpu, (engine, version) in itertools.product(GPUS, NEWEST.items()):
        for row in parquet.read_table(
            folder / gpu / "moe" / engine / version / "moe_perf.parquet"
        ).to_pylist():
            kernel = GPUS[gpu][0], engine, TYPES[row["moe_dtype"]][0]
            if is_usual_call(row) and is_usual_kernel(row, kernel):
                shape = row["hidden_size"] * 100000 + row["inter_size"]
                calls[kernel].append((*terms_of(row, gpu), shape, row["latency"] * 1000))
    arrays = {kernel: numpy.array(rows) for kernel, rows in calls.items()}
    # A table that often beats the memory's bandwidth was not routed evenly, whatever it says.
    return {kernel: it for kernel, it in arrays.items() if numpy.mean(it[:, 0] > it[:, -1]) < 0.05}


def ratios(logs: Array, calls: Array) -> Array:
    fixed, read_efficiency, math_efficiency, row_passes, token_passes = numpy.exp(logs)
    weights, products, rows, tokens, _, time = calls.T
    both = numpy.hypot(weights / read_efficiency, products / math_efficiency)
    return (fixed + rows * row_passes + tokens * token_passes + both) / time


def fit(calls: Array) -> Array:
    some = numpy.random.default_rng(1).permutation(calls)[:ROWS_OF_A_FIT]
    # No call is quicker than the fixed time.
    most = numpy.r_[numpy.log(calls[:, -1].min()), MOST[1:]]
    return least_squares(
        lambda logs: numpy.r_[numpy.log(ratios(logs, some)), 0.5 * (logs - START)],
        numpy.minimum(START, most),
        loss="soft_l1",
        f_scale=0.1,
        bounds=(LEAST, most),
    ).x


def held_out_error(calls: Array) -> str:
    folds = numpy.unique(calls[:, 4], return_inverse=True)[1] % FOLDS
    if not folds.any():
        return f"one shape, {numpy.mean(abs(ratios(fit(calls), calls) - 1)):.0%} off"
    found = [ratios(fit(calls[folds != fold]), calls[folds == fold]) for fold in numpy.unique(folds)]
    return f"{numpy.mean(abs(numpy.concatenate(found) - 1)):.0%} off"


def entry(kernel: Kernel, measured: dict[Kernel, Array]) -> str:
    architecture, engine, kind = kernel
    likes = [
        (engine, kind),
        (engine, f"{kind}_block"),
        *((other, kind) for other in NEWEST),
        (engine, "bf16"),
    ]
    like = next(it for it in likes if (architecture, *it) in measured)
    calls = measured[architecture, *like]
    values = ", ".join(
        f"{key}: {value:.3g}{' us' if key == 'fixed' else ''}"
        for key, value in zip(KEYS, numpy.exp(fit(calls)), strict=True)
    )
    note = held_out_error(calls) if like == (engine, kind) else f"not measured: as {' '.join(like)}"
    return f"    {kind}: {{{values}}}  # {note}"


def main(folder: Path) -> None:
    measured = read_calls(folder)
    print(HEADER)
    for architecture in ("hopper", "blackwell"):
        print(f"{architecture}:")
        for engine in NEWEST:
            print(f"  {engine}:")
            for kind in dict.fromkeys(name for name, _, _ in TYPES.values()):
                print(entry((architecture, engine, kind), measured))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
