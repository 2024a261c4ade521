"""The widget that carries commands up to a host and its snapshots down."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import anywidget
import traitlets

from seabattle.pictures.chart import Chart, png
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.table.host import Host
from seabattle.widgets.follower import Follower, with_picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes

H = TypeVar("H", bound=Host)
F = TypeVar("F", bound=Callable[..., object])

_STILL = "A still picture. Run the cell (Shift+Enter) to play."
_STATIC = files("seabattle") / "static"


class Page(anywidget.AnyWidget, Generic[H]):
    # Text, not paths: anywidget watches a path, and the watcher keeps closed widgets alive.
    _esm = (_STATIC / "seabattle.js").read_text(encoding="utf-8")
    _css = (_STATIC / "seabattle.css").read_text(encoding="utf-8")

    state = traitlets.Dict(read_only=True).tag(sync=True)

    def __init__(self, host: H) -> None:
        self._host = host
        self._followers: list[Follower] = []
        with host.call():
            self._refresh()
            super().__init__()
            host.pages.insert(0, self._refresh)  # First, so that the page never waits for the store.
        self.on_msg(self._receive)

    @property
    def view(self) -> Any:
        raise NotImplementedError

    def on_change(self, callback: F) -> F:
        """Call `callback(view)` after each move. It is returned, so this works as a decorator."""
        if not callable(callback):
            raise SeaBattleError(f"on_change needs a function of the view, not {quote(callback)}.")
        self._host.listeners.append(callback)
        return callback

    def follow(self, draw: Callable[[Any, "Axes"], object]) -> Follower:
        """A picture that `draw(view, ax)` paints afresh after each move."""
        if not callable(draw):
            raise SeaBattleError(f"follow needs a function of (view, ax), not {quote(draw)}.")
        follower = Follower(draw)
        follower.redraw(self.view, self._host.tick)
        self.on_change(lambda _: follower.redraw(self.view, self._host.tick))
        self._followers.append(follower)
        return follower

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """A page may only send commands: what it writes to a trait is put back."""
        self.send_state([key for key in sync_data if key in self.keys])

    def close(self) -> None:
        if hasattr(self, "_host"):  # ipywidgets also closes a widget whose arguments were refused.
            self._host.close()
            for follower in self._followers:
                follower.close()
            if self.comm is not None:
                self.layout.close()
        super().close()

    def _charts(self) -> Sequence[Chart]:
        raise NotImplementedError

    def _still(self) -> dict[str, Any]:
        return with_picture({}, png(self._charts(), _STILL))

    def _refresh(self) -> None:
        self.set_trait("state", self._host.snapshot(0))

    def _receive(self, _: object, command: object, buffers: object) -> None:
        if isinstance(command, dict):
            self.send({"id": command.get("id"), **self._host.handle(0, command)})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.state.get('status', '')}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._still(), metadata
