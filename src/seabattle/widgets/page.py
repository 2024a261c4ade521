"""The widget that carries commands up to a screen and its snapshots down, and its traits."""

from __future__ import annotations

import json
import operator
import time
from base64 import b64encode
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.resources import files
from itertools import count
from threading import Lock, get_ident
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast
from uuid import uuid4
from weakref import WeakValueDictionary

import anywidget
import ipywidgets
import msgspec
import traitlets
from IPython.core.getipython import get_ipython

from seabattle.screens.background import IN_BROWSER, Action, threads_at_work
from seabattle.screens.dispatcher import after_step, dispatched, run_all
from seabattle.screens.drawing import BoardScreen, Overlay, Select, SetOverlay, is_pending
from seabattle.screens.screen import Connection, Event, NewPosition, Role, Screen
from seabattle.screens.wire import Command
from seabattle.sea.board import Square
from seabattle.sea.chart import Chart, png
from seabattle.sea.errors import SeaBattleError, flag, quote
from seabattle.sea.slow_imports import Axes
from seabattle.store.database import flush

if TYPE_CHECKING:
    # These need Pillow, which a live board does not, so they are imported on use.
    from seabattle.widgets.follower import Beside, Follower

S = TypeVar("S", bound=Screen)
B = TypeVar("B", bound=BoardScreen)
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")
Write = Callable[[Any, Any], object]
Same = Callable[[object, object], bool]

_STILL = "A still picture. Run the cell (Shift+Enter) to play."
_STAND_IN = {
    "game": "private",
    "rows": 0,
    "cols": 0,
    "tick": 0,
    "status": "Links and students' names are not saved with a notebook. Run this cell to see them.",
}
_SECONDS_TO_SEND = 0.001
_SECONDS_TO_DRAW = 1.0
_STATIC = files("seabattle") / "static"
_made: WeakValueDictionary[tuple[str, str, int], Page[Any]] = WeakValueDictionary()
"""The latest widgets by their cell, their class, and how many of that class the cell had made before."""


class CellRun(NamedTuple):
    cell: str
    """The same each time that the cell is run: its id, or its code where a host sends no id."""
    request: str
    watched: bool
    """Someone is at a live page. nbconvert and its like say that nobody could answer `input()`."""
    has_id: bool = True


def this_run() -> CellRun:
    """Its `cell` is empty unless a kernel is running one."""
    shell: Any = get_ipython()
    if IN_BROWSER and shell:  # JupyterLite keeps the message on its kernel.
        message = shell.kernel.get_parent()
    else:
        message = getattr(shell, "parent_header", None) or {}
    if message.get("header", {}).get("msg_type") != "execute_request":
        return CellRun("", "", watched=False, has_id=False)
    content = message["content"]
    cell, request = (message.get("metadata") or {}).get("cellId"), message["header"]["msg_id"]
    return CellRun(cell or content["code"], request, bool(content.get("allow_stdin")), has_id=bool(cell))


def for_page(message: object) -> object:
    """The message in a form that reaches the page as its JSON would.

    Pyodide turns None into undefined, whose key is then dropped, and a huge integer into one that cannot be
    sent. So there the message is handed over as a JavaScript value.
    """
    if not IN_BROWSER:
        return message
    return import_module("js").JSON.parse(json.dumps(message))


class ScreenTrait(traitlets.TraitType[T, object]):
    """A trait that is read from the widget's screen. It is not synced, so no browser can read or set it.

    It stores nothing, so it cannot disagree with the screen, and a refused value leaves no trace.
    """

    def __init__(self, read: Callable[[Any], T], write: Write | None, same: Same) -> None:
        super().__init__(read_only=write is None, help=read.__doc__)
        self._read, self._write, self.same = read, write, same

    def get(self, obj: object, cls: object = None) -> T:
        return self._read(obj)

    def __set__(self, obj: object, value: object) -> None:
        self.set(obj, value)

    def set(self, obj: object, value: object) -> None:
        if self._write is None:
            raise SeaBattleError(f"{type(obj).__name__}.{self.name} can be read, but not set.")
        self._write(obj, value)


