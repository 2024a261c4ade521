"""Reads a student's answer in whatever type they used, and raises `NotYet` with the reason if it is wrong."""

import inspect
import math
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from seabattle.arena.simulation import Simulation, simulate
from seabattle.course.verdict import NotYet, is_blank
from seabattle.games import AnyView, kind_of_rules
from seabattle.sea.board import BoardRules, Floats, Square
from seabattle.sea.errors import SeaBattleError, as_tuple, instance_of, quote, real_number, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea_battle import SEA_BATTLE, Rules, View, checked_rules
from seabattle.sea_battle.bots import easy, sink

Reason = str | Callable[[Square], str]
_Test = Callable[[set[Square]], bool]

_MOST_ITEMS = 100_000
_COMMA = "Python reads a comma as the start of a second number. Write 2500, not 2,500, and 0.5, not 0,5."
_LONGEST_ARGUMENT = 24
_POSITIONS_PER_GAME = 5


def shown(answer: object) -> str:
    return " ".join(quote(answer).split())


@contextmanager
def reading(answer: object, wanted: str, view: AnyView | None = None) -> Iterator[None]:
    """An answer can be any object, so whatever goes wrong in reading it is the answer's fault."""
    try:
        yield
    except NotYet:
        raise
    except SeaBattleError as refusal:
        raise NotYet(str(refusal), view, refusal.squares if view else ()) from refusal
    except Exception as error:
        raise NotYet(f"{wanted}, not {shown(answer)}.", view) from error


def items_of(answer: Any) -> list[Any]:
    """The items of a collection or a generator, or the rows of an array or a table."""
    items = np.asarray(answer).tolist() if hasattr(answer, "__array__") else answer
    found = list(islice(items, _MOST_ITEMS + 1))
    if len(found) > _MOST_ITEMS:
        raise NotYet(f"Your answer has over {_MOST_ITEMS:,} items, which is far too many.")
    return found


def read_number(answer: object, what: str = "Your answer", view: AnyView | None = None) -> float:
    wanted = f"{what} should be a number"
    with reading(answer, wanted, view):
        if isinstance(answer, str):
            raise NotYet(f"{wanted}, not {shown(answer)}. Quotes make it text, so leave them out.", view)
        if type(answer) is tuple and len(answer) > 1 and all(type(each) is int for each in answer):
            raise NotYet(f"{what} should be one number. {_COMMA}", view)
        number = np.asarray(answer).item()
        if isinstance(number, bool | str | bytes) or number != number:  # Only NaN differs from itself.
            raise TypeError
        try:
            return float(number)
        except OverflowError:
            return math.inf if number > 0 else -math.inf


def read_shot(answer: object, view: View) -> Square:
    """A square that may be fired at."""
    with reading(answer, "Your answer should be one square", view):
        return view.check(_read_square(answer, view))


def _read_square(answer: object, view: AnyView) -> Square:
    """Its name or its pair, perhaps alone in a list."""
    with reading(answer, 'Your answer should be one square, such as "B7"', view):
        parts = [answer] if isinstance(answer, str) else items_of(answer)
        whole = [int(part) if isinstance(part, float) and part.is_integer() else part for part in parts]
        return view.rules.square(whole[0] if len(whole) == 1 else tuple(whole))


def read_squares(answer: object, view: AnyView, is_right: _Test | None = None) -> set[Square]:
    return {_read_square(item, view) for item in listed_squares(answer, view, is_right)}


def listed_squares(answer: object, view: AnyView, is_right: _Test | None = None) -> list[Any]:
    """An item for each square that the answer means, not yet read. `is_right` settles an ambiguous answer."""
    with reading(answer, "Your answer should be a list or a set of squares"):
        items = items_of(answer.replace(",", " ").split() if isinstance(answer, str) else answer)
        if any(isinstance(item, int | float | np.number) for item in items):
            raise TypeError
        if _is_mask(items, view):
            return list(np.argwhere(items))
        if not isinstance(answer, tuple) or [np.ndim(each) for each in items] != [1, 1]:
            return items
        paired = list(zip(*items, strict=True))  # Rows and columns, as `np.where` gives them.
        if len(paired) != 2:
            return paired
        if not isinstance(items[0], np.ndarray):
            return items
        readings = [{Square(int(row), int(column)) for row, column in each} for each in (items, paired)]
        for squares in readings:
            if readings[0] == readings[1] or (is_right and is_right(squares)):
                return list(squares)
        raise NotYet(
            "Two arrays of two numbers may be two squares, or their rows and then their columns"
            f"{', and neither reading is right' if is_right else ''}. Give a list of squares."
        )


