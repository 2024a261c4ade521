"""Starts from `seabattle lab` and the shipped notebooks, with JupyterLab's own default settings."""

import json
import shutil
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from seabattle.launch.first_games import first_games
from seabattle.notebook_files import FIRST_NOTEBOOK, shipped_notebooks
from tests.support.lab import CLOSE_NOTEBOOK, PANEL, Notebook, free_port, serving
from tests.support.saving import check_both_are_kept, save_at_once, stored, type_into

SHORT_LAPTOP = {"width": 1366, "height": 650}
SLOW = 90_000
VIEW = "application/vnd.jupyter.widget-view+json"


class Day:
    """One run of `seabattle lab`, given no address, token or leave to run as root."""

    def __init__(self, browser, folder, url):
        self.browser, self.url = browser, url
        self.notebooks = folder / "seabattle-notebooks"
        [info] = (folder / "runtime").glob("jpserver-*.json")
        self.server = json.loads(info.read_text())

    @contextmanager
    def visit(self, path="/"):
        with self.browser.new_context(viewport=SHORT_LAPTOP) as context:
            nb = Notebook(context.new_page())
            nb.page.set_default_timeout(SLOW)
            nb.page.goto(f"{self.url}{path}?token={self.server['token']}")
            yield nb

    def visit_alone(self, name):
        return self.visit(f"/lab/workspaces/{name.removesuffix('.ipynb')}/tree/{name}")


@contextmanager
def day_in(folder, browser):
    port = free_port()
    url = f"http://localhost:{port}"
    options = ["--no-browser", f"--port={port}", "--port-retries=0", "--expose-app-in-browser"]
    options += ["--LabApp.extension_manager=readonly", "--LanguageServerManager.autodetect=False"]
    with serving([sys.executable, "-m", "seabattle", "lab", *options], folder, f"{url}/api"):
        shutil.rmtree(folder / "settings" / "@jupyterlab")
        yield Day(browser, folder, url)


@pytest.fixture(scope="module")
def day(browser, tmp_path_factory):
    with day_in(tmp_path_factory.mktemp("launch"), browser) as running:
        yield running


def live_game(nb):
    game = nb.widget()
    game.root.wait_for()
    expect(game.root).to_be_in_viewport(ratio=0.5)
    return game


def live_game_in(nb, name):
    nb.page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
    nb.command("docmanager:open", path=name)
    board = nb.page.get_by_role("tabpanel", name=name).locator(".seabattle").first
    expect(board, name).to_be_in_viewport(ratio=0.5, timeout=SLOW)


