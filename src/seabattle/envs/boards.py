"""The rules of firing, for many boards at once."""

import numpy as np

from seabattle.envs.fleets import layout_of
from seabattle.envs.observations import MARKS, observe
from seabattle.sea.placements import Flags, Integers, placements
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View

_WATER = -1


class Boards:
    """Squares are numbered in reading order. A shot changes only the entries that it touches."""

    def __init__(self, rules: Rules, count: int) -> None:
        squares, ships = rules.rows * rules.cols, len(rules.fleet)
        self._rules, self._covers = rules, placements(rules).covers  # placements × squares
        self._blank = observe(View(rules)).reshape(-1, squares)
        self.planes = np.tile(self._blank, (count, 1, 1))
        """boards × planes × squares: each board's observation."""
        self.steps = np.zeros(count, dtype=np.int64)
        self._fleets = np.zeros((count, ships), dtype=np.int64)
        self._ship_at = np.full((count, squares), _WATER, dtype=np.int8)
        self._unhit = np.zeros((count, ships), dtype=np.int8)
        self._aims = np.zeros((count, squares), dtype=np.int16)  # boards × steps

    def start(self, boards: Integers, fleets: Integers) -> None:
        """Clear these boards and hide `fleets` (boards × ships) on them."""
        ship_at = np.full((len(boards), self._covers.shape[1]), _WATER, dtype=np.int8)
        for ship, placement in enumerate(fleets.T):
            ship_at[self._covers[placement]] = ship
        self._fleets[boards], self._ship_at[boards] = fleets, ship_at
        self.planes[boards], self._unhit[boards], self.steps[boards] = self._blank, self._rules.lengths, 0

    def fire(self, boards: Integers, aims: Integers) -> tuple[Integers, Integers]:
        """Fire one shot on each of these boards. Returns those that were hit, and those left with no ship."""
        # Every board passes through here, and flat indices are much faster than tuples of them.
        planes, squares, steps = self.planes.reshape(-1), self._covers.shape[1], self.steps[boards]
        self._aims.reshape(-1)[boards * squares + steps] = aims
        self.steps[boards] = steps + 1
        on_first_plane = boards * self._blank.size + aims
        fresh = planes[on_first_plane + UNFIRED * squares] == 1
        ships = self._ship_at.take(boards * squares + aims)
        water = ships == _WATER
        hits = np.flatnonzero(fresh & ~water)
        planes[on_first_plane + UNFIRED * squares] = 0
        planes[on_first_plane + MISS * squares] = water
        planes[on_first_plane[hits] + HIT * squares] = 1

        struck, ships = boards[hits], ships[hits]
        self._unhit[struck, ships] -= 1
        sank = self._unhit[struck, ships] == 0
        boards, ships = struck[sank], ships[sank]
        wrecks: Flags = self._covers[self._fleets[boards, ships]]  # boards × squares
        self.planes[boards, HIT] -= wrecks
        self.planes[boards, SUNK] += wrecks
        self.planes[boards, len(MARKS) + ships] = 0
        return struck, boards[~self._unhit[boards].any(axis=1)]

    def view(self, board: int) -> View:
        view, target = View(self._rules), layout_of(self._rules, self._fleets[board])
        for aim in dict.fromkeys(self._aims[board, : self.steps[board]].tolist()):
            view = after_shot(view, target, divmod(aim, self._rules.cols))
        return view
