"""Expert, the fourth level, hides well, learns a player's habits, and aims from the exact odds.

Hiding: a layout is as likely as the product of its ships' weights. A ship's weight depends on its length and
on how far its side and its end are from the rim. `tools/find_hiding.py` found the numbers.

Learning: Expert holds a belief over kinds of hider, and applies Bayes' rule to each earlier fleet and then
to this game's shots. The belief becomes one weight on each placement, for one exact count of the layouts.

Aiming: with a ship wounded, the likeliest square is hard to beat. In the search it is not, since a shot
should also leave the rest of the sea cheap to cover.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from itertools import chain, compress, product
from typing import NamedTuple

import numpy as np

from seabattle.sea.board import (
    BoardRules,
    Flags,
    Floats,
    Integers,
    Ship,
    Square,
    all_squares,
    checked_board_rules,
    indices,
    placements,
)
from seabattle.sea.chance import generator, pick
from seabattle.sea.dealing import clashing, deal
from seabattle.sea.errors import counted
from seabattle.sea.heatmap import top_squares
from seabattle.sea.layout import FleetForm, Layout
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import View, checked_view
from seabattle.sea_battle.bots import playable
from seabattle.sea_battle.odds import deductions
from seabattle.sea_battle.odds.layout_counts import placement_chances
from seabattle.sea_battle.odds.placement_counts import ProbabilityMap, count_map
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules, given_layout

LENGTHS, GAPS = range(2, 6), range(3)
CLASSES = len(LENGTHS), len(GAPS), len(GAPS)


def placement_classes(rules: BoardRules) -> Integers:
    """Each placement's (length, side gap, end gap), as a flat index. The last of each covers all above."""
    table = placements(rules)
    features = table.length - LENGTHS[0], table.side_gap, table.end_gap
    return np.ravel_multi_index(features, CLASSES, mode="clip")


@lru_cache(maxsize=8)
def hiding_weights(rules: BoardRules) -> Floats:
    logs = json.loads((files("seabattle.sea_battle") / "hiding.json").read_bytes())
    return np.exp(np.ravel(logs)[placement_classes(rules)])


def exact_chances(view: View, weights: Floats | None = None) -> Floats | None:
    """The probability of a ship on each placement, if the hider weighs them so. None if unknown."""
    weights = np.ones(len(placements(view.rules))) if weights is None else weights / weights.max()
    chances = placement_chances(position_of(view), weights)
    return chances * (chances >= 1e-12) if chances is not None and chances.any() else None


NO_HABIT, USED_BEFORE = "no habit", "where you had hidden one before"
_CHANGE_OF_HABIT = 0.05  # The probability that a player starts afresh between two games.


class Habit(NamedTuple):
    places: Flags | Integers
    """The placements that it favours. A count favours one so many times."""
    strengths: list[tuple[float | Floats, float]]
    """Pairs of the probability that a ship follows the habit, and the prior probability of such a hider."""


