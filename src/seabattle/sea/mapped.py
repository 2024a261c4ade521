"""The mixin by which a heatmap of either game plots itself, between colour limits of the user's choice."""

from __future__ import annotations

import math
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING

from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.pictured import Pictured, plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Mapped(Pictured):
    def plot(self, ax: Axes | None = None, *, vmin: float | None = None, vmax: float | None = None) -> Axes:
        """Draw the map on `ax`, or on a new pyplot figure, and return the axes.

        `vmin` and `vmax` are the probabilities at the two ends of the scale, so `plot(vmax=0.25)` ends it at
        25%. Limits that are not finite numbers, with `vmax` above both zero and `vmin`, are refused.
        """
        return plot(between(self._chart(), vmin, vmax), ax)


def between(chart: Chart, vmin: float | None, vmax: float | None) -> Chart:
    """The chart with these limits to its scale."""
    for name, limit in ("vmin", vmin), ("vmax", vmax):
        if limit is not None and not (isinstance(limit, Real) and math.isfinite(limit)):
            raise SeaBattleError(f"{name} must be a finite number, not {quote(limit)}.")
    assert chart.heat
    heat = replace(chart.heat, vmin=vmin, vmax=vmax)
    low, high = heat.limits
    if high <= max(low, 0):
        raise SeaBattleError(f"vmax must be above both zero and vmin, but the scale is {low:g} to {high:g}.")
    return replace(chart, heat=heat)
