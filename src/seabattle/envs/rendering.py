"""A view as the frame that an environment's `render` returns."""

from dataclasses import replace
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from seabattle import armada
from seabattle.sea.errors import one_of
from seabattle.sea.pictures import png
from seabattle.sea_battle.view import View

Frame = str | NDArray[np.uint8]
MODES = ["rgb_array", "ansi"]
FRAMES_A_SECOND = 4


def checked_mode(mode: object) -> str | None:
    return None if mode is None else one_of(mode, "render_mode, unless None,", MODES)


def frame(view: View | armada.View, mode: str) -> Frame:
    """The view's text, or its picture as height × width × 3."""
    if mode == "ansi":
        return str(view)
    from matplotlib.image import imread

    own = [view._fleet_chart("Your fleet")] if isinstance(view, armada.View) else []
    picture = imread(BytesIO(png([*own, replace(view._chart(), title="Enemy waters")])))
    pixels: NDArray[np.uint8] = np.rint(255 * picture[..., :3]).astype(np.uint8)
    return pixels
