"""A number for each square of a position."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from seabattle.classic.view import View
from seabattle.pictures.chart import Chart, Pictured
from seabattle.sea.placements import Floats, Integers
from seabattle.sea.squares import Square


@dataclass(frozen=True, eq=False, repr=False)
class Heatmap(Pictured):
    """Every array is rows × cols, and zero where a shot has fallen."""

    view: View
    name: str
    chances: Floats
    best: tuple[Square, ...]
    """Every square tied at the top."""

    def __repr__(self) -> str:
        return f"<Heatmap: {self.name}, best at {', '.join(map(str, self.best)) or 'no square'}>"

    def _chart(self) -> Chart:
        sea = self.view._chart()
        marks = {**sea.marks, "best": self.best}
        return replace(sea, title=self.name, marks=marks, heat=self.chances, scale="chance of a hit")


@dataclass(frozen=True, eq=False, repr=False)
class CountMap(Heatmap):
    counts: Integers
    by_ship: Mapping[str, Integers]
    """The counts of each ship afloat, by name. They add up to `counts`."""

    def _chart(self) -> Chart:
        return replace(super()._chart(), heat=self.counts, scale="placements that fit")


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
