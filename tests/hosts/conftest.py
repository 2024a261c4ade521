import pytest


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import expect, sync_playwright  # Windows' Python has no use for it.

    expect.set_options(timeout=30_000)
    with sync_playwright() as started:
        yield started
