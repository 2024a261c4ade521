"""The admirals. Each is a callable of `(view, rng)` that returns a list of orders."""

import numpy as np

from seabattle.armada.bots.admirals import Admiral, ExpertAdmiral
from seabattle.armada.bots.rules_of_thumb import RulesOfThumb
from seabattle.armada.odds.belief import SQUARES
from seabattle.armada.rules import POINTS, RULES, Fire, Order
from seabattle.armada.view import View, playable
from seabattle.sea.chance import generator, pick
from seabattle.sea.supervision import reported_as

__all__ = ["RulesOfThumb", "easy", "expert", "hard", "medium"]

_EASY_WANDERS = 0.4
_EASY_FOLLOWS_UP = 0.4


@reported_as("armada.bots.easy")
def easy(view: View, rng: np.random.Generator) -> list[Order]:
    """Easy remembers one round, follows a hit only sometimes, and moves for no reason.

    >>> view = sb.Armada(seed=0).view
    >>> sum(order.cost for order in armada.bots.easy(view, np.random.default_rng(0)))
    3
    """
    latest = [shot for report in playable(view).reports[-1:] for shot in report.shots]
    leads = [near for square, result in latest if result == "hit" for near in RULES.around(square)]
    orders: list[Order] = []
    rng = generator(rng)
    if rng.random() < _EASY_WANDERS and view.legal_moves:
        orders.append(pick(view.legal_moves, rng))
    while len(orders) < POINTS:
        shot = Fire(pick(leads if leads and rng.random() < _EASY_FOLLOWS_UP else SQUARES, rng))
        if shot not in orders and shot.square not in view.wreckage:
            orders.append(shot)
    return orders


medium = RulesOfThumb()
hard = Admiral()
expert = ExpertAdmiral()
