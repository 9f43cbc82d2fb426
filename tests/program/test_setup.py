#!/usr/bin/python3
"""scripts/setup for a user with no apt, with stand-ins for conda, CMake and Ninja."""

import os
import shutil
import unittest

from support import ROOT, User

TOOLS = ("bash awk cat cksum cut dirname find flock getconf grep ln mkdir mv nproc realpath rm "
         "sort tail touch uname chmod cp readlink").split()
CONDA = """#!/bin/sh
echo "${0##*/} $*" >>calls
mkdir -p "$4/bin" "$4/etc/OpenCL/vendors" && cp tools/* "$4/bin"
"""


class WithoutRights(User):
    def setUp(self):
        super().setUp()
        for part in ("scripts", "packaging"):
            shutil.copytree(ROOT / part, self.home / part)
        self.script("tools/cmake", '#!/bin/sh\necho "cmake $*" >>calls')
        self.script("tools/ninja", "#!/bin/sh\nshift 4; echo \"$*\" >>targets; echo '[1/2] noise'\n"
                                   "cat fault && exit 1; exit 0")
        (self.home / "bin").mkdir()
        for tool in TOOLS:
            (self.home / "bin" / tool).symlink_to(shutil.which(tool))
        self.environment = {"PATH": str(self.home / "bin"), "HOME": str(self.scratch)}

    def script(self, name, text):
        self.write({name: text})
        (self.home / name).chmod(0o755)

    def setup(self, status=0):
        return self.cltutor("--yes", "--if-needed", status=status, program=("scripts/setup",))

    def calls(self):
        return (self.home / "calls").read_text().splitlines()

    def test_it_says_how_to_get_conda(self):
        self.assertIn("micromamba is one file", self.setup(status=2))
        self.assertFalse((self.scratch / ".local").exists())

    def test_it_takes_pinned_packages_once(self):
        self.script("bin/conda", CONDA)
        self.assertNotIn("noise", self.setup())
        create, configure = self.calls()
        prefix = create.split()[4]
        self.assertTrue(prefix.startswith(f"{self.scratch}/.local/share/cltutor/"))
        self.assertIn("--override-channels --channel conda-forge gxx=", create)
        self.assertEqual([each for each in create.split()[8:] if "=" not in each], ["tzdata"])
        self.assertIn(f"-DCMAKE_CXX_COMPILER={prefix}/bin/g++", configure)
        self.setup()
        shutil.rmtree(self.home / "build")
        self.setup()
        self.assertEqual(self.calls(), [create, configure, configure])
        shutil.rmtree(prefix)
        self.setup()
        self.assertEqual(self.calls()[3], create)

        self.write({"fault": "x.cpp:1: error: the cause\n"})
        self.assertRegex(self.setup(status=2), "the cause\n.*setup.log")
        self.assertIn("noise", (self.home / "build/setup.log").read_text())

    def test_each_command_builds_its_own_parts_once(self):
        self.script("bin/conda", CONDA)
        self.script("build/bin/cltutor", "#!/bin/sh\n")
        shutil.copy(ROOT / "cltutor", self.home)
        self.write(dict.fromkeys(("CMakeLists.txt", "cmake/empty", "grader/empty"), ""))
        for words in ("check", "serve", "list", "inspect -- lab", "serve", "grade",
                      "serve --workspace lab"):
            self.cltutor("--yes", *words.split(), program=("./cltutor",))
        # `cmake --install` needs every part.
        self.cltutor("--yes", "--for", "class", program=("scripts/setup",))
        self.assertEqual((self.home / "targets").read_text().splitlines(),
                         ["cltutor", "cltutor for-serve", "cltutor cltutor-class",
                          "cltutor for-serve for-lab", "learner cltutor-class"])

    def test_half_an_installation_is_made_again(self):
        self.script("bin/mamba", CONDA + "echo 'error: no network'; exit 1")
        self.assertIn("no network", self.setup(status=2))
        os.remove(self.home / "bin/mamba")
        self.script("bin/micromamba", CONDA)
        self.setup()
        self.assertEqual([each.split()[0] for each in self.calls()],
                         ["mamba", "micromamba", "cmake"])


if __name__ == "__main__":
    unittest.main()
