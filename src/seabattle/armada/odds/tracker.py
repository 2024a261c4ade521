"""Trackers follow a fleet under models of the opponent, and trust the one that has predicted best.

Hard's `BasicTracker` has two models: the opponent moves by habit, or to get out from under the likeliest
shots. `Tracker`, which gives the forecast and which Expert uses, adds an opponent who expects to be read and
mixes its dodges and its shots. A dodge depends on where the shots will fall, and the shots depend on the
dodges. `Threat` finds where the two settle: a logit equilibrium of one round. It needs only what both have
seen, so Expert and the forecast reach the same answer, and knowing that answer gains an opponent little.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from seabattle.armada.odds.belief import ECHO, LEAST_RATE, OPENING, Belief, ShipGeometry, ShotOutcomes, shape
from seabattle.armada.rules import POINTS, RULES, SQUARES, index_of
from seabattle.armada.view import Report, View, checked_view
from seabattle.sea.board import Floats, Integers, ShipKind, Squares
from seabattle.sea.chart import Chart, PlottableMap, Shading
from seabattle.sea.errors import flag
from seabattle.sea.supervision import reported_as, stop_if_cancelled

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


# Expert's settings, in hits. `tools/tune_admiral.py` tries others in play.
# What a whole part of a ship loses by a shot that falls on it, and by lying where the enemy suspects it.
WEIGHT_OF_AIM, WEIGHT_OF_EXPOSURE = 1.3, 0.4
# A dodge costs a shot and this much more, since it tells the enemy that a ship moved, and may leave it stuck.
DODGE_PREMIUM = 0.3
# Against an enemy that does not read dodges, a dodge also throws off its later shots.
UNREAD_BONUS = 0.27
HITS_PER_BIT, HITS_PER_SONAR_BIT = 0.25, 0.31
# A dodge or a shot that is worth this much less than another is chosen 2.7 times less often.
DODGE_SPREAD, SHOT_SPREAD = 0.11, 0.024
# The odds that the enemy mixes are multiplied by this. Wrongly ruling it out is much the dearer mistake.
WARINESS = 20.0

# The kinds of shooter. Only the last reads the mixing, so only its shots depend on the dodges.
BY_HABIT, LIKE_HARD, LIKE_EXPERT = range(3)
USUAL_SHOOTERS = np.array([0.15, 0.01, 0.84])
_HABIT_SPREAD, _HARD_SPREAD, _HARD_HITS_PER_BIT = 0.05, 0.03, 0.25
_STRAY_SHOTS = 0.2
_CHANGE_OF_AIM = 0.03
# Shots that are drawn apart repeat only about this share of what independent ones would.
_OVERLAP = 0.8

_ROUGH_STEPS, _STEPS, _STEP_SIZE = 18, 42, 0.09
_CERTAIN = np.arange(POINTS)
_WORTH_SOLVING = 0.003
_MOST_MIXING = 0.98
_MIXERS = 1 / 3


class Threat:
    """What a tracked fleet has to fear in the coming round. Arrays end in a number for each square."""

    def __init__(self, known: Tracker) -> None:
        self.shooters = known.shooters
        self.price = _last_shot(known.opposite.outcomes) + known.dodge_premium
        """What the fleet gives up for a move: its own last shot, and the premium."""
        unread, exposed, evading = known.basic.outcomes, known.basic.exposed, known.opposite.evading
        shots = max(POINTS - float(sum(evading.chances(kind)[1].sum() for kind in evading.ships)), 1)
        fleet, mixes = _Dodgers(known.by_mixing, self.price), _with_odds_times(WARINESS, known.mixes)

        def aiming(worths: Floats, spread: float) -> Floats:
            return shot_chances(np.where(unread.open, worths, -1) / spread, shots)

        def settle(bits: Floats, steps: int) -> None:
            """Each side moves a little toward its answer to the other. All the way would go in circles."""
            learnt = HITS_PER_BIT * bits
            overlap = _OVERLAP * repeated(learnt)
            read, aims = self.maps[LIKE_EXPERT], self.aims_by_kind[LIKE_EXPERT]  # These change in place.
            for _ in range(steps):
                hit = mixes * fleet.whole_parts(self.danger) + (1 - mixes) * unread.hit
                read += _STEP_SIZE * (hit - read)
                self.shot_worths += _STEP_SIZE * (hit + learnt - aims @ overlap - self.shot_worths)
                aims += _STEP_SIZE * (aiming(self.shot_worths, SHOT_SPREAD) - aims)

        self.maps: Floats = np.array([exposed, unread.hit, unread.hit])
        """For each kind of shooter, the probability of a fresh hit as it sees it."""
        self.shot_worths: Floats = unread.hit + _HARD_HITS_PER_BIT * unread.shot_bits
        """What a shot is worth to a shooter like Expert. It starts from Hard's opinion."""
        by_worth = [aiming(self.shot_worths, spread) for spread in (_HARD_SPREAD, _HABIT_SPREAD)]
        self.aims_by_kind: Floats = np.array([aiming(exposed, _HABIT_SPREAD), *by_worth])
        # What a shot would learn depends on the dodges too, but is too slow to work out at every step.
        settle(unread.shot_bits, _ROUGH_STEPS)
        settle(unread.blended(ShotOutcomes(self.answer(known.by_mixing)), mixes).shot_bits, _STEPS)

    def answer(self, mixer: Belief) -> Belief:
        """A fleet that mixes, after the coming round's moves."""
        return mixer.dodged(self.danger, self.price, DODGE_SPREAD, _MOST_MIXING)

    @property
    def aims(self) -> Floats:
        """The probability of a shot."""
        return self.shooters @ self.aims_by_kind

    @property
    def exposure(self) -> Floats:
        return self.shooters @ self.maps

    @property
    def danger(self) -> Floats:
        return WEIGHT_OF_AIM * self.aims + WEIGHT_OF_EXPOSURE * self.exposure

    def shooters_after(self, fired_at: list[int]) -> Floats:
        """Trust the kinds of shooter that would have fired at these squares."""
        shares = self.aims_by_kind[:, fired_at] / self.aims_by_kind.sum(axis=1, keepdims=True)
        shooters = self.shooters * ((1 - _STRAY_SHOTS) * shares + _STRAY_SHOTS / len(SQUARES)).prod(axis=1)
        after: Floats = (1 - _CHANGE_OF_AIM) * shooters / shooters.sum() + _CHANGE_OF_AIM * USUAL_SHOOTERS
        return after


