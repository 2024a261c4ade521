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
    counts: Integers
    chances: Floats
    by_ship: Mapping[str, Integers]
    """The counts of each ship afloat, by name. They add up to `counts`."""
    best: tuple[Square, ...]
    """Every square tied at the top count."""

    def __repr__(self) -> str:
        return f"<Heatmap: {self.name}, best at {', '.join(map(str, self.best)) or 'no square'}>"

    def _chart(self) -> Chart:
        sea = self.view._chart()
        marks = {**sea.marks, "best": self.best}
        return replace(sea, title=self.name, marks=marks, heat=self.counts, scale="placements that fit")
