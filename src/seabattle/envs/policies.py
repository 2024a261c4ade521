"""What a policy is given and what it may answer, in either game, and a policy as a bot."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from typing import Any, overload

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from seabattle import armada
from seabattle.armada import Fire, Sonar
from seabattle.armada.rules import MOVES, POINTS, ROUNDS, SQUARES, Order, block, covered, index_of
from seabattle.armada.view import RESULT_NAMES, is_legal, playable
from seabattle.sea.board import Floats, Integers, Square
from seabattle.sea.chance import generator, pick
from seabattle.sea.chart import png
from seabattle.sea.errors import SeaBattleError, as_array, instance_of, listed, one_of, quote
from seabattle.sea.heatmap import top_squares
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View

Planes = NDArray[np.int8]
"""An observation of Sea Battle."""
ArmadaPlanes = NDArray[np.float32]

MARKS = UNFIRED, MISS, HIT, SUNK
"""Sea Battle's first planes. A plane for each ship follows them."""

ORDERS: tuple[Order | None, ...] = (*map(Fire, SQUARES), *map(Sonar, SQUARES), *MOVES, None)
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


Policy = Callable[[NDArray[Any]], ArrayLike]


class PolicyBot:
    """Plays what its policy scores highest among the legal moves, and breaks ties at random."""

    def __init__(self, policy: Policy, name: str) -> None:
        self.policy, self.__name__ = policy, name

    def __call__(self, view: View | armada.View, rng: np.random.Generator) -> Square | list[Order]:
        scores = self._scores(view)
        if isinstance(view, armada.View):
            return _best_orders(playable(view), scores, generator(rng))
        if not (view.afloat and view.unfired):
            raise SeaBattleError("There is nothing left to fire at. Give the bot an unfinished position.")
        return pick(top_squares(scores.reshape(view.rules.shape), view.targets), rng)

    def heatmap(self, view: View | armada.View) -> Floats:
        """Return the policy's score for firing at each square, as rows × cols, and 0 where it cannot fire."""
        scores, targets = self._scores(view), view.targets.ravel()
        heat = scores[:, : len(targets)].max(axis=0)
        # A map must be finite, so a square that the policy rules out is drawn just below all the others.
        allowed = heat[targets & np.isfinite(heat)]
        floor = allowed.min() - (np.ptp(allowed) or 1) / 10 if len(allowed) else 0
        return np.where(targets, np.maximum(heat, floor), 0).reshape(view.rules.shape)

    def __repr__(self) -> str:
        return f"<The bot {self.__name__}>"

    def _scores(self, view: View | armada.View) -> Floats:
        """1 × squares, or slots × orders from an Armada policy that scores every order."""
        given = self.policy(observe(view))
        targets = view.targets.ravel()
        shapes = [view.rules.shape, targets.shape]
        if isinstance(view, armada.View):
            shapes += [(POINTS, len(ORDERS)), (POINTS * len(ORDERS),)]
        try:
            # numpy cannot read a torch tensor that is on a GPU or tracks a gradient, but its list is plain.
            scores = np.array(given.tolist() if hasattr(given, "tolist") else given, dtype=np.float64)
        except (TypeError, ValueError):
            scores = np.array(np.nan)
        # A network that expects a batch gives its one answer inside an extra dimension.
        if scores.shape not in shapes and scores.shape not in [(1, *shape) for shape in shapes]:
            wanted, found = listed(shapes, "or"), f"the shape {scores.shape}" if scores.ndim else quote(given)
            raise SeaBattleError(f"A policy must return scores of the shape {wanted}, not {found}.")
        scores = scores.reshape(1 if scores.size == len(targets) else POINTS, -1)
        scores[:, np.flatnonzero(~targets)] = -np.inf
        if np.isnan(scores).any() or np.isposinf(scores).any():
            raise SeaBattleError(
                "The policy gave NaN or +inf for an open move. If training diverged, try smaller steps."
            )
        return scores


def as_bot(policy: Policy, *, name: str | None = None) -> PolicyBot:
    """Return a bot that fires where `policy(observation)` scores highest, with those scores as its heatmap.

    The policy gets one observation, as from `observe`, and gives a score for each square: rows × cols, or
    flat, as an array or a torch tensor. Scores on fired squares are ignored. In Armada the bot fires at the
    best three, or the policy may score every order for every slot of an action, as 3 × 145.
    Refuses a policy that cannot be called and, when it plays, scores of another shape, NaN or +inf.

    >>> bot = as_bot(lambda observation: np.indices((10, 10)).sum(axis=0) % 2, name="checkers")
    >>> w = sb.SeaBattle(level=bot, heatmap="bot")
    """
    if isinstance(policy, type) or not callable(policy):
        raise SeaBattleError(f"A policy must be a function of one observation, not {quote(policy)}.")
    if name is None:
        name = getattr(policy, "__name__", type(policy).__name__).replace("<lambda>", "policy")
    return PolicyBot(policy, instance_of(name, str, "name", "'learner'"))


def _best_orders(view: armada.View, scores: Floats, rng: np.random.Generator) -> list[Order]:
    """Fill each slot in turn with its best order that is legal with those before it."""
    chosen: list[Order] = []
    for slot in np.broadcast_to(scores, (POINTS, scores.shape[1])):
        ranked = (ORDERS[number] for number in np.lexsort((rng.random(len(slot)), -slot)))
        best = next((each for each in ranked if each is None or is_legal(view, [*chosen, each])), None)
        chosen += [best] if best else []
    return chosen
