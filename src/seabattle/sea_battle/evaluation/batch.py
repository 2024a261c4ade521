"""Many of Hard's games at once (S19), as numpy arrays.

The last axis of every array is the game, so sliding a ship along the board is one slice for all the games.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.board import Flags, Integers, indices, placements
from seabattle.sea.layout import Layout
from seabattle.sea.supervision import stop_if_cancelled
from seabattle.sea_battle.game import salvo_size
from seabattle.sea_battle.view import AIMED, HIT, MISS, SUNK, UNFIRED, View

Counts = NDArray[np.unsignedinteger]

# In squares times games. The arrays of a batch this large still fit the processor's cache.
_BATCH_SIZE = 200_000
NO_AIM = -1


def hard_shots(view: View, layouts: Sequence[Layout], rng: np.random.Generator) -> Integers:
    """For each layout, the shots that Hard takes from `view` on to sink it. The layouts must fit the view.

    Squares that are aimed at are its first shots. Nobody fires back, so a salvo is always a whole fleet's.
    """
    size = _BATCH_SIZE // len(view.cells)
    batches = (HardBatch(view, layouts[start : start + size]) for start in range(0, len(layouts), size))
    return np.concatenate([play_out(batch, None, rng)[0] for batch in batches])


def play_out(first: HardBatch, second: HardBatch | None, rng: np.random.Generator) -> tuple[Integers, Flags]:
    """Two batches fire salvos in turn, or one fires alone. By game: the shots, and whether the first won."""
    sides, games = [first, second] if second else [first], np.arange(len(first.afloat))
    shots, won = np.zeros_like(games), first.afloat == 0
    while (playing := np.all([side.afloat for side in sides], axis=0)).any():
        # Copying a batch costs about as much as a shot, so finished games are dropped in bulk.
        if playing.mean() < 0.75:
            for side in sides:
                side.keep(playing)
            games, playing = games[playing], playing[playing]
        shots[games] += sides[0].fire_salvo((sides[1].afloat if second else first.whole_salvo) * playing, rng)
        won[games] = first.afloat == 0
        sides.reverse()
    return shots, won


class HardBatch:
    """One game from `view` against each layout. Squares are indices in reading order."""

    def __init__(self, view: View, layouts: Sequence[Layout]) -> None:
        self._rules = rules = view.rules
        self.whole_salvo = salvo_size(view, len(rules.fleet))
        table, cells = placements(rules), view.grid.ravel()
        self._fleets = np.array([list(map(table.index, layout.ships)) for layout in layouts]).T
        """The entries are placements, and the axes are ship and game."""
        self._unhit = table.covers[:, (cells == UNFIRED) | (cells == AIMED)].sum(axis=1)[self._fleets]
        """By ship and game, this counts the squares that are still to be hit."""
        closed = (cells == MISS) | self._with_margins(cells == SUNK)
        named = np.zeros(len(cells), dtype=np.uint8)
        numbers = {kind.name: number for number, kind in enumerate(rules.fleet, start=1)}
        named[indices(view.struck, rules)] = [numbers[name] for name in view.struck.values()]
        # Squares × games. No ship afloat can lie on a closed square. A named hit has its ship's number.
        self._unfired, self._hits, self._closed, self._named = (
            np.repeat(marks[:, None], len(layouts), axis=1)
            for marks in (cells == UNFIRED, cells == HIT, closed, named)
        )
        self._aims = [np.full(len(layouts), aim) for aim in indices(view.aimed, rules)]
        """The shots of this salvo so far, each by game."""
        self._count_type = np.min_scalar_type(1 + sum(2 * length**2 for length in rules.lengths))

    @property
    def afloat(self) -> Integers:
        """Count the ships left in each game."""
        return np.asarray((self._unhit > 0).sum(axis=0))

    def keep(self, games: Flags) -> None:
        """Drop the other games."""
        arrays = self._fleets, self._unhit, self._unfired, self._hits, self._closed, self._named
        self._fleets, self._unhit, self._unfired, self._hits, self._closed, self._named = (
            each.compress(games, axis=1) for each in arrays
        )
        self._aims = [aims[games] for aims in self._aims]

    def fire_salvo(self, sizes: Integers, rng: np.random.Generator) -> Integers:
        """Choose so many squares in each game, and fire. Returns the shots: fewer, if squares run out."""
        stop_if_cancelled()
        while (choosing := (sizes > len(self._aims)) & self._unfired.any(axis=0)).any():
            self.aim(np.where(choosing, _any_of(self.best(), rng), NO_AIM))
        shots = np.zeros(len(sizes), dtype=np.int64) + sum(aims != NO_AIM for aims in self._aims)
        self.land()
        return shots

    def best(self) -> Flags:
        """Mark, by square and game, where Hard may aim next."""
        searching, spreads = np.asarray(~self._hits.any(axis=0)), self._spreads()
        closed = self._closed | spreads[0] & searching if self._aims else self._closed
        counts = self._counts(closed, searching)
        # A hit may have nothing left to try: it is all aimed at, or its ship sank unannounced.
        for avoided in spreads if self._aims or self._rules.hides_sinkings else ():
            if (stuck := ~counts.any(axis=0) & (self.afloat > 0)).any():
                counts += self._counts(self._closed | avoided, stuck) * stuck.view(np.uint8)
        counts += self._unfired
        return np.asarray(counts == counts.max(axis=0))

    def aim(self, squares: Integers) -> None:
        """Add a square, or `NO_AIM`, to each game's salvo."""
        games = np.flatnonzero(squares != NO_AIM)
        self._unfired[squares[games], games] = False
        self._aims.append(squares)

    def land(self) -> None:
        """Fire at the squares aimed at, and mark what the rules tell."""
        covers = placements(self._rules).covers
        while self._aims:
            aims = self._aims.pop()
            games = np.flatnonzero(aims != NO_AIM)
            ships, struck = np.nonzero(covers[self._fleets, aims] & (aims != NO_AIM))
            self._closed[aims[games], games] = True
            self._closed[aims[struck], struck], self._hits[aims[struck], struck] = False, True
            self._unhit[ships, struck] -= 1
            if self._rules.names_hits:
                self._named[aims[struck], struck] = ships + 1
            if not self._rules.hides_sinkings:
                sunk = self._unhit[ships, struck] == 0
                wrecks, games = covers[self._fleets[ships[sunk], struck[sunk]]].T.copy(), struck[sunk]
                self._hits[:, games] &= ~wrecks
                self._closed[:, games] |= self._with_margins(wrecks)

    def _spreads(self) -> list[Flags]:
        """What a search keeps off, if it can: all round the aims, or else the aims, or else nothing."""
        aimed = np.zeros_like(self._hits)
        for aims in self._aims:
            aimed[aims, np.arange(len(aims))] |= aims != NO_AIM
        return [self._with_margins(aimed), aimed, np.zeros_like(aimed)] if self._aims else [aimed]

    def _with_margins(self, ships: Flags) -> Flags:
        """Add the squares round these, where no other ship could lie. The first axis is the square."""
        if self._rules.touching:
            return ships
        board = ships.reshape(*self._rules.shape, *ships.shape[1:])
        return (_widened(board) | _alongside(board)).reshape(ships.shape)

    def _counts(self, closed: Flags, searching: Flags) -> Counts:
        """On unfired squares, count a placement once for each hit under it, and once if `searching`."""
        counts = np.zeros(closed.shape, dtype=self._count_type)
        boards: list[NDArray[Any]] = [counts, closed, self._hits, self._named]
        boards = [each.reshape(*self._rules.shape, -1) for each in boards]
        self._count_down(*boards, searching=searching, shortest=1)
        self._count_down(*(board.swapaxes(0, 1) for board in boards), searching=searching, shortest=2)
        counts *= self._unfired.view(np.uint8)
        return counts

    def _count_down(
        self, counts: Counts, closed: Flags, hits: Flags, named: Counts, *, searching: Flags, shortest: int
    ) -> None:
        """Add the placements that run down the first axis to `counts`. Each is known by its top square."""
        apart, lengths = not self._rules.touching, self._rules.lengths
        clear, no_hit = ~(closed | _alongside(hits)) if apart else ~closed, (~hits).view(np.uint8)
        fits, hits_under = clear, hits.view(np.uint8) + searching.view(np.uint8)
        for length in range(1, min(max(lengths), len(hits)) + 1):
            if length > 1:
                fits = fits[:-1] & clear[length - 1 :]
                hits_under = hits_under[:-1] + hits[length - 1 :].view(np.uint8)
            if length < shortest or length not in lengths:
                continue
            weights = hits_under * self._ships_for(length, named) * fits.view(np.uint8)
            if apart:
                weights[1:] *= no_hit[:-length]
                weights[:-1] *= no_hit[length:]
            for step in range(length):
                counts[step : step + len(weights)] += weights

    def _ships_for(self, length: int, named: Counts) -> Counts:
        """How many ships could take a placement of this length: by game or, with named hits, by placement."""
        ships = np.flatnonzero(np.equal(self._rules.lengths, length))
        afloat = (self._unhit[ships] > 0) | (self._rules.hides_sinkings)
        if not self._rules.names_hits:
            return np.asarray(afloat.sum(axis=0, dtype=self._count_type))
        named_under = _sums_down(named > 0, length)
        able = np.zeros(named_under.shape, dtype=self._count_type)
        for ship, is_afloat in zip(ships.tolist(), afloat, strict=True):
            # The ship lies on every hit that names it, and on no other.
            own = named == ship + 1
            wounds = own.view(np.uint8).sum(axis=(0, 1), dtype=np.uint8)
            able += (_sums_down(own, length) == wounds) & (named_under == wounds) & is_afloat
        return able


