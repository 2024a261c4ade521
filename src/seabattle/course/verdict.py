"""What a student is told about an answer."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from html import escape
from inspect import signature
from typing import ParamSpec

from seabattle.sea.errors import SeaBattleError, as_tuple, quote
from seabattle.sea.pictures import PlottableBoard, png
from seabattle.sea.pictures.chart import Cell

Answers = ParamSpec("Answers")
_GREEN, _AMBER = "#2e9e5b", "#e69f00"


class NotYet(Exception):
    """Raised inside an `exercise` to turn an answer down.

    `view` is the position that shows the fault, and `squares` are framed on its picture.

    >>> @exercise
    ... def on_the_rim(square):
    ...     raise NotYet(f"{square} is not on the rim.")
    >>> on_the_rim("E5")
    Not yet. E5 is not on the rim.
    """

    def __init__(self, reason: str, view: PlottableBoard | None = None, squares: Iterable[Cell] = ()) -> None:
        super().__init__(reason)
        self.view = view
        self.squares = as_tuple(squares, "squares")


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. It is true if the answer passed, and shows itself in a notebook.

    >>> verdict = Verdict(False, "3 is odd.")
    >>> bool(verdict), verdict.reason
    (False, '3 is odd.')
    """

    passed: bool
    reason: str
    view: PlottableBoard | None = None
    """The position where the answer went wrong, if there is one. Try your function on it."""
    squares: tuple[Cell, ...] = ()

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _opening(self) -> str:
        return "Passed." if self.passed else "Not yet."

    def __repr__(self) -> str:
        words = f"{self._opening} {self.reason}"
        return words if self.view is None else f"{words}\n{self.view}"

    def _repr_html_(self) -> str:
        words = banner(_GREEN if self.passed else _AMBER, self._opening, self.reason)
        if self.view is None:
            return words
        picture = b64encode(png([replace(self.view._chart(), best=self.squares)])).decode()
        return f'{words}<img alt="The position" src="data:image/png;base64,{picture}">'


def exercise(check: Callable[Answers, object]) -> Callable[Answers, Verdict]:
    """A decorator for a check, which either returns what to say of a right answer or raises `NotYet`.

    It may also return nothing or True to pass an answer, or False to turn it down. The decorated check
    returns a `Verdict`, so a wrong answer never stops Run All. An answer that is still `...` or None is
    turned down before the check sees it.

    >>> @exercise
    ... def even(answer):
    ...     if answer % 2:
    ...         raise NotYet(f"{answer} is odd.")
    ...     return "It is even."
    >>> even(3)
    Not yet. 3 is odd.
    """
    if not callable(check):
        raise SeaBattleError(f"@exercise must stand above a function, not {quote(check)}.")

    @wraps(check)
    def judged(*answers: Answers.args, **named: Answers.kwargs) -> Verdict:
        try:
            signature(check).bind(*answers, **named)
        except TypeError:  # As in check.fleets_needed(16,000).
            call = f"{check.__name__}({', '.join(signature(check).parameters)})"
            return Verdict(False, f"Call the check as {call}. A comma there starts a second answer.")
        if any(map(is_blank, [*answers, *named.values()])):
            return Verdict(False, "Put your answer in place of the three dots, and run the cell again.")
        try:
            return _verdict_of(check(*answers, **named))
        except NotYet as fault:
            return Verdict(False, str(fault), fault.view, fault.squares)

    return judged


def _verdict_of(returned: object) -> Verdict:
    if isinstance(returned, Verdict):  # One check has called another.
        return returned
    if isinstance(returned, str):
        return Verdict(True, returned)
    if returned is None or returned:
        return Verdict(True, "That is right.")
    return Verdict(False, "That is not right.")


def banner(colour: str, opening: str, words: str) -> str:
    style = f"border-left: 4px solid {colour}; padding: 4px 8px"
    return f'<p class="mathjax_ignore" style="{style}"><b>{opening}</b> {escape(words)}</p>'


def is_blank(answer: object) -> bool:
    return answer is ... or answer is None
