"""Reads a handed-in file without running it: how plainly it holds a bot, and what in it is only for show."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from seabattle.arena.scripts import HIDE, Script, Statement, original_stem
from seabattle.notebook_files import parse_notebook
from seabattle.sea.errors import SeaBattleError

SUFFIXES = ".py", ".ipynb"
NO_BOT = "no function called bot, of (view, rng)."
_SHOWS = set(
    "Analyser Armada Drill Hunt Inspector Leaderboard Replay SeaBattle "
    "check_bot compare simulate tournament watch".split()
)
_SHOW_IN_IPYTHON = re.compile(r"get_ipython\(\)\.\w+\('(timeit|matplotlib|pip|conda)\b")
_TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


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


class _Parsed(NamedTuple):
    statement: Statement
    node: ast.stmt | None
    """None stands for a whole cell that is not valid Python."""


def read_hand_in(path: Path, content: bytes) -> Reading:
    """It may raise or be slow, so call it in a worker."""
    with warnings.catch_warnings(action="ignore"):  # They are about someone else's code.
        return (_notebook if path.suffix.lower() == ".ipynb" else _python_file)(path, content)


def _python_file(path: Path, content: bytes) -> Reading:
    """It runs whole, unless it was copied from a notebook with that notebook's magics or experiments."""
    whole = Script(path, (Statement(path.name, content),))
    try:
        source = decode_source(content)
    except (SyntaxError, ValueError):
        return Reading(whole, Claim.UNREADABLE_CODE)
    python = _as_python(source)
    parsed = list(_statements(path.name, python))
    script, claim = _reading(path, parsed)
    if any(each.node is None for each in parsed):
        return Reading(whole, max(claim, Claim.UNREADABLE_CODE))
    if python != source or "get_ipython()" in source or len(script.statements) < len(parsed):
        return Reading(script, claim)
    return Reading(replace(whole, helpers=script.helpers), claim)


def _notebook(path: Path, content: bytes) -> Reading:
    try:
        cells, _ = parse_notebook(content, path.name)
    except SeaBattleError:
        return Reading(Script(path, problem="not a notebook that can be read."), Claim.NONE)
    own, solutions, examples = list[_Parsed](), set[str](), set[str]()
    for number, cell in enumerate(cells, start=1):
        parsed = list(_statements(f"cell {number}", _as_python(cell.code)))
        if cell.tagged("solution"):
            solutions |= _defined(parsed)
        else:
            own += parsed
            examples |= _defined(parsed) if cell.tagged("example") else set()
    script, claim = _reading(path, own, examples)
    if claim is Claim.NONE:
        outside = " outside the folded solutions" if solutions else ""
        return Reading(Script(path, problem=f"{NO_BOT[:-1]}{outside}."), claim)
    return Reading(replace(script, solutions=frozenset(solutions - _defined(own))), claim)


def _reading(path: Path, parsed: list[_Parsed], examples: Iterable[str] = ()) -> Reading:
    parsed = _without_shows(parsed)
    functions = {node.name: node for _, node in parsed if isinstance(node, ast.FunctionDef)}
    helpers = {HIDE, *examples, *(name for name, node in functions.items() if _takes_no_view(node))}
    candidates = [
        [each.arg for each in node.args.args[:2]]
        for name, node in functions.items()
        if len(node.args.args) - len(node.args.defaults) == 2 and name not in helpers
    ]
    if "bot" in _defined(parsed):
        claim = Claim.CALLED_BOT
    elif ["view", "rng"] in candidates:
        claim = Claim.WRITTEN_AS_A_BOT
    elif len(candidates) == 1 or original_stem(path) in _defined(parsed):
        claim = Claim.ONE_FUNCTION_OF_TWO_ARGUMENTS
    else:
        claim = Claim.NONE
    statements = tuple(each.statement for each in parsed)
    return Reading(Script(path, statements, interactive=True, helpers=frozenset(helpers)), claim)


def _as_python(source: str) -> str:
    """With IPython's own commands turned into calls. Code that is timed is just run."""
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        from IPython.core.inputtransformer2 import TransformerManager

        source = _TIMING_MAGIC.sub("", source)
        blank_lines = "\n" * (len(source) - len(source.lstrip("\n")))  # IPython drops them.
        return blank_lines + str(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]
    return source


def _statements(title: str, source: str) -> Iterator[_Parsed]:
    try:
        nodes = ast.parse(source).body
    except (SyntaxError, ValueError):
        yield _Parsed(Statement(title, source, frozenset(_DEFINITION.findall(source))), None)
        return
    for node in nodes:
        yield _Parsed(Statement(title, ast.Module([node], []), frozenset(_names_defined(node))), node)


def _defined(parsed: Iterable[_Parsed]) -> set[str]:
    return {name for each in parsed for name in each.statement.names}


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and its parts, without the bodies of what it defines."""
    yield node
    if not isinstance(node, (*_DEFINITIONS, ast.Lambda)):
        for part in ast.iter_child_nodes(node):
            yield from _run_at_once(part)


def _names_defined(statement: ast.stmt) -> set[str]:
    names, in_comprehensions = set(), set()
    for node in _run_at_once(statement):
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.comprehension):
            in_comprehensions |= set(ast.walk(node.target))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in in_comprehensions:
            names.add(node.id)
    return names


def _names_in(node: ast.AST, context: type[ast.expr_context] = ast.Load) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and type(each.ctx) is context}


def _without_shows(parsed: list[_Parsed]) -> list[_Parsed]:
    """Checks, widgets and experiments are slow. One is run only if a function may use what it keeps."""
    nodes = [node for _, node in parsed if node]
    imported = _defined(each for each in parsed if isinstance(each.node, ast.Import | ast.ImportFrom))
    used = {"bot", HIDE}
    for node in nodes:
        if isinstance(node, _DEFINITIONS):
            arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
            used |= _names_in(node) - _names_in(node, ast.Store) - arguments
    shows = set()
    for node in reversed(nodes):
        if isinstance(node, ast.For) and "bot" in _names_in(node.target, ast.Store):
            shows.add(node)  # `for bot in (mine, sb.bots.hard):` must not leave Hard as the student's entry.
        elif (_names_defined(node) | set(_names_changed(node)) - imported) & used:
            used |= set() if isinstance(node, _DEFINITIONS) else _names_in(node)
        elif _is_a_show(node, imported):
            shows.add(node)
    return [each for each in parsed if each.node not in shows]


def _names_changed(statement: ast.stmt) -> Iterator[str]:
    """`table` for `table[3] = 1` and `table.append(1)`."""
    for node in _run_at_once(statement):
        match node:
            case (
                ast.Subscript(owner, ctx=ast.Store())
                | ast.Attribute(owner, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name() | ast.Subscript() as owner)))
            ):
                yield from _names_in(owner)


def _is_a_show(statement: ast.stmt, imported: set[str]) -> bool:
    if isinstance(statement, ast.If) and "__name__" in _names_in(statement.test):
        return False
    for node in _run_at_once(statement):
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func).split(".")
            if name[0] == "check" or (name[0] in imported and name[-1] in _SHOWS):
                return True
            if name[0] == "get_ipython()" and _SHOW_IN_IPYTHON.match(ast.unparse(node)):
                return True
    return False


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
