"""Hard's map (S19): the placements of each ship, counted one ship at a time.

A set of placements is one integer, with a bit for each placement of each ship. So the count on a square
is the number of bits left after an AND, which on a small board beats any array arithmetic.
"""

from functools import lru_cache, reduce
from operator import or_

import numpy as np

from seabattle.classic.heatmap import Heatmap
from seabattle.classic.rules import Rules
from seabattle.classic.view import HIT, UNFIRED, View, checked_view
from seabattle.sea.placements import Flags, placements
from seabattle.sea.squares import Square, all_squares


class _Sets:
    """The placements on each square, those beside it, and those of each ship."""

    def __init__(self, rules: Rules) -> None:
        table = placements(rules)
        ids = np.concatenate([table.of_length[length] for length in rules.lengths])
        owner = np.repeat(range(len(rules.fleet)), [len(table.of_length[length]) for length in rules.lengths])
        self.squares = all_squares(*rules.shape)
        self.on = [_bits(table.over(square)[ids]) for square in self.squares]
        self.beside = [
            0 if rules.touching else _bits(table.over(square, margin=1)[ids]) & ~on
            for square, on in zip(self.squares, self.on, strict=True)
        ]
        self.of_ship = {kind.name: _bits(owner == index) for index, kind in enumerate(rules.fleet)}
        self.every = (1 << len(ids)) - 1


_sets = lru_cache(maxsize=16)(_Sets)


def count_map(view: View) -> Heatmap:
    """The map that Hard aims by. Its `chances` are an estimate: it never asks if the ships fit together."""
    sets = _sets(checked_view(view).rules)
    unfired, rounds = _to_count(view, sets)
    on_unfired = [sets.on[index] for index in unfired]
    not_all_hit = reduce(or_, on_unfired, 0)
    by_ship = np.zeros((len(view.afloat), len(sets.squares)), dtype=np.int64)
    totals = np.zeros((len(view.afloat), 1))
    for number, kind in enumerate(view.afloat):
        own = [counted & not_all_hit & sets.of_ship[kind.name] for counted in rounds]
        by_ship[number, unfired] = _counts(on_unfired, own)
        totals[number] = sum(counted.bit_count() for counted in own)
    counts = by_ship.sum(axis=0)
    if view.hits:
        chances = counts / max(totals.sum(), 1)
    else:
        chances = 1 - np.prod(1 - by_ship / np.maximum(totals, 1), axis=0)
    shape = view.rules.shape
    return Heatmap(
        view,
        "Hard's estimate",
        counts.reshape(shape),
        chances.reshape(shape),
        {kind.name: own.reshape(shape) for kind, own in zip(view.afloat, by_ship, strict=True)},
        _top(sets, unfired, counts[unfired].tolist()) if view.afloat else (),
    )


def best_squares(view: View) -> tuple[Square, ...]:
    """`count_map(view).best`, without the rest of the map."""
    sets = _sets(view.rules)
    unfired, rounds = _to_count(view, sets)
    return _top(sets, unfired, _counts([sets.on[index] for index in unfired], rounds))


def _to_count(view: View, sets: _Sets) -> tuple[list[int], list[int]]:
    """The unfired squares, and the placements that fit: all of them, or those on each live hit in turn."""
    unfired, hits, ruled_out = [], [], 0
    for index, mark in enumerate(view.cells):
        if mark == UNFIRED:
            unfired.append(index)
        elif mark == HIT:
            hits.append(index)
            ruled_out |= sets.beside[index]
        else:
            ruled_out |= sets.on[index]
    for ship in view.sunk:
        ruled_out |= sets.of_ship[ship.name]
        for row, column in ship.squares:
            ruled_out |= sets.beside[row * view.rules.cols + column]
    fits = sets.every & ~ruled_out
    return unfired, [fits & sets.on[hit] for hit in hits] or [fits]


def _counts(on_squares: list[int], rounds: list[int]) -> list[int]:
    each = [[(on & counted).bit_count() for on in on_squares] for counted in rounds]
    return each[0] if len(each) == 1 else list(map(sum, zip(*each, strict=True)))


def _top(sets: _Sets, unfired: list[int], counts: list[int]) -> tuple[Square, ...]:
    most = max(counts, default=0)
    return tuple([sets.squares[index] for index, count in zip(unfired, counts, strict=True) if count == most])


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
