"""A matplotlib picture that follows a game."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets


def with_picture(bundle: dict[str, Any], png: bytes) -> dict[str, Any]:
    """Viewers without widgets, such as GitHub, show this picture in the widget's place."""
    return {**bundle, "image/png": b64encode(png).decode()}


class Follower(ipywidgets.Image):  # type: ignore[misc]
    def __init__(self, draw: Callable[[Any, Any], object]) -> None:
        super().__init__(format="png", layout={"max_width": "100%", "object_fit": "contain"})
        self._draw = draw
        self._drawn: object = None

    def redraw(self, view: object) -> None:
        """Several moves announced together cost one drawing."""
        from seabattle.pictures.painting import new_figure, to_png

        if self.comm is not None and view is not self._drawn:
            self._drawn = view
            figure = new_figure()
            self._draw(view, figure.axes[0])
            self.value = to_png(figure)

    def close(self) -> None:
        if self.comm is not None:
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return "<A picture that follows the game>"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return with_picture(super()._repr_mimebundle_(**kwargs), bytes(self.value))
