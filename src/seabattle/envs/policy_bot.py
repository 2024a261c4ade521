"""A policy as a bot, so that it can play wherever a bot can."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle import armada
from seabattle.armada.rules import POINTS, Order
from seabattle.armada.view import is_legal, playable
from seabattle.envs.observations import ORDERS, observe
from seabattle.sea.board import Square
from seabattle.sea.chance import generator, pick
from seabattle.sea.errors import SeaBattleError, instance_of, listed, quote
from seabattle.sea.heatmap import top_squares
from seabattle.sea.placements import Floats
from seabattle.sea_battle.view import View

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
            found = f"the shape {scores.shape}" if scores.ndim else quote(given)
            raise SeaBattleError(
                f"A policy must return scores of the shape {listed(shapes, 'or')}, not {found}."
            )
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
        if best := next(
            (order for order in ranked if order is None or is_legal(view, [*chosen, order])), None
        ):
            chosen.append(best)
    return chosen
