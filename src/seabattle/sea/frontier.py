"""The state of the frontier: how far ahead each column is blocked, and the ships left to place.

The frontier is the line between the squares already visited and the rest. A state is one integer:

    high bits                                                         low bits
    | 2s left | 3s left | 4s left | 5s left | column J | ... | column B | column A |

A column's field holds how many of its next squares are taken by a ship, or by the margin round one.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.placements import Flags, Integers, placements

States = NDArray[Any]


class Frontier:
    """Packs a state into one integer: a field of bits for each column, then one for each length."""

    def __init__(self, waters: BoardRules, lengths: tuple[int, ...], allowed: Flags) -> None:
        table = placements(waters)
        top, left, across = table.top, table.left, table.across
        self.rows, self.cols = waters.shape
        self.squares = np.arange(self.rows * self.cols).reshape(waters.shape)
        """The board's squares, as indices in reading order, laid out as they are swept."""
        if self.cols > self.rows:  # A narrow frontier has far fewer states.
            self.squares = self.squares.T
            self.rows, self.cols, top, left, across = self.cols, self.rows, left, top, ~across
        self.lengths = lengths
        self.margin = 0 if waters.touching else 1
        self.starts: dict[tuple[int, int], list[tuple[int, int, bool]]] = {}
        for placement in np.flatnonzero(allowed & np.isin(table.length, lengths)).tolist():
            start = int(top[placement]), int(left[placement])
            self.starts.setdefault(start, []).append(
                (placement, int(table.length[placement]), bool(across[placement]))
            )

        self.bits = (max(lengths, default=1) + self.margin).bit_length()
        self.field = (1 << self.bits) - 1
        self.ship_fields: dict[int, tuple[int, int]] = {}
        shift, first = self.bits * self.cols, 0
        for length, count in Counter(lengths).items():
            self.ship_fields[length] = shift, (1 << count.bit_length()) - 1
            first |= count << shift
            shift += count.bit_length()
        self.start: States = np.array([first], dtype=np.int64 if shift < 64 else object)

    def passing(self, states: States, column: int) -> tuple[Flags, States]:
        """Which states have this square blocked, and where each leads if no ship starts here."""
        one = 1 << self.bits * column
        blocked = (states & self.field * one) != 0
        return blocked, states - blocked.astype(states.dtype) * one

    def launches(
        self, states: States, free: Integers, row: int, column: int
    ) -> Iterator[tuple[int, Integers, States]]:
        """For each placement that starts here: the states it leaves from, and the states it leads to."""
        one = 1 << self.bits * column
        free_states = states[free]
        for placement, length, across in self.starts.get((row, column), ()):
            shift, mask = self.ship_fields[length]
            height, width = (1, length) if across else (length, 1)
            berth = ((1 << self.bits * width) - 1) * one
            fits = ((free_states & berth) == 0) & ((free_states & mask << shift) != 0)
            depth = min(height + self.margin, self.rows - row)
            hull = depth * (berth // self.field) - one
            after = free_states[fits] + (hull - (1 << shift))
            if self.margin:
                after = self._block(self._block(after, column - 1, depth - 1), column + width, depth)
            yield placement, free[fits], after

    def _block(self, states: States, column: int, depth: int) -> States:
        if not 0 <= column < self.cols:
            return states
        shift = self.bits * column
        deeper: States = states + (np.maximum(depth - (states >> shift & self.field), 0) << shift)
        return deeper

    def has_room(self, states: States, row: int, column: int) -> Flags:
        """Whether the squares after this one have the area for the ships still to place."""
        # Where ships may not touch, each owns a margin below and to its right, on a board one larger.
        margin = self.margin
        areas = {length: (length + margin) * (1 + margin) for length in self.ship_fields}
        room: Any = (self.rows + margin - row) * (self.cols + margin) - column - 1
        if (row, column) == (self.rows - 1, self.cols - 1):
            room = 0
        elif room >= 2 * sum(areas[length] for length in self.lengths):
            return np.ones(len(states), dtype=np.bool_)
        elif not margin:
            room -= sum(states >> self.bits * other & self.field for other in range(self.cols))
        needed = sum(
            ((states >> shift & mask) * areas[length] for length, (shift, mask) in self.ship_fields.items()),
            start=np.zeros_like(states),
        )
        return np.asarray(needed <= room, dtype=np.bool_)
