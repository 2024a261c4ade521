"""How much a shot at each square is expected to tell: the entropy of its outcome."""

from dataclasses import dataclass

import numpy as np

from seabattle.sea.calls import reported_as
from seabattle.sea.layout_graph import Numbers
from seabattle.sea.placements import Floats, placements
from seabattle.sea_battle.odds.exact import _ROUNDING, best_of, odds_of
from seabattle.sea_battle.odds.heatmap import ProbabilityMap
from seabattle.sea_battle.odds.position import one_shot_from_sinking, told_apart
from seabattle.sea_battle.view import UNFIRED, View, checked_view


@dataclass(frozen=True, eq=False, repr=False)
class InformationMap(ProbabilityMap):
    """`best` goes by `bits`. `chances` is the probability of a hit, sinking or not."""

    bits: Floats
    exact: bool
    """False if the probabilities were sampled."""

    _unit = "plain"  # type: ignore[assignment]
    _label = "bits of information"

    @property
    def values(self) -> Floats:
        return self.bits


@reported_as("information_map")
def information_map(view: View) -> InformationMap:
    """What a shot at each square is expected to tell about where the ships lie, in bits.

    The outcomes are a miss, a hit that sinks nothing, and each wreck that the shot could make. Wrecks
    differ by their squares, not their names. Named hits differ by their ship, but unhit ships of one length
    count as one. Every layout that fits is taken as equally likely.

    Returns a map with `.bits` (rows × cols, zero where fired) and `.best`, the squares that tell most or,
    when nothing is left to learn, the sure hits. `.exact` is false where `exact_map` would sample.
    Refuses a position that no layout fits, with the cause.

    >>> sb.information_map(sb.View.from_marks(sb.SEA_BATTLE, hits="E5")).best
    (E4, D5)
    """
    odds, table = odds_of(checked_view(view)), placements(view.rules)
    unfired, sinking = view.grid.ravel() == UNFIRED, one_shot_from_sinking(view)
    # Each pair is a placement and an unfired square under it. The sums over pairs are by square.
    owners, under = np.nonzero(table.covers & unfired)
    through, sinks = odds.through[owners], sinking[owners]
    struck = np.zeros(unfired.size, dtype=through.dtype)
    np.add.at(struck, under, through)
    bits = _entropy_terms(odds.total - struck, odds.total)
    for group in told_apart(view):
        wounded, own = np.zeros_like(struck), group.placements[owners] & ~sinks
        np.add.at(wounded, under[own], through[own])
        bits += _entropy_terms(wounded, odds.total)
    np.add.at(bits, under[sinks], _entropy_terms(through[sinks], odds.total))
    bits[bits < _ROUNDING] = 0

    chances = (struck / odds.total).astype(np.float64).clip(max=1)
    scores, shape = bits if bits.any() else chances, view.rules.shape
    top = (scores >= scores.max() - _ROUNDING) & (scores > 0)
    return InformationMap(
        view,
        "Information" if odds.layouts else "Sampled information",
        chances.reshape(shape),
        best_of(view, top),
        bits.reshape(shape),
        odds.layouts is not None,
    )


def _entropy_terms(ways: Numbers, total: int) -> Floats:
    """-p log2 p, for each p = ways / total."""
    chances = (ways / total).astype(np.float64)
    terms: Floats = -chances * np.log2(np.where(chances > 0, chances, 1))
    return terms
