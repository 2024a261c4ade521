"""Every way that one ship can lie on a board, as arrays."""

from functools import cached_property, lru_cache

import numpy as np

from seabattle.sea.board import BoardRules, Flags, Integers, Ship, ShipKind, all_squares


class Placements:
    """The placements of each distinct length. A placement is known by its index in these arrays."""

    def __init__(self, rows: int, cols: int, lengths: tuple[int, ...]) -> None:
        self.rows, self.cols, self.lengths = rows, cols, lengths
        boxes = [
            (top, left, top + height, left + width)
            for length in lengths
            for height, width in dict.fromkeys([(1, length), (length, 1)])
            for top in range(rows - height + 1)
            for left in range(cols - width + 1)
        ]
        # Bottom and right are exclusive.
        self.top, self.left, self.bottom, self.right = np.array(boxes, dtype=np.int64).T.copy()
        self.length: Integers = (self.bottom - self.top) * (self.right - self.left)
        self.across: Flags = self.bottom - self.top == 1
        self._by_ends: dict[tuple[int, ...], int] = {
            (top, left, bottom - 1, right - 1): at for at, (top, left, bottom, right) in enumerate(boxes)
        }
        self.of_length = {length: np.flatnonzero(self.length == length) for length in lengths}

    def __len__(self) -> int:
        return len(self.length)

    @cached_property
    def covers(self) -> Flags:
        """By placement, then square in reading order."""
        return np.array([self.over(square) for square in all_squares(self.rows, self.cols)]).T.copy()

    @cached_property
    def side_gap(self) -> Integers:
        """The squares between a ship's side and the nearer edge. 0 is along the rim."""
        return np.where(self.length == 1, self._gaps.min(axis=0), np.where(self.across, *self._gaps))

    @cached_property
    def end_gap(self) -> Integers:
        """The squares between a ship's end and the nearer edge."""
        gaps: Integers = self._gaps.sum(axis=0) - self.side_gap
        return gaps

    @property
    def _gaps(self) -> Integers:
        return np.minimum([self.top, self.left], [self.rows - self.bottom, self.cols - self.right])

    def index(self, ship: Ship) -> int:
        return self._by_ends[ship.squares[0] + ship.squares[-1]]

    def ship(self, kind: ShipKind, placement: int) -> Ship:
        start = int(self.top[placement]), int(self.left[placement])
        return Ship.lying(kind, start, bool(self.across[placement]))

    def over(self, square: tuple[int, int], margin: int = 0) -> Flags:
        """Which placements cover the square or, with a margin of 1, cover or touch it."""
        row, column = square
        in_rows = (self.top - margin <= row) & (row < self.bottom + margin)
        over: Flags = in_rows & (self.left - margin <= column) & (column < self.right + margin)
        return over


@lru_cache(maxsize=16)
def placements(rules: BoardRules) -> Placements:
    return Placements(rules.rows, rules.cols, tuple(sorted(set(rules.lengths), reverse=True)))
