"""All the layouts of a fleet as paths through one graph, and counting over it.

This is frontier dynamic programming. The squares are visited in order. At each, a path either passes or
starts a ship, so a layout is exactly one path. Paths with the same frontier have the same future, and are
merged. A position only changes the weights on the paths.

The frontier is the line between the squares already visited and the rest. Its state is how far ahead each
column is blocked, and the ships left to place. A state is one integer:

    high bits                                                         low bits
    | 2s left | 3s left | 4s left | 5s left | column J | ... | column B | column A |

A column's field holds how many of its next squares are taken by a ship, or by the margin round one.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import BoardRules, Flags, Integers, placements

States = NDArray[Any]


class Frontier:
    """Packs a state into one integer: a field of bits for each column, then one for each length."""

    def __init__(self, rules: BoardRules, lengths: tuple[int, ...], allowed: Flags) -> None:
        table = placements(rules)
        top, left, across = table.top, table.left, table.across
        self.rows, self.cols = rules.shape
        self.squares = np.arange(self.rows * self.cols).reshape(rules.shape)
        """The board's squares, as indices in reading order, laid out as they are swept."""
        if self.cols > self.rows:  # A narrow frontier has far fewer states.
            self.squares = self.squares.T
            self.rows, self.cols, top, left, across = self.cols, self.rows, left, top, ~across
        self.lengths = lengths
        self.margin = 0 if rules.touching else 1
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


# How much slower a state is when it needs Python's integers rather than 64 bits.
_WIDE_STATE_COST = 30
_DEAD_END, _FINISHED = 0, 1
# In edges. A shorter strip saves less than its calls cost, and BLAS would start threads for a longer one.
_SHORTEST_FINISH, _SHORTEST_RUN, _LONGEST_STRIP = 600, 2_000, 10_000

Numbers = NDArray[Any]


class Launch(NamedTuple):
    placement: int
    source: Integers
    target: Integers


class Layer(NamedTuple):
    """The nodes where a ship can start on one square. A launch's sources count from the first, in order."""

    nodes: slice
    passes: Integers
    launches: list[Launch]


class _Strip(NamedTuple):
    """Part of a launch, in the form that is quickest to count over. The arrays are views of the launch's."""

    placement: int
    source: Integers | slice
    target: Integers | None
    """None if every edge finishes the fleet."""


