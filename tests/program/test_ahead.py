#!/usr/bin/python3
"""`timing` warms up beside the other stages, which changes neither a verdict nor a measurement."""

import os
import shutil
import unittest

from support import BUILD, PROGRAM, User, below, doing, eventually, processes_with

# Only the timed process has this variable.
PROLOGUE = """const bool is_timed = std::getenv("MALLOC_MMAP_THRESHOLD_") != nullptr;
  const char* const log = std::getenv("CALLS");
  const bool was_timed = [&] {
    for (std::ifstream calls(log); calls;) { if (calls.get() == 't') return true; }
    return false;
  }();
  std::ofstream(log, std::ios::app) << (is_timed ? 't' : 'u');
"""

# It does its work only as long as the process that has listed the devices keeps the driver awake.
WHILE_LISTER_LIVES = """std::string lister;
  std::ifstream(log + std::string("-lister")) >> lister;
  if (access(lister.c_str(), F_OK) != 0) return;"""

# Lists the first device as a discrete GPU. All else is the real program's.
PROBE = """#!/usr/bin/python3
import json, os, socket, subprocess, sys
real = "%s"
if sys.argv[1:] != ["devices"]:
    os.execv(real, [real, *sys.argv[1:]])
grader = os.fdopen(os.dup(3), "w", 1)
ours, theirs = socket.socketpair()
os.dup2(theirs.fileno(), 3)
lister = subprocess.Popen([real, "devices"], pass_fds=[3])
kind, device = json.loads(ours.makefile().readline())
device[1], device[4], device[8] = "Pretended GPU", 2, 0  # Name, class and cache.
open(os.environ["CALLS"] + "-lister", "w").write(f"/proc/{lister.pid}/exe")
print(json.dumps([kind, device]), "[6,[]]", sep="\\n", file=grader)
lister.wait()
"""


class Ahead(User):
    program = PROGRAM

    def check(self, statements):
        self.environment.update(CALLS=str(self.home / "calls"), CLTUTOR_NO_RESIDENT="1")
        self.write({"calls": "", **below("mine", doing(PROLOGUE + statements,
                                                       ("cstdlib", "fstream", "unistd.h")))})
        self.output = self.start("check", "vector-add", "--from", "mine", "--json", "report.json",
                                 program=(self.program,)).communicate()[0]
        report = self.json("report.json")
        errors = [each["code"] for each in report["findings"] if each["severity"] == "error"]
        return errors, (self.home / "calls").read_text()

    def test_only_the_warm_up_runs_beside_other_stages(self):
        errors, calls = self.check("if (!is_timed) usleep(30000);")
        self.assertEqual(errors, [])
        self.assertLessEqual(calls.rstrip("t").count("t"), 2, calls)

    def test_a_gpus_processes_start_earlier_still(self):
        parts = self.scratch / "prefix/lib/cltutor"
        parts.mkdir(parents=True)
        for part in (BUILD / "lib/cltutor").iterdir():
            (parts / part.name).symlink_to(part)
        probe = parts / "cltutor-probe"
        probe.unlink()
        probe.write_text(PROBE % (BUILD / "lib/cltutor/cltutor-probe"))
        probe.chmod(0o755)
        (self.scratch / "prefix/bin").mkdir()
        self.program = shutil.copy(PROGRAM, self.scratch / "prefix/bin")
        self.test_a_failure_elsewhere_ends_the_warm_up()
        self.assertIn("Pretended GPU", self.output)
        calls = self.check("if (!is_timed) usleep(30000);")[1]
        self.assertLessEqual(calls.rstrip("t").count("t"), 2, calls)
        self.assertRegex(self.output, r"results +pass")
        self.assertEqual(self.check(WHILE_LISTER_LIVES)[0], [])

    def test_an_unknown_device_does_not_wait_for_the_compiler(self):
        os.mkfifo(self.home / "endless.hpp")
        self.environment.update(CALLS=str(self.home / "calls"))
        self.write(below("mine", doing("", (self.home / "endless.hpp",))))
        check = self.start("check", "vector-add", "--from", "mine", "--device", "nothing")
        self.assertIn("no device matches `nothing`", check.communicate(timeout=60)[0])
        eventually(lambda: not processes_with(f"CALLS={self.home}"), 60)

    def test_what_goes_wrong_only_in_the_warm_up_counts(self):
        for fault, code in (("return;", "wrong-result"), ("std::abort();", "crash")):
            errors, calls = self.check(f"if (is_timed && !was_timed) {fault}")
            if "t" not in calls:
                self.skipTest("the machine is too busy for the probes to show the shape")
            self.assertEqual(errors, [code])

    def test_a_failure_elsewhere_ends_the_warm_up(self):
        errors, calls = self.check("if (is_timed) pause();\n"
                                   "  if (sum.size() == 1000003) { usleep(500000); return; }")
        self.assertEqual(errors, ["wrong-result"])
        self.assertLessEqual(calls.count("t"), 1)
        eventually(lambda: not processes_with(f"CALLS={self.home}"), 60)


if __name__ == "__main__":
    unittest.main()
