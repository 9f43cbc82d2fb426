#!/usr/bin/python3
"""The student's report and the class's pages, in a real browser."""

import sys
import unittest
from pathlib import Path

from browser import chromium, console_errors, emulate

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "program"))
from support import RIGHT, UNTIMED, WRONG, User, below, changed, sources  # noqa: E402


class Reports(User):
    def test_pages(self):
        hostile = changed(WRONG, "kernel.cl", "// END", "// </td><script>alert(1)</script> END")
        self.write(below("class/<b>", changed(hostile, "kernel.cl", "sum[i] = a[i] - b[i];",
                                              "if (i % 3) sum[i] = a[i] + b[i];")))
        self.write(below("class/right", RIGHT))
        self.write(below("conflicts", sources("tiled-transpose")))
        self.cltutor("grade", "class", *UNTIMED, "--out", "out")
        self.cltutor("check", "bank-conflicts", "--from", "conflicts", "--stages", "traffic",
                     "--html", "banks.html", status=1)
        self.cltutor("check", "edge-detect", "--solution", "--stages", "results",
                     "--html", "picture.html", status=3)
        [wrong] = (self.home / "out/feedback").glob("_b_*.html")

        with chromium(1100, 900) as driver:
            def find(selector):
                return driver.find_elements("css selector", selector)

            def visit(page):
                for width in (360, 1100):
                    emulate(driver, width, 900, False)
                    driver.get((self.home / page).as_uri())
                    self.assertLessEqual(
                        driver.execute_script("return document.documentElement.scrollWidth"), width)
                self.assertEqual(console_errors(driver), [])
                self.assertEqual(find("script:not([nonce], #footage), link, b:not(.bank b)"), [])

            visit("banks.html")
            verdict = find(".verdict")[0]
            self.assertIn("bank-conflict", verdict.text)
            self.assertLess(verdict.location["y"], 200)
            verdict.find_element("css selector", "a").click()
            self.assertIn("tile[", find("tr:target")[0].text)
            self.assertIn("bank passes", find(".source")[0].text)
            words = find(".banks .used")
            self.assertEqual(len(words), 32)
            self.assertLessEqual(len({word.rect["x"] for word in words}), 4)
            self.assertTrue(find(".sectors .link"))
            emulate(driver, 360, 900, False)
            self.assertLess(min(word.rect["x"] for word in words), 200)
            bars = find("figure.timeline rect")
            self.assertEqual([each.get_attribute("class") for each in bars],
                             ["upload", "kernel", "download"])

            visit(wrong)
            self.assertTrue(find(".cells .unwritten") and find(".cells .right"))
            self.assertIn("<script>", find(".source")[0].get_attribute("textContent"))

            visit("picture.html")
            self.assertGreater(find("img")[0].get_property("naturalWidth"), 100)

            visit("out/class.html")
            driver.find_element("link text", "<b>").click()
            self.assertIn("0 of 10 points", find(".verdict")[0].text)


if __name__ == "__main__":
    unittest.main()
