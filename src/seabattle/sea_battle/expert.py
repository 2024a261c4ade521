"""Expert, the fourth level, hides well, learns a player's habits, and aims from the exact odds.

Hiding: a layout is as likely as the product of its ships' weights. A ship's weight depends on its length and
on how far its side and its end are from the rim. `tools/find_hiding.py` found the numbers.

Learning: each question sorts the placements into a few kinds. If the player's revealed ships fall among the
kinds much as chance would have it, nothing is learnt. Otherwise the kinds are weighted by what was seen.

Aiming: with a ship wounded, the likeliest square is hard to beat. In the search it is not, since a shot
should also leave the rest of the sea cheap to cover.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from math import lgamma
from typing import NamedTuple

import numpy as np

from seabattle.sea.board_rules import BoardRules, Floats, Integers, checked_board_rules, indices, placements
from seabattle.sea.chance import generator, pick
from seabattle.sea.dealing import deal
from seabattle.sea.errors import counted
from seabattle.sea.heatmap import top_squares
from seabattle.sea.layout import FleetForm, Layout
from seabattle.sea.measuring import reported_as
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import playable
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.layout_counts import BOARD_BUDGET, POSITION_BUDGET, placement_chances
from seabattle.sea_battle.odds.placement_counts import ProbabilityMap, count_map
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules, given_layout
from seabattle.sea_battle.view import UNFIRED, View, checked_view

LENGTHS, GAPS = range(2, 6), range(3)
CLASSES = len(LENGTHS), len(GAPS), len(GAPS)


def placement_classes(rules: BoardRules) -> Integers:
    """Each placement's (length, side gap, end gap), as a flat index. The last of each covers all above."""
    table = placements(rules)
    return np.ravel_multi_index(
        (table.length - LENGTHS[0], table.side_gap, table.end_gap), CLASSES, mode="clip"
    )


@cache
def _log_weights() -> Floats:
    return np.ravel(json.loads((files("seabattle.sea_battle") / "hiding.json").read_bytes()))


def hiding_weights(rules: BoardRules) -> Floats:
    return np.exp(_log_weights()[placement_classes(rules)])


# How many ships' worth of "as chance would have it" a habit has to outweigh: a mild, a firm and a fixed one.
_STUBBORNNESS = np.array([40.0, 10.0, 2.0])
_CHANCE_OF_A_HABIT = 0.1
_WORTH_TELLING = 1.15


class Habits(NamedTuple):
    weights: Floats
    """There is one for each placement. All are 1 if nothing has been learnt."""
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


_GRID_BONUS = 0.2
# By the number of ships afloat, how much more a short ship matters: it is the one usually found last.
_SHORT_SHIP_POWER = {2: 2.0, 3: 1.75, 4: 0.6}
_CANDIDATES, _LONGEST_LOOK_AHEAD = 16, 60


class AimSteps(NamedTuple):
    """The score of each square, in reading order, after each step. A step may change nothing."""

    probability: Floats
    spread: Floats
    short_ships: Floats
    grid: Floats
    final: Floats


def aim_steps(view: View, chances: Floats) -> AimSteps:
    """Score the squares step by step, from the probability of a ship on each placement."""
    table = placements(view.rules)
    possible = np.flatnonzero(chances)
    # possible placements × squares
    covers = (table.covers[possible] & (view.grid.ravel() == UNFIRED)).astype(np.float64)
    chances = chances[possible]
    probability: Floats = chances @ covers
    if view.hits:
        return AimSteps(*[probability] * len(AimSteps._fields))
    # A salvo is spread by leaving out the placements that an aim would find, while any others are left.
    if (unaimed := ~table.covers[possible][:, indices(view.aimed, view.rules)].any(axis=1)).any():
        chances = chances * unaimed
    spread: Floats = chances @ covers
    if len(view.afloat) == 1:
        return AimSteps(probability, spread, spread, spread, _looking_ahead(spread, chances, covers))
    lengths, power = table.length[possible], _SHORT_SHIP_POWER.get(len(view.afloat), 0.0)
    # The shortest ship keeps its full weight, so that scores stay comparable with probabilities.
    scores: Floats = (chances / (lengths / lengths.min()) ** power) @ covers
    open_squares = [square for square in view.unfired if scores[square.row * view.rules.cols + square.column]]
    on_grid = np.zeros(view.rules.shape)
    for grid in deductions.search_grids(view, open_squares):
        on_grid[tuple(zip(*grid, strict=True))] = 1
    with_grid = scores * (1 + _GRID_BONUS * on_grid.ravel())
    return AimSteps(probability, spread, scores, with_grid, with_grid)


