"""Hard's tracker: follows a fleet by habit and by evasion, and trusts the model that has predicted better."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seabattle.armada.odds import manoeuvres
from seabattle.armada.odds.belief import Belief, blended, opening
from seabattle.armada.odds.evidence import Evidence
from seabattle.armada.odds.geometry import shape
from seabattle.armada.odds.manoeuvres import MOODS, MovingHabits
from seabattle.armada.odds.recall import TrackerCache
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.sea.placements import Floats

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
        return self.belief.moved(
            lambda own: manoeuvres.moves_by_habit(own, wreckage, rates[manoeuvres.moods(own, self.latest)])
        )

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(self.coming)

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
class BasicTracker:
    by_habit: _ByHabit
    without_sonar: _ByHabit
    """What the tracked side can tell that it has given away."""
    by_evasion: Belief
    evades: float
    """The chance that this opponent is an evader."""
    likelihood: float = 1
    """Of the latest evidence, before it was seen."""

    @cached_property
    def exposed(self) -> Floats:
        """The chance of a fresh hit on each square, to a shooter with no sonar who expects mere habit."""
        return self.without_sonar.outcomes.hit

    @cached_property
    def danger(self) -> Floats:
        """What the tracked side has to fear on each square."""
        return manoeuvres.danger_of(self.exposed)

    @cached_property
    def _evading(self) -> Belief:
        wreckage = self.by_evasion.wreckage
        return self.by_evasion.moved(lambda own: manoeuvres.moves_by_evasion(own, wreckage, self.danger))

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
