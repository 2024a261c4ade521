"""Many boards at once, as arrays: dealing their fleets, and the rules of firing.

A fleet here is a row of placements, one for each ship in order.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from seabattle.envs.observations import MARKS, observe
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Flags, Integers, placements
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.odds.layout_counts import draw_layouts
from seabattle.sea_battle.odds.layout_samples import Thrower
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View

_WATER = -1

_THROWS, _WALKS = 32_768, 2_048


class Boards:
    """Squares are numbered in reading order. A shot changes only the entries that it touches."""

    def __init__(self, rules: Rules, count: int) -> None:
        squares, ships = rules.rows * rules.cols, len(rules.fleet)
        self._rules, self._covers = rules, placements(rules).covers  # placements × squares
        self._blank = observe(View(rules)).reshape(-1, squares)
        self.planes = np.tile(self._blank, (count, 1, 1))
        """boards × planes × squares: each board's observation."""
        self._fleets = np.zeros((count, ships), dtype=np.int64)
        self._ship_at = np.full((count, squares), _WATER, dtype=np.int8)
        self._unhit = np.zeros((count, ships), dtype=np.int8)
        self._aims = np.zeros((count, squares), dtype=np.int16)  # In the order chosen, less repeats.
        self._aimed = np.zeros(count, dtype=np.int64)

    def start(self, boards: Integers, fleets: Integers) -> None:
        """Clear these boards and hide `fleets` (boards × ships) on them."""
        ship_at = np.full((len(boards), self._covers.shape[1]), _WATER, dtype=np.int8)
        for ship, placement in enumerate(fleets.T):
            ship_at[self._covers[placement]] = ship
        self._fleets[boards], self._ship_at[boards] = fleets, ship_at
        self.planes[boards], self._unhit[boards] = self._blank, self._rules.lengths
        self._aimed[boards] = 0

    def fire(self, boards: Integers, aims: Integers) -> tuple[Integers, Flags]:
        """Choose one square on each of these boards. By board: the hits that landed, and if it is won."""
        # Every board passes through here, and flat indices are much faster than tuples of them.
        planes, squares = self.planes.reshape(-1), self._covers.shape[1]
        unfired = boards * self._blank.size + UNFIRED * squares + aims
        fresh = planes[unfired] == 1
        planes[unfired] = 0
        boards, aims = boards[fresh], aims[fresh]
        self._aims.reshape(-1)[boards * squares + self._aimed[boards]] = aims
        self._aimed[boards] += 1
        hits, won = np.zeros(len(self.planes), dtype=np.int64), np.zeros(len(self.planes), dtype=np.bool_)
        for landing in self._salvos(boards) if self._rules.salvo else [(boards, aims)]:
            struck = self._land(*landing)
            hits[struck] += 1
            won[struck] = ~self._unhit[struck].any(axis=1)
        self.planes[won, len(MARKS) :] = 0  # Even silent sinkings tell of the last.
        return hits, won

    def _salvos(self, boards: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Of the salvos that are now full: every first shot, then every second, and so on."""
        size, aimed = len(self._rules.fleet), self._aimed[boards]
        full, first = (aimed % size == 0) | (aimed == self._covers.shape[1]), (aimed - 1) // size * size
        for place in range(size):
            firing = full & (first + place < aimed)
            yield boards[firing], self._aims[boards[firing], first[firing] + place].astype(np.int64)

    def _land(self, boards: Integers, aims: Integers) -> Integers:
        """One shot on each of these boards. Returns those that were hit."""
        squares = self._covers.shape[1]
        ships = self._ship_at.take(boards * squares + aims)
        hit = ships != _WATER
        self.planes.reshape(-1)[boards * self._blank.size + np.where(hit, HIT, MISS) * squares + aims] = 1
        struck, ships, aims = boards.compress(hit), ships[hit], aims[hit]
        self._unhit[struck, ships] -= 1
        if self._rules.names_hits:
            self.planes[struck, len(MARKS) :, aims] = ships[:, None] == np.arange(len(self._rules.fleet))
        if not self._rules.hides_sinkings:
            sank = self._unhit[struck, ships] == 0
            self._sink(struck[sank], ships[sank])
        return struck

    def _sink(self, boards: Integers, ships: NDArray[np.int8]) -> None:
        wrecks: Flags = self._covers[self._fleets[boards, ships]]  # boards × squares
        self.planes[boards, HIT] -= wrecks
        self.planes[boards, SUNK] += wrecks
        self.planes[boards, len(MARKS) + ships] = 0
        if self._rules.names_hits:
            self.planes[boards, len(MARKS) :] |= (self._unhit[boards, :, None] > 0) & wrecks[:, None]

    def view(self, board: int) -> View:
        rules, view = self._rules, View(self._rules)
        target = Layout(rules, tuple(map(placements(rules).ship, rules.fleet, self._fleets[board].tolist())))
        for aim in self._aims[board, : self._aimed[board]].tolist():
            view = after_shot(view, target, divmod(aim, self._rules.cols))
        return view


class FleetSupply:
    """Deals ahead, because a step needs only a few fleets and numpy is fast only on many."""

    def __init__(self, rules: Rules, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._position = position_of(View(rules))
        self._thrower = Thrower(self._position)
        self._countable = True
        self._stock = np.empty((0, len(rules.fleet)), dtype=np.int64)

    def take(self, count: int) -> Integers:
        """count × ships. Refuses a fleet that cannot be dealt."""
        while len(self._stock) < count:
            self._stock = np.concatenate([self._stock, self._more()])
        taken, self._stock = self._stock[:count], self._stock[count:]
        return taken

    def _more(self) -> Integers:
        """One fleet or more, by the quickest way that works. Each way is uniform, so any mix of them is."""
        if len(thrown := self._thrower.throw(_THROWS, self._rng)):
            return self._named(thrown)
        # The ordinary deal comes before the count, because it is quick to refuse a fleet that cannot fit.
        dealt = np.array([fleet_of(Layout.random(self._rules, self._rng))])
        walked = draw_layouts(self._position, _WALKS, self._rng) if self._countable else None
        self._countable = walked is not None
        return dealt if walked is None else np.concatenate([dealt, self._named(walked)])

    def _named(self, longest_first: Integers) -> Integers:
        """In the fleet's order. Ships of one length are shuffled, or a name could tell where a ship lies."""
        lengths, fleets = np.array(self._rules.lengths), np.empty_like(longest_first)
        for length in dict.fromkeys(self._position.lengths):
            drawn = longest_first[:, np.equal(self._position.lengths, length)]
            fleets[:, lengths == length] = self._rng.permuted(drawn, axis=1)
        return fleets


def fleet_of(layout: Layout) -> list[int]:
    return [placements(layout.rules).index(ship) for ship in layout]
