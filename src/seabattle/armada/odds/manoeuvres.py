"""Two models of how an opponent moves: by habit, or to get out from under the likeliest shots.

Each gives, for one ship, the chance of each (direction, damage, placement) when it is free to move.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from seabattle.armada.odds.evidence import Evidence
from seabattle.armada.odds.geometry import ShipGeometry, index_of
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
