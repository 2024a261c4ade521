"""The files that a visitor sees: the shipped notebooks, and the teacher's own."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from seabattle.launch.lab.first_game import cells_for_first_game
from seabattle.launch.lab.shadows import shadowing_modules
from seabattle.launch.lab.shipped import cells_of, shipped_notebooks
from seabattle.sea.errors import SeaBattleError

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def gather_files(folder: Path, added: Sequence[Path]) -> None:
    """An added file replaces a shipped notebook of the same name."""
    folder.mkdir()
    for path in [*shipped_notebooks(), *added]:
        if path.is_dir():
            hidden = shutil.ignore_patterns(".*", "__pycache__")
            shutil.copytree(path, folder / path.name, ignore=hidden, dirs_exist_ok=True)
        elif path.is_file():
            shutil.copyfile(path, folder / path.name)
        else:
            raise SeaBattleError(f"{path} cannot be added: there is no such file or folder.")
    for notebook in folder.rglob("*.ipynb"):
        _name_the_kernel(notebook)


def write_first_games(site: Path, files: Path) -> None:
    """What `seabattle lab`'s server tells its extension, as a file: which cells start each first game."""
    cells = {
        path.name: cells_for_first_game([cell.source for cell in cells_of(path) if cell.kind == "code"])
        for path in shipped_notebooks()
    }
    (site / "seabattle/first-games").write_text(
        json.dumps({"cells": cells, "shadows": shadowing_modules(files)})
    )


def _name_the_kernel(path: Path) -> None:
    try:
        notebook = json.loads(path.read_bytes())
        notebook["metadata"]["kernelspec"] = _KERNEL
    except (ValueError, LookupError, TypeError) as error:
        raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error
    path.write_text(json.dumps(notebook))
