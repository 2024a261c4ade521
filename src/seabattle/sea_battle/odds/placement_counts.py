"""Hard's map (S19) counts the placements of each ship, one ship at a time.

A set of placements is one integer, with a bit for each placement of each ship. So the count on a square
is the number of bits left after an AND.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from seabattle.sea.board import Floats, Integers, Ship, Square, all_squares, indices, placements
from seabattle.sea.chart import Chart, Shading, plot, with_scale
from seabattle.sea.errors import flag
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.slow_imports import Axes, Colormap
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import Rules
from seabattle.sea_battle.odds.position import as_bits
from seabattle.sea_battle.view import AIMED, HIT, UNFIRED, View, checked_view


@dataclass(frozen=True, eq=False, repr=False)
class ProbabilityMap(Heatmap):
    """This maps the probability of a hit. Every array is rows × cols, and zero where a shot has fallen."""

    view: View
    name: str
    chances: Floats
    best: tuple[Square, ...]
    """Every square tied at the top."""

    _unit = "percent"
    _label = "probability of a hit"

    def __post_init__(self) -> None:
        if self.view.aimed and not self.chances.any():  # A salvo with nothing left to hit is still filled.
            vars(self)["best"] = self.view.unfired
        super().__post_init__()

    @property
    def values(self) -> Floats:
        return self.chances


@dataclass(frozen=True, eq=False, repr=False)
class CountMap(ProbabilityMap):
    counts: Integers
    by_ship: Mapping[str, Integers]
    """The counts of each ship afloat, by name. They add up to `counts`."""

    def plot(
        self,
        ax: Axes | None = None,
        *,
        percent: bool = False,
        vmin: float | None = None,
        vmax: float | None = None,
        cmap: str | Colormap | None = None,
        colorbar: bool = True,
    ) -> Axes:
        """Draw the counts or, with `percent`, the estimated probabilities. Returns the axes.

        `vmin` and `vmax` are the ends of the scale, as counts or as probabilities: `plot(percent=True,
        vmax=0.25)` ends it at 25%. They must be finite numbers, with `vmax` above both zero and `vmin`.
        `cmap` is a matplotlib colour map or its name, and `colorbar=False` leaves out the legend.
        """
        chart = super()._chart() if flag(percent, "percent") else self._chart()
        return plot(with_scale(chart, vmin, vmax, cmap, colorbar), ax)

    def _chart(self) -> Chart:
        return replace(super()._chart(), heat=Shading(self.counts, "placements that fit", "count"))


class _Sets:
    """The placements on each square, those beside it, and those of each ship."""

    def __init__(self, rules: Rules) -> None:
        table = placements(rules)
        each = [table.of_length[length] for length in rules.lengths]
        # These two are by bit. An owner is a ship's number in the fleet.
        self.placement, self.owner = np.concatenate(each), np.repeat(range(len(each)), list(map(len, each)))
        self.every, self.squares = (1 << len(self.placement)) - 1, all_squares(*rules.shape)
        self.of_ship = {name: as_bits(self.owner == number) for number, (name, _) in enumerate(rules.fleet)}
        self.on = [as_bits(table.over(square)[self.placement]) for square in self.squares]
        self.beside = [
            0 if rules.touching else as_bits(table.over(square, margin=1)[self.placement]) & ~on
            for square, on in zip(self.squares, self.on, strict=True)
        ]
        # A part is one square of a placement: its bit, and its cell in an array of ships × squares.
        self.part_bits, under = np.nonzero(table.covers[self.placement])
        self.part_cells = self.owner[self.part_bits] * len(self.squares) + under

    def times(self, rounds: list[int]) -> Floats:
        """For each bit, the number of these sets that it is in."""
        packed = b"".join(each.to_bytes(len(self.owner) // 8 + 1, "little") for each in rounds)
        flags = np.unpackbits(np.frombuffer(packed, dtype=np.uint8), bitorder="little")
        return np.ones(len(rounds)) @ flags.reshape(len(rounds), -1)[:, : len(self.owner)]


_sets = lru_cache(maxsize=16)(_Sets)


class _ToCount(NamedTuple):
    unfired: list[int]
    rounds: list[int]
    """These are sets of placements. A placement counts once for each set that it is in."""
    finishing: bool
    """Whether only placements through a hit count."""


@reported_as("count_map")
def count_map(view: View) -> CountMap:
    """The map that Hard aims by: for each square, the ways that a ship afloat could lie on it.

    Returns `.counts` (rows × cols, zero where fired), `.by_ship`, `.best` and `.chances`. Those are an
    estimate, since it never asks whether the ships fit together; `exact_map` does. Anything but a Sea Battle
    view is refused.

    >>> heat = sb.count_map(sb.View(sb.SEA_BATTLE))
    >>> int(heat.counts[0, 0]), int(heat.counts[4, 4]), heat.best
    (10, 34, (E5, F5, E6, F6))
    """
    sets = _sets(checked_view(view).rules)
    unfired, rounds, finishing = _to_count(view, sets)
    if not view.rules.hides_sinkings:
        not_all_hit = _on_any(sets, unfired + indices(view.aimed, view.rules))
        rounds = [counted & not_all_hit for counted in rounds]
    times, shape = sets.times(rounds), (len(view.rules.fleet), *view.rules.shape)
    by_ship = np.bincount(sets.part_cells, times[sets.part_bits]).reshape(shape).astype(np.int64)
    by_ship *= view.targets
    counts, totals = by_ship.sum(axis=0), np.bincount(sets.owner, times)
    if finishing:
        chances = counts / max(totals.sum(), 1)
    else:
        chances = 1 - (1 - by_ship / np.maximum(totals, 1)[:, None, None]).prod(axis=0)
    best = _top(sets, unfired, counts.take(unfired).tolist()) if view.afloat else ()
    afloat = {kind.name: by_ship[view.rules.fleet.index(kind)] for kind in view.afloat}
    return CountMap(view, "Hard's estimate", chances, best, counts, afloat)


def best_squares(view: View) -> tuple[Square, ...]:
    """`count_map(view).best`, without the rest of the map."""
    sets = _sets(view.rules)
    unfired, rounds, _ = _to_count(view, sets)
    each = [[(sets.on[index] & counted).bit_count() for index in unfired] for counted in rounds]
    return _top(sets, unfired, each[0] if len(each) == 1 else list(map(sum, zip(*each, strict=True))))


def is_finishing(view: View) -> bool:
    """Whether Hard is counting only the placements through a hit."""
    return _to_count(view, _sets(view.rules)).finishing


def _to_count(view: View, sets: _Sets) -> _ToCount:
    """The placements that fit: all of them, or those on each live hit in turn."""
    unfired, hits, ruled_out, aimed, beside_aims = [], [], 0, 0, 0
    for index, mark in enumerate(view.cells):
        if mark == UNFIRED:
            unfired.append(index)
        elif mark == HIT:
            hits.append(index)
            ruled_out |= sets.beside[index]
        elif mark == AIMED:
            aimed, beside_aims = aimed | sets.on[index], beside_aims | sets.beside[index]
        else:
            ruled_out |= sets.on[index]
    for ship in view.sunk:
        ruled_out |= sets.of_ship[ship.name]
        for row, column in ship.squares:
            ruled_out |= sets.beside[row * view.rules.cols + column]
    for (row, column), name in view.struck.items():
        # The named ship lies on the hit, and no other does.
        ruled_out |= sets.of_ship[name] ^ sets.on[row * view.rules.cols + column]
    fits = sets.every & ~ruled_out
    rounds = [fits & sets.on[hit] for hit in hits]
    if view.aimed or view.rules.hides_sinkings:
        # A hit may have nothing left to try: it is all aimed at, or its ship sank unannounced.
        within_reach = _on_any(sets, unfired)
        rounds = [counted for counted in rounds if counted & within_reach]
        # The search spreads a salvo, as far as it can: clear of the aims, or at least off them.
        spread = fits & ~aimed & ~beside_aims, fits & ~aimed
        fits = next((fewer for fewer in spread if fewer & within_reach), fits)
    return _ToCount(unfired, rounds or [fits], bool(rounds))


def _on_any(sets: _Sets, squares: list[int]) -> int:
    return reduce(or_, [sets.on[index] for index in squares], 0)


def _top(sets: _Sets, unfired: list[int], counts: list[int]) -> tuple[Square, ...]:
    most = max(counts, default=0)
    if counts.count(most) == 1:  # This is the usual case, and much quicker.
        return (sets.squares[unfired[counts.index(most)]],)
    return tuple([sets.squares[index] for index, count in zip(unfired, counts, strict=True) if count == most])


def count_on(view: View, square: Square) -> tuple[list[Ship], list[Square]]:
    """The placements in Hard's count on a square and, if there are none, the squares that block them.

    They are in the fleet's order. A placement through several hits is there once for each.
    """
    sets, table = _sets(view.rules), placements(view.rules)
    _, rounds, finishing = _to_count(view, sets)
    times, counted, blockers = sets.times(rounds), [], set()
    for bit in np.flatnonzero(table.over(square)[sets.placement]):
        ship = table.ship(view.rules.fleet[sets.owner[bit]], sets.placement[bit])
        counted += [ship] * int(times[bit])
        if ship.kind in view.afloat and not (finishing and view.hits.isdisjoint(ship.squares)):
            blockers.update(_nearest_blocker(view, ship, square, aims=() if finishing else view.aimed))
    # With a ship wounded, a square that no placement through a hit can reach is ruled out by the hits.
    return counted, [] if counted else sorted(blockers or view.hits)


def _nearest_blocker(view: View, ship: Ship, square: Square, aims: tuple[Square, ...]) -> list[Square]:
    wrecked = {part for wreck in view.sunk for part in wreck.squares}
    ring = frozenset() if view.rules.touching else view.rules.ring(ship)
    marks = (view.misses | wrecked).intersection(ship.squares) | (ring & (view.hits | wrecked))
    # A hit that names this ship must be under it, and one that names another must not.
    misnamed = {hit for hit, name in view.struck.items() if (name == ship.name) != (hit in ship.squares)}
    blockers = sorted(marks or misnamed or ring.union(ship.squares).intersection(aims))
    return sorted(blockers, key=lambda at: max(abs(at.row - square.row), abs(at.column - square.column)))[:1]
