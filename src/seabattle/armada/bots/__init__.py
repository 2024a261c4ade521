"""The admirals. Each is a callable of `(view, rng)` that returns a list of orders."""

from collections.abc import Callable, Iterable

import numpy as np

from seabattle.armada.bots.valuation import ExpertValuation, HardValuation
from seabattle.armada.odds.belief import BLOCKS, NEIGHBOURS
from seabattle.armada.rules import POINTS, RULES, SQUARES, Fire, Order, Sonar, covered, index_of
from seabattle.armada.view import View, just_hit, latest, playable
from seabattle.sea.board import BoardRules, Floats
from seabattle.sea.chance import generator, pick
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea.layout import Layout
from seabattle.sea.supervision import reported_as

__all__ = ["RulesOfThumb", "easy", "expert", "hard", "medium"]

Bot = Callable[[View, np.random.Generator], Iterable[Order | str]]

_EASY_WANDERS = 0.4
_EASY_FOLLOWS_UP = 0.4


@reported_as("armada.bots.easy")
def easy(view: View, rng: np.random.Generator) -> list[Order]:
    """Easy remembers one round, follows a hit only sometimes, and moves for no reason.

    >>> view = sb.Armada(seed=0).view
    >>> sum(order.cost for order in armada.bots.easy(view, np.random.default_rng(0)))
    3
    """
    hits = [square for square, result in latest(playable(view)).shots if result == "hit"]
    leads = [near for hit in hits for near in RULES.around(hit)]
    orders: list[Order] = []
    rng = generator(rng)
    if rng.random() < _EASY_WANDERS and view.legal_moves:
        orders.append(pick(view.legal_moves, rng))
    while len(orders) < POINTS:
        shot = Fire(pick(leads if leads and rng.random() < _EASY_FOLLOWS_UP else SQUARES, rng))
        if shot not in orders and shot.square not in view.wreckage:
            orders.append(shot)
    return orders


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
        orders: list[Order] = []
        if playable(view).reports and "defend" in self.tips:
            struck = [ship.name for ship in just_hit(view)]
            dodges = [move for move in view.legal_moves if move.ship in struck] if struck else []
            bluffing = "bluff" in self.tips and rng.random() < _BLUFF_RATE
            if dodges and not bluffing:
                orders.append(pick(dodges, rng))
        promise = self._promise(view)
        lost = promise.max() < _A_LEAD
        promise += 0.05 * _INLAND + 0.05 * rng.random(len(SQUARES))
        if "sonar" in self.tips and lost and not any(report.pings for report in view.reports[-2:]):
            orders.append(Sonar(SQUARES[int(np.argmax(BLOCKS @ (promise + 0.2 * rng.random(len(SQUARES)))))]))
        promise[covered(view.wreckage)] = -np.inf
        for _ in range(POINTS - sum(order.cost for order in orders)):
            best = int(np.argmax(promise))
            orders.append(Fire(SQUARES[best]))
            if promise[best] < _A_LEAD:
                promise -= 0.1 * (NEIGHBOURS[best] + _TWO_AWAY[best])
            promise[best] = -np.inf
        return orders

    def _promise(self, view: View) -> Floats:
        """How good each square looks, from the recent results."""
        promise = np.zeros(len(SQUARES))
        was_water = covered([])
        for report in view.reports[-_ROUNDS_REMEMBERED:]:
            promise *= _FADING
            for centre, count in report.pings:
                heard = BLOCKS[index_of(centre)]
                promise += heard * (1.5 * count / heard.sum() if count else -0.5)
            results = {index_of(square): result for square, result in report.shots}
            for at, result in results.items():
                beside, further, found = NEIGHBOURS[at], _TWO_AWAY[at], result in ("hit", "burning")
                if found and was_water[at] and "wounded" in self.tips:
                    promise += 2 * beside  # It has just moved here, and is damaged: it cannot leave.
                elif found:
                    promise += beside + 0.3 * further if "lead" in self.tips else beside
                elif result == "near" and "near" in self.tips:
                    promise += 0.5 * beside + 0.1 * further
            for at, result in results.items():
                if result == "miss":
                    promise[NEIGHBOURS[at] > 0] = -0.3
                promise[at] = 0.5 if result == "hit" and not was_water[at] and "lead" in self.tips else -0.3
            for ship in report.sunk:
                wreck = covered(ship.squares)
                promise[(NEIGHBOURS[wreck] + _TWO_AWAY[wreck]).any(axis=0)] *= 0.1
                promise[wreck] = 0
            was_water = covered(square for square, result in report.shots if result in ("near", "miss"))
        return promise

    def __repr__(self) -> str:
        return f"<An admiral who plays by: {', '.join(self.tips) or 'no tip'}>"


_SPACED = BoardRules(rows=RULES.rows, cols=RULES.cols, fleet=RULES.fleet, touching=False)


def ships_apart(rules: BoardRules, rng: np.random.Generator) -> Layout:
    """Finding one ship then tells nothing of the next, and each has room to dodge."""
    if not isinstance(rules, BoardRules) or rules != RULES:
        raise SeaBattleError("An admiral plays only Armada. Give rules=armada.RULES.")
    return Layout(rules, Layout.random(_SPACED, rng).ships)


class Admiral:
    """Hard and Expert weigh damage now, information, and the damage that a dodge avoids.

    Expert also expects to be read, so it mixes among the orders that are worth about the same.

    >>> view = sb.Armada(seed=0).view
    >>> sum(order.cost for order in armada.bots.hard(view, np.random.default_rng(0)))
    3
    """

    def __init__(self, name: str, valuation: type[HardValuation | ExpertValuation]) -> None:
        self.__name__, self.valuation = name, valuation

    def __call__(self, view: View, rng: np.random.Generator) -> list[Order]:
        return self.valuation(playable(view)).drawn_orders(generator(rng))

    def hide(self, rules: BoardRules, rng: np.random.Generator) -> Layout:
        return reported_as(f"armada.bots.{self.__name__}.hide")(ships_apart)(rules, rng)

    def __repr__(self) -> str:
        return f"<The {self.__name__.capitalize()} admiral>"


medium = RulesOfThumb()
hard = Admiral("hard", HardValuation)
expert = Admiral("expert", ExpertValuation)
