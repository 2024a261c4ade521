"""The widget that carries commands up to a screen and its snapshots down."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import anywidget
import msgspec
import traitlets

from seabattle.pictures.chart import Chart, png
from seabattle.screens.locking import after_unlock, locked
from seabattle.screens.screen import HOST, Screen
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.widgets.follower import Follower, with_picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes

S = TypeVar("S", bound=Screen)
F = TypeVar("F", bound=Callable[..., object])

_STILL = "A still picture. Run the cell (Shift+Enter) to play."
_SECONDS_TO_SEND = 0.001
_STATIC = files("seabattle") / "static"


class Page(anywidget.AnyWidget, Generic[S]):
    # Text, not paths: anywidget watches a path, and the watcher keeps closed widgets alive.
    _esm = (_STATIC / "seabattle.js").read_text(encoding="utf-8")
    _css = (_STATIC / "seabattle.css").read_text(encoding="utf-8")

    state = traitlets.Dict(read_only=True).tag(sync=True)

    def __init__(self, screen: S) -> None:
        self._screen = screen
        self._followers: list[Follower] = []
        with locked():
            self._refresh()
            super().__init__()
            screen.on_publish(self._refresh)
        self.on_msg(self._receive)

    @property
    def view(self) -> Any:
        raise NotImplementedError

    def on_change(self, callback: F) -> F:
        """Call `callback(view)` after each move. It is returned, so this works as a decorator."""
        if not callable(callback):
            raise SeaBattleError(f"on_change needs a function of the view, not {quote(callback)}.")
        self._screen.callbacks.add(callback)
        return callback

    def follow(self, draw: Callable[[Any, "Axes"], object]) -> Follower:
        """A picture that `draw(view, ax)` paints afresh after each move."""
        if not callable(draw):
            raise SeaBattleError(f"follow needs a function of (view, ax), not {quote(draw)}.")
        follower = Follower(draw)
        follower.redraw(self.view)
        self.on_change(lambda _: follower.redraw(self.view))
        self._followers.append(follower)
        return follower

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """A page may only send commands: what it writes to a trait is put back."""
        with locked():
            self.send_state([key for key in sync_data if key in self.keys])

    def notify_change(self, change: Any) -> None:
        """The page gets each state under the lock, so in order. A user's observers get it afterwards."""
        if change["name"] != "state":
            super().notify_change(change)
        elif self.comm is not None:
            self.send_state("state")
            # The kernel sends on another thread, which would otherwise wait 5 ms at a time for the GIL.
            time.sleep(_SECONDS_TO_SEND)
            after_unlock(partial(traitlets.HasTraits.notify_change, self, change))

    def close(self) -> None:
        if hasattr(self, "_screen"):  # ipywidgets also closes a widget whose arguments were refused.
            self._screen.close()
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
        self.set_trait("state", msgspec.to_builtins(self._screen.snapshot(HOST)))

    def _receive(self, _: object, message: object, buffers: object) -> None:
        if isinstance(message, dict):
            self.send(msgspec.to_builtins(self._screen.handle(HOST, message)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.state.get('status', '')}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | self._still(), metadata
