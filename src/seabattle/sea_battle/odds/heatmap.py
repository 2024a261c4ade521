"""Sea Battle's maps of the probability of a hit."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from seabattle.sea.errors import flag
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.mapped import between
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.pictured import plot
from seabattle.sea.pictures.scale import Shading
from seabattle.sea.placements import Floats, Integers
from seabattle.sea.squares import Square
from seabattle.sea_battle.view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class ProbabilityMap(Heatmap):
    """Every array is rows × cols, and zero where a shot has fallen."""

    view: View
    name: str
    chances: Floats
    best: tuple[Square, ...]
    """Every square tied at the top."""

    _unit = "percent"
    _label = "probability of a hit"

    @property
    def values(self) -> Floats:
        return self.chances


@dataclass(frozen=True, eq=False, repr=False)
class CountMap(ProbabilityMap):
    counts: Integers
    by_ship: Mapping[str, Integers]
    """The counts of each ship afloat, by name. They add up to `counts`."""

    def plot(
        self,
        ax: Axes | None = None,
        *,
        percent: bool = False,
        vmin: float | None = None,
        vmax: float | None = None,
    ) -> Axes:
        """Draw the counts or, with `percent`, the estimated probabilities. Returns the axes.

        `vmin` and `vmax` are the ends of the scale, as counts or as probabilities: `plot(percent=True,
        vmax=0.25)` ends it at 25%. They must be finite numbers, with `vmax` above both zero and `vmin`.
        """
        chart = super()._chart() if flag(percent, "percent") else self._chart()
        return plot(between(chart, vmin, vmax), ax)

    def _chart(self) -> Chart:
        return replace(super()._chart(), heat=Shading(self.counts, "placements that fit", "count"))
