"""Draws whole layouts uniformly from those that fit a view, and estimates the odds where counting fails.

There are two exact ways to draw. Throwing fleets down is the quicker while a fair share of them are legal,
and needs no count. A walk through the graph of layouts does not mind how tight the position is.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import Floats, Integers, ShipKind, placements
from seabattle.sea.chance import generator
from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.errors import SeaBattleError, counted, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import Rules, View, checked_view
from seabattle.sea_battle.odds.layout_counts import Odds, draw_layouts
from seabattle.sea_battle.odds.position import Position, as_bits, position_of, ship_groups, why_impossible

MOST_LAYOUTS = 1_000_000
# Budgets in throws: so many to begin with, and so many more for each layout found.
BEFORE_COUNTING, LAST_RESORT = (1_000, 40), (3_000_000, 100_000)
_SMALLEST_BATCH, _LARGEST_BATCH = 1_200, 30_000
# Hits that can be shared out among the ships in more ways than this are not worth throwing for.
_MOST_STAGES, _MOST_STEPS = 2_000, 4_000_000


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
    if position.plainly_impossible:
        raise why_impossible(view)
    # One is drawn even if none is wanted, so that an impossible position is always refused.
    thrower, wanted = Thrower(position), max(count, 1)
    fleets = thrower.collect(wanted, BEFORE_COUNTING, rng)
    if missing := wanted - len(fleets):
        walked = draw_layouts(position, missing, rng)
        if walked is not None and not len(walked):
            raise why_impossible(view)
        fleets = np.vstack([fleets, thrower.collect(missing, LAST_RESORT, rng) if walked is None else walked])
    if len(fleets) == wanted:
        return _as_layouts(view, fleets[:count], rng)
    cause = (
        f"too few random fleets fit it: {len(fleets):,} of the {counted(wanted, 'layout')} turned up within "
        f"{LAST_RESORT[0]:,} throws, plus {LAST_RESORT[1]:,} for each one found"
        if thrower.ready
        else "no way was found to share its hits among the ships afloat"
    )
    raise SeaBattleError(
        f"This position is too large to count, and {cause}. Check the hits, or use exact_map for an estimate."
    )


def _as_layouts(view: View, fleets: Integers, rng: np.random.Generator) -> list[Layout]:
    ships = {wreck.kind: [wreck] * len(fleets) for wreck in view.sunk}
    for kinds, theirs in ship_groups(view):
        own = fleets[theirs[fleets]].reshape(len(fleets), len(kinds))
        # Nothing seen tells these ships apart, so their names are dealt at random.
        own = rng.permuted(own, axis=1) if len(kinds) > 1 else own
        for kind, column in zip(kinds, own.T, strict=True):
            ships[kind] = _ships(view.rules, kind).take(column).tolist()
    layouts = []
    for fleet in zip(*(ships[kind] for kind in view.rules.fleet), strict=True):
        # These are legal as drawn, and Layout's own check would cost many times the drawing.
        layout = object.__new__(Layout)
        fields = layout.__dict__
        fields["rules"], fields["ships"] = view.rules, fleet
        layouts.append(layout)
    return layouts


@lru_cache(maxsize=40)
def _ships(rules: Rules, kind: ShipKind) -> NDArray[np.object_]:
    """Make that ship once for each placement, for layouts to share."""
    table = placements(rules)
    ships = np.empty(len(table), dtype=object)
    for placement in table.of_length[kind.length].tolist():
        ships[placement] = table.ship(kind, placement)
    return ships


class _Urns:
    """Lists of placements, end to end, so that one step can draw from a different list for each fleet."""

    def __init__(self, urns: Sequence[Integers | list[int]], weights: Floats | None = None) -> None:
        self._options = np.concatenate([*urns, [0]])  # An empty urn at the end gives this last one.
        self._starts = np.cumsum([0, *map(len, urns)])
        self.sizes = np.array([len(urn) if weights is None else weights[urn].sum() for urn in urns])
        self._ladder = None
        if weights is not None:  # Urn u takes up the ladder from u to u + 1.
            shares = [weights[urn].cumsum() / (weights[urn].sum() or 1) for urn in urns]
            self._ladder = np.concatenate([place + share.clip(max=1) for place, share in enumerate(shares)])

    def draw(self, urns: Integers, rng: np.random.Generator) -> Integers:
        luck = rng.random(len(urns))
        if self._ladder is None:
            return np.asarray(self._options[self._starts[urns] + (luck * self.sizes[urns]).astype(np.int64)])
        places = self._ladder.searchsorted(urns + luck, side="right")
        return np.asarray(self._options[np.minimum(places, self._starts[urns + 1] - 1)])


def _clear_of_hits(position: Position) -> list[Integers]:
    """For each length afloat, the longest first, its placements that cover no hit."""
    clear, lengths = position.allowed & ~position.over_hits.any(axis=1), placements(position.rules).length
    return [np.flatnonzero(clear & (lengths == length)) for length in dict.fromkeys(position.lengths)]


_Reached = dict[int, tuple[Integers, dict[int, int]]]
"""By stage: the stocks that can reach it, in order, and the stage that each of its moves leads to."""


class Thrower:
    """This throws down whole fleets, with each hit under exactly one ship and no heed to ships that clash.

    All such throws are equally likely, so the ones without a clash are uniform over the layouts. To make them
    so, a small dynamic program counts them. The thrower is `ready` if there are any, and they can be counted.

    A *stage* is the set of hits still bare, as the bits of an integer. A *stock* is the number of ships left
    of each kind, or length, as the digits of an integer. A *move* puts a ship of one kind over certain hits.
    """

    def __init__(self, position: Position) -> None:
        fleet, lengths = Counter(position.lengths), placements(position.rules).length
        self._boxes, self._clear = clash_boxes(position.rules), _clear_of_hits(position)
        self._ships = np.array(list(fleet.values()), dtype=np.int64)
        self._digits = np.cumprod(self._ships + 1) // (self._ships + 1)
        moves = defaultdict[tuple[int, int], list[int]](list)
        for placement in np.flatnonzero(position.over_hits.any(axis=1)).tolist():
            kind = list(fleet).index(lengths[placement])
            moves[as_bits(position.over_hits[placement]), kind].append(placement)
        self._urns, self._kinds = _Urns(list(moves.values())), np.array([kind for _, kind in moves])
        self._stages: list[tuple[Integers, Floats, Integers]] = []
        """Each has its stocks, their cumulative probabilities by move, and the moves and next stages."""
        reached = self._reach(list(moves), (1 << len(position.covered)) - 1)
        self.ready = 0 in reached and self._count(reached)

    def collect(self, wanted: int, budget: tuple[int, int], rng: np.random.Generator) -> Integers:
        """Throw until so many fleets are legal, or the budget is spent."""
        batches = [np.empty((0, self._ships.sum()), dtype=np.int64)]
        (at_first, for_each), thrown, found = budget, 0, 0
        while self.ready and found < wanted and thrown < at_first + for_each * found:
            # A little more than the rate so far calls for, so that this batch is likely to be the last.
            needed = int(1.15 * (wanted - found) * thrown / max(found, 1))
            size = min(max(needed, _SMALLEST_BATCH), _LARGEST_BATCH)
            batches.append(self.throw(size, rng))
            thrown, found = thrown + size, found + len(batches[-1])
        return np.vstack(batches)[:wanted]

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
        stock, at_stage = np.full(throws, self._ships @ self._digits), np.zeros(throws, dtype=np.int64)
        first_of_kind = np.cumsum(self._ships) - self._ships
        for place, (stocks, ladders, moves) in enumerate(self._stages):
            here = np.flatnonzero(at_stage == place)
            ladder = ladders.take(np.searchsorted(stocks, stock[here]), axis=1)
            move, at_stage[here] = moves.take((ladder <= rng.random(len(here))).sum(axis=0), axis=1)
            kind = self._kinds[move]
            fleets[first_of_kind[kind] + self._left(stock[here], kind) - 1, here] = self._urns.draw(move, rng)
            stock[here] -= self._digits[kind]
        return fleets

    def _left(self, stocks: Integers, kind: int | Integers) -> Integers:
        return stocks // self._digits[kind] % (self._ships[kind] + 1)

    def _reach(self, moves: list[tuple[int, int]], every_hit: int) -> _Reached:
        """Find the stages in the order of throwing, which covers the last bare hit next."""
        waiting, reached, steps = {every_hit: np.array([self._ships @ self._digits])}, _Reached(), 0
        while waiting and steps <= _MOST_STEPS and len(reached) < _MOST_STAGES:
            bare = max(waiting)  # A move only clears bits, so nothing else can still lead to this stage.
            stocks, leads_to = waiting.pop(bare), dict[int, int]()
            for move, (hits, kind) in enumerate(moves):
                fits = hits & bare == hits and hits.bit_length() == bare.bit_length()
                if fits and len(after := stocks[self._left(stocks, kind) > 0] - self._digits[kind]):
                    leads_to[move] = bare ^ hits
                    waiting[bare ^ hits] = np.union1d(waiting.get(bare ^ hits, after), after)
            reached[bare] = stocks, leads_to
            steps += len(stocks) * len(leads_to)
        return reached

    def _count(self, reached: _Reached) -> bool:
        """Work back from the last stage, giving each move its share of the throws. Say if there are any."""
        places, last = {bare: place for place, bare in enumerate(reached)}, reached[0][0]
        ways = {0: np.ones(len(last))}  # For each stage, by stock.
        for kind, clear in enumerate(self._clear):
            ways[0] *= float(len(clear)) ** self._left(last, kind)
        for bare, (stocks, leads_to) in list(reached.items())[-2::-1]:
            ladders = [np.zeros(len(stocks))]
            for move, after in leads_to.items():
                kind = self._kinds[move]
                onward = reached[after][0].searchsorted(stocks - self._digits[kind])
                # The ship may be any of those left of its length.
                choices = self._urns.sizes[move] * self._left(stocks, kind)
                ladders.append(ladders[-1] + choices * ways[after].take(onward, mode="clip"))
            ways[bare] = ladders[-1]
            moves = np.array([list(leads_to), [places[after] for after in leads_to.values()]], dtype=np.int64)
            self._stages.insert(0, (stocks, (ladders / np.maximum(ways[bare], 1))[1:], moves))
        return bool(ways[max(reached)][0])


BATCHES, FLEETS_IN_A_BATCH = 32, 3000
# Enough standard errors for every square of the largest board to be within them at once.
STANDARD_ERRORS = 5


def estimate(position: Position, weights: Floats | None = None) -> Odds | None:
    """Sample the odds, or return None if no fleet that fits was found. Each placement may have a weight."""
    sampler, rng = _Sampler(position, weights), np.random.default_rng(0)
    found = [batch for _ in range(BATCHES) if (batch := sampler.batch(rng))]
    if not found:
        return None
    evidence, each = map(np.array, zip(*found, strict=True))
    shares = np.exp(evidence - np.logaddexp.reduce(evidence))
    chances, freedom = shares @ each, 1 - (shares**2).sum()
    if freedom <= 0.5:  # When a few batches outweigh the rest, their spread says little.
        return Odds(None, chances, error=1.0)
    deviations = (each - chances) @ placements(position.rules).covers
    spread = np.sqrt((shares**2 @ deviations**2).max() / freedom)
    return Odds(None, chances, error=float(min(STANDARD_ERRORS * spread / freedom**2, 1)))


class _Sampler:
    """Sequential Monte Carlo, which still works where hardly any throw is legal.

    A batch grows many fleets a ship at a time: first ships to cover the hits, then the rest. Fleets that
    clash are replaced by copies of those that did not. Batches are independent, so their spread is the error.
    """

    def __init__(self, position: Position, weights: Floats | None) -> None:
        self.boxes, self.over_hits = clash_boxes(position.rules), position.over_hits
        fleet = Counter(position.lengths)
        self.fleet = np.array(list(fleet.values()))
        self.kind = np.equal.outer(placements(position.rules).length, list(fleet)).argmax(axis=1)
        # There is an urn for each hit, and then one for each length.
        self.urns = _Urns([*map(np.flatnonzero, self.over_hits.T), *_clear_of_hits(position)], weights)
        self.hits = len(position.covered)
        # These two guide the early steps, and cancel by the last: a fleet owes for each ship and hit left.
        self.room = np.where(self.urns.sizes > 0, self.urns.sizes, 1)[self.hits :]
        density = (self.fleet / self.room)[self.kind] * (1 if weights is None else weights)
        ease = np.minimum(density @ self.over_hits, 1).clip(1e-6)
        self.relief = 1 / np.where(self.over_hits, ease, 1).prod(axis=1)

    def batch(self, rng: np.random.Generator) -> tuple[float, Floats] | None:
        """The log of the number of layouts, up to a constant, and the chance of each placement."""
        everyone, log_layouts = np.arange(FLEETS_IN_A_BATCH), 0.0
        fleets: Integers = np.empty((0, FLEETS_IN_A_BATCH), dtype=np.int64)
        left = np.tile(self.fleet, (FLEETS_IN_A_BATCH, 1))
        bare = np.ones((FLEETS_IN_A_BATCH, self.hits), dtype=np.bool_)
        for ships_left in reversed(range(self.fleet.sum())):
            urn = np.hstack([bare, left > 0]).argmax(axis=1)
            new = self.urns.draw(urn, rng)
            kind = self.kind[new]
            # A ship for a hit may be any of those left of its length. The rest are interchangeable.
            for_hit = np.where(urn < self.hits, left[everyone, kind] * self.relief[new], 1)
            weights = self.urns.sizes[urn] / self.room[kind] * for_hit
            left[everyone, kind] -= 1
            bare &= ~self.over_hits[new]
            clash = clashes(self.boxes.take(new, axis=1), self.boxes.take(fleets, axis=1))
            weights[clash | (bare.any(axis=1) & (ships_left == 0))] = 0
            if not weights.any():
                return None
            log_layouts += np.log(weights.mean())
            ladder = np.cumsum(weights)
            kept = ladder.searchsorted((everyone + rng.random()) / len(everyone) * ladder[-1], side="right")
            fleets, left, bare = np.vstack([fleets, new]).take(kept, axis=1), left[kept], bare[kept]
        return log_layouts, np.bincount(fleets.ravel(), minlength=len(self.kind)) / FLEETS_IN_A_BATCH
