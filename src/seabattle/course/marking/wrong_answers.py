"""Runs a lesson with its solutions, in a process of its own, and puts wrong answers to each of its checks."""

import _thread
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from inspect import unwrap
from numbers import Real
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from threading import Timer
from typing import Any

import msgspec
import numpy as np

from seabattle.course.answers import shown
from seabattle.course.marking.judging import loaded_checks
from seabattle.course.verdict import Verdict, is_blank
from seabattle.sea.files import write_files

TRY_CHECK = "_try_check"
"""What a script calls in place of a check, with the number of the call and then the check's arguments."""

_NUMBERS = [99, 0, -7, 1, 12345.678]
_NEXT_CHARACTER = str.maketrans(
    f"{ascii_lowercase}{ascii_uppercase}0123456789",
    f"{ascii_lowercase[1:]}a{ascii_uppercase[1:]}A0234567891",
)
_REFUSAL = re.compile(r"\b(wrong|incorrect|not (yet|right|quite|correct)|try again|too (high|low))\b", re.I)


class Call(msgspec.Struct):
    """A place where the lesson calls a check."""

    setup: str
    check: str
    hidden: bool
    answers: list[int]
    """Which of its arguments are the student's."""


class Script(msgspec.Struct):
    cells: list[tuple[str, float]]
    """Each cell's code, and the seconds that it may take."""
    calls: list[Call]
    students_files: dict[str, bytes]
    teachers_files: dict[str, bytes]


class Tried(msgspec.Struct):
    passed: bool = False
    """Whether the check passed the answer that the lesson gave it."""
    reason: str = "Its cell did not get as far as the check."
    wrong_answer: str | None = None
    """One that shows that the check cannot be trusted."""


def changed(value: Any) -> list[Any]:
    """Values of the same kind as `value` that differ from it. There are none for a kind that is not known."""
    found: list[Any] = []
    if isinstance(value, bool | np.bool_):
        found = [not value]
    elif isinstance(value, Real):
        number: Any = value
        found = [number + 1, number - 1, number * 1000 + 99, -abs(number) * 1000 - 99, number * 0]
    elif isinstance(value, str):
        found = [value.translate(_NEXT_CHARACTER), value[::-1], value[:-1], ""]
    elif getattr(value, "ndim", 0):  # An array or a table.
        with suppress(TypeError):
            found = [~value] if np.asarray(value).dtype == bool else [value + 1, value * 1000 + 99, value * 0]
        found += [value[::-1].copy(), value[:-1].copy()]
    elif isinstance(value, Mapping):
        found = [dict(zip(value, items, strict=False)) for items in _changed_items(list(value.values()))]
    elif isinstance(value, tuple) and hasattr(value, "_make"):  # Such as a square.
        found = [value._make(items) for items in _changed_items(list(value)) if len(items) == len(value)]
    elif type(value) in (list, tuple, set, frozenset):
        found = [type(value)(items) for items in _changed_items(list(value))]
    elif callable(value) and not isinstance(value, type):
        return [_with_changed_result(value, way) for way in range(5)]
    return [each for each in found if not _are_equal(each, value)]


def _changed_items(items: list[Any]) -> list[list[Any]]:
    choices = [changed(item) or [item] for item in items]
    every_item = [[each[way % len(each)] for each in choices] for way in range(3)]
    return [*every_item, items[:-1], []] if items else [[99]]


def _are_equal(first: Any, second: Any) -> bool:
    with suppress(ValueError):  # Arrays have no single truth.
        return bool(first == second)
    return np.array_equal(first, second) if hasattr(first, "ndim") else repr(first) == repr(second)


def _with_changed_result(function: Callable[..., object], way: int) -> Callable[..., object]:
    @wraps(function)
    def wrong(*given: object, **named: object) -> object:
        result = function(*given, **named)
        choices = changed(list(result) if isinstance(result, Iterator) else result) or [None]
        return choices[way % len(choices)]

    return wrong


def _returning(value: object) -> Callable[..., object]:
    return lambda *given, **named: value


def _arbitrary_answers() -> list[Sequence[object]]:
    """Some of each kind, for when the kind that a check wants is not known."""
    return [_NUMBERS, ["xyz", "A1", ""], list(map(_returning, _NUMBERS))]


