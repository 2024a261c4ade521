"""What a picture of one sea shows. The drawing is in `pictures`, which is slow to load and loads on use.

There is one scale: deep water at zero, bright shallows at the top, and violet below zero.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle.sea.errors import SeaBattleError, flag, quote
from seabattle.sea.slow_imports import Axes, Colormap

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
    cmap: Colormap | None = None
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


class PlottableBoard:
    """A value that shows itself in a notebook as one sea."""

    def _chart(self) -> Chart:
        raise NotImplementedError

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the axes."""
        return plot(self._chart(), ax)

    def _repr_png_(self) -> bytes:
        return png([self._chart()])


def plot(chart: Chart, ax: Axes | None) -> Axes:
    from seabattle.sea.pictures.plots import axes_for, paint

    return paint(chart, axes_for(ax))


def png(charts: Sequence[Chart], caption: str = "") -> bytes:
    """The charts side by side. PNG, because an untrusted notebook hides SVG."""
    from seabattle.sea.pictures.still import charts_png

    return charts_png(charts, caption)


class PlottableMap(PlottableBoard):
    def plot(
        self,
        ax: Axes | None = None,
        *,
        vmin: float | None = None,
        vmax: float | None = None,
        cmap: str | Colormap | None = None,
        colorbar: bool = True,
    ) -> Axes:
        """Draw the map on `ax`, or on a new pyplot figure, and return the axes.

        `vmin` and `vmax` are the probabilities at the two ends of the scale, so `plot(vmax=0.25)` ends it at
        25%. Limits that are not finite numbers, with `vmax` above both zero and `vmin`, are refused.
        `cmap` is a matplotlib colour map or its name, and `colorbar=False` leaves out the legend.
        """
        return plot(with_scale(self._chart(), vmin, vmax, cmap, colorbar), ax)


def with_scale(chart: Chart, vmin: float | None, vmax: float | None, cmap: object, colorbar: bool) -> Chart:
    from matplotlib import colormaps, colors

    for name, limit in ("vmin", vmin), ("vmax", vmax):
        if limit is not None and not (isinstance(limit, Real) and math.isfinite(limit)):
            raise SeaBattleError(f"{name} must be a finite number, not {quote(limit)}.")
    if not (isinstance(cmap, colors.Colormap | None) or (isinstance(cmap, str) and cmap in colormaps)):
        raise SeaBattleError(f"cmap must be a matplotlib colour map, such as 'viridis', not {quote(cmap)}.")
    assert chart.heat
    colours = None if cmap is None else colormaps.get_cmap(cmap)
    heat = replace(chart.heat, vmin=vmin, vmax=vmax, cmap=colours, colorbar=flag(colorbar, "colorbar"))
    low, high = heat.limits
    if high <= max(low, 0):
        raise SeaBattleError(f"vmax must be above both zero and vmin, but the scale is {low:g} to {high:g}.")
    return replace(chart, heat=heat)
