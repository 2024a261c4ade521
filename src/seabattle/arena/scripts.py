"""A student's file: how plainly it holds a bot, what in it is only for show, and how to run it."""

import ast
import codeop
import inspect
import operator
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import chdir
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from seabattle.arena.referee import AnyBot, T, described
from seabattle.notebook_code import (
    Alterations,
    Definition,
    Statement,
    cell_statements,
    is_written_as_a_bot,
    names_bound,
    names_in,
    names_read,
    with_magics_as_calls,
)
from seabattle.notebook_files import parse_notebook
from seabattle.sea.errors import SeaBattleError, listed

HIDE = "hide"
_NUMBERED_COPY = re.compile(r"(.+?) ?\((\d{1,2})\)")
SUFFIXES = ".py", ".ipynb"
NO_BOT = "no function called bot, of (view, rng)."
_SHOWS = set(
    "Analyser Armada Drill Hunt Inspector Leaderboard Progress Replay SeaBattle "
    "check_bot compare simulate tournament watch".split()
)
_SHOW_IN_IPYTHON = re.compile(r"get_ipython\(\)\.\w+\('(timeit|matplotlib|pip|conda)\b")


class Claim(IntEnum):
    """How plainly a file holds a bot. Of one student's files, the plainest is entered."""

    NONE = 0
    UNREADABLE_CODE = 1
    ONE_FUNCTION_OF_TWO_ARGUMENTS = 2
    WRITTEN_AS_A_BOT = 3
    CALLED_BOT = 4


@dataclass(frozen=True)
class Script:
    """The source travels with the job, so a cluster needs no shared disk unless the bot uses other files."""

    path: Path
    claim: Claim
    cells: Sequence[tuple[str, str | bytes]] = ()
    """The title and the Python of each. A `.py` file is one cell."""
    statements: Sequence[Statement] = ()
    """Those to run, one at a time. One that has no `place` stands for its whole cell."""
    problem: str | None = None
    """Why it cannot be loaded, if that is known without running it."""
    interactive: bool = False
    """Whether it needs IPython. An error then costs only the names that its statement defines."""
    helpers: Set[str] = frozenset()
    """Functions not to be taken for the bot."""
    solutions: Set[str] = frozenset()
    """The names that only folded solutions define."""

    def new_module(self, copy: Path) -> ModuleType:
        """What a `.py` file keeps under `if __name__ == "__main__":` is not run."""
        module = ModuleType("__main__" if copy.suffix.lower() == ".ipynb" else f"entrant_{self.path.stem}")
        module.__file__ = str(copy)
        return module

    def bot_in(self, module: ModuleType, call: AnyBot = operator.call) -> AnyBot:
        """Run it in `module`. Later, each of its functions is called as `call(function, *arguments)`."""
        if self.problem:
            raise SeaBattleError(f"{self.path.name}: {self.problem}")
        missing = self._run(module)
        found, hide = self._find_bot(module, missing), vars(module).get(HIDE)
        hide = hide if callable(hide) else getattr(found, HIDE, None)
        bot = partial(call, _explaining, missing, found)
        for name, function in (HIDE, hide), ("heatmap", getattr(found, "heatmap", None)):
            if function is not None:
                setattr(bot, name, partial(call, _explaining, missing, function))
        return bot

    def _run(self, module: ModuleType) -> dict[str, str]:
        """Returns why each name is missing that the notebook was meant to define."""
        missing = dict.fromkeys(self.solutions, "it comes from a folded solution, which is never run")
        compiler: Any = codeop.Compile()  # It remembers `from __future__` for the later statements.
        compiler.flags = 0
        for each in self.statements:
            title, whole_cell = self.cells[each.cell]
            source = whole_cell if each.place is None else ast.Module([each.node], [])
            try:
                _explaining(missing, exec, compiler(source, title, "exec"), vars(module))
            except BaseException as error:
                if not self.interactive or isinstance(error, KeyboardInterrupt):
                    raise
                missing |= dict.fromkeys(each.binds, f"its definition raised {described(error)}")
            else:
                for name in each.binds:
                    missing.pop(name, None)
        return missing

    def _find_bot(self, module: ModuleType, missing: Mapping[str, str]) -> AnyBot:
        for name in "bot", original_stem(self.path):
            if name in missing and name not in self.solutions:
                raise SeaBattleError(f"{name} is missing, since {missing[name]}")  # An older one won't do.
            named: object = vars(module).get(name)
            if callable(named):
                return named
        functions = {
            name: found
            for name, found in vars(module).items()
            if inspect.isfunction(found)
            and name not in self.helpers
            and found.__module__ == module.__name__
            and len(_required(found)) == 2
        }
        likely = [name for name in functions if _required(functions[name]) == ["view", "rng"]] or [*functions]
        if len(likely) == 1:
            return functions[likely[0]]
        choice = f" It has {listed(likely)}: choose with a line such as bot = {likely[-1]}." if likely else ""
        raise SeaBattleError(f"{self.path.name} needs a function called bot, of (view, rng).{choice}")


