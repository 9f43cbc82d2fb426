#!/usr/bin/env python3
"""Holds the code in chapters equal to the compiled files, and their links alive.

Every block of code in a lesson or a deck follows a line `<!-- from FILE -->`, and its lines must
stand in that file, one after the other. A line `// ...` leaves some out. Generated questions
are held equal to their generator by tests/program/test_quiz.py.
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(?:<!-- from (\S+) -->\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")
QUIZ = re.compile(r"<!-- quiz -->.*?<!-- end of quiz -->", re.DOTALL)
NOT_CODE = {"", "text", "sh", "toml"}


def stands_in(excerpt: str, source: str) -> bool:
    lines = source.splitlines()
    position = 0
    for part in re.split(r"^ *// \.\.\.\n", excerpt, flags=re.MULTILINE):
        wanted = textwrap.dedent(part).splitlines()
        for start in range(position, len(lines) - len(wanted) + 1):
            end = start + len(wanted)
            if textwrap.dedent("\n".join(lines[start:end]) + "\n").splitlines() == wanted:
                position = end
                break
        else:
            return False
    return True


def problems_in(page: Path, holds_code: bool) -> Iterator[str]:
    text = QUIZ.sub(lambda quiz: "\n" * quiz[0].count("\n"), page.read_text())
    for block in BLOCK.finditer(text) if holds_code else []:
        name, language, code = block.groups()
        where = f"{page}:{text.count(chr(10), 0, block.start()) + 1}"
        if name is None:
            if language not in NOT_CODE:
                yield f"{where}: this code has no `<!-- from FILE -->` above it"
        elif "solutions/" in name:
            yield f"{where}: {name} is an answer, which students are not to see"
        elif not (page.parent / name).is_file():
            yield f"{where}: there is no {name}"
        elif not stands_in(code, (page.parent / name).read_text()):
            yield f"{where}: this code differs from {name}"
    for target in LINK.findall(re.sub(r"`[^`]*`", "", BLOCK.sub("", text))):
        if not (page.parent / target).exists():
            yield f"{page}: the link to {target} is broken"


def shows_code(page: Path) -> bool:
    is_deck = page.parent == ROOT / "slides" and page.name != "README.md"
    return is_deck or ROOT / "lessons" in page.parents


def main() -> int:
    folders = [ROOT / name for name in ("lessons", "slides", "exercises", "solutions", "docs")]
    pages = [Path(name).resolve() for name in sys.argv[1:]] or [
        ROOT / "README.md",
        *(page for folder in folders for page in sorted(folder.rglob("*.md"))),
    ]
    problems = [each for page in pages for each in problems_in(page, shows_code(page))]
    print("\n".join(problems) or f"{len(pages)} pages hold")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
