"""Hard's tracker follows a fleet under two models, and trusts the one that has predicted better.

In one the opponent moves by habit, and in the other to get out from under the likeliest shots. Each gives,
for one ship, the chance of each (direction, damage, placement) when it is free to move.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from seabattle.armada.odds.belief import (
    Belief,
    Evidence,
    History,
    ShipGeometry,
    ShotOutcomes,
    blended,
    index_of,
    opening,
    seats_tracked,
    shape,
)
from seabattle.armada.rules import POINTS
from seabattle.sea.placements import Flags, Floats, Integers

CALM, SHAVED, WOUNDED, JUST_HIT = MOODS = range(4)
# Before any evidence: the chance that a ship in each mood moves, and how many sightings that is worth.
USUAL_RATES = np.array([0.015, 0.03, 0.08, 0.55])
USUAL_WEIGHTS = np.array([8.0, 4.0, 2.0, 2.0])
# No move and no stay is ever ruled out by a model.
_LEAST_RATE, _MOST_RATE = 0.005, 0.95

_AIM_SHARPNESS = 4.0
_WEIGHT_OF_AIM, _WEIGHT_OF_EXPOSURE = 1.5, 0.5
# An evader gives up a shot to save about this much danger, give or take the spread.
EVASION_PRICE, EVASION_SPREAD = 0.62, 0.15


@dataclass(frozen=True, eq=False)
class MovingHabits:
    """How often this opponent moves a ship in each mood, learnt from the points not spent on shots."""

    moves: Floats = field(default_factory=lambda: USUAL_RATES * USUAL_WEIGHTS)
    chances_to_move: Floats = field(default_factory=lambda: USUAL_WEIGHTS)

    @property
    def rates(self) -> Floats:
        return np.clip(self.moves / self.chances_to_move, _LEAST_RATE, _MOST_RATE)

    def after(self, free_ships: Floats, moves: float) -> MovingHabits:
        """Share out a round's moves among the moods of the ships that were free to make them."""
        expected = self.rates * free_ships
        shares = np.minimum(moves * expected / max(expected.sum(), 1e-9), free_ships)
        return MovingHabits(self.moves + shares, self.chances_to_move + free_ships)


def moods(shape: ShipGeometry, latest: Evidence) -> Integers:
    """The mood of a ship with each damage and placement, after the latest shots."""
    hit = shape.covers[:, [index_of(s.square) for s in latest.shots if s.result == "hit"]].any(axis=1)
    shaved = shape.beside[:, [index_of(s.square) for s in latest.shots]].any(axis=1)
    return np.where(shape.damages > 0, np.where(hit, JUST_HIT, WOUNDED), np.where(shaved, SHAVED, CALM))


def moves_by_habit(shape: ShipGeometry, wreckage: Flags, rates: Floats) -> Floats:
    exits = shape.exits(wreckage)
    chances: Floats = rates * (exits / np.maximum(exits.sum(axis=0), 1))[:, None]
    return chances


def moves_by_evasion(shape: ShipGeometry, wreckage: Flags, danger: Floats) -> Floats:
    return dodges_by_gain(shape, wreckage, (shape.saved(danger) - EVASION_PRICE) / EVASION_SPREAD, _MOST_RATE)


def dodges_by_gain(shape: ShipGeometry, wreckage: Flags, gains: Floats, most_rate: float) -> Floats:
    """A softmax over staying, which gains nothing, and the slides that are open."""
    exits = shape.exits(wreckage)[:, None]
    urge = exits * np.exp(gains)
    chances: Floats = most_rate * urge / (1 + urge.sum(axis=0)) + _LEAST_RATE / len(exits) * exits
    return chances


def danger_of(exposed: Floats) -> Floats:
    """What it costs to leave a whole part of a ship on each square, given the enemy's chances there.

    Most of the cost is this round's shots, from an enemy who tends to fire at the likeliest squares.
    """
    aims = exposed**_AIM_SHARPNESS + 1e-300
    for _ in range(POINTS + 1):
        aims = np.minimum(aims * POINTS / aims.sum(), 1)
    return _WEIGHT_OF_AIM * aims + _WEIGHT_OF_EXPOSURE * exposed


T = TypeVar("T")
# A seat asks about the enemy, about itself, and about the enemy without sonar. A tracker is about 1 MB.
_SPARE, _FOR_EACH_SEAT, _MOST_KEPT = 8, 3, 128


