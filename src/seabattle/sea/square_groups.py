"""Tuples, lists and sets of squares in which text finds a square too, as in `"B7" in view.hits`."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import Any, Self, SupportsIndex

from seabattle.sea.squares import Square, named_square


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
