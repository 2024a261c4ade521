"""Any number for each square of a position, in either game."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.board import Flags, Floats, Square, Squares
from seabattle.sea.chart import Chart, PlottableMap, Shading, Unit
from seabattle.sea.errors import SeaBattleError, instance_of, quote
from seabattle.sea.layout import BaseView


class Heatmap(PlottableMap):
    """Your own rows × cols array of `values`, drawn on the board of `view` like the built-in maps.

    It has `.view`, `.name`, `.values` and `.best`, the squares tied at the top. Whatever the array holds on
    squares that cannot be fired at is ignored, and reads as zero. A wrong shape, or anything but a finite
    number on another square, is refused. Subtracting a map or an array gives a map of the difference.

    >>> view = sb.View(sb.Rules(rows=2, cols=2, fleet=[1]))
    >>> (sb.Heatmap(view, [[1, 5], [0, 2]], "mine") - [[0, 4], [0, 0]]).best
    (B2,)
    """

    view: BaseView
    name: str
    best: tuple[Square, ...]
    _unit: Unit = "plain"
    _label = "value"
    __array_ufunc__ = None  # numpy then leaves `array - heatmap` to `__rsub__`.

    def __init__(self, view: BaseView, values: ArrayLike | Heatmap, name: str = "") -> None:
        if not isinstance(view, BaseView):
            raise SeaBattleError(f"A Heatmap needs a view, such as game.view(0), not {quote(view)}.")
        self.view, self.name = view, instance_of(name, str, "name", "'My map'")
        self._values = board_numbers(view, values, "A heatmap")
        self.best = top_squares(self._values, view.targets)
        self.__post_init__()

    def __post_init__(self) -> None:
        """The maps that are dataclasses come here too."""
        vars(self)["best"] = Squares(self.best).lettered(self.view.rules.cyrillic)

    @property
    def values(self) -> Floats:
        """The numbers that are drawn: rows × cols, and zero where no shot can be fired."""
        return self._values

    def __sub__(self, other: ArrayLike | Heatmap) -> Heatmap:
        names = self.name, other.name if isinstance(other, Heatmap) else ""
        values = gap(self.values, board_numbers(self.view, other, "What is subtracted from a heatmap"))
        difference = Heatmap(self.view, values, " less ".join(names) if all(names) else "Difference")
        difference._label = "difference"
        if isinstance(other, Heatmap) and self._unit == other._unit:
            difference._unit = self._unit
        return difference

    def __rsub__(self, other: ArrayLike) -> Heatmap:
        return Heatmap(self.view, other) - self

    def __repr__(self) -> str:
        best = ", ".join(map(str, self.best)) or "no square"
        return f"<Heatmap: {self.name}, best at {best}>" if self.name else f"<Heatmap, best at {best}>"

    def _chart(self) -> Chart:
        heat = Shading(self.values, self._label, self._unit)
        return replace(self.view._chart(), title=self.name, heat=heat, best=worth_framing(self.best))


MOST_FRAMED = 16


def worth_framing(best: tuple[Square, ...]) -> tuple[Square, ...]:
    """Frames on half the board would say nothing, and hide the rest."""
    return best if len(best) <= MOST_FRAMED else ()


def top_squares(values: Floats, among: Flags) -> tuple[Square, ...]:
    """Both arrays are rows × cols. Values that differ only by rounding are tied."""
    top = among & np.isclose(values, values[among].max(initial=-np.inf), rtol=1e-9, atol=0)
    return tuple(Square(row, column) for row, column in np.argwhere(top).tolist())


def board_numbers(view: BaseView, given: object, what: str) -> Floats:
    """An array, or a map of any kind, as rows × cols floats that are zero where no shot can be fired."""
    numbers = given.values if isinstance(given, Heatmap) else getattr(given, "chances", given)
    rows, cols = view.rules.shape
    try:
        entries = np.asarray(numbers, dtype=object)
        if entries.shape != (rows, cols):
            raise ValueError
        values = np.where(view.targets, entries, 0).astype(np.float64)
    except (TypeError, ValueError):
        shape = getattr(numbers, "shape", (rows, cols))
        found = quote(given) if shape == (rows, cols) else f"an array of shape {shape}"
        raise SeaBattleError(f"{what} must be {rows}×{cols} numbers, not {found}.") from None
    for row, column in np.argwhere(~np.isfinite(values)):
        raise SeaBattleError(
            f"{what} has {values[row, column]} on {Square(row, column)}, which can still be fired at. "
            "Give such a square a finite number."
        )
    return values


def gap(first: Floats, second: Floats) -> Floats:
    """`first - second`, with 0 where only rounding tells them apart."""
    return np.where(np.isclose(first, second, rtol=1e-9, atol=0), 0, first - second)
