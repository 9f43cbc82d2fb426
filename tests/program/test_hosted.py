#!/usr/bin/env python3
"""The graders for hosted services, run as each service documents it.

With --build, Gradescope's setup.sh really builds the kit, on one core and in 768 MB. That takes
many minutes, so otherwise this build is installed in its place.
"""

import json
import os
import shutil
import subprocess
import sys
import unittest
import xml.etree.ElementTree as xml
import zipfile
from pathlib import Path

from support import BUILD, RIGHT, UNTIMED, WRONG, User, below, needs_root, sources

REALLY_BUILDS = "--build" in sys.argv
MEMORY = 768 << 20


class Hosted(User):
    def small_container(self):
        """A shell line that puts the shell under the limits, where cgroups can be made."""
        for parent, limit in (("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
                              ("/sys/fs/cgroup", "memory.max")):
            if not os.access(f"{parent}/cgroup.procs", os.W_OK):
                continue
            group = Path(parent) / self.scratch.name
            group.mkdir()
            self.addCleanup(group.rmdir)
            if (group / limit).exists():
                (group / limit).write_text(str(MEMORY))
                return f"echo $$ >{group}/cgroup.procs; taskset -pc 0 $$ >/dev/null"
        self.skipTest("memory cannot be limited here")

    def in_image(self, script):
        """Runs with our own /autograder and /opt, and with no namespaces to be had."""
        # A folder cannot be added to the real root, so the script gets a new one.
        shown = [word for path in Path("/").iterdir() if path.name not in ("opt", "autograder")
                 for word in ("--symlink" if path.is_symlink() else "--dev-bind",
                              path.resolve(), path)]
        return self.cltutor(program=(
            "sh", "-c", f'{self.limits}; exec "$@"', "sh", self.bwrap, *shown, "--cap-add", "ALL",
            "--bind", self.home / "autograder", "/autograder", "--bind", self.home / "opt", "/opt",
            "--chdir", "/autograder", "bash", "-c", script))

    def build_image(self):
        source = self.home / "autograder/source"
        self.write({"autograder/run_autograder": (source / "run_autograder").read_text()})
        (self.home / "opt").mkdir()
        if not REALLY_BUILDS:
            (source / "install.sh").write_text(f'cmake --install "{BUILD}" --prefix "$1"')
        self.bwrap = subprocess.check_output(["which", "bwrap"], text=True).strip()
        self.limits = self.small_container()
        self.without_namespaces()
        self.in_image("bash source/setup.sh")

    @needs_root
    def test_gradescope_checks_each_students_own_tasks(self):
        self.assign("stencil,quiz-sectors")
        self.cltutor("export", "gradescope", "--assignment", "lab")
        with zipfile.ZipFile(self.home / "autograder.zip") as archive:
            secret = (self.home / "lab/private/secret").read_bytes().strip()
            for name in archive.namelist():
                self.assertNotIn(secret, archive.read(name))
                self.assertNotRegex(name, "private/answers|solutions/templates")
            archive.extractall(self.home / "autograder/source")
        self.build_image()
        shutil.copytree(self.home / "lab/private/answers/ana", self.home / "autograder/submission")
        scores = {}
        for mail in ("ana@example.edu", "ben@example.edu", "eve@example.edu"):
            self.write({"autograder/submission_metadata.json": json.dumps(
                {"users": [{"email": mail, "name": "Sam"}]})})
            self.in_image("bash run_autograder")
            results = self.json("autograder/results/results.json")
            scores[mail[:3]] = results["tests"][0]["score"], results["extra_data"]["final"]
        self.assertEqual(scores["ana"], (10, True))
        self.assertTrue(scores["ben"][0] <= 5 and scores["ben"][1])
        self.assertFalse(scores["eve"][1])

    def test_graders_that_students_can_read_have_nothing_hidden(self):
        self.assign("stencil,quiz-sectors")
        export = ("export", "classroom50", "--assignment", "lab", "--out", self.scratch / "bundle")
        self.assertIn("cannot have the key", self.cltutor(*export, status=2))
        self.assertIn("left out", self.cltutor(*export, "--exercises", "stencil"))
        with zipfile.ZipFile(self.scratch / "bundle/assignment.zip") as archive:
            self.assertFalse([name for name in archive.namelist() if "hidden" in name])
            self.assertNotIn(b"example.edu", archive.read("private/assignment.json"))

        shutil.move(self.home / "lab", self.scratch)
        shutil.copytree(self.scratch / "lab/students/ben", self.home, dirs_exist_ok=True)
        shutil.copytree(self.scratch / "lab/private/answers/ben", self.home / "workspace")
        self.environment.update(CLTUTOR_PREFIX=str(BUILD), USERNAME="ben")
        self.commit()
        if os.geteuid() == 0:
            self.cltutor(program=(sys.executable, self.scratch / "bundle/autograder.py"))
            self.assertEqual(self.json("result.json")["score"], 10)

        self.cltutor("export", "github", "--assignment", self.scratch / "lab", "--kit", "a/b@v1")
        self.assertIn("--course work", (self.home / ".github/workflows/cltutor.yml").read_text())
        self.cltutor("autograde", "github", "--course", ".", "--settings", ".github/cltutor.toml",
                     "--from", ".", "--out", "junit.xml")

    def commit(self):
        self.cltutor(program=("sh", "-c", "git init -q && git -c user.name=a -c user.email=a "
                                          "commit -qm a --allow-empty"))

    @needs_root
    def test_gradescope(self):
        self.write({"grading.toml": """
            exercises = ["vector-add", "reduction"]
            timing = false
            seed = 8046113
            [late]
            percent_per_day = 10
            [[extension]]
            student = "ANA@example.edu"
            days = 1
            """})
        self.cltutor("export", "gradescope", "--settings", "grading.toml")
        with zipfile.ZipFile(self.home / "autograder.zip") as archive:
            self.assertFalse([name for name in archive.namelist() if "solutions/" in name])
            for name in ("grading.toml", "setup.sh", "run_autograder"):
                self.assertNotIn(b"8046113", archive.read(name))
            archive.extractall(self.home / "autograder/source")
        self.build_image()

        self.write(below("autograder/submission/my lab", RIGHT))
        self.write({"autograder/submission_metadata.json": json.dumps({
            "created_at": "2026-10-03T09:00:00.123456-07:00",
            "assignment": {"due_date": "2026-10-01T23:59:00.000000-07:00", "late_due_date": None},
            "users": [{"email": "ana@example.edu", "id": 5, "name": "Ana Ruiz"}]})})
        said = self.in_image("""
            bash run_autograder & until [ -s results/results.json ]; do sleep 0.02; done
            cp results/results.json early.json; wait $!""")
        self.assertIn("sandbox: user", said)
        self.assertIn("NOT FINAL", self.json("autograder/early.json")["output"])
        results = self.json("autograder/results/results.json")
        self.assertEqual(results["score"], 9)
        self.assertEqual([(test["score"], test["status"]) for test in results["tests"]],
                         [(9, "passed"), (0, "failed")])

    def test_gradescope_knows_each_students_date_and_draws_each_seed(self):
        self.write({"grading.toml": "seed = 5\n[late]\npercent_per_day = 10\n"})
        self.write({**below("submission/vector-add", WRONG),
                    **below("submission/first-kernel", sources("first-kernel"))})
        replays = set()
        for own_date, score in (("2026-10-04", 10), ("2026-10-02", 9)):
            self.write({"submission_metadata.json": json.dumps({
                "created_at": "2026-10-03T09:00:00.1-07:00",
                "assignment": {"due_date": "2026-10-01T23:59:00.0-07:00"},
                "users": [{"name": "Ben"}, {"name": "Ana", "assignment": {
                    "due_date": f"{own_date}T23:59:00.0-07:00"}}]})})
            said = self.cltutor("autograde", "gradescope", "--settings", "grading.toml",
                                "--exercises", "vector-add,first-kernel", "--no-timing",
                                "--from", "submission", "--out", "results.json")
            self.assertEqual(self.json("results.json")["score"], score)
            self.assertNotIn("seed", (self.home / "results.json").read_text())
            replays.add(said[said.index("cltutor run vector-add"):])
        self.assertEqual(len(replays), 2)

    def test_classroom50(self):
        self.write({"grading.toml": "seed = 4242\n[points]\nvector-add = 2.5\n"})
        self.cltutor("export", "classroom50", *UNTIMED, "--settings", "grading.toml",
                     "--out", self.scratch / "bundle")
        self.assertNotIn("4242", (self.scratch / "bundle/grading.toml").read_text())
        self.write(below("workspace/vector-add", RIGHT))
        self.environment.update(
            CLTUTOR_PREFIX=str(BUILD), CLASSROOM="gpu101", ASSIGNMENT="lab1", COMMIT_URL="c",
            SUBMISSION_TAG="submit/1", GIT_COMMITTER_DATE="2026-10-01T14:00:00+02:00")
        self.commit()
        if os.geteuid() == 0:
            os.chown(self.home, 65534, 65534)  # The runner's user, which rewrites both files.
            self.cltutor(program=(sys.executable, self.scratch / "bundle/autograder.py"))
            for name in ("result.json", "release-body.md"):
                self.assertEqual((self.home / name).stat().st_uid, 65534)
        else:
            self.cltutor("autograde", "classroom50", "--from", ".", "--out", "result.json",
                         "--settings", self.scratch / "bundle/grading.toml")
        result = self.json("result.json")
        self.assertEqual(result["schema"], "classroom50/result/v1")
        self.assertEqual(result["datetime"], "2026-10-01T12:00:00Z")
        self.assertEqual(json.dumps([result["score"], result["max-score"]]), "[3, 3]")
        self.assertIs(result["tests"][0]["passed"], True)

    def test_github(self):
        self.cltutor("export", "github", *UNTIMED, "--kit", "gpu101/course@v1", "--out", "work")
        self.assertIn("ref: 'v1'", (self.home / "work/.github/workflows/cltutor.yml").read_text())
        self.cltutor("export", "github", *UNTIMED, "--kit", "a/b@c'\nrun: x", status=2)
        self.write(below("work/workspace/vector-add", WRONG))
        self.environment["GITHUB_STEP_SUMMARY"] = str(self.home / "summary.md")
        self.cltutor("autograde", "github", "--settings", "work/.github/cltutor.toml",
                     "--from", "work", "--out", "junit.xml", status=1)
        self.assertEqual(xml.parse(self.home / "junit.xml").find(".//failure").get("message"),
                         "wrong-result")
        self.assertIn("# 0 of 10 points", (self.home / "summary.md").read_text())


if __name__ == "__main__":
    unittest.main(argv=[word for word in sys.argv if word != "--build"])
