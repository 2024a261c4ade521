"""The true chance on every square, if every layout that fits the evidence is equally likely."""

from functools import lru_cache

import numpy as np

from seabattle.classic.odds.heatmap import ExactMap
from seabattle.classic.odds.layout_counts import count_layouts
from seabattle.classic.odds.position import Position, position_of, why_impossible
from seabattle.classic.odds.sampling import estimate
from seabattle.classic.rules import Rules
from seabattle.classic.view import UNFIRED, Shot, View, checked_view
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout_graph import Numbers
from seabattle.sea.placements import Flags, Integers, placements
from seabattle.sea.squares import Square, all_squares


def exact_map(view: View) -> ExactMap:
    """Exact counts over whole fleets or, where that is over budget, a sample with its error."""
    heat = _map(checked_view(view), position_of(view))
    if heat is None:
        raise why_impossible(view)
    return heat


def what_if(view: View, square: Square) -> dict[str, ExactMap | None]:
    """The map after a hit on an unfired square, sinking or not, and after a miss. None if that cannot be."""
    view.check(square)
    missed = view.after(Shot(square, "miss"))
    return {
        "hit": _map(view.after(Shot(square, "hit")), position_of(view, square)),
        "miss": _map(missed, position_of(missed)),
    }


def _map(view: View, position: Position) -> ExactMap | None:
    table = placements(view.rules)
    roomy = all(position.allowed[table.of_length[length]].any() for length in position.lengths)
    if not roomy or not table.covers[position.allowed][:, position.covered].any(axis=0).all():
        return None
    if odds := count_layouts(position):
        layouts, through, error = odds.layouts, odds.through, 0.0
    elif sample := estimate(position, np.random.default_rng(0)):
        layouts, through, error = None, sample.chances, sample.error
    else:
        raise SeaBattleError(
            "This position is too large to count, and sampling found no layout that fits it. "
            "Check the hits, or use count_map."
        )
    if layouts == 0:
        return None
    shape, unfired = view.rules.shape, view.grid.ravel() == UNFIRED
    by_length = {length: _on_squares(view, length, through) * unfired for length in set(position.lengths)}
    totals = sum(by_length.values(), start=np.zeros(unfired.size, dtype=through.dtype))
    top: Flags = (totals == totals.max()) & (totals > 0)
    return ExactMap(
        view,
        "Exact odds" if layouts else "Sampled odds",
        (totals / (layouts or 1)).astype(np.float64).clip(max=1).reshape(shape),
        tuple(all_squares(*shape)[index] for index in np.flatnonzero(top)),
        totals.reshape(shape) if layouts else None,
        {
            name: (by_length[length] / position.lengths.count(length)).astype(np.float64).reshape(shape)
            for name, length in view.afloat
        },
        layouts,
        float(error),
    )


def _on_squares(view: View, length: int, through: Numbers) -> Numbers:
    totals = np.zeros(view.grid.size, dtype=through.dtype)
    owners, squares = _parts(view.rules, length)
    np.add.at(totals, squares, through[owners])
    return totals


@lru_cache(maxsize=64)
def _parts(rules: Rules, length: int) -> tuple[Integers, ...]:
    table = placements(rules)
    return np.nonzero(table.covers & (table.length == length)[:, None])
