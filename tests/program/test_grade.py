#!/usr/bin/env python3
"""From a platform's zip to its gradebook."""

import signal
import subprocess
import unittest
import xml.etree.ElementTree as xml

from support import (BROKEN, PROGRAM, RIGHT, ROOT, UNTIMED, WRONG, User, below, doing, eventually,
                     needs_root, processes_with, sources, zipped)

SETTINGS = """
title = "Lab 1"
exercises = ["vector-add"]
seed = 987654321
timing = false
[points]
vector-add = 20
[late]
percent_per_day = 25
"""
GRADEBOOK = (
    "\ufeffStudent;ID;SIS User ID;Section;Quiz (7);Lab 1 (5501);Current Score\r\n"
    "    Points Possible;;;;5,00;10,00;(read only)\r\n"
    '"Ruiz, Ana";4711;00123;A;4,50;{};90,0\r\n'
    ";;;;;;\r\n"
    "Okafor, Ben;4712;00124;A;EX;{};\r\n"
    "王, 芳;4713;00125;B;;{};\r\n"
    "Dale, Di;4714;00126;B;;{};\r\n"
    "Absent, Al;4799;00199;B;;1,00;\r\n"
)


class Grade(User):
    def test_canvas_from_zip_to_gradebook(self):
        windows = {name: text.replace("\n", "\r\n") for name, text in RIGHT.items()}
        untidy = {"Host.CPP": windows["host.cpp"], "kernel-1.cl": windows["kernel.cl"],
                  "build/CMakeFiles/id.cpp": "int main() {}", "__MACOSX/._Host.CPP": b"\0\5"}
        self.write({"grading.toml": SETTINGS, "book.csv": GRADEBOOK.format("", "", "", "3,00")})
        self.write({"submissions.zip": zipped({
            "ruizana_4711_901_work.zip": zipped({"in.zip": zipped(below("Lab 1/lab", untidy))}),
            "okaforben_LATE_4712_902_host.cpp": RIGHT["host.cpp"],
            "okaforben_LATE_4712_903_kernel.cl": WRONG["kernel.cl"],
            "okaforben_LATE_4712_907_kernel-1.cl": RIGHT["kernel.cl"],
            "王芳_4713_904_lab.zip": zipped(WRONG),
            "daledi_4714_905_lab.zip": zipped({**below("old", WRONG), **below("new", RIGHT)}),
            "notes.txt": "",
        })})
        grade = ("grade", "submissions.zip", "--out", "out")
        said = self.cltutor(*grade, "--settings", "grading.toml", status=3)
        self.assertEqual(self.totals(), {"4711": "20", "4712": "15", "4713": "0", "4714": ""})
        self.assertEqual([row["status"] for row in self.rows().values()],
                         ["ok", "late", "ok", "unclear"])
        self.assertRegex(said, r"4714.*old/kernel.cl.*new/kernel.cl.* differ")
        self.assertIn("`notes.txt` belongs to no student", said)
        self.assertEqual(self.first_finding("4713")["code"], "wrong-result")
        self.assertIn("<code>wrong-result</code></td><td>1<",
                      (self.home / "out/class.html").read_text())
        self.assertEqual(self.json("out/class.json")["seed"], 987654321)
        for file in (self.home / "out/feedback").iterdir():
            self.assertNotIn("98765432", file.read_text())

        export = ("export", "canvas", "out", "--sheet", "book.csv")
        self.assertIn("4714", self.cltutor(*export, status=3))
        self.assertEqual((self.home / "book-graded.csv").read_bytes().decode(),
                         GRADEBOOK.format("10,00", "7,50", "0,00", "3,00"))
        self.cltutor("export", "junit", "out", status=3)
        cases = xml.parse(self.home / "junit.xml").findall("*/testcase")
        self.assertEqual([case[0].tag for case in cases],
                         ["system-out", "system-out", "failure", "error"])
        self.cltutor("export", "jplag", "out")
        self.assertEqual(
            (self.home / "jplag/vector-add/submissions/4711/kernel.cl.c").read_text(),
            RIGHT["kernel.cl"])

        # New rulings need no new check, and hold even if --settings is forgotten.
        before = self.results()
        self.write({"grading.toml": SETTINGS + """
            [[override]]
            student = 4714
            exercise = "vector-add"
            points = 18
            reason = "<b>new</b> was meant"
            [[extension]]
            student = "4712"
            days = 1
            """})
        self.assertIn("0 to grade, 3 unchanged", self.cltutor(*grade))
        self.assertEqual(self.results(), before)
        self.assertEqual(self.totals(), {"4711": "20", "4712": "20", "4713": "0", "4714": "18"})
        self.assertIn("&lt;b&gt;new", (self.home / "out/feedback/4714.html").read_text())
        self.cltutor(*export)

    def test_what_submit_packs_is_graded(self):
        self.environment["CLTUTOR_WORKSPACE"] = str(self.home / "work")
        self.cltutor("init", "work")
        self.assertIn("edited nothing", self.cltutor("submit", status=2))
        self.write(below("work/vector-add", RIGHT))
        self.cltutor("submit", "--out", "class/=1+1 <i>.zip")
        self.write({"class/nothing/essay.pdf": ""})
        said = self.cltutor("grade", "class", "--exercises", "vector-add,reduction", "--no-timing",
                            "--out", "out")
        self.assertEqual(self.rows()["'=1+1 <i>"], {
            "student": "'=1+1 <i>", "name": "'=1+1 <i>", "vector-add": "10", "reduction": "0",
            "total": "10", "status": "missing"})
        self.assertIn("essay.pdf", said)
        self.assertNotIn("<i>", (self.home / "out/class.html").read_text())

    def test_a_timed_class(self):
        # What the clock says is no matter here. Three students make one full group and a rest.
        for student in "abc":
            self.write(below(f"class/{student}", doing(f"// {student}")))
        self.cltutor("grade", "class", "--exercises", "vector-add", "--out", "out", "--jobs", "2")
        for student in "abc":
            report = self.json(f"out/feedback/{student}.json")["grades"][0]["report"]
            self.assertEqual(report["stages"][-1]["name"], "timing")
            self.assertNotEqual(report["stages"][-1]["status"], "skipped")
        self.assertEqual(processes_with(str(self.tmp)), [])

    def test_what_has_lost_all_its_points_is_not_timed(self):
        self.write(below("class/a", sources("reduction", "exercises")))
        self.cltutor("grade", "class", "--exercises", "reduction", "--out", "out")
        self.assertEqual(self.first_finding("a")["code"], "low-parallelism")
        report = self.json("out/feedback/a.json")["grades"][0]["report"]
        self.assertEqual(report["stages"][-1]["reason"], "it could not change the grade")
        self.assertEqual(self.rows()["a"]["status"], "ok")

    def test_what_only_the_device_refuses_is_tried_again_alone(self):
        def refused(student, when):
            """It logs its calls on the device, and gets no memory there if `when` holds."""
            return doing(f"""
                if (getenv("POCL_CACHE_DIR") != nullptr) {{
                  const bool is_timed = getenv("MALLOC_MMAP_THRESHOLD_") != nullptr;
                  auto first_time = [] {{ return mkdir("{self.scratch}/{student}", 0) == 0; }};
                  if (!is_timed) std::ofstream("{log}", std::ios::app) << "{student}\\n";
                  if ({when}) (void)cl::Buffer(lab.context, CL_MEM_READ_WRITE, size_t{{1}} << 60);
                }}""", ["fstream", "sys/stat.h"])

        log = self.scratch / "log"
        cases = {"a": "first_time()", "b": "true", "c": "is_timed && first_time()", "d": "false"}
        for student, when in cases.items():
            self.write(below(f"class/{student}", refused(student, when)))
        self.cltutor("grade", "class", "--exercises", "vector-add", "--out", "out", "--jobs", "2",
                     "--no-sandbox")
        errors = {student: set(self.json(f"out/feedback/{student}.json")["grades"][0]["errors"])
                  - {"timing-shape"} for student in cases}
        self.assertEqual(errors, {"a": set(), "b": {"api-error"}, "c": set(), "d": set()})
        self.assertRegex("".join(log.read_text().split()), "[cd][ab]*(a{2,}b|ba{2,})$")

    def test_the_settings_reach_the_check(self):
        self.write(below("class/right", RIGHT))
        self.write(below("class/wrong", WRONG))
        messages = set()
        for seed in (5, 6):
            self.write({"grading.toml": f"timing = false\nseed = {seed}\n"})
            self.cltutor("grade", "class", "--exercises", "vector-add", "--settings",
                         "grading.toml", "--out", "out")
            messages.add(self.first_finding("wrong")["message"])
        self.assertEqual(len(messages), 2, "another seed makes other inputs")
        report = self.json("out/feedback/right.json")["grades"][0]["report"]
        self.assertEqual([stage["name"] for stage in report["stages"]],
                         ["build", "safety", "results", "traffic"])
        self.assertIn("no device matches `abacus`", self.cltutor(
            "grade", "class", *UNTIMED, "--device", "abacus", "--out", "out", status=2))

    def test_a_killed_run_resumes(self):
        for student, files in {"a": BROKEN, "b": WRONG, "c": RIGHT}.items():
            self.write(below(f"class/{student}/vector-add", files))
        grade = ("grade", "class", *UNTIMED, "--out", "out", "--jobs", "1")
        first = self.start(*grade)
        eventually(self.results)
        self.assertIn("another cltutor", self.cltutor(*grade, status=2))
        first.send_signal(signal.SIGKILL)
        first.wait()
        eventually(lambda: not processes_with(str(self.tmp)), 30)
        kept = self.results()
        self.assertLess(len(kept), 3)
        self.assertIn("has not ended", self.cltutor("export", "totals", "out", status=2))
        self.assertIn(f"{3 - len(kept)} to grade", self.cltutor(*grade))
        self.assertLessEqual(kept.items(), self.results().items())
        self.assertEqual(self.totals(), {"a": "0", "b": "0", "c": "10"})

        self.write(below("class/b/vector-add", RIGHT))
        self.assertIn("1 to grade", self.cltutor(*grade))
        self.assertEqual(self.totals()["b"], "10")

    @needs_root
    def test_a_full_disk_stops_the_run_and_loses_nothing(self):
        for student in "ab":
            self.write(below(f"class/{student}", BROKEN))
        script = """
            mkdir out && mount -t tmpfs -o size=96k none out || exit 9
            head -c 64k /dev/zero >out/filler
            "$@"; test $? = 2 || exit 8
            mount -o remount,size=64m out && "$@" && cp out/grades.csv ."""
        said = self.cltutor("grade", "class", *UNTIMED, "--out", "out", "--jobs", "1",
                            program=("unshare", "--mount", "sh", "-c", script, "sh", PROGRAM))
        self.assertRegex(said, "is full|No space left")
        self.assertEqual([row["status"] for row in self.rows("grades.csv").values()], ["ok", "ok"])

    def test_a_submission_that_trips_the_grader_is_flagged_alone(self):
        # It cuts off the file in which its outputs travel, as soon as they are in it.
        cuts = """std::string line = "\\n[4,[0,0,1,false,false,null,0]]\\n";
                  (void)!ftruncate(4, 0); (void)!write(3, line.data(), line.size()); pause();"""
        self.write(below("class/odd", doing(cuts, ["unistd.h"])))
        self.write(below("class/plain", BROKEN))
        self.cltutor("grade", "class", *UNTIMED, "--out", "out", status=3)
        self.assertEqual({name: row["status"] for name, row in self.rows().items()},
                         {"odd": "error", "plain": "ok"})

    def test_folders_that_are_not_ours_are_left_alone(self):
        self.write({**below("class/a", RIGHT), "out/grades.csv": "mine"})
        self.assertIn("in the way", self.cltutor("grade", "class", *UNTIMED, "--out", "out",
                                                 status=2))
        self.assertEqual((self.home / "out/grades.csv").read_text(), "mine")
        self.cltutor("grade", "class", *UNTIMED, "--out", "class", status=2)

    def test_the_students_edition_has_no_answer_and_checks(self):
        self.cltutor("handout", "edition")
        edition = self.home / "edition"
        answers = {file.read_text() for file in ROOT.glob("solutions/*/*/*.c*")}
        answers -= {file.read_text() for file in ROOT.glob("exercises/*/*/*.c*")}
        self.assertFalse([file for file in edition.rglob("*.c*")
                          if file.is_file() and file.read_text() in answers])
        for name in ("solutions", "tests", "benchmarks", ".git"):
            self.assertFalse((edition / name).exists())
        subprocess.run(["cmake", "--preset", "default"], cwd=edition, check=True,
                       capture_output=True)
        self.write(below("mine", RIGHT))
        self.cltutor("--course", "edition", "check", "vector-add", "--from", "mine", "--stages",
                     "results", status=3)
        self.assertIn("no solution", self.cltutor("--course", "edition", "solution", "vector-add",
                                                  status=2))


if __name__ == "__main__":
    unittest.main()