@dataclass(frozen=True, eq=False)
class Tracker:
    basic: BasicTracker = field(default_factory=lambda: track_basic(()))
    opposite: BasicTracker = field(default_factory=lambda: track_basic(()))
    """The tracked side's own tracker, as far as both sides can know it."""
    by_mixing: Belief = OPENING
    mixes: float = _MIXERS
    """The chance that this opponent is a mixer."""
    shooters: Floats = field(default_factory=lambda: USUAL_SHOOTERS)
    """The probability that the enemy is each kind of shooter, as the tracked side judges by its shots."""
    without_sonar: Tracker | None = None
    """What the tracked side can tell that it has given away, once there has been a ping."""

    def after(self, history: History) -> Tracker:
        """The tracker for a history that is one round longer."""
        latest, basic = history[-1], track_basic(history)
        by_mixing = self._mixing.after(latest)
        mixed = self.mixes * by_mixing.likelihood
        mixes = mixed / (mixed + (1 - self.mixes) * basic.likelihood)
        mixes += CHANGE_OF_WAYS * (_MIXERS - mixes)
        shooters = self.threat.shooters_after([index_of(shot.square) for shot in latest.shots])
        unheard = track(tuple(replace(each, pings=()) for each in history)) if basic.without_sonar else None
        return Tracker(basic, track_basic(reversed_sides(history)), by_mixing, mixes, shooters, unheard)

    def chances(self, kind: ShipKind) -> Floats:
        """One ship's (moved, damage, placement) before the coming round's moves, over all three models."""
        evades = self.basic.evades
        unread = (1 - evades) * self.basic.by_habit.belief.chances(kind)
        unread += evades * self.basic.by_evasion.chances(kind)
        return (1 - self.mixes) * unread + self.mixes * self.by_mixing.chances(kind)

    @property
    def dodge_premium(self) -> float:
        return DODGE_PREMIUM - UNREAD_BONUS * float(self.shooters[BY_HABIT])

    @cached_property
    def threat(self) -> Threat:
        return self.without_sonar.threat if self.without_sonar else Threat(self)

    @cached_property
    def _mixing(self) -> Belief:
        return self.threat.answer(self.by_mixing)

    @cached_property
    def mixer_outcomes(self) -> ShotOutcomes:
        return ShotOutcomes(self._mixing)

    @cached_property
    def wary_outcomes(self) -> ShotOutcomes:
        """What Expert aims by."""
        return self.basic.outcomes.blended(self.mixer_outcomes, _with_odds_times(WARINESS, self.mixes))


track: TrackerCache[Tracker] = TrackerCache(Tracker, Tracker.after)


