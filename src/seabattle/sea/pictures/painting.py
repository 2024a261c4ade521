"""Paints a chart on a user's matplotlib axes. No text here needs LaTeX, whatever their style asks for."""

from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap

from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.scale import Shading
from seabattle.sea.pictures.shapes import GRID, SEA, numbers, shapes

_SMALLEST_POINTS = 4
_SHADES = 1025


def paint(chart: Chart, ax: Axes) -> Axes:
    if chart.heat:
        _paint_heat(chart.heat, ax)
    square_points = _square_points(chart, ax)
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
            ax.text(
                x,
                y,
                text,
                color=ink,
                fontsize=min(size * square_points, 14),
                horizontalalignment="center",
                verticalalignment="center_baseline",
                usetex=False,
                in_layout=False,
                zorder=4,
            )
    return ax


def _square_points(chart: Chart, ax: Axes) -> float:
    box = ax.get_window_extent()
    return min(box.width / chart.cols, box.height / chart.rows) * 72 / ax.figure.dpi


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
    scale = ListedColormap(heat.colours(np.linspace(low, high, _SHADES)))
    image = ax.imshow(heat.values, cmap=scale, vmin=low, vmax=high, origin="upper", interpolation="nearest")
    legend = ax.figure.colorbar(image, ax=ax, shrink=0.8)
    legend.set_ticks(list(ticks), labels=list(ticks.values()), usetex=False)
    legend.set_label(heat.label, usetex=False)
