"""The third model of how an opponent moves: it expects to be read, and mixes its dodges, as Expert does.

A dodge depends on where the shots will fall, and a reader's shots depend on the dodges. `threat` finds where
the two settle. It needs only what both sides have seen, so Expert and the forecast reach the same answer.
"""

from typing import NamedTuple

import numpy as np

from seabattle.armada.odds.belief import Belief
from seabattle.armada.odds.geometry import SQUARES, Shape, shape
from seabattle.armada.rules import POINTS
from seabattle.sea.placements import Flags, Floats

# What a whole part of a ship loses by a shot that falls on it, and by lying where the enemy suspects it.
WEIGHT_OF_AIM, WEIGHT_OF_EXPOSURE = 1.5, 0.5
# A mixer gives up a shot to save about this much danger, give or take the spread.
PRICE, SPREAD = 0.62, 0.12
# Shooters go by habit alone, or by Hard's tracker, or they read the mixing itself.
USUAL_SHOOTERS = np.array([0.25, 0.25, 0.5])

_AIM_SHARPNESS = 5
_STRAY_SHOTS = 0.2
_CHANGE_OF_AIM = 0.04
_STEPS = 30
_WORTH_SOLVING = 0.003
_LEAST_RATE, _MOST_RATE = 0.005, 0.98


class Threat(NamedTuple):
    """What a fleet has to fear in the coming round. Arrays end in a number for each square."""

    shooters: Floats
    """The chance that the enemy is each kind of shooter."""
    maps: Floats
    """For each kind, its chance of a fresh hit as it sees it."""

    @property
    def aims(self) -> Floats:
        """The chance of a shot."""
        return self.shooters @ _aims(self.maps)

    @property
    def exposure(self) -> Floats:
        return self.shooters @ self.maps

    @property
    def danger(self) -> Floats:
        return WEIGHT_OF_AIM * self.aims + WEIGHT_OF_EXPOSURE * self.exposure

    def shooters_after(self, fired_at: list[int]) -> Floats:
        """Trust the kinds of shooter that would have fired at these squares."""
        chances = (1 - _STRAY_SHOTS) * _aims(self.maps)[:, fired_at] / POINTS + _STRAY_SHOTS / len(SQUARES)
        shooters = self.shooters * chances.prod(axis=1)
        after: Floats = (1 - _CHANGE_OF_AIM) * shooters / shooters.sum() + _CHANGE_OF_AIM * USUAL_SHOOTERS
        return after


def threat(belief: Belief, shooters: Floats, unread: Floats) -> Threat:
    """`unread` holds the maps of the shooters who do not read the mixing: 2 × squares."""
    still, chances, parts, allowed = _options(belief)
    known = shooters[:-1] @ (WEIGHT_OF_AIM * _aims(unread) + WEIGHT_OF_EXPOSURE * unread)
    flat = parts.reshape(-1, len(SQUARES))
    # Staying is the first option, and costs no point.
    allowed[1:] *= np.exp(-PRICE / SPREAD)
    read = unread[0]
    for step in range(_STEPS):
        danger = known + shooters[-1] * (WEIGHT_OF_AIM * _aims(read) + WEIGHT_OF_EXPOSURE * read)
        urge = allowed * np.exp(flat @ (danger / -SPREAD)).reshape(allowed.shape)
        # Each side answers the other's average so far. Answering only the latest would go round in circles.
        answer = still + (urge * (chances / urge.sum(axis=0))).ravel() @ flat
        read = read + (answer - read) / (step + 2)
    return Threat(shooters, np.vstack([unread, read]))


def by_mixing(own: Shape, wreckage: Flags, danger: Floats) -> Floats:
    """For a ship that is free to move, the chance of each (direction, damage, placement)."""
    exits = own.exits(wreckage)[:, None]
    urge = exits * np.exp((own.saved(danger) - PRICE) / SPREAD)
    chances: Floats = _MOST_RATE * urge / (1 + urge.sum(axis=0)) + _LEAST_RATE / len(exits) * exits
    return chances


def _options(belief: Belief) -> tuple[Floats, Floats, Floats, Floats]:
    """The likely states that are free to move, each with five options: to stay, and the four slides.

    Gives the whole parts that all other states leave on each square, then the chance of each state, its
    whole parts (options × states × squares), and 1 for the options that are open (options × states).
    """
    still = np.zeros(len(SQUARES))
    chances, parts, allowed = [], [], []
    for kind in belief.ships:
        own = shape(kind.length)
        free, stuck = belief.chances(kind)  # Each is damage × placement.
        free[0], stuck[0] = free[0] + stuck[0], 0
        likely = free > _WORTH_SOLVING
        still += np.tensordot(stuck + free * ~likely, own.unburnt, 2)
        damages, places = np.nonzero(likely)
        chances.append(free[likely])
        parts.append(own.unburnt[damages, np.vstack([places, own.destinations[:, places]])])
        allowed.append(np.vstack([np.ones(len(places)), own.exits(belief.wreckage)[:, places]]))
    if not chances:
        return still, np.zeros(0), np.zeros((1, 0, len(SQUARES))), np.zeros((1, 0))
    return still, np.concatenate(chances), np.concatenate(parts, axis=1), np.hstack(allowed)


def _aims(maps: Floats) -> Floats:
    """The chance of a shot on each square, from a shooter who tends to fire at the likeliest."""
    aims: Floats = maps**_AIM_SHARPNESS + 1e-300
    for _ in range(POINTS + 1):
        aims *= POINTS / aims.sum(axis=-1, keepdims=True)
        if aims.max() <= 1:
            break
        aims = np.minimum(aims, 1)  # A square takes one shot a round.
    return aims
