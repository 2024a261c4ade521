"""Follows a fleet under both models of how it moves, and trusts the one that has predicted better."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seabattle.armada.odds import manoeuvres
from seabattle.armada.odds.belief import Belief, blended, opening
from seabattle.armada.odds.evidence import Evidence, History
from seabattle.armada.odds.geometry import shape
from seabattle.armada.odds.manoeuvres import MOODS, Habits
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.sea.placements import Floats

_EVADERS = 0.5
# An opponent may change its ways, as when the level is switched.
_CHANGE_OF_WAYS = 0.01
_MOST_GAMES_CACHED = 8


@dataclass(frozen=True, eq=False)
class _ByHabit:
    belief: Belief
    habits: Habits
    latest: Evidence

    @cached_property
    def coming(self) -> Belief:
        rates, wreckage = self.habits.rates, self.belief.wreckage
        return self.belief.moved(
            lambda own: manoeuvres.by_habit(own, wreckage, rates[manoeuvres.moods(own, self.latest)])
        )

    def after(self, evidence: Evidence) -> _ByHabit:
        free_ships = np.zeros(len(MOODS))
        for kind in self.belief.ships:
            stayed, moved = self.belief.chances(kind)
            stayed[0] += moved[0]
            mood = manoeuvres.moods(shape(kind.length), self.latest)
            free_ships += np.bincount(mood.ravel(), stayed.ravel(), len(MOODS))
        belief = self.coming.after(evidence)
        return _ByHabit(belief, self.habits.after(free_ships, belief.ships_moved), evidence)


@dataclass(frozen=True, eq=False)
class Tracker:
    by_habit: _ByHabit
    without_sonar: _ByHabit
    """What the tracked side can tell that it has given away."""
    by_evasion: Belief
    evades: float
    """The chance that this opponent is an evader."""

    @cached_property
    def danger(self) -> Floats:
        """What the tracked side has to fear on each square."""
        return manoeuvres.danger(ShotOutcomes(self.without_sonar.coming).hit)

    @cached_property
    def _evading(self) -> Belief:
        wreckage = self.by_evasion.wreckage
        return self.by_evasion.moved(lambda own: manoeuvres.by_evasion(own, wreckage, self.danger))

    @property
    def now(self) -> Belief:
        return blended(self.by_habit.belief, self.by_evasion, self.evades)

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(blended(self.by_habit.coming, self._evading, self.evades))

    def after(self, evidence: Evidence) -> Tracker:
        by_habit = without_sonar = self.by_habit.after(evidence)
        if evidence.pings or self.without_sonar is not self.by_habit:
            without_sonar = self.without_sonar.after(evidence._replace(pings=()))
        by_evasion = self._evading.after(evidence)
        evaded = self.evades * by_evasion.likelihood
        evades = evaded / (evaded + (1 - self.evades) * by_habit.belief.likelihood)
        return Tracker(by_habit, without_sonar, by_evasion, evades + _CHANGE_OF_WAYS * (_EVADERS - evades))


_latest: dict[History, Tracker] = {}
_lock = threading.Lock()


def track(history: History) -> Tracker:
    """The latest tracker of each game in play is kept, so a game pays for one round at a time."""
    with _lock:
        known = next((n for n in range(len(history), 0, -1) if history[:n] in _latest), 0)
        tracker = _latest.pop(history[:known], None)
    if tracker is None:
        start = _ByHabit(opening(), Habits(), Evidence())
        tracker = Tracker(start, start, start.belief, _EVADERS)
    for evidence in history[known:]:
        tracker = tracker.after(evidence)
    with _lock:
        _latest[history] = tracker
        if len(_latest) > _MOST_GAMES_CACHED:
            del _latest[next(iter(_latest))]
    return tracker
