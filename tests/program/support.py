"""What the tests of the whole program share. CLTUTOR_BUILD names the build folder."""

import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLTUTOR_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/cltutor"
UNTIMED = ("--exercises", "vector-add", "--no-timing")
NOBODY = ("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
IS_ROOT = os.geteuid() == 0
needs_root = unittest.skipUnless(IS_ROOT, "only root can do this")


def sources(exercise="vector-add", side="solutions"):
    [folder] = (ROOT / side).glob(f"*/{exercise}")
    return {name: (folder / name).read_text() for name in ("host.cpp", "kernel.cl")}


def changed(files, name, old, new):
    assert old in files[name]
    return {**files, name: files[name].replace(old, new)}


def doing(statements, headers=()):
    """The solution of vector-add, which first does something else."""
    files = changed(sources(), "host.cpp", "// BEGIN YOUR CODE", statements)
    includes = "".join(f"#include <{header}>\n" for header in headers)
    return {**files, "host.cpp": includes + files["host.cpp"]}


RIGHT = sources()
WRONG = changed(RIGHT, "kernel.cl", "a[i] + b[i]", "a[i] - b[i]")
BROKEN = changed(RIGHT, "host.cpp", "// END YOUR CODE", "oops")


def below(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def eventually(holds, seconds=600):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def processes_with(text):
    """Those that have this text in their command line or environment."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            seen = (folder / "cmdline").read_bytes() + (folder / "environ").read_bytes()
        except OSError:
            continue
        if text.encode() in seen:
            found.append(int(folder.name))
    return found


class User(unittest.TestCase):
    """Somebody in a folder of their own, whose name has a blank and an accent in it."""

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.scratch.chmod(0o755)
        self.home = self.scratch / "mon cours é"
        self.home.mkdir()
        self.tmp = self.scratch / "tmp"
        self.tmp.mkdir()
        self.tmp.chmod(0o1777)
        self.environment = {**os.environ, "TMPDIR": str(self.tmp)}

    def write(self, files):
        for name, content in files.items():
            file = self.home / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def start(self, *words, program=(PROGRAM,), **options):
        process = subprocess.Popen(
            [*program, *words], cwd=self.home, env=self.environment, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def cltutor(self, *words, status=0, program=(PROGRAM,)):
        process = self.start(*words, program=program)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def assign(self, tasks, *options, out="lab", status=0):
        """For Ana and Ben, unless there is a roster already."""
        if not (self.home / "roster.csv").exists():
            self.write({"roster.csv": "ID,Name,Email\nana,Ana Ruiz,ana@example.edu\n"
                                      "ben,Ben Okafor,ben@example.edu\n"})
        return self.cltutor("assign", tasks, "--roster", "roster.csv", "--out", out, *options,
                            status=status)

    def rows(self, file="out/grades.csv"):
        with open(self.home / file, newline="") as stream:
            return {row["student"]: row for row in csv.DictReader(stream)}

    def totals(self, file="out/grades.csv"):
        return {student: row["total"] for student, row in self.rows(file).items()}

    def json(self, file):
        return json.loads((self.home / file).read_text())

    def first_finding(self, student):
        return self.json(f"out/feedback/{student}.json")["grades"][0]["report"]["findings"][0]

    def results(self, folder="out"):
        """Each stored result, with what tells one writing of it from another."""
        files = (self.home / folder).glob("results/*/*.json")
        return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}

    def replace_bubblewrap(self, script):
        self.write({"bin/bwrap": f"#!/bin/sh\n{script}\n"})
        (self.home / "bin/bwrap").chmod(0o755)
        self.environment["PATH"] = f"{self.home / 'bin'}:{os.environ['PATH']}"

    def without_namespaces(self):
        """bubblewrap then fails as it does in Docker."""
        self.replace_bubblewrap("echo 'bwrap: No permissions' >&2; exit 1")
