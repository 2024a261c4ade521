"""The files that a visitor sees: the shipped notebooks, and the teacher's own."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from seabattle.course.handout import students_edition
from seabattle.launch.lab.first_game import cells_for_first_game
from seabattle.launch.lab.shadows import shadowing_modules
from seabattle.launch.site.pyodide import is_a_site
from seabattle.notebook_files import cells_of, shipped_notebooks
from seabattle.sea.errors import SeaBattleError

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_CACHES = "__pycache__", ".ipynb_checkpoints"


def gather_files(folder: Path, added: Sequence[Path], site: Path) -> list[Path]:
    """Returns what was left out of the added folders. An added file replaces a shipped one of its name."""
    left_out: list[Path] = []

    def unwanted(parent: str, names: list[str]) -> list[str]:
        paths = [path for name in names if _is_unwanted(path := Path(parent, name), site)]
        left_out.extend(path for path in paths if path.name not in _CACHES)
        return [path.name for path in paths]

    folder.mkdir()
    for path in [*shipped_notebooks(), *added]:
        if path == site or path.name.startswith("."):
            why = "it is the site itself" if path == site else "a site shows no name that starts with a dot"
            raise SeaBattleError(f"{path} cannot be added: {why}.")
        if path.is_dir():
            shutil.copytree(
                path, folder / path.name, ignore=unwanted, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
        elif path.is_file():
            shutil.copyfile(path, folder / path.name)
        else:
            raise SeaBattleError(f"{path} cannot be added: there is no such file or folder.")
    return sorted(left_out)


def _is_unwanted(path: Path, site: Path) -> bool:
    """Hidden, made by a program, or a site: this one, or an earlier build beside it."""
    if path.name.startswith(".") or path.name in (*_CACHES, "node_modules"):
        return True
    return path.resolve() == site or is_a_site(path) or (path / "pyvenv.cfg").is_file()


def prepare_notebooks(site: Path, files: Path, *, handout: bool) -> None:
    """Rewrite each for JupyterLite, and list their editions, which tell a browser that its copy is old."""
    editions = {}
    for path in sorted(files.rglob("*.ipynb")):
        notebook = _read(path, handout=handout)
        if why := notebook["metadata"].get("seabattle_not_on_a_site"):
            notebook["cells"] = [{"cell_type": "markdown", "id": "why", "metadata": {}, "source": str(why)}]
        edition = editions[path.relative_to(files).as_posix()] = edition_of(notebook)
        notebook["metadata"] |= {"kernelspec": _KERNEL, "seabattle_edition": edition}
        path.write_text(json.dumps(notebook))
    (site / "seabattle/editions.json").write_text(json.dumps(editions))


def edition_of(notebook: Any) -> str:
    """A 64-bit FNV-1a hash of its text, as in js/lab/corrections.ts. Running it changes nothing."""
    texts = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    hashed = 0xCBF29CE484222325
    for byte in "\0".join(texts).encode(errors="replace"):
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    return f"{hashed:x}"


def _read(path: Path, *, handout: bool) -> Any:
    """`nbformat` joins each output's lines, as a server does. JupyterLite would put commas between them."""
    text = json.dumps(students_edition(path)) if handout else path.read_bytes()
    try:
        return nbformat.reads(text, as_version=4)
    except Exception as error:
        raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error


def write_first_games(site: Path, files: Path) -> None:
    """What `seabattle lab`'s server tells its extension, as a file: which cells start each first game."""
    cells = {
        path.name: cells_for_first_game([cell.code for cell in cells_of(path) if cell.cell_type == "code"])
        for path in shipped_notebooks()
    }
    (site / "seabattle/first-games").write_text(
        json.dumps({"cells": cells, "shadows": shadowing_modules(files), "onASite": True})
    )
