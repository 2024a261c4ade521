"""Learns where a player tends to hide, from fleets that were revealed.

Each question sorts the placements into a few kinds. If the player's ships fall among the kinds much as
chance would have it, nothing is learnt. Otherwise the kinds are weighted by what was seen.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import lgamma
from typing import NamedTuple

import numpy as np

from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea_battle.odds.layout_counts import POSITION_BUDGET, placement_chances
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

# How many ships' worth of "as chance would have it" a habit has to outweigh: a mild, a firm and a fixed one.
_STUBBORNNESS = np.array([40.0, 10.0, 2.0])
_CHANCE_OF_A_HABIT = 0.1
_WORTH_TELLING = 1.15


class Habits(NamedTuple):
    weights: Floats
    """For each placement. All ones if nothing has been learnt."""
    lessons: tuple[str, ...]


@lru_cache(maxsize=8)
def learn_habits(rules: Rules, fleets: Sequence[Layout]) -> Habits:
    table = placements(rules)
    weights, lessons = np.ones(len(table)), []
    if not fleets:
        return Habits(weights, ())
    seen = np.array([table.index(ship) for fleet in fleets for ship in fleet])
    usual = placement_chances(position_of(View(rules)), weights, 2 * POSITION_BUDGET)
    usual = weights.copy() if usual is None else usual + 1e-9
    for kinds, names in _questions(rules):
        # Judged against what the earlier answers already explain, so that no habit counts twice.
        expected = np.bincount(kinds, _shares(rules, usual * weights), len(names)).astype(np.float64)
        counts = np.bincount(kinds[seen], minlength=len(names))
        factors = _factors(counts, expected)
        weights = weights * factors[kinds]
        favourite = int(np.argmax(counts * np.log(factors)))
        if factors[favourite] > _WORTH_TELLING and counts[favourite] > 1:  # Once is no habit.
            lessons.append(
                f"In your last {counted(len(fleets), 'fleet')}, {counts[favourite]} of your {len(seen)} "
                f"ships lay {names[favourite]}. {_at_random(expected[favourite] * len(seen))}"
            )
    return Habits(weights, tuple(lessons))


def _at_random(ships: float) -> str:
    if ships < 0.5:
        return "A ship placed at random hardly ever does."
    return f"Placed at random, about {ships:.0f} would."


def _questions(rules: Rules) -> Iterator[tuple[Integers, Sequence[str]]]:
    table = placements(rules)
    nearest = np.minimum(table.side_gap, table.end_gap)
    yield (
        np.where(table.side_gap == 0, 0, 1 + np.minimum(nearest, 2)),
        ("along the rim", "with an end on the rim", "one square in from the rim", "in open water"),
    )
    yield (table.side_gap + table.end_gap == 0).astype(np.int64), ("out of the corners", "in a corner")
    yield np.where(table.length == 1, 2, table.across), ("down", "across", "on one square")
    yield (
        1 + np.sign(table.top + table.bottom - rules.rows),
        ("in the top half", "half way down", "in the bottom half"),
    )
    yield (
        1 + np.sign(table.left + table.right - rules.cols),
        ("in the left half", "half way across", "in the right half"),
    )
    kind = rules.fleet[0]
    yield (
        np.arange(len(table)),
        [f"on {table.ship(kind._replace(length=int(n)), at)}" for at, n in enumerate(table.length)],
    )


def _shares(rules: Rules, weights: Floats) -> Floats:
    """The chance that a ship picked from the fleet lies on each placement."""
    shares = weights.copy()
    for length, own in placements(rules).of_length.items():
        shares[own] *= rules.lengths.count(length) / len(rules.fleet) / weights[own].sum()
    return shares


def _factors(counts: Integers, expected: Floats) -> Floats:
    """Each kind's predicted share over its usual one, averaged over no habit and Dirichlet habits."""
    expected, ships = expected.clip(1e-12), counts.sum()
    found = list(zip(counts[counts > 0], expected[counts > 0], strict=True))
    evidence = [
        lgamma(prior)
        - lgamma(prior + ships)
        + sum(lgamma(prior * p + n) - lgamma(prior * p) for n, p in found)
        for prior in _STUBBORNNESS
    ]
    logs = np.array([counts @ np.log(expected), *evidence])
    belief = np.exp(logs - logs.max()) * [1, *[_CHANCE_OF_A_HABIT / len(evidence)] * len(evidence)]
    predicted = [expected, *((prior * expected + counts) / (prior + ships) for prior in _STUBBORNNESS)]
    factors: Floats = belief @ predicted / belief.sum() / expected
    return factors
