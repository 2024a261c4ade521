"""A student's code, ready to be run in a worker, and the bot that it defines."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from seabattle.arena.own_imports import OwnImports
from seabattle.arena.students import original_stem
from seabattle.sea.errors import SeaBattleError, listed

HIDE = "hide"


class ScriptPart(NamedTuple):
    """A file, or one cell of a notebook."""

    title: str
    source: str | bytes
    statements: tuple[int, ...] | None = None
    """Which of them to run. None means all."""

    def run_in(self, module: ModuleType) -> None:
        code = ast.parse(self.source, self.title)
        if self.statements is not None:
            code.body = [code.body[place] for place in self.statements]
        exec(compile(code, self.title, "exec", dont_inherit=True), vars(module))


@dataclass(frozen=True)
class Script:
    """The source travels with the job, so a cluster needs no shared disk unless the bot uses other files."""

    path: Path
    parts: tuple[ScriptPart, ...] = ()
    problem: str | None = None
    """Why it cannot be loaded, if that is known without running it."""
    works_in_folder: bool = False
    helpers: frozenset[str] = frozenset()
    """Functions not to be taken for the bot."""

    def __call__(self) -> Any:
        if self.problem:
            raise SeaBattleError(f"{self.path.name}: {self.problem}")
        module = ModuleType(f"entrant_{self.path.stem}")
        module.__file__ = str(self.path)
        imports = OwnImports(self.path.parent, module, works_in_folder=self.works_in_folder)
        imports.activate()
        for part in self.parts:
            part.run_in(module)
        bot = _WithOwnImports(self._bot_in(module), imports)
        if callable(hide := vars(module).get(HIDE)):
            vars(bot)[HIDE] = hide
        return bot

    def _bot_in(self, module: ModuleType) -> Any:
        for name in "bot", original_stem(self.path):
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


class _WithOwnImports:
    """Two admirals share a process, and either may import something in the middle of a move."""

    def __init__(self, bot: Callable[..., Any], imports: OwnImports) -> None:
        self._bot, self._imports = bot, imports

    def __call__(self, view: object, rng: object) -> Any:
        self._imports.activate()
        return self._bot(view, rng)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bot, name)


def _required(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty]
