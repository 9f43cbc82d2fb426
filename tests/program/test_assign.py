#!/usr/bin/env python3
"""Assignments: private variants, hidden cases, partial credit and questions."""

import shlex
import shutil
import unittest
import zipfile

from support import RIGHT, ROOT, UNTIMED, User, below, changed, sources

SECRET = ("--secret", "a secret that is long enough")


def adding(expression):
    return changed(RIGHT, "kernel.cl", "a[i] + b[i]", expression)


class Assigning(User):
    def tree(self, folder):
        root = self.home / folder
        return {str(file.relative_to(root)): file.read_bytes()
                for file in root.rglob("*") if file.is_file()}

    def draws(self, folder="lab"):
        students = self.json(f"{folder}/private/assignment.json")["students"]
        return {each["student"]: each["draws"] for each in students}

    def own_template(self):
        self.cltutor("--course", "mine", "new", "pairs", "--template")
        return self.home / "mine/solutions/templates/pairs"

    def copy_answers(self, student, to):
        shutil.copytree(self.home / "lab/private/answers" / student, self.home / to)

    def grade(self, source="class", *options, status=0):
        return self.cltutor("grade", source, "--assignment", "lab", "--out", "out", *options,
                            status=status)


class Variants(Assigning):
    def test_each_student_has_another_task_and_always_the_same(self):
        self.own_template()
        ids = [f"s{number}" for number in range(40)]
        self.write({"roster.csv": "\n".join(["ID", *ids])})
        self.assign("pairs", "--course", "mine", *SECRET)
        first = self.draws()
        self.assertEqual(len({str(draw) for draw in first.values()}), 40)  # Of 48 variants.

        self.write({"roster.csv": "Week 3\n\nid;Name\n" + ";x\n".join(reversed(ids))})
        self.assign("PAIRS", "--course", "mine", "--secret-file", "lab/private/secret",
                    out="again/lab")
        self.assertEqual(self.tree("again/lab/students"), self.tree("lab/students"))
        self.assign("pairs", "--course", "mine", out="other")
        self.assertNotEqual(self.draws("other"), first)

        self.write({"roster.csv": "\n".join(["ID", "a", "b", "c", *ids[1:]])})
        self.assertNotIn("hand them out again", self.assign("pairs", "--course", "mine"))
        self.assertEqual({id: self.draws()[id] for id in ids}, first)
        self.assertEqual(len({str(draw) for draw in self.draws().values()}), 43)

        before = self.tree("lab")
        self.write({"roster.csv": "\n".join(["ID", *"defghijk"])})
        self.assertIn("48 variants", self.assign("pairs", "--course", "mine", status=2))
        self.assertIn("another secret",
                      self.assign("pairs", "--course", "mine", "--secret", "x" * 20, status=2))
        self.assertEqual(self.tree("lab"), before)

    def test_a_second_roster_cannot_swap_or_double_students(self):
        self.write({"roster.csv": "ID,Name,Email\n101,Ana,a@x.edu\n102,Bo,b@x.edu\n"})
        self.assign("quiz-sectors")
        first = self.tree("lab/students")
        worksheet = "Identifier,Full name,Grade\nParticipant 102,{}\nParticipant 7,{}\n"
        for roster, status in (("ID,Name\n101,Bo\n102,Ana\n", 2),
                               ("ID,Email\n101,b@x.edu\n102,a@x.edu\n", 2),
                               ("ID,Name\n7,Ana\n", 0),
                               (worksheet.format("Participant", "Participant"), 2),
                               (worksheet.format("Ana", "Bo"), 0)):
            with self.subTest(roster):
                self.write({"roster.csv": roster})
                self.assign("quiz-sectors", status=status)
                self.assertEqual(self.tree("lab/students"), first)
                students = self.json("lab/private/assignment.json")["students"]
                self.assertEqual({each["folder"]: each["name"] for each in students},
                                 {"101": "Ana", "102": "Bo"})

    def test_a_mended_template_leaves_nothing_old_behind(self):
        folder = self.own_template()
        self.assign("pairs", "--course", "mine", "--no-hints", *SECRET)
        for name, old, new in (("exercise.toml", ", 257]", "]"), ("template.toml", "extra", "b")):
            (folder / name).write_text((folder / name).read_text().replace(old, new))
        (folder / "hidden.toml").unlink()
        self.assertIn("hand them out again", self.assign("pairs", "--course", "mine"))
        self.assign("pairs", "--course", "mine", "--no-hints", *SECRET, out="fresh/lab")
        for part in ("students", "private/tasks", "private/answers"):
            self.assertEqual(self.tree(f"lab/{part}"), self.tree(f"fresh/lab/{part}"))
        self.assertTrue(list(self.home.glob("lab/private/replaced*/**/hidden.toml")))

    def test_a_folder_of_grades_serves_one_assignment(self):
        self.assign("quiz-sectors")
        self.grade("lab/private/answers")
        (self.home / "lab").rename(self.home / "moved")
        self.cltutor("grade", "moved/private/answers", "--assignment", "moved", "--out", "out")
        self.assign("quiz-sectors")
        self.assertIn("another assignment", self.grade("moved/private/answers", status=2))
        self.assertEqual(self.totals(), {"ana": "2", "ben": "2"})

    def test_every_output_of_a_variant_comes_from_the_device(self):
        folder = self.own_template()
        for name, old, new in (
                ("exercise.toml", "float> y)", "float> y, std::span<float> z)"),
                ("host.cpp", "float> y)", "float> y, std::span<float> z)"),
                ("host.cpp", "  cl::Kernel", "  z[0] = x[0];\n  cl::Kernel"),
                ("check.cpp", "  trial.call({", "  std::vector<float> z(1);\n  trial.call({"),
                ("check.cpp", 'out("y", y)});', 'out("y", y), out("z", z)});\n'
                 "  const std::vector<float> first{x[0]};\n  CHECK_THAT(z, Matches(first));")):
            (folder / name).write_text((folder / name).read_text().replace(old, new))
        self.assign("pairs", "--course", "mine")
        self.grade("lab/private/answers")
        self.assertEqual(self.totals(), {"ana": "0", "ben": "0"})
        self.assertIn("`z` is still right", self.first_finding("ana")["message"])

    def test_a_student_checks_and_hands_in_with_nothing_private(self):
        self.assign("stencil,vector-add,quiz-sectors", *SECRET)
        handed = self.tree("lab/students/ana")
        self.assertFalse([name for name in handed if "stencil/check" in name or "hidden" in name])
        for name, content in handed.items():
            for private in (SECRET[1], "element_at", "[draw]", "257, 300", "Okafor", "](../"):
                self.assertNotIn(private.encode(), content, name)

        class_home = self.home
        self.home = shutil.copytree(self.home / "lab/students/ana", self.scratch / "laptop")
        answers = class_home / "lab/private/answers"
        self.assertIn("wrong-result", self.cltutor("check", "stencil", status=1))
        self.assertIn("--size one of", self.cltutor("run", "stencil", "--size", "9", status=2))
        shutil.copytree(answers / "ana/stencil", self.home / "workspace/stencil",
                        dirs_exist_ok=True)
        self.assertIn("10 of 10", self.cltutor("check", "stencil"))
        self.assertIn("inputs are fixed", self.cltutor("check", "stencil", "--seed", "5", status=2))
        [handed_out] = self.home.glob("exercises/*/vector-add/kernel.cl")
        handed_out.write_text(RIGHT["kernel.cl"])
        said = self.cltutor("submit")
        for warning in ("NOT ANSWERED", "vector-add +untouched", "kernel.cl has been edited"):
            self.assertRegex(said, warning)
        shutil.copy(answers / "ana/quiz-sectors/answer.txt", self.home / "questions/quiz-sectors")
        self.cltutor("submit", "--out", class_home / "class/ana.zip")

        # Ben hands in his whole folder, with Ana's code in it.
        self.home = class_home
        shutil.copytree(self.home / "lab/students/ben", self.home / "class/ben")
        shutil.copytree(answers / "ana/stencil", self.home / "class/ben/workspace/stencil")
        self.copy_answers("ben", "class/eve")
        self.assertIn("no tasks under this id", self.grade("class", "--no-timing", status=3))
        rows = self.rows()
        self.assertEqual([rows["ana"][id] for id in ("stencil", "vector-add", "quiz-sectors")],
                         ["10", "0", "2"])
        self.assertLessEqual(float(rows["ben"]["total"]), 5)
        self.assertEqual(rows["eve"]["total"], "")
        self.cltutor("export", "jplag", "out")

    def test_skeletons_earn_nothing_and_an_appeal_shows_why(self):
        self.assign("stencil")
        self.grade("lab/students")
        self.assertEqual(self.totals(), {"ana": "0", "ben": "0"})
        command = shlex.split(self.cltutor("appeal", "out", "ben"), comments=True)
        self.assertIn("wrong-result", self.cltutor(*command[1:], status=1))

    def test_a_platforms_ids_lead_to_the_tasks(self):
        self.write({"roster.csv": "ID,Name,Email\n1,Sam Lee,a@x.edu\n2,Sam Lee,b@x.edu\n3,Cy,\n",
                    "sheet.csv": "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
                                 "Participant 2,Sam Lee,a@x.edu,Submitted,,10\n"
                                 "Participant 1,Sam Lee,b@x.edu,Submitted,,10\n"})
        self.assign("stencil")
        self.copy_answers("1", "class/Sam Lee_2_assignsubmission_file")
        self.copy_answers("2", "class/Sam Lee_1_assignsubmission_file")
        self.grade(status=3)
        self.assertEqual(set(self.totals().values()), {""})
        self.grade("class", "--roster", "sheet.csv")
        self.assertEqual(self.totals(), {"1": "10", "2": "10"})

    def test_groups_share_tasks_only_on_request(self):
        self.write({"roster.csv": "ID,Group\nana,Red\nben,Red\ncy,Blue\n"})
        self.assign("stencil")
        self.assertNotEqual(self.draws()["ana"], self.draws()["ben"])
        self.copy_answers("ana", "class/Red")
        self.assertIn("different tasks", self.grade("class", "--roster", "roster.csv", status=3))

        for folder in ("lab", "class", "out"):
            shutil.rmtree(self.home / folder)
        self.assign("stencil", "--by-group")
        self.copy_answers("ana", "class/ana")
        self.grade(status=3)
        self.copy_answers("ben", "class/Red")
        self.assertIn("also handed in alone", self.grade())
        self.assertEqual(self.totals(), {"ana": "10", "ben": "10", "cy": "0"})

    def test_bad_input_is_refused_with_its_cause(self):
        self.assertIn("Did you mean `stencil`", self.assign("stensil", status=2))
        self.assertFalse((self.home / "lab").exists())
        self.assertIn("cltutor assign stencil", self.cltutor("check", "stencil", status=2))
        self.assertIn("no private/assignment.json", self.grade(status=2))
        folder = self.own_template()
        for name, old, new, cause in (
                ("README.md", "${end.says}", "${end.sais}", "README.md:8: `${end.sais}`"),
                ("template.toml", 'code = "x[i] * x[j]"', "", "`product` must have the same keys"),
                ("template.toml", "x[i] * x[j]", "${operator.code}", "nested more than 8"),
                ("kernel.cl", "// END YOUR CODE", "", "do not pair up"),
                ("kernel.cl", " YOUR CODE", "", "would get the answer"),
                ("exercise.toml", "large = 4099", "large = -1", "templates/pairs/exercise.toml:"),
                ("exercise.toml", ', "traffic"]', ', "timing"]', "cannot be timed"),
                ("hidden.toml", "[3,", "[0,", "templates/pairs/hidden.toml:1"),
                ("check.cpp", "  // One", "  CHECK(y[0] < 9);  //", "no other kind of assertion")):
            with self.subTest(cause):
                text = (folder / name).read_text()
                (folder / name).write_text(text.replace(old, new))
                said = self.assign("pairs", "--course", "mine", status=2)
                (folder / name).write_text(text)
                self.assertIn(cause, said)
        self.write({"roster.csv": "ID\nana\nana\n"})
        self.assertIn("roster.csv:3", self.assign("stencil", status=2))
        self.assertFalse((self.home / "lab/students").exists())

    def test_verify_finds_a_choice_that_changes_nothing(self):
        folder = self.own_template()
        verify = ("--course", "mine", "verify", "--draws", "1", "--sample", "1")
        self.cltutor(*verify)
        with open(folder / "template.toml", "a") as file:
            file.write("[choices.colour]\nred = {}\nblue = {}\n")
        self.assertIn("the check asks for the same with colour", self.cltutor(*verify, status=1))

    def test_an_assignment_of_format_1_still_grades(self):
        shutil.copytree(ROOT / "tests/stored/assignment", self.home / "lab")
        self.grade("lab/private/answers")
        self.assertEqual(self.totals(), {"ana": "12"})
        self.cltutor("--course", "lab/students/ana", "check", "pairs",
                     "--from", "lab/private/answers/ana/pairs")


