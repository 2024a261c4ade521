"""What a picture of one sea shows, as colours, outlines and numbers that any way of drawing can use.

There is one scale: deep water at zero, bright shallows at the top, and violet below zero.
Lengths are in squares. The centre of a square is at (column, row), and rows run downward.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Unit = Literal["count", "percent", "plain"]

# matplotlib's "YlGnBu_r", spelt out so that a still picture need not load matplotlib.
SHALLOWS = "081d58 253494 225ea8 1d91c0 41b6c4 7fcdbb c7e9b4 edf8b1 ffffd9"
VIOLETS = "081d58 4a2a91 7b52c4 b08be6 ead9ff"


@dataclass(frozen=True, eq=False)
class Shading:
    """A number for each square, and how to colour and write it."""

    values: NDArray[Any]
    label: str
    unit: Unit = "percent"
    """Percentages are held as shares of 1."""
    vmin: float | None = None
    vmax: float | None = None
    cmap: Callable[[Any], Any] | None = None
    """A matplotlib colour map, in place of the sea's own scale."""
    colorbar: bool = True

    @property
    def limits(self) -> tuple[float, float]:
        widest = float(abs(self.values).max()) or 1.0
        low = (-widest if self.values.min() < 0 else 0.0) if self.vmin is None else self.vmin
        return low, widest if self.vmax is None else self.vmax

    def colours(self, values: ArrayLike) -> NDArray[np.float64]:
        """Red, green and blue from 0 to 1, in a new last axis."""
        (low, high), given = self.limits, np.asarray(values, dtype=np.float64)
        if self.cmap:
            return np.array(self.cmap((given - low) / (high - low)))[..., :3]
        start = max(low, 0)
        above = _along(SHALLOWS, (given - start) / (high - start))
        return np.where(given[..., None] < 0, _along(VIOLETS, given / low), above) if low < 0 else above

    def number(self, value: float) -> str:
        """As written on a square. One that is not zero never reads as 0."""
        if self.unit == "count":
            return f"{value:.0f}"
        size = abs(value)
        if self.unit == "plain":
            if size < abs(self.values).max() / 100:  # Its digits would be too small to read.
                return "~0"
            digits = f"{size:.0f}" if 10 <= size < 1e5 else f"{size:.2g}"
        elif size >= 0.005:
            digits = f"{100 * size:.0f}"
        else:
            return "<1" if value > 0 else ">−1"
        return f"−{digits}" if value < 0 else digits

    def ticks(self) -> dict[float, str]:
        """A few round values for the legend, with their labels."""
        low, high = self.limits
        power = 10 ** np.floor(np.log10((high - low) / 6))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= (high - low) / 6)
        step = max(step, 1) if self.unit == "count" else step
        values = [n * step for n in range(int(np.ceil(low / step - 1e-9)), int(high / step + 1e-9) + 1)]
        labels = [f"{100 * value:g}%" if self.unit == "percent" else f"{value:g}" for value in values]
        return {value: label.replace("-", "−") for value, label in zip(values, labels, strict=True)}


def ink_on(colour: NDArray[np.float64]) -> str:
    """Black or white, whichever has the more contrast by WCAG's measure."""
    linear = np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
    luminance = linear @ (0.2126, 0.7152, 0.0722) + 0.05
    return "black" if luminance / 0.05 >= 1.05 / luminance else "white"


def _along(ramp: str, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    stops = np.array([list(bytes.fromhex(colour)) for colour in ramp.split()]) / 255
    return np.stack([np.interp(shares, np.linspace(0, 1, len(stops)), part) for part in stops.T], axis=-1)


Cell = tuple[int, int]


class Hull(NamedTuple):
    squares: Sequence[Cell]
    sunk: bool = False


@dataclass(frozen=True)
class Chart:
    rows: int
    cols: int
    title: str = ""
    hulls: Sequence[Hull] = ()
    marks: Mapping[str, Collection[Cell]] = field(default_factory=dict)
    """Squares by kind of mark. The kinds are the keys of `MARKS`."""
    heat: Shading | None = None
    best: Collection[Cell] = ()
    ages: Mapping[Any, int | str] = field(default_factory=dict)
    """By square, the small label on its mark: the age of a clue, or the ship that a hit names."""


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