class _Trial:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._checks: dict[int, Callable[..., object]] = {}
        self._seconds = 0.0
        self._clock = Timer(0, _thread.interrupt_main)
        self.tried = [Tried() for _ in script.calls]

    def load_checks(self) -> None:
        """As marking does: a hidden one from the teacher's files, and any other from the hand-out's."""
        for hidden, files in (False, self._script.students_files), (True, self._script.teachers_files):
            write_files(Path(), files)
            calls = {at: call for at, call in enumerate(self._script.calls) if call.hidden == hidden}
            checks = loaded_checks([(call.setup, call.check) for call in calls.values()])
            self._checks |= zip(calls, checks, strict=True)

    def run_cells(self) -> None:
        from IPython.core.interactiveshell import InteractiveShell

        shell = InteractiveShell.instance(user_ns={TRY_CHECK: self._try_check})
        shell.enable_gui = lambda gui=None: None  # type: ignore[method-assign]  # For `%matplotlib inline`.
        for code, seconds in self._script.cells:
            self._seconds = seconds
            self._restart_clock()
            shell.run_cell(code, silent=True)  # type: ignore[no-untyped-call]
        self._clock.cancel()

    def _restart_clock(self) -> None:
        self._clock.cancel()
        self._clock = Timer(self._seconds, _thread.interrupt_main)
        self._clock.start()

    def _try_check(self, number: int, /, *given: object, **named: object) -> object:
        values, answers = [*given, *named.values()], self._script.calls[number].answers

        def judged(at: int, answer: object, check: Callable[..., object] = self._checks[number]) -> object:
            """The verdict with `answer` for the argument `at`, or the error that the check stopped with."""
            edited = [*values[:at], answer, *values[at + 1 :]]
            self._restart_clock()
            try:
                return check(*edited[: len(given)], **dict(zip(named, edited[len(given) :], strict=True)))
            except AssertionError:
                return Verdict(False, "An assertion failed.")
            except (Exception, KeyboardInterrupt) as error:
                return error

        if self.tried[number].passed:  # The call is in a loop.
            return judged(0, values[0])
        alike = [(at, each) for at in answers for each in changed(values[at])]  # Before a check alters it.
        verdict = judged(0, values[0])
        if not isinstance(verdict, Verdict):
            self.tried[number].reason = f"It gave {verdict!r}, where a check made with @exercise was needed."
            if isinstance(verdict, BaseException):
                self.tried[number].reason = f"The check stopped with {verdict!r}."
            return verdict
        tried = self.tried[number] = Tried(bool(verdict), verdict.reason)
        if verdict and alike:
            groups = [alike]
        else:  # A gap in any other argument would be turned down before the check saw the answer.
            values = [1 if is_blank(each) else each for each in values]
            groups = [[(at, each) for at in answers for each in kind] for kind in _arbitrary_answers()]
        for group in groups:
            verdicts = [judged(at, answer) for at, answer in group]
            passed = [
                (at, answer, each.reason)
                for (at, answer), each in zip(group, verdicts, strict=True)
                if isinstance(each, Verdict) and each
            ]
            # A question may have many right answers, so it is enough that the check turns some down.
            errors = sum(isinstance(each, BaseException) for each in verdicts)
            never_fails = len(passed) + errors == len(group) and len(passed) > errors
            for at, answer, reason in passed:
                # It has words for the solution, and for this answer either none or those of a refusal.
                unmeant = reason != verdict.reason and (
                    _REFUSAL.search(reason)
                    or (verdict and judged(at, answer, unwrap(self._checks[number])) is None)
                )
                if never_fails or unmeant:
                    tried.wrong_answer = (
                        "a function that returns the wrong thing" if callable(answer) else shown(answer)
                    )
                    return verdict
        return verdict


def main(script: str, reply: str) -> None:
    """Writes what came of each call to the file `reply`, or else why the checks cannot be loaded."""
    sys.path.insert(0, str(Path.cwd()))
    trial = _Trial(msgspec.msgpack.decode(Path(script).read_bytes(), type=Script))
    try:
        trial.load_checks()
    except Exception as error:
        Path(reply).write_bytes(msgspec.json.encode(f"{type(error).__name__}: {error}"))
    else:
        trial.run_cells()
        Path(reply).write_bytes(msgspec.json.encode(trial.tried))
    os._exit(0)  # A thread that the lesson started must not keep anyone waiting.


if __name__ == "__main__":
    main(*sys.argv[1:])
