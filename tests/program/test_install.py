#!/usr/bin/env python3
"""The packages, as an ordinary user gets them: read-only, and with the checkout out of sight."""

import re
import subprocess
import unittest

from support import BUILD, IS_ROOT, NOBODY, RIGHT, ROOT, UNTIMED, User, below
from workbench import Server


class Installed(User):
    def test_the_packages(self):
        subprocess.run(["cpack", "-B", self.scratch], cwd=BUILD, check=True, capture_output=True)
        [deb] = self.scratch.glob("*.deb")
        [tarball] = self.scratch.glob("*.tar.gz")
        depends = subprocess.check_output(["dpkg-deb", "--field", deb, "Depends"], text=True)
        self.assertRegex(depends, r"catch2.*opencl-clhpp-headers.*libfmt")
        self.assertIn("./usr/bin/cltutor\n",
                      subprocess.check_output(["dpkg-deb", "--contents", deb], text=True))
        prefix = self.scratch / "a prefix"
        prefix.mkdir()
        subprocess.run(["tar", "xf", tarball, "-C", prefix, "--strip-components=1"], check=True)

        self.write(below("class/a", RIGHT))
        if IS_ROOT:
            subprocess.run(["chown", "-R", "65534", self.home], check=True)
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.home)}
        # Only root can hide the checkout and still leave the user room for namespaces.
        hide = 'mount -t tmpfs none "$0" && mount --bind -o ro "$1" "$1" && shift && exec "$@"'
        as_user = ("unshare", "--mount", "sh", "-c", hide, ROOT, prefix, *NOBODY) if IS_ROOT else ()
        program = (*as_user, prefix / "bin/cltutor")

        self.cltutor("init", "work", program=program)
        [entry] = [each for each in self.json("work/compile_commands.json")
                   if each["file"].endswith("/vector-add/host.cpp")]
        self.assertIn(str(prefix), " ".join(entry["arguments"]))
        subprocess.run([*entry["arguments"], "-fsyntax-only"], cwd=entry["directory"], check=True)
        self.assertIn("error[wrong-result]", self.cltutor("--workspace", "work", "check",
                                                          "vector-add", program=program, status=1))
        self.assertIn("Hint 1", self.cltutor("hint", program=program))
        self.assertIn("## Fix", self.cltutor("explain", "data-race", program=program))

        server = Server(self.start("--workspace", "work", "serve", "--no-browser", program=program))
        for file in ("", "built/libraries.js", "figures/kit.js", "files/docs/workbench.md"):
            self.assertEqual(server.ask(f"/{server.token}/{file}")[0], 200, file)
        self.assertEqual(server.checked("vector-add")["check"]["verdict"], "fail")
        self.assertEqual(server.experiment("__kernel void k(void) {}")["kernels"], ["k"])
        self.assertEqual(list(prefix.rglob("node_modules")), [])

        grade = ("grade", "class", *UNTIMED, "--out")
        self.assertIn("sandbox: bubblewrap", self.cltutor(*grade, "out", program=program))
        self.assertEqual(self.totals(), {"a": "10"})
        self.without_namespaces()
        self.assertIn("--no-sandbox", self.cltutor(*grade, "other", program=program, status=2))

    def test_the_man_page_and_the_completion_know_every_command(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.cltutor("--help"), re.MULTILINE)
        self.assertIn("grade", commands)
        page = (ROOT / "packaging/cltutor.1").read_text()
        self.assertEqual(set(re.findall(r"^\.TP\n\.B ([a-z]+)", page, re.MULTILINE)), set(commands))

        def complete(*words):
            script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                      '_cltutor "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
            return self.cltutor(*words, program=("bash", "-c", script,
                                                 ROOT / "packaging/cltutor.bash",
                                                 BUILD / "bin/cltutor")).split()

        self.assertEqual(complete(""), commands)
        self.assertEqual(complete("check", "tiled-t"), ["tiled-transpose"])
        self.assertEqual(complete("grade", "--ros"), ["--roster"])
        self.assertEqual(complete("explain", "data"), ["data-race"])


if __name__ == "__main__":
    unittest.main()
