"""A student's file: how plainly it holds a bot, what in it is only for show, and how to run it."""

import __future__

import ast
import inspect
import re
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import chdir, suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from seabattle.arena.referee import described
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
_TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def +|class +|(?=\w+ *=))(\w+)", re.MULTILINE)
_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


class Statement(NamedTuple):
    """One statement of a notebook, or a whole file or a whole cell that is not valid Python."""

    title: str
    source: ast.Module | str | bytes
    names: frozenset[str] = frozenset()
    """The global names that it defines."""


@dataclass(frozen=True)
class Script:
    """The source travels with the job, so a cluster needs no shared disk unless the bot uses other files."""

    path: Path
    statements: tuple[Statement, ...] = ()
    problem: str | None = None
    """Why it cannot be loaded, if that is known without running it."""
    interactive: bool = False
    """Whether it needs IPython. An error then costs only the names that its statement defines."""
    helpers: frozenset[str] = frozenset()
    """Functions not to be taken for the bot."""
    solutions: frozenset[str] = frozenset()
    """The names that only folded solutions define."""
    files: Mapping[str, Path] = field(default_factory=dict)
    """The student's own files, by their paths in the temporary copy."""
    place: str = "bot.py"
    """Its own path in the copy."""

    def copy_to(self, folder: Path) -> Path:
        """Copy the student's files, and return the folder in which the script lies."""
        for name, file in self.files.items():
            with suppress(OSError):  # The bot meets the error, if it needs that file.
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / name)
        (folder / self.place).parent.mkdir(parents=True, exist_ok=True)
        return (folder / self.place).parent

    def new_module(self, folder: Path) -> ModuleType:
        """What a `.py` file keeps under `if __name__ == "__main__":` is not run."""
        is_notebook = self.path.suffix.lower() == ".ipynb"
        module = ModuleType("__main__" if is_notebook else f"entrant_{self.path.stem}")
        module.__file__ = str(folder / Path(self.place).name)
        return module

    def bot_in(self, module: ModuleType, around: Callable[..., Any] | None = None) -> Any:
        """Run it in `module`. Later, each of its functions is called as `around(function, *arguments)`."""
        if self.problem:
            raise SeaBattleError(f"{self.path.name}: {self.problem}")
        missing = self._run(module)
        found = self._find_bot(module, missing)
        functions = {"heatmap": getattr(found, "heatmap", None), HIDE: getattr(found, HIDE, None)}
        if callable(hide := vars(module).get(HIDE)):
            functions[HIDE] = hide

        def wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
            explained = partial(_explaining, missing, function)
            return partial(around, explained) if around else explained

        bot = wrapped(found)
        vars(bot).update({name: wrapped(each) for name, each in functions.items() if each is not None})
        return bot

    def _run(self, module: ModuleType) -> dict[str, str]:
        """Returns why each name is missing that the notebook was meant to define."""
        missing = dict.fromkeys(self.solutions, "it comes from a folded solution, which is never run")
        for title, source, names in self.statements:
            try:
                _explaining(missing, _execute, source, title, module)
            except BaseException as error:
                if not self.interactive or isinstance(error, KeyboardInterrupt):
                    raise
                missing |= dict.fromkeys(names, f"its definition raised {described(error)}")
            else:
                for name in names:
                    missing.pop(name, None)
        return missing

    def _find_bot(self, module: ModuleType, missing: Mapping[str, str]) -> Any:
        for name in "bot", original_stem(self.path):
            if name in missing and name not in self.solutions:
                raise SeaBattleError(f"{name} is missing, since {missing[name]}")  # An older one won't do.
            if callable(named := vars(module).get(name)):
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


def _execute(source: ast.Module | str | bytes, title: str, module: ModuleType) -> None:
    postponed = vars(module).get("annotations") is __future__.annotations  # By an earlier statement.
    flags = __future__.annotations.compiler_flag if postponed else 0
    exec(compile(source, title, "exec", flags, dont_inherit=True), vars(module))


def _explaining(missing: Mapping[str, str], function: Callable[..., Any], *arguments: object) -> Any:
    """Call the function. A `NameError` also says why the name is missing."""
    try:
        return function(*arguments)
    except NameError as error:
        if error.name and error.name in missing:
            error.args = (f"{error}, since {missing[error.name]}",)
        raise


def _required(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]


def load_in_this_process(script: Script, folder: Path) -> Any:
    """For a browser, which has no other. The script's folder and modules are in place only while it runs."""
    own_modules: dict[str, ModuleType] = {}

    def in_its_folder(function: Callable[..., Any], *arguments: object) -> Any:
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
    module = script.new_module(folder)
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
    shows = set[ast.stmt]()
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
