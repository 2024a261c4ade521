"""matplotlib figures to draw on, and their PNGs."""

from collections.abc import Callable
from io import BytesIO

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from seabattle.sea.errors import SeaBattleError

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
