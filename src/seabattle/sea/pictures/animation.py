"""Charts as the frames of an animated GIF."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.animation import PillowWriter
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.files import require_writable
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.painting import paint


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