def _any_of(squares: Flags, rng: np.random.Generator) -> Integers:
    """Pick one of the squares in each game, each as likely as the next."""
    ladder = squares.astype(np.min_scalar_type(len(squares)))
    # Several times as fast as cumsum, which would walk each game's column in turn.
    for above, row in pairwise(ladder):
        row += above
    chosen = rng.integers(ladder[-1], dtype=ladder.dtype)
    return np.asarray((ladder <= chosen).view(np.uint8).sum(axis=0, dtype=ladder.dtype), dtype=np.int64)


def _sums_down(marks: Flags, length: int) -> Counts:
    """Count the marks under each placement, which is known by its top square."""
    tops = len(marks) - length + 1
    return np.asarray(sum(marks[step : step + tops].view(np.uint8) for step in range(length)))


def _widened(marks: Flags) -> Flags:
    """Add the squares above and below each mark."""
    wider = marks.copy(order="K")
    wider[1:] |= marks[:-1]
    wider[:-1] |= marks[1:]
    return wider


def _alongside(hits: Flags) -> Flags:
    """The squares that touch a hit in the next column, at a corner too."""
    near, beside = _widened(hits), np.zeros_like(hits)
    beside[:, 1:] = near[:, :-1]
    beside[:, :-1] |= near[:, 1:]
    return beside
