#!/usr/bin/env python3
"""`cltutor quiz`, the questions on the lessons' pages, and the exports."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from support import BUILD, PROGRAM, ROOT, User

sys.path.append(str(ROOT / "tests"))
from lesson_questions import PAGES, with_questions  # noqa: E402

SEED = os.environ.get("CLTUTOR_SEED", "17")


def quiz(*words):
    return subprocess.check_output([PROGRAM, "quiz", *words], text=True)


def keys_in(markdown):
    return re.findall(r"</summary>\n\n\*\*(.*)\*\*", markdown)


def kinds(*lesson):
    return [line.split()[0] for line in quiz(*lesson, "--list").splitlines()]


class Kinds(unittest.TestCase):
    def test_the_simulator_and_the_worked_answers_agree_on_varied_questions(self):
        # The program refuses to make a question on which the two differ.
        self.assertGreaterEqual(len(kinds()), 22)
        for kind in kinds():
            with self.subTest(kind):
                text = quiz(kind, "--seed", SEED, "--count", "100", "--markdown")
                asked = {each.split("<details>")[0] for each in text.split("### ")[1:]}
                self.assertGreater(len(asked), 65)
                keys = Counter(keys_in(text))
                self.assertEqual(keys.total(), 100)
                self.assertGreaterEqual(len(keys), 8)
                self.assertLess(max(keys.values()), 40)
                self.assertNotIn("a, b, c, d, e", keys)

    def test_each_lesson_shows_what_the_generator_gives(self):
        self.assertEqual(len(PAGES), 17)
        for page in PAGES:
            with self.subTest(page.parent.name):
                text = page.read_text()
                self.assertEqual(text, with_questions(page, PROGRAM),
                                 "run tests/lesson_questions.py build/bin/cltutor")
                self.assertIn(len(keys_in(text.split("<!-- quiz -->")[1])), (2, 3))

    def test_the_manual_lists_every_kind(self):
        listed = re.findall(r"^\| `(quiz-[a-z-]+)` \| ([\d, ]+) \|",
                            (ROOT / "docs/quiz.md").read_text(), re.MULTILINE)
        known = [(line.split()[0], ", ".join(str(int(n)) for n in line[22:35].split()))
                 for line in quiz("--list").splitlines()]
        self.assertCountEqual(listed, known)


class Practice(User):
    def answering(self, typed, *words):
        self.environment["CLTUTOR_WORKSPACE"] = str(self.home)
        done = subprocess.run([PROGRAM, "quiz", *words], input=typed, capture_output=True,
                              text=True, cwd=self.home, env=self.environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_keys_are_right_answers(self):
        keys = keys_in(quiz("14", "--seed", "5", "--markdown"))
        said = self.answering("\r\n".join(keys).upper(), "14", "--seed", "5")
        self.assertIn(f"{len(keys)} of {len(keys)} right", said)

    def test_wrong_skipped_and_unreadable_answers(self):
        words = ("quiz-sectors", "--seed", "5", "--count", "4")
        key = keys_in(quiz(*words, "--markdown"))[2]
        said = self.answering(f"99\n\n4 or 5\n# hm\n{key}\n", *words)
        self.assertRegex(said, r"(?s)Wrong\..*bytes apart.*Skipped\..*several numbers.*Right\.")
        self.assertRegex(said, r"(?s)Question 4 of 4.*1 of 3 right")

    def test_by_default_it_asks_new_questions_of_the_next_lesson_and_can_repeat_them(self):
        said = self.answering("\n")
        again = re.search(r"again: .* quiz (01-host-and-device .*)", said)[1].split()
        self.assertEqual(self.answering("\n", *again), said)
        self.assertGreater(len({self.answering("\n") for _ in range(3)}), 1)

    def test_the_ways_to_name_a_lesson(self):
        for name in ("07", "local", "Local Memory", "lessons/07-local-memory/"):
            self.assertEqual(kinds(name), kinds("7"))
        self.assertIn("quiz-banks", kinds("7"))
        self.assertNotIn("quiz-memory-order", kinds("7"))
        self.assertIn("could mean 04-global-memory or", self.cltutor("quiz", "memory", status=2))
        self.assertIn("quiz --list", self.cltutor("quiz", "18", status=2))
        self.assertIn("mean `quiz-banks`", self.cltutor("quiz", "quiz-bank", status=2))
        self.assertIn("--count", self.cltutor("quiz", "4", "--count", "0", status=2))

    def test_ctrl_c_ends_it_while_it_waits(self):
        with subprocess.Popen([PROGRAM, "quiz", "4"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as process:
            while not process.stdout.readline().startswith("Answer with"):
                self.assertIsNone(process.poll())
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), 130)


class Exports(unittest.TestCase):
    """Each file is read by the paths that the platform's importer takes."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run([BUILD / "bin/quiz-exports", cls.folder, b"GPUs/2 <&> \"\xe9\x01",
                        "<script>Zoë</script>", "Li & Co"], check=True)
        stored = json.loads((cls.folder / "questions.json").read_text())
        cls.pools = [[each for each in stored if each["kind"] == kind] for kind in kinds()]

    def test_papers_have_keys_only_if_asked_and_no_seed(self):
        papers, keys = ((self.folder / name).read_text() for name in ("papers.html", "keys.html"))
        self.assertEqual(papers.count("<article>"), 2)
        self.assertIn("&lt;script&gt;Zoë", papers)
        self.assertNotRegex(papers, r"<script|Key:|\) (Yes|No)\.|raw HTML omitted")
        self.assertNotRegex(keys, r"<script|184467440737|raw HTML omitted")
        self.assertEqual(re.findall("Key: (.*)</b>", keys),
                         [pool[student]["key"] for student in (0, 1) for pool in self.pools])

    def test_moodle_has_a_category_for_each_kind_and_the_keys(self):
        entries = iter(ElementTree.parse(self.folder / "moodle.xml").getroot())
        for pool in self.pools:
            path = next(entries).findtext("category/text").split("/")
            self.assertEqual(path[:2] + path[3:], ["$course$", "top", pool[0]["kind"]])
            for question in pool:
                entry = next(entries)
                self.assertIn("<p>", entry.findtext("generalfeedback/text"))
                answers = entry.findall("answer")
                shares = [float(each.get("fraction")) for each in answers]
                self.assertAlmostEqual(sum(each for each in shares if each > 0), 100, places=4)
                if entry.get("type") == "numerical":
                    self.assertEqual(answers[0].findtext("text"), question["key"])
                    self.assertEqual(float(answers[0].findtext("tolerance")) > 0,
                                     "." in question["key"])
                else:
                    right = [letter for letter, share in zip("abcdef", shares) if share > 0]
                    self.assertEqual(", ".join(right), question["key"])
                    self.assertLessEqual(set(shares), {100, 50, 33.33333, 25, -100})
        self.assertIsNone(next(entries, None))

    def test_canvas_has_a_group_for_each_kind_and_the_keys(self):
        manifest = ElementTree.parse(self.folder / "qti/imsmanifest.xml")
        test = ElementTree.parse(self.folder / "qti" / manifest.find(".//{*}file").get("href"))
        groups = test.findall("{*}assessment/{*}section/{*}section")
        idents = [item.get("ident") for item in test.findall(".//{*}item")]
        self.assertEqual(len(set(idents)), len(idents))
        for group, pool in zip(groups, self.pools, strict=True):
            self.assertEqual(group.findtext(".//{*}selection_number"), "1")
            for item, question in zip(group.findall("{*}item"), pool, strict=True):
                condition = item.find(".//{*}respcondition[@continue='No']/{*}conditionvar")
                if question["options"]:
                    labels = [each.get("ident") for each in item.findall(".//{*}response_label")]
                    right = ["abcdef"[labels.index(each.text)]
                             for each in condition.findall("{*}and/{*}varequal")]
                    self.assertEqual(", ".join(right), question["key"])
                    self.assertEqual(len(condition.findall("{*}and/{*}not")), 6 - len(right))
                else:
                    self.assertEqual(condition.findtext("{*}or/{*}varequal"), question["key"])
                    margin = float(condition.findtext(".//{*}varlte")) - float(question["key"])
                    self.assertAlmostEqual(margin, [0, 0.1, 0.01][question["decimals"]])


if __name__ == "__main__":
    unittest.main()
