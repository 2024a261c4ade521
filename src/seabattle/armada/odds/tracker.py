"""The forecast says where a shot would do fresh damage in the coming round.

Its tracker, which Expert uses too, has Hard's two models of the opponent and a third that mixes.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seabattle.armada.odds import mixing
from seabattle.armada.odds.basic_tracker import CHANGE_OF_WAYS, BasicTracker, TrackerCache, track_basic
from seabattle.armada.odds.belief import (
    SQUARES,
    Belief,
    History,
    ShotOutcomes,
    about_enemy,
    blended,
    given_away,
    index_of,
    opening,
    reversed_sides,
)
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.sea.board import Square, Squares
from seabattle.sea.chart import Chart, PlottableMap, Shading
from seabattle.sea.errors import flag
from seabattle.sea.placements import Floats
from seabattle.sea.supervision import reported_as, stop_if_cancelled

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


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(PlottableMap):
    name: str
    chances: Floats
    """This rows × cols array has the probability of a fresh hit, which is zero on wrecks."""
    best: tuple[Square, ...]
    by_ship: Mapping[str, Floats]
    """The share of `chances` that falls on each ship afloat, by name."""
    _sea: Chart

    def __post_init__(self) -> None:
        vars(self)["best"] = Squares(self.best)

    def __repr__(self) -> str:
        return f"<{self.name}: best at {', '.join(map(str, self.best)) or 'no square'}>"

    def _chart(self) -> Chart:
        heat = Shading(self.chances, "probability of a fresh hit")
        return replace(self._sea, title=self.name, heat=heat, best=self.best)


@reported_as("armada.forecast")
def forecast(view: View, *, own: bool = False) -> Forecast:
    """The probability of a fresh hit on each square of Enemy waters, in the coming round.

    With `own`, it is what the enemy's shots have given away about this seat's fleet.

    >>> view = sb.Armada(seed=0).view
    >>> round(float(armada.forecast(view).chances.sum()))  # The enemy has 11 ship squares.
    11
    """
    if flag(own, "own"):
        return forecast_of("Given away", forecast_outcomes(given_away(view)), view._fleet_chart())
    return forecast_of("Forecast", forecast_outcomes(about_enemy(view)), view._chart())


def forecast_of(name: str, coming: ShotOutcomes, sea: Chart) -> Forecast:
    stop_if_cancelled()
    top = np.isclose(coming.hit, coming.hit.max(), rtol=1e-5) & (coming.hit > 0)
    best = tuple(SQUARES[index] for index in np.flatnonzero(top))
    by_ship = {ship: own.reshape(RULES.shape).copy() for ship, own in coming.hit_by_ship.items()}
    return Forecast(name, coming.hit.reshape(RULES.shape).copy(), best, by_ship, sea)
