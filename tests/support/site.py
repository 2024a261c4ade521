"""Visits a built site in a browser that can reach nothing else."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from seabattle.launch.site import site_server
from seabattle.notebook_files import FIRST_NOTEBOOK
from tests.support.browser import LAPTOP
from tests.support.lab import PANEL, Notebook, Widget

KERNEL_START_MS = 400_000


@contextmanager
def running(server):
    """Yields the server's address."""
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def hosted(folder):
    """Yields the folder's address, which has a path, as on most hosts."""
    with running(site_server(folder.parent, 0)) as address:
        yield f"{address}/{folder.name}"


def expose_app(site):
    """Lets a test use JupyterLab's commands, as `--LabApp.expose_app_in_browser` does."""
    settings = json.loads((site / "jupyter-lite.json").read_bytes())
    settings["jupyter-config-data"]["exposeAppInBrowser"] = True
    (site / "jupyter-lite.json").write_text(json.dumps(settings))


@contextmanager
def visiting(browser, address):
    """Opens the first notebook. A proxy refuses every other host, to the page and to its workers alike."""
    blocked = []

    class Refusal(BaseHTTPRequestHandler):
        def log_error(self, *_):
            blocked.append(self.path)  # It has no methods, so every request is an error.

        def log_request(self, *_):
            pass

    with running(ThreadingHTTPServer(("127.0.0.1", 0), Refusal)) as proxy:
        wall = {"server": proxy, "bypass": "127.0.0.1"}
        with browser.new_context(viewport=LAPTOP, proxy=wall, reduced_motion="reduce") as context:
            visit = Visit(context.new_page(), blocked)
            visit.page.goto(f"{address}/lab/index.html?path={FIRST_NOTEBOOK}")
            yield visit


class Visit(Notebook):
    def __init__(self, page, blocked):
        super().__init__(page)
        self._blocked = blocked

    def outside_requests(self):
        """Those that were refused, apart from Chromium's own about the page's text boxes."""
        return [address for address in self._blocked if not address.startswith("content-autofill.")]

    def first_game(self):
        """The game that starts by itself, once the kernel has."""
        self.widget().board("Enemy waters").wait_for(timeout=KERNEL_START_MS)
        return self.widget()

    def show(self, code):
        """Run `code` as a new last cell, and return the widget that it shows."""
        self.page.evaluate(
            f"""source => {{
                const notebook = {PANEL}.content;
                notebook.model.sharedModel.addCell({{cell_type: "code", source}});
                notebook.activeCellIndex = notebook.widgets.length - 1;
            }}""",
            code,
        )
        self.command("notebook:run-cell")
        return Widget(self.page.locator(".jp-CodeCell").last.locator(".seabattle"))
