import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import HOW_TO_GET_ONE, find_browser, launch
from tests.support.firefox import find_firefox, running_firefox
from tests.support.lab import running_lab

expect.set_options(timeout=15_000)


def not_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Browser test not run: {reason}")


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if not find_browser(playwright):
            not_run(HOW_TO_GET_ONE)
        yield launch(playwright)


@pytest.fixture
def firefox(tmp_path):
    if not find_firefox():
        not_run("put firefox or firefox-esr on PATH.")
    with running_firefox(tmp_path) as running:
        yield running


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab"), browser) as running:
        yield running


@pytest.fixture
def notebook(lab):
    """Opens a notebook of the given cells in JupyterLab."""
    opened = []

    def open_notebook(*cells, **options):
        opened.append(lab.open(*cells, **options))
        return opened[-1]

    yield open_notebook
    for each in opened:
        lab.put_away(each)
        assert [error for error in each.script_errors if "blob:" in error] == []
