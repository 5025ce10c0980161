#!/usr/bin/env python3
"""Fit the parts usage, power and profiler of configs/calibration/, in place, on what_if_record.py's folders.

kernels   writes the known kernels from traces with counters, and from a table of Nsight Compute's
watts     fits the power that each resource draws to NVML's readings, on programs below the limit
times     moves the keys, such as power.exponent, for the least mean error with each program left out
bounds    the same for the best 90% intervals
"""

from __future__ import annotations

import argparse
import csv
import gzip
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy
from recordings import CONFIGS, KNOWN_KERNELS, Recordings, Replayer, Report, Trace
from what_if_score import Score, scores_of

# Of its program's GPU time. Rarer launches would only slow the search.
LEAST_SHARE = 0.001
BYTES_PER_US = {"h100": 3.352e6, "h200": 4.8e6}
ISSUES_PER_US = 132 * 4 * 1980
RATED_WATTS = 700
UNTHROTTLED_MHZ = 1950
# A few dozen programs cannot carry a key far from where it started.
MOST_STEPS = 3


class Launch(NamedTuple):
    name: str
    program: str
    gpu: str
    blocks: int
    threads: int
    shared_bytes: int
    calls: int
    total_us: float
    usage: tuple[float, ...]


def counted_launches(trace: Trace, replayer: Replayer) -> Iterator[Launch]:
    for row in replayer.report(trace, "--unprofiled")["kernels"]:
        if row["evidence"] == "counters" and row["blocks"] > 0:
            sizes = row["blocks"], row["threads"], row["shared_bytes"], row["calls"], row["recorded_us"]
            usage = row["memory"], row["tensor"], row["issue"]
            yield Launch(row["name"], trace.program, trace.gpu, *sizes, usage)


def own_name(kernel: str) -> str:
    plain = re.sub(r"\(anonymous namespace\)|<unnamed>", "", kernel)
    return re.split(r"[<(]", plain)[0].split("::")[-1].split()[-1]


def as_traced(launch: Launch, traced: list[Report]) -> Launch:
    """Nsight Compute shortens names, and lacks shared memory. A trace of the same program has both."""
    alike = [
        row
        for row in traced
        if (own_name(row["name"]), row["blocks"], row["threads"])
        == (own_name(launch.name), launch.blocks, launch.threads)
    ]
    words = set(re.findall(r"\w+", launch.name))

    def distance(row: Report) -> tuple[int, float]:
        missing = words - set(re.findall(r"\w+", row["name"]))
        return len(missing), abs(row["recorded_us"] / row["calls"] - launch.total_us / launch.calls)

    if not alike:
        return launch
    nearest = min(alike, key=distance)
    return launch._replace(name=nearest["name"], shared_bytes=nearest["shared_bytes"])


def nsight_launches(path: Path) -> Iterator[Launch]:
    groups: dict[tuple[str, str, int, int, int], list[tuple[float, ...]]] = defaultdict(list)
    with gzip.open(path, "rt", newline="") as file:
        for program, _, name, grid, block, *counts in list(csv.reader(file))[1:]:
            read, written, nanoseconds, instructions, tensor_percent = map(float, counts)
            blocks, threads = (math.prod(map(int, re.findall(r"\d+", it))) for it in (grid, block))
            time = nanoseconds / 1000
            groups[name, program, blocks, threads, math.floor(2 * math.log2(time))].append(
                (
                    time,
                    (read + written) / BYTES_PER_US["h200"],
                    time * tensor_percent / 100,
                    instructions / ISSUES_PER_US,
                )
            )
    for (name, program, blocks, threads, _), runs in groups.items():
        total, *busy = map(sum, zip(*runs, strict=True))
        usage = tuple(min(1, it / total) for it in busy)
        yield Launch(name, program, "h200", blocks, threads, 0, len(runs), total, usage)


