"""The true odds on every square, over the layouts that fit: counted if possible, or else sampled.

The same odds give the map under a user's prior, the maps after a shot, and how much each shot would tell.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.board import Flags, Floats, Integers, Ship, ShipKind, Square, placements
from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.supervision import reported_as, stop_if_cancelled
from seabattle.sea_battle.odds.layout_counts import Odds, count_layouts, placement_chances
from seabattle.sea_battle.odds.layout_samples import estimate
from seabattle.sea_battle.odds.placement_counts import ProbabilityMap
from seabattle.sea_battle.odds.position import Position, position_of, ship_groups, why_impossible
from seabattle.sea_battle.view import AIMED, HIT, SUNK, UNFIRED, Shot, ShotResult, View, checked_view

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
        return _as_map(view, _odds_of(checked_view(view)))
    position, weights = _under_prior(checked_view(view), prior)
    if odds := _odds(position, weights):
        return _as_map(view, odds)
    _odds_of(view)  # If the marks are at fault, blame them and not the prior.
    if stranded := position.stranded_hits:
        cause = f"every ship that could cover {listed(stranded[:5])} crosses a square of weight zero"
    elif crowded := [kind for kind in view.afloat if not position.has_room(kind.length)]:
        cause = f"its zeros leave no room for the {crowded[0].name} ({crowded[0].length})"
    else:
        cause = f"the ships afloat ({listed(position.lengths)}) cannot all lie clear of its zeros"
    raise SeaBattleError(f"No layout fits this prior: {cause}. Give more squares some weight.", stranded)


def _odds_of(view: View) -> Odds:
    if odds := _odds(position_of(view)):
        return odds
    raise why_impossible(view)


def _odds(position: Position, weights: Floats | None = None) -> Odds | None:
    """Count or sample the odds, or return None if no layout fits. Each placement may weigh from 0 to 1."""
    stop_if_cancelled()
    if position.plainly_impossible:
        return None
    if odds := count_layouts(position):
        if odds.layouts == 0:
            return None
        if weights is None:
            return odds
        # Leaving out the placements that no layout uses keeps their probability at exactly zero.
        if (chances := placement_chances(position, weights * (odds.through > 0))) is not None:
            if position.lengths and not chances.any():
                raise SeaBattleError(
                    "The prior's weights are too far apart: every layout that fits weighs too little to work "
                    "with. Bring the smallest weights closer to the largest."
                )
            return Odds(odds.layouts, chances)
    if sample := estimate(position, weights):
        return sample
    raise SeaBattleError(
        "This position is too large to count, and sampling found no layout that fits it. "
        f"Check the hits{'' if weights is None else ' and the prior'}, or use count_map."
    )


def _as_map(view: View, odds: Odds) -> ExactMap:
    covers, counted = placements(view.rules).covers, odds.through.dtype != np.float64
    totals, shares = np.zeros(view.rules.shape, dtype=odds.through.dtype), dict[ShipKind, Floats]()
    for kinds, own in ship_groups(view):
        used = own & (odds.through > 0)
        together = (odds.through[used] @ covers[used]).reshape(view.rules.shape) * view.targets
        totals += together
        shares |= {kind: (together / len(kinds)).astype(np.float64) for kind in kinds}
    top = totals >= (totals.max() if counted else totals.max() * (1 - _ROUNDING))
    return ExactMap(
        view,
        "Exact odds" if odds.layouts else "Sampled odds",
        (totals / odds.total).astype(np.float64).clip(max=1),
        _squares_where(top & (totals > 0)),
        totals if counted else None,
        {kind.name: shares[kind] for kind in view.afloat},
        odds.layouts,
        odds.error,
    )


def _squares_where(chosen: Flags) -> tuple[Square, ...]:
    return tuple(Square(row, column) for row, column in np.argwhere(chosen).tolist())


def _under_prior(view: View, prior: ArrayLike) -> tuple[Position, Floats]:
    """The position less the placements that weigh nothing, and each placement's weight, from 0 to 1."""
    position, table, given = position_of(view), placements(view.rules), _checked_prior(view, prior)
    allowed = position.allowed & ~(table.covers @ (given == 0).ravel())
    # A fired square weighs the same in every layout. Levelling it keeps the placements' weights close.
    unfired = np.isin(view.grid, (UNFIRED, AIMED))
    levelled = np.where(unfired & (given > 0), given, given[unfired].max(initial=0) or 1)
    logs, weights = np.einsum("ps,s->p", table.covers, np.log(levelled).ravel()), np.zeros(len(table))
    # Every layout has the same lengths, so scaling one length changes no probability, and avoids overflow.
    for length in set(position.lengths):
        own = allowed & (table.length == length)
        weights[own] = np.exp(logs[own] - logs[own].max(initial=-np.inf))
    return replace(position, allowed=allowed), weights


