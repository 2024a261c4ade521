"""Reads a notebook's code to find its first game, and the earlier cells that the game needs."""

from collections.abc import Sequence
from functools import cache

from seabattle import _LATE
from seabattle.arena.notebook_code.dependencies import Dependencies
from seabattle.arena.notebook_code.statements import statements_in
from seabattle.notebook_files import cells_of, shipped_notebooks

_WIDGETS = {name for name, module in _LATE.items() if module.startswith("widgets.")}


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
    dependencies, chosen, needed = Dependencies(statements), set[int](), set(games[:1])
    # A cell runs whole, so all that it holds brings needs of its own.
    while needed != chosen:
        chosen = needed
        running = {index for index, each in enumerate(statements) if each.cell in chosen}
        needed = {statements[index].cell for index in dependencies.of_statements(running)}
    return [code_cells[cell] for cell in sorted(chosen)]
