"""Draws charts with matplotlib: on a user's axes, as a PNG, or as the frames of an animated GIF.

No text here needs LaTeX, whatever the user's style asks for.
"""

from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase

import numpy as np
from matplotlib import colormaps, style
from matplotlib.animation import PillowWriter
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure

from seabattle.sea.chart import Chart, Shading
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.files import require_writable
from seabattle.sea.pictures.shapes import GRID, SEA, numbers, shapes

_INCHES = (4.6, 4.0)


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


def colour_map(cmap: object) -> Colormap:
    if isinstance(cmap, Colormap) or (isinstance(cmap, str) and cmap in colormaps):
        return colormaps.get_cmap(cmap)
    raise SeaBattleError(f"cmap must be a matplotlib colour map, such as 'viridis', not {quote(cmap)}.")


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
    scale = (
        heat.cmap
        if isinstance(heat.cmap, Colormap)
        else ListedColormap(heat.colours(np.linspace(low, high, _SHADES)))
    )
    image = ax.imshow(heat.values, cmap=scale, vmin=low, vmax=high, origin="upper", interpolation="nearest")
    if heat.colorbar:
        legend = ax.figure.colorbar(image, ax=ax, shrink=0.8)
        legend.set_ticks(list(ticks), labels=list(ticks.values()), usetex=False)
        legend.set_label(heat.label, usetex=False)


def save_gif(path: Path, frames: Iterable[tuple[Sequence[Chart], str]], fps: int) -> None:
    """Each frame is charts side by side, and a caption. The file is written only once all are drawn."""
    if path.suffix.lower() != ".gif":
        raise SeaBattleError(f"The file's name must end in .gif, and {quote(path.name)} does not.")
    figure, writer = Figure(figsize=(10, 4.6), dpi=80), PillowWriter(fps=fps)
    FigureCanvasAgg(figure)
    try:
        require_writable(path)
        writer.setup(figure, path)
        for charts, caption in frames:
            figure.clear()
            figure.set_figwidth(5 * len(charts))
            # Fixed margins keep the boards still from frame to frame.
            places = figure.add_gridspec(1, len(charts), left=0.04, right=0.96, top=0.87, bottom=0.12)
            for place, chart in enumerate(charts):
                paint(chart, figure.add_subplot(places[place]))
            figure.supxlabel(caption, fontsize=11, usetex=False, parse_math=False)
            writer.grab_frame()
        writer.finish()
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be written: {error.strerror}.") from error
