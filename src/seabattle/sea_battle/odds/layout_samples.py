"""Whole layouts drawn uniformly from those that fit a view.

There are two exact ways. Throwing fleets down is the quicker while a fair share of them are legal, and needs
no count. A walk through the graph of layouts does not mind how tight the position is.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.calls import reported_as
from seabattle.sea.chance import generator
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Integers, placements
from seabattle.sea.ships import ShipKind
from seabattle.sea_battle.odds.layout_counts import draw_layouts
from seabattle.sea_battle.odds.position import (
    Position,
    plainly_impossible,
    position_of,
    ship_groups,
    why_impossible,
)
from seabattle.sea_battle.odds.throwing import Thrower
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view

MOST_LAYOUTS = 1_000_000
# Budgets in throws: so many to begin with, and so many more for each layout found.
_BEFORE_COUNTING, _LAST_RESORT = (1_000, 40), (3_000_000, 100_000)
_SMALLEST_BATCH, _LARGEST_BATCH = 1_200, 30_000


@reported_as("sample_layouts")
def sample_layouts(view: View, count: int, rng: np.random.Generator | int | None = None) -> list[Layout]:
    """A list of `count` whole layouts that fit the view, wrecks included.

    The draws are independent, and every layout that fits is equally likely, so one may come up twice.
    `rng` may be a seed.

    Refuses a position that no layout fits, with the cause, and a count over a million. A position too large
    to count is drawn by rejection, and is refused if that takes more than 3 million throws plus 100,000 for
    each layout found.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, hits="E5", misses="E6")
    >>> all(fleet.ship_at("E5") for fleet in sb.sample_layouts(view, 100, rng=0))
    True
    """
    position = position_of(checked_view(view))
    count, rng = whole_number(count, "count", 0, MOST_LAYOUTS), generator(rng)
    # One is drawn even if none is wanted, so that an impossible position is always refused.
    fleets = None if plainly_impossible(position) else _draw(position, max(count, 1), rng)
    if fleets is None:
        raise why_impossible(view)
    return _as_layouts(view, fleets[:count], rng)


def _draw(position: Position, count: int, rng: np.random.Generator) -> Integers | None:
    """Fleets × ships, as placements, the longest ships first. None if no layout fits."""
    thrower = Thrower(position)
    fleets = np.empty((0, len(position.lengths)), dtype=np.int64)
    fleets = _topped_up(fleets, count, thrower, _BEFORE_COUNTING, rng)
    if len(fleets) == count:
        return fleets
    if (walked := draw_layouts(position, count - len(fleets), rng)) is not None:
        return np.vstack([fleets, walked]) if len(walked) else None
    fleets = _topped_up(fleets, count, thrower, _LAST_RESORT, rng)
    if len(fleets) == count:
        return fleets
    cause = (
        f"too few random fleets fit it: {len(fleets):,} of the {counted(count, 'layout')} turned up within "
        f"{_LAST_RESORT[0]:,} throws, plus {_LAST_RESORT[1]:,} for each one found"
        if thrower.ready
        else "no way was found to share its hits among the ships afloat"
    )
    raise SeaBattleError(
        f"This position is too large to count, and {cause}. Check the hits, or use exact_map for an estimate."
    )


def _topped_up(
    fleets: Integers, count: int, thrower: Thrower, budget: tuple[int, int], rng: np.random.Generator
) -> Integers:
    """Throws until there are `count` fleets or the budget is spent."""
    batches, wanted = [fleets], count - len(fleets)
    (at_first, for_each), thrown, found = budget, 0, 0
    while thrower.ready and found < wanted and thrown < at_first + for_each * found:
        # A little more than the rate so far calls for, so that this batch is likely to be the last.
        needed = int(1.15 * (wanted - found) * thrown / max(found, 1))
        size = min(max(needed, _SMALLEST_BATCH), _LARGEST_BATCH)
        batches.append(thrower.throw(size, rng))
        thrown, found = thrown + size, found + len(batches[-1])
    return np.vstack(batches)[:count]


def _as_layouts(view: View, fleets: Integers, rng: np.random.Generator) -> list[Layout]:
    rules = view.rules
    ships = {wreck.kind: [wreck] * len(fleets) for wreck in view.sunk}
    for kinds, theirs in ship_groups(view):
        own = fleets[theirs[fleets]].reshape(len(fleets), len(kinds))
        # Nothing seen tells these ships apart, so their names are dealt at random.
        own = rng.permuted(own, axis=1) if len(kinds) > 1 else own
        for kind, column in zip(kinds, own.T, strict=True):
            ships[kind] = _ships(rules, kind).take(column).tolist()
    layouts = []
    for fleet in zip(*(ships[kind] for kind in rules.fleet), strict=True):
        # These are legal as drawn, and Layout's own check would cost many times the drawing.
        layout = object.__new__(Layout)
        fields = layout.__dict__
        fields["rules"], fields["ships"] = rules, fleet
        layouts.append(layout)
    return layouts


@lru_cache(maxsize=40)
def _ships(rules: Rules, kind: ShipKind) -> NDArray[Any]:
    """By placement, that ship lying there, for layouts to share."""
    table = placements(rules)
    ships = np.empty(len(table), dtype=object)
    for placement in table.of_length[kind.length].tolist():
        ships[placement] = table.ship(kind, placement)
    return ships
