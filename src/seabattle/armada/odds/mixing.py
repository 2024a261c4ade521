"""The third model of an opponent: it expects to be read, and mixes its dodges and its shots, as Expert does.

A dodge depends on where the shots will fall, and the shots depend on the dodges. `threat` finds where the
two settle: a logit equilibrium of one round. It needs only what both have seen, so Expert and the forecast
reach the same answer, and knowing that answer gains an opponent little.
"""

from typing import NamedTuple

import numpy as np

from seabattle.armada.odds.basic_tracker import BasicTracker, dodges_by_gain
from seabattle.armada.odds.belief import ECHO, SQUARES, Belief, ShipGeometry, ShotOutcomes, shape
from seabattle.armada.rules import POINTS
from seabattle.sea.placements import Floats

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
_MOST_RATE = 0.98


class Threat(NamedTuple):
    """What a fleet has to fear in the coming round. Arrays end in a number for each square."""

    shooters: Floats
    """The probability that the enemy is each kind of shooter."""
    maps: Floats
    """For each kind, the probability of a fresh hit as it sees it."""
    aims_by_kind: Floats
    shot_worths: Floats
    """What a shot is worth to a shooter like Expert."""
    price: float
    """What the fleet gives up for a move: its own last shot, and the premium."""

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


def threat(
    belief: Belief, mixes: float, shooters: Floats, basic: BasicTracker, opposite: BasicTracker
) -> Threat:
    """`belief` is of a fleet that mixes, and the shooter takes this one to mix with probability `mixes`.

    `basic` is Hard's tracker of the same fleet, and `opposite` is Hard's tracker of the shooter's fleet.
    """
    price, unread = _last_shot(opposite.outcomes) + dodge_premium(shooters), basic.outcomes
    fleet, shots = _Dodgers(belief, price), max(POINTS - opposite.expected_dodges, 1)

    def aiming(worths: Floats, spread: float) -> Floats:
        return shot_chances(np.where(unread.open, worths, -1) / spread, shots)

    def settled(start: Threat, bits: Floats, steps: int) -> Threat:
        learnt = HITS_PER_BIT * bits
        overlap = _OVERLAP * repeated(learnt)
        now = Threat(shooters, start.maps.copy(), start.aims_by_kind.copy(), start.shot_worths.copy(), price)
        # These change in place, and so does `now`.
        read, aims, shot_worths = now.maps[LIKE_EXPERT], now.aims_by_kind[LIKE_EXPERT], now.shot_worths
        # Each side moves a little toward its answer to the other. Going all the way would go in circles.
        for _ in range(steps):
            hit = mixes * fleet.whole_parts(now.danger) + (1 - mixes) * unread.hit
            read += _STEP_SIZE * (hit - read)
            shot_worths += _STEP_SIZE * (hit + learnt - aims @ overlap - shot_worths)
            aims += _STEP_SIZE * (aiming(shot_worths, SHOT_SPREAD) - aims)
        return now

    shot_worths = unread.hit + _HARD_HITS_PER_BIT * unread.shot_bits
    aims = [
        aiming(basic.exposed, _HABIT_SPREAD),
        aiming(shot_worths, _HARD_SPREAD),
        aiming(shot_worths, _HABIT_SPREAD),
    ]
    guess = Threat(
        shooters, np.array([basic.exposed, unread.hit, unread.hit]), np.array(aims), shot_worths, price
    )
    # What a shot would learn depends on the dodges too, but is too slow to work out at every step.
    rough = settled(guess, unread.shot_bits, _ROUGH_STEPS)
    return settled(rough, unread.blended(ShotOutcomes(after_mixing(belief, rough)), mixes).shot_bits, _STEPS)


def dodge_premium(shooters: Floats) -> float:
    return DODGE_PREMIUM - UNREAD_BONUS * float(shooters[BY_HABIT])


def after_mixing(belief: Belief, threat: Threat) -> Belief:
    """A fleet that mixes, after the coming round's moves."""

    def moves(own: ShipGeometry) -> Floats:
        gains = (own.saved(threat.danger) - threat.price) / DODGE_SPREAD
        return dodges_by_gain(own, belief.wreckage, gains, _MOST_RATE)

    return belief.moved(moves)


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
        self._chances = _MOST_RATE * np.concatenate(chances)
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
