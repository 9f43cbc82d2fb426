"""The pages of the lessons, each with its exercises below it."""

import html
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from edition import Edition
from page import ROOT, Markdown, Page, link, listing, read_document

DECK_FORMATS = {".html": "in the browser", ".pdf": "PDF", ".pptx": "PowerPoint"}
GAP = "// BEGIN YOUR CODE"


def lesson_pages(edition: Edition) -> list[Page]:
    return [lesson_page(file, edition) for file in sorted(ROOT.glob("lessons/[0-9]*/README.md"))]


def lesson_page(file: Path, edition: Edition) -> Page:
    lesson = file.parent.name
    title, body = read_document(file)
    # The site has buttons in place of this line.
    body = replace(body, text=re.sub(r"^Next: \[.*\s*\Z", "", body.text, flags=re.MULTILINE))
    sheets = {
        toml.parent: tomllib.loads(toml.read_text(encoding="utf-8"))
        for toml in ROOT.glob(f"exercises/{lesson}/*/exercise.toml")
    }
    folders = sorted(sheets, key=lambda folder: (sheets[folder]["order"], folder.name))
    return Page(
        f"lesson-{lesson}",
        title,
        "Lesson",
        [deck_links(lesson, edition.slides), body],
        sources=[file, file.parent],
        children=[exercise_page(folder, sheets[folder], edition) for folder in folders],
    )


def deck_links(lesson: str, slides: Path | None) -> str:
    links = [
        link(f"slides/{lesson}{suffix}", words)
        for suffix, words in DECK_FORMATS.items()
        if slides and (slides / f"{lesson}{suffix}").is_file()
    ]
    return f'<p class="facts">Slides: {" · ".join(links)}</p>' if links else ""


def exercise_page(folder: Path, sheet: dict[str, Any], edition: Edition) -> Page:
    title, task = read_document(folder / "README.md")
    solution = ROOT / "solutions" / folder.relative_to(ROOT / "exercises")
    parts: list[Markdown | str] = [
        f'<p class="facts">{sheet["points"]} points · '
        f"<code>./cltutor check {folder.name}</code></p>",
        task,
        "<h2>The code that you start from</h2>",
    ]
    for file in code_in(folder):
        if has_gap(file):
            parts += folded(f"<code>{file.name}</code>", [listing(file)], "file", is_open=True)
        else:
            parts += folded(f"<code>{file.name}</code> (given)", [listing(file)], "file")

    hints = sheet.get("hints", []) if edition.hints else []
    if hints:
        parts += ["<h2>Hints</h2>", "<p>Open one at a time. Each gives more away.</p>"]
    for number, hint in enumerate(hints, start=1):
        parts += folded(f"Hint {number}", [hint_paragraph(hint)], "hint")

    sources = [folder / "README.md", folder]
    if edition.solutions and solution.is_dir():
        parts += ["<h2>Solution</h2>", *folded("Show the solution", solved(solution), "solution")]
        sources += [solution / "README.md", solution]
    return Page(f"exercise-{folder.name}", title, "Exercise", parts, sources)


def solved(folder: Path) -> list[Markdown | str]:
    parts: list[Markdown | str] = []
    for file in filter(has_gap, code_in(folder)):
        parts += [f"<p><code>{file.name}</code></p>", listing(file)]
    why = folder / "README.md"
    return [*parts, Markdown(why.read_text(encoding="utf-8"), why, demoted=True)]


def code_in(folder: Path) -> list[Path]:
    """The two sources, and then the further ones of a project."""
    first = [folder / "kernel.cl", folder / "host.cpp"]
    toml = ROOT / "exercises" / folder.parent.name / folder.name / "exercise.toml"
    if "project" not in tomllib.loads(toml.read_text(encoding="utf-8")):
        return first
    others = sorted(set(folder.iterdir()) - {*first, folder / "check.cpp", folder / "driver.cpp"})
    return first + [file for file in others if file.suffix in (".cl", ".cpp", ".h", ".hpp")]


def has_gap(file: Path) -> bool:
    return GAP in file.read_text(encoding="utf-8")


def hint_paragraph(hint: str) -> str:
    """Hints are written for a terminal: `__local` or `a * b * c` in one is not Markdown."""
    return "<p>" + re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(hint.strip())) + "</p>"


def folded(
    summary: str, parts: list[Markdown | str], kind: str, is_open: bool = False
) -> list[Markdown | str]:
    start = f'<details class="{kind}"{" open" if is_open else ""}><summary>{summary}</summary>'
    return [start, *parts, "</details>"]
