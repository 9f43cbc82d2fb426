#!/usr/bin/env python3
"""Marks, documents, feedback for upload, slip days and the history, as an instructor uses them."""

import csv
import io
import json
import shutil
import unittest
import zipfile

from support import RIGHT, ROOT, UNTIMED, User, below, zipped

RUBRIC = "[[rubric]]\nname = 'report'\npoints = 5\nabout = 'Why is it slow?'\n"
LATE = "[late]\ndue = 2026-10-01T23:59:00Z\npercent_per_day = 10\nslip_days = 3\n"
# Only half of an answer, so nothing has to be compiled.
HALF = {"kernel.cl": "// mine"}


class Marking(User):
    def grade(self, source, *more, out="out", status=0):
        return self.cltutor("grade", source, "--out", out, *UNTIMED, *more, status=status)

    def text(self, file):
        return (self.home / file).read_text(encoding="utf-8-sig")

    def type_in(self, student, cells, file="out/marks.csv"):
        rows = list(csv.DictReader(io.StringIO(self.text(file))))
        with open(self.home / file, "w", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0].keys())
            writer.writeheader()
            writer.writerows({**row, **cells} if row["student"] == student else row for row in rows)

    def unzipped(self, file):
        with zipfile.ZipFile(self.home / file) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def test_a_week_on_canvas(self):
        sheet = (ROOT / "exercises").glob("*/vector-add/*.md")
        first = {**RIGHT, "report.pdf": "first", "old.png": "x", "task.md": next(sheet).read_text()}
        self.write({"g.toml": RUBRIC, "class.zip": zipped({
            "ruizana_11_901_submission.zip": zipped(below("vector-add", first)),
            "okben_12_902_kernel.cl": "// mine", "okben_12_903_Bericht ü.pdf": "Ben's"})})
        said = self.grade("class.zip", "--settings", "g.toml", status=3)
        self.assertIn("report: marks.csv has no mark yet for 2 students", said)
        self.assertEqual(self.totals(), {"11": "", "12": ""})
        folder = self.home / "out/documents/11/vector-add"
        self.assertEqual(sorted(file.name for file in folder.iterdir()), ["old.png", "report.pdf"])
        self.assertIn("href='documents/12/Bericht%20%C3%BC%2Epdf'", self.text("out/class.html"))
        self.assertEqual(self.text("out/documents/12/Bericht ü.pdf"), "Ben's")

        self.type_in("11", {"report": "6"})
        self.assertIn("marks.csv:2: 6 is above the 5 points", self.grade("class.zip", status=2))
        self.type_in("11", {"report": "4,5", "report comment": "Says <why>"})
        self.assertIn("has changed since", self.cltutor("export", "totals", "out", status=2))
        self.grade("class.zip", status=3)
        self.assertEqual(self.totals(), {"11": "14.5", "12": ""})
        for shown in ("Why is it slow?", "Says &lt;why&gt;", "report was marked with 4.5."):
            self.assertIn(shown, self.text("out/feedback/11.html"))
        self.assertIn("12 (okben) has no final grade",
                      self.cltutor("export", "canvas-feedback", "out", status=3))

        # Only the report is new, and the class's zip does not bring the old one back.
        self.write(below("mail/11/vector-add", {**RIGHT, "report.pdf": "second"}))
        self.write(below("mail/13", HALF))
        self.type_in("12", {"report": "1"})
        self.assertIn("11 (ruizana) was marked before", self.grade("mail", status=3))
        self.type_in("11", {"hand-in": ""})
        self.type_in("13", {"report": "0"})
        self.assertNotIn("marked before", self.grade("class.zip"))
        self.assertEqual([file.read_text() for file in folder.iterdir()], ["second"])
        self.assertEqual(self.totals(), {"11": "14.5", "12": "1", "13": "0"})

        self.assertIn("13 has no upload",
                      self.cltutor("export", "canvas-feedback", "out", status=3))
        files = self.unzipped("canvas-feedback.zip")
        self.assertEqual(sorted(files),
                         ["okben_12_902_feedback.txt", "ruizana_11_901_feedback.zip"])
        self.assertIn(b"1 of 15 points", files["okben_12_902_feedback.txt"])
        with zipfile.ZipFile(io.BytesIO(files["ruizana_11_901_feedback.zip"])) as archive:
            self.assertEqual(archive.read("feedback.html").decode(),
                             self.text("out/feedback/11.html"))
        self.cltutor("export", "jplag", "out")
        self.cltutor("export", "junit", "out")
        self.assertIn("failed no exercise", self.cltutor("appeal", "out", "11"))
        self.assertIn("from Moodle", self.cltutor("export", "moodle-feedback", "out", status=2))

        (self.home / "out/ledger.json").unlink()
        self.assertNotIn("Changed since", self.grade("mail", "--settings", "g.toml"))

    def test_a_document_past_a_limit_is_named_and_costs_nothing(self):
        figures = {f"figures/{number}.png": str(number) for number in range(101)}
        self.write({"class/a.zip": zipped({**HALF, **figures, "report.md": "mine",
                                           "huge.pdf": bytes((64 << 20) + 1)})})
        self.grade("class")
        [student] = self.json("out/class.json")["students"]
        self.assertEqual((len(student["documents"]), student["documents"][0]),
                         (100, "documents/a/figures/0.png"))
        self.assertIn("documents/a/report.md", student["documents"])
        self.assertIn("limit of 64 MiB", self.text("out/class.html"))
        self.assertIn("limit of 100 documents", self.text("out/class.html"))

    @staticmethod
    def worksheet(*rows):
        return ("Identifier,Full name,Email address,Group,Grade,Maximum Grade,"
                "Last modified (submission),Last modified (grade),Feedback comments\n" + "".join(
                    f"Participant {number},{name},{name}@example.edu,{group},,10,"
                    f"2026-10-{day:02} 12:00,-,Hello\n" for number, name, group, day in rows))

    def test_a_term_on_moodle(self):
        self.write({
            "1.toml": f"roster = '1.csv'\n{RUBRIC}{LATE}",
            "1.csv": self.worksheet((1, "Ana", "", 3), (2, "Ben", "", 1)),
            **below("one/Ana_1_assignsubmission_file", HALF),
            **below("one/Ben_2_assignsubmission_file", HALF),
            "2.toml": f"roster = '2.csv'\nmarks = 'ours.csv'\n{RUBRIC}{LATE}earlier = ['lab1']\n",
            "2.csv": self.worksheet((2, "Ana", "Owls", 3), (1, "Ben", "Owls", 3)),
            "ours.csv": "Email;Report\nana@example.edu;5\n",
            **below("two/Owls_70_assignsubmission_file", HALF),
            "3.toml": f"{LATE}earlier = ['lab2']\n"})
        self.assertIn("there are no grades in it",
                      self.grade("two", "--settings", "2.toml", status=2))
        # That lab1 is not marked yet does not hold lab2 up.
        self.grade("one", "--settings", "1.toml", out="lab1", status=3)
        for _ in range(2):
            self.grade("two", "--settings", "2.toml", out="lab2")
            self.assertEqual(self.totals("lab2/grades.csv"), {"2": "4.5", "1": "5"})
        self.assertIn("1 used here, 0 of 3 left", self.text("lab2/feedback/2.html"))

        self.cltutor("export", "moodle-feedback", "lab2")
        [(name, page)] = self.unzipped("moodle-feedback.zip").items()
        self.assertEqual(name, "owls_70_assignsubmission_file_feedback.html")
        self.assertIn(b"report: marked with 5 of 5", page)
        self.assertNotIn(b"4.5", page)
        self.cltutor("export", "moodle", "lab2", "--sheet", "2.csv")
        self.assertNotIn("cltutor", self.text("2-graded.csv"))
        self.cltutor("export", "moodle", "lab2", "--sheet", "2.csv", "--comments")
        ana = next(csv.DictReader(io.StringIO(self.text("2-graded.csv"))))
        self.assertEqual(ana["Grade"], "3.00")
        self.assertIn("Hello<p>[cltutor]<br>lab2: 4.5 of 15 points.", ana["Feedback comments"])

        self.write({"1.toml": self.text("1.toml") + "[[extension]]\nstudent = 'Ana'\ndays = 2\n"})
        self.type_in("1", {"report": "2"}, "lab1/marks.csv")
        self.grade("one", out="lab1", status=3)
        self.cltutor("export", "moodle-feedback", "lab1", status=3)
        self.assertEqual(self.unzipped("moodle-feedback.zip"), {
            "ana_1_assignsubmission_file_feedback.html":
                (self.home / "lab1/feedback/1.html").read_bytes()})
        self.assertIn("lab1 have changed", self.cltutor("export", "totals", "lab2", status=2))
        self.assertIn("lab2 are out of date", self.cltutor(
            "export", "gradescope", *UNTIMED, "--settings", "3.toml", status=2))
        self.grade("two", out="lab2")
        self.assertEqual(self.totals("lab2/grades.csv"), {"2": "5", "1": "5"})
        self.assertIn("slip days used here went from 1 to 2",
                      self.cltutor("history", "lab2", "Ana"))

        self.write({"1.toml": f"{LATE}earlier = ['lab2']\n"})
        self.assertIn("own folder", self.grade("one", out="lab1", status=2))

    def test_gradescope_has_the_balances_and_no_rubric(self):
        self.write({
            "1.toml": f"roster = '1.csv'\n{RUBRIC}{LATE}", **below("one/ana@example.edu", HALF),
            "1.csv": "Email,Submitted\nana@example.edu,2026-10-03 12:00\n",
            "2.toml": f"{RUBRIC}{LATE}earlier = ['lab1']\n[[override]]\nstudent = 'Ana'\n"
                      "exercise = 'report'\npoints = 5\nreason = 'x'\n",
            **below("submission/vector-add", RIGHT)})
        self.grade("one", "--settings", "1.toml", out="lab1", status=3)
        self.cltutor("export", "gradescope", *UNTIMED, "--settings", "2.toml")
        bundle = self.unzipped("autograder.zip")
        self.write({f"source/{name}": bundle[name] for name in ("grading.toml", "slip-days.json")})
        shutil.rmtree(self.home / "lab1")
        for names, score, left in ((["Ben", "Ana"], 9, 0), (["Ben"], 10, 1)):
            self.write({"submission_metadata.json": json.dumps({
                "created_at": "2026-10-03T12:00:00Z",
                "users": [{"name": name, "email": f"{name}@example.edu"} for name in names]})})
            self.cltutor("autograde", "gradescope", *UNTIMED, "--settings", "source/grading.toml",
                         "--from", "submission", "--out", "results.json")
            results = self.json("results.json")
            self.assertEqual((results["score"], len(results["tests"])), (score, 1))
            self.assertTrue(results["extra_data"]["final"])
            self.assertIn(f"{left} of 3 left", results["output"])

    def test_a_killed_run_neither_loses_nor_repeats_an_entry(self):
        self.write({**below("class/a", HALF), "g.toml": ""})
        self.grade("class", "--settings", "g.toml")
        shutil.copytree(self.home / "out", self.home / "before")
        self.write({"g.toml": "[[override]]\nstudent = 'a'\nexercise = 'vector-add'\npoints = 7\n"
                              "reason = 'Came by mail'\n"})
        # Each file is replaced in one step, so these are the states that a kill can leave.
        for unwritten in ([], ["class.json"], ["history.json", "class.json"], []):
            for name in unwritten:
                shutil.copy(self.home / "before" / name, self.home / "out")
            said = self.grade("class", "--reason", "Appeal upheld")
            history = self.json("out/feedback/a.json")["history"]
            self.assertEqual([entry["note"] for entry in history], ["", "Appeal upheld"])
        self.assertIn("--reason is not recorded", said)
        self.assertRegex(self.cltutor("history", "out"),
                         r"Z  vector-add 0 -> 7, total 0 -> 7\n"
                         r" +The instructor set vector-add to 7: Came by mail\n"
                         r" +The instructor: Appeal upheld\n$")
        self.assertIn("no student is `b`", self.cltutor("history", "out", "b", status=2))
        self.assertIn("has no grades", self.cltutor("history", "class", status=2))

    def test_a_hand_in_that_was_stored_without_its_documents_is_not_taken_for_new(self):
        self.write({**below("class/a", {**HALF, "report.md": "mine"}), "g.toml": RUBRIC,
                    **below("late/b", HALF)})
        self.grade("class")
        ledger = self.json("out/ledger.json")
        [stored] = ledger["hand_ins"]
        stored["digest"] = stored["digest"].partition("+")[0]
        del stored["documents"], stored["documents_not_kept"], stored["uploads"]
        grades = self.json("out/class.json")
        del grades["students"][0]["digest"], grades["students"][0]["history"]
        self.write({"out/ledger.json": json.dumps(ledger), "out/class.json": json.dumps(grades)})
        (self.home / "out/history.json").unlink()
        self.grade("late", "--settings", "g.toml", status=3)
        self.type_in("a", {"report": "3"})
        self.assertNotRegex(self.grade("class", status=3), "new hand-in|marked before")
        self.assertNotIn("new hand-in", self.cltutor("history", "out"))
        self.assertIn("documents/a/report", self.text("out/class.html"))

    def test_a_folder_of_the_first_format_begins_with_its_grades(self):
        shutil.copytree(ROOT / "tests/stored/grades", self.home / "out")
        self.assertIn("total 7.5", self.cltutor("history", "out", "4711"))
        self.write({"out/.cltutor-grades": "", "grading.toml": "", **below("new/4711", HALF)})
        self.grade("new", "--forget", "4711", "--forget", "4712")
        self.assertRegex(self.cltutor("history", "out"),
                         r"(?s)total 7.5.*total 7.5 -> 0.*4712.*-> none")


if __name__ == "__main__":
    unittest.main()