def _checked_prior(view: View, prior: ArrayLike) -> Floats:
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
    if bad := _squares_where(~np.isfinite(weights) | (weights < 0)):
        raise SeaBattleError(
            f"prior must be finite and not negative, but it is {weights[bad[0]]:g} on {bad[0]}.", bad
        )
    if found := _squares_where((weights == 0) & np.isin(view.grid, (HIT, SUNK))):
        raise SeaBattleError(
            f"No layout fits this prior: it is zero on {listed(found[:5])}, where a ship was hit.", found
        )
    return weights


def what_if(view: View, square: Square) -> dict[str, ExactMap | None]:
    """The map after a hit on an unfired square, sinking or not, and after a miss. None if that cannot be."""
    hit, missed = (view.after(Shot(view.check(square), told)) for told in (ShotResult.HIT, ShotResult.MISS))
    if_hit, if_missed = _odds(position_of(view, square)), _odds(position_of(missed))
    return {"hit": if_hit and _as_map(hit, if_hit), "miss": if_missed and _as_map(missed, if_missed)}


def shot_outcomes(view: View, square: Square) -> list[Outcome]:
    """Each possible outcome of a shot: a miss, a hit that sinks nothing, then each wreck.

    Where hits are named there is a hit for each ship. Ships that nothing tells apart are one outcome, under
    the first's name. Where the odds are sampled, an outcome that no sampled fleet gave is left out. Refuses
    a fired square, and a position that no layout fits.
    """
    square, table = view.check(square), placements(view.rules)
    odds, over, sinking = _odds_of(view), table.over(square), _one_shot_from_sinking(view)
    ways = defaultdict[Shot, float](int)
    if (misses := odds.total - odds.through[over].sum()) > _ROUNDING:
        ways[Shot(square, ShotResult.MISS)] = misses
    for (kind, *_), own in ship_groups(view):
        hit = Shot(square, ShotResult.HIT, struck=kind.name if view.rules.names_hits else None)
        for placement in np.flatnonzero(own & over & (odds.through > 0)).tolist():
            shot = Shot(square, ShotResult.SUNK, table.ship(kind, placement)) if sinking[placement] else hit
            ways[shot] += odds.through[placement]
    outcomes = []
    for shot in sorted(ways, key=lambda shot: shot.ship is not None):
        if later := _odds(position_of(after := view.after(shot))):
            chance = min(float(ways[shot] / odds.total), 1.0)
            outcomes.append(Outcome(shot.result, shot.ship, chance, _as_map(after, later)))
    return outcomes


def _one_shot_from_sinking(view: View) -> Flags:
    """Say for each placement whether one more hit on it would be told as a sinking."""
    unhit = placements(view.rules).covers[:, np.isin(view.grid.ravel(), (UNFIRED, AIMED))].sum(axis=1)
    return np.asarray((unhit == 1) & (not view.rules.hides_sinkings))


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
    odds = _odds_of(checked_view(view))
    heat, used = _as_map(view, odds), odds.through > 0
    shares, sinking = (odds.through[used] / odds.total).astype(np.float64), _one_shot_from_sinking(view)[used]
    covers = (placements(view.rules).covers[used] & view.targets.ravel()).astype(np.float64)
    # The terms are for a miss, for each wreck, and for a hit that sinks nothing, by the name that it tells.
    bits = _entropy(1 - heat.chances.ravel()) + _entropy(shares * sinking) @ covers
    told_apart = [own for _, own in ship_groups(view)] if view.rules.names_hits else [used]
    for own in told_apart:
        bits += _entropy(shares * (own[used] & ~sinking) @ covers)
    bits, best = np.where(bits < _ROUNDING, 0, bits).reshape(view.rules.shape), heat.best
    if bits.any():
        best = _squares_where(bits >= bits.max() - _ROUNDING)
    name = "Information" if heat.exact else "Sampled information"
    return InformationMap(view, name, heat.chances, best, bits, heat.exact)


def _entropy(chances: Floats) -> Floats:
    """-p log2 p, for each probability p."""
    return -chances * np.log2(np.where(chances > 0, chances, 1))
