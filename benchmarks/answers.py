"""The course's solutions and trial submissions, as the files that a student would hand in."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(ROOT / "build/bin/cltutor")
Sources = dict[str, str]


@dataclass
class Answer:
    name: str
    files: Sources
    finding: str = ""  # The first that it must get. A right answer has none.


def solution_folder(exercise: str) -> Path:
    [folder] = ROOT.glob(f"solutions/*/{exercise}")
    return folder


def solution(exercise: str) -> Answer:
    folder = solution_folder(exercise)
    files = {name: (folder / name).read_text() for name in ("host.cpp", "kernel.cl")}
    return Answer("solution", files)


def variants(exercise: str, parent: Path) -> list[Answer]:
    right = solution(exercise).files
    answers = []
    for definition in sorted(parent.glob("*/variant.toml")):
        folder, table = definition.parent, tomllib.loads(definition.read_text())
        files = {name: (folder / name).read_text() if (folder / name).exists() else text
                 for name, text in right.items()}
        for edit in table.get("edit", []):
            files[edit["file"]] = files[edit["file"]].replace(edit["from"], edit["to"])
        answers.append(Answer(folder.name, files, table.get("finding", "")))
    return answers


def mistakes(exercise: str) -> list[Answer]:
    return variants(exercise, solution_folder(exercise) / "mistakes")


def trials(exercise: str) -> list[Answer]:
    return [*mistakes(exercise), *variants(exercise, solution_folder(exercise) / "also-right"),
            *variants(exercise, ROOT / "tests/submissions" / exercise)]


def hand_in(folder: Path, files: Sources) -> None:
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
