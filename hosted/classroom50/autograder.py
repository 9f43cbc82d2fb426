"""Classroom 50 runs this in the student's checkout. It installs the kit beside it, and grades."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PREFIX = Path(os.environ.get("CLTUTOR_PREFIX", "/opt/cltutor"))

# As root, cltutor can use a sandbox even where user namespaces are forbidden.
AS_ROOT = [] if os.geteuid() == 0 else ["sudo", "--preserve-env"]


def install() -> None:
    folder = tempfile.mkdtemp()
    with zipfile.ZipFile(HERE / "kit.zip") as kit:
        kit.extractall(folder)
    subprocess.run([*AS_ROOT, "bash", f"{folder}/install.sh", str(PREFIX)], check=True)


def main() -> int:
    program = PREFIX / "bin/cltutor"
    if not program.exists():
        install()
    # A student could commit a result of their own.
    Path("result.json").unlink(missing_ok=True)
    words = ["autograde", "classroom50", "--settings", str(HERE / "grading.toml")]
    words += ["--from", ".", "--out", "result.json"]
    if (HERE / "assignment.zip").exists():
        folder = tempfile.mkdtemp()
        with zipfile.ZipFile(HERE / "assignment.zip") as tasks:
            tasks.extractall(folder)
        words += ["--assignment", folder, "--student", os.environ["USERNAME"]]
    return subprocess.run([*AS_ROOT, str(program), *words], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