def write_known_kernels(recordings: Recordings, replayer: Replayer, folders: list[Path]) -> None:
    traces = [trace for trace in recordings.traces if trace.path.suffix == ".gpucast"]
    launches = [launch for trace in traces for launch in counted_launches(trace, replayer)]
    for table in (path for folder in folders for path in folder.glob("h200-counters.csv.gz")):
        traced = {
            trace.program: replayer.report(trace, "--unprofiled")["kernels"]
            for trace in recordings.traces
            if trace.path.parent == table.parent / "h200"
        }
        launches += [as_traced(it, traced[it.program]) for it in nsight_launches(table)]
    totals: dict[str, float] = defaultdict(float)
    for launch in launches:
        totals[launch.program] += launch.total_us
    lines = [
        f"# Written by benchmarks/what_if_fit.py from the counters of {len(totals)} programs.",
        "# A launch: program, GPU, blocks, threads, shared bytes, us, shares of memory, tensor and issue.",
    ]
    name = ""
    for it in sorted(it for it in launches if it.total_us >= LEAST_SHARE * totals[it.program]):
        if it.name != name:
            lines.append(f"kernel {(name := it.name)}")
        usage = " ".join(f"{share:.3f}" for share in it.usage)
        geometry = f"{it.blocks} {it.threads} {it.shared_bytes}"
        lines.append(f"{it.program} {it.gpu}-sxm {geometry} {it.total_us / it.calls:.2f} {usage}")
    (CONFIGS / KNOWN_KERNELS).write_text("\n".join(lines) + "\n")


class Setting:
    """One number of a part's default.yaml."""

    def __init__(self, key: str) -> None:
        part, name = key.split(".")
        self.path, self.pattern = (
            CONFIGS / "calibration" / part / "default.yaml",
            re.compile(rf"(?m)^({name}: )([\d.]+)"),
        )

    def get(self) -> float:
        return float(self.pattern.findall(self.path.read_text())[0][1])

    def set(self, value: float) -> None:
        self.path.write_text(self.pattern.sub(rf"\g<1>{float(f'{value:.2g}'):g}", self.path.read_text()))


def fit_watts(recordings: Recordings, replayer: Replayer) -> None:
    loads, watts = [], []
    for trace in (it for it in recordings.traces if it.path.suffix == ".gpucast"):
        report = replayer.report(trace, "--unprofiled")
        rows = [row for row in report["kernels"] if row["evidence"] == "counters"]
        steps = len(report["ranks"][0]["steps"])
        tensor, issue, memory = (
            sum(row[key] * row["recorded_us"] for row in rows) / steps
            for key in ("tensor", "issue", "memory")
        )
        for gpu in BYTES_PER_US if rows else ():
            step, clock, drawn = (
                recordings.real(trace.name, gpu, it) for it in ("step_us", "sm_mhz", "watts")
            )
            if step and clock and drawn and clock > UNTHROTTLED_MHZ:
                joules = memory * BYTES_PER_US[trace.gpu] * 1e-6 / step
                loads.append([RATED_WATTS, RATED_WATTS * tensor / step, RATED_WATTS * issue / step, joules])
                watts.append(drawn)
    solution = numpy.linalg.lstsq(loads, watts)[0]
    for name, value in zip(("idle", "tensor", "issue", "picojoules_per_byte"), solution, strict=True):
        Setting(f"power.{name}").set(value)
    print(
        f"{len(watts)} readings, {numpy.mean(abs(numpy.dot(loads, solution) - watts)):.0f} W off on average"
    )


def time_loss(score: Score) -> float:
    return abs(score.time - 1)


def bounds_loss(score: Score) -> float:
    """The interval score, whose least expected value is at the 5th and 95th percentiles."""
    return math.log(score.high / score.low) + 20 * max(0, math.log(score.low), -math.log(score.high))


def descend(keys: list[str], loss: Callable[[], float], step: float) -> None:
    best = loss()
    for key in keys:
        setting = Setting(key)
        for factor in (step, 1 / step):
            start = kept = setting.get()
            for _ in range(MOST_STEPS):
                setting.set(kept * factor)
                if (trial := loss()) >= best * 0.998:
                    break
                best, kept = trial, setting.get()
            setting.set(kept)
            if kept != start:
                break
        print(f"{key}: {setting.get():g}, loss {best:.4f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["kernels", "watts", "times", "bounds"])
    parser.add_argument("gpucast", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--keys", nargs="+", default=[], metavar="PART.NAME")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the question and the trace's name")
    parser.add_argument("--step", type=float, default=1.25, help="the factor by which a key moves")
    options = parser.parse_args()
    recordings, replayer = Recordings(options.folders), Replayer(options.gpucast, bool(options.keys))
    if options.what == "kernels":
        write_known_kernels(recordings, replayer, options.folders)
    elif options.what == "watts":
        fit_watts(recordings, replayer)
    else:
        loss = time_loss if options.what == "times" else bounds_loss
        descend(
            options.keys,
            lambda: statistics.mean(map(loss, scores_of(recordings, replayer, options.only))),
            options.step,
        )


if __name__ == "__main__":
    main()
