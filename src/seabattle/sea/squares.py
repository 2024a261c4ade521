"""Squares, reading them as people type them, and groups in which text finds a square: `"B7" in view.hits`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from collections.abc import Set as AbstractSet
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.errors import SeaBattleError, is_whole, quote

SquareLike = str | Sequence[int] | NDArray[Any]

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))

RUSSIAN_COLUMNS = "АБВГДЕЖЗИК"

_LETTER_FIRST = re.compile(r"(?P<letter>[A-Za-z])[-–,]?(?P<number>[0-9]{1,4})")
_NUMBER_FIRST = re.compile(r"(?P<number>[0-9]{1,4})[-–,]?(?P<letter>[A-Za-z])")
_FROM_RUSSIAN = str.maketrans(RUSSIAN_COLUMNS + RUSSIAN_COLUMNS.lower(), ascii_uppercase[:10] * 2)


class _Pair(NamedTuple):
    row: int
    column: int


class Square(_Pair):
    """A zero-based (row, column), so it indexes any board array. It prints as `B7`.

    Text that names no square is refused. A square equals its pair, but not its text.

    >>> sb.Square("B7") == sb.Square(6, 1) == (6, 1)
    True
    >>> sb.Square("b 7").row
    6
    """

    __slots__ = ()

    def __new__(cls, row: int | SquareLike, column: int | None = None) -> "Square":
        if column is None:
            return named_square(row) if isinstance(row, str) else Square(*_read_pair(row))
        if type(row) is str:
            return named_square(f"{row}{column}")
        is_plain = type(row) is type(column) is int
        return tuple.__new__(cls, (row, column) if is_plain else _read_pair((row, column)))

    def __repr__(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"


@lru_cache(maxsize=2048)
def named_square(text: str, cyrillic: bool = False) -> Square:
    """The square that the text names on the largest board."""
    return read_square(text, len(ascii_uppercase), len(ascii_uppercase), cyrillic)


def read_square(value: object, rows: int, cols: int, cyrillic: bool = False) -> Square:
    """The square of a rows × cols board that `value` names, as text or as a (row, column) pair."""
    row, column = _read_text(value, cyrillic) if isinstance(value, str) else _read_pair(value)
    if 0 <= row < rows and 0 <= column < cols:
        return Square(row, column)
    if isinstance(value, str):
        raise SeaBattleError(
            f"{quote(value)} is off the board: columns run from A to {ascii_uppercase[cols - 1]} "
            f"and rows from 1 to {rows}."
        )
    raise SeaBattleError(
        f"{(row, column)} is off the board: pairs run from (0, 0) to {(rows - 1, cols - 1)}."
    )


def _read_text(text: str, cyrillic: bool) -> tuple[int, int]:
    # Two numbers with a space between them are not one number: "B 1 0" is refused.
    squeezed = re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(text.split()))
    if cyrillic:
        squeezed = squeezed.translate(_FROM_RUSSIAN)
    if match := _LETTER_FIRST.fullmatch(squeezed) or _NUMBER_FIRST.fullmatch(squeezed):
        return int(match["number"]) - 1, ascii_uppercase.index(match["letter"].upper())
    for character in squeezed:
        if cyrillic and unicodedata.name(character, "").startswith("CYRILLIC"):
            raise SeaBattleError(
                f"{quote(text)} is not a square: the columns are {' '.join(RUSSIAN_COLUMNS)}, or A to J."
            )
        if character.isalnum() and not character.isascii():
            raise SeaBattleError(
                f"{quote(text)} is not a square: {character!r} is "
                f"{unicodedata.name(character, 'not Latin').title()}. "
                "Use the Latin letters A to Z and the digits 0 to 9, as in 'B7'."
            )
    raise SeaBattleError(f"{quote(text)} is not a square. Give a column letter and a row number, as in 'B7'.")


def _read_pair(value: object) -> tuple[int, int]:
    if type(value) is Square and type(value.row) is type(value.column) is int:
        return value
    pair = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(pair, tuple | list) and len(pair) == 2 and is_whole(pair[0]) and is_whole(pair[1]):
        return int(pair[0]), int(pair[1])
    raise SeaBattleError(
        f"{quote(value)} is not a square. Give text such as 'B7', or a zero-based (row, column) "
        "pair of whole numbers such as (6, 1)."
    )


@lru_cache(maxsize=16)
def all_squares(rows: int, cols: int) -> tuple[Square, ...]:
    """In reading order."""
    return tuple(Square(row, column) for row in range(rows) for column in range(cols))


class _Named:
    cyrillic = False
    """Whether Russian letters name columns too."""

    def lettered(self, cyrillic: bool) -> Self:
        if cyrillic:
            self.cyrillic = True
        return self

    def _meant(self, square: object) -> Any:
        """Text that names no square is refused, since False would hide the slip."""
        return named_square(square, self.cyrillic) if isinstance(square, str) else square


class Squares(_Named, tuple[Square, ...]):
    def __contains__(self, square: object) -> bool:
        return tuple.__contains__(self, square if type(square) is Square else self._meant(square))

    def index(self, square: object, *bounds: SupportsIndex) -> int:
        return tuple.index(self, self._meant(square), *bounds)

    def count(self, square: object) -> int:
        return tuple.count(self, self._meant(square))


class SquareList(_Named, list[Square]):
    def __contains__(self, square: object) -> bool:
        return list.__contains__(self, square if type(square) is Square else self._meant(square))

    def index(self, square: object, *bounds: SupportsIndex) -> int:
        return list.index(self, self._meant(square), *bounds)

    def remove(self, square: object) -> None:
        list.remove(self, self._meant(square))


class SquareSet(_Named, frozenset[Square]):
    def __contains__(self, square: object) -> bool:
        return frozenset.__contains__(self, square if type(square) is Square else self._meant(square))

    def union(self, *others: Iterable[Any]) -> "SquareSet":
        return self._like_this(frozenset.union(self, *map(self._all_meant, others)))

    def intersection(self, *others: Iterable[Any]) -> "SquareSet":
        return self._like_this(frozenset.intersection(self, *map(self._all_meant, others)))

    def difference(self, *others: Iterable[Any]) -> "SquareSet":
        return self._like_this(frozenset.difference(self, *map(self._all_meant, others)))

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return frozenset.isdisjoint(self, self._all_meant(other))

    def issubset(self, other: Iterable[Any]) -> bool:
        return frozenset.issubset(self, self._all_meant(other))

    def issuperset(self, other: Iterable[Any]) -> bool:
        return frozenset.issuperset(self, self._all_meant(other))

    def __or__(self, other: AbstractSet[Any]) -> "SquareSet":
        return self.union(other)

    def __and__(self, other: AbstractSet[Any]) -> "SquareSet":
        return self.intersection(other)

    def __sub__(self, other: AbstractSet[Any]) -> "SquareSet":
        return self.difference(other)

    def __le__(self, other: AbstractSet[Any]) -> bool:
        return self.issubset(other)

    def __ge__(self, other: AbstractSet[Any]) -> bool:
        return self.issuperset(other)

    def _like_this(self, squares: Iterable[Square]) -> "SquareSet":
        return SquareSet(squares).lettered(self.cyrillic)

    def _all_meant(self, squares: Iterable[object]) -> Iterable[Any]:
        return squares if isinstance(squares, _Named) else map(self._meant, squares)

    def __repr__(self) -> str:
        return repr(frozenset(self))
