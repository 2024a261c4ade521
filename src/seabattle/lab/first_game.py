"""Reads a notebook's code to find its first game, and the earlier cells that the game needs."""

import ast
import symtable
from collections.abc import Sequence
from dataclasses import dataclass, field

from seabattle import _LATE

_WIDGETS = {name for name, module in _LATE.items() if module.startswith("widgets.")}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class _Names:
    """What one cell does with the notebook's global names."""

    needed: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)
    handled: set[str] = field(default_factory=set)
    """Objects that running the cell may alter, as `game.fire(...)` does."""
    makes_widget: bool = False


def cells_for_first_game(code_cells: Sequence[str]) -> list[str]:
    """The cells to run, in order, ending with the first that makes a widget. Empty if none does."""
    cells = [_names_in(source) for source in code_cells]
    game = next((index for index, cell in enumerate(cells) if cell.makes_widget), None)
    if game is None:
        return []
    modules = {name for cell in cells for name in cell.imported}
    chosen, needed = [game], cells[game].needed
    for index in reversed(range(game)):
        cell = cells[index]
        if needed & (cell.bound | (cell.handled - modules)):
            chosen.append(index)
            needed = (needed - cell.bound) | cell.needed
    return [code_cells[index] for index in reversed(chosen)]


def _names_in(source: str) -> _Names:
    names = _Names()
    for statement in _statements(source):
        table = symtable.symtable(ast.unparse(statement), "<cell>", "exec")
        imported = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_imported()}
        bound = imported | {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}
        read = _globals_read(table)
        if isinstance(statement, ast.AugAssign):
            read |= bound
        elif not isinstance(statement, ast.Assign):
            read -= bound  # A loop reads its own variable, where `x = x + 1` reads an earlier one.
        names.needed |= read - names.bound
        names.bound |= bound
        names.imported |= imported
        if not isinstance(statement, _DEFINITIONS):
            for node in ast.walk(statement):
                if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
                    names.handled.add(node.value.id)
                if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in _WIDGETS:
                    names.makes_widget = True
    return names


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # IPython's magics are not Python.
        return []


def _globals_read(table: symtable.SymbolTable) -> set[str]:
    read = {each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced()}
    return read.union(*map(_globals_read, table.get_children()))
