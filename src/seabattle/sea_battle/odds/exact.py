"""The true probability on every square, now or after a shot, over the layouts that fit the evidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.calls import reported_as
from seabattle.sea.cancelling import stop_if_cancelled
from seabattle.sea.placements import Flags, Floats, Integers, placements
from seabattle.sea.ships import Ship, ShipKind
from seabattle.sea.squares import Square
from seabattle.sea_battle.odds.fleet_odds import FleetOdds, fleet_odds, on_squares
from seabattle.sea_battle.odds.heatmap import ProbabilityMap
from seabattle.sea_battle.odds.position import (
    Position,
    one_shot_from_sinking,
    position_of,
    ship_groups,
    squares_where,
    told_apart,
    why_impossible,
)
from seabattle.sea_battle.odds.prior import checked_prior, under_prior, why_prior_is_impossible
from seabattle.sea_battle.view import UNFIRED, Shot, ShotResult, View, checked_view

# Sums of floats that differ by less than this share differ only by rounding.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class ExactMap(ProbabilityMap):
    counts: Integers | None
    """The layouts with a ship on each square. None if sampled."""
    by_ship: Mapping[str, Floats]
    """Each ship's share of `counts` or, if sampled, of `chances`. Ships not told apart share equally."""
    layouts: int | None
    error: float
    """With about 99% confidence, no square's chance is further off than this."""

    @property
    def exact(self) -> bool:
        return self.layouts is not None


class Outcome(NamedTuple):
    """One thing that a shot may tell. `odds.view` is the view after it."""

    result: ShotResult
    ship: Ship | None
    chance: float
    odds: ExactMap


@reported_as("exact_map")
def exact_map(view: View, *, prior: ArrayLike | None = None) -> ExactMap:
    """The probability of a hit on each square, over all the whole fleets that fit the view.

    Returns a map with `.chances`, `.counts`, `.by_ship`, `.best` and `.layouts`. Where counting is over
    budget it is a sample: `.exact` is false, and `.error` bounds its error.

    Layouts are equally likely unless there is a `prior`: a rows × cols array of weights, by which a layout
    weighs the product over its ship squares. Then `.layouts` counts those that weigh more than zero,
    `.counts` is None and `.by_ship` holds probabilities.

    Refuses, with the cause, a position that no layout fits, and a prior that has the wrong shape, is
    negative or not finite, or gives no weight to any layout that fits.

    >>> weights = np.ones((10, 10))
    >>> weights[0] = 3  # This hider likes the top row.
    >>> sb.exact_map(sb.View(sb.SEA_BATTLE), prior=weights).best
    (C1, H1)
    """
    if prior is None:
        return _as_map(view, odds_of(checked_view(view)))
    weights = checked_prior(checked_view(view), prior)
    if odds := fleet_odds(*under_prior(position_of(view), weights)):
        return _as_map(view, odds)
    odds_of(view)  # If the marks are at fault, blame them and not the prior.
    raise why_prior_is_impossible(view, weights)


def odds_of(view: View) -> FleetOdds:
    """The odds of each placement. Refuses a position that no layout fits."""
    stop_if_cancelled()
    if odds := fleet_odds(position_of(view)):
        return odds
    raise why_impossible(view)


def what_if(view: View, square: Square) -> dict[str, ExactMap | None]:
    """The map after a hit on an unfired square, sinking or not, and after a miss. None if that cannot be."""
    view.check(square)
    missed = view.after(Shot(square, ShotResult.MISS))
    return {
        "hit": _map(view.after(Shot(square, ShotResult.HIT)), position_of(view, square)),
        "miss": _map(missed, position_of(missed)),
    }


def shot_outcomes(view: View, square: Square) -> list[Outcome]:
    """Each possible outcome of a shot: a miss, a hit that sinks nothing, then each wreck.

    Where hits are named there is a hit for each ship. Ships that nothing tells apart are one outcome, under
    the first's name. Where the odds are sampled, an outcome that no sampled fleet gave is left out. Refuses
    a fired square, and a position that no layout fits.
    """
    square = checked_view(view).check(square)
    odds, table = odds_of(view), placements(view.rules)
    over = table.over(square)
    sinking = over & one_shot_from_sinking(view) & (odds.through > 0)
    misses = odds.total - odds.through[over].sum()
    shares = [(Shot(square, ShotResult.MISS), misses if misses > _ROUNDING else 0)]
    for kinds, own in told_apart(view):
        hit = Shot(square, ShotResult.HIT, struck=kinds[0].name if kinds else None)
        shares.append((hit, odds.through[own & over & ~sinking].sum()))
    for kinds, own in ship_groups(view):
        for placement in np.flatnonzero(own & sinking).tolist():
            wreck = table.ship(kinds[0], placement)
            shares.append((Shot(square, ShotResult.SUNK, wreck), odds.through[placement]))
    outcomes = []
    for shot, share in shares:
        after = view.after(shot)
        if share and (heat := _map(after, position_of(after))):
            outcomes.append(Outcome(shot.result, shot.ship, min(float(share / odds.total), 1.0), heat))
    return outcomes


def best_of(view: View, top: Flags) -> tuple[Square, ...]:
    """The top squares. A salvo must be filled, so with nothing left to hit they are all the unfired ones."""
    return view.unfired if view.aimed and not top.any() else tuple(squares_where(view, top))


def _map(view: View, position: Position) -> ExactMap | None:
    odds = fleet_odds(position)
    return _as_map(view, odds) if odds else None


def _as_map(view: View, odds: FleetOdds) -> ExactMap:
    shape, unfired = view.rules.shape, view.grid.ravel() == UNFIRED
    # Each of these arrays is by square, in reading order.
    totals, shares = np.zeros(unfired.size, dtype=odds.through.dtype), dict[ShipKind, Floats]()
    for kinds, own in ship_groups(view):
        together = on_squares(view.rules, kinds[0].length, odds.through * own) * unfired
        totals = totals + together
        shares |= {kind: (together / len(kinds)).astype(np.float64).reshape(shape) for kind in kinds}
    weighted = odds.layouts and not odds.counted
    top = (totals >= (totals.max() * (1 - _ROUNDING) if weighted else totals.max())) & (totals > 0)
    return ExactMap(
        view,
        "Exact odds" if odds.layouts else "Sampled odds",
        (totals / odds.total).astype(np.float64).clip(max=1).reshape(shape),
        best_of(view, top),
        totals.reshape(shape) if odds.counted else None,
        {kind.name: shares[kind] for kind in view.afloat},
        odds.layouts,
        odds.error,
    )
