"""Refusals, and the checks on plain arguments that raise them."""

import reprlib
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from numbers import Real
from typing import Any, TypeGuard, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


class SeaBattleError(ValueError):
    """The error for any input that is refused. Its message says what would work. It is a `ValueError`.

    >>> try:
    ...     sb.SEA_BATTLE.square("Z9")
    ... except sb.SeaBattleError as error:
    ...     print("Z9" in str(error))
    True
    """

    def __init__(self, message: str, squares: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.squares = as_tuple(squares, "squares")
        """The squares at fault, where there are any."""


class BotError(SeaBattleError):
    """A bot went wrong. A page shows this with its traceback, not as a refusal of the player's move."""


def quote(value: object) -> str:
    try:
        return _brief.repr(value)
    except ValueError:  # Python will not write out a whole number of thousands of digits.
        return "a huge number"


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    *rest, last = map(str, words)
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_iterable(value: object) -> TypeGuard[Iterable[Any]]:
    """`isinstance` would pass a numpy array of no dimensions, which cannot be iterated."""
    return isinstance(value, Iterable) and getattr(value, "ndim", None) != 0


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def whole_number(value: object, what: str, least: int, most: int | None = None) -> int:
    if is_whole(value) and least <= value and (most is None or value <= most):
        return int(value)
    span = f"from {least} to {most}" if most is not None else f"of {least} or more"
    raise SeaBattleError(f"{what} must be a whole number {span}, not {quote(value)}.")


def real_number(value: object, what: str) -> float:
    if isinstance(value, Real | Decimal | np.bool_):
        return float(value)
    raise SeaBattleError(f"{what} must be a number, not {quote(value)}.")


def as_tuple(values: Iterable[T], what: str) -> tuple[T, ...]:
    if is_iterable(values):
        return tuple(values)
    raise SeaBattleError(f"{what} must be a list, not {quote(values)}.")


def flag(value: object, what: str) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise SeaBattleError(f"{what} must be True or False, not {quote(value)}.")


def as_array(value: object) -> NDArray[Any]:
    """Rows of unequal length give an empty array, so that the caller's check of the shape refuses them."""
    try:
        return np.asarray(value)
    except ValueError:
        return np.empty(0, dtype=object)


def one_of(value: object, what: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and (choice := value.strip().lower()) in choices:
        return choice
    raise SeaBattleError(f"{what} must be {listed(map(repr, choices), 'or')}, not {quote(value)}.")


def checked_bot(bot: object, what: str = "A bot") -> Callable[..., Any]:
    if isinstance(bot, type):
        raise SeaBattleError(
            f"{what} is the class {bot.__name__}. Make one, with brackets: {bot.__name__}()."
        )
    if not callable(bot):
        raise SeaBattleError(
            f"{what} must be a function of (view, rng), such as sb.bots.hard, not {quote(bot)}."
        )
    return bot


def instance_of(value: object, kind: type[T], what: str, example: str) -> T:
    if isinstance(value, kind):
        return value
    raise SeaBattleError(f"{what} must be a {kind.__name__}, such as {example}, not {quote(value)}.")
