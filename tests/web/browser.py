"""Headless Chromium and Firefox for the browser tests, driven through Selenium."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService

QUIET_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
)


def _program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on the PATH: see docs/architecture.md")
    return path


def emulate(driver: webdriver.Chrome, width: int, height: int, dark: bool = False) -> None:
    """Sets the viewport and the colour scheme. A real window cannot be as narrow as a phone."""
    driver.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
    )
    scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})


@contextmanager
def chromium(width: int, height: int, dark: bool = False) -> Iterator[webdriver.Chrome]:
    """A browser with a fresh profile and a viewport of exactly this size."""
    with tempfile.TemporaryDirectory(prefix="cltutor-chromium-") as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium")
        for flag in (*QUIET_FLAGS, f"--user-data-dir={profile}"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium refuses to start as root without it.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        driver = webdriver.Chrome(service=Service(_program("chromedriver")), options=options)
        try:
            emulate(driver, width, height, dark)
            yield driver
        finally:
            driver.quit()


@contextmanager
def firefox(width: int, height: int) -> Iterator[webdriver.Firefox]:
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox")
    options.add_argument("--headless")
    service = FirefoxService(_program("geckodriver"), log_path=os.devnull)
    driver = webdriver.Firefox(service=service, options=options)
    try:
        driver.set_window_size(width, height + 85)  # Its bars take the rest.
        yield driver
    finally:
        driver.quit()


def console_errors(driver: webdriver.Chrome) -> list[str]:
    """The errors logged since the last call: exceptions, console.error and failed loads."""
    return [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
