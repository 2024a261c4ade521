"""A chart as outlines and numbers that any way of drawing can use.

Lengths are in squares. The centre of a square is at (column, row), and rows run downward.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.chart import Cell, Chart, Hull, ink_on

SEA, INK, GRID, BEST = "#2273a8", "#0b2236", "#4f7f9f", "#ff7a1a"
Points = NDArray[np.float64]


class Shape(NamedTuple):
    points: Points
    fill: str | None
    edge: str
    width: float


class Number(NamedTuple):
    x: float
    y: float
    text: str
    ink: str
    size: float


def _arc(start: float, end: float, points: int) -> Points:
    angles = np.radians(np.linspace(start, end, points))
    return np.column_stack([np.cos(angles), np.sin(angles)])


_CIRCLE = _arc(0, 345, 24)
_DIAMOND = _arc(0, 270, 4)
_SQUARE = np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
_FLAME = np.array(
    [(0, 1), (0.7, 0.7), (0.8, 0), (0.4, -0.5), (0.1, -1.1), (-0.3, -0.3), (-0.55, -0.55), (-0.8, 0.1),
     (-0.6, 0.75)]
)  # fmt: skip
_CROSS = np.array(
    [(0, -0.4), (0.6, -1), (1, -0.6), (0.4, 0), (1, 0.6), (0.6, 1), (0, 0.4), (-0.6, 1), (-1, 0.6), (-0.4, 0),
     (-1, -0.6), (-0.6, -1)]
)  # fmt: skip

# Advice comes first, so that what happened is drawn over it.
MARKS = {
    "water": Shape(0.18 * _CROSS, "#cfe3f2", INK, 0.03),
    "aim": Shape(0.41 * _CIRCLE, None, "#7dffcf", 0.06),
    "miss": Shape(0.16 * _CIRCLE, "white", INK, 0.03),
    "near": Shape(0.28 * _DIAMOND, None, "#ffe15c", 0.07),
    "burning": Shape(0.3 * _FLAME, None, "#ffb02e", 0.06),
    "hit": Shape(0.32 * _FLAME, "#ffb02e", "#c8321a", 0.04),
    "wreck": Shape(0.21 * _CROSS, "#ff8f6b", INK, 0.03),
}


def shapes(chart: Chart) -> Iterator[Shape]:
    """All that lies on the water, the lowest first."""
    for hull in chart.hulls:
        yield from _cased(_hull(hull, hollow=chart.heat is not None))
    for row, column in chart.best:
        yield Shape(0.45 * _SQUARE + (column, row), None, BEST, 0.1)
    shared = _shared_squares(chart)
    for kind, mark in MARKS.items():
        for row, column in sorted(chart.marks.get(kind, ())):
            aside = kind != "aim" and (row, column) in shared
            points = 0.6 * mark.points + (-0.17, -0.2) if aside else mark.points
            yield from _cased(mark._replace(points=points + np.array([column, row])))
    for row, column in chart.ages:
        yield Shape(0.15 * _CIRCLE + (column + 0.27, row - 0.27), "white", INK, 0.02)


def numbers(chart: Chart) -> Iterator[Number]:
    """The value on each square that has one, and the age of each old clue."""
    if heat := chart.heat:
        shared, colours = _shared_squares(chart), heat.colours(heat.values)
        for row, column in np.argwhere(heat.values).tolist():
            text = heat.number(heat.values[row, column])
            size, drop = (0.3, 0.2) if (row, column) in shared else (0.38, 0)
            yield Number(column, row + drop, text, ink_on(colours[row, column]), min(size, 1.1 / len(text)))
    for (row, column), age in chart.ages.items():
        yield Number(column + 0.27, row - 0.27, str(age), "black", 0.22)


def _shared_squares(chart: Chart) -> set[Cell]:
    """Those with both a clue and a number, as where ships move. Each of the two gets half the square."""
    if chart.heat is None:
        return set()
    clues = [square for kind, squares in chart.marks.items() if kind != "aim" for square in squares]
    return {(row, column) for row, column in clues if chart.heat.values[row, column]}


def _cased(shape: Shape) -> Iterator[Shape]:
    """A bare line gets a dark one under it, to show on both ends of the scale."""
    if shape.fill is None:
        yield shape._replace(edge=INK, width=shape.width + 0.05)
    yield shape


def _hull(hull: Hull, hollow: bool) -> Shape:
    (top, left), (bottom, right) = hull.squares[0], hull.squares[-1]
    corners = [(right, bottom), (left, bottom), (left, top), (right, top)]
    points = np.concatenate([0.39 * _arc(90 * n, 90 * n + 90, 7) + at for n, at in enumerate(corners)])
    if hull.sunk:
        return Shape(points, "#39424c", "#ff8f6b", 0.04)
    return Shape(points, None, "white", 0.04) if hollow else Shape(points, "#c3ced8", INK, 0.04)