class Scoring(Assigning):
    def test_hidden_cases_stay_hidden_until_they_are_released(self):
        leaking = changed(RIGHT, "host.cpp", "// BEGIN YOUR CODE", """
            if (a.size() % 7919 == 0) throw std::runtime_error(std::to_string(a.size()));""")
        wrong = adding("get_global_size(0) % 7919 == 0 ? 0 : a[i] + b[i]")
        self.write({**below("class/a", wrong), **below("class/b", leaking),
                    **below("class/c", RIGHT),
                    "grading.toml": '[[hidden]]\nexercise = "vector-add"\ncases = [23757]\n'})
        grade = ("grade", "class", *UNTIMED, "--settings", "grading.toml", "--out", "out")
        self.cltutor(*grade)
        self.assertEqual(self.totals(), {"a": "0", "b": "0", "c": "10"})
        self.cltutor("export", "junit", "out")
        shown = {**self.tree("out/feedback"), "junit": (self.home / "junit.xml").read_bytes()}
        for name, content in shown.items():
            self.assertNotRegex(content, rb"\b23,?757\b", name)
        self.assertIn("hidden case", self.first_finding("a")["message"])
        self.assertEqual(self.first_finding("b")["code"], "crash")

        self.assertIn("0 to grade", self.cltutor(*grade, "--release-hidden"))
        for student in "ab":
            self.assertIn("23757", self.first_finding(student)["message"])

    def test_partial_credit_is_only_for_safe_work_on_the_device(self):
        on_host = changed(RIGHT, "host.cpp", "// END YOUR CODE", """lab.queue.finish();
            for (std::size_t i = 1; i < a.size(); ++i) sum[i] = a[i] + b[i];
            sum[0] = 7;""")
        answers = {"two-wrong": adding("i == 5 || i == 6 ? 0 : a[i] + b[i]"),
                   "only-small": adding("get_global_size(0) > 100000 ? 0 : a[i] + b[i]"),
                   "all-wrong": adding("a[i] - b[i]"),
                   "unsafe": adding("i == 0 ? a[get_global_size(0)] : a[i] + b[i]"),
                   "on-host": on_host, "skeleton": sources(side="exercises"), "right": RIGHT}
        for student, files in answers.items():
            self.write(below(f"class/{student}", files))
        self.write({"grading.toml": "partial_credit = true\n"})
        self.cltutor("grade", "class", *UNTIMED, "--settings", "grading.toml", "--out", "out")
        self.assertEqual(self.totals(), {**dict.fromkeys(answers, "0"), "two-wrong": "3",
                                         "only-small": "2", "right": "10"})

    def test_what_the_skeleton_achieves_earns_nothing(self):
        skeleton = sources("tiled-transpose", "exercises")
        nearly = changed(sources("tiled-transpose"), "kernel.cl", "= tile[x][y];",
                         "= row + col == 0 ? 9 : tile[x][y];")
        skeleton["kernel.cl"] += "// Edited.\n"
        self.write({**below("class/a", skeleton), **below("class/b", nearly),
                    "grading.toml": "partial_credit = true\n"})
        said = self.cltutor("grade", "class", "--exercises", "tiled-transpose", "--no-timing",
                            "--settings", "grading.toml", "--out", "out")
        self.assertIn("so that earns nothing", " ".join(said.split()))
        self.assertEqual(self.totals(), {"a": "0", "b": "2.5"})

    def test_an_exam_on_paper(self):
        self.write({"roster.csv": "ID,Name\nana,Ana\nben,Ben\ncy,Cy\ndee,Dee\n"})
        self.assign("quiz-sectors,quiz-race")
        self.assertIn("imsmanifest.xml",
                      zipfile.ZipFile(self.home / "lab/private/exam/canvas-qti.zip").namelist())
        self.assertIn("no answer in it", self.grade("lab/private/exam/answers.csv", status=2))

        def key(student, kind):
            answer = self.home / f"lab/private/answers/{student}/{kind}/answer.txt"
            return answer.read_text().strip()

        self.write({"typed.csv": f"""Midterm\n\nid;Quiz Race;QUIZ-SECTORS
ana;{key("ana", "quiz-race").upper()};{key("ana", "quiz-sectors")}
ben;;999\ncy;;4 or 8\n""", "short.csv": "ID,quiz-race\nana,a\n"})
        self.assertIn("no column `quiz-sectors`", self.grade("short.csv", status=2))
        self.grade("typed.csv", status=3)
        self.assertEqual(self.totals(), {"ana": "4", "ben": "0", "cy": "", "dee": "0"})
        self.assertNotIn("The key", str(self.json("out/feedback/ben.json")))
        self.grade("typed.csv", "--release-hidden", status=3)
        self.assertIn(f"The key is `{key('ben', 'quiz-sectors')}`",
                      str(self.json("out/feedback/ben.json")))

        self.write({"typed.csv": "ID,quiz-race,quiz-sectors\nana,,\nben,,#REF!\n"})
        self.grade("typed.csv", status=3)
        self.assertEqual(self.totals(), {"ana": "0", "ben": "", "cy": "", "dee": "0"})

    def test_an_answer_in_the_wrong_place_is_not_taken_for_none(self):
        places = {"named": "quiz-sectors/my_answer.txt", "flat": "sectors.txt",
                  "sheet": "quiz-sectors/README.md", "comment": "quiz-sectors/answer.txt"}
        self.write({"roster.csv": "\n".join(["ID", *places, "blank"])})
        self.assign("quiz-sectors,quiz-banks")
        for student in (*places, "blank"):
            shutil.copytree(self.home / f"lab/students/{student}/questions",
                            self.home / "class" / student)
        for student, place in places.items():
            file = self.home / "class" / student / place
            file.write_text((file.read_text().strip() if file.exists() else "") + " 8")
        self.grade(status=3)
        self.assertEqual(self.totals(), {**dict.fromkeys(places, ""), "blank": "0"})
        self.assertEqual({row["quiz-banks"] for row in self.rows().values()}, {"0"})


if __name__ == "__main__":
    unittest.main()
