"""Reads a handed-in file without running it: whether it has a bot, and which of its code that bot needs."""

import ast
import builtins
from dataclasses import replace
from enum import IntEnum
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from seabattle.arena.notebook_code.alterations import is_written_as_a_bot
from seabattle.arena.notebook_code.dependencies import Dependencies
from seabattle.arena.notebook_code.statements import Statement, statements_in, without_magics
from seabattle.arena.scripts import HIDE, Script, ScriptPart
from seabattle.arena.students import original_stem
from seabattle.notebook_files import parse_notebook
from seabattle.sea.errors import SeaBattleError, listed

SUFFIXES = ".py", ".ipynb"
NO_BOT = "no function called bot, of (view, rng)."
_WIDGETS = {"Analyser", "Armada", "Drill", "Inspector", "Leaderboard", "Replay", "SeaBattle"}
_EXPERIMENTS = {*_WIDGETS, "check_bot", "compare", "simulate", "tournament", "watch"}


class Claim(IntEnum):
    """How plainly a file holds a bot. Of one student's files, the plainest is entered."""

    NONE = 0
    UNREADABLE_CODE = 1
    ONE_FUNCTION_OF_TWO_ARGUMENTS = 2
    WRITTEN_AS_A_BOT = 3
    CALLED_BOT = 4


class Reading(NamedTuple):
    script: Script
    claim: Claim


def read_hand_in(path: Path, content: bytes, suffix: str, *, hiding: bool) -> Reading:
    """With `hiding`, a function `hide` is kept too. It may raise or be slow, so call it in a worker."""
    extras = {HIDE} if hiding else set()
    return (_notebook if suffix.lower() == ".ipynb" else _python_file)(path, content, extras)


def _python_file(path: Path, content: bytes, extras: set[str]) -> Reading:
    """It runs whole, unless it was copied from a notebook with that notebook's checks or experiments."""
    whole = Script(path, (ScriptPart(path.name, content),))
    try:
        source = decode_source(content)
    except (SyntaxError, ValueError):
        return Reading(whole, Claim.UNREADABLE_CODE)
    statements = _without_loops_over_bots(statements_in([source]))
    whole = replace(whole, helpers=_helpers(statements))
    names, claim = _bot_names(statements, original_stem(path), whole.helpers)
    if any(each.place is None for each in statements):
        return Reading(whole, max(claim, Claim.UNREADABLE_CODE))
    if names and (without_magics(source) != source or _has_experiments(statements_in([source]))):
        needed = _needed(statements, [*names, *extras])
        return Reading(replace(whole, parts=_parts(needed, [source], [path.name])), claim)
    return Reading(whole, claim)


def _notebook(path: Path, content: bytes, extras: set[str]) -> Reading:
    try:
        cells, _ = parse_notebook(content, path.name)
    except SeaBattleError:
        return Reading(Script(path, problem="not a notebook that can be read."), Claim.NONE)
    sources = [cell.code for cell in cells]
    own, solutions = list[Statement](), list[Statement]()
    for statement in _without_loops_over_bots(statements_in(sources)):
        (solutions if cells[statement.cell].tagged("solution") else own).append(statement)
    examples = [each for each in own if cells[each.cell].tagged("example")]
    helpers = _helpers(own).union(_functions(examples))
    names, claim = _bot_names(own, original_stem(path), helpers)
    if not names:
        outside = " outside the folded solutions" if solutions else ""
        return Reading(Script(path, problem=f"{NO_BOT[:-1]}{outside}."), Claim.NONE)
    needed = _needed(own, [*names, *extras])
    used = {name for each in needed for name in each.reads | each.reads_when_called}
    if borrowed := sorted(used & _bound(solutions) - _bound(own) - vars(builtins).keys()):
        problem = f"uses {listed(borrowed)} from a folded solution, and solutions are never run."
        return Reading(Script(path, problem=problem), claim)
    titles = [f"cell {number}" for number in range(1, len(cells) + 1)]
    parts = _parts(needed, sources, titles)
    return Reading(Script(path, parts, works_in_folder=True, helpers=helpers), claim)


