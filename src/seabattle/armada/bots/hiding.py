"""Where an admiral lays its fleet."""

import numpy as np

from seabattle.armada.rules import RULES
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout

_SPACED = BoardRules(rows=RULES.rows, cols=RULES.cols, fleet=RULES.fleet, touching=False)


def ships_apart(rules: BoardRules, rng: np.random.Generator) -> Layout:
    """Finding one ship then tells nothing of the next, and each has room to dodge."""
    if not isinstance(rules, BoardRules) or rules != RULES:
        raise SeaBattleError("An admiral plays only Armada. Give rules=armada.RULES.")
    return Layout(rules, Layout.random(_SPACED, rng).ships)
