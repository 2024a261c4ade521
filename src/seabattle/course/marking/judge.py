"""What runs inside a hand-in's kernel: the teacher's checks, loaded before any of the student's code."""

import ast
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY
from seabattle.course.verdict import Verdict

_MODULE = "_seabattle_judge"
"""Its name in the kernel's `sys.modules`."""
_ITSELF = f"__import__('sys').modules[{_MODULE!r}]"

Given = tuple[tuple[Any, ...], dict[str, Any]]
"""The positional and the named arguments of a check."""


class _Seen(NamedTuple):
    given: Given
    verdict: object


class _TeachersChecks(ast.NodeTransformer):
    """IPython passes each cell through this, which puts the teacher's check where the student's is called."""

    def __init__(self) -> None:
        self.replacements: dict[str, str] = {}
        self.ending = ""

    def end_cell(self, result: Any) -> None:
        if result and result.info.store_history:  # Marking's own code is kept out of the history.
            self.replacements, self.ending = {}, ""

    def visit_Module(self, node: ast.Module) -> ast.AST:
        if self.ending and node.body and ast.unparse(node.body[-1]) == self.ending:
            node.body[-1] = ast.copy_location(ast.Pass(), node.body[-1])
        return self.generic_visit(node) if self.replacements else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if not (code := self.replacements.get(ast.unparse(node))):
            return self.generic_visit(node)
        replacement = ast.parse(code, mode="eval").body
        for part in ast.walk(replacement):
            ast.copy_location(part, node)
        return replacement


_checks: dict[str, Callable[..., object]] = {}
_seen: dict[str, _Seen] = {}
_transformer = _TeachersChecks()


def prepare(shell: Any, exercises: Sequence[tuple[str, str, str]]) -> None:
    """Each exercise is its name, the code that makes its check, and what that code calls it."""
    namespaces: dict[str, dict[str, Any]] = {}
    for name, setup, check in exercises:
        if setup not in namespaces:
            exec(setup, namespaces.setdefault(setup, {"__name__": "lesson"}))
        _checks[name] = eval(check, namespaces[setup])
    sys.modules[_MODULE] = sys.modules[__name__]
    # The student imports the checks afresh, so that nothing done to those copies reaches these.
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__file__", None) or "/")
        if name.startswith("seabattle.course") or file.resolve().is_relative_to(Path.cwd()):
            del sys.modules[name]
    delattr(sys.modules["seabattle"], "course")
    shell.ast_transformers.append(_transformer)
    shell.events.register("post_run_cell", _transformer.end_cell)
    shell.ask_exit = lambda: None  # `exit()` would end the kernel during the next cell, which is blameless.
    shell.system = shell.system_raw  # `!command` would open a terminal, which a confined kernel may not.
    if sys.platform == "linux":  # A trusted hand-in has this limit too.
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES_OF_MEMORY << 30,) * 2)


def code_to_call(function: str, *arguments: object) -> str:
    """The code by which a kernel calls `watch` or `judge`."""
    return f"{_ITSELF}.{function}(*{arguments!r})"


def watch(calls: Sequence[tuple[str, str, str]], ending: str, stuck: Sequence[str], busy: str) -> None:
    """Get ready for a cell. Each of its `calls` is a call's code, an exercise's name, and what to judge.

    The statement `ending` is left out, since `judge` follows it. The exercises in `stuck` are not judged
    again. While a check runs, the file `busy` holds its name, so that the cell is not blamed for it.
    """
    _seen.clear()
    _transformer.ending = ending
    _transformer.replacements = {
        code: f"{_ITSELF}.Verdict(False, 'This check got stuck.')"
        if name in stuck
        else f"{_ITSELF}.judge_in_passing({name!r}, {arguments!r}, lambda: {_given(arguments)}, {busy!r})"
        for code, name, arguments in calls
    }


def judge_in_passing(name: str, arguments: str, answer: Callable[[], Given], busy: str) -> object:
    """Judge an answer as it stands now, since its cell goes on and may change it. The first pass is kept."""
    Path(busy).write_text(name, encoding="utf-8")
    try:
        seen = _judged(name, arguments, answer)
    except Exception as error:  # A check that fails is no reason to stop the cell. `judge` reports it.
        return Verdict(False, repr(error))
    finally:
        Path(busy).unlink()
    if name not in _seen or not _seen[name].verdict:
        _seen[name] = seen
    return seen.verdict


def judge(name: str, arguments: str, reply: str) -> None:
    """The verdict goes to the file `reply`, so nothing that is printed or displayed can pass for it."""

    def answer() -> Any:
        return eval(_given(arguments), vars(sys.modules["__main__"]))

    seen = _seen.pop(name, None)
    if seen is None or not (seen.verdict or _is_the_same_object(seen.given, answer)):
        seen = _judged(name, arguments, answer)
    if not isinstance(verdict := seen.verdict, Verdict):
        raise TypeError(f"{name} is not a check that was made with @exercise")
    Path(reply).write_text(json.dumps([bool(verdict), str(verdict.reason), verdict._repr_html_()]))


def _judged(name: str, arguments: str, answer: Callable[[], Given]) -> _Seen:
    try:
        given, named = answer()
    except Exception as error:
        lost = Verdict(False, f"Your answer, {arguments}, could not be found or worked out: {error}.")
        return _Seen(((), {}), lost)
    return _Seen((given, named), _checks[name](*given, **named))


def _is_the_same_object(before: Given, answer: Callable[[], Given]) -> bool:
    """If it is not, the cell has given a new answer since its check, and that one counts."""
    with suppress(Exception):
        old, new = ([id(each) for each in (*given, *named.values())] for given, named in (before, answer()))
        return old == new
    return True


def _given(arguments: str) -> str:
    return f"(lambda *given, **named: (given, named))({arguments})"