def _bot_names(statements: list[Statement], stem: str, helpers: frozenset[str]) -> tuple[list[str], Claim]:
    """The names among which `Script` will find the bot."""
    if "bot" in _bound(statements):
        return ["bot"], Claim.CALLED_BOT
    functions = _functions(statements)
    of_two = [
        name
        for name, node in functions.items()
        if len(node.args.args) - len(node.args.defaults) == 2 and name not in helpers
    ]
    names = [stem] if stem in _bound(statements) else of_two
    if any(is_written_as_a_bot(functions[name]) for name in of_two):
        return names, Claim.WRITTEN_AS_A_BOT
    return names, Claim.ONE_FUNCTION_OF_TWO_ARGUMENTS if len(names) == 1 else Claim.NONE


def _functions(statements: list[Statement]) -> dict[str, ast.FunctionDef]:
    return {each.node.name: each.node for each in statements if isinstance(each.node, ast.FunctionDef)}


def _helpers(statements: list[Statement]) -> frozenset[str]:
    """The functions that cannot be the bot, whatever their number of arguments."""
    return frozenset({HIDE, *(name for name, node in _functions(statements).items() if _takes_no_view(node))})


def _takes_no_view(function: ast.FunctionDef) -> bool:
    """Whether it loops over, indexes, calls or does sums with its first argument, as no view allows."""
    if not function.args.args or (first := function.args.args[0].arg) == "view":
        return False
    operands: list[ast.expr] = []
    for node in ast.walk(function):
        match node:
            case ast.Name(name, ast.Store()) if name == first:
                return False
            case ast.For(iter=operand) | ast.comprehension(iter=operand) | ast.Subscript(operand):
                operands.append(operand)
            case ast.Assign([ast.Tuple()], operand) | ast.Call(
                ast.Name("len" | "set" | "zip"), [operand, *_]
            ):
                operands.append(operand)
            case ast.Call(operand):
                operands.append(operand)
            case ast.BinOp(left, _, right):
                operands += [left, right]
    return any(isinstance(operand, ast.Name) and operand.id == first for operand in operands)


def _without_loops_over_bots(statements: list[Statement]) -> list[Statement]:
    """`for bot in (mine, sb.bots.hard):` compares bots. It must not leave Hard as the student's entry."""
    return [
        statement
        for statement in statements
        if "bot" not in statement.binds
        or not any(
            isinstance(name, ast.Name) and name.id == "bot"
            for loop in ast.walk(statement.node)
            if isinstance(loop, ast.For)
            for name in ast.walk(loop.target)
        )
    ]


def _has_experiments(statements: list[Statement]) -> bool:
    imported = {name for each in statements for name in each.imports}
    # What stands under `if __name__ == "__main__":` does not run anyway.
    calls = [call.split(".") for each in statements if "__name__" not in each.reads for call in each.calls]
    return any(
        call[0] in ("check", "get_ipython") or (call[0] in imported and call[-1] in _EXPERIMENTS)
        for call in calls
    )


def _needed(statements: list[Statement], names: list[str]) -> list[Statement]:
    return [statements[index] for index in sorted(Dependencies(statements).of_names(names))]


def _bound(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def _parts(needed: list[Statement], sources: list[str], titles: list[str]) -> tuple[ScriptPart, ...]:
    places: dict[int, list[int]] = {statement.cell: [] for statement in needed}
    for statement in needed:
        if statement.place is not None:
            places[statement.cell].append(statement.place)
    # A cell that is not valid Python has no places, and is run whole for its error.
    return tuple(
        ScriptPart(titles[cell], without_magics(sources[cell]), tuple(kept) or None)
        for cell, kept in places.items()
    )
