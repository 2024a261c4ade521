"""Paints a chart with matplotlib."""

from io import BytesIO
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from seabattle.pictures.chart import Chart, Hull

SEA, INK = "#2273a8", "#0b2236"
PANEL_INCHES = (4.6, 4.0)
LONGEST_NUMBERED_SIDE = 12
FLAME = Path(
    [(0, -1), (0.7, -0.7), (0.8, 0), (0.4, 0.5), (0.1, 1.1), (-0.3, 0.3), (-0.55, 0.55), (-0.8, -0.1),
     (-0.6, -0.75), (0, -1)],
    closed=True,
)  # fmt: skip

# marker, width as a share of a square, fill, edge
MARKS: dict[str, tuple[str | Path, float, str, str]] = {
    "miss": ("o", 0.34, "none", "white"),
    "hit": (FLAME, 0.7, "#ffb02e", "#c8321a"),
    "burning": (FLAME, 0.7, "none", "#ffb02e"),
    "near": ("D", 0.5, "none", "#ffe15c"),
    "wreck": ("X", 0.42, "#ff8f6b", INK),
    "best": ("o", 0.88, "none", "#00a878"),
    "aim": ("D", 0.3, "#7dffcf", INK),
    "water": ("X", 0.36, "#cfe3f2", INK),
}


def new_figure(panels: int = 1) -> Figure:
    """A figure that pyplot does not know of, so any thread may draw it and nothing keeps it alive."""
    width, height = PANEL_INCHES
    figure = Figure(figsize=(width * panels, height), layout="constrained")
    figure.subplots(1, panels)
    return figure


def new_axes() -> Axes:
    from matplotlib import pyplot

    return pyplot.figure(figsize=PANEL_INCHES, layout="constrained").add_subplot()


def to_png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=90, facecolor="white", metadata={"Software": None})
    return buffer.getvalue()


def paint(chart: Chart, ax: Axes) -> Axes:
    square_points = _square_points(chart, ax)
    if chart.heat is not None and chart.heat.any():
        _paint_heat(chart.heat, chart.scale, ax, square_points)
    _paint_sea(chart, ax, square_points)
    for hull in chart.hulls:
        _paint_hull(hull, ax)
    for kind, squares in chart.marks.items():
        marker, width, fill, edge = MARKS[kind]
        ax.scatter(
            [column for _, column in squares],
            [row for row, _ in squares],
            s=(width * square_points) ** 2,
            marker=marker,
            facecolors=fill,
            edgecolors=edge,
            linewidths=min(square_points / (12 if fill == "none" else 30), 2.5),
            zorder=4,
        )
    for (row, column), age in chart.ages.items():
        badge = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "linewidth": 0}
        ax.text(column + 0.22, row - 0.22, str(age), fontsize=square_points / 4, bbox=badge, zorder=6)
    return ax


def _square_points(chart: Chart, ax: Axes) -> float:
    box = ax.get_window_extent()
    return 0.92 * min(box.width / chart.cols, box.height / chart.rows) * 72 / ax.figure.dpi


def _paint_sea(chart: Chart, ax: Axes, square_points: float) -> None:
    ax.set(facecolor=SEA, xlim=(-0.5, chart.cols - 0.5), ylim=(chart.rows - 0.5, -0.5), aspect="equal")
    ax.set_title(chart.title, fontsize=11)
    ax.set_xticks(range(chart.cols), list(ascii_uppercase[: chart.cols]))
    ax.set_yticks(range(chart.rows), [str(row + 1) for row in range(chart.rows)])
    ax.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=min(9, square_points * 0.8))
    ax.hlines(np.arange(chart.rows) - 0.5, -0.5, chart.cols, colors="white", alpha=0.3, linewidth=0.6)
    ax.vlines(np.arange(chart.cols) - 0.5, -0.5, chart.rows, colors="white", alpha=0.3, linewidth=0.6)
    ax.spines[:].set_visible(False)


def _paint_heat(heat: NDArray[Any], scale: str, ax: Axes, square_points: float) -> None:
    counted = np.issubdtype(heat.dtype, np.integer)
    top = heat.max()
    image = ax.imshow(np.ma.masked_equal(heat, 0), cmap="magma", vmin=0, vmax=top)
    ax.figure.colorbar(
        image,
        ax=ax,
        label=scale,
        shrink=0.8,
        ticks=MaxNLocator(6, integer=counted),
        format=None if counted else PercentFormatter(1),
    )
    if max(heat.shape) > LONGEST_NUMBERED_SIDE:
        return
    for row, column in np.argwhere(heat):
        value = heat[row, column]
        ax.text(
            column,
            row,
            str(value) if counted else f"{100 * value:.0f}",
            color=INK if value > 0.6 * top else "white",
            fontsize=min(square_points * 0.38, 14),
            horizontalalignment="center",
            verticalalignment="center_baseline",
            in_layout=False,
            zorder=5,
        )


def _paint_hull(hull: Hull, ax: Axes) -> None:
    (top, left), (bottom, right) = hull.squares[0], hull.squares[-1]
    ax.add_patch(
        FancyBboxPatch(
            (left - 0.36, top - 0.36),
            right - left + 0.72,
            bottom - top + 0.72,
            boxstyle="round,pad=0,rounding_size=0.36",
            facecolor="#39424c" if hull.sunk else "#c3ced8",
            edgecolor="#ff8f6b" if hull.sunk else INK,
            zorder=3,
        )
    )
