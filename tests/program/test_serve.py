#!/usr/bin/python3
"""The workbench's server: whom it answers, the student's files, checks and recordings."""

import base64
import json
import os
import socket
import struct
import unittest

from support import ROOT, RIGHT, WRONG, changed, eventually, processes_with, sources
from workbench import Student

TRANSPOSE = sources("tiled-transpose")
ENDLESS = changed(RIGHT, "host.cpp", "// BEGIN YOUR CODE", "for (volatile int i = 0;;) i = 0;")


def save(server, exercise, files):
    present = {each["name"]: each["version"]
               for each in server.call("state", exercise=exercise, since=1)["files"]}
    edits = [{"name": name, "text": text, "base": present[name]} for name, text in files.items()]
    assert server.call("save", exercise=exercise, files=edits) == {"conflicts": []}
    return server.call("state", exercise=exercise, since=1)["check"]["number"]


def until_built(server):
    next(each for each in server.states("vector-add")
         if each["check"]["stages"][0]["status"] == "pass")


def numbers(entry, code, key="values"):
    return [each for each, in struct.iter_unpack(code, base64.b64decode(entry[key]))]


def steps(recording, kind):
    return [each for each in recording["steps"] if each["kind"] == kind]


class Guards(Student):
    def test_whom_it_answers(self):
        server = self.serve("--allow-host", "hub.example.edu")
        home, api = f"/{server.token}/", f"/{server.token}/api/reset"
        reset = json.dumps({"exercise": "vector-add"})
        self.write({"work/vector-add/kernel.cl": "mine"})
        for path, options in [("/api/reset", {}), (f"/{server.token[:-1]}/api/reset", {}),
                              (api, {"Host": "rebound.example.org"}),
                              (api, {"Origin": "http://127.0.0.1:1"}), (api, {"Origin": "null"}),
                              (api, {"Sec_Fetch_Site": "cross-site"})]:
            status, text, _ = server.ask(path, reset, **options)
            self.assertEqual(status, 403, (path, options))
            self.assertNotIn(server.token, text)
        self.assertEqual(server.ask(api, reset, Content_Type="text/plain")[0], 415)
        self.assertEqual(server.ask(api, reset, Content_Encoding="gzip")[0], 411)
        self.assertEqual(server.ask(api)[0], 404)
        self.assertEqual(server.ask(api, "[" * 5000)[0], 422)
        self.assertEqual(server.ask(api, "{}")[0], 400)
        self.assertEqual(server.ask(api, " " * (17 << 20))[0], 413)
        self.assertEqual((self.home / "work/vector-add/kernel.cl").read_text(), "mine")

        status, page, headers = server.ask(f"/user/ana/proxy{home}", Host="hub.example.edu")
        self.assertEqual((status, "workbench.js" in page), (200, True))
        self.assertIn("default-src 'self'", headers["Content-Security-Policy"])
        self.assertIsNone(headers["Set-Cookie"])
        self.assertEqual(server.ask(home[:-1])[2]["Location"], f"{server.token}/")
        self.assertEqual(server.ask(home, Host="localhost:9")[0], 200)
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", server.port)).close()
        self.assertIn("is taken", self.cltutor("--workspace", "work", "serve", "--no-browser",
                                               "--port", str(server.port), status=2))

    def test_which_files_it_serves(self):
        self.write({"private.md": "diary", "private.cl": "diary", "course/lessons/own.md": "mine"})
        (self.home / "course/lessons/link.md").symlink_to(self.home / "private.md")
        (self.home / "course/docs").symlink_to(self.home)
        for side in ("exercises", "solutions"):
            (self.home / "course" / side).symlink_to(ROOT / side)
        self.environment["CLTUTOR_COURSE"] = str(self.home / "course")
        server = self.serve()
        self.assertEqual(server.ask(f"/{server.token}/files/lessons/own.md")[:2], (200, "mine"))
        for path in ["files/lessons/link.md", "files/docs/private.md", "files/../private.md",
                     "files/lessons/../../private.md", "files/lessons/%2e%2e/%2e%2e/private.md",
                     "files/lessons/own.md%00.png", "../site/theme/header.html", "/etc/passwd",
                     f"files/lessons/{ROOT}/README.md", "figures/../theme/frame.js", "files/",
                     "files/solutions/01-host-and-device/vector-add/kernel.cl"]:
            self.assertEqual(server.ask(f"/{server.token}/{path}")[0], 404, path)

        for name in ["../x.h", "/tmp/x.h", "README.md", ".x.h", "a\0.h"]:
            for action in ("save", "keep"):
                server.call(action, 422, exercise="vector-add", files=[{"name": name, "text": ""}])
        kernel = self.home / "work/vector-add/kernel.cl"
        kernel.unlink()
        kernel.symlink_to(self.home / "private.cl")
        state = server.checked("vector-add")
        self.assertIn("outside the workspace", state["check"]["problem"])
        self.assertNotIn("diary", json.dumps(state))
        server.call("save", 422, exercise="vector-add", files=[{"name": "kernel.cl", "text": "x"}])
        self.assertEqual((self.home / "private.cl").read_text(), "diary")

    def test_the_browser_gets_no_token_on_its_command_line(self):
        self.write({"browser": '#!/bin/sh\necho "$@" >seen.tmp; mv seen.tmp seen\n'})
        (self.home / "browser").chmod(0o755)
        self.environment["BROWSER"] = str(self.home / "browser")
        address = self.start("--workspace", "work", "serve").stdout.readline().strip()
        eventually((self.home / "seen").exists)
        page = self.home / (self.home / "seen").read_text().strip()
        self.assertIn(address, page.read_text())
        self.assertEqual(page.stat().st_mode & 0o077, 0)