def _is_mask(rows: list[Any], view: AnyView) -> bool:
    """Whether this is the board, with True or 1 on each chosen square."""
    height, width = view.rules.shape
    return len(rows) == height and all(
        isinstance(row, list | np.ndarray)
        and len(row) == width
        and all(isinstance(each, bool | np.bool_) or (width != 2 and each in (0, 1)) for each in row)
        for row in rows
    )


def read_array(answer: Any, view: AnyView) -> Floats:
    rows, cols = view.rules.shape
    wanted = f"Your answer should be {rows} rows of {cols} numbers"
    if is_blank(answer):
        raise NotYet(f"{wanted}, and is still blank.")
    with reading(answer, wanted):
        if isinstance(answer, Mapping) and all(isinstance(key, tuple) for key in answer):
            given = np.zeros((rows, cols))  # A Counter of squares leaves out the zeros.
            for square, number in answer.items():
                given[_read_square(square, view)] = number
        elif np.iscomplexobj(answer):
            raise TypeError
        else:
            given = np.array(answer, dtype=float)
    if given.shape != (rows, cols):
        raise NotYet(f"{wanted}, but its shape is {given.shape}.")
    return given


def attempt(function: object, *arguments: object, view: AnyView | None = None) -> Any:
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
    name = getattr(function, "__name__", "your function")
    try:
        answer = function(*arguments)
        if isinstance(answer, Iterator):
            answer = items_of(answer)
    except NotYet:  # A check may wrap the student's function in one of its own.
        raise
    except (Exception, SystemExit) as error:
        words = f"{name}({_written(arguments, function)}) stopped with {_described(error, function)}"
        raise NotYet(words, view) from error
    if answer is ...:
        raise NotYet(f"Put your code in place of the three dots in {name}, and run the cell again.")
    if answer is None:
        call = f"{name}({_written(arguments, function)})"
        raise NotYet(f"{call} returned nothing. Does it always reach a return?", view)
    return answer


def _written(arguments: Sequence[object], function: Callable[..., object]) -> str:
    """An argument that is too long to take in at a glance goes by the student's name for it."""
    names: list[str] = []
    with suppress(TypeError, ValueError):
        names = list(inspect.signature(function).parameters)[: len(arguments)]
    texts = ["view" if isinstance(each, AnyView) else shown(each) for each in arguments]
    pairs = zip_longest(texts, names, fillvalue="...")
    return ", ".join(text if len(text) <= _LONGEST_ARGUMENT else name for text, name in pairs)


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
    truth = real_number(truth, "truth")
    tolerance = _tolerance_for(answer, truth, tolerance)
    if not isinstance(mistakes, Mapping | None):
        raise SeaBattleError(f"mistakes must give a reason for each wrong number, not {quote(mistakes)}.")
    for text in (otherwise, what, *(mistakes or {}).values()):
        instance_of(text, str, "What a check says", "'Count the corners too.'")
    if view is not None:
        _rules_of(view)
    given = read_number(answer, what, view)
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
    why_missing, why_extra = _checked_reason(missing), _checked_reason(extra)
    given = read_squares(answer, view, lambda squares: squares ^ right <= ignored)
    if not given and right - ignored:
        raise NotYet("Your answer has no squares in it so far.")
    if square := min(given - right - ignored, default=None):
        raise NotYet(f"{square} should not be in your answer. {why_extra(square)}".strip(), view, [square])
    if square := min(right - given - ignored, default=None):
        raise NotYet(f"{square} is missing from your answer. {why_missing(square)}".strip(), view, [square])


def expect_array(
    answer: object, truth: ArrayLike, view: AnyView, *, tolerance: float = 1e-9, why: Reason = ""
) -> None:
    """Raises `NotYet` unless `answer` is within `tolerance` of `truth` on each square that may be fired at.

    Both are rows × cols, as arrays, tables or lists of lists. It gives both numbers for the square that is
    furthest out, frames it on `view`, and adds `why`: a text, or a function of the square.

    >>> view = sb.View(sb.Rules(rows=2, cols=2, fleet=[2]))
    >>> expect_array([[2, 2], [2, 2]], sb.count_map(view).counts, view)
    """
    shape, reason = _rules_of(view).shape, _checked_reason(why)
    try:
        right = np.broadcast_to(np.asarray(truth, dtype=float), shape)
    except (TypeError, ValueError):
        raise SeaBattleError(f"truth must be numbers of the shape {shape}, not {quote(truth)}.") from None
    tolerance, given = _tolerance_for(answer, right, tolerance), read_array(answer, view)
    errors = np.where(view.targets, np.nan_to_num(abs(given - right), nan=np.inf), 0)
    if errors.max() > tolerance:
        if not given.any():
            raise NotYet("Every number in your answer is 0 so far.")
        square = Square(*divmod(int(errors.argmax()), view.rules.cols))
        words = f"You have {given[square]:.6g} on {square}, where it should be {right[square]:.6g}."
        raise NotYet(f"{words} {reason(square)}".strip(), view, [square])


