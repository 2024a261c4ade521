"""What a picture of one sea shows, and the mixin by which a value draws itself."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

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
    """Squares by kind of mark. The kinds are the keys of `painting.MARKS`."""
    heat: NDArray[Any] | None = None
    """Counts if integers, otherwise chances. Zeros are left as open water."""
    scale: str = ""
    ages: Mapping[Any, int] = field(default_factory=dict)


class Pictured:
    """A value that shows itself in a notebook as one sea."""

    def _chart(self) -> Chart:
        raise NotImplementedError

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw on `ax`, or on a new pyplot figure."""
        from seabattle.pictures.painting import new_axes, paint

        return paint(self._chart(), ax or new_axes())

    def _repr_png_(self) -> bytes:
        return png([self._chart()])


def png(charts: Sequence[Chart], caption: str = "") -> bytes:
    """The charts side by side. PNG, because an untrusted notebook hides SVG."""
    from seabattle.pictures.painting import new_figure, paint, to_png

    figure = new_figure(len(charts))
    for chart, ax in zip(charts, figure.axes, strict=True):
        paint(chart, ax)
    if caption:
        figure.supxlabel(caption, fontsize=11, style="italic")
    return to_png(figure)
