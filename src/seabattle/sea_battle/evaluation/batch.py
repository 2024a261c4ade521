"""Many of Hard's games at once (S19), as numpy arrays.

The last axis of every array is the game, so sliding a ship along the board is one slice for all the games.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from seabattle.sea.layout import Layout
from seabattle.sea.placements import Flags, Integers, placements
from seabattle.sea.squares import Square, all_squares
from seabattle.sea.waters import Waters, indices
from seabattle.sea_battle.view import HIT, MISS, UNFIRED, View

Counts = NDArray[np.unsignedinteger]

# In squares times games. The arrays of a batch this large still fit the processor's cache.
_BATCH_SIZE = 200_000


def hard_shots(
    view: View, layouts: Sequence[Layout], rng: np.random.Generator, chosen: Sequence[Square] = ()
) -> Integers:
    """For each layout, the shots that Hard takes from `view` on to sink it. The layouts must fit the view.

    Any `chosen` squares are its first shots, and are counted.
    """
    size = _BATCH_SIZE // len(view.cells)
    batches = (HardBatch(view, layouts[start : start + size]) for start in range(0, len(layouts), size))
    return np.concatenate([batch.finish(rng, indices(chosen, view.rules)) for batch in batches])


class HardBatch:
    """One game from `view` against each layout. Squares are indices in reading order."""

    def __init__(self, view: View, layouts: Sequence[Layout]) -> None:
        self._rules = rules = view.rules
        table, cells, games = placements(rules), view.grid.ravel(), len(layouts)
        by_ends = _placements_by_ends(rules)
        self._fleets = np.array(
            [[by_ends[ship.squares[0], ship.squares[-1]] for ship in layout.ships] for layout in layouts]
        ).T
        """Ships × games, as placements."""
        self._unhit = table.covers[:, cells == UNFIRED].sum(axis=1)[self._fleets]
        """Ships × games: the squares of each that are still to be hit."""
        closed = cells == MISS
        for wreck in view.sunk:
            closed |= _berths(rules)[by_ends[wreck.squares[0], wreck.squares[-1]]]
        # These are squares × games. No ship afloat can lie on a closed square.
        self._unfired, self._hits, self._closed = (
            np.repeat(marks[:, None], games, axis=1) for marks in (cells == UNFIRED, cells == HIT, closed)
        )
        self._count_type = np.min_scalar_type(1 + sum(2 * length**2 for length in rules.lengths))

    @property
    def afloat(self) -> Integers:
        """By game, the number of ships left."""
        return np.asarray(np.count_nonzero(self._unhit, axis=0))

    def finish(self, rng: np.random.Generator, chosen: Sequence[int] = ()) -> Integers:
        """Play every game to its end, and return the shots that each took. This uses the batch up."""
        games = np.arange(self._fleets.shape[1])
        shots = np.zeros(len(games), dtype=np.int64)
        firsts = list(chosen)
        while (playing := self._unhit.any(axis=0)).any():
            # Copying the arrays costs about as much as a shot, so finished games are dropped in bulk.
            if playing.mean() < 0.75:
                self._keep(playing)
                games, playing = games[playing], playing[playing]
            self.fire(np.full(len(games), firsts.pop(0)) if firsts else self.aim(rng))
            shots[games] += playing
        return shots

    def best(self) -> Flags:
        """Squares × games: where Hard may fire."""
        shape = (*self._rules.shape, -1)
        hits, closed = self._hits.reshape(shape), self._closed.reshape(shape)
        counts = np.ones(hits.shape, dtype=self._count_type)
        self._count_down(hits, closed, counts)
        self._count_down(hits.swapaxes(0, 1), closed.swapaxes(0, 1), counts.swapaxes(0, 1), shortest=2)
        scores = counts.reshape(self._hits.shape) * self._unfired.view(np.uint8)
        return np.asarray(scores == scores.max(axis=0))

    def aim(self, rng: np.random.Generator) -> Integers:
        """By game, one of the best squares, each as likely as the next."""
        ladder = self.best().astype(np.min_scalar_type(len(self._hits)))
        # Several times as fast as cumsum, which would walk each game's column in turn.
        for above, row in pairwise(ladder):
            row += above
        chosen = rng.integers(ladder[-1], dtype=ladder.dtype)
        return np.asarray((ladder <= chosen).view(np.uint8).sum(axis=0, dtype=ladder.dtype), dtype=np.int64)

    def fire(self, squares: Integers) -> None:
        """One shot in each game. A finished game may fire anywhere."""
        covers, games = placements(self._rules).covers, np.arange(len(squares))
        struck = covers[self._fleets, squares] & (self._unhit > 0)
        hit = struck.any(axis=0)
        self._unfired[squares, games] = False
        self._hits[squares, games], self._closed[squares, games] = hit, ~hit
        self._unhit -= struck
        ships, sinking = np.nonzero(struck & (self._unhit == 0))
        wrecks = self._fleets[ships, sinking]
        self._hits[:, sinking] &= ~covers[wrecks].T
        self._closed[:, sinking] |= _berths(self._rules)[wrecks].T

    def _count_down(self, hits: Flags, closed: Flags, counts: Counts, shortest: int = 1) -> None:
        """Add the placements that run down the first axis to `counts`. Each is known by its top square."""
        apart, lengths = not self._rules.touching, np.array(self._rules.lengths)
        clear = ~(closed | _alongside(hits)) if apart else ~closed
        no_hit, searching = ~hits, ~hits.any(axis=(0, 1))
        fits, hits_under = clear, hits.view(np.uint8) + searching.view(np.uint8)
        for length in range(1, min(lengths.max(), len(hits)) + 1):
            if length > 1:
                fits = fits[:-1] & clear[length - 1 :]
                hits_under = hits_under[:-1] + hits[length - 1 :].view(np.uint8)
            ships = (self._unhit[lengths == length] > 0).sum(axis=0, dtype=counts.dtype)
            if length < shortest or not ships.any():
                continue
            weights = hits_under * ships * fits.view(np.uint8)
            if apart:
                weights[1:] *= no_hit[:-length].view(np.uint8)
                weights[:-1] *= no_hit[length:].view(np.uint8)
            for step in range(length):
                counts[step : step + len(weights)] += weights

    def _keep(self, games: Flags) -> None:
        self._fleets, self._unhit, self._unfired, self._hits, self._closed = (
            each.compress(games, axis=1)
            for each in (self._fleets, self._unhit, self._unfired, self._hits, self._closed)
        )


def _alongside(hits: Flags) -> Flags:
    """The squares that touch a hit in the next column, at a corner too."""
    near = hits.copy(order="K")
    near[1:] |= hits[:-1]
    near[:-1] |= hits[1:]
    beside = np.zeros_like(near)
    beside[:, 1:] = near[:, :-1]
    beside[:, :-1] |= near[:, 1:]
    return beside


@lru_cache(maxsize=16)
def _placements_by_ends(waters: Waters) -> dict[tuple[Square, Square], int]:
    table = placements(waters)
    boxes = np.transpose([table.top, table.left, table.bottom - 1, table.right - 1]).tolist()
    return {(Square(*box[:2]), Square(*box[2:])): placement for placement, box in enumerate(boxes)}


@lru_cache(maxsize=16)
def _berths(waters: Waters) -> Flags:
    """Placements × squares: where no other ship can lie."""
    table, margin = placements(waters), 0 if waters.touching else 1
    return np.array([table.over(square, margin) for square in all_squares(*waters.shape)]).T.copy()
