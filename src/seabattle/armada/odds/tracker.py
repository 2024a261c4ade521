"""The tracker behind the forecast and Expert: Hard's two models of the opponent, and one that mixes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seabattle.armada.odds import mixing
from seabattle.armada.odds.basic_tracker import CHANGE_OF_WAYS, BasicTracker, track_basic
from seabattle.armada.odds.belief import Belief, blended, opening
from seabattle.armada.odds.evidence import History
from seabattle.armada.odds.geometry import index_of
from seabattle.armada.odds.recall import Recall
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.sea.placements import Floats

_MIXERS = 1 / 3


@dataclass(frozen=True, eq=False)
class Tracker:
    basic: BasicTracker
    by_mixing: Belief
    mixes: float
    """The chance that this opponent is a mixer."""
    shooters: Floats
    """What the tracked side makes of the shots fired at it: see `mixing.Threat`."""
    without_sonar: Tracker | None = None
    """What the tracked side can tell that it has given away, once there has been a ping."""

    @cached_property
    def threat(self) -> mixing.Threat:
        """What the tracked side has to fear."""
        if self.without_sonar:
            return self.without_sonar.threat
        unread = np.array([self.basic.exposed, self.basic.outcomes.hit])
        return mixing.threat(self.by_mixing, self.shooters, unread)

    @property
    def danger(self) -> Floats:
        """What it costs the tracked side to leave a whole part of a ship on each square."""
        return self.threat.danger

    @cached_property
    def mixer_coming(self) -> Belief:
        """A mixer's fleet after the coming round's moves."""
        wreckage, danger = self.by_mixing.wreckage, self.danger
        return self.by_mixing.moved(lambda own: mixing.by_mixing(own, wreckage, danger))

    @property
    def now(self) -> Belief:
        return blended(self.basic.now, self.by_mixing, self.mixes)

    @cached_property
    def outcomes(self) -> ShotOutcomes:
        return self.basic.outcomes.blended(ShotOutcomes(self.mixer_coming), self.mixes)


def _start() -> Tracker:
    return Tracker(track_basic(()), opening(), _MIXERS, mixing.USUAL_SHOOTERS)


def _step(before: Tracker, history: History) -> Tracker:
    latest, basic = history[-1], track_basic(history)
    by_mixing = before.mixer_coming.after(latest)
    mixed = before.mixes * by_mixing.likelihood
    mixes = mixed / (mixed + (1 - before.mixes) * basic.likelihood)
    shooters = before.threat.shooters_after([index_of(shot.square) for shot in latest.shots])
    unheard = tuple(evidence._replace(pings=()) for evidence in history)
    without_sonar = None if unheard == history else track(unheard)
    return Tracker(basic, by_mixing, mixes + CHANGE_OF_WAYS * (_MIXERS - mixes), shooters, without_sonar)


track: Recall[Tracker] = Recall(_start, _step)
