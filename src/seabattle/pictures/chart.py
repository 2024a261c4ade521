"""What a picture of one sea shows, and the mixin by which a value draws itself."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from seabattle.pictures.scale import Heat

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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
    """Squares by kind of mark. The kinds are the keys of `shapes.MARKS`."""
    heat: Heat | None = None
    best: Collection[Cell] = ()
    ages: Mapping[Any, int] = field(default_factory=dict)


class Pictured:
    """A value that shows itself in a notebook as one sea."""

    def _chart(self) -> Chart:
        raise NotImplementedError

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on `ax`, or on a new pyplot figure, and return the axes."""
        return plot(self._chart(), ax)

    def _repr_png_(self) -> bytes:
        return png([self._chart()])


def plot(chart: Chart, ax: Axes | None) -> Axes:
    from seabattle.pictures.figures import axes_for
    from seabattle.pictures.painting import paint

    return paint(chart, axes_for(ax))


def png(charts: Sequence[Chart], caption: str = "") -> bytes:
    """The charts side by side. PNG, because an untrusted notebook hides SVG."""
    from seabattle.pictures.still import charts_png

    return charts_png(charts, caption)
