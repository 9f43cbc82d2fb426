#!/usr/bin/env python3
"""Repeats the timing stage and counts its verdicts. docs/timing.md has the results.

Exits with 1 if a solution fails, or if a skeleton passes a shape that the device shows.
"""

import argparse
import collections
import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CLTUTOR = str(Path(__file__).resolve().parent.parent / "build/bin/cltutor")


def cltutor(*words: str) -> Any:
    done = subprocess.run([CLTUTOR, *words, "--json", "-"], capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


@contextlib.contextmanager
def busy_cores(count: int) -> Iterator[None]:
    spinners = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def time_once(exercise: str, folder: str, device: str, seed: int) -> tuple[str, float]:
    """The stage's verdict, and the seconds of a check that runs no other stage."""
    start = time.monotonic()
    report = cltutor(
        "check", exercise, "--from", folder, "--stages", "timing", "--seed", str(seed),
        "--device", device,
    )  # fmt: skip
    seconds = time.monotonic() - start
    status = next((s["status"] for s in report["stages"] if s["name"] == "timing"), "untimed")
    shapes = report.get("timing", {}).get("shapes", [])
    shown = {s["kind"] for s in shapes if s["status"] != "not-shown"}
    if status == "pass" and shown <= {"linear"}:
        status = "pass, growth only" if shown else "no shape shown"
    return status, seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="by default all")
    parser.add_argument("--of", choices=["solution", "skeleton"], default="solution")
    parser.add_argument("--runs", type=int, default=10, help="of each exercise")
    parser.add_argument("--device", default="")
    parser.add_argument("--busy", action="store_true", help="keep every core busy meanwhile")
    options = parser.parse_args()

    wrong = 0
    print("| Exercise | Verdicts | Median seconds |\n|---|---|---|", flush=True)
    for exercise in cltutor("list")["exercises"]:
        if options.exercises and exercise["id"] not in options.exercises:
            continue
        subject = (exercise["id"], exercise[options.of], options.device)
        # The first run compiles, and probes the device.
        if time_once(*subject, seed=0)[0] == "untimed":
            continue
        with busy_cores(len(os.sched_getaffinity(0)) if options.busy else 0):
            runs = [time_once(*subject, seed=1000 * run) for run in range(1, options.runs + 1)]
        verdicts = collections.Counter(verdict for verdict, _ in runs)
        wrong += verdicts["fail" if options.of == "solution" else "pass"]
        counts = "; ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        median = statistics.median(seconds for _, seconds in runs)
        print(f"| {exercise['id']} | {counts} | {median:.2f} |", flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
