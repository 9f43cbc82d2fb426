#!/usr/bin/env python3
"""What `grade` costs for a small and a large class, beside `check` in a loop.

No two submissions share a host file or a kernel, so no cache helps. Of ten, six are right, and
the others are the exercise's catalogued mistakes. Run it on an idle machine.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path

from answers import PROGRAM, ROOT, hand_in, mistakes, solution


def make_class(folder: Path, exercise: str, students: int) -> Path:
    right, wrong = solution(exercise), mistakes(exercise)
    for number in range(students):
        place = number % 30  # So that every thirty students are alike.
        answer = right if place % 10 < 6 else wrong[place % len(wrong)]
        hand_in(folder / f"{number:04}" / exercise,
                {name: f"{text}\nvoid own_{time.time_ns()}(void) {{}}\n"
                 for name, text in answer.files.items()})
    return folder


def grade(folder: Path, options: list[str]) -> tuple[float, int, list[float]]:
    """Seconds, the peak memory of the grader itself, and the totals."""
    out = folder.with_suffix(".out")
    start = time.perf_counter()
    process = subprocess.Popen([PROGRAM, "grade", folder, "--out", out, *options],
                               stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = int(line.split()[1]) << 10
        time.sleep(0.2)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise SystemExit(f"grade ended with status {process.returncode}")
    with open(out / "grades.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    unclear = sum("inconclusive" in row["status"] for row in rows)
    print(f"grade, {len(rows)} students: {seconds:.0f} s, {seconds / len(rows):.2f} s each, "
          f"{peak >> 20} MiB, {unclear} inconclusive", flush=True)
    return seconds, peak, [float(row["total"]) for row in rows]


def check_each(students: list[Path], exercise: str, device: str) -> tuple[float, list[float]]:
    start = time.perf_counter()
    points = []
    for student in students:
        words = [PROGRAM, "check", exercise, "--from", str(student / exercise), "--json", "-",
                 "--device", device]
        points.append(json.loads(subprocess.run(words, capture_output=True).stdout)["points"])
    seconds = time.perf_counter() - start
    print(f"check, {len(points)} in a loop: {seconds:.0f} s", flush=True)
    return seconds, points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exercise", default="tiled-transpose")
    parser.add_argument("--small", type=int, default=30)
    parser.add_argument("--large", type=int, default=300, help="0 leaves the large class out")
    parser.add_argument("--device", default="")
    parser.add_argument("--slurm", action="store_true", help="also grade the small class there")
    arguments = parser.parse_args()
    exercise, small, large = arguments.exercise, arguments.small, arguments.large
    device = arguments.device
    options = ["--exercises", exercise, "--device", device]
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as name:
        folder = Path(name)
        check_each([*make_class(folder / "warm-up", exercise, 1).iterdir()], exercise, device)
        # Half of the loop runs before `grade` and half after, as a machine's speed drifts.
        students = sorted(make_class(folder / "loop", exercise, small).iterdir())
        before = check_each(students[:small // 2], exercise, device)
        seconds, peak, totals = grade(make_class(folder / "small", exercise, small), options)
        after = check_each(students[small // 2:], exercise, device)
        loop, points = before[0] + after[0], before[1] + after[1]
        print(f"{loop / seconds:.2f} times as fast as the loop; the target is 1. "
              f"The same grades: {totals == points}", flush=True)
        if arguments.slurm:
            remote = grade(make_class(folder / "slurm", exercise, small), [*options, "--on=slurm"])
            print(f"The same grades on Slurm: {remote[2] == totals}")
        if large > 0:
            many = grade(make_class(folder / "large", exercise, large), options)
            print(f"Each costs {many[0] / large / (seconds / small):.2f} times as much; the target "
                  f"is 1.1. Memory: {many[1] / peak:.2f} times. "
                  f"{loop / small * large / many[0]:.2f} times as fast as the loop. "
                  f"The same grades: {many[2] == [points[i % 30] for i in range(large)]}")


if __name__ == "__main__":
    main()
