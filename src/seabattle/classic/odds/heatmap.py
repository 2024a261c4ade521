"""A number for each square of a position."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from seabattle.classic.view import View
from seabattle.pictures.chart import Chart, plot
from seabattle.pictures.scale import Heat
from seabattle.sea.errors import flag
from seabattle.sea.mapped import Mapped, between
from seabattle.sea.placements import Floats, Integers
from seabattle.sea.squares import Square

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Heatmap(Mapped):
    """Every array is rows × cols, and zero where a shot has fallen."""

    view: View
    name: str
    chances: Floats
    best: tuple[Square, ...]
    """Every square tied at the top."""

    def __repr__(self) -> str:
        return f"<Heatmap: {self.name}, best at {', '.join(map(str, self.best)) or 'no square'}>"

    def _chart(self) -> Chart:
        heat = Heat(self.chances, "probability of a hit")
        return replace(self.view._chart(), title=self.name, heat=heat, best=self.best)


@dataclass(frozen=True, eq=False, repr=False)
class CountMap(Heatmap):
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
        return replace(super()._chart(), heat=Heat(self.counts, "placements that fit", "count"))


@dataclass(frozen=True, eq=False, repr=False)
class ExactMap(Heatmap):
    counts: Integers | None
    """The layouts with a ship on each square. None if sampled."""
    by_ship: Mapping[str, Floats]
    """Each ship's share of `counts` or, if sampled, of `chances`. Ships of one length share equally."""
    layouts: int | None
    error: float
    """With about 99% confidence, no square's chance is further off than this."""

    @property
    def exact(self) -> bool:
        return self.layouts is not None
