#!/usr/bin/env python3
"""Writes the generated questions into the lessons' pages: tests/lesson_questions.py CLTUTOR"""

import re
import subprocess
import sys
from pathlib import Path

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
PAGES = [page for page in sorted(LESSONS.glob("[0-9]*/README.md"))
         if not page.parent.name.endswith("-projects")]  # They teach nothing new.
SECTION = """<!-- quiz -->
## Predict

The simulator gave these answers. `./cltutor quiz {number}` asks [more questions](../../docs/quiz.md) like them.

{questions}<!-- end of quiz -->"""  # noqa: E501


def with_questions(page: Path, program: str | Path) -> str:
    def quiz(*options: str) -> str:
        return subprocess.check_output([program, "quiz", page.parent.name, *options], text=True)

    count = min(3, len(quiz("--list").splitlines()))
    questions = quiz("--seed", "0", "--count", str(count), "--markdown")
    section = SECTION.format(number=int(page.parent.name[:2]), questions=questions + "\n")
    before, after = re.split(r"<!-- quiz -->.*<!-- end of quiz -->", page.read_text(), flags=re.S)
    return before + section + after


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(with_questions(each, sys.argv[1]))