def _looking_ahead(scores: Floats, chances: Floats, covers: Floats) -> Floats:
    """Follow each promising square with a whole run of misses, and score it by how soon the ship is found.

    With more ships afloat this gains nothing measurable, because each wreck changes the search.
    """
    candidates = np.argsort(-scores, kind="stable")[: min(_CANDIDATES, np.count_nonzero(scores))]
    hidden, aims, shots = np.tile(chances, (len(candidates), 1)), candidates, np.ones(len(candidates))
    for _ in range(_LONGEST_LOOK_AHEAD):
        hidden *= 1 - covers.T[aims]
        if not hidden.any():
            break
        shots += hidden.sum(axis=1)
        aims = (hidden @ covers).argmax(axis=1)
    ahead = np.zeros_like(scores)
    ahead[candidates] = 1 / shots
    return ahead


FLEETS_REMEMBERED = 30


class Expert:
    """The strongest bot. It aims by the exact odds, hides well, and learns where an opponent hides.

    Make one, and call it as `expert(view, rng)`. Each has a memory of its own, which starts empty.

    >>> expert = sb.bots.Expert()
    >>> for _ in range(5):
    ...     expert.learn("A1-E1 G1-J1 A10-C10 E10-G10 I10-J10")
    >>> expert.lessons()[0]
    'In your last 5 fleets, 25 of your 25 ships lay along the rim. Placed at random, about 8 would.'
    """

    __name__ = "expert"

    def __init__(self) -> None:
        self._fleets: dict[str, tuple[Layout, ...]] = {}

    @reported_as("bots.Expert")
    def __call__(self, view: View, rng: np.random.Generator) -> Square:
        return pick(self.heatmap(playable(view)).best or view.unfired, rng)

    @reported_as("bots.Expert.heatmap")
    def heatmap(self, view: View) -> ProbabilityMap:
        """Its chances, given what it has learnt. `best` is where it fires, which may not be the likeliest."""
        return _heatmap(checked_view(view), self.fleets_seen(view.rules))

    @reported_as("bots.Expert.hide")
    def hide(self, rules: Rules, rng: np.random.Generator) -> Layout:
        """A layout that is slow to find, drawn with `rng`, which may be a seed."""
        return Layout(checked_rules(rules), tuple(deal(rules, generator(rng), hiding_weights(rules))))

    def learn(self, layout: FleetForm, rules: Rules | None = None) -> None:
        """Take note of a fleet that the opponent revealed. The latest 30 count, for each board and fleet.

        `layout` is a `Layout`, or what `Layout.parse` reads under `rules`. An illegal fleet is refused.
        """
        fleet = given_layout(layout, rules)
        seen = (*self.fleets_seen(fleet.rules), fleet)[-FLEETS_REMEMBERED:]
        # A new dict, so that a shallow copy keeps what it knew.
        self._fleets = self._fleets | {fleet.rules.layout_key: seen}

    def forget(self) -> None:
        """Erase all that it has learnt."""
        self._fleets = {}

    def lessons(self, rules: Rules = SEA_BATTLE) -> tuple[str, ...]:
        """The habits that it has found, in words. Each says how many fleets it rests on: 30 at most."""
        return learn_habits(checked_rules(rules), self.fleets_seen(rules)).lessons

    def fleets_seen(self, rules: BoardRules) -> tuple[Layout, ...]:
        """The fleets that it remembers for this board and fleet, the oldest first."""
        return self._fleets.get(checked_board_rules(rules).layout_key, ())

    def __repr__(self) -> str:
        return "<Expert>"


@lru_cache(maxsize=512)
def _heatmap(view: View, fleets: tuple[Layout, ...]) -> ProbabilityMap:
    return aim_map(view, learn_habits(view.rules, fleets).weights)


def habit_chances(view: View, fleets: tuple[Layout, ...]) -> Floats | None:
    """The probability of each placement, after learning from these fleets. None if that is over budget."""
    return placement_chances(position_of(view), learn_habits(view.rules, fleets).weights, BOARD_BUDGET)


def aim_map(view: View, weights: Floats) -> ProbabilityMap:
    """Aim against a hider with these weights. Where exact counting is over budget, use Hard's map."""
    chances = placement_chances(position_of(view), weights, BOARD_BUDGET) if view.afloat else None
    if chances is None:
        return replace(count_map(view), name="Expert's estimate")
    best = top_squares(aim_steps(view, chances).final.reshape(view.rules.shape), view.targets)
    on_squares = (chances @ placements(view.rules).covers).reshape(view.rules.shape) * (view.grid == UNFIRED)
    on_squares.flags.writeable = False
    return ProbabilityMap(view, "Expert's odds", on_squares, best)
