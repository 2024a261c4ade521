"""Reads a number, squares or a grid from whatever type a student used. Anything else raises `NotYet`."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle import armada
from seabattle.course.verdict import NotYet, is_blank
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.squares import Square
from seabattle.sea_battle.view import View

AnyView = View | armada.View

_MOST_ITEMS = 100_000
_COMMA = "Python reads a comma as the start of a second number. Write 2500, not 2,500, and 0.5, not 0,5."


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


def drained(items: Iterable[Any]) -> list[Any]:
    found = list(islice(items, _MOST_ITEMS + 1))
    if len(found) > _MOST_ITEMS:
        raise NotYet(f"Your answer has over {_MOST_ITEMS:,} items, which is far too many.")
    return found


def items_of(answer: Any) -> list[Any]:
    """The items of a collection, or the rows of an array or a table."""
    return drained(np.asarray(answer).tolist() if hasattr(answer, "__array__") else answer)


def precision(answer: object) -> float:
    """How far rounding may have moved the answer, as a share of it. Only short floats need allowing for."""
    return 1e-5 if str(getattr(answer, "dtype", "")).endswith("float32") else 0.0


def read_number(answer: Any, what: str = "Your answer", view: AnyView | None = None) -> float:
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


def read_square(answer: Any, view: AnyView) -> Square:
    """Its name or its pair, perhaps alone in a list."""
    with reading(answer, 'Your answer should be one square, such as "B7"', view):
        if isinstance(answer, str | Square):
            return view.rules.square(answer)
        parts = items_of(answer)
        if len(parts) == 1:
            return view.rules.square(parts[0])
        whole = [int(part) if isinstance(part, float) and part.is_integer() else part for part in parts]
        return view.rules.square(tuple(whole))


def read_squares(answer: Any, view: AnyView) -> set[Square]:
    return {read_square(item, view) for item in listed_squares(answer, view)}


def listed_squares(answer: Any, view: AnyView) -> list[Any]:
    """An item for each square that the answer means, not yet read."""
    with reading(answer, "Your answer should be a list or a set of squares"):
        if isinstance(answer, str):
            return answer.replace(",", " ").split()
        items = items_of(answer)
        if any(isinstance(item, int | float | np.number) for item in items):
            raise TypeError
        if _is_mask(items, view):
            return list(np.argwhere(items))
        if isinstance(answer, tuple) and _are_rows_and_columns(items):
            return list(zip(*items, strict=True))
        return items


def _are_rows_and_columns(items: list[Any]) -> bool:
    """As `np.where` gives them. Two plain pairs are two squares."""
    if [np.ndim(each) for each in items] != [1, 1]:
        return False
    return len(items[0]) != 2 or isinstance(items[0], np.ndarray)


def _is_mask(rows: list[Any], view: AnyView) -> bool:
    """Whether this is the board, with True or 1 on each chosen square."""
    height, width = view.rules.shape
    return len(rows) == height and all(
        isinstance(row, list | np.ndarray)
        and len(row) == width
        and all(isinstance(each, bool | np.bool_) or (width != 2 and each in (0, 1)) for each in row)
        for row in rows
    )


def read_array(answer: Any, view: AnyView) -> NDArray[np.float64]:
    rows, cols = view.rules.shape
    wanted = f"Your answer should be {rows} rows of {cols} numbers"
    if is_blank(answer):
        raise NotYet(f"{wanted}, and is still blank.")
    with reading(answer, wanted):
        if isinstance(answer, Mapping) and all(isinstance(key, tuple) for key in answer):
            given = np.zeros((rows, cols))  # A Counter of squares leaves out the zeros.
            for square, number in answer.items():
                given[read_square(square, view)] = number
        elif np.iscomplexobj(answer):
            raise TypeError
        else:
            given = np.array(answer, dtype=float)
    if given.shape != (rows, cols):
        raise NotYet(f"{wanted}, but its shape is {given.shape}.")
    return given
