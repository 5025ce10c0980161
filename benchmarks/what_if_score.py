#!/usr/bin/env python3
"""Score replay's what-ifs against the real changed runs that what_if_record.py left in a folder.

Prints the error of the median step as a Markdown table. A star marks a real time outside the interval.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Question:
    label: str
    traced: str
    flags: tuple[str, ...]
    real: str
    answered_in: Path


def median_step(gpucast: Path, trace: Path, flags: tuple[str, ...]) -> list[float]:
    """The replayed time and the two ends of its interval."""
    report = json.loads(subprocess.check_output([gpucast, "replay", trace, "--json", *flags]))
    steps = report["ranks"][0]["steps"]
    return [statistics.median(step[key] for step in steps) for key in ("replayed_us", "low_us", "high_us")]


def real_times(folder: Path) -> dict[str, dict[str, float]]:
    return dict(json.loads((folder / "times.json").read_text()))


def error_text(gpucast: Path, folder: Path, program: str, question: Question) -> str:
    real = real_times(question.answered_in)[program].get(question.real)
    trace = folder / f"{program} {question.traced}.json.gz"
    if real is None or not trace.exists():
        return ""
    replayed, low, high = median_step(gpucast, trace, question.flags)
    missed = question.flags and not low <= real <= high
    return f"{replayed / real - 1:+.1%}" + ("\\*" if missed else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpucast", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--on", nargs=2, metavar=("SYSTEM", "FOLDER"), help="another GPU, and its recording")
    options = parser.parse_args()
    here, unprofiled = options.folder, "--unprofiled"
    questions = [
        Question("as recorded", "eager", (), "eager", here),
        Question("`--unprofiled`", "eager", (unprofiled,), "eager", here),
        Question("and `--no-launch-cost`", "eager", (unprofiled, "--no-launch-cost"), "graph", here),
        Question("and fp32 to tf32", "eager", (unprofiled, "--gemm-dtype", "tf32"), "tf32", here),
        Question("and tf32 to fp32", "tf32", (unprofiled, "--gemm-dtype", "fp32"), "eager", here),
    ]
    if options.on:
        system, there = options.on
        questions.append(
            Question(f"and `--on {system}`", "eager", (unprofiled, "--on", system), "eager", Path(there))
        )
    print("| program | real step |", " | ".join(question.label for question in questions), "|")
    print("|---" * (2 + len(questions)) + "|")
    for program, times in real_times(here).items():
        errors = [error_text(options.gpucast, here, program, question) for question in questions]
        print(f"| {program} | {times['eager'] / 1000:.1f} ms |", " | ".join(errors), "|")


if __name__ == "__main__":
    main()
