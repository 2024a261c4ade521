"""What a student is told about an answer or a guess."""

import ast
import math
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, wraps
from html import escape
from inspect import signature
from numbers import Real
from typing import Any, ParamSpec, overload

from seabattle.sea.chart import Cell, PlottableBoard, png
from seabattle.sea.errors import SeaBattleError, as_tuple, flag, quote, real_number

Answers = ParamSpec("Answers")
_GREEN, _AMBER, _BLUE = "#2e9e5b", "#e69f00", "#2f7fc1"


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
    partial_share: float = 0.0
    """What an answer that did not pass earns all the same."""

    def __bool__(self) -> bool:
        return self.passed

    @property
    def share(self) -> float:
        """The share of the exercise's points that the answer earns, from 0 to 1."""
        return 1.0 if self.passed else self.partial_share

    @property
    def _opening(self) -> tuple[str, str]:
        """Its colour and its words."""
        if self.passed:
            return _GREEN, "Passed."
        return _AMBER, "Partly right." if self.share else "Not yet."

    def __repr__(self) -> str:
        words = f"{self._opening[1]} {self.reason}"
        return words if self.view is None else f"{words}\n{self.view}"

    def _repr_html_(self) -> str:
        colour, opening = self._opening
        style = f"border-left: 4px solid {colour}; padding: 4px 8px"
        words = f"<b>{opening}</b> {escape(self.reason)}"
        return f'<p class="mathjax_ignore" style="{style}">{words}</p>{self._picture()}'

    def _picture(self) -> str:
        if self.view is None:
            return ""
        picture = b64encode(png([replace(self.view._chart(), best=self.squares)])).decode()
        return f'<img alt="The position" src="data:image/png;base64,{picture}">'


class _Note(Verdict):
    """It passes no judgement. It is true, so that a cell which asserts it goes on."""

    share = 0.0
    _opening = _BLUE, "Noted."


NOTED = _Note(True, "Your answer will be checked when your work is marked.")
"""All that a student gets from a hidden check."""


@overload
def exercise(
    check: Callable[Answers, object], *, points: float = 1, hidden: bool = False
) -> Callable[Answers, Verdict]: ...
@overload
def exercise(
    *, points: float = 1, hidden: bool = False
) -> Callable[[Callable[Answers, object]], Callable[Answers, Verdict]]: ...
def exercise(check: Any = ..., *, points: float = 1, hidden: bool = False) -> Any:
    """A decorator for a check, which either returns what to say of a right answer or raises `NotYet`.

    It may also return nothing or True to pass an answer, False to turn it down, or a number from 0 to 1 for
    that share of the points. The decorated check returns a `Verdict`, so a wrong answer never stops Run All.
    An answer that is still `...` or None is turned down before the check sees it.

    points: what a right answer earns.
    hidden: keep the check out of the hand-out and the feedback. Students see only that an answer is noted.

    >>> @exercise
    ... def even(answer):
    ...     if answer % 2:
    ...         raise NotYet(f"{answer} is odd.")
    ...     return "It is even."
    >>> even(3)
    Not yet. 3 is odd.
    """
    if not 0 <= real_number(points, "points") < math.inf:
        raise SeaBattleError(f"points must be zero or more, not {quote(points)}.")
    flag(hidden, "hidden")  # A hand-out reads it from the code.
    if check is ...:
        return partial(exercise, points=points, hidden=hidden)
    if not callable(check):
        raise SeaBattleError(f"@exercise must stand above a function, not {quote(check)}.")

    @wraps(check)
    def judged(*answers: object, **named: object) -> Verdict:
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

    vars(judged)["points"] = float(points)
    return judged


def _verdict_of(returned: object) -> Verdict:
    if isinstance(returned, Verdict):  # One check has called another.
        return returned
    if isinstance(returned, str):
        return Verdict(True, returned)
    if returned is NotImplemented:  # The body of a hidden check, in a hand-out.
        return NOTED
    if isinstance(returned, Real) and not isinstance(returned, bool):
        if not 0 <= (share := round(float(returned), 9)) <= 1:
            raise SeaBattleError(f"A check's number is a share of its points, from 0 to 1, not {returned}.")
        if 0 < share < 1:
            return Verdict(False, f"That earns {100 * share:.4g}% of the points.", partial_share=share)
        returned = share == 1
    if returned is None or returned:
        return Verdict(True, "That is right.")
    return Verdict(False, "That is not right.")


def hidden_tests(code: str, names: dict[str, Any], points: float) -> Callable[..., Verdict]:
    """A check that runs a block of tests, among the teacher's `names` and the answers that it is given."""

    def check(**answers: object) -> object:
        namespace = names | answers
        for statement in ast.parse(code).body:
            line = ast.unparse(statement)
            try:
                result = (eval if isinstance(statement, ast.Expr) else exec)(line, namespace)
            except (Exception, SystemExit) as error:
                raise NotYet(f"{line.splitlines()[0]} stopped with {error!r}.") from error
            if isinstance(result, Verdict) and result.share < 1:
                raise NotYet(result.reason)
        return True

    return exercise(check, points=points, hidden=True)


class _Prediction(_Note):
    _opening = _BLUE, "You predicted:"


class _NoPrediction(_Note):
    _opening = _BLUE, "No prediction."


def predict(guess: object = "") -> None:
    """Show a guess above the output of the cell that answers it. `sb.mark` reports it, and gives it no mark.

    >>> predict("about 100")
    You predicted: about 100
    """
    from IPython.display import display

    words = "" if is_blank(guess) else str(guess).strip()
    advice = 'Type one between the quotes of predict(""), and run the cell.'
    display(_Prediction(True, words) if words else _NoPrediction(True, advice))  # type: ignore[no-untyped-call]


def is_blank(answer: object) -> bool:
    return answer is ... or answer is None