def _habits(rules: Rules, fleets: Sequence[Layout]) -> list[dict[str, Habit]]:
    """Two groups of habits. A hider has at most one from each: one about the rim, and one of the others."""
    table, (rows, cols) = placements(rules), rules.shape
    side, end = table.side_gap, table.end_gap
    short_ships = np.where(table.length <= np.median(rules.lengths), 0.9, 0.0)
    rim = {
        "along the rim": Habit(side == 0, [(0.35, 0.1), (0.7, 0.005), (0.97, 0.01), (short_ships, 0.01)]),
        "with an end on the rim": Habit((end == 0) & (side > 0), [(0.9, 0.005)]),
        "one square in from the rim": Habit(np.minimum(side, end) == 1, [(0.9, 0.005)]),
        "clear of the rim": Habit(np.minimum(side, end) > 0, [(0.9, 0.005)]),
    }
    halves = {
        "across": table.across & (table.length > 1),
        "down": ~table.across,
        "in the top half": table.top + table.bottom < rows,
        "in the bottom half": table.top + table.bottom > rows,
        "in the left half": table.left + table.right < cols,
        "in the right half": table.left + table.right > cols,
    }
    others = {name: Habit(places, [(0.4, 0.002), (0.95, 0.004)]) for name, places in halves.items()}
    others["in a corner"] = Habit(side + end == 0, [(0.15, 0.04), (0.5, 0.01)])
    # A packed fleet lies in one of nine blocks, each three fifths of the board's height and width.
    spare_rows, spare_cols = 2 * rows // 5, 2 * cols // 5
    for top, left in product((0, spare_rows // 2, spare_rows), (0, spare_cols // 2, spare_cols)):
        last = Square(top + rows - spare_rows - 1, left + cols - spare_cols - 1)
        inside = (table.top >= top) & (table.bottom <= last.row + 1)
        inside &= (table.left >= left) & (table.right <= last.column + 1)
        others[f"in the block from {Square(top, left)} to {last}"] = Habit(inside, [(0.9, 0.002)])
    used = np.bincount([table.index(ship) for fleet in fleets for ship in fleet], minlength=len(table))
    return [rim, others | {USED_BEFORE: Habit(used, [(0.3, 0.01), (0.95, 0.01)])}]


def _by_length(rules: Rules, weights: Floats) -> Floats:
    """Scale the weights so that the placements of each length add up to 1, unless they are all 0."""
    same_length = np.equal.outer(placements(rules).length, placements(rules).lengths)
    return np.asarray(weights / ((weights @ same_length).clip(1e-300) @ same_length.T))


@lru_cache(maxsize=8)
def _at_random(rules: Rules) -> Floats:
    """The probability that a ship of its length lies on each placement, in a uniform fleet."""
    chances = exact_chances(View(rules))
    return _by_length(rules, np.ones(len(placements(rules))) if chances is None else chances + 1e-9)


class Hiders:
    """Every kind of hider, and the `prior` probability of each. The first kind has no habit."""

    def __init__(self, rules: Rules, fleets: Sequence[Layout]) -> None:
        self.rules, self.habits, usual = rules, dict[str, Habit](), _at_random(rules)
        chances, self.prior, self.names = usual[None], np.ones(1), [set[str]()]
        for group in _habits(rules, fleets):
            self.habits |= group
            weights, priors, names = [np.ones(len(usual))], [], [set[str]()]
            for name, (places, strengths) in group.items():
                for strength, prior in strengths:
                    weights.append(1 - strength + strength * _by_length(rules, usual * places) / usual)
                    priors.append(prior)
                    names.append({name} if places.any() else set())
            chances = (chances[:, None] * weights).reshape(-1, len(usual))
            self.prior = np.outer(self.prior, [1 - sum(priors), *priors]).ravel()
            self.names = [first | second for first, second in product(self.names, names)]
        self.chances = _by_length(rules, chances)
        """By hider and placement, the probability that a ship of that length is put there."""

    def log_likelihoods(self, ships: Iterable[Ship]) -> tuple[Floats, Flags]:
        """How likely each hider is to lay these ships one by one, and the placements left clear."""
        table = placements(self.rules)
        logs, clear = np.zeros(len(self.prior)), table.length > 0
        for at in sorted(map(table.index, ships)):
            room = self.chances @ (clear & (table.length == table.length[at]))
            logs += np.log(self.chances[:, at] / room)
            clear &= ~clashing(self.rules, at)
        return logs, clear

    def by_habit(self, belief: Floats) -> dict[str, float]:
        """The probability of each habit, the likeliest first."""
        totals = Counter[str]()
        for names, chance in zip(self.names, belief.tolist(), strict=True):
            totals.update(dict.fromkeys(sorted(names) or [NO_HABIT], chance))
        return dict(totals.most_common())

    def tally(self, name: str, ships: Sequence[Ship]) -> tuple[int, float]:
        """How many of these ships follow the habit, and how many would if they were placed at random."""
        table, follows = placements(self.rules), self.habits[name].places > 0
        usual = sum((self.chances[0] * follows)[table.of_length[ship.length]].sum() for ship in ships)
        return int(follows[list(map(table.index, ships))].sum()), float(usual)


def _bayes(prior: Floats, log_likelihoods: Floats) -> Floats:
    belief = prior * np.exp(log_likelihoods - log_likelihoods.max())
    return np.asarray(belief / belief.sum())


@lru_cache(maxsize=4)
def remembered(rules: Rules, fleets: tuple[Layout, ...]) -> tuple[Hiders, Floats]:
    """The kinds of hider, and the belief over them that these fleets leave before the next game."""
    hiders = Hiders(rules, ())
    belief = hiders.prior
    for seen, fleet in enumerate(fleets, start=1):
        belief = _bayes(belief, hiders.log_likelihoods(fleet)[0])
        belief = (1 - _CHANGE_OF_HABIT) * belief + _CHANGE_OF_HABIT * hiders.prior
        hiders = Hiders(rules, fleets[:seen])
    return hiders, belief


def read_hider(view: View, fleets: tuple[Layout, ...]) -> tuple[Floats, Floats]:
    """The belief after this game's shots, and the weight that it puts on each placement.

    Counting the layouts for every hider would be too slow, so the ships afloat are taken one at a time.
    """
    hiders, prior = remembered(view.rules, fleets)
    table, position = placements(view.rules), position_of(view)
    logs, clear = hiders.log_likelihoods(view.sunk)
    over_hits = position.over_hits.T
    same_length = np.equal.outer(table.length, table.lengths)
    # By hider and length: the probability of lying clear of the wrecks, and of having escaped every shot.
    room, escaped = (
        (hiders.chances @ (same_length & places[:, None])).clip(1e-30)
        for places in (clear, position.allowed & ~over_hits.any(axis=0))
    )
    logs += np.log(escaped / room) @ [position.lengths.count(length) for length in table.lengths]
    chances, counted_already = hiders.chances / escaped[:, same_length.argmax(axis=1)], np.zeros_like(clear)
    for over in over_hits:
        # A hit is new evidence only if it cannot be on the same ship as an earlier hit.
        if over.any() and not (over & counted_already).any():
            on_hit = chances @ over
            logs += np.log(on_hit)
            chances[:, over] /= on_hit[:, None]
        counted_already |= over
    belief = _bayes(prior, logs)
    # Weights that are far apart would swamp the exact count's own weights for the hits.
    return belief, (belief @ chances / chances[0]).clip(1e-3, 1e3)


def lessons_from(rules: Rules, fleets: tuple[Layout, ...]) -> tuple[str, ...]:
    """A sentence for each habit that these fleets make more likely than not."""
    (hiders, belief), ships = remembered(rules, fleets), [ship for fleet in fleets for ship in fleet]
    odds, lessons = hiders.by_habit(belief), []
    for name in (name for name in hiders.habits if odds.get(name, 0) > 0.5):
        count, usual = hiders.tally(name, ships)
        at_random = f" Placed at random, about {usual:.0f} would."
        if name == USED_BEFORE:  # The first ship in each place was no repeat.
            count, usual, at_random = count - int(np.count_nonzero(hiders.habits[name].places)), 0, ""
        if count > usual:
            seen = f"In your last {counted(len(fleets), 'fleet')}, {count} of your {len(ships)} ships"
            lessons.append(f"{seen} lay {name}.{at_random}")
    return tuple(lessons)


_GRID_BONUS = 0.2
# By the number of ships afloat, how much more a short ship matters: it is the one usually found last.
_SHORT_SHIP_POWER = {2: 2.0, 3: 1.75, 4: 0.6}
_CANDIDATES, _LONGEST_LOOK_AHEAD = 16, 60
STEPS = "learnt habits", "spread", "short ships", "grid", "look-ahead"


def aim_steps(view: View, chances: Floats) -> list[Floats]:
    """From the probability of a ship on each placement, score the squares after each of `STEPS`.

    The scores are in reading order, and a step may change nothing.
    """
    table, possible = placements(view.rules), chances > 0
    chances, lengths, under = chances[possible], table.length[possible], table.covers[possible]
    covers = (under & view.targets.ravel()).astype(np.float64)  # possible placements × squares
    probability = chances @ covers
    if view.hits:
        return [probability] * len(STEPS)
    # A salvo is spread by leaving out the placements that an aim would find, while any others are left.
    if (unaimed := ~under[:, indices(view.aimed, view.rules)].any(axis=1)).any():
        chances = chances * unaimed
    spread = chances @ covers
    if len(view.afloat) == 1:
        return [probability, spread, spread, spread, _looking_ahead(spread, chances, covers)]
    # The shortest ship keeps its full weight, so that scores stay comparable with probabilities.
    scores = (chances / (lengths / lengths.min()) ** _SHORT_SHIP_POWER.get(len(view.afloat), 0)) @ covers
    grids = deductions.search_grids(view, compress(all_squares(*view.rules.shape), scores))
    with_grid = scores.copy()
    with_grid[indices(set(chain(*grids)), view.rules)] *= 1 + _GRID_BONUS
    return [probability, spread, scores, with_grid, with_grid]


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
        return pick(self.heatmap(playable(view)).best, rng)

    @reported_as("bots.Expert.heatmap")
    def heatmap(self, view: View) -> ProbabilityMap:
        """Its chances, given what it has learnt. `best` is where it fires, which may not be the likeliest."""
        return _heatmap(checked_view(view), self.fleets_seen(view.rules))

    @reported_as("bots.Expert.belief")
    def belief(self, view: View) -> dict[str, float]:
        """The probability that the hider has each habit, the likeliest first. A hider may have two habits.

        >>> view = sb.View.from_marks(sb.SEA_BATTLE, sunk=["C1-G1", "A3-A6", "J4-J6", "D10-F10"])
        >>> list(sb.bots.Expert().belief(view))[:2]
        ['along the rim', 'no habit']
        """
        fleets = self.fleets_seen(checked_view(view).rules)
        return remembered(view.rules, fleets)[0].by_habit(read_hider(view, fleets)[0])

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
        return lessons_from(checked_rules(rules), self.fleets_seen(rules))

    def fleets_seen(self, rules: BoardRules) -> tuple[Layout, ...]:
        """The fleets that it remembers for this board and fleet, the oldest first."""
        return self._fleets.get(checked_board_rules(rules).layout_key, ())

    def __repr__(self) -> str:
        return "<Expert>"


@lru_cache(maxsize=512)
def _heatmap(view: View, fleets: tuple[Layout, ...]) -> ProbabilityMap:
    return aim_map(view, read_hider(view, fleets)[1])


def aim_map(view: View, weights: Floats) -> ProbabilityMap:
    """Aim against a hider with these weights. Where exact counting is over budget, use Hard's map."""
    if not view.afloat or (chances := exact_chances(view, weights)) is None:
        return replace(count_map(view), name="Expert's estimate")
    probability, *_, final = (scores.reshape(view.rules.shape) for scores in aim_steps(view, chances))
    probability.flags.writeable = False
    return ProbabilityMap(view, "Expert's odds", probability, top_squares(final, view.targets))
