"""The tracker behind the forecast and Expert: Hard's two models of the opponent, and one that mixes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from seabattle.armada.odds import mixing
from seabattle.armada.odds.basic_tracker import CHANGE_OF_WAYS, BasicTracker, track_basic
from seabattle.armada.odds.belief import Belief, blended, opening
from seabattle.armada.odds.evidence import History, reversed_sides
from seabattle.armada.odds.geometry import index_of
from seabattle.armada.odds.recall import TrackerCache
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.sea.placements import Floats

_MIXERS = 1 / 3


@dataclass(frozen=True, eq=False)
class Tracker:
    basic: BasicTracker
    opposite: BasicTracker
    """The tracked side's own tracker, as far as both sides can know it."""
    by_mixing: Belief
    mixes: float
    """The chance that this opponent is a mixer."""
    shooters: Floats
    """What the tracked side makes of the shots fired at it: see `mixing.Threat`."""
    without_sonar: Tracker | None = None
    """What the tracked side can tell that it has given away, once there has been a ping."""

    @property
    def _mixes_warily(self) -> float:
        """What Expert takes `mixes` to be."""
        return _with_odds_times(mixing.WARINESS, self.mixes)

    @cached_property
    def threat(self) -> mixing.Threat:
        """What the tracked side has to fear."""
        if self.without_sonar:
            return self.without_sonar.threat
        return mixing.threat(self.by_mixing, self._mixes_warily, self.shooters, self.basic, self.opposite)

    @cached_property
    def mixer_coming(self) -> Belief:
        """A mixer's fleet after the coming round's moves."""
        return mixing.after_mixing(self.by_mixing, self.threat)

    @property
    def now(self) -> Belief:
        return blended(self.basic.now, self.by_mixing, self.mixes)

    @cached_property
    def mixer_outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(self.mixer_coming)

    @cached_property
    def wary_outcomes(self) -> ShotOutcomes:
        """What Expert aims by."""
        return self.basic.outcomes.blended(self.mixer_outcomes, self._mixes_warily)


def _start() -> Tracker:
    return Tracker(track_basic(()), track_basic(()), opening(), _MIXERS, mixing.USUAL_SHOOTERS)


def _step(before: Tracker, history: History) -> Tracker:
    latest, basic = history[-1], track_basic(history)
    by_mixing = before.mixer_coming.after(latest)
    mixed = before.mixes * by_mixing.likelihood
    mixes = mixed / (mixed + (1 - before.mixes) * basic.likelihood)
    shooters = before.threat.shooters_after([index_of(shot.square) for shot in latest.shots])
    unheard = tuple(evidence._replace(pings=()) for evidence in history)
    without_sonar = None if unheard == history else track(unheard)
    mixes += CHANGE_OF_WAYS * (_MIXERS - mixes)
    return Tracker(basic, track_basic(reversed_sides(history)), by_mixing, mixes, shooters, without_sonar)


track: TrackerCache[Tracker] = TrackerCache(_start, _step)


def forecast_outcomes(history: History) -> ShotOutcomes:
    """The forecast. A side that aims as Expert does is the likelier to dodge as Expert does."""
    tracker, shooters = track(history), track(reversed_sides(history)).shooters
    now, at_first = shooters[mixing.LIKE_EXPERT], mixing.USUAL_SHOOTERS[mixing.LIKE_EXPERT]
    evidence = (now / (1 - now)) / (at_first / (1 - at_first))
    return tracker.basic.outcomes.blended(tracker.mixer_outcomes, _with_odds_times(evidence, tracker.mixes))


def _with_odds_times(factor: float, probability: float) -> float:
    return factor * probability / (factor * probability + 1 - probability)
