"""Drives a real JupyterLab: one server, and a fresh notebook and kernel for each test."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import nbformat
import psutil

from tests.support.browser import LAPTOP

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
PANEL = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session.kernel"
AS_LOADED = """!window.jupyterapp.shell.leftCollapsed && !document.fullscreenElement
    && document.body.dataset.jpThemeLight === "true" && !document.querySelector(".jp-Dialog")"""
CLOSE_NOTEBOOK = f"""async () => {{
    const panel = {PANEL};
    await panel.sessionContext.shutdown();
    panel.dispose();
}}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def jupyter_environment(folder):
    """Keeps a server away from the user's own Jupyter folders and stored games."""
    for name, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
        "XDG_CONFIG_HOME": "config",
        "XDG_STATE_HOME": "data",
        "SEABATTLE_HOME": "home",
    }
    return (
        os.environ
        | {name: str(folder / path) for name, path in folders.items()}
        | {"MARIMO_SKIP_UPDATE_CHECK": "1"}
    )


def server_options(port, token):
    return [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LanguageServerManager.autodetect=False",
    ]


@contextmanager
def serving(command, folder, url):
    """Run a server in `folder` for the length of the block, which starts once `url` answers."""
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=jupyter_environment(folder), stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 90
        while not _answers(url):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:  # Jupyter can hang if a page disconnects while it stops.
            for process in *psutil.Process(server.pid).children(recursive=True), server:
                process.kill()
            server.wait()


def _answers(url):
    try:
        with urllib.request.urlopen(url, timeout=5):
            return True
    except urllib.error.HTTPError:
        return True
    except OSError:
        return False


@contextmanager
def running_lab(folder, browser):
    port, token = free_port(), secrets.token_hex()
    lab = Lab(folder, browser, f"http://127.0.0.1:{port}", token)
    command = [sys.executable, "-m", "jupyterlab", *server_options(port, token)]
    with serving(command, folder, f"{lab.url}/api"):
        yield lab


class Lab:
    def __init__(self, folder, browser, url, token):
        self.folder, self.browser, self.url, self.token = folder, browser, url, token
        self._spare = None
        """A page that has JupyterLab loaded and no notebook open. Loading takes longer than most tests."""

    def open(self, *cells, viewport=LAPTOP, **options):
        """Run the cells in a new notebook that has its own stored data."""
        return self.open_notebook(*self.new_notebook(*cells), viewport=viewport, **options)

    def new_notebook(self, *cells):
        name = secrets.token_hex(4)
        home = self.folder / f"home-{name}"
        prelude = f"import os; os.environ['SEABATTLE_HOME'] = {str(home)!r}\nimport seabattle as sb"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(code) for code in (prelude, *cells)]
        )
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        return notebook, name

    def address_of(self, notebook, name):
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        return f"{self.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}"

    def open_notebook(self, notebook, name, viewport=LAPTOP, **options):
        address, plain = self.address_of(notebook, name), viewport == LAPTOP and not options
        if plain and self._spare:
            opened, self._spare = Notebook(self._spare), None
            opened.command("docmanager:open", path=f"{name}.ipynb")
        else:
            opened = Notebook(self.browser.new_context(viewport=viewport, **options).new_page())
            opened.page.goto(address)
        opened.plain = plain
        opened.wait_until_idle()
        opened.run_all()
        return opened

    def put_away(self, opened):
        """Close the notebook, and keep its page for the next if nothing was done to it that would last."""
        page = opened.page
        if self._spare or not (opened.plain and page.viewport_size == LAPTOP and page.evaluate(AS_LOADED)):
            opened.close()
            return
        page.evaluate(CLOSE_NOTEBOOK)
        page.remove_listener("pageerror", opened.note_error)
        self._spare = page


class Notebook:
    def __init__(self, page):
        self.page = page
        self.script_errors, self.plain = [], False
        page.on("pageerror", self.note_error)

    def note_error(self, error):
        self.script_errors.append(error.stack or "")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await window.jupyterapp.commands.execute(n, a) }", [name, arguments]
        )

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'", timeout=60_000
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.locator(".seabattle").first.wait_for(timeout=30_000)

    def run(self, code):
        """Run Python in the notebook's kernel, and return what it printed."""
        printed, error = self.page.evaluate(
            f"""async code => {{
                const future = {KERNEL}.requestExecute({{code, store_history: false}});
                let printed = "";
                future.onIOPub = ({{content}}) => printed += content.name === "stdout" ? content.text : "";
                const {{content}} = await future.done;
                return [printed, content.status === "ok" ? null : content.ename + ": " + content.evalue];
            }}""",
            code,
        )
        assert error is None, error
        return printed

    def value(self, expression):
        return json.loads(self.run(f"print(__import__('json').dumps({expression}, default=str))"))

    def restart_kernel(self):
        self.page.evaluate(f"async () => {{ await {KERNEL}.restart() }}")
        self.wait_until_idle()

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.plain = False  # It may have been given a script to run as it loads.
        self.wait_until_idle()

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {name}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def widget(self, index=0):
        return Widget(self.page.locator(".seabattle").nth(index))

    def close(self):
        self.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.shutdown() }}")
        self.page.context.close()


class Widget:
    """Finds things as a screen reader would: by role and name."""

    def __init__(self, root):
        self.root = root
        self.status = root.get_by_role("status")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def board(self, name):
        return self.root.get_by_role("grid", name=name, exact=True)

    def square(self, board, square):
        return self.board(board).locator(f'[role=gridcell][aria-label^="{square},"]')

    def own(self, square):
        return self.square("Your fleet", square)

    def enemy(self, square):
        return self.square("Enemy waters", square)

    def named(self, board, words):
        """The squares whose names hold these words."""
        return self.board(board).locator(f'[role=gridcell][aria-label*="{words}"]')
