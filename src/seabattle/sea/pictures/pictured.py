"""How a value draws itself. matplotlib and Pillow are slow to import, so each loads on first use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from seabattle.sea.pictures.chart import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    from seabattle.sea.pictures.figures import axes_for
    from seabattle.sea.pictures.painting import paint

    return paint(chart, axes_for(ax))


def png(charts: Sequence[Chart], caption: str = "") -> bytes:
    """The charts side by side. PNG, because an untrusted notebook hides SVG."""
    from seabattle.sea.pictures.still import charts_png

    return charts_png(charts, caption)
