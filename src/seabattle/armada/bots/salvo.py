"""Draws a round's shots, so that each square has a given probability and the shots fall apart."""

from itertools import combinations

import numpy as np

from seabattle.armada.odds.geometry import ECHO
from seabattle.sea.placements import Floats

_SETTLED = 1e-6


def draw_salvo(chances: Floats, rng: np.random.Generator) -> list[int]:
    """The squares' indices. `chances` has one for each square, and adds up to the number of shots.

    This is the local pivotal method of sampling. Two squares play for their joint probability at fair odds,
    until one of them is certain or ruled out. Close pairs go first, so neighbours are seldom both drawn.
    """
    left = {at: float(chance) for at, chance in enumerate(chances) if chance > _SETTLED}
    for one, other in sorted(combinations(left, 2), key=lambda pair: -ECHO[pair]):
        if all(_SETTLED < left[at] < 1 - _SETTLED for at in (one, other)):
            most = min(left[one] + left[other], 1)
            least = left[one] + left[other] - most
            wins = rng.random() * (most - least) < left[one] - least
            left[one], left[other] = (most, least) if wins else (least, most)
    return [at for at, chance in left.items() if chance > 0.5]
