"""How boards and heatmaps draw themselves. matplotlib and Pillow are slow, so each loads on first use."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

from seabattle.sea.errors import SeaBattleError, flag, quote
from seabattle.sea.pictures.chart import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap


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
    from seabattle.sea.pictures.plots import colour_map

    for name, limit in ("vmin", vmin), ("vmax", vmax):
        if limit is not None and not (isinstance(limit, Real) and math.isfinite(limit)):
            raise SeaBattleError(f"{name} must be a finite number, not {quote(limit)}.")
    assert chart.heat
    colours = None if cmap is None else colour_map(cmap)
    heat = replace(chart.heat, vmin=vmin, vmax=vmax, cmap=colours, colorbar=flag(colorbar, "colorbar"))
    low, high = heat.limits
    if high <= max(low, 0):
        raise SeaBattleError(f"vmax must be above both zero and vmin, but the scale is {low:g} to {high:g}.")
    return replace(chart, heat=heat)
