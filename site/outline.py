"""Which pages the site has, and in what order. They are found by listing folders."""

import html
import re
from pathlib import Path

from edition import Edition, is_handout
from lessons import lesson_pages
from page import ROOT, SITE, Markdown, Page, Section, SiteError, document_page, slug

# The guides of each section, by the stem of their file. Any other goes into OTHER_GUIDES.
GUIDES = {
    "Look it up": ["labs", "findings", "glossary"],
    "For students": ["installing", "workbench", "learning", "quiz", "projects", "report",
                     "inspect"],
    "For instructors": ["teaching", "grading", "marking", "syllabi", "slides", "sandbox", "hosted",
                        "cluster"],
    "For authors": ["authoring", "exercises", "formats", "architecture", "site"],
    "How it works": ["about", "checking", "simulator", "memory-model", "timing", "speed"],
}
OTHER_GUIDES = "How it works"
KINDS = {"labs": "Labs", "glossary": "Glossary", "findings": "Reference"}

OVERVIEW = ROOT / "lessons/README.md"
PUBLIC_HEADERS = ROOT / "grader/sdk/cltutor"


def outline(edition: Edition) -> tuple[Page, list[Section]]:
    """The front page, and the sections of the menu."""
    lessons = lesson_pages(edition)
    overview = document_page(OVERVIEW, "lessons", "Guide")
    return front_page(lessons, edition), [
        Section("The course", [overview, *lessons]),
        *guide_sections(),
        Section("Source", [api_page()]),
    ]


def guide_sections() -> list[Section]:
    files = {file.stem: file for file in sorted(ROOT.glob("docs/*.md"))}
    files |= {file.parent.name: file for file in ROOT.glob("docs/*/README.md")}
    files |= {"slides": file for file in ROOT.glob("slides/README.md")}
    files["about"] = ROOT / "README.md"
    pages = {
        stem: document_page(file, f"guide-{slug(stem)}", KINDS.get(stem, "Guide"))
        for stem, file in files.items()
    }
    pages["about"].title = "About cltutor"
    pages["findings"].children = [
        document_page(file, f"finding-{file.stem}", "Finding")
        for file in sorted(ROOT.glob("docs/findings/*.md"))
        if file.name != "README.md"
    ]
    sections = {
        title: [pages.pop(stem) for stem in stems if stem in pages]
        for title, stems in GUIDES.items()
    }
    sections["For instructors"] += [
        document_page(file, f"guide-{slug(file.stem)}", "Guide")
        for file in sorted(ROOT.glob("slides/*syllab*.md"))
    ]
    sections[OTHER_GUIDES] += pages.values()
    return [Section(title, members) for title, members in sections.items() if members]


def front_page(lessons: list[Page], edition: Edition) -> Page:
    file = SITE / "front.md"
    text = file.read_text(encoding="utf-8")
    text = text.replace("<!-- lessons -->", "".join(map(lesson_card, lessons)))
    text = text.replace("<!-- failing check -->", failing_check())
    text = text.replace("<!-- first commands -->", first_commands(edition.clone))
    return Page("index", "Learn OpenCL", "Welcome", [Markdown(text, file)])


def first_commands(clone: str) -> str:
    if not clone:
        return "Whoever runs this site can tell you where to get that copy."
    if not re.fullmatch(r"\w[\w.+@:/~%-]*", clone):
        raise SiteError(f"--clone needs the address of a repository, and got {clone!r}")
    if re.match(r"https?://[^/]*@", clone):
        raise SiteError("the address for --clone has a user's name or password in it")
    return f"```sh\ngit clone {clone} cltutor\ncd cltutor\n./cltutor\n```"


def lesson_card(lesson: Page) -> str:
    readme = lesson.sources[0].relative_to(OVERVIEW.parent).as_posix()
    row = re.search(rf"\]\({re.escape(readme)}\) \| ([^|]+) \|", OVERVIEW.read_text("utf-8"))
    # A handout has the chapters of the kit and of a course, and the table of only one.
    if row is None and not is_handout():
        raise SiteError(f"the table in {OVERVIEW} has no row for {readme}")
    count = len(lesson.children)
    return (
        f'<a class="card" href="../lessons/{readme}"><strong>{html.escape(lesson.title)}</strong>'
        f"<span>{html.escape(row[1]) if row else ''}</span>"
        f'<small>{count} exercise{"" if count == 1 else "s"}</small></a>'
    )


def failing_check() -> str:
    """The README's example, so that there is one copy to keep true."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for block in re.finditer(r"^```\w*\n(.*?)^```$", readme, flags=re.MULTILINE | re.DOTALL):
        if "error[" in block[1]:
            return f"```\n{block[1]}```"
    raise SiteError("the front page shows the README's failing check, but the README has none")


def api_page() -> Page:
    page = document_page(SITE / "api.md", "api", "API")
    page.doxygen = "<h2>For students and authors</h2><dl>\n"
    for header in sorted(PUBLIC_HEADERS.glob("*.hpp")):
        brief = f"\\copybrief {as_included(header)}\n"
        page.doxygen += f"<dt>{reference(header)}</dt><dd>{brief}</dd>\n"
    page.doxygen += "</dl><h2>Inside the grader</h2><dl>\n"
    for folder in sorted({header.parent for header in ROOT.glob("grader/*/*.hpp")}):
        headers = ", ".join(map(reference, sorted(folder.glob("*.hpp"))))
        page.doxygen += f"<dt>%{folder.name}</dt><dd>{headers}</dd>\n"
    page.doxygen += "</dl>"
    return page


def reference(header: Path) -> str:
    return f'\\ref {as_included(header)} "{header.name}"'


def as_included(header: Path) -> str:
    """The one form in which Doxygen tells headers of the same name apart."""
    return f"{header.parent.name}/{header.name}"