def _explaining(missing: Mapping[str, str], function: AnyBot, *arguments: object) -> object:
    """Call the function. A `NameError` also says why the name is missing."""
    try:
        return function(*arguments)
    except NameError as error:
        if error.name and error.name in missing:
            error.args = (f"{error}, since {missing[error.name]}",)
        raise


def _required(function: AnyBot) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]


def load_in_this_process(script: Script, copy: Path) -> AnyBot:
    """For a browser, which has no other. The script's folder and modules are in place only while it runs."""
    folder, own_modules = copy.parent, dict[str, ModuleType]()

    def in_its_folder(function: Callable[..., T], *arguments: object) -> T:
        before = set(sys.modules)
        sys.modules.update(own_modules)
        sys.path.append(str(folder))
        try:
            with chdir(folder):
                return function(*arguments)
        finally:
            for name in sys.modules.keys() - before:
                if name.split(".")[0] in own_names:
                    own_modules[name] = sys.modules.pop(name)
            sys.path.remove(str(folder))

    own_names = {path.stem for path in folder.iterdir()}
    module = script.new_module(copy)
    if script.interactive:
        from IPython.core.getipython import get_ipython

        vars(module)["get_ipython"] = get_ipython
    return in_its_folder(script.bot_in, module, in_its_folder)


def original_stem(file: Path) -> str:
    """`bot` for `bot (2).py`."""
    return stem_and_copy(file)[0]


def stem_and_copy(file: Path) -> tuple[str, int]:
    numbered = _NUMBERED_COPY.fullmatch(file.stem)
    return (numbered[1], int(numbered[2])) if numbered else (file.stem, 0)


def read_script(path: Path, content: bytes) -> Script:
    """It may raise or be slow, so call it in a worker."""
    with warnings.catch_warnings(action="ignore"):  # They are about someone else's code.
        return (_notebook if path.suffix.lower() == ".ipynb" else _python_file)(path, content)


def _python_file(path: Path, content: bytes) -> Script:
    """It runs whole, unless it was copied from a notebook with that notebook's magics or experiments."""
    whole = Script(path, Claim.UNREADABLE_CODE, [(path.name, content)], [Statement(0, None, ast.Pass())])
    try:
        source = decode_source(content)
    except (SyntaxError, ValueError):
        return whole
    python = with_magics_as_calls(source)
    statements = cell_statements(0, python)
    script = _script(path, [(path.name, python)], statements, set())
    if any(each.place is None for each in statements):
        return replace(whole, claim=max(script.claim, whole.claim))
    if python != source or "get_ipython()" in source or len(script.statements) < len(statements):
        return script
    return replace(whole, claim=script.claim, helpers=script.helpers)


