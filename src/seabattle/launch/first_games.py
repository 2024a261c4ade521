"""Tells the page which cells it may run unasked, to start a notebook's first game.

In the lab this is a Jupyter server extension. A site has the same answer as a file.
"""

import pkgutil
import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from seabattle import _LATE
from seabattle.notebook_code import Dependencies, statements_in
from seabattle.notebook_files import cells_of, shipped_notebooks

_WIDGETS = {name for module, names in _LATE.items() if module.startswith("widgets.") for name in names}


@cache
def first_games() -> dict[str, list[str]]:
    """For each shipped notebook, the text of the cells that start its first game."""
    return {
        path.name: cells_for_first_game([cell.code for cell in cells_of(path) if cell.cell_type == "code"])
        for path in shipped_notebooks()
    }


def cells_for_first_game(code_cells: Sequence[str]) -> list[str]:
    """The cells to run, in order, ending with the first that makes a widget. Empty if none does."""
    statements = statements_in(code_cells)
    games = [each.cell for each in statements if any(call.split(".")[-1] in _WIDGETS for call in each.calls)]
    return [code_cells[cell] for cell in sorted(Dependencies(statements).of_cells(set(games[:1])))]


def shadowing_modules(folder: Path) -> list[str]:
    """A kernel looks in its notebook's folder, so `import numpy` would run a numpy.py left there."""
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != folder.resolve()]
    return [
        name
        for _, name, _ in pkgutil.iter_modules([str(folder)])
        if name in {"seabattle", *sys.stdlib_module_names} or PathFinder.find_spec(name, elsewhere)
    ]


def answer_for(folder: Path) -> dict[str, object]:
    return {"cells": first_games(), "shadows": shadowing_modules(folder)}


class FirstGames(APIHandler):
    @authenticated
    def get(self) -> None:
        self.finish(answer_for(Path(self.contents_manager.root_dir)))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(app: ServerApp) -> None:
    app.web_app.add_handlers(".*", [(url_path_join(app.base_url, "seabattle/first-games"), FirstGames)])
