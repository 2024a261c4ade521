"""Looks for one layout that fits a position, which is far quicker than counting them all."""

from functools import lru_cache

import numpy as np

from seabattle.sea.placements import Flags, placements
from seabattle.sea.squares import all_squares
from seabattle.sea_battle.odds.position import Position
from seabattle.sea_battle.rules import Rules

# Ships tried, before the search gives up.
_BUDGET = 3_000


def may_fit(position: Position, one_of: Flags) -> bool:
    """Whether some layout that fits uses one of these placements. False is a proof.

    A search that goes over budget says True. Sets of placements are the bits of an integer.
    """
    table, tried = placements(position.rules), 0
    of_length = {length: _bits(table.length == length) for length in set(position.lengths)}

    def place(options: int, free: int, lengths: list[int], bare_hits: list[int]) -> bool:
        nonlocal tried
        while options:
            tried += 1
            ship = options & -options
            options, placement = options ^ ship, ship.bit_length() - 1
            left, bare = lengths.copy(), [over for over in bare_hits if not over & ship]
            left.remove(table.length[placement])
            if tried > _BUDGET or not (left or bare):
                return True
            # No placement is in two lengths, so the sum is their union.
            room = free & ~_clashing(position.rules, placement) & sum(of_length[each] for each in set(left))
            # Next, the hit or the ship that has the fewest ways left.
            needs = [room & need for need in (*bare, *(of_length[each] for each in left))]
            if place(min(needs, key=int.bit_count), room, left, bare):
                return True
        return False

    allowed, hits = _bits(position.allowed), [_bits(table.covers[:, hit]) for hit in position.covered]
    return place(allowed & _bits(one_of), allowed, list(position.lengths), hits)


@lru_cache(maxsize=4096)
def _clashing(rules: Rules, placement: int) -> int:
    table, squares = placements(rules), all_squares(*rules.shape)
    margin = 0 if rules.touching else 1
    near = [table.over(squares[at], margin) for at in np.flatnonzero(table.covers[placement])]
    return _bits(np.logical_or.reduce(near))


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