class LayoutGraph:
    """`weights` has a number for each placement, and a layout counts as the product of its ships' weights."""

    def __init__(self, layers: list[Layer], start: int, nodes: int) -> None:
        self._layers, self._start, self._nodes = layers, start, nodes
        self._strips = [[strip for each in layer.launches for strip in _strips(each)] for layer in layers]
        self._placements = 1 + max((each.placement for layer in layers for each in layer.launches), default=0)
        self.edges = nodes + sum(len(launch.source) for layer in layers for launch in layer.launches)

    @cached_property
    def layouts(self) -> float:
        return float(self._finishes(np.ones(self._placements))[self._start])

    def count(self, weights: Numbers) -> tuple[Any, Numbers]:
        """All the layouts, and those through each placement, in the number type of the weights."""
        # One array holds the ways to reach each node, until the pass back puts the ways to finish there.
        ways, weight_of = np.zeros(self._nodes, dtype=weights.dtype), weights.tolist()
        ways[self._start] = 1
        for (nodes, passes, _), strips in zip(self._layers, self._strips, strict=True):
            here = ways[nodes].copy()
            np.add.at(ways, passes, here)
            for placement, source, target in strips:
                if target is not None and (weight := weight_of[placement]):
                    leaving = here[source] if isinstance(source, slice) else here.take(source)
                    np.add.at(ways, target, leaving if weight == 1 else leaving * weight)
        through = [0] * len(weights)
        self._work_back(ways, weight_of, through)
        return ways[self._start], np.array(through, dtype=weights.dtype)

    def draw(self, weights: Numbers, rng: np.random.Generator) -> list[int]:
        """The placements of one layout, as likely as its weight. Empty if there is no layout."""
        finishes = self._finishes(weights)
        node, chosen = self._start if finishes[self._start] else _DEAD_END, list[int]()
        for nodes, passes, launches in self._layers:
            if (own := node - nodes.start) in range(len(passes)):
                options = [(p, t) for p, source, target in launches for t in target[source == own]]
                ways = np.array([*(weights[p] * finishes[t] for p, t in options), finishes[passes[own]]])
                choice = rng.choice(len(ways), p=ways / ways.sum())
                node = int(options[choice][1] if choice < len(options) else passes[own])
                chosen += [placement for placement, _ in options[choice : choice + 1]]
        return chosen

    def draw_many(
        self, weights: Numbers, count: int, ships: int, rng: np.random.Generator
    ) -> tuple[float, Integers]:
        """The total weight and, unless that is zero, `count` × `ships` placements, drawn by weight."""
        finishes, weight_of = self._finishes(weights), weights.tolist()
        at = np.full(count, self._start if finishes[self._start] else _DEAD_END)
        fleets, placed = np.zeros((count, ships), dtype=np.int64), np.zeros(count, dtype=np.int64)
        for nodes, passes, launches in self._layers:
            # Nodes are numbered from the end, so these walkers are at this layer and the rest are past it.
            here = np.flatnonzero(at >= nodes.start)
            own = at[here] - nodes.start
            at[here] = onward = passes[own]
            luck = rng.random(len(here)) * finishes[nodes][own] - finishes[onward]
            launching = luck >= 0
            here, own, luck = here[launching], own[launching], luck[launching]
            options = [launch for launch in launches if weight_of[launch.placement]]
            if not (len(here) and options):
                continue
            targets = np.empty((len(options), len(here)), dtype=np.int64)  # options × walkers
            for row, (_, source, target) in zip(targets, options, strict=True):
                edge = source.searchsorted(own)
                row[:] = target.take(edge, mode="clip") * (source.take(edge, mode="clip") == own)
            choices = np.array([launch.placement for launch in options])
            ladder = (finishes[targets] * weights[choices, None]).cumsum(axis=0)
            # Rounding must not carry a walker past its last real option.
            choice = ((ladder <= luck) & (ladder < ladder[-1])).sum(axis=0)
            at[here], fleets[here, placed[here]] = targets[choice, np.arange(len(here))], choices[choice]
            placed[here] += 1
        return float(finishes[self._start]), fleets

    def _finishes(self, weights: Numbers) -> Numbers:
        """For each node, the ways to finish the fleet."""
        finishes = np.empty(self._nodes, dtype=weights.dtype)
        self._work_back(finishes, weights.tolist(), None)
        return finishes

    def _work_back(self, ways: Numbers, weight_of: list[Any], through: list[Any] | None) -> None:
        """Fills `ways` with the ways to finish. To add up `through`, it must hold the ways to arrive."""
        ways[_DEAD_END], ways[_FINISHED] = 0, 1
        for (nodes, passes, _), strips in zip(self._layers[::-1], self._strips[::-1], strict=True):
            arrivals, finishes = ways[nodes], ways.take(passes)
            for placement, source, target in strips:
                if not (weight := weight_of[placement]):
                    continue
                if target is None:
                    ahead = weight
                else:
                    ahead = ways.take(target) if weight == 1 else ways.take(target) * weight
                if isinstance(source, slice):
                    finishes[source] += ahead
                else:
                    np.add.at(finishes, source, ahead)
                if through is not None:
                    here = arrivals[source] if isinstance(source, slice) else arrivals.take(source)
                    through[placement] += here.sum() * weight if target is None else here.dot(ahead)
            ways[nodes] = finishes


def _strips(launch: Launch) -> Iterator[_Strip]:
    """Cuts a launch round its long runs of consecutive sources, and of edges that finish the fleet."""
    placement, source, target = launch
    if len(source) < _SHORTEST_FINISH:
        yield _Strip(placement, source, target)
        return
    last, cuts = target == _FINISHED, {*range(0, len(source), _LONGEST_STRIP), len(source)}
    for breaks, shortest in (last[1:] != last[:-1], _SHORTEST_FINISH), (np.diff(source) != 1, _SHORTEST_RUN):
        ends = np.concatenate([[0], np.flatnonzero(breaks) + 1, [len(source)]])
        long = np.diff(ends) >= shortest
        cuts.update(ends[:-1][long].tolist(), ends[1:][long].tolist())
    for start, stop in pairwise(sorted(cuts)):
        run = slice(int(source[start]), int(source[stop - 1]) + 1)
        yield _Strip(
            placement,
            run if run.stop - run.start == stop - start else source[start:stop],
            None if last[start:stop].all() else target[start:stop],
        )


_RawLayer = tuple[NDArray[np.int32], list[tuple[int, NDArray[np.int32], NDArray[np.int32]]]]
"""A layer's passes and launches, between states that are not yet merged."""


