"""From running the first notebook's cell to a live board, against a bare anywidget that imports numpy."""

import os
import tempfile
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import sync_playwright

from tests.support.browser import LAPTOP, launch
from tests.support.lab import Notebook, running_lab
from tools.refresh_notebooks import NOTEBOOKS

RUNS = 5
GAME = next(cell.source for cell in nbformat.read(NOTEBOOKS[0], 4).cells if cell.cell_type == "code")
BARE = """
import anywidget, numpy
class Bare(anywidget.AnyWidget):
    _esm = 'export default {render({el}) { el.innerHTML = "<button id=bare>Bare</button>" }}'
Bare()
"""
# Until the element has been painted and the kernel has finished the cell, so that it would answer a click.
UNTIL_LIVE = """async selector => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    const finished = window.jupyterapp.commands.execute("notebook:run-all-cells");
    while (!document.querySelector(selector)) await frame();
    await frame();
    await finished;
    return performance.now() - start;
}"""


def until_live(lab, name, code, selector):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.folder / f"{name}.ipynb")
    opened = Notebook(lab.browser.new_context(viewport=LAPTOP).new_page())
    opened.page.goto(f"{lab.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={lab.token}")
    opened.wait_until_idle()
    opened.page.wait_for_timeout(1500)  # Lab goes on loading for a moment.
    milliseconds = opened.page.evaluate(UNTIL_LIVE, selector)
    opened.close()
    return milliseconds


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    # An installed package has its bytecode, so the kernels keep theirs, and the first pair only writes it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder) / "bytecode")
    with running_lab(Path(folder), launch(playwright)) as lab:
        pairs = [
            (
                until_live(lab, f"game{run}", GAME, ".seabattle [role=gridcell]"),
                until_live(lab, f"bare{run}", BARE, "#bare"),
            )
            for run in range(RUNS + 1)
        ][1:]

ours, bare = map(median, zip(*pairs, strict=True))
print(f"cell to live board: {ours:.0f} ms, {ours / bare:.2f} times a bare {bare:.0f} ms")
print("each pair:", ", ".join(f"{game:.0f}/{plain:.0f}" for game, plain in pairs))
