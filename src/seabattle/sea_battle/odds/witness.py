"""Looks for one layout that fits a position, which is far quicker than counting them all."""

from functools import lru_cache

import numpy as np

from seabattle.sea.dealing import clash_boxes, clashes
from seabattle.sea.placements import Flags, placements
from seabattle.sea_battle.odds.position import Position
from seabattle.sea_battle.rules import Rules

# Ships tried, before the search gives up.
_BUDGET = 3_000


def may_fit(position: Position, one_of: Flags) -> bool:
    """Whether some layout that fits uses one of these placements. False is a proof.

    A search that goes over budget says True. Sets of placements are the bits of an integer.
    """
    table, tried = placements(position.rules), 0
    of_length = {length: as_bits(table.length == length) for length in set(position.lengths)}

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

    allowed, hits = as_bits(position.allowed), [as_bits(table.covers[:, hit]) for hit in position.covered]
    return place(allowed & as_bits(one_of), allowed, list(position.lengths), hits)


@lru_cache(maxsize=4096)
def _clashing(rules: Rules, placement: int) -> int:
    boxes = clash_boxes(rules)
    return as_bits(clashes(boxes, boxes[:, placement, None, None]))


def as_bits(flags: Flags) -> int:
    """The flags as the bits of one integer, with the first flag lowest."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
