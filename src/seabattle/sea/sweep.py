"""All the layouts of a fleet as paths through one graph.

The squares are swept in order. A state holds how many rows of each column are blocked ahead, and the
ships still to place. An edge passes a square or starts a ship on it, so each layout is exactly one path.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.placements import Floats, Integers, placements
from seabattle.sea.waters import Waters

PASS = -1
# How much slower a state is when it needs Python's integers rather than 64 bits.
_WIDE_STATE_COST = 30

States = NDArray[Any]


class Layer(NamedTuple):
    """The edges at one square. `label` is the placement that an edge starts, or PASS."""

    source: Integers
    target: Integers
    label: Integers
    sources: int


class Sweep:
    def __init__(self, layers: list[Layer], final_states: int) -> None:
        self.layers = layers
        self._finishes: list[Floats] = [np.ones(final_states)]
        for layer in reversed(layers):
            ways = np.bincount(layer.source, self._finishes[0][layer.target], layer.sources)
            self._finishes.insert(0, ways.astype(np.float64, copy=False))

    @property
    def layouts(self) -> float:
        return float(self._finishes[0].sum())

    def draw(self, rng: np.random.Generator) -> list[int]:
        """The placements of one layout, each layout as likely as any other."""
        state, chosen = 0, []
        for layer, finishes in zip(self.layers, self._finishes[1:], strict=True):
            edges = np.flatnonzero(layer.source == state)
            ways = finishes[layer.target[edges]]
            edge = rng.choice(edges, p=ways / ways.sum())
            state = layer.target[edge]
            chosen.append(int(layer.label[edge]))
        return [placement for placement in chosen if placement != PASS]


def sweep(waters: Waters, budget: int) -> Sweep | None:
    """The graph of every layout, or None if it needs more than `budget` edges."""
    front = _Front(waters)
    states, layers = front.start, []
    for row in range(front.rows):
        for column in range(front.cols):
            labels, sources, reached = zip(*front.edges(states, row, column), strict=True)
            after = np.concatenate(reached)
            budget -= len(after) * (_WIDE_STATE_COST if after.dtype == object else 1)
            if budget < 0:
                return None
            alive = front.has_room(after, row, column)
            next_states, target = np.unique(after[alive], return_inverse=True)
            label = np.repeat(labels, [len(source) for source in sources])
            layers.append(Layer(np.concatenate(sources)[alive], target, label[alive], len(states)))
            states = next_states
    return Sweep(layers, len(states))


class _Front:
    """Packs a state into one integer: a field of bits for each column, then one for each length."""

    def __init__(self, waters: Waters) -> None:
        table = placements(waters)
        top, left, across = table.top, table.left, table.across
        self.rows, self.cols = waters.shape
        if self.cols > self.rows:  # A narrow front has far fewer states.
            self.rows, self.cols, top, left, across = self.cols, self.rows, left, top, ~across
        self.margin = 0 if waters.touching else 1
        self.starts: dict[tuple[int, int], list[tuple[int, int, bool]]] = {}
        for placement, length in enumerate(table.length.tolist()):
            start = int(top[placement]), int(left[placement])
            self.starts.setdefault(start, []).append((placement, length, bool(across[placement])))

        self.bits = (max(waters.lengths) + self.margin).bit_length()
        self.field = (1 << self.bits) - 1
        self.ship_fields: dict[int, tuple[int, int]] = {}
        shift, first = self.bits * self.cols, 0
        for length, count in Counter(waters.lengths).items():
            self.ship_fields[length] = shift, (1 << count.bit_length()) - 1
            first |= count << shift
            shift += count.bit_length()
        self.start: States = np.array([first], dtype=np.int64 if shift < 64 else object)

    def edges(self, states: States, row: int, column: int) -> Iterator[tuple[int, Integers, States]]:
        """For each label at this square: the states it leaves from, and the states it leads to."""
        one = 1 << self.bits * column
        blocked = (states & self.field * one) != 0
        yield PASS, np.arange(len(states)), states - blocked.astype(states.dtype) * one
        free = np.flatnonzero(~blocked)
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

    def has_room(self, states: States, row: int, column: int) -> NDArray[np.bool_]:
        """Whether the squares after this one have the area for the ships still to place."""
        # Where ships may not touch, each owns a margin below and to its right, on a board one larger.
        margin = self.margin
        needed = sum(
            (states >> shift & mask) * (length + margin) * (1 + margin)
            for length, (shift, mask) in self.ship_fields.items()
        )
        room: Any = (self.rows + margin - row) * (self.cols + margin) - column - 1
        if (row, column) == (self.rows - 1, self.cols - 1):
            room = 0
        elif not margin:
            room -= sum(states >> self.bits * other & self.field for other in range(self.cols))
        return np.asarray(needed <= room, dtype=np.bool_)
