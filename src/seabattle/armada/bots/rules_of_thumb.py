"""The Medium admiral: the six tips, played with no tracker."""

from collections.abc import Iterable

import numpy as np

from seabattle.armada.odds.belief import BLOCKS, NEIGHBOURS, SQUARES, index_of
from seabattle.armada.rules import POINTS, Fire, Move, Order, Sonar
from seabattle.armada.view import View, playable
from seabattle.sea.chance import generator, pick
from seabattle.sea.errors import one_of
from seabattle.sea.placements import Floats
from seabattle.sea.supervision import reported_as

TIPS = ("lead", "near", "wounded", "defend", "sonar", "bluff")
_ROUNDS_REMEMBERED = 6
_FADING = 0.7
_BLUFF_RATE = 0.3
_A_LEAD = 0.25
_TWO_AWAY = ((NEIGHBOURS @ NEIGHBOURS > 0) & (np.eye(len(SQUARES)) == 0)).astype(np.float64)
_INLAND = BLOCKS.sum(axis=1) / 9


class RulesOfThumb:
    """Medium is this with every tip. Leave some out to see what they are worth.

    `without` is one kind of tip or several: "lead", "near", "wounded", "defend", "sonar" or "bluff".
    Anything else is refused.

    >>> armada.bots.RulesOfThumb(without=["sonar", "bluff"])
    <An admiral who plays by: lead, near, wounded, defend>
    """

    __name__ = "medium"

    def __init__(self, *, without: str | Iterable[str] = ()) -> None:
        several = np.iterable(without) and not isinstance(without, str | bytes)
        left_out = [one_of(tip, "A tip to leave out", TIPS) for tip in (without if several else [without])]
        self.tips = tuple(tip for tip in TIPS if tip not in left_out)

    @reported_as("armada.bots.medium")
    def __call__(self, view: View, rng: np.random.Generator) -> list[Order]:
        rng = generator(rng)
        orders: list[Order] = [*self._dodge(playable(view), rng)]
        promise = self._promise(view)
        lost = promise.max() < _A_LEAD
        promise += 0.05 * _INLAND + 0.05 * rng.random(len(SQUARES))
        if "sonar" in self.tips and lost and not any(report.pings for report in view.reports[-2:]):
            orders.append(Sonar(SQUARES[int(np.argmax(BLOCKS @ (promise + 0.2 * rng.random(len(SQUARES)))))]))
        promise[list(map(index_of, view.wreckage))] = -np.inf
        for _ in range(POINTS - sum(order.cost for order in orders)):
            best = int(np.argmax(promise))
            orders.append(Fire(SQUARES[best]))
            if promise[best] < _A_LEAD:
                promise -= 0.1 * (NEIGHBOURS[best] + _TWO_AWAY[best])
            promise[best] = -np.inf
        return orders

    def _dodge(self, view: View, rng: np.random.Generator) -> list[Move]:
        if "defend" not in self.tips or not view.reports:
            return []
        struck = {shot.square for shot in view.reports[-1].incoming if shot.result == "hit"}
        names = [ship.name for ship in view.ships if struck.intersection(ship.squares)]
        moves = [move for move in view.legal_moves if move.ship in names] if names else []
        bluffing = "bluff" in self.tips and rng.random() < _BLUFF_RATE
        return [pick(moves, rng)] if moves and not bluffing else []

    def _promise(self, view: View) -> Floats:
        """How good each square looks, from the recent results."""
        promise = np.zeros(len(SQUARES))
        earlier: dict[int, str] = {}
        for report in view.reports[-_ROUNDS_REMEMBERED:]:
            promise *= _FADING
            for centre, count in report.pings:
                heard = BLOCKS[index_of(centre)]
                promise += heard * (1.5 * count / heard.sum() if count else -0.5)
            latest = {index_of(square): result for square, result in report.shots}
            for at, result in latest.items():
                promise += self._clue(at, result, arrived=earlier.get(at) in ("near", "miss"))
            for at, result in latest.items():
                if result == "miss":
                    promise[NEIGHBOURS[at] > 0] = -0.3
                found = result in ("hit", "burning") and earlier.get(at) not in ("near", "miss")
                promise[at] = 0.5 if found and result == "hit" and "lead" in self.tips else -0.3
            for ship in report.sunk:
                round_wreck = NEIGHBOURS[list(map(index_of, ship.squares))].any(axis=0)
                promise[round_wreck | (_TWO_AWAY[list(map(index_of, ship.squares))].any(axis=0))] *= 0.1
                promise[list(map(index_of, ship.squares))] = 0
            earlier = dict(latest)
        return promise

    def _clue(self, at: int, result: str, *, arrived: bool) -> Floats:
        beside: Floats = NEIGHBOURS[at]
        further: Floats = _TWO_AWAY[at]
        if result == "near":
            return 0.5 * beside + 0.1 * further if "near" in self.tips else 0 * beside
        if result == "miss":
            return 0 * beside
        if arrived and "wounded" in self.tips:  # It has just moved here, and is damaged: it cannot leave.
            return 2 * beside
        return beside + 0.3 * further if "lead" in self.tips else beside

    def __repr__(self) -> str:
        return f"<An admiral who plays by: {', '.join(self.tips) or 'no tip'}>"