def trait(
    command: Callable[[Any], Command] | None = None, *, write: Write | None = None, same: Same = operator.eq
) -> Callable[[Callable[[Any], T]], ScreenTrait[T]]:
    """Like `@property`, for a trait. Setting it gives the screen `command(value)`, or calls `write`."""
    send = (lambda widget, value: widget._do(command(value))) if command else None
    return lambda read: ScreenTrait(read, send or write, same)


class Notifier:
    """Tells a widget's observers of changes: in order, one call at a time, once the step is over."""

    def __init__(self, widget: Page[Any]) -> None:
        self._widget = widget
        self._traits = {name: each for name, each in widget.traits().items() if isinstance(each, ScreenTrait)}
        self._told = {name: getattr(widget, name) for name in self._traits}
        self._waiting: deque[Action] = deque()
        self._calling = Lock()

    def note_changes(self) -> None:
        for name, each in self._traits.items():
            if not each.same(self._told[name], getattr(self._widget, name)):
                self.call_soon(partial(self._tell_change, name))

    def note_move(self, event: Event) -> None:
        """An opponent's shot leaves the view as it was, so a move is its own type of notification."""
        if isinstance(event, NewPosition):
            self.call_soon(partial(self._tell, type="move", name="view", new=self._widget.view))

    def call_soon(self, action: Action) -> None:
        self._waiting.append(action)
        after_step(self._call_all)

    def _tell_change(self, name: str) -> None:
        """The value is read afresh, since `link` takes a value that is out of date for a broken link."""
        old, new = self._told[name], getattr(self._widget, name)
        if not self._traits[name].same(old, new):
            self._told[name] = new
            self._tell(type="change", name=name, old=old, new=new)

    def _tell(self, **change: object) -> None:
        self._widget.notify_change(traitlets.Bunch(change, owner=self._widget))

    def _call_all(self) -> None:
        # If an observer is running, its thread will come to these calls too, so nobody waits.
        while self._waiting and self._calling.acquire(blocking=False):
            try:
                run_all(self._calls())
            finally:
                self._calling.release()

    def _calls(self) -> Iterator[Action]:
        while self._waiting:
            yield self._waiting.popleft()


