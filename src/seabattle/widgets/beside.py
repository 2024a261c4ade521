"""A widget with the picture that follows it, side by side."""

from base64 import b64decode
from typing import Any

import ipywidgets

from seabattle.sea.pictures.still import joined_png
from seabattle.widgets.follower import Follower, with_picture


class Beside(ipywidgets.Box):  # type: ignore[misc]
    """The picture drops below where the game would otherwise lose its side column."""

    def __init__(self, page: ipywidgets.DOMWidget, follower: Follower) -> None:
        self._page, self._follower = page, follower
        page.layout.width = "100%"
        game = ipywidgets.Box([page], layout={"flex": "1 1 790px", "min_width": "0"})
        picture = ipywidgets.Box([follower], layout={"flex": "20 1 280px", "max_width": "420px"})
        super().__init__([game, picture], layout={"flex_flow": "row wrap", "align_items": "center"})

    def close(self) -> None:
        if self.comm is not None:
            for box in self.children:
                box.layout.close()
                box.close()
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return f"{self._page!r} beside a picture that follows it"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        game = self._page._repr_mimebundle_()[0].get("image/png")
        pictures = [*([b64decode(game)] if game else []), bytes(self._follower.value)]
        return with_picture(super()._repr_mimebundle_(**kwargs), joined_png(pictures))