class Work(Student):
    def test_saving_and_checking(self):
        server = self.serve()
        kernel = self.home / "work/vector-add/kernel.cl"
        self.assertEqual(server.checked("vector-add")["check"]["verdict"], "fail")
        self.assertNotIn("failing", self.cltutor("--workspace", "work", "list"))

        save(server, "vector-add", ENDLESS)
        until_built(server)
        number = save(server, "vector-add", WRONG)
        check = server.checked("vector-add")["check"]
        self.assertEqual((check["number"], check["sources"]), (number, WRONG))
        self.assertEqual([each["code"] for each in check["findings"]], ["wrong-result"])
        self.assertIn("failing", self.cltutor("--workspace", "work", "list"))

        stale = server.call("state", exercise="vector-add", since=1)["files"][1]
        kernel.write_bytes(RIGHT["kernel.cl"].replace("\n", "\r\n").encode())
        self.assertEqual(server.checked("vector-add", number)["check"]["verdict"], "pass")
        self.assertIn("1 of", self.cltutor("--workspace", "work", "list"))
        edits = [{"name": "new.h", "text": "", "base": ""},
                 {"name": "kernel.cl", "text": "late", "base": stale["version"]}]
        self.assertEqual(server.call("save", exercise="vector-add", files=edits),
                         {"conflicts": ["kernel.cl"]})
        self.assertFalse((kernel.parent / "new.h").exists())
        save(server, "vector-add", {"kernel.cl": "// é\n"})
        self.assertEqual(kernel.read_bytes(), "// é\r\n".encode())

        kernel.write_bytes("// é\n".encode("latin-1"))
        self.assertIn("not UTF-8", server.call("save", 422, exercise="vector-add", files=edits[1:]))
        backup = server.call("reset", exercise="vector-add")["backup"]
        self.assertEqual((self.home / backup / "kernel.cl").read_bytes(), b"// \xe9\n")

        save(server, "vector-add", ENDLESS)
        until_built(server)
        server.process.terminate()
        self.assertEqual(server.process.wait(), 0)
        self.assertEqual((processes_with(str(self.tmp)), os.listdir(self.tmp)), ([], []))
        again = self.serve()
        self.assertEqual(again.port, server.port)
        self.assertNotEqual(again.token, server.token)

    def test_a_projects_report_is_among_its_files(self):
        server = self.serve()
        save(server, "k-means", {"REPORT.md": "Mine.\n"})
        self.assertEqual((self.home / "work/k-means/REPORT.md").read_text(), "Mine.\n")

    def test_any_group_of_a_check(self):
        server = self.serve()
        server.checked("tiled-transpose")
        check = server.checked("tiled-transpose", save(server, "tiled-transpose", TRANSPOSE) - 1)
        number, runs = check["check"]["number"], check["check"]["overview"]["runs"]
        before, now = ({row["title"]: row["value"] for row in check[key]}
                       for key in ("earlier_counts", "counts"))
        self.assertEqual(before["Sectors stored"], 8 * now["Sectors stored"])
        self.assertEqual(runs[0]["sizes"], [37, 70])

        # The last group has 5 rows and 6 columns of the matrix.
        wish = {"exercise": "tiled-transpose", "number": number, "run": 0, "launch": 1, "tick": 0}
        recording = server.recording(**wish, group=5)
        names = [array["name"] for array in recording["arrays"]]
        matrix = numbers(recording["arrays"][names.index("in")], "f", "content")
        stored = {}
        for each in steps(recording, "store"):
            for at, value in enumerate(numbers(each, "f") if names[each["array"]] == "out" else []):
                stored[(each["offsets"][0] + at * each["stride"]) // 4] = value
        self.assertEqual(stored, {col * 37 + row: matrix[row * 70 + col]
                                  for row in range(32, 37) for col in range(64, 70)})
        self.assertEqual(len(steps(recording, "meet")), 1)
        self.assertEqual({each.get("warp") for each in server.recording(
            **wish, group=0, warp=3)["steps"]}, {3, None})
        server.call("footage", 204, **{**wish, "number": number - 1}, group=0)


class Playground(Student):
    def moment(self, server, body, code, **fields):
        outcome = server.experiment(
            "__kernel void k(__global const int* in, __global int* out, int n) {\n"
            f"const int i = get_global_id(0);\n{body}\n}}", **fields)
        [sight] = [at for at, each in enumerate(outcome["overview"]["sights"])
                   if each["code"] == code]
        recording = server.recording(number=outcome["number"], sight=sight)
        moment = recording["moment"]
        here = [each for each in recording["steps"]
                if each["tick"] == moment["tick"] and each["kind"] != "assign"]
        return recording, moment, here

    def test_findings_have_their_moments(self):
        server = self.serve()
        recording, moment, here = self.moment(server, "out[i] = in[i + 1];", "out-of-bounds")
        self.assertEqual((recording["group"], moment["item"], moment["cell"]),
                         (1, 31, {"array": 0, "byte": 256}))
        self.assertEqual([(each["lanes"], each.get("is_refused")) for each in here],
                         [("80000000", True), ("7fffffff", None)])

        _, moment, _ = self.moment(server, "if (i == 5) out[9] = 1;\nif (i == 40) out[i] = out[9];",
                                   "data-race")
        self.assertEqual((moment["item"], moment["cell"]["byte"], moment["line"]), (8, 36, 4))
        self.assertEqual([moment["rival"][key] for key in ("group", "id", "kind", "line")],
                         [0, "5", "store", 3])

        # The first write is ordered by the barrier, and so is no rival.
        _, moment, _ = self.moment(
            server, "__local int x;\nfor (int t = 0; t < 2; ++t) {\nif (i == 7 * t + 1) x = t;\n"
            "if (t == 0) barrier(CLK_LOCAL_MEM_FENCE);\n}\nif (i == 50) out[0] = x;",
            "data-race", local="64")
        self.assertEqual((moment["item"], moment["rival"]["id"]), (50, "8"))

        _, moment, here = self.moment(server, "out[i] = in[i * 8];", "uncoalesced",
                                      global_="4096", arguments={"in": "32768 ramp"})
        self.assertEqual((here[0]["cost"], numbers(here[0], "i")[:3]), ([32, 128], [0, 8, 16]))
        _, _, here = self.moment(server, "if (i < 9) barrier(CLK_LOCAL_MEM_FENCE);",
                                 "barrier-divergence")
        self.assertIn("end", [each["kind"] for each in here])
        self.moment(server, "while (atomic_add(out, 0) == 0) {}", "deadlock")

    def test_a_long_group_is_recorded_in_stretches(self):
        recording, moment, here = self.moment(
            self.serve(), "const float half_of = i / 2.0f;\n"
            "for (int t = 0; t <= n; ++t) out[i] += in[t] + half_of;", "out-of-bounds",
            arguments={"in": "30000 ones", "n": "30000"})
        self.assertFalse(recording["from_start"])
        self.assertTrue(here[0]["is_refused"])
        held = {recording["variables"][str(each["variable"])]["name"]: each
                for each in recording["earlier"]}
        self.assertEqual(numbers(held["half_of"], "f")[:3], [0, 0.5, 1])
        self.assertEqual(numbers(steps(recording, "store")[-1], "i")[0] // 100, 300)

    def test_mistakes_in_the_form(self):
        server = self.serve()
        source = ('__kernel void a(void) {}\n__kernel void b(__global half* h, float2 f, uint n) {'
                  'if (get_global_id(0) == 0) printf("%g %v2g %u", vload_half(1, h), f, n); }')
        outcome = server.experiment(source, kernel="b", arguments={"h": "2 = 0, -2.5", "f": "3 4"})
        self.assertEqual((outcome["kernels"], outcome["printed"].strip()),
                         (["a", "b"], "-2.5 3,4 64"))
        for arguments, words in [({"n": "1.5"}, "whole numbers"), ({"f": "1,2,3"}, "2 numbers"),
                                 ({"n": "-1"}, "from 0 to"), ({"h": "many"}, "is no size")]:
            self.assertIn(words, server.experiment(source, kernel="b",
                                                   arguments=arguments)["problem"])
        self.assertIn("Group size", server.experiment(source, 422, local="8, 8"))
        self.assertIn("at most", server.experiment(source, 422, global_="2048 x 2048", local=""))
        self.assertIn("no function", server.experiment("")["problem"])
        for fields, code in [({"local": "48"}, "api-error"), ({"options": "-x"}, "api-error"),
                             ({"source": "\n__kernel void a( {"}, "kernel-build-error")]:
            [finding] = server.experiment(**{"source": source, **fields})["findings"]
            self.assertEqual(finding["code"], code)
        self.assertEqual((finding["file"], finding["line"]), ("kernel.cl", 2))


if __name__ == "__main__":
    unittest.main()
