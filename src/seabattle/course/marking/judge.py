"""What runs inside a hand-in's kernel: the teacher's checks, loaded before any of the student's code."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from seabattle.course.verdict import Verdict

MOST_GIGABYTES = 2
MODULE = "_seabattle_judge"
"""Its name in the kernel's `sys.modules`."""

_checks: dict[str, Callable[..., object]] = {}
_noted: dict[str, list[Any]] = {}


def prepare(shell: Any, exercises: Sequence[tuple[str, str, str]]) -> None:
    """Each exercise is its name, the code that makes its check, and what that code calls it."""
    namespaces: dict[str, dict[str, Any]] = {}
    for name, setup, check in exercises:
        if setup not in namespaces:
            exec(setup, namespaces.setdefault(setup, {"__name__": "lesson"}))
        _checks[name] = eval(check, namespaces[setup])
    sys.modules[MODULE] = sys.modules[__name__]
    # The student imports the checks afresh, so that nothing done to those copies reaches these.
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__file__", None) or "/")
        if name.startswith("seabattle.course") or file.resolve().is_relative_to(Path.cwd()):
            del sys.modules[name]
    delattr(sys.modules["seabattle"], "course")
    shell.ask_exit = lambda: None  # `exit()` would end the kernel during the next cell, which is blameless.
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_GIGABYTES << 30, MOST_GIGABYTES << 30))


def call(function: str, *arguments: str) -> str:
    """The code by which a kernel calls `note` or `judge`."""
    return f"__import__('sys').modules[{MODULE!r}].{function}(globals(), *{arguments!r})"


def note(students_names: dict[str, Any], name: str, arguments: str) -> None:
    """Keep an answer as it stands now, since its cell goes on and may change it."""
    with suppress(Exception):
        _noted.setdefault(name, []).append(_evaluated(arguments, students_names))


def judge(students_names: dict[str, Any], name: str, arguments: str, reply: str) -> None:
    """The verdict goes to the file `reply`, so nothing that is printed or displayed can pass for it."""
    earlier = (_checks[name](*given, **named) for given, named in _noted.pop(name, []))
    verdict = next(filter(None, earlier), None) or _verdict_now(name, arguments, students_names)
    if not isinstance(verdict, Verdict):
        raise TypeError(f"{name} is not a check that was made with @exercise")
    Path(reply).write_text(json.dumps([bool(verdict), str(verdict.reason), verdict._repr_html_()]))


def _verdict_now(name: str, arguments: str, students_names: dict[str, Any]) -> object:
    try:
        given, named = _evaluated(arguments, students_names)
    except Exception as error:
        return Verdict(False, f"Your answer, {arguments}, could not be found or worked out: {error}.")
    return _checks[name](*given, **named)


def _evaluated(arguments: str, students_names: dict[str, Any]) -> Any:
    return eval(f"(lambda *given, **named: (given, named))({arguments})", students_names)
