#!/usr/bin/python3
"""Each kernel of the lessons opens in the playground, and does something there."""

import re
import unittest

from support import ROOT
from workbench import Student

# This has instructions of NVIDIA's own, which the simulator cannot run.
LEFT_OUT = {"13-sub-groups/ptx.cl"}


class Examples(Student):
    def test_examples(self):
        server = self.serve()
        offered, present = set(), set()
        for lesson in server.call("course")["lessons"]:
            for example in lesson["examples"]:
                name = f"{lesson['id']}/{example.pop('file')}"
                offered.add((name, example["kernel"]))
                with self.subTest(file=name, kernel=example["kernel"]):
                    outcome = server.experiment((ROOT / "lessons" / name).read_text(), **example)
                    present |= {(name, kernel) for kernel in outcome["kernels"]}
                    self.assertEqual(outcome["problem"], "")
                    errors = [each for each in outcome["findings"] if each["severity"] == "error"]
                    self.assertEqual(errors[0]["code"] if errors else "", example["finding"],
                                     errors)
                    self.assertEqual(outcome["kernel"], example["kernel"])
                    self.assertNotEqual(outcome["verdict"], "incomplete", outcome["stages"])
                    if example["arguments"]:
                        self.assertTrue(any(row["value"] for row in outcome["counts"][:6]))
        self.assertEqual(offered, present)
        files = {str(file.relative_to(ROOT / "lessons")) for file in ROOT.glob("lessons/*/*.cl")
                 if re.search(r"\b(__)?kernel\b", file.read_text())}
        self.assertEqual(files - LEFT_OUT - {name for name, _ in offered}, set())


if __name__ == "__main__":
    unittest.main()
