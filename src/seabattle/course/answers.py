"""Compares a student's answer with the truth, and raises `NotYet` with the reason if they differ."""

import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle import armada
from seabattle.course.verdict import NotYet, is_blank
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.squares import Square
from seabattle.sea_battle.view import View

AnyView = View | armada.View
Reason = str | Callable[[Square], str]


def attempt(function: Any, *arguments: object, view: AnyView | None = None) -> Any:
    """What a student's `function` returns for these arguments.

    Raises `NotYet` if it is no function, raises an error, or returns `...` or None. That shows `view`, or
    else the first view among the arguments.

    >>> attempt(lambda length: 11 - length, 3)
    8
    """
    if not callable(function):
        raise NotYet(
            f"Give the check your function itself, with no brackets after it, not {quote(function)}."
        )
    view = view or next((each for each in arguments if isinstance(each, AnyView)), None)
    name = getattr(function, "__name__", "your function")
    try:
        answer = function(*arguments)
    except NotYet:  # A check may wrap the student's function in one of its own.
        raise
    except Exception as error:
        raise NotYet(f"{_call(name, arguments)} stopped with {_described(error, function)}", view) from error
    if answer is ...:
        raise NotYet(f"Put your code in place of the three dots in {name}, and run the cell again.")
    if answer is None:
        raise NotYet(f"{_call(name, arguments)} returned nothing. Does it always reach a return?", view)
    return answer


def _call(name: str, arguments: Iterable[object]) -> str:
    return f"{name}({', '.join(map(_shown, arguments))})"


def _shown(argument: object) -> str:
    if isinstance(argument, np.random.Generator):
        return "rng"
    return "view" if isinstance(argument, AnyView) else quote(argument)


def _described(error: Exception, function: object) -> str:
    """The error, and the last line of the student's own code that it passed through."""
    own_names = getattr(function, "__globals__", None)
    frames = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is own_names]
    line = traceback.StackSummary.extract(frames)[-1].line if frames else None
    words = f"{type(error).__name__}: {str(error).rstrip('.')}."
    return f"{words} The line was: {line}" if line else words


def expect_number(
    answer: object,
    truth: float,
    *,
    tolerance: float = 1e-9,
    mistakes: Mapping[float, str] | None = None,
    otherwise: str = "",
    what: str = "Your answer",
    view: AnyView | None = None,
) -> None:
    """Raises `NotYet` unless `answer` is a number within `tolerance` of `truth`, which it never gives away.

    `mistakes` has the reason for each wrong answer that you expect. Any other is called too high or too
    low, followed by `otherwise`. `what` names the answer, and `view` is shown with the reason.

    >>> expect_number(0.333, 1 / 3, tolerance=0.005)
    """
    if not isinstance(answer, Real) or answer != answer:  # Only NaN differs from itself.
        raise NotYet(f"{what} should be a number, not {quote(answer)}.", view)
    if truth - tolerance <= answer <= truth + tolerance:  # type: ignore[operator]
        return
    for mistake, reason in (mistakes or {}).items():
        if mistake - tolerance <= answer <= mistake + tolerance:  # type: ignore[operator]
            raise NotYet(reason, view)
    if any(answer == round(truth, digits) != 0 for digits in range(2, 9)):
        raise NotYet(f"{what} is right, but rounded. Keep all its digits.", view)
    shown = f"{answer:.6g}" if isinstance(answer, float | np.number) else quote(answer)
    side = "low" if answer < truth else "high"
    raise NotYet(f"{what} is {shown}, which is too {side}. {otherwise}".strip(), view)


def expect_squares(
    answer: object,
    truth: Collection[Square],
    view: AnyView,
    *,
    missing: Reason = "",
    extra: Reason = "",
    ignore: Collection[tuple[int, int]] = (),
) -> None:
    """Raises `NotYet` unless `answer` holds just the squares of `truth`, in any order and notation.

    It names the first square at fault, and frames it on `view`. `missing` and `extra` say why that square
    belongs or does not: each is a text, or a function of the square. Squares in `ignore` count neither way.

    >>> expect_squares("B1 A2", sb.SEA_BATTLE.around((0, 0)), sb.View(sb.SEA_BATTLE))
    """
    given = read_squares(answer, view)
    if not given and set(truth) - set(ignore):
        raise NotYet("Your answer has no squares in it so far.")
    for wrong, fault, reason in (
        (given - set(truth), "should not be in your answer", extra),
        (set(truth) - given, "is missing from your answer", missing),
    ):
        if at_fault := sorted(wrong - set(ignore)):
            square = at_fault[0]
            why = reason if isinstance(reason, str) else reason(square)
            raise NotYet(f"{square} {fault}. {why}".strip(), view, [square])


def read_squares(answer: object, view: AnyView) -> set[Square]:
    items = answer.replace(",", " ").split() if isinstance(answer, str) else answer
    if not isinstance(items, Iterable) or isinstance(items, Square):
        raise NotYet(f"Your answer should be a list or a set of squares, not {quote(answer)}.")
    try:
        return {view.rules.square(item) for item in items}
    except SeaBattleError as refusal:
        raise NotYet(str(refusal), view) from refusal


def expect_array(
    answer: object, truth: ArrayLike, view: AnyView, *, tolerance: float = 1e-9, why: Reason = ""
) -> None:
    """Raises `NotYet` unless `answer` is within `tolerance` of `truth` on each square that may be fired at.

    Both are rows × cols, as arrays or lists of lists. It gives both numbers for the square that is furthest
    out, frames it on `view`, and adds `why`: a text, or a function of the square.

    >>> view = sb.View(sb.Rules(rows=2, cols=2, fleet=[2]))
    >>> expect_array([[2, 2], [2, 2]], sb.count_map(view).counts, view)
    """
    given = read_array(answer, view)
    right = np.asarray(truth, dtype=float)
    errors = np.where(view.targets, np.nan_to_num(abs(given - right), nan=np.inf), 0)
    if errors.max() > tolerance:
        if not given.any():
            raise NotYet("Every number in your answer is 0 so far.")
        square = Square(*divmod(int(errors.argmax()), view.rules.cols))
        reason = why if isinstance(why, str) else why(square)
        words = f"You have {given[square]:.6g} on {square}, where it should be {right[square]:.6g}. {reason}"
        raise NotYet(words.strip(), view, [square])


def read_array(answer: object, view: AnyView) -> NDArray[np.float64]:
    rows, cols = view.rules.shape
    wanted = f"Your answer should be {rows} rows of {cols} numbers"
    if is_blank(answer):
        raise NotYet(f"{wanted}, and is still blank.")
    try:
        given = np.asarray(answer, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotYet(f"{wanted}, not {quote(answer)}.") from error
    if given.shape != (rows, cols):
        raise NotYet(f"{wanted}, but its shape is {given.shape}.")
    return given
