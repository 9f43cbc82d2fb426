#!/usr/bin/env python3
"""Grades the solutions or the trial submissions as a class, and holds each verdict against the
one that it must get. Exits with 1 if any differs. Options after `--` go to `grade`.
"""

import argparse
import collections
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from answers import PROGRAM, ROOT, Answer, hand_in, solution, trials


def compare(answer: Answer, grade: Any) -> tuple[str, str]:
    """How the grade stands to what the answer must get, and what to show if it differs."""
    if not grade["final"]:
        return "no verdict", grade["cause"]
    errors = [each for each in grade["report"]["findings"] if each["severity"] == "error"]
    first = f"{errors[0]['code']}: {errors[0]['message']}" if errors else "it passes"
    if bool(errors) != bool(answer.finding):
        return "another verdict", first
    if errors and errors[0]["code"] != answer.finding:
        return "fails with another finding", f"not {answer.finding} but {first}"
    if grade["timing_inconclusive"]:
        return "timing inconclusive", "after three tries"
    return "fails as it must" if errors else "passes as it must", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="by default all")
    parser.add_argument("--of", choices=["solutions", "trials"], default="solutions")
    own = list(itertools.takewhile(lambda word: word != "--", sys.argv[1:]))
    options = parser.parse_args(own)
    exercises = options.exercises or sorted(
        file.parent.name for file in ROOT.glob("exercises/*/*/exercise.toml"))
    answers = {
        (f"{number:03}", exercise): answer
        for exercise in exercises
        for number, answer in enumerate(
            trials(exercise) if options.of == "trials" else [solution(exercise)])}

    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as name:
        folder = Path(name)
        for (student, exercise), answer in answers.items():
            hand_in(folder / "class" / student / exercise, answer.files)
        start = time.monotonic()
        status = subprocess.run(
            [PROGRAM, "grade", folder / "class", "--out", folder / "out", "--exercises",
             ",".join(exercises), *sys.argv[len(own) + 2:]], stdout=subprocess.DEVNULL).returncode
        seconds = time.monotonic() - start
        if status not in (0, 3):
            return status
        book = json.loads((folder / "out/class.json").read_text())
        grades = {(file.stem, grade["exercise"]): grade
                  for file in folder.glob("out/feedback/*.json")
                  for grade in json.loads(file.read_text())["grades"]}
    for (student, exercise), answer in answers.items():
        standing, detail = compare(answer, grades[student, exercise])
        counts[standing] += 1
        if detail:
            print(f"{exercise} {answer.name}: {standing}; {detail}")
    print(f"{', '.join(book['devices'])}; sandbox: {', '.join(book['sandboxes'])}; {seconds:.0f} s")
    for standing, count in counts.most_common():
        print(f"{count:5} {standing}")
    return 1 if counts["another verdict"] or counts["no verdict"] else 0


if __name__ == "__main__":
    sys.exit(main())
