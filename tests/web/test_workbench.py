#!/usr/bin/python3
"""The workbench in a real browser. With CLTUTOR_BROWSER=firefox, in that one."""

import os
import socket
import sys
import threading
import unittest
from pathlib import Path

from browser import chromium, console_errors, emulate, firefox
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "program"))
from support import BUILD, RIGHT, WRONG, below, changed, eventually, sources  # noqa: E402
from workbench import Student  # noqa: E402

IS_FIREFOX = os.environ.get("CLTUTOR_BROWSER") == "firefox"
HOSTILE = "</script><img src=x onerror=document.title=1><b>"
RACING = changed(sources("tiled-transpose"), "kernel.cl", "barrier(CLK_LOCAL_MEM_FENCE);",
                 f"// {HOSTILE}")


class Visitor(Student):
    def setUp(self):
        super().setUp()
        self.driver = self.enterContext((firefox if IS_FIREFOX else chromium)(1280, 720))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def see(self, selector, text=""):
        """Waits for an element in sight that has this text."""
        found = []

        def is_there():
            try:
                found[:] = [each for each in self.all(selector)
                            if each.is_displayed() and text in each.text]
            except StaleElementReferenceException:
                return False
            return found

        try:
            eventually(is_there, 240)
        except AssertionError:
            self.fail(f"no {selector} with {text!r} in: {self.all('body')[0].text}")
        return found[0]

    def press(self, *keys, holding=None):
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def type_at_top(self, text):
        self.see(".editor .cm-content").click()
        self.press(Keys.HOME, holding=Keys.CONTROL)
        self.press(text)

    def type_over(self, selector, *keys):
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()",
                                   self.see(selector))
        self.press(*keys)

    def assert_tidy(self):
        self.assertEqual(self.all("img[src=x], #page b:not(.bank b), article b:not(.bank b)"), [])
        self.assertLessEqual(
            self.driver.execute_script("return document.documentElement.scrollWidth"), 1280)
        if not IS_FIREFOX:
            self.assertEqual(console_errors(self.driver), [])

    def forward(self, port):
        """Another port that leads to this one, as ssh -L makes it."""
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))

        def pump(source, target):
            try:
                while data := source.recv(65536):
                    target.sendall(data)
                target.shutdown(socket.SHUT_WR)
            except OSError:
                pass

        def relay(near):
            with near, socket.create_connection(("127.0.0.1", port)) as far:
                threading.Thread(target=pump, args=(near, far), daemon=True).start()
                pump(far, near)

        def accept():
            while True:
                threading.Thread(target=relay, args=(listener.accept()[0],), daemon=True).start()

        threading.Thread(target=accept, daemon=True).start()
        return listener.getsockname()[1]


