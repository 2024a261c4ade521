"""How the layouts that fit a position share out over the placements: counted if possible, or else sampled."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout_graph import Numbers
from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea_battle.odds.layout_counts import count_layouts, weighted_chances
from seabattle.sea_battle.odds.position import Position, plainly_impossible
from seabattle.sea_battle.odds.sampling import estimate
from seabattle.sea_battle.rules import Rules


class FleetOdds(NamedTuple):
    layouts: int | None
    """None if sampled."""
    through: Numbers
    """By placement: the layouts that use it, as integers, or else its probability, as floats."""
    error: float

    @property
    def counted(self) -> bool:
        return self.through.dtype != np.float64

    @property
    def total(self) -> int:
        """What `through` is out of."""
        return self.layouts if self.layouts and self.counted else 1


def fleet_odds(position: Position, weights: Floats | None = None) -> FleetOdds | None:
    """None if no layout fits. `weights` has one for each placement, from 0 to 1."""
    if plainly_impossible(position):
        return None
    if odds := count_layouts(position):
        if odds.layouts == 0:
            return None
        if weights is None:
            return FleetOdds(odds.layouts, odds.through, 0.0)
        # Leaving out the placements that no layout uses keeps their probability at exactly zero.
        if (chances := weighted_chances(position, weights * (odds.through > 0))) is not None:
            return FleetOdds(odds.layouts, chances, 0.0)
    if sample := estimate(position, np.random.default_rng(0), weights):
        return FleetOdds(None, sample.chances, float(sample.error))
    raise SeaBattleError(
        "This position is too large to count, and sampling found no layout that fits it. "
        f"Check the hits{'' if weights is None else ' and the prior'}, or use count_map."
    )


def on_squares(rules: Rules, length: int, through: Numbers) -> Numbers:
    """By square in reading order, the sum of `through` over the placements of one length that cover it."""
    totals = np.zeros(rules.rows * rules.cols, dtype=through.dtype)
    owners, squares = _parts(rules, length)
    np.add.at(totals, squares, through[owners])
    return totals


@lru_cache(maxsize=64)
def _parts(rules: Rules, length: int) -> tuple[Integers, ...]:
    table = placements(rules)
    return np.nonzero(table.covers & (table.length == length)[:, None])
