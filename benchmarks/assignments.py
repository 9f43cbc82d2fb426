#!/usr/bin/env python3
"""What it costs to make variants for a class, and to grade them beside a plain exercise.

Every hand-in is right, no two share a file, and timing is off. The plain exercise is graded before
and after the template, as a machine's speed drifts. Run it on an idle machine.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from answers import PROGRAM, ROOT, Sources, hand_in, solution
from classes import grade


def assign(folder: Path, tasks: str, students: int) -> Path:
    """With an empty cache, so that compiling the checks counts."""
    roster, out = folder / "roster.csv", Path(tempfile.mkdtemp(dir=folder))
    roster.write_text("ID\n" + "".join(f"{number:04}\n" for number in range(students)))
    start = time.perf_counter()
    subprocess.run([PROGRAM, "assign", tasks, "--roster", roster, "--out", out], check=True,
                   stdout=subprocess.DEVNULL,
                   env={**os.environ, "CLTUTOR_CACHE": tempfile.mkdtemp(dir=folder)})
    seconds = time.perf_counter() - start
    size = sum(file.stat().st_size for file in out.glob("students/**/*") if file.is_file())
    print(f"assign {tasks}, {students} students: {seconds:.0f} s, {size // students >> 10} KiB "
          "for each; the target is 120 s", flush=True)
    return out


def seconds_for_each(folder: Path, task: str, answers: list[Sources], options: list[str]) -> float:
    for number, files in enumerate(answers):
        hand_in(folder / f"{number:04}" / task,
                {name: f"{text}\nvoid own_{time.time_ns()}(void) {{}}\n"
                 for name, text in files.items()})
    seconds, _, totals = grade(folder, [*options, "--no-timing"])
    if set(totals[:len(answers)]) != {10}:
        raise SystemExit(f"a right answer to {task} did not earn its points")
    return seconds / len(answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--template", default="stencil")
    parser.add_argument("--exercise", default="vector-add")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--graded", type=int, default=60, help="how many of them hand in")
    parser.add_argument("--all", action="store_true", help="also assign all templates at once")
    arguments = parser.parse_args()
    template, exercise, graded = arguments.template, arguments.exercise, arguments.graded
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as name:
        folder = Path(name)
        lab = assign(folder, template, arguments.students)
        if arguments.all:
            templates = sorted(each.name for each in ROOT.glob("solutions/templates/*"))
            assign(folder, ",".join(templates), arguments.students)

        def plain(run: str, count: int) -> float:
            return seconds_for_each(folder / run, exercise, [solution(exercise).files] * count,
                                    ["--exercises", exercise])

        def variants(run: str, count: int) -> float:
            answers = [{file.name: file.read_text() for file in each.iterdir()}
                       for each in sorted(lab.glob(f"private/answers/*/{template}"))[:count]]
            return seconds_for_each(folder / run, template, answers, ["--assignment", str(lab)])

        plain("warm-up", 1)
        variants("warm-up-2", 1)
        before = plain("before", graded)
        own = variants("variants", graded)
        usual = (before + plain("after", graded)) / 2
        print(f"{template}: {own:.2f} s each. {exercise}: {usual:.2f} s each. "
              f"{own / usual:.2f} times as much; the target is 1.5.")


if __name__ == "__main__":
    main()