class Loop(Visitor):
    def test_an_exercise_behind_a_prefix_and_a_forwarded_port(self):
        server = self.serve()
        self.driver.get(f"http://localhost:{self.forward(server.port)}/some/prefix/{server.token}")
        self.see(".welcome", "0 of 88 done")
        self.see("[data-exercise=vector-add] a").click()
        self.see(".text", "Your task")
        self.see(".verdict", "Not passed")

        self.see("[data-tab=task]").click()
        self.press(Keys.RIGHT)
        self.see("button", "Show a hint").click()
        self.see("button", "stronger")
        self.assertEqual(len(self.all(".hint")), 1)
        self.see("[data-tab=solution]").click()
        self.assertEqual(self.all("[aria-label=Solution] pre"), [])
        self.see("button", "Show the solution").click()
        self.see(".text pre", "a[i] + b[i]")

        self.write(below("work/vector-add", RIGHT))
        self.see(".verdict", "Passed: 10 of 10")
        self.see("[data-tab='kernel.cl']").click()
        self.type_at_top(f"#error {HOSTILE}\n")
        self.press("s", holding=Keys.CONTROL)
        self.see(".finding", HOSTILE)
        self.see(".cm-lintRange-error", "#error")
        self.see(".finding summary").click()
        self.see(".finding .prose h2")

        self.see("button", "Reset").click()
        self.driver.switch_to.alert.accept()
        self.see(".notices", "backups")
        self.assertIn(HOSTILE, next(self.home.glob("work/backups/*/kernel.cl")).read_text())
        self.assertNotIn("#error", self.see(".editor").text)

        self.see("a", "Quiz").click()
        self.see(".question input").send_keys("a few", Keys.ENTER)
        self.see(".reply", "cannot be marked")
        self.see(".question input").clear()
        self.see(".question input").send_keys(Keys.ENTER)
        self.see(".reply", "The answer is")
        self.assert_tidy()

    def test_no_keystroke_is_lost(self):
        server = self.serve()
        kernel = self.home / "work/first-kernel/kernel.cl"
        original = kernel.read_text()
        self.driver.get(f"{server.address}#/exercise/first-kernel")
        self.type_at_top("// one\n")
        self.driver.refresh()
        self.see(".editor", "// one")
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        self.driver.get(f"{server.address}#/exercise/first-kernel")
        self.type_at_top("// two\n")
        self.driver.switch_to.window(first)
        self.see(".editor", "// two\n// one")
        self.assertEqual(kernel.read_text(), original)

        kernel.write_text("// outside\n" + original)
        self.see(".conflict summary").click()
        self.see(".conflict .cm-deletedChunk", "outside")
        self.press("s", holding=Keys.CONTROL)
        self.see(".notices", "Nothing is saved until")
        self.see("button", "Keep mine").click()
        self.see(".notices", "backups")
        self.assertEqual(kernel.read_text(), "// two\n// one\n" + original)

        self.type_at_top("// three\n")
        kernel.write_text("// again\n" + original)
        self.see("button", "Take the disk's").click()
        self.see(".editor", "// again")
        kept = sorted(file.read_text()[:8] for file in self.home.glob("work/backups/*/kernel.cl"))
        self.assertEqual(kept, ["// outsi", "// three"])

        header = kernel.with_name("own.h")
        header.write_text("// here\n")
        self.see("[data-tab='own.h']").click()
        self.type_at_top("// gone\n")
        header.unlink()
        self.driver.refresh()
        self.see(".editor", "// gone")
        self.see("[data-tab='kernel.cl']").click()

        server.process.kill()
        self.see("#trouble", "does not answer")
        self.type_at_top("// four\n")
        self.driver.get(f"{self.serve().address}#/exercise/first-kernel")
        self.see("[data-tab='kernel.cl']").click()
        self.see(".editor", "// four\n// again")
        self.see("button", "Save and check").click()
        eventually(lambda: kernel.read_text() == "// four\n// again\n" + original)
        for handle in self.driver.window_handles:
            self.driver.switch_to.window(handle)
            self.see("[data-tab='kernel.cl']").click()
            self.see(".editor", "// four\n// again")
        self.assertEqual(header.read_text(), "// gone\n// here\n")


