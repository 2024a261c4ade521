"""Makes wrong answers from a lesson's own, and looks for one that its check passes."""

import _thread
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from inspect import unwrap
from numbers import Real
from string import ascii_lowercase, ascii_uppercase
from threading import Timer
from typing import Any

import numpy as np

from seabattle.course.answers import shown
from seabattle.course.marking.judge import Given, Judge, call_with
from seabattle.course.verdict import Verdict, is_blank
from seabattle.notebook_code import names_in, values_given

_NUMBERS = [99, 0, -7, 1, 12345.678]
_ARBITRARY = _NUMBERS, ["xyz", "A1", ""], [lambda *_, number=each, **__: number for each in _NUMBERS]
"""Some answers of each kind, for when the kind that a check wants is not known."""
_NEXT_CHARACTER = str.maketrans(
    f"{ascii_lowercase}{ascii_uppercase}0123456789",
    f"{ascii_lowercase[1:]}a{ascii_uppercase[1:]}A0234567891",
)
_Wrong = tuple[int | str, object]
_REFUSAL = re.compile(r"\b(wrong|incorrect|not (yet|right|quite|correct)|try again|too (high|low))\b", re.I)


class Examiner(Judge):
    """A judge that also puts wrong answers to each check, allowing `seconds` for each."""

    tries = 10

    def verdict_on(self, name: str, given: Given) -> Verdict:
        exercise = self.exercises[name]
        arguments = zip(given, values_given(exercise.call), strict=False)
        places = [at for at, each in arguments if names_in([each]) & exercise.answers] or list(given)[:1]
        alike = [(at, each) for at in places for each in changed(given[at])]  # Before the check alters it.
        verdict = super().verdict_on(name, given)
        if self.verdicts.get(name):  # The call is in a loop, and has passed before.
            return verdict
        if verdict and alike:
            self._try_out(name, given, verdict, alike)
        else:  # A gap in any other argument would be turned down before the check saw the answer.
            given = {at: 1 if is_blank(each) else each for at, each in given.items()}
            for kind in _ARBITRARY:
                self._try_out(name, given, verdict, [(at, each) for at in places for each in kind])
        return verdict

    def _try_out(self, name: str, given: Given, own: Verdict, answers: list[_Wrong]) -> None:
        """Each wrong answer has its place among the arguments. `own` is the verdict on the lesson's."""
        check = self.checks[name]
        results = [(at, answer, self._tried(check, given | {at: answer})) for at, answer in answers]
        passed = [(at, answer, each) for at, answer, each in results if isinstance(each, Verdict) and each]
        errors = sum(isinstance(each, BaseException) for *_, each in results)
        # A question may have many right answers, so it is enough that the check turns some down.
        never_fails = len(passed) + errors == len(answers) and len(passed) > errors
        for at, answer, verdict in passed:
            # It has words for the solution, and for this answer either none or those of a refusal.
            unmeant = verdict.reason != own.reason and (
                _REFUSAL.search(verdict.reason)
                or (own and self._tried(unwrap(check), given | {at: answer}) is None)
            )
            if never_fails or unmeant:
                words = "a function that returns the wrong thing" if callable(answer) else shown(answer)
                self.wrong_answers.setdefault(name, words)

    def _tried(self, check: Callable[..., object], given: Given) -> object:
        """What the check returns, or the error that it stops with."""
        (clock := Timer(self.seconds, _thread.interrupt_main)).start()
        try:
            return call_with(check, given)
        except AssertionError:
            return Verdict(False, "An assertion failed.")
        except (Exception, KeyboardInterrupt) as error:
            return error
        finally:
            clock.cancel()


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
