"""The states that one ship can be in, as arrays for the tracker.

A state is (moved last round, damage, placement). Damage is a bit for each part of the ship.
"""

from functools import cache

import numpy as np

from seabattle.armada.orders import DIRECTIONS, block
from seabattle.armada.rules import RULES
from seabattle.sea.placements import Flags, Floats, placements
from seabattle.sea.ships import ShipKind
from seabattle.sea.squares import Square, all_squares

SQUARES = all_squares(*RULES.shape)


def index_of(square: Square) -> int:
    return square.row * RULES.cols + square.column


def _reach(regions: list[list[Square]]) -> Floats:
    return np.array([[square in region for square in SQUARES] for region in regions], dtype=np.float64)


NEIGHBOURS = _reach([RULES.around(square) for square in SQUARES])
BLOCKS = _reach([block(square) for square in SQUARES])
_FELT = NEIGHBOURS + np.eye(len(SQUARES))
# The share of one shot's information that another would repeat.
ECHO = (_FELT @ _FELT / 5).clip(0, 1)


class ShipGeometry:
    """Arrays are indexed by placement, then square, unless they say otherwise."""

    def __init__(self, length: int) -> None:
        table = placements(RULES)
        ships = [
            table.ship(ShipKind("", length), placement) for placement in table.of_length[length].tolist()
        ]
        self.placement_of = {ship.squares: placement for placement, ship in enumerate(ships)}
        self.part = np.zeros((len(ships), len(SQUARES)), dtype=np.int64)
        """The damage bit of the part on each square, or 0."""
        self.slides = np.zeros((len(DIRECTIONS), len(ships), len(ships)))
        """For each direction, from one placement to another."""
        for placement, ship in enumerate(ships):
            self.part[placement, list(map(index_of, ship.squares))] = 1 << np.arange(length)
            for way, (down, right) in enumerate(DIRECTIONS.values()):
                slid = tuple(Square(row + down, column + right) for row, column in ship.squares)
                if slid in self.placement_of:
                    self.slides[way, placement, self.placement_of[slid]] = 1
        # Where no slide arrives, any placement that cannot slide that way will do: it sends nothing.
        edges = self.slides.sum(axis=2).argmin(axis=1)[:, None]
        self.sources = np.where(self.slides.any(axis=1), self.slides.argmax(axis=1), edges)
        self.destinations = self.slides.argmax(axis=2)
        """By direction and placement. It means nothing where `exits` is 0."""
        self._stays_on_board = self.slides.sum(axis=2)
        self.covers = self.part > 0
        self.beside = (self.covers @ NEIGHBOURS > 0) & ~self.covers
        self.in_block = (self.covers @ BLOCKS).astype(np.int64)
        self.heard = np.array([self.in_block == n for n in range(self.in_block.max() + 1)], dtype=np.float64)
        """By count, placement and square: 1 where a ping there hears that many of its squares."""
        self.felt = (self.covers | self.beside).astype(np.float64)
        self.damages = np.arange(1 << length)[:, None]
        self.unburnt = (self.covers & (self.damages[:, :, None] & self.part == 0)).astype(np.float64)
        """By damage, placement and square."""

    def exits(self, wreckage: Flags) -> Floats:
        """For each direction, 1 for the placements that can slide that way."""
        return np.where((self.covers @ wreckage)[self.destinations], 0.0, self._stays_on_board)

    def saved(self, danger: Floats) -> Floats:
        """The danger that a slide takes off the whole parts, by direction, damage and placement.

        It means nothing where `exits` is 0.
        """
        risk = self.unburnt @ danger
        saved: Floats = risk - risk.take(self.destinations, axis=1).swapaxes(0, 1)
        return saved


shape = cache(ShipGeometry)


@cache
def apart(length: int, other: int) -> Floats:
    """1 where a placement of the first length does not overlap one of the second."""
    return np.asarray(~(shape(length).covers @ shape(other).covers.T), dtype=np.float64)
