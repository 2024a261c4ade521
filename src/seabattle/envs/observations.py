"""A view of either game as a learner gets it: a stack of planes, or a frame to show."""

from dataclasses import replace
from io import BytesIO
from typing import Any, overload

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from seabattle import armada
from seabattle.armada.rules import (
    DIRECTIONS,
    ROUNDS,
    SQUARES,
    Fire,
    Move,
    Order,
    Sonar,
    block,
    covered,
    index_of,
)
from seabattle.armada.view import RESULT_NAMES
from seabattle.sea.chart import png
from seabattle.sea.errors import SeaBattleError, as_array, one_of, quote
from seabattle.sea.placements import Integers
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View

Planes = NDArray[np.int8]
"""An observation of Sea Battle."""
ArmadaPlanes = NDArray[np.float32]

MARKS = UNFIRED, MISS, HIT, SUNK
"""Sea Battle's first planes. A plane for each ship follows them."""

_MOVES = tuple(Move(kind.name, direction) for kind in armada.RULES.fleet for direction in DIRECTIONS)
ORDERS: tuple[Order | None, ...] = (*map(Fire, SQUARES), *map(Sonar, SQUARES), *_MOVES, None)
"""Armada's actions. Shots come first, so that a shot's number is its square's. None leaves a slot empty."""

Frame = str | NDArray[np.uint8]
METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 4}
Info = dict[str, Any]
NO_EPISODE = "No episode is under way. Call reset() to start one."


@overload
def observe(view: View) -> Planes: ...
@overload
def observe(view: armada.View) -> ArmadaPlanes: ...
def observe(view: View | armada.View) -> Planes | ArmadaPlanes:
    """Return the observation that an environment gives for this view: planes × rows × cols, from 0 to 1.

    In Sea Battle the planes are unfired, miss, hit and wreck, then one for each ship of the fleet, which is
    ones while that ship is afloat, except on a hit that named another. A salvo's aims are on none of the
    first four. Armada's 23 are listed in docs/api.md. Refuses all but a view.

    >>> observe(sb.View.from_marks(sb.SEA_BATTLE, hits=["B7"]))[:4, 6, 1]
    array([0, 0, 1, 0], dtype=int8)
    """
    if isinstance(view, View):
        return _sea_battle_planes(view)
    if isinstance(view, armada.View):
        return _armada_planes(view)
    raise SeaBattleError(f"observe takes a view of either game, such as game.view(0), not {quote(view)}.")


def space_of(view: View | armada.View) -> Space[Any]:
    """The space that holds every observation under this view's rules."""
    example = observe(view)
    return Box(0, 1, example.shape, example.dtype.type)


def _sea_battle_planes(view: View) -> Planes:
    rules = view.rules
    planes = np.empty((len(MARKS) + len(rules.fleet), *rules.shape), dtype=np.int8)
    planes[: len(MARKS)] = view.grid == np.reshape(MARKS, (-1, 1, 1))
    planes[len(MARKS) :] = np.reshape([kind in view.afloat for kind in rules.fleet], (-1, 1, 1))
    for (row, column), name in view.struck.items():
        planes[len(MARKS) :, row, column] = [kind.name == name for kind in rules.fleet]
    return planes


def _armada_planes(view: armada.View) -> ArmadaPlanes:
    shots, incoming = ({result: np.zeros(len(SQUARES)) for result in RESULT_NAMES} for _ in range(2))
    pinged, heard = np.zeros((2, len(SQUARES)))
    for number, report in enumerate(view.reports):
        # Ships move, so a clue fades: 1 for the latest round, then 1/2, 1/3 and so on.
        freshness = 1 / (len(view.reports) - number)
        for square, result in report.shots:
            shots[result][index_of(square)] = freshness
        for square, result in report.incoming:
            incoming[result][index_of(square)] = freshness
        for centre, count in report.pings:
            squares = covered(block(centre))
            pinged[squares], heard[squares] = freshness, count / squares.sum()
    planes = [
        *shots.values(),
        covered(view.wreckage),
        pinged,
        heard,
        *(np.full(len(SQUARES), kind in view.afloat) for kind in view.rules.fleet),
        *(covered(ship.squares) for ship in view.ships),
        covered(square for ship in view.ships for square in ship.damage),
        covered(square for ship in view.ships if ship.moved for square in ship.squares),
        *incoming.values(),
        np.full(len(SQUARES), len(view.reports) / ROUNDS),
        # A convolution pads with zeros, so this plane is how it finds the edge.
        np.ones(len(SQUARES)),
    ]
    return np.array(planes, dtype=np.float32).reshape(-1, *view.rules.shape)


def checked_actions(actions: object, choices: int, count: int, holders: str) -> Integers:
    numbers = as_array(actions)
    whole = numbers.shape == (count,) and numbers.dtype.kind in "iu"
    if not whole or numbers.min() < 0 or numbers.max() >= choices:
        wanted = f"one whole number from 0 to {choices - 1} for each of the {count} {holders}"
        raise SeaBattleError(f"An action must have {wanted}, not {quote(actions)}.")
    return numbers.astype(np.int64, copy=False)


def checked_mode(mode: object) -> str | None:
    return None if mode is None else one_of(mode, "render_mode, unless None,", METADATA["render_modes"])


def frame(view: View | armada.View, mode: str) -> Frame:
    """The view's text, or its picture as height × width × 3."""
    if mode == "ansi":
        return str(view)
    from matplotlib.image import imread

    own = [view._fleet_chart("Your fleet")] if isinstance(view, armada.View) else []
    picture = imread(BytesIO(png([*own, replace(view._chart(), title="Enemy waters")])))
    pixels: NDArray[np.uint8] = np.rint(255 * picture[..., :3]).astype(np.uint8)
    return pixels