class TrackerCache(Generic[T]):
    """This keeps each game's latest tracker, so that a game pays for one round at a time.

    It has room for the games that exist, and shrinks as they go.

    Call it with a history. `step` takes the tracker of a round earlier, and the history up to now.
    """

    def __init__(self, start: Callable[[], T], step: Callable[[T, History], T]) -> None:
        self._start, self._step = start, step
        self._latest: dict[History, T] = {}
        self._lock = threading.RLock()

    def __call__(self, history: History) -> T:
        with self._lock:  # A bot and a map often ask together, and the second then waits for the first.
            known = next((n for n in range(len(history), 0, -1) if history[:n] in self._latest), 0)
            value = self._latest.get(history[:known]) or self._start()
            for rounds in range(known + 1, len(history) + 1):
                value = self._step(value, history[:rounds])
            self._latest.pop(history[:known], None)
            self._latest[history] = value
            while len(self._latest) > min(_SPARE + _FOR_EACH_SEAT * len(seats_tracked), _MOST_KEPT):
                del self._latest[next(iter(self._latest))]
            return value

    def forget(self) -> None:
        """Empty the cache, as is needed once a model's settings have changed."""
        with self._lock:
            self._latest.clear()


_EVADERS = 0.5
# An opponent may change its ways, as when the level is switched.
CHANGE_OF_WAYS = 0.01


@dataclass(frozen=True, eq=False)
class _ByHabit:
    belief: Belief
    habits: MovingHabits
    latest: Evidence

    @cached_property
    def coming(self) -> Belief:
        rates, wreckage = self.habits.rates, self.belief.wreckage
        return self.belief.moved(lambda own: moves_by_habit(own, wreckage, rates[moods(own, self.latest)]))

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(self.coming)

    def after(self, evidence: Evidence) -> _ByHabit:
        free_ships = np.zeros(len(MOODS))
        for kind in self.belief.ships:
            stayed, moved = self.belief.chances(kind)
            stayed[0] += moved[0]
            mood = moods(shape(kind.length), self.latest)
            free_ships += np.bincount(mood.ravel(), stayed.ravel(), len(MOODS))
        belief = self.coming.after(evidence)
        return _ByHabit(belief, self.habits.after(free_ships, belief.ships_moved), evidence)


@dataclass(frozen=True, eq=False)
class BasicTracker:
    by_habit: _ByHabit
    without_sonar: _ByHabit
    """What the tracked side can tell that it has given away."""
    by_evasion: Belief
    evades: float
    """The chance that this opponent is an evader."""
    likelihood: float = 1
    """This is how likely the latest evidence was, before it was seen."""

    @cached_property
    def exposed(self) -> Floats:
        """The chance of a fresh hit on each square, to a shooter with no sonar who expects mere habit."""
        return self.without_sonar.outcomes.hit

    @cached_property
    def danger(self) -> Floats:
        """What the tracked side has to fear on each square."""
        return danger_of(self.exposed)

    @cached_property
    def _evading(self) -> Belief:
        wreckage = self.by_evasion.wreckage
        return self.by_evasion.moved(lambda own: moves_by_evasion(own, wreckage, self.danger))

    @property
    def expected_dodges(self) -> float:
        """How many ships an evader would move in the coming round."""
        return float(sum(self._evading.chances(kind)[1].sum() for kind in self._evading.ships))

    @property
    def now(self) -> Belief:
        return blended(self.by_habit.belief, self.by_evasion, self.evades)

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return self.by_habit.outcomes.blended(ShotOutcomes(self._evading), self.evades)

    def after(self, evidence: Evidence) -> BasicTracker:
        by_habit = without_sonar = self.by_habit.after(evidence)
        if evidence.pings or self.without_sonar is not self.by_habit:
            without_sonar = self.without_sonar.after(evidence._replace(pings=()))
        by_evasion = self._evading.after(evidence)
        evaded = self.evades * by_evasion.likelihood
        likelihood = evaded + (1 - self.evades) * by_habit.belief.likelihood
        evades = evaded / likelihood
        evades += CHANGE_OF_WAYS * (_EVADERS - evades)
        return BasicTracker(by_habit, without_sonar, by_evasion, evades, likelihood)


def _start() -> BasicTracker:
    start = _ByHabit(opening(), MovingHabits(), Evidence())
    return BasicTracker(start, start, start.belief, _EVADERS)


track_basic = TrackerCache(_start, lambda tracker, history: tracker.after(history[-1]))
