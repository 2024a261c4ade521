"""The true odds on every square, over the layouts that fit: counted if possible, or else sampled.

The same odds give the map under a user's prior, the maps after a shot, and how much each shot would tell.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.board import Ship, ShipKind, Square
from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.layout_graph import Numbers
from seabattle.sea.placements import Flags, Floats, Integers, placements
from seabattle.sea.supervision import reported_as, stop_if_cancelled
from seabattle.sea_battle.odds.layout_counts import count_layouts, estimate, weighted_chances
from seabattle.sea_battle.odds.placement_counts import ProbabilityMap
from seabattle.sea_battle.odds.position import (
    Position,
    has_room,
    one_shot_from_sinking,
    plainly_impossible,
    position_of,
    ship_groups,
    squares_where,
    stranded_hits,
    told_apart,
    why_impossible,
)
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import AIMED, HIT, SUNK, UNFIRED, Shot, ShotResult, View, checked_view


class FleetOdds(NamedTuple):
    layouts: int | None
    """This is None if the odds were sampled."""
    through: Numbers
    """For each placement, integers count the layouts that use it, or floats give its probability."""
    error: float

    @property
    def counted(self) -> bool:
        return self.through.dtype != np.float64

    @property
    def total(self) -> int:
        """What `through` is out of."""
        return self.layouts if self.layouts and self.counted else 1


def fleet_odds(position: Position, weights: Floats | None = None) -> FleetOdds | None:
    """Count or sample the odds, or return None if no layout fits. Each placement may weigh from 0 to 1."""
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
    """For each square in reading order, sum `through` over the placements of one length that cover it."""
    totals = np.zeros(rules.rows * rules.cols, dtype=through.dtype)
    owners, squares = _parts(rules, length)
    np.add.at(totals, squares, through[owners])
    return totals


@lru_cache(maxsize=64)
def _parts(rules: Rules, length: int) -> tuple[Integers, ...]:
    table = placements(rules)
    return np.nonzero(table.covers & (table.length == length)[:, None])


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

    def _in_words(self, chance: float) -> str:
        return f"{'' if self.exact else 'about '}{chance:.1%}"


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


def checked_prior(view: View, prior: ArrayLike) -> Floats:
    """The weights in reading order, levelled on fired squares, which weigh the same in every layout."""
    rows, cols = view.rules.shape
    wanted = f"prior must be a {rows}×{cols} array of numbers, such as np.ones(({rows}, {cols}))"
    try:
        if np.iscomplexobj(prior):
            raise TypeError
        weights = np.array(prior, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise SeaBattleError(f"{wanted}, not {quote(prior)}.") from None
    if weights.shape != (rows, cols):
        given = f"one of shape {weights.shape}" if weights.ndim else quote(prior)
        raise SeaBattleError(f"{wanted}, not {given}.")
    if bad := squares_where(view, ~np.isfinite(weights) | (weights < 0)):
        raise SeaBattleError(
            f"prior must be finite and not negative, but it is {weights[bad[0]]:g} on {bad[0]}.", bad
        )
    if found := squares_where(view, (weights == 0) & np.isin(view.grid, (HIT, SUNK))):
        raise SeaBattleError(
            f"No layout fits this prior: it is zero on {listed(found[:5])}, where a ship was hit.", found
        )
    unfired = np.isin(view.grid, (UNFIRED, AIMED))
    return np.where(unfired, weights, weights[unfired].max(initial=0) or 1).ravel()


def under_prior(position: Position, prior: Floats) -> tuple[Position, Floats]:
    """The position less the placements that weigh nothing, and each placement's weight, from 0 to 1."""
    table = placements(position.rules)
    allowed = position.allowed & ~table.covers[:, prior == 0].any(axis=1)
    logs = np.einsum("ps,s->p", table.covers, np.log(np.where(prior > 0, prior, 1)))
    weights = np.zeros(len(table))
    # Every layout has the same lengths, so scaling one length changes no probability, and avoids overflow.
    for length in set(position.lengths):
        if (own := allowed & (table.length == length)).any():
            weights[own] = np.exp(logs[own] - logs[own].max())
    return replace(position, allowed=allowed), weights


def why_prior_is_impossible(view: View, weights: Floats) -> SeaBattleError:
    """Make the refusal for a view that some layouts fit, though none of them has any weight."""
    position, _ = under_prior(position_of(view), weights)
    stranded = stranded_hits(position)
    crowded = [kind for kind in view.afloat if not has_room(position, kind.length)]
    if stranded:
        cause = f"every ship that could cover {listed(stranded[:5])} crosses a square of weight zero"
    elif crowded:
        cause = f"its zeros leave no room for the {crowded[0].name} ({crowded[0].length})"
    else:
        cause = f"the ships afloat ({listed(position.lengths)}) cannot all lie clear of its zeros"
    return SeaBattleError(f"No layout fits this prior: {cause}. Give more squares some weight.", stranded)


@dataclass(frozen=True, eq=False, repr=False)
class InformationMap(ProbabilityMap):
    """`best` goes by `bits`. `chances` is the probability of a hit, sinking or not."""

    bits: Floats
    exact: bool
    """This is False if the probabilities were sampled."""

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