def _notebook(path: Path, content: bytes) -> Script:
    try:
        cells, _ = parse_notebook(content, path.name)
    except SeaBattleError:
        return Script(path, Claim.NONE, problem="not a notebook that can be read.")
    codes = [(f"cell {number}", with_magics_as_calls(cell.code)) for number, cell in enumerate(cells, 1)]
    statements = [each for at, (_, python) in enumerate(codes) for each in cell_statements(at, python)]
    solutions = names_bound(each for each in statements if cells[each.cell].tagged("solution"))
    own = [each for each in statements if not cells[each.cell].tagged("solution")]
    examples = names_bound(each for each in own if cells[each.cell].tagged("example"))
    script = _script(path, codes, own, examples)
    if script.claim is Claim.NONE:
        outside = " outside the folded solutions" if solutions else ""
        return Script(path, Claim.NONE, problem=f"{NO_BOT[:-1]}{outside}.")
    return replace(script, solutions=solutions - names_bound(own))


def _script(path: Path, cells: list[tuple[str, str]], written: list[Statement], examples: set[str]) -> Script:
    statements = _without_shows(written)
    functions = {each.node.name: each.node for each in statements if isinstance(each.node, ast.FunctionDef)}
    helpers = {HIDE, *examples, *(name for name, node in functions.items() if _takes_no_view(node))}
    candidates = [
        node
        for name, node in functions.items()
        if len(node.args.args) - len(node.args.defaults) == 2 and name not in helpers
    ]
    if "bot" in names_bound(statements):
        claim = Claim.CALLED_BOT
    elif any(map(is_written_as_a_bot, candidates)):
        claim = Claim.WRITTEN_AS_A_BOT
    elif len(candidates) == 1 or original_stem(path) in names_bound(statements):
        claim = Claim.ONE_FUNCTION_OF_TWO_ARGUMENTS
    else:
        claim = Claim.NONE
    return Script(path, claim, cells, statements, interactive=True, helpers=helpers)


def _without_shows(statements: list[Statement]) -> list[Statement]:
    """Checks, widgets and experiments are slow. One is run only if a function may use what it keeps."""
    imported = names_bound(each for each in statements if isinstance(each.node, ast.Import | ast.ImportFrom))
    used = {"bot", HIDE} | names_read(each for each in statements if isinstance(each.node, Definition))
    shows, alterations = set[ast.stmt](), Alterations(statements, assignments_alter=False)
    libraries = {*imported, "get_ipython"}  # A magic is a call on `get_ipython()`, and keeps nothing.
    for each in reversed(statements):
        if isinstance(node := each.node, ast.For) and "bot" in names_in([node.target]):
            shows.add(node)  # `for bot in (mine, sb.bots.hard):` must not leave Hard as the student's entry.
        elif (each.binds | alterations.by(node) - libraries) & used:
            used |= names_read([each])
        elif _is_a_show(each, imported):
            shows.add(node)
    return [each for each in statements if each.node not in shows]


def _is_a_show(statement: Statement, imported: set[str]) -> bool:
    node, called = statement.node, [name.split(".") for name in statement.calls]
    if isinstance(node, ast.If) and "__name__" in names_in([node.test]):
        return False
    if "get_ipython" in statement.calls and _SHOW_IN_IPYTHON.search(ast.unparse(node)):
        return True
    return any(name[0] == "check" or (name[0] in imported and name[-1] in _SHOWS) for name in called)


def _takes_no_view(function: ast.FunctionDef) -> bool:
    """Whether it loops over, indexes, calls or does sums with its first argument, as no view allows."""
    if not function.args.args or (first := function.args.args[0].arg) == "view":
        return False
    operands: list[ast.expr] = []
    for node in ast.walk(function):
        match node:
            case ast.Name(name, ast.Store()) if name == first:
                return False
            case (
                ast.For(iter=operand)
                | ast.comprehension(iter=operand)
                | ast.Subscript(operand)
                | ast.Assign([ast.Tuple()], operand)
                | ast.Call(ast.Name("len" | "set" | "zip"), [operand, *_])
                | ast.Call(operand)
            ):
                operands.append(operand)
            case ast.BinOp(left, _, right):
                operands += [left, right]
    return any(isinstance(operand, ast.Name) and operand.id == first for operand in operands)
