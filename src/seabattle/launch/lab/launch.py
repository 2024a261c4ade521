"""Prepares the notebooks' folder and starts JupyterLab on it."""

import importlib.util
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from seabattle.launch.lab.copies import handed_out_in, refresh_copies
from seabattle.notebook_files import FIRST_NOTEBOOK

DEFAULT_FOLDER = Path("seabattle-notebooks")
EXTENSIONS = Path(__file__).parents[2] / "static" / "labextensions"


def open_lab(folder: Path | None, for_jupyter: list[str]) -> int:
    """By default the folder is the one for our copies, or the current one if that is a hand-out."""
    if importlib.util.find_spec("jupyterlab") is None:
        sys.exit('seabattle: JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    if folder is None:
        in_a_handout = not DEFAULT_FOLDER.exists() and handed_out_in(Path.cwd())
        folder = Path.cwd() if in_a_handout else DEFAULT_FOLDER.resolve()
    first = _prepare(folder)
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(first)}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        "--ServerApp.jpserver_extensions=seabattle.launch.lab.server=True",
        "--allow-root",  # Containers run as root. The address and the token stay as they are.
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)


def _prepare(folder: Path) -> str:
    """Copy the notebooks in, unless the folder is a hand-out. Returns the name of the one to open."""
    if lessons := handed_out_in(folder):
        _say(f"{folder} holds a hand-out, so no notebook is added to it.")
        return lessons[0].name
    refreshed = refresh_copies(folder)
    for copy in refreshed.behind:
        _say(f"keeping your edited {copy.name}. For this release's, rename yours and start again.")
    try:
        _trust(refreshed.written)
    except (OSError, sqlite3.Error) as error:
        _say(f"could not mark the notebooks as trusted: {error}")
    return FIRST_NOTEBOOK


def _trust(notebooks: list[Path]) -> None:
    """Sign fresh copies as `jupyter trust` does. JupyterLab hides rich outputs in any others."""
    if not notebooks:
        return
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    with ExitStack() as stack:
        if hasattr(notary, "__enter__"):  # Older versions of nbformat have no such method.
            stack.enter_context(notary)
        else:
            stack.callback(notary.store.close)
        Path(notary.data_dir).mkdir(parents=True, exist_ok=True)
        for path in notebooks:
            notary.sign(nbformat.read(path, as_version=nbformat.NO_CONVERT))


def _say(message: str) -> None:
    print(f"seabattle: {message}", file=sys.stderr, flush=True)
