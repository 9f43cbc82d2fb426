#!/usr/bin/python3
"""The compiler that stays between checks changes no verdict, whatever becomes of it."""

import os
import shutil
import signal
import unittest

from support import RIGHT, WRONG, User, below, changed, eventually, processes_with


class Resident(User):
    def check(self, files, status):
        self.write(below("mine", files))
        return self.cltutor("check", "vector-add", "--from", "mine", "--stages", "results",
                            status=status)

    def test_between_checks(self):
        cache = self.scratch / "cache"
        self.environment["CLTUTOR_CACHE"] = str(cache)

        def residents():
            return processes_with(f"TMPDIR={cache}/residents")

        self.check(RIGHT, 3)
        [first] = residents()
        # A driver that had to build it again would have kept a second program.
        self.assertEqual([len(list(each.rglob("program.bc"))) for each in cache.glob("kernels/*/")
                          if list(each.rglob("add"))], [1])
        self.assertIn("wrong-result", self.check(WRONG, 1))
        self.assertIn("kernel.cl:", self.check(changed(RIGHT, "kernel.cl", "b[i]", "oops"), 1))
        self.assertEqual(residents(), [first])

        os.kill(first, signal.SIGKILL)
        eventually(lambda: not residents())
        self.check(changed(RIGHT, "kernel.cl", "a[i] + b[i]", "b[i] + a[i]"), 3)
        self.assertEqual(len(residents()), 1)
        shutil.rmtree(cache / "residents")
        eventually(lambda: not residents())
        self.environment["CLTUTOR_NO_RESIDENT"] = "1"
        self.check(changed(RIGHT, "kernel.cl", "a[i] + b[i]", "(a[i] + b[i])"), 3)
        self.assertEqual(residents(), [])


if __name__ == "__main__":
    unittest.main()