def layout_graph(
    rules: BoardRules,
    lengths: tuple[int, ...],
    budget: int,
    allowed: Flags | None = None,
    covered: Collection[int] = (),
) -> LayoutGraph | None:
    """The graph for ships of these lengths, or None if it would need more than about `budget` edges.

    With `allowed` placements and `covered` squares the graph is smaller, and serves only that position.
    The allowed placements must leave out those that touch a covered square without covering it.
    """
    frontier = Frontier(rules, lengths, placements(rules).length > 0 if allowed is None else allowed)
    states, layers = frontier.start, list[_RawLayer]()
    spent = 0
    for (row, column), square in np.ndenumerate(frontier.squares):
        blocked, passed = frontier.passing(states, column)
        launches = list(frontier.launches(states, np.flatnonzero(~blocked), row, column))
        after = np.concatenate([passed, *(reached for _, _, reached in launches)])
        work = len(after) * (_WIDE_STATE_COST if after.dtype == object else 1)
        spent += work
        # Layers seldom shrink before the last rows, so a hopeless graph can stop early.
        if spent + work * max(frontier.squares.size - len(layers) - 2 * frontier.cols, 0) / 3 > budget:
            return None
        alive = frontier.has_room(after, row, column)
        if square in covered:
            alive[: len(states)] &= blocked
        states, targets = _numbered(after, alive)
        passes, *parts = np.split(targets, np.cumsum([len(blocked), *(len(e[1]) for e in launches)])[:-1])
        edges = [(e[0], e[1].astype(np.int32), part) for e, part in zip(launches, parts, strict=True)]
        layers.append((passes, edges))
    return _merged(layers, len(states))


def _numbered(values: Numbers, alive: Flags) -> tuple[Numbers, NDArray[np.int32]]:
    """The distinct live values, and each value's place among them, or -1."""
    live = np.flatnonzero(alive)
    # The values come as a few sorted runs, which a stable sort merges quickly.
    order = live[np.argsort(values[live], kind="stable")]
    ranked = values[order]
    first = np.ones(len(ranked), dtype=np.bool_)
    first[1:] = ranked[1:] != ranked[:-1]
    places = np.full(len(values), -1, dtype=np.int32)
    places[order] = np.cumsum(first, dtype=np.int32) - 1
    return ranked[first], places


def _merged(raw: list[_RawLayer], final_states: int) -> LayoutGraph:
    """Works back from the end. A state that can only pass is skipped, and the rest become nodes.

    States are compared by a random 64-bit fingerprint of their edges.
    """
    rng, layers, nodes = np.random.default_rng(0), [], 2
    names = np.empty(nodes + sum(len(passes) for passes, _ in raw), dtype=np.uint64)
    names[:nodes] = rng.integers(1 << 64, size=nodes, dtype=np.uint64)
    # The last entry is where -1 leads.
    node_of = np.array([_FINISHED] * final_states + [_DEAD_END])
    while raw:
        passes, launches = raw.pop()
        edges, choosing = [], np.zeros(len(passes), dtype=np.bool_)
        ahead, node_of = node_of, np.append(node_of.take(passes), _DEAD_END)
        fingerprints = names.take(node_of)
        for placement, source, reached in launches:
            target = ahead.take(reached)
            if (live := target != _DEAD_END).any():
                edge = Launch(placement, source[live].astype(np.int64), target[live])
                salt = rng.integers(1 << 63, dtype=np.uint64) | np.uint64(1)
                np.add.at(fingerprints, edge.source, names.take(edge.target) * salt)
                choosing[edge.source] = True
                edges.append(edge)
        if not edges:
            continue
        states = np.flatnonzero(choosing)
        distinct, own = np.unique(fingerprints[states], return_inverse=True)
        examples = np.empty(len(distinct), dtype=np.int64)
        examples[own] = states
        choosing[:] = False
        choosing[examples] = True
        # Nodes keep the order of their states, so that a launch reads and writes memory nearly in order.
        own, examples = (np.cumsum(choosing) - 1).take(examples).take(own), np.flatnonzero(choosing)
        layer = Layer(slice(nodes, nodes + len(examples)), node_of.take(examples), [])
        node_of[states] = nodes + own
        for placement, sources, target in edges:
            kept = choosing.take(sources)
            layer.launches.append(Launch(placement, node_of.take(sources[kept]) - nodes, target[kept]))
        names[layer.nodes] = rng.integers(1 << 64, size=len(examples), dtype=np.uint64)
        nodes = layer.nodes.stop
        layers.append(layer)
    return LayoutGraph(layers[::-1], int(node_of[0]), nodes)
