"""The plain tracker: a yardstick for the admirals that shares no code with the product's belief."""

import itertools
from functools import lru_cache

import numpy as np

from seabattle import armada
from tests.support.oracles import lines

STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)
DODGE_RATE, DRIFT_RATE = 0.3, 0.05


class Hull:
    def __init__(self, length):
        places = [sorted(line) for line in lines(8, 8, length)]
        self.index = {tuple(place): number for number, place in enumerate(places)}
        self.bit = np.zeros((len(places), 8, 8), dtype=int)
        self.beside = np.zeros((len(places), 8, 8), dtype=bool)
        self.slide = np.zeros((len(places), len(places)))
        for number, place in enumerate(places):
            for part, (row, column) in enumerate(place):
                self.bit[number, row, column] = 1 << part
            for down, right in STEPS:
                moved = tuple((row + down, column + right) for row, column in place)
                for square in moved:
                    if min(square) >= 0 and max(square) < 8:
                        self.beside[number][square] = True
                if moved in self.index:
                    self.slide[number, self.index[moved]] = 1
        self.slide /= self.slide.sum(axis=1, keepdims=True)
        self.masks = np.arange(1 << length)[:, None]
        self.fresh = ((self.bit > 0) & (self.masks[:, :, None, None] & self.bit == 0)).astype(float)


HULLS = {name: Hull(length) for name, length in armada.RULES.fleet}


def drifted(reports):
    hits = [shot.square for report in reports[-1:] for shot in report.shots if shot.result == "hit"]
    moved = {}
    for name, states in filters(reports).items():
        hull, rate = HULLS[name], np.full(states.shape, DRIFT_RATE)
        for row, column in hits:
            rate[:, :, hull.bit[:, row, column] > 0] = DODGE_RATE
        rate[1, 1:] = 0
        moved[name] = np.array([(states * (1 - rate)).sum(axis=0), (states * rate).sum(axis=0) @ hull.slide])
    return moved


@lru_cache(maxsize=8)
def filters(reports):
    """One filter a ship over (moved, damage, placement), coupled through each round's report."""
    if not reports:
        return {
            name: np.array([[1], [0]])[:, None] * (hull.masks == 0) * np.ones(len(hull.bit))
            for name, hull in HULLS.items()
        }
    shots, sunk = reports[-1].shots, {ship.name: ship.squares for ship in reports[-1].sunk}
    wrecks = [square for report in reports for ship in report.sunk for square in ship.squares]
    ships, roles = {}, {}
    for name, states in drifted(reports[:-1]).items():
        hull, roles[name] = HULLS[name], 0
        for number, ((row, column), result) in enumerate(shots):
            bit, beside = hull.bit[:, row, column], hull.beside[:, row, column]
            if result == "hit":
                states = states[:, hull.masks ^ bit, np.arange(len(bit))]
            if result in ("hit", "burning"):
                states = states * (hull.masks & bit == bit)
            else:
                states = states * (bit == 0) * (~beside | (result == "near"))
            roles[name] += (beside if result == "near" else bit > 0) << number
        states = states * ((hull.masks == hull.masks[-1]) == (name in sunk))
        if name in sunk:
            states = states * (np.arange(len(hull.bit)) == hull.index[sunk[name]])
        else:
            states = states * ~np.any([hull.bit[:, r, c] > 0 for r, c in wrecks], axis=0)
        ships[name], roles[name] = states, roles[name] + np.zeros(len(hull.bit), dtype=int)
    joint = explanations(len(ships), tuple(shot.result for shot in shots))
    alone = [np.bincount(roles[name], states.sum(axis=(0, 1)), 8) for name, states in ships.items()]
    chances = np.prod([own[joint[:, axis]] for axis, own in enumerate(alone)], axis=0)
    for axis, name in enumerate(ships):
        support = np.bincount(joint[:, axis], chances, 8) / np.maximum(alone[axis], 1e-300)
        ships[name] = ships[name] * support[roles[name]] / chances.sum()
    return {name: states for name, states in ships.items() if name not in sunk}


@lru_cache
def explanations(ships, results):
    allowed = {"hit": [1], "burning": [1], "near": [1, 2, 3, 4], "miss": [0]}
    return np.array(
        [
            roles
            for roles in itertools.product(range(1 << len(results)), repeat=ships)
            if all(
                sum(role >> n & 1 for role in roles) in allowed[result] for n, result in enumerate(results)
            )
        ]
    )


def plain_chances(view):
    return sum(np.tensordot(s.sum(axis=0), HULLS[name].fresh, 2) for name, s in drifted(view.reports).items())


def tracker(moves="dodge", chances=plain_chances):
    """Fires at the likeliest squares, spread while searching. `moves` is "dodge", "never" or "always"."""

    def play(view, rng):
        struck = {shot.square for r in view.reports[-1:] for shot in r.incoming if shot.result == "hit"}
        wounded = {ship.name for ship in view.ships if struck & set(ship.squares)}
        options = [
            m for m in view.legal_moves if moves == "always" or (moves == "dodge" and m.ship in wounded)
        ]
        orders = [options[rng.integers(len(options))]] if options else []
        heat = chances(view) + 1e-6 * rng.random((8, 8))
        for square in view.wreckage:
            heat[square] = -1
        while len(orders) < 3:
            row, column = np.unravel_index(heat.argmax(), heat.shape)
            orders.append(armada.Fire((row, column)))
            if heat[row, column] < 0.3:
                distance = abs(np.arange(8) - row)[:, None] + abs(np.arange(8) - column)
                heat[distance <= 2] *= 0.5
            heat[row, column] = -1
        return orders

    return play
