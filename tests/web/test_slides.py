#!/usr/bin/python3
"""Builds the decks into a folder, and checks all three formats.

Usage: test_slides.py FOLDER [DECK...]. With no deck named, every lesson must have one.
"""

import re
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from browser import chromium, console_errors, emulate
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "slides"))
import charts  # noqa: E402

LESSONS = sorted(path.name for path in (ROOT / "lessons").glob("[0-9][0-9]-*")
                 if not path.name.endswith("-projects"))  # They have no lecture.
FEWEST_WORDS_OF_NOTES = 20

# Shows each slide in turn, and describes it. The window must be 1280 x 720.
SURVEY = """
const slides = [...document.querySelectorAll("section")];
return slides.map((slide) => {
  slides.forEach((each) => each.classList.toggle("current", each === slide));
  const faults = new Set();
  for (const part of slide.querySelectorAll("*")) {
    if (!part.checkVisibility()) continue;
    const box = part.getBoundingClientRect();
    const room = (part.parentElement.closest(".pane, pre") || slide).getBoundingClientRect();
    const name = part.closest("h2, pre, table, .takeaway")?.localName || "text";
    if (box.left < room.left - 1 || box.right > room.right + 1) faults.add(`${name} is too wide`);
    if (box.top < room.top - 1 || box.bottom > room.bottom + 1) faults.add(`${name} is too tall`);
    if (part.matches("h2") && part.scrollWidth > part.clientWidth) faults.add("h2 is too wide");
    if (part.matches(".takeaway") && box.height > 100) faults.add("the takeaway has three lines");
    if (part.matches("img") && !(part.naturalWidth && part.alt && part.src.startsWith("data:")))
      faults.add("a picture is not embedded, or has no description");
  }
  return {
    title: slide.querySelector("h1, h2").textContent.trim().replace(/\\s+/g, " "),
    texts: [...slide.querySelectorAll(".pane, .takeaway")].map((part) => part.textContent),
    notes: slide.querySelector(".notes")?.textContent || "",
    question: slide.matches(".question"),
    diagrams: slide.querySelectorAll("img:not(.measured)").length,
    plots: slide.querySelectorAll("img.measured").length,
    faults: [...faults],
  };
});
"""


def survey(driver, html):
    emulate(driver, 1280, 720)
    driver.get("about:blank")
    driver.get(html.as_uri())
    return driver.execute_script(SURVEY)


def faults_of(slides):
    faults = []
    for number, slide in enumerate(slides, 1):
        short = len(slide["notes"].split()) < FEWEST_WORDS_OF_NOTES
        for fault in slide["faults"] + ["the notes are too short"] * short:
            faults.append(f"slide {number} ({slide['title']}): {fault}")
    if not 15 <= len(slides) <= 25:
        faults.append(f"there are {len(slides)} slides, not 15 to 25")
    for kind in "question", "diagrams", "plots":
        if not any(slide[kind] for slide in slides):
            faults.append(f"there is no slide with: {kind}")
    return faults


def letters(text):
    return re.sub(r"\W", "", text)


def text_of(xml):
    return letters("".join(ElementTree.fromstring(xml).itertext()))