def _with_odds_times(factor: float, probability: float) -> float:
    return factor * probability / (factor * probability + 1 - probability)


def shot_chances(logits: Floats, shots: float) -> Floats:
    """The probability of a shot on each square: a softmax that adds up to `shots`, with none above 1."""
    weights = np.exp(logits - logits.max())
    # With the best k squares certain, the rest share `shots` - k. The right k gives the largest scale.
    rests = np.sort(weights).cumsum()[: -POINTS - 1 : -1]
    chances: Floats = np.minimum(weights * ((shots - _CERTAIN) / rests).max(), 1)
    return chances


def repeated(learnt: Floats) -> Floats:
    """What two shots lose by asking the same question, given what each would learn: squares × squares."""
    loss: Floats = ECHO * np.minimum.outer(learnt, learnt)
    np.fill_diagonal(loss, 0)
    return loss


def _last_shot(enemy: ShotOutcomes) -> float:
    """The worth of the third of the three best shots."""
    learnt = HITS_PER_BIT * enemy.shot_bits
    worths, loss = enemy.hit + learnt, repeated(learnt)
    for _ in range(POINTS - 1):
        best = np.argmax(worths)
        worths -= loss[best]
        worths[best] = 0
    return float(worths.max())


class _Dodgers:
    """The likely states of a fleet's ships that are free to move. Each may stay, or slide in four ways."""

    def __init__(self, belief: Belief, price: float) -> None:
        self._staying = np.zeros(len(SQUARES))
        chances, changes, exits = [np.zeros(0)], [np.zeros((4, 0, len(SQUARES)))], [np.zeros((4, 0))]
        for kind in belief.ships:
            own = shape(kind.length)
            free, stuck = belief.chances(kind)  # Each is damage × placement.
            self._staying += np.tensordot(free + stuck, own.unburnt, 2)
            free[0] += stuck[0]
            damages, places = np.nonzero(free > _WORTH_SOLVING)
            chances.append(free[damages, places])
            changes.append(own.unburnt[damages, own.destinations[:, places]] - own.unburnt[damages, places])
            exits.append(own.exits(belief.wreckage)[:, places])
        self._chances = _MOST_MIXING * np.concatenate(chances)
        # What each slide does to the whole parts: (directions × states) × squares, in float32 for speed.
        self._changes = np.concatenate(changes, axis=1, dtype=np.float32).reshape(-1, len(SQUARES))
        self._reluctance = np.hstack(exits) * np.exp(-price / DODGE_SPREAD)

    def whole_parts(self, danger: Floats) -> Floats:
        """The expected whole parts on each square, once the fleet has answered this danger."""
        saved = self._changes @ (danger / -DODGE_SPREAD).astype(np.float32)
        urge = self._reluctance * np.exp(saved, dtype=np.float64).reshape(self._reluctance.shape)
        slid = urge * (self._chances / (1 + urge.sum(axis=0)))
        # Float32 is very slow with numbers that are almost zero.
        parts: Floats = self._staying + (slid.ravel() + 1e-12).astype(np.float32) @ self._changes
        return parts


def forecast_outcomes(history: History) -> ShotOutcomes:
    """The forecast. A side that aims as Expert does is the likelier to dodge as Expert does."""
    tracker, shooters = track(history), track(reversed_sides(history)).shooters
    now, at_first = shooters[LIKE_EXPERT], USUAL_SHOOTERS[LIKE_EXPERT]
    evidence = (now / (1 - now)) / (at_first / (1 - at_first))
    return tracker.basic.outcomes.blended(tracker.mixer_outcomes, _with_odds_times(evidence, tracker.mixes))


class Forecast(PlottableMap):
    """What `forecast` returns: a map of the coming round, with the squares tied at the top as `best`."""

    def __init__(self, name: str, coming: ShotOutcomes, sea: Chart) -> None:
        stop_if_cancelled()
        self.name, self._sea = name, sea
        self.chances: Floats = coming.hit.reshape(RULES.shape).copy()
        """This rows × cols array has the probability of a fresh hit, which is zero on wrecks."""
        self.by_ship = {ship: own.reshape(RULES.shape).copy() for ship, own in coming.hit_by_ship.items()}
        """The share of `chances` that falls on each ship afloat, by name."""
        top = np.isclose(coming.hit, coming.hit.max(), rtol=1e-5) & (coming.hit > 0)
        self.best = Squares(SQUARES[index] for index in np.flatnonzero(top))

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
        return Forecast("Given away", forecast_outcomes(given_away(view)), view._fleet_chart())
    return Forecast("Forecast", forecast_outcomes(about_enemy(view)), view._chart())
