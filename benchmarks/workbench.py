#!/usr/bin/python3
"""The workbench in Chromium: how long a step takes to draw, and a save to show its first finding.

The second stands beside `cltutor check` in a terminal, with edits that no cache has seen. Run it on
an idle machine.
"""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from latency import LAUNCHER, MISTAKES, ROOT, edit, timed

sys.path.insert(0, str(ROOT / "tests/web"))
browser = importlib.import_module("browser")

UNTIL = """
const until = (holds) => new Promise((resolve) => {
  const look = () => (holds() ? resolve() : setTimeout(look, 2));
  look();
});
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const find = (selector) => document.querySelector(selector);
const isDone = () => find(".verdict.pass, .verdict.fail");
const done = arguments[arguments.length - 1];
"""
WAIT = "await until(isDone);"
# Typing is what a student's last keystroke does, and the clock starts with Ctrl+S.
SAVE = """
find("[data-tab='kernel.cl']").click();
const editor = find("[data-file='kernel.cl'] .cm-content");
editor.focus();
editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", ctrlKey: true }));
const clipboardData = new DataTransfer();
clipboardData.setData("text/plain", text);
editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
await drawn();
const before = find(".verdict").dataset.number;
const start = performance.now();
dispatchEvent(new KeyboardEvent("keydown", { key: "s", ctrlKey: true }));
await until(() => find(".verdict").dataset.number !== before && (find(".error") || isDone()));
await drawn();
const first = performance.now() - start;
await until(isDone);
return [first / 1000, (performance.now() - start) / 1000];
"""
STEP = """
find("[data-tab=picture]").click();
await until(() => find(".viewer[aria-busy=false]"));
const runs = find("[name=run]");
runs.selectedIndex = runs.length - 1;
const asked = performance.now();
runs.dispatchEvent(new Event("change"));
await until(() => find(".viewer[aria-busy=false]"));
const times = [performance.now() - asked];
for (const keys of ["ArrowRight", "End", "ArrowLeft"]) {
  for (let count = keys === "End" ? 1 : 50; count > 0; --count) {
    const start = performance.now();
    find(".viewer").dispatchEvent(new KeyboardEvent("keydown", { key: keys }));
    await drawn();
    times.push(performance.now() - start);
  }
}
return times;
"""


def run(driver: Any, script: str, text: str = "") -> list[float]:
    whole = f"{UNTIL}(async (text) => {{ {script} }})(arguments[0]).then(done);"
    return list(driver.execute_async_script(whole, text) or [])


def open_solution(driver: Any, address: str, exercise: str, workspace: Path) -> str:
    """Returns its kernel."""
    [solution] = ROOT.glob(f"solutions/*/{exercise}")
    for name in ("host.cpp", "kernel.cl"):
        (workspace / exercise / name).write_text((solution / name).read_text())
    driver.get("about:blank")
    driver.get(f"{address}#/exercise/{exercise}")
    run(driver, WAIT)
    return (solution / "kernel.cl").read_text()


def measure_saves(driver: Any, exercise: str, kernel: str, rounds: int, folder: Path) -> None:
    [solution] = ROOT.glob(f"solutions/*/{exercise}")
    (folder / "host.cpp").write_text((solution / "host.cpp").read_text())
    wrong = kernel.replace(*MISTAKES[exercise])
    page, terminal, verdicts = [], [], []
    for _ in range(rounds):
        edit(folder / "kernel.cl", wrong)
        terminal.append(timed([LAUNCHER, "check", exercise, "--from", "."], folder, status=1)[0])
        edit(folder / "kernel.cl", wrong)
        page.append(run(driver, SAVE, (folder / "kernel.cl").read_text())[0])
        edit(folder / "kernel.cl", kernel)
        verdicts.append(run(driver, SAVE, (folder / "kernel.cl").read_text())[1])
    later = statistics.median(page) - statistics.median(terminal)
    print(f"{exercise}: first finding after {statistics.median(page):.2f} s, and in the terminal "
          f"{statistics.median(terminal):.2f} s; 0.1 s more: {'met' if later <= 0.1 else 'MISSED'}."
          f" A pass after {statistics.median(verdicts):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name, browser.chromium(1280, 720) as driver:
        workspace = Path(name) / "work"
        os.environ["CLTUTOR_WORKSPACE"] = str(workspace)
        driver.set_script_timeout(300)
        words = [LAUNCHER, "serve", "--no-browser"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout is not None
            address = server.stdout.readline().strip()
            try:
                for exercise in MISTAKES:
                    kernel = open_solution(driver, address, exercise, workspace)
                    measure_saves(driver, exercise, kernel, rounds, Path(name))
                for exercise in ("tiled-transpose", "reduction", "sgemm"):
                    open_solution(driver, address, exercise, workspace)
                    recording, *steps = run(driver, STEP)
                    print(f"{exercise}: a group is recorded in {recording / 1000:.2f} s. A step is "
                          f"drawn in {statistics.median(steps):.0f} ms, and {max(steps):.0f} at "
                          f"most; 50: {'met' if max(steps) <= 50 else 'MISSED'}")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
