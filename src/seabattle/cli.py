"""The `seabattle` command."""

import argparse
import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

FIRST_NOTEBOOK = "01-play.ipynb"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any already there, and open the first. "
        "Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument("--dir", type=Path, default=Path("seabattle-notebooks"), help="default: %(default)s")
    options, for_jupyter = parser.parse_known_args(arguments)
    try:
        return _open_lab(options.dir.expanduser().resolve(), for_jupyter)
    except OSError as error:
        parser.exit(1, f"seabattle: {error}\n")


def copy_notebooks(folder: Path) -> None:
    package = Path(__file__).parent
    # An editable install leaves the notebooks at the top of the checkout.
    shipped = package / "notebooks" if (package / "notebooks").is_dir() else package.parents[1] / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in shipped.glob("*.ipynb"):
        if not (folder / notebook.name).exists():
            (folder / notebook.name).write_bytes(notebook.read_bytes())


def _open_lab(folder: Path, for_jupyter: list[str]) -> int:
    if importlib.util.find_spec("jupyterlab") is None:
        sys.exit('seabattle: JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    copy_notebooks(folder)
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)
