"""Finds and starts Chromium."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

HOW_TO_GET_ONE = (
    "no browser was found. Run `.venv/bin/playwright install chromium`, put chromium or google-chrome "
    "on PATH, or set SEABATTLE_BROWSER to its path."
)
_CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
"""The quickest first."""
LAPTOP = {"width": 1366, "height": 650}
PHONE = {"width": 390, "height": 844}


def find_browser(playwright):
    names = os.environ.get("SEABATTLE_BROWSER"), *_CHROMIUMS
    found = [shutil.which(name) for name in names if name] + [playwright.chromium.executable_path]
    return next((path for path in found if path and Path(path).exists()), None)


def launch(playwright):
    flags = ["--disable-quic", "--disable-gpu"]
    return playwright.chromium.launch(executable_path=find_browser(playwright), args=flags)


if __name__ == "__main__":
    with sync_playwright() as driver:
        raise SystemExit(find_browser(driver) is None)
