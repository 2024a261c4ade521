"""Prepares the notebooks' folder and starts JupyterLab on it."""

import importlib.util
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from seabattle.launch.lab.copies import refresh_copies
from seabattle.notebook_files import FIRST_NOTEBOOK

EXTENSIONS = Path(__file__).parents[2] / "static" / "labextensions"


def open_lab(folder: Path, for_jupyter: list[str]) -> int:
    if importlib.util.find_spec("jupyterlab") is None:
        sys.exit('seabattle: JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    refreshed = refresh_copies(folder)
    for copy in refreshed.behind:
        _say(f"keeping your edited {copy.name}. For this release's, rename yours and start again.")
    try:
        _trust(refreshed.written)
    except (OSError, sqlite3.Error) as error:
        _say(f"could not mark the notebooks as trusted: {error}")
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        "--ServerApp.jpserver_extensions=seabattle.launch.lab.server=True",
        "--allow-root",  # Containers run as root. The address and the token stay as they are.
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)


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
