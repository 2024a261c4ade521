"""A matplotlib picture that follows a game, alone or beside its widget."""

import threading
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from seabattle.screens.background import Background
from seabattle.sea.pictures.still import joined_png, notice_png

_BOARD_FIRST = 0.15
"""Seconds for a move to reach the page before drawing competes with it."""
_drawing = threading.RLock()  # matplotlib's caches are not made for two threads.


class Follower(ipywidgets.Image):  # type: ignore[misc]
    def __init__(self, draw: Callable[[Any, Any], object], cell: str) -> None:
        layout = {"max_width": "100%", "min_width": "0", "align_self": "flex-start", "margin": "0"}
        super().__init__(value=notice_png("Drawing…"), format="png", layout=layout)
        self._draw, self.cell = draw, cell
        self._wanted: object = None
        self._drawn: object = None
        self._repeated: object = self.value

    def redraw(self, view: object, background: Background | None) -> None:
        """Draw now, and raise any error. In the `background`, an error takes the picture's place."""
        self._wanted = view
        if background:
            afresh = partial(self._catch_up_or_say_why)  # The queue skips a call that it has made before.
            background.get(f"picture {id(self)}", afresh, queue=id(self), delay=_BOARD_FIRST)
        else:
            self._catch_up()

    def repeat_if_new(self) -> None:
        """Send a new picture once more, since a host may lose what a background thread sends."""
        if self.value is not self._repeated:
            self._repeated = self.value
            self.send_state("value")

    def _catch_up(self) -> None:
        """Several moves made together cost one drawing."""
        from seabattle.sea.pictures.plots import drawn_png

        with _drawing:
            view = self._wanted
            if self.comm is not None and view is not self._drawn:
                self._drawn = view
                self.value = drawn_png(partial(self._draw, view))

    def _catch_up_or_say_why(self) -> None:
        try:
            self._catch_up()
        except Exception as error:
            self.value = notice_png(f"The picture could not be drawn. {type(error).__name__}: {error}")

    def __repr__(self) -> str:
        return "<A picture that follows the game>"

    def _repr_mimebundle_(self, **kwargs: object) -> object:
        return super()._repr_mimebundle_(**kwargs) | {"image/png": b64encode(self.value).decode()}


class Beside(ipywidgets.Box):  # type: ignore[misc]
    """The picture drops below where the game would otherwise lose its side column."""

    def __init__(self, page: ipywidgets.DOMWidget, follower: Follower) -> None:
        self._page, self._follower = page, follower
        page.layout.width = "100%"
        game = ipywidgets.Box([page], layout={"flex": "1 1 790px", "min_width": "0"})
        picture = ipywidgets.Box([follower], layout={"flex": "20 1 280px", "max_width": "420px"})
        super().__init__([game, picture], layout={"flex_flow": "row wrap", "align_items": "center"})

    def __repr__(self) -> str:
        return f"{self._page!r} beside a picture that follows it"

    def _repr_mimebundle_(self, **kwargs: object) -> object:
        game = self._page._repr_mimebundle_()[0].get("image/png")
        pictures = [*([b64decode(game)] if game else []), bytes(self._follower.value)]
        return super()._repr_mimebundle_(**kwargs) | {"image/png": b64encode(joined_png(pictures)).decode()}