class Page(anywidget.AnyWidget, Generic[S]):
    # Text, not paths: anywidget watches a path, and the watcher keeps closed widgets alive.
    _esm = (_STATIC / "seabattle.js").read_text(encoding="utf-8")
    _css = (_STATIC / "seabattle.css").read_text(encoding="utf-8")

    state = traitlets.Dict(read_only=True).tag(sync=True, to_json=lambda _, page: page._savable_state())
    _id = traitlets.Unicode().tag(sync=True)
    """The model's ID, which anywidget does not tell a page."""

    def __init__(self, screen: S, connection: Connection | None = None) -> None:
        """With no `connection` to the screen, this makes the owner's."""
        self._screen = screen
        self._connection = connection or Connection(Role.OWNER)
        self._version = 0
        """Counts the states, so that a page can say which one it has."""
        self._followers: list[Follower] = []
        self._boxes: list[ipywidgets.Box] = []
        self._answering: set[int] = set()
        """The threads that are carrying out a command from the page."""
        if this_run().watched and not screen.background.held:
            screen.background.held = True  # So that the board is drawn first.
            self._release_work_soon()
        self._open()
        self.on_msg(self._receive)
        self._run = this_run()
        if self._run.cell and (earlier := self._take_place()):
            self._take_over_from(earlier)

    def _take_place(self) -> Page[S] | None:
        """Returns the widget that was in this one's place when the cell last ran, if there was one."""
        # A class goes by its name, because anywidget gives each instance a class of its own.
        places = ((self._run.cell, type(self).__name__, number) for number in count())
        place = next(place for place in places if place not in _made or _made[place]._run != self._run)
        earlier, _made[place] = _made.get(place), self
        return earlier

    def _take_over_from(self, earlier: Page[S]) -> None:
        """The cell was run again. Pictures in other cells are still on show, so they follow this widget."""
        for follower in [each for each in earlier._followers if each.cell != self._run.cell]:
            earlier._followers.remove(follower)
            self._lead(follower, soon=True)

    def _release_work_soon(self) -> None:
        """A page's first message releases the work too, but a kernel hears none while a cell runs."""
        self._screen.scheduler.call_later(_SECONDS_TO_DRAW, self._screen.background.release)

    @dispatched
    def _open(self) -> None:
        if self._connection.screen is None:
            self._screen.connect(self._connection)
        self._refresh()
        model_id = uuid4().hex
        super().__init__(model_id=model_id, _id=model_id)
        self._connection.on_publish = self._refresh
        self._notifier = Notifier(self)
        self._screen.on_changed = self._notifier.note_changes
        self._screen.subscribe(self._notifier.note_move)
        if self._is_private():
            self._send_snapshot()

    @property
    def view(self) -> object:
        """The position on show."""
        raise SeaBattleError(f"{type(self).__name__} shows no position.")

    def on_change(self, callback: F) -> F:
        """Call `callback(view)` after each move. It is returned, so this works as a decorator."""
        if not callable(callback):
            raise SeaBattleError(f"on_change needs a function of the view, not {quote(callback)}.")
        # Each is called by itself, so that one's error does not keep the move from the others.
        self.observe(lambda move: self._notifier.call_soon(partial(callback, move.new)), "view", type="move")
        return callback

    def follow(self, draw: Callable[[Any, Axes], object], *, beside: bool = False) -> Follower | Beside:
        """A picture that `draw(view, ax)` paints afresh after each move. Anything but a function is refused.

        With `beside`, what is returned shows this widget too, with the picture to its right:
        `w.follow(lambda view, ax: sb.count_map(view).plot(ax), beside=True)`.
        """
        from seabattle.widgets.follower import Beside, Follower

        if not callable(draw):
            raise SeaBattleError(f"follow needs a function of (view, ax), not {quote(draw)}.")
        run = this_run()
        board_first, follower = flag(beside, "beside") and run.watched, Follower(draw, run.cell)
        self._lead(follower, soon=board_first)
        if not beside:
            return follower
        row = Beside(self, follower)
        self._boxes += [row, *row.children]
        return row

    def _do(self, command: Command) -> None:
        """Setting a trait comes here."""
        self._screen.act(command)

    def _lead(self, follower: Follower, *, soon: bool) -> None:
        """Draw its picture, in the background if `soon`, and again after each move. No click waits for it."""

        def redraw(_: object) -> None:
            if follower in self._followers:
                follower.redraw(self.view, background if get_ident() in self._answering else None)

        background = self._screen.background
        follower.redraw(self.view, background if soon else None)
        self._followers.append(follower)
        self.on_change(redraw)

    @dispatched
    def set_state(self, sync_data: dict[str, object]) -> None:
        """A page may only send commands: what it writes to a trait is put back."""
        self.send_state([key for key in sync_data if key in self.keys])

    def notify_change(self, change: traitlets.Bunch) -> None:
        """The page gets each state within its step, so in order. A user's observers get it afterwards."""
        if change["name"] != "state":
            super().notify_change(change)
        elif self.comm is not None:
            self._version += 1
            if IN_BROWSER:  # A reload ends Python too, so a move is stored before it shows.
                after_step(flush)
                after_step(self._send_snapshot)
            else:
                self._send_snapshot()
                # The kernel sends on another thread, which would otherwise wait 5 ms at a time for the GIL.
                time.sleep(_SECONDS_TO_SEND)
            after_step(partial(traitlets.HasTraits.notify_change, self, change))

    def _is_private(self) -> bool:
        """Whether the state holds what no saved notebook may: here, a friend's link."""
        host = (self._shown.get("match") or {}).get("host") or {}
        return bool(host.get("link"))

    def _savable_state(self) -> object:
        return _STAND_IN | {"privateKey": self._id} if self._is_private() else self._numbered_state()

    def _numbered_state(self) -> object:
        return for_page(self._shown | {"version": self._version})

    @dispatched
    def _send_snapshot(self) -> None:
        if self._is_private():  # It goes as a message, since a notebook may be saved with its traits.
            super().send({"privateKey": self._id, "state": self._numbered_state()})
        self.send_state("state")

    @dispatched
    def _answer_poll(self, version_on_page: object) -> None:
        """A host may lose what a background thread sends, so the page asks until no more can come."""
        working = threads_at_work()
        if version_on_page != self._version:
            self._send_snapshot()
        for follower in self._followers:
            follower.repeat_if_new()
        self.send(for_page({"version": self._version, "working": working}))

    def close(self) -> None:
        self._screen.close()
        for part in *self._boxes, *self._followers:
            part.layout.close()
            part.close()
        self.layout.close()
        super().close()

    def __del__(self) -> None:
        """An open widget is deleted only at exit, when a frozen thread may hold the lock for ever."""

    def _charts(self) -> Sequence[Chart]:
        raise NotImplementedError

    def _own_state(self) -> dict[str, Any]:
        """What the widget's own screen shows, even while the page is at another place or in a review."""
        return self._screen.still_scene(self._connection)

    def _settled_state(self) -> dict[str, Any]:
        """The same with its maps. A live board never waits for one that is pending."""
        self._screen.background.wait_until(lambda: this_run().watched or not is_pending(self._own_state()))
        return self._own_state()

    def _still(self) -> dict[str, str]:
        """Viewers without widgets, such as GitHub, show this in the widget's place."""
        return {"image/png": b64encode(png(self._charts(), _STILL)).decode()}

    def _refresh(self) -> None:
        if self._screen.closed:
            return
        state = msgspec.to_builtins(self._connection.snapshot())
        self._shown = state | {"inBrowser": True} if IN_BROWSER else state
        # For Python, `phase` and its like are those of the widget's own game, whichever place is on show.
        self.set_trait("state", self._shown | self._screen.standing(self._connection))

    def _receive(self, _: object, message: object, buffers: object) -> None:
        if not isinstance(message, dict):
            return
        if message.get("do") == "poll":
            self._answer_poll(message.get("version"))
            return
        self._answering.add(get_ident())
        try:
            self.send(for_page(msgspec.to_builtins(self._connection.send(message))))
        finally:
            self._answering.discard(get_ident())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.state.get('status', '')}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        if this_run().watched:
            self._release_work_soon()
        try:
            return data | self._still(), metadata
        except Exception as error:  # The live board needs no picture.
            return data | {"text/plain": f"{self!r}\nNo still picture: {error!r}"}, metadata


class BoardPage(Page[B], Generic[B, V]):
    """A widget with a board."""

    @trait()
    def view(self) -> V:
        """The position on show. In a game, a hunt or a replay it is all that the player knows."""
        return cast(V, self._screen.shown_view())

    @trait(Select)
    def selected(self) -> Square | None:
        """The square that was last clicked or reached by keyboard. Setting it fires no shot."""
        return self._screen.selected

    @trait(SetOverlay, same=operator.is_)
    def overlay(self) -> Overlay | None:
        """What you have drawn on the board, or None. In a game or a hunt it counts as help.

        Set it to a rows × cols array, a map, `{square: number or text}`, a bot that has a `heatmap`, or a
        function of the view. A function is called after each move, and its error is shown on the page.

        >>> w = sb.SeaBattle(seed=1)
        >>> w.overlay = {"B7": "?", "E5": 0.3}
        >>> w.overlay = sb.exact_map
        """
        return self._screen.overlay
