"""Runs notebooks and saves them with their pictures: all of them, or those named."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"
COVER = "Predict first. Then run this cell to see the answer."
NO_GUESS = "No prediction."


def tagged(cell: nbformat.NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def executed(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    with tempfile.TemporaryDirectory() as folder:
        # Saved widget state would hide the pictures from viewers that cannot run widgets.
        client = NotebookClient(notebook, timeout=900, store_widget_state=False, record_timing=False)
        return client.execute(cwd=folder, env=os.environ | {"SEABATTLE_HOME": folder})


def fold_output(cell: nbformat.NotebookNode) -> None:
    """JupyterLab unfolds it when the cell is run. Until then it shows the first line, so that is a cover."""
    cell.metadata.update(collapsed=True, jupyter={"outputs_hidden": True})
    answer = [
        each for each in cell.outputs if not each.get("data", {}).get("text/plain", "").startswith(NO_GUESS)
    ]
    cell.outputs = [nbformat.v4.new_output("display_data", {"text/plain": COVER}), *answer]


def refresh(path: Path) -> None:
    notebook = executed(nbformat.read(path, as_version=4))
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            data = output.get("data", {})
            if data.pop(WIDGET, None) and not {"image/png", "text/html"} & data.keys():
                cell.outputs.remove(output)  # A progress bar.
        if tagged(cell, "reveal"):
            fold_output(cell)
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for chosen in map(Path, sys.argv[1:]) if sys.argv[1:] else NOTEBOOKS:
        refresh(chosen)
