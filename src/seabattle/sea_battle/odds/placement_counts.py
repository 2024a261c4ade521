"""Hard's map (S19) counts the placements of each ship, one ship at a time.

A set of placements is one integer, with a bit for each placement of each ship. So the count on a square
is the number of bits left after an AND.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import Square, all_squares
from seabattle.sea.chart import Chart, Shading, plot, with_scale
from seabattle.sea.errors import flag
from seabattle.sea.heatmap import Heatmap
from seabattle.sea.placements import Flags, Floats, Integers, indices, placements
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle.odds.position import as_bits
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import AIMED, HIT, UNFIRED, View, checked_view

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap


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
        # Each ship has the same number of 64-bit words, so that numpy can count all the ships at once.
        self.words = -(-max(map(len, table.of_length.values())) // 64)

        def bits(flags: Flags) -> int:
            padded = np.zeros((len(rules.fleet), 64 * self.words), dtype=np.bool_)
            for own, length in zip(padded, rules.lengths, strict=True):
                own[: len(table.of_length[length])] = flags[table.of_length[length]]
            return as_bits(padded)

        self.squares = all_squares(*rules.shape)
        self.on = [bits(table.over(square)) for square in self.squares]
        self.beside = [
            0 if rules.touching else bits(table.over(square, margin=1)) & ~on
            for square, on in zip(self.squares, self.on, strict=True)
        ]
        self.every = bits(table.length > 0)
        width = 64 * self.words
        self.of_ship = {
            kind.name: self.every & ((1 << width) - 1 << width * index)
            for index, kind in enumerate(rules.fleet)
        }
        self.on_words = np.concatenate([self.as_words(on) for on in self.on], axis=2)

    def as_words(self, chosen: int) -> NDArray[np.uint64]:
        """A set as an array of ships × words × 1."""
        packed = chosen.to_bytes(8 * self.words * len(self.of_ship), "little")
        return np.frombuffer(packed, dtype="<u8").reshape(-1, self.words, 1)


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
    each = [np.bitwise_count(sets.on_words & sets.as_words(counted)) for counted in rounds]
    by_ship = np.concatenate(each, axis=1).sum(axis=1, dtype=np.int64) * (view.grid.ravel() == UNFIRED)
    totals = [sum((counted & own).bit_count() for counted in rounds) for own in sets.of_ship.values()]
    counts = by_ship.sum(axis=0)
    if finishing:
        chances = counts / max(sum(totals), 1)
    else:
        chances = 1 - (1 - by_ship / np.maximum(totals, 1)[:, None]).prod(axis=0)
    shape = view.rules.shape
    ships = zip(view.rules.fleet, by_ship.reshape(-1, *shape), strict=True)
    return CountMap(
        view,
        "Hard's estimate",
        chances.reshape(shape),
        _top(sets, unfired, counts[unfired].tolist()) if view.afloat else (),
        counts.reshape(shape),
        {kind.name: own for kind, own in ships if kind in view.afloat},
    )


def best_squares(view: View) -> tuple[Square, ...]:
    """`count_map(view).best`, without the rest of the map."""
    sets = _sets(view.rules)
    unfired, rounds, _ = _to_count(view, sets)
    return _top(sets, unfired, _counts(sets.on, unfired, rounds))


def is_finishing(view: View) -> bool:
    """Whether Hard is counting only the placements through a hit."""
    return _to_count(view, _sets(view.rules)).finishing


def times_counted(view: View) -> dict[str, Integers]:
    """For each ship afloat, how often Hard counts each placement of its length, in their order."""
    sets = _sets(view.rules)
    words = np.array([sets.as_words(counted) for counted in _to_count(view, sets).rounds])
    flags = np.unpackbits(words[..., 0].view(np.uint8), axis=2, bitorder="little")  # rounds × ships × bits
    ships = zip(view.rules.fleet, flags.sum(axis=0, dtype=np.int64), strict=True)
    return {kind.name: times for kind, times in ships if kind in view.afloat}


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


def _counts(on: list[int], squares: list[int], rounds: list[int]) -> list[int]:
    each = [[(on[index] & counted).bit_count() for index in squares] for counted in rounds]
    return each[0] if len(each) == 1 else list(map(sum, zip(*each, strict=True)))


def _top(sets: _Sets, unfired: list[int], counts: list[int]) -> tuple[Square, ...]:
    most = max(counts, default=0)
    if counts.count(most) == 1:  # This is the usual case, and much quicker.
        return (sets.squares[unfired[counts.index(most)]],)
    return tuple([sets.squares[index] for index, count in zip(unfired, counts, strict=True) if count == most])