class Decks(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        subprocess.run([sys.executable, ROOT / "slides/build.py", OUT, *DECKS], check=True)
        cls.driver = cls.enterClassContext(chromium(1280, 720))
        cls.slides, cls.errors = {}, {}
        for deck in DECKS:
            cls.slides[deck] = survey(cls.driver, OUT / f"{deck}.html")
            cls.errors[deck] = console_errors(cls.driver)

    def open_first_deck(self, fragment=""):
        emulate(self.driver, 1280, 720)
        self.driver.get("about:blank")
        self.driver.get((OUT / f"{DECKS[0]}.html").as_uri() + fragment)

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def shown(self):
        return self.driver.execute_script(
            "return [...document.querySelectorAll('section')]"
            ".flatMap((slide, index) => slide.checkVisibility() ? [index + 1] : [])"
        )

    def test_every_deck_is_complete_and_fits(self):
        for deck, slides in self.slides.items():
            with self.subTest(deck):
                self.assertEqual(faults_of(slides) + self.errors[deck], [])

    def test_pdf_has_a_page_for_each_slide(self):
        for deck, slides in self.slides.items():
            with self.subTest(deck):
                text = subprocess.check_output(["pdftotext", OUT / f"{deck}.pdf", "-"], text=True)
                pages = text.split("\f")[:-1]
                self.assertEqual(len(pages), len(slides))
                for page, slide in zip(pages, slides):
                    self.assertIn(letters(slide["title"]), letters(page))

    def test_pptx_has_each_slide_with_its_pictures_and_notes(self):
        for deck, slides in self.slides.items():
            with self.subTest(deck), zipfile.ZipFile(OUT / f"{deck}.pptx") as pptx:
                names = [name for name in pptx.namelist() if name.startswith("ppt/slides/slide")]
                self.assertEqual(len(names), len(slides))
                for number, slide in enumerate(slides, 1):
                    xml = pptx.read(f"ppt/slides/slide{number}.xml").decode()
                    for text in slide["title"], *slide["texts"]:
                        self.assertIn(letters(text), text_of(xml))
                    self.assertEqual(xml.count("<p:pic>"), slide["diagrams"] + slide["plots"])
                    links = pptx.read(f"ppt/slides/_rels/slide{number}.xml.rels").decode()
                    self.assertNotIn(".svg", links)
                    notes = pptx.read("ppt/" + re.search(r"notesSlides/\w+\.xml", links)[0])
                    self.assertIn(letters(slide["notes"]), text_of(notes))

    def test_keys_turn_the_slides_and_the_address_follows(self):
        self.open_first_deck("#3")
        last = len(self.slides[DECKS[0]])
        steps = [(Keys.RIGHT, 4), (Keys.SPACE, 5), (Keys.LEFT, 4), (Keys.END, last),
                 (Keys.RIGHT, last), (Keys.HOME, 1), (Keys.LEFT, 1)]
        for key, number in steps:
            self.press(key)
            self.assertEqual(self.shown(), [number])
            self.assertTrue(self.driver.current_url.endswith(f"#{number}"))
        self.assertEqual(console_errors(self.driver), [])

    def test_a_click_turns_the_slide(self):
        self.open_first_deck("#3")
        self.driver.find_element(By.TAG_NAME, "main").click()
        self.assertEqual(self.shown(), [4])

    def test_n_shows_the_notes(self):
        self.open_first_deck("#2")
        notes = self.driver.find_element(By.ID, "notes")
        self.assertFalse(notes.is_displayed())
        self.press("n")
        self.assertEqual(letters(notes.text), letters(self.slides[DECKS[0]][1]["notes"]))

    def test_the_speakers_window_turns_the_rooms_slides(self):
        self.open_first_deck("#2")
        room = self.driver.current_window_handle
        wait = WebDriverWait(self.driver, 60)
        self.press("s")
        (speaker,) = wait.until(lambda driver: set(driver.window_handles) - {room})
        self.driver.switch_to.window(speaker)
        try:
            wait.until(lambda driver: driver.find_element(By.ID, "notes").text)
            self.press(Keys.RIGHT)
        finally:
            self.driver.switch_to.window(room)
        wait.until(lambda _: self.shown() == [3])
        self.driver.refresh()
        self.driver.switch_to.window(speaker)
        self.press(Keys.RIGHT)
        self.driver.switch_to.window(room)
        wait.until(lambda _: self.shown() == [4])
        self.driver.execute_cdp_cmd("Target.closeTarget", {"targetId": speaker})

    def test_a_slide_scales_to_the_window(self):
        self.open_first_deck()
        emulate(self.driver, 640, 800)
        self.driver.refresh()
        box = self.driver.execute_script(
            "const box = document.querySelector('.current').getBoundingClientRect();"
            "return [box.x, box.y, box.width, box.height]"
        )
        self.assertEqual(box, [0, 220, 640, 360])


class Charts(unittest.TestCase):
    CHAPTER = """
| Kernel | CPU | GPU |
|---|---|---|
| `copy` twice | 8 ms | 9 ms |
| `copy` | 1,000 µs | 2 ms |
| **Large** | | |
| `copy` | 5 ms | 6 ms |
"""

    def chart(self, table="Kernel", row="copy", column="GPU"):
        return charts.Chart("Title", table, {row: "Copy"}, {"CPU": "CPU", column: "GPU"}, "here")

    def test_a_row_is_found_by_its_whole_cell_and_its_section(self):
        for table, figures in ("Kernel", [["1,000 µs"], ["2 ms"]]), ("Large", [["5 ms"], ["6 ms"]]):
            self.assertEqual(charts.read_figures(self.chart(table), self.CHAPTER), figures)

    def test_bars_are_in_proportion_across_units(self):
        svg = charts.draw(self.chart(), [["1,000 µs"], ["2 ms"]])
        short, long = map(float, re.findall(r'width="([\d.]+)" height="50"', svg))
        self.assertAlmostEqual(long / short, 2, places=2)

    def test_words_that_the_chapter_lacks_are_named(self):
        for key in "table", "row", "column":
            with self.subTest(key), self.assertRaisesRegex(charts.ChartError, "'gone'"):
                charts.read_figures(self.chart(**{key: "gone"}), self.CHAPTER)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    OUT = Path(sys.argv[1]).resolve()
    DECKS = [Path(name).stem for name in sys.argv[2:]] or LESSONS
    unittest.main(argv=sys.argv[:1])
