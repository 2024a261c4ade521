"""A student's code, ready to be run, and the bot that it defines."""

import ast
import inspect
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from seabattle.arena.referee import described
from seabattle.sea.errors import SeaBattleError, listed

HIDE = "hide"
_NUMBERED_COPY = re.compile(r"(.+?) ?\((\d{1,2})\)")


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
    exec(compile(source, title, "exec", dont_inherit=True), vars(module))


def _explaining(missing: Mapping[str, str], function: Callable[..., Any], *arguments: object) -> Any:
    """Call the function. A `NameError` also says why the name is missing."""
    try:
        return function(*arguments)
    except NameError as error:
        if error.name in missing:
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
