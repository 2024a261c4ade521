"""Compares a student's answer with the truth, and raises `NotYet` with the reason if they differ."""

import inspect
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seabattle.course.reading_answers import (
    AnyView,
    drained,
    precision,
    read_array,
    read_number,
    read_squares,
    shown,
)
from seabattle.course.verdict import NotYet
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError, as_tuple, quote, real_number
from seabattle.sea.placements import Floats
from seabattle.sea.squares import Square

Reason = str | Callable[[Square], str]

_LONGEST_ARGUMENT = 24


def attempt(function: Any, *arguments: object, view: AnyView | None = None) -> Any:
    """What a student's `function` returns for these arguments. A generator comes back as a list.

    Raises `NotYet` if it is no function, raises an error, or returns `...` or None. That shows `view`, or
    else the first view among the arguments.

    >>> attempt(lambda length: 11 - length, 3)
    8
    """
    if not callable(function):
        raise NotYet(
            f"Give the check your function itself, with no brackets after it, not {shown(function)}."
        )
    if view is None:
        view = next((each for each in arguments if isinstance(each, AnyView)), None)
    try:
        answer = function(*arguments)
        if isinstance(answer, Iterator):
            answer = drained(answer)
    except NotYet:  # A check may wrap the student's function in one of its own.
        raise
    except (Exception, SystemExit) as error:
        words = f"{_call(function, arguments)} stopped with {_described(error, function)}"
        raise NotYet(words, view) from error
    if answer is ...:
        raise NotYet(
            f"Put your code in place of the three dots in {_name(function)}, and run the cell again."
        )
    if answer is None:
        raise NotYet(f"{_call(function, arguments)} returned nothing. Does it always reach a return?", view)
    return answer


def _name(function: object) -> str:
    return getattr(function, "__name__", "your function")


def _call(function: Any, arguments: Sequence[object]) -> str:
    """An argument that is too long to take in at a glance goes by the student's name for it."""
    names: list[str] = []
    with suppress(TypeError, ValueError):
        names = list(inspect.signature(function).parameters)[: len(arguments)]
    words = []
    for argument, name in zip_longest(arguments, names, fillvalue="..."):
        text = "view" if isinstance(argument, AnyView) else shown(argument)
        words.append(text if len(text) <= _LONGEST_ARGUMENT else name)
    return f"{_name(function)}({', '.join(words)})"


def _described(error: BaseException, function: object) -> str:
    """The error, and the last line of the student's own code that it passed through."""
    own_names = getattr(function, "__globals__", None)
    frames = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is own_names]
    line = traceback.StackSummary.extract(frames)[-1].line if frames else None
    words = type(error).__name__
    with suppress(Exception):  # The student may have written its `__str__` too.
        words += f": {str(error).rstrip('.')}"
    return f"{words}. The line was: {line}" if line else f"{words}."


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
    truth, tolerance = real_number(truth, "truth"), real_number(tolerance, "tolerance")
    given = read_number(answer, what, view)
    tolerance = max(tolerance, precision(answer) * abs(truth))
    if abs(given - truth) <= tolerance:
        return
    for mistake, reason in (mistakes or {}).items():
        if abs(given - mistake) <= tolerance:
            raise NotYet(reason, view)
    if any(given == round(truth, digits) != 0 for digits in range(2, 9)):
        raise NotYet(f"{what} is right, but rounded. Keep all its digits.", view)
    side = "low" if given < truth else "high"
    figure = f"{given:.0f}" if 1e6 <= abs(given) < 1e15 else f"{given:.6g}"
    raise NotYet(f"{what} is {figure}, which is too {side}. {otherwise}".strip(), view)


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
    right, ignored = _squares_of(truth, "truth", view), _squares_of(ignore, "ignore", view)
    given = read_squares(answer, view)
    if not given and right - ignored:
        raise NotYet("Your answer has no squares in it so far.")
    for wrong, fault, reason in (
        (given - right, "should not be in your answer", extra),
        (right - given, "is missing from your answer", missing),
    ):
        if at_fault := sorted(wrong - ignored):
            square = at_fault[0]
            why = reason if isinstance(reason, str) else reason(square)
            raise NotYet(f"{square} {fault}. {why}".strip(), view, [square])


def expect_array(
    answer: object, truth: ArrayLike, view: AnyView, *, tolerance: float = 1e-9, why: Reason = ""
) -> None:
    """Raises `NotYet` unless `answer` is within `tolerance` of `truth` on each square that may be fired at.

    Both are rows × cols, as arrays, tables or lists of lists. It gives both numbers for the square that is
    furthest out, frames it on `view`, and adds `why`: a text, or a function of the square.

    >>> view = sb.View(sb.Rules(rows=2, cols=2, fleet=[2]))
    >>> expect_array([[2, 2], [2, 2]], sb.count_map(view).counts, view)
    """
    right, tolerance = _array_of(truth, view), real_number(tolerance, "tolerance")
    given = read_array(answer, view)
    errors = np.where(view.targets, np.nan_to_num(abs(given - right), nan=np.inf), 0)
    if errors.max() > max(tolerance, precision(answer) * np.nanmax(abs(right))):
        if not given.any():
            raise NotYet("Every number in your answer is 0 so far.")
        square = Square(*divmod(int(errors.argmax()), view.rules.cols))
        reason = why if isinstance(why, str) else why(square)
        words = f"You have {given[square]:.6g} on {square}, where it should be {right[square]:.6g}. {reason}"
        raise NotYet(words.strip(), view, [square])


def _rules_of(view: object) -> BoardRules:
    if isinstance(view, AnyView):
        return view.rules
    raise SeaBattleError(f"view must be a view of either game, such as game.view(0), not {quote(view)}.")


def _squares_of(squares: Collection[Any], what: str, view: AnyView) -> set[Square]:
    """A square off the board is left out, as it can be in no answer."""
    rules = _rules_of(view)
    if isinstance(squares, str):
        raise SeaBattleError(f'{what} must be a list of squares, such as ["B1", "C2"], not {quote(squares)}.')
    return {rules.square(square) for square in as_tuple(squares, what) if rules.holds(square)}


def _array_of(truth: Any, view: AnyView) -> Floats:
    shape = _rules_of(view).shape
    try:
        return np.broadcast_to(np.asarray(truth, dtype=float), shape)
    except (TypeError, ValueError):
        raise SeaBattleError(f"truth must be numbers of the shape {shape}, not {quote(truth)}.") from None