def _checked_reason(reason: Reason) -> Callable[[Square], str]:
    if not (isinstance(reason, str) or callable(reason)):
        raise SeaBattleError(f"A reason must be a text, or a function of a square, not {quote(reason)}.")
    return (lambda _: reason) if isinstance(reason, str) else reason


def _tolerance_for(answer: object, truth: float | Floats, tolerance: float) -> float:
    """An answer in short floats is allowed what rounding may have moved it by."""
    if not real_number(tolerance, "tolerance") >= 0:
        raise SeaBattleError(f"tolerance must be zero or more, not {quote(tolerance)}.")
    is_short = str(getattr(answer, "dtype", "")).endswith("float32")
    return max(float(tolerance), 1e-5 * float(np.nanmax(np.abs(truth))) if is_short else 0)


def _rules_of(view: object) -> BoardRules:
    if isinstance(view, AnyView):
        return view.rules
    raise SeaBattleError(f"view must be a view of either game, such as game.view(0), not {quote(view)}.")


def _squares_of(squares: Collection[tuple[int, int]], what: str, view: AnyView) -> set[Square]:
    """A square off the board is left out, as it can be in no answer."""
    rules = _rules_of(view)
    if isinstance(squares, str):
        raise SeaBattleError(f'{what} must be a list of squares, such as ["B1", "C2"], not {quote(squares)}.')
    return {rules.square(square) for square in as_tuple(squares, what) if rules.holds(square)}


def positions(count: int = 40, *, rules: Rules = SEA_BATTLE) -> list[View]:
    """`count` unfinished positions from Easy's games, always the same ones.

    Those with the fewest shots come first, so the first that an answer fails on is a simple one.

    >>> len(positions(10))
    10
    """
    return list(_positions(whole_number(count, "count", 0), checked_rules(rules)))


@lru_cache(maxsize=8)
def _positions(count: int, rules: Rules) -> tuple[View, ...]:
    views: list[View] = []
    seed = 0
    while len(views) < count:
        rng = np.random.default_rng(seed)
        shots = sink(easy, rules, Layout.random(rules, rng), rng).history
        views += [View(rules, shots[:taken]) for taken in rng.permutation(len(shots))[:_POSITIONS_PER_GAME]]
        seed += 1
    return tuple(sorted(views[:count], key=lambda view: len(view.history)))


def expect_bot(
    bot: object,
    *,
    games: int = 60,
    rules: Rules = SEA_BATTLE,
    each_shot: Callable[[View, Square], None] | None = None,
) -> Simulation:
    """How `bot` did on the fleets that `simulate` deals. Raises `NotYet`, with the position, if it fails.

    It must also make a legal move in each of `check_bot`'s awkward positions. `each_shot(view, square)`
    sees every shot of the games, and may raise `NotYet` too.

    >>> expect_bot(sb.bots.hard, games=5).mean < 60
    True
    """
    whole_number(games, "games", 1)
    if not (each_shot is None or callable(each_shot)):
        raise SeaBattleError(f"each_shot must be a function of (view, square), not {quote(each_shot)}.")

    def watched(view: View, rng: np.random.Generator) -> Square:
        square = _legal_shot(bot, view, rng)
        if each_shot:
            each_shot(view, square)
        return square

    result = simulate(watched, games=games, rules=rules)
    rng = np.random.default_rng(0)
    for _, view in kind_of_rules(rules).awkward_positions(rules):
        if view.afloat:
            _legal_shot(bot, view, rng)
    return result


def _legal_shot(bot: object, view: View, rng: np.random.Generator) -> Square:
    answer = attempt(bot, view, rng)
    try:
        return view.check(answer)
    except SeaBattleError as refusal:
        words = f"In this position your bot returned {shown(answer)}. {refusal}"
        raise NotYet(words, view, refusal.squares) from refusal
