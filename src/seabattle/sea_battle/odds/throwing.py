"""Draws fleets that fit a position by exact rejection, which needs no count of the layouts.

A throw puts down the whole fleet so that each hit is under exactly one ship, paying no heed to ships that
clash. All such throws are equally likely, so the ones without a clash are uniform over the layouts.

To make them equally likely, a small dynamic program counts them. A *stage* is the set of hits still bare, as
the bits of an integer. A *stock* is the number of ships left of each length, as the digits of an integer.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea_battle.odds.position import Position

# Hits that can be shared out among the ships in more ways than this are not worth throwing for.
_MOST_STAGES, _MOST_STEPS = 2_000, 4_000_000


class _Move(NamedTuple):
    """Placements of one length over the same hits, the first bare one among them."""

    hits: int
    kind: int
    options: list[int]


class _Stage(NamedTuple):
    """The arrays are by move, but for the first two."""

    stocks: Integers
    """Those that can reach this stage, in order."""
    ladder: Floats
    """Moves × stocks: the probability of this move or an earlier one."""
    kinds: Integers
    leads_to: Integers
    """Stages, by their place in the order of throwing."""
    starts: Integers
    sizes: Integers
    options: Integers
    """The moves' placements, end to end."""


class Thrower:
    """Throws for one position. If not `ready`, no throw covers the hits, or counting them is over budget."""

    def __init__(self, position: Position) -> None:
        table, self._boxes = placements(position.rules), clash_boxes(position.rules)
        fleet = Counter(position.lengths)
        self._ships = np.array(list(fleet.values()), dtype=np.int64)
        self._digits = np.cumprod(self._ships + 1) // (self._ships + 1)
        self._full_stock = int(self._ships @ self._digits)
        under = table.covers[:, position.covered] & position.allowed[:, None]  # placements × hits
        on_hits = under.any(axis=1)
        self._clear = [np.flatnonzero(position.allowed & ~on_hits & (table.length == each)) for each in fleet]

        groups: dict[tuple[int, int], list[int]] = defaultdict(list)
        kind_of = {length: kind for kind, length in enumerate(fleet)}
        packed = np.packbits(under[on_hits], axis=1, bitorder="little")
        for placement, hits in zip(np.flatnonzero(on_hits).tolist(), packed, strict=True):
            groups[int.from_bytes(hits.tobytes(), "little"), kind_of[table.length[placement]]].append(
                placement
            )
        moves = [_Move(hits, kind, options) for (hits, kind), options in groups.items()]
        self._stages: list[_Stage] = []
        reached = self._reach(moves, (1 << len(position.covered)) - 1)
        self.ready = reached is not None and self._count(reached)

    def throw(self, throws: int, rng: np.random.Generator) -> Integers:
        """The legal fleets among so many throws: fleets × ships, as placements, the longest ships first."""
        fleets = self._cover_hits(throws, rng)  # ships × throws, and -1 for a ship not yet down
        boxes = np.empty((4, 0, throws), dtype=np.int8)  # sides × ships down × throws
        for ship, kind in enumerate(np.repeat(np.arange(len(self._ships)), self._ships)):
            if len(clear := self._clear[kind]):
                anywhere = clear.take(rng.integers(len(clear), size=fleets.shape[1]))
                fleets[ship] = np.where(fleets[ship] < 0, anywhere, fleets[ship])
            new = self._boxes.take(fleets[ship], axis=1)
            kept = np.flatnonzero(~clashes(new, boxes))
            boxes = np.concatenate([boxes, new[:, None]], axis=1).take(kept, axis=2)
            fleets = fleets.take(kept, axis=1)
        return fleets.T.astype(np.int64)

    def _cover_hits(self, throws: int, rng: np.random.Generator) -> Integers:
        fleets = np.full((self._ships.sum(), throws), -1, dtype=np.int16)
        stock, at_stage = np.full(throws, self._full_stock), np.zeros(throws, dtype=np.int64)
        first_of_kind = np.cumsum(self._ships) - self._ships
        for place, stage in enumerate(self._stages):
            here = np.flatnonzero(at_stage == place)
            own = stock[here]
            ladder = stage.ladder.take(np.searchsorted(stage.stocks, own), axis=1)
            move = (ladder <= rng.random(len(here))).sum(axis=0)
            kind = stage.kinds[move]
            option = stage.starts[move] + (rng.random(len(here)) * stage.sizes[move]).astype(np.int64)
            fleets[first_of_kind[kind] + self._left(own, kind) - 1, here] = stage.options[option]
            stock[here], at_stage[here] = own - self._digits[kind], stage.leads_to[move]
        return fleets

    def _left(self, stocks: Integers, kind: int | Integers) -> Integers:
        left: Integers = stocks // self._digits[kind] % (self._ships[kind] + 1)
        return left

    def _reach(self, moves: list[_Move], every_hit: int) -> dict[int, tuple[Integers, list[_Move]]] | None:
        """Each stage's stocks and moves, in the order of throwing. None if the last stage is not reached."""
        waiting, steps = {every_hit: [np.array([self._full_stock])]}, 0
        reached: dict[int, tuple[Integers, list[_Move]]] = {}
        while waiting:
            # A move only clears bits, so nothing else can still lead to the largest stage.
            bare = max(waiting)
            stocks = np.unique(np.concatenate(waiting.pop(bare)))
            reached[bare] = stocks, []
            for move in moves:
                if move.hits & bare == move.hits and move.hits.bit_length() == bare.bit_length():
                    able = stocks[self._left(stocks, move.kind) > 0]
                    if len(able):
                        waiting.setdefault(bare ^ move.hits, []).append(able - self._digits[move.kind])
                        reached[bare][1].append(move)
                        steps += len(stocks)
            if steps > _MOST_STEPS or len(reached) > _MOST_STAGES:
                return None
        return reached if 0 in reached else None

    def _count(self, reached: dict[int, tuple[Integers, list[_Move]]]) -> bool:
        """Works back from the last stage, giving each move its share of the throws. False if none."""
        places = {bare: place for place, bare in enumerate(reached)}
        last = reached[0][0]
        ways = {0: np.ones(len(last))}  # For each stage, by stock.
        for kind, clear in enumerate(self._clear):
            ways[0] *= float(len(clear)) ** self._left(last, kind)
        for bare, (stocks, moves) in list(reached.items())[-2::-1]:
            each = np.zeros((len(moves), len(stocks)))
            for row, move in zip(each, moves, strict=True):
                after = bare ^ move.hits
                own = np.searchsorted(reached[after][0], stocks - self._digits[move.kind])
                # The ship may be any of those left of its length.
                row[:] = (
                    len(move.options) * self._left(stocks, move.kind) * ways[after].take(own, mode="clip")
                )
            ladder = each.cumsum(axis=0)
            ways[bare] = ladder[-1] if moves else np.zeros(len(stocks))
            sizes = np.array([len(move.options) for move in moves], dtype=np.int64)
            stage = _Stage(
                stocks,
                ladder / np.maximum(ways[bare], 1),
                np.array([move.kind for move in moves], dtype=np.int64),
                np.array([places[bare ^ move.hits] for move in moves], dtype=np.int64),
                np.cumsum(sizes) - sizes,
                sizes,
                np.array([option for move in moves for option in move.options], dtype=np.int64),
            )
            self._stages.insert(0, stage)
        return bool(ways[max(reached)][0])
