"""Where an admiral lays its fleet."""

import numpy as np

from seabattle.armada.rules import RULES
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters

_SPACED = Waters(rows=RULES.rows, cols=RULES.cols, fleet=RULES.fleet, touching=False)


def ships_apart(rules: Waters, rng: np.random.Generator) -> Layout:
    """Finding one ship then tells nothing of the next, and each has room to dodge."""
    if not isinstance(rules, Waters) or rules != RULES:
        raise SeaBattleError("An admiral plays only Armada. Give rules=armada.RULES.")
    return Layout(rules, Layout.random(_SPACED, rng).ships)