class Picture(Visitor):
    def step_through_the_race(self):
        self.see(".meeting", "Work-item (0, 0) stores tile[8][0] at line 17, and work-item (8, 0)")
        self.see(".sentence", "Warp 0, line 26: 32 lanes load")
        self.see(".listing .current", "tile[x][y]")
        self.see(".request", "32 passes")
        self.see(".variables", "cols = 70")
        self.see(".variables", "x = 8")
        self.assertEqual(len(self.all(".cell button")), 2)
        shapes = [each.get_attribute("value") for each in self.all(".array input")]
        self.assertEqual(shapes, ["32", "70", "37"])
        self.see("button", "To the other access").click()
        self.see(".sentence", "line 17: 32 lanes store between tile[8][0] and tile[8][31]")
        self.press(Keys.LEFT)
        self.see(".sentence", "32 lanes load between in[560] and in[591]")
        self.see(".request", "4 sectors")
        self.see(".cell", "is undefined")
        self.press(Keys.LEFT, holding=Keys.SHIFT)
        self.see(".sentence", "line 16")
        self.see("[data-tab=host]").click()
        self.assertEqual([each.text for each in self.all(".command")][-2:],
                         ["2: launch transpose", "3: read out"])
        self.see("[data-tab=kernel]").click()

    def test_findings_open_at_their_moments(self):
        server = self.serve()
        self.write({**below("work/tiled-transpose", RACING), **below("work/vector-add", WRONG)})
        self.driver.get(f"{server.address}#/exercise/tiled-transpose")
        self.see(".verdict", "Not passed")
        self.see("[data-code=data-race] .watch").click()
        self.step_through_the_race()

        self.write(below("work/tiled-transpose", sources("tiled-transpose")))
        self.see(".verdict", "Passed")
        self.see("[name=run]").send_keys("rows = 37")
        self.see(".groups", "of 3 x 2")
        self.type_over("[name=group]", "2", Keys.TAB)
        self.see(".sentence", "6 lanes load between in[64] and in[69]. 26 lanes sit out.")
        self.assertEqual(len(self.all(".lanes .sits-out")), 26)
        self.see("[aria-label='Next barrier']").click()
        self.see(".sentence", "256 of 256 work-items have come to a barrier")
        self.see("[name=warp]").send_keys("3")
        self.see("[aria-label='Next access']").click()
        self.see(".sentence", "Warp 3")
        self.see("[data-tab=code]").click()
        self.see(".counts .changed", "Barriers")

        self.driver.get(f"{server.address}#/exercise/vector-add")
        self.see(".verdict", "Not passed")
        self.see("[data-code=wrong-result] .watch").click()
        self.see(".meeting", "Work-item 0 stores sum[0]")
        self.assert_tidy()

    def test_a_lessons_example_in_the_playground(self):
        self.driver.get(f"{self.serve().address}#/read/lessons/04-global-memory/README.md")
        self.see("[data-figure] svg")
        self.see(".prose table", "__constant")
        eventually(lambda: self.all(".prose img")[0].get_property("naturalWidth") > 0)
        self.see(".offer a").click()
        self.see(".verdict", "No error found")
        self.type_over("[name=peaks]", "60", Keys.ENTER)
        self.see("[data-code=out-of-bounds] .watch").click()
        self.see(".meeting", "Work-item 60 stores peaks[60] at line 13, past the end")
        self.see(".sentence", "4 lanes store between peaks[60] and peaks[63], out of bounds")

        self.see("[data-tab=code]").click()
        self.see(".editor .cm-content").click()
        self.press("a", holding=Keys.CONTROL)
        self.press("kernel void k(global int* o) {\nint i = 5;\n"
                   "for (int i = 0; i < 3; ++i) o[get_global_id(0)] = i;\no[64] = i;\n}")
        self.press(Keys.ENTER, holding=Keys.CONTROL)
        self.see("[data-code=out-of-bounds] .watch").click()
        self.see(".variables", "i = 5")
        self.press(Keys.LEFT)
        self.see(".variables", "i = 2")

        def paper():
            return self.all("body")[0].value_of_css_property("background-color")

        if not IS_FIREFOX:
            light = paper()
            emulate(self.driver, 1280, 720, dark=True)
            self.assertNotEqual(paper(), light)
        self.assert_tidy()

    def test_reports_hold_the_viewer(self):
        def visit(page):
            self.assertLessEqual((self.home / page).stat().st_size, 2_000_000)
            self.driver.get((self.home / page).as_uri())
            self.see("[data-sight]").click()

        self.write(below("racing", RACING))
        self.cltutor("check", "tiled-transpose", "--from", "racing", "--html", "race.html",
                     status=1)
        visit("race.html")
        self.step_through_the_race()
        self.assertEqual(self.all("[name=launch]"), [])
        self.assert_tidy()

        said = self.cltutor("inspect", "--html", "any.html", "--", BUILD / "bin/careless-program",
                            status=1)
        self.assertEqual(said.count("spoken once"), 1)
        self.assertIn("the sum is 1025", said)
        visit("any.html")
        self.see(".meeting", "Work-item 63 loads data[64]")
        self.see(".listing .current", "data[i + 1]")
        self.see(".viewer .sight", "unordered-commands").click()
        self.see(".meeting", "Nothing makes command 4: read")
        self.assertEqual(len(self.all(".edge.missing")), 1)
        self.see(".sentence", "runs beside 3: launch")
        self.assert_tidy()


if __name__ == "__main__":
    unittest.main()
