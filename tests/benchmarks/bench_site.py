"""A first visit to a site with the tests' local Pyodide: what it downloads, and how long it waits."""

import gzip
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from seabattle.launch.site import publish, site_server
from tests.support.browser import launch
from tests.support.pyodide import local_pyodide
from tests.support.site import expose_app, running, visiting

VISITS = 3
SHIPS = "[str(square) for ship in w.game.layouts[1] for square in ship.squares]"


def recording_server(site, fetched):
    server = site_server(site, 0)

    def note(*connection, handle=server.RequestHandlerClass):
        handler = handle(*connection)
        fetched.add(Path(handler.translate_path(getattr(handler, "path", "/"))))

    server.RequestHandlerClass = note
    return server


def seconds_for_a_shot(visit):
    game, times = visit.widget(), []
    game.button("Start battle").click()
    game.named("Enemy waters", "on the search grid").first.wait_for()
    for square in visit.value(SHIPS)[:-1]:
        start = time.perf_counter()
        game.enemy(square).click()
        game.named("Enemy waters", f"{square}, unfired").wait_for(state="detached")
        times.append(time.perf_counter() - start)
    return median(times)


def megabytes(contents):
    return f"{sum(map(len, contents)) / 1e6:.1f} MB"


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    site, fetched = Path(folder) / "site", set()
    publish(site, pyodide=str(local_pyodide(Path(folder) / "pyodide")))
    expose_app(site)
    with running(recording_server(site, fetched)) as address:
        for _ in range(VISITS):
            with launch(playwright) as browser:
                start = time.perf_counter()
                with visiting(browser, address) as visit:
                    visit.first_game()
                    board = time.perf_counter() - start
                    shot = seconds_for_a_shot(visit)
            print(f"first board {board:.1f} s, a shot {shot:.2f} s, load average {os.getloadavg()[0]:.1f}")
    downloads = [path.read_bytes() for path in fetched if path.is_file()]
    print("the site:", megabytes(path.read_bytes() for path in site.rglob("*") if path.is_file()))
    print(f"a visit: {megabytes(downloads)}, or {megabytes(map(gzip.compress, downloads))} gzipped")
