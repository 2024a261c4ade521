"""Hard's tracker follows a fleet under two models, and trusts the one that has predicted better.

In one the opponent moves by habit, and in the other to get out from under the likeliest shots.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from seabattle.armada.odds.belief import LEAST_RATE, OPENING, Belief, ShipGeometry, ShotOutcomes, shape
from seabattle.armada.rules import POINTS, index_of
from seabattle.armada.view import Report, View, checked_view
from seabattle.sea.placements import Floats, Integers

History = tuple[Report, ...]
"""The reports of the side that shoots at the tracked fleet, less its orders, which add nothing."""

_seats_tracked: WeakValueDictionary[int, Report] = WeakValueDictionary()
"""The first report of each seat that has been tracked, for as long as its game exists."""


def about_enemy(view: View) -> History:
    _seats_tracked.update({id(first): first for first in checked_view(view).reports[:1]})
    return tuple(Report((), r.shots, r.pings, r.sunk, r.incoming, r.lost) for r in view.reports)


def given_away(view: View) -> History:
    return reversed_sides(about_enemy(view))


def reversed_sides(history: History) -> History:
    """What the same rounds told the other side, less its sonar, which this side never sees."""
    return tuple(Report((), r.incoming, (), r.lost, r.shots, r.sunk) for r in history)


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
        self.latest: dict[History, T] = {}
        self._lock = threading.RLock()

    def __call__(self, history: History) -> T:
        with self._lock:  # A bot and a map often ask together, and the second then waits for the first.
            known = next((n for n in range(len(history), 0, -1) if history[:n] in self.latest), 0)
            value = self.latest.get(history[:known]) or self._start()
            for rounds in range(known + 1, len(history) + 1):
                value = self._step(value, history[:rounds])
            self.latest.pop(history[:known], None)
            self.latest[history] = value
            while len(self.latest) > min(_SPARE + _FOR_EACH_SEAT * len(_seats_tracked), _MOST_KEPT):
                del self.latest[next(iter(self.latest))]
            return value


CALM, SHAVED, WOUNDED, JUST_HIT = MOODS = range(4)
# Before any evidence: the chance that a ship in each mood moves, and how many sightings that is worth.
USUAL_RATES = np.array([0.015, 0.03, 0.08, 0.55])
USUAL_WEIGHTS = np.array([8.0, 4.0, 2.0, 2.0])
# No stay is ever ruled out by a model.
_MOST_RATE = 0.95


@dataclass(frozen=True, eq=False)
class _ByHabit:
    """A ship moves at a rate that depends on its mood. The rates are learnt from the points not fired."""

    belief: Belief = OPENING
    latest: Report = field(default_factory=Report)
    moves: Floats = field(default_factory=lambda: USUAL_RATES * USUAL_WEIGHTS)
    chances_to_move: Floats = field(default_factory=lambda: USUAL_WEIGHTS)

    @cached_property
    def rates(self) -> Floats:
        return np.clip(self.moves / self.chances_to_move, LEAST_RATE, _MOST_RATE)

    def _moods(self, own: ShipGeometry) -> Integers:
        """The mood of a ship with each damage and placement, after the latest shots."""
        hit = own.covers[:, [index_of(s.square) for s in self.latest.shots if s.result == "hit"]].any(axis=1)
        shaved = own.beside[:, [index_of(s.square) for s in self.latest.shots]].any(axis=1)
        return np.where(own.damages > 0, np.where(hit, JUST_HIT, WOUNDED), np.where(shaved, SHAVED, CALM))

    def _slides(self, own: ShipGeometry) -> Floats:
        exits = own.exits(self.belief.wreckage)
        chances: Floats = self.rates[self._moods(own)] * (exits / np.maximum(exits.sum(axis=0), 1))[:, None]
        return chances

    @cached_property
    def coming(self) -> Belief:
        return self.belief.moved(self._slides)

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(self.coming)

    def after(self, evidence: Report) -> _ByHabit:
        """Share out the round's moves among the moods of the ships that were free to make them."""
        free_ships = np.zeros(len(MOODS))
        for kind in self.belief.ships:
            stayed, moved = self.belief.chances(kind)
            stayed[0] += moved[0]
            free_ships += np.bincount(self._moods(shape(kind.length)).ravel(), stayed.ravel(), len(MOODS))
        belief, expected = self.coming.after(evidence), self.rates * free_ships
        shares = np.minimum(belief.ships_moved * expected / max(expected.sum(), 1e-9), free_ships)
        return _ByHabit(belief, evidence, self.moves + shares, self.chances_to_move + free_ships)


_AIM_SHARPNESS = 4.0
_FEAR_OF_AIM, _FEAR_OF_EXPOSURE = 1.5, 0.5
# An evader gives up a shot to save about this much danger, give or take the spread.
EVASION_PRICE, EVASION_SPREAD = 0.62, 0.15
_EVADERS = 0.5
# An opponent may change its ways, as when the level is switched.
CHANGE_OF_WAYS = 0.01


@dataclass(frozen=True, eq=False)
class BasicTracker:
    by_habit: _ByHabit = field(default_factory=_ByHabit)
    without_sonar: _ByHabit | None = None
    """What the tracked side can tell that it has given away, once there has been a ping."""
    by_evasion: Belief = OPENING
    evades: float = _EVADERS
    """The chance that this opponent is an evader."""
    likelihood: float = 1
    """This is how likely the latest evidence was, before it was seen."""

    @property
    def exposed(self) -> Floats:
        """The chance of a fresh hit on each square, to a shooter with no sonar who expects mere habit."""
        return (self.without_sonar or self.by_habit).outcomes.hit

    @cached_property
    def danger(self) -> Floats:
        """What it costs the tracked side to leave a whole part of a ship on each square.

        Most of the cost is this round's shots, from an enemy who tends to fire at the likeliest squares.
        """
        aims = self.exposed**_AIM_SHARPNESS + 1e-300
        for _ in range(POINTS + 1):
            aims = np.minimum(aims * POINTS / aims.sum(), 1)
        return _FEAR_OF_AIM * aims + _FEAR_OF_EXPOSURE * self.exposed

    @cached_property
    def evading(self) -> Belief:
        """An evader's fleet after the coming round's moves."""
        return self.by_evasion.dodged(self.danger, EVASION_PRICE, EVASION_SPREAD, _MOST_RATE)

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return self.by_habit.outcomes.blended(ShotOutcomes(self.evading), self.evades)

    def after(self, evidence: Report) -> BasicTracker:
        by_habit, by_evasion, unheard = self.by_habit.after(evidence), self.evading.after(evidence), None
        if evidence.pings or self.without_sonar:
            unheard = (self.without_sonar or self.by_habit).after(replace(evidence, pings=()))
        evaded = self.evades * by_evasion.likelihood
        likelihood = evaded + (1 - self.evades) * by_habit.belief.likelihood
        evades = evaded / likelihood
        evades += CHANGE_OF_WAYS * (_EVADERS - evades)
        return BasicTracker(by_habit, unheard, by_evasion, evades, likelihood)


track_basic = TrackerCache(BasicTracker, lambda tracker, history: tracker.after(history[-1]))
