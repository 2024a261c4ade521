"""Draws charts with matplotlib: on a user's axes, or as a PNG.

No text here needs LaTeX, whatever the user's style asks for.
"""

from collections.abc import Callable
from io import BytesIO
from string import ascii_uppercase

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from seabattle.sea.chart import Chart, Shading
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.pictures.shapes import GRID, SEA, numbers, shapes

_INCHES = (4.6, 4.0)
_SMALLEST_POINTS = 4
_SHADES = 1025


def axes_for(ax: object) -> Axes:
    """`ax`, or new axes if it is None. Anything else is refused."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=_INCHES, layout="constrained").add_subplot()
    if isinstance(ax, Axes):
        return ax
    raise SeaBattleError(
        f"ax must be one matplotlib Axes, as from figure.add_subplot() or axes[0], not {type(ax).__name__}."
    )


def drawn_png(draw: Callable[[Axes], object]) -> bytes:
    """What `draw(ax)` draws, in the user's style. pyplot is not involved, so any thread may call this."""
    figure, buffer = Figure(figsize=_INCHES, dpi=90, layout="constrained"), BytesIO()
    canvas = FigureCanvasAgg(figure)
    draw(figure.add_subplot())
    canvas.print_png(buffer, metadata={"Software": None})  # type: ignore[no-untyped-call]
    return buffer.getvalue()


def plain_png(draw: Callable[[Axes], object]) -> bytes:
    """The same in matplotlib's own style. Styles are global, so this is not for background work."""
    with style.context("default"):
        return drawn_png(draw)


def paint(chart: Chart, ax: Axes) -> Axes:
    if chart.heat:
        _paint_heat(chart.heat, ax)
    box = ax.get_window_extent()
    square_points = min(box.width / chart.cols, box.height / chart.rows) * 72 / ax.figure.dpi
    _paint_sea(chart, ax, square_points)
    drawn = list(shapes(chart))
    outlines = PolyCollection(
        [shape.points for shape in drawn],
        facecolors=[shape.fill or "none" for shape in drawn],
        edgecolors=[shape.edge for shape in drawn],
        linewidths=[shape.width * square_points for shape in drawn],
        zorder=3,
    )
    ax.add_collection(outlines, autolim=False)
    for x, y, text, ink, size in numbers(chart):
        if size * square_points >= _SMALLEST_POINTS:
            label = ax.text(x, y, text, color=ink, fontsize=min(size * square_points, 14), usetex=False)
            label.set(ha="center", va="center_baseline", in_layout=False, zorder=4)
    return ax


def _paint_sea(chart: Chart, ax: Axes, square_points: float) -> None:
    ax.set(facecolor=SEA, xlim=(-0.5, chart.cols - 0.5), ylim=(chart.rows - 0.5, -0.5), aspect="equal")
    ax.set_title(chart.title, fontsize=11, usetex=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=min(9, square_points * 0.8))
    ax.set_xticks(range(chart.cols), list(ascii_uppercase[: chart.cols]), usetex=False)
    ax.set_yticks(range(chart.rows), [str(row + 1) for row in range(chart.rows)], usetex=False)
    ax.grid(False)
    ax.hlines(np.arange(chart.rows) - 0.5, -0.5, chart.cols, colors=GRID, linewidth=0.5)
    ax.vlines(np.arange(chart.cols) - 0.5, -0.5, chart.rows, colors=GRID, linewidth=0.5)
    ax.spines[:].set_visible(False)


def _paint_heat(heat: Shading, ax: Axes) -> None:
    (low, high), ticks = heat.limits, heat.ticks()
    scale = heat.cmap or ListedColormap(heat.colours(np.linspace(low, high, _SHADES)))
    image = ax.imshow(heat.values, cmap=scale, vmin=low, vmax=high, origin="upper", interpolation="nearest")
    if heat.colorbar:
        legend = ax.figure.colorbar(image, ax=ax, shrink=0.8)
        legend.set_ticks(list(ticks), labels=list(ticks.values()), usetex=False)
        legend.set_label(heat.label, usetex=False)
