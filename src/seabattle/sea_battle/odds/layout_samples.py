"""Draws whole layouts uniformly from those that fit a view.

There are two exact ways. Throwing fleets down is the quicker while a fair share of them are legal, and needs
no count. A walk through the graph of layouts does not mind how tight the position is.

A throw puts down the whole fleet so that each hit is under exactly one ship, paying no heed to ships that
clash. All such throws are equally likely, so the ones without a clash are uniform over the layouts.

To make them equally likely, a small dynamic program counts them. A *stage* is the set of hits still bare, as
the bits of an integer. A *stock* is the number of ships left of each length, as the digits of an integer.
"""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import ShipKind
from seabattle.sea.chance import generator
from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle.odds.layout_counts import draw_layouts
from seabattle.sea_battle.odds.position import (
    Position,
    plainly_impossible,
    position_of,
    ship_groups,
    why_impossible,
)
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view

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
    """These stocks can reach this stage, in order."""
    ladder: Floats
    """By move and stock, this is the probability of this move or an earlier one."""
    kinds: Integers
    leads_to: Integers
    """The moves lead to these stages, known by their place in the order of throwing."""
    starts: Integers
    sizes: Integers
    options: Integers
    """The moves' placements, end to end."""


class Thrower:
    """This throws fleets for one position. It is `ready` if throws cover the hits and can be counted."""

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
        """Work back from the last stage, giving each move its share of the throws. Say if there are any."""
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


MOST_LAYOUTS = 1_000_000
# Budgets in throws: so many to begin with, and so many more for each layout found.
BEFORE_COUNTING, LAST_RESORT = (1_000, 40), (3_000_000, 100_000)
_SMALLEST_BATCH, _LARGEST_BATCH = 1_200, 30_000


@reported_as("sample_layouts")
def sample_layouts(view: View, count: int, rng: np.random.Generator | int | None = None) -> list[Layout]:
    """A list of `count` whole layouts that fit the view, wrecks included.

    The draws are independent, and every layout that fits is equally likely, so one may come up twice.
    `rng` may be a seed.

    Refuses a position that no layout fits, with the cause, and a count over a million. A position too large
    to count is drawn by rejection, and is refused if that takes more than 3 million throws plus 100,000 for
    each layout found.

    >>> view = sb.View.from_marks(sb.SEA_BATTLE, hits="E5", misses="E6")
    >>> all(fleet.ship_at("E5") for fleet in sb.sample_layouts(view, 100, rng=0))
    True
    """
    position = position_of(checked_view(view))
    count, rng = whole_number(count, "count", 0, MOST_LAYOUTS), generator(rng)
    # One is drawn even if none is wanted, so that an impossible position is always refused.
    fleets = None if plainly_impossible(position) else _draw(position, max(count, 1), rng)
    if fleets is None:
        raise why_impossible(view)
    return _as_layouts(view, fleets[:count], rng)


def _draw(position: Position, count: int, rng: np.random.Generator) -> Integers | None:
    """Draw a row of placements for each fleet, the longest ships first. Return None if no layout fits."""
    thrower = Thrower(position)
    fleets = np.empty((0, len(position.lengths)), dtype=np.int64)
    fleets = _topped_up(fleets, count, thrower, BEFORE_COUNTING, rng)
    if len(fleets) == count:
        return fleets
    if (walked := draw_layouts(position, count - len(fleets), rng)) is not None:
        return np.vstack([fleets, walked]) if len(walked) else None
    fleets = _topped_up(fleets, count, thrower, LAST_RESORT, rng)
    if len(fleets) == count:
        return fleets
    cause = (
        f"too few random fleets fit it: {len(fleets):,} of the {counted(count, 'layout')} turned up within "
        f"{LAST_RESORT[0]:,} throws, plus {LAST_RESORT[1]:,} for each one found"
        if thrower.ready
        else "no way was found to share its hits among the ships afloat"
    )
    raise SeaBattleError(
        f"This position is too large to count, and {cause}. Check the hits, or use exact_map for an estimate."
    )


def _topped_up(
    fleets: Integers, count: int, thrower: Thrower, budget: tuple[int, int], rng: np.random.Generator
) -> Integers:
    """Throw until there are `count` fleets or the budget is spent."""
    batches, wanted = [fleets], count - len(fleets)
    (at_first, for_each), thrown, found = budget, 0, 0
    while thrower.ready and found < wanted and thrown < at_first + for_each * found:
        # A little more than the rate so far calls for, so that this batch is likely to be the last.
        needed = int(1.15 * (wanted - found) * thrown / max(found, 1))
        size = min(max(needed, _SMALLEST_BATCH), _LARGEST_BATCH)
        batches.append(thrower.throw(size, rng))
        thrown, found = thrown + size, found + len(batches[-1])
    return np.vstack(batches)[:count]


def _as_layouts(view: View, fleets: Integers, rng: np.random.Generator) -> list[Layout]:
    rules = view.rules
    ships = {wreck.kind: [wreck] * len(fleets) for wreck in view.sunk}
    for kinds, theirs in ship_groups(view):
        own = fleets[theirs[fleets]].reshape(len(fleets), len(kinds))
        # Nothing seen tells these ships apart, so their names are dealt at random.
        own = rng.permuted(own, axis=1) if len(kinds) > 1 else own
        for kind, column in zip(kinds, own.T, strict=True):
            ships[kind] = _ships(rules, kind).take(column).tolist()
    layouts = []
    for fleet in zip(*(ships[kind] for kind in rules.fleet), strict=True):
        # These are legal as drawn, and Layout's own check would cost many times the drawing.
        layout = object.__new__(Layout)
        fields = layout.__dict__
        fields["rules"], fields["ships"] = rules, fleet
        layouts.append(layout)
    return layouts


@lru_cache(maxsize=40)
def _ships(rules: Rules, kind: ShipKind) -> NDArray[Any]:
    """Make that ship once for each placement, for layouts to share."""
    table = placements(rules)
    ships = np.empty(len(table), dtype=object)
    for placement in table.of_length[kind.length].tolist():
        ships[placement] = table.ship(kind, placement)
    return ships