def widgets_in(nb):
    cells = nb.page.evaluate(f"{PANEL}.context.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [output["data"][VIEW]["model_id"] for output in outputs if VIEW in output.get("data", {})]


def wait_until_saved(nb):
    """Waits for the extension's own save. A player does not save before reloading."""
    nb.page.evaluate(
        f"""async id => {{
            // As text: a server that parses a notebook while it is being written sets it aside as damaged.
            const asText = {{type: "file", format: "text", content: true}};
            const read = () => window.jupyterapp.serviceManager.contents.get({PANEL}.context.path, asText);
            for (let tries = 0; !JSON.stringify(await read()).includes(id); tries++) {{
                if (tries > 300) throw new Error("The notebook was not saved");
                await new Promise(resolve => setTimeout(resolve, 200));
            }}
        }}""",
        widgets_in(nb)[0],
    )


def wait_until_decided(nb):
    """The extension drops a dead widget just before it decides whether to run anything."""
    nb.wait_until_idle()
    nb.page.wait_for_function(f"!{PANEL}.context.model.toString().includes('{VIEW}')")


def spoil_signature(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.title = "Changed in another editor"
    nbformat.write(notebook, path)


def test_seabattle_lab_opens_the_first_notebook_ready_to_play_on_any_day(browser, tmp_path):
    with day_in(tmp_path, browser) as first, first.visit() as nb:
        game = live_game(nb)
        expect(nb.page.locator("#filebrowser")).to_be_hidden()
        for overlay in "Heatmap", "Tips":
            expect(game.button(overlay)).to_have_attribute("aria-pressed", "true")
        game.button("Start battle").click()
        game.enemy("E5").click()
        expect(game.status).to_contain_text("E5")
        wait_until_saved(nb)
        nb.page.reload()
        expect(live_game(nb).status).to_contain_text("E5")

    with day_in(tmp_path, browser) as second:
        with second.visit() as nb:
            game = live_game(nb)
            game.button("Resume").click()
            expect(game.status).to_contain_text("E5")
            wait_until_saved(nb)
            nb.page.locator(".jp-CodeCell .cm-line").first.click()
            nb.page.keyboard.type("  # mine")
            nb.command("docmanager:save")
            nb.close()

        with second.visit() as nb:
            wait_until_decided(nb)
            nb.page.locator(".jp-OutputArea img").wait_for()
            expect(nb.page.get_by_text("Error displaying widget")).to_have_count(0)
            assert nb.value("'sb' in globals()") is False

            # Run by hand, the edited cell's game survives a reload too, even with the notebook untrusted.
            nb.run_all()
            wait_until_saved(nb)
            running = widgets_in(nb)
            spoil_signature(second.notebooks / FIRST_NOTEBOOK)
            nb.page.reload()
            nb.widget().root.wait_for()
            assert widgets_in(nb) == running


@pytest.mark.slow
def test_every_other_notebook_goes_live_and_keeps_its_game_through_a_reload(day):
    """They are tabs of one page, since loading JupyterLab takes longer than any of them."""
    names = [name for name, cells in first_games().items() if cells and name != FIRST_NOTEBOOK]
    running = {}
    with day.visit_alone(names[0]) as nb:
        for name in names:
            live_game_in(nb, name)
            wait_until_saved(nb)
            running[name] = widgets_in(nb)
        nb.page.reload()
        for name in names:
            live_game_in(nb, name)
            assert widgets_in(nb) == running[name], name
            nb.page.evaluate(CLOSE_NOTEBOOK)
    assert "is not trusted" not in (day.notebooks.parent / "server.log").read_text()


def test_nothing_runs_if_a_cell_that_the_game_needs_is_edited(day):
    name, sources = next(each for each in first_games().items() if len(each[1]) > 1)
    [shipped] = [path for path in shipped_notebooks() if path.name == name]
    notebook = nbformat.read(shipped, as_version=4)
    for cell in notebook.cells:
        if cell.source == sources[0]:
            cell.source += "  # mine"
            dead = {VIEW: {"model_id": "gone"}, "text/plain": "left behind"}
            cell.outputs = [nbformat.v4.new_output("display_data", dead)]
    nbformat.write(notebook, day.notebooks / name)
    with day.visit_alone(name) as nb:
        wait_until_decided(nb)
        assert nb.value("len(In)") == 1
        nb.close()


def test_nothing_runs_beside_a_file_that_hides_a_module(day):
    shadow = day.notebooks / "numpy.py"
    shadow.write_text("")
    try:
        with day.visit_alone(FIRST_NOTEBOOK) as nb:
            nb.page.get_by_text('"numpy" in this folder hides a Python module').wait_for()
            assert nb.value("len(In)") == 1
            nb.close()
    finally:
        shadow.unlink()


def test_saves_never_ask_to_overwrite_and_keep_both_versions(day):
    path = day.notebooks / FIRST_NOTEBOOK
    with day.visit_alone(FIRST_NOTEBOOK) as nb:
        live_game(nb)
        wait_until_saved(nb)
        type_into(nb, "  # mine")
        save_at_once(nb)
        assert "# mine" in "".join(stored(nb, FIRST_NOTEBOOK))
        assert list(day.notebooks.glob("*(copy*")) == []

        path.write_text(path.read_text("utf-8").replace("# mine", "# newer"), "utf-8")  # As a tab would.
        type_into(nb, " # older")
        nb.command("notebook:run-cell")  # It shows a new widget, so the extension saves.
        check_both_are_kept(nb, FIRST_NOTEBOOK)
        nb.close()


def test_the_server_is_on_loopback_and_asks_for_its_token(day):
    assert day.server["hostname"] in {"localhost", "127.0.0.1"}
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{day.url}/seabattle/first-games")
