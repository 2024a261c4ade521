"""The files that a visitor sees: the shipped notebooks, and the teacher's own."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from seabattle.course.handout import students_edition, students_file
from seabattle.launch.lab.first_game import first_games
from seabattle.launch.lab.shadows import shadowing_modules
from seabattle.sea.errors import SeaBattleError

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


class Source(NamedTuple):
    """A file to publish."""

    path: Path
    with_solutions: bool


def write_files(folder: Path, sources: Mapping[Path, Source]) -> None:
    """Write each source at its place in `folder`, as its students' edition unless it keeps its solutions."""
    for place, (path, with_solutions) in sources.items():
        if with_solutions:
            content = path.read_bytes()
        elif path.suffix.lower() == ".ipynb":
            content = json.dumps(students_edition(path)).encode()
        else:
            content = students_file(path)
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def prepare_notebooks(site: Path, files: Path) -> None:
    """Rewrite each for JupyterLite, and list their editions, which tell a browser that its copy is old."""
    editions = {}
    for path in sorted(files.rglob("*.ipynb")):
        notebook = _read(path)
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


def _read(path: Path) -> Any:
    """`nbformat` joins each output's lines, as a server does. JupyterLite would put commas between them."""
    try:
        return nbformat.reads(path.read_bytes(), as_version=4)
    except Exception as error:
        raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error


def write_first_games(site: Path, files: Path) -> None:
    """What `seabattle lab`'s server tells its extension, as a file: which cells start each first game."""
    (site / "seabattle/first-games").write_text(
        json.dumps({"cells": first_games(), "shadows": shadowing_modules(files), "onASite": True})
    )
