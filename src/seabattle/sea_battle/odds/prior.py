"""A user's weights on squares, checked and turned into weights on placements."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.placements import Floats, placements
from seabattle.sea_battle.odds.position import Position, has_room, position_of, squares_where, stranded_hits
from seabattle.sea_battle.view import AIMED, HIT, SUNK, UNFIRED, View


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
    """For a view that some layout fits, though none of them has any weight."""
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
