"""A view as a counting problem: the ships to place, where they may lie, and the squares they must cover.

`some_layout_uses` looks for one layout that fits, which is far quicker than counting them all.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from seabattle.sea.board import CORNERS, Flags, Ship, ShipKind, Square, all_squares, indices, placements
from seabattle.sea.dealing import clashing
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea_battle import Rules
from seabattle.sea_battle.view import HIT, MISS, SUNK, View


@dataclass(frozen=True, eq=False)
class Position:
    rules: Rules
    lengths: tuple[int, ...]
    allowed: Flags
    covered: list[int]
    """These squares must hold a ship. They are indices in reading order."""
    wrecks: tuple[Ship, ...]

    @cached_property
    def over_hits(self) -> Flags:
        """By placement and hit, whether the placement is allowed and covers the hit."""
        return placements(self.rules).covers[:, self.covered] & self.allowed[:, None]

    @property
    def stranded_hits(self) -> list[Square]:
        """The hits that no ship can cover."""
        stranded = np.compress(~self.over_hits.any(axis=0), self.covered)
        return [all_squares(*self.rules.shape)[at] for at in stranded]

    def has_room(self, length: int) -> bool:
        return bool(self.allowed[placements(self.rules).of_length[length]].any())

    @property
    def plainly_impossible(self) -> bool:
        return bool(self.stranded_hits) or not all(map(self.has_room, self.lengths))


class ShipGroup(NamedTuple):
    """Ships not known to be sunk that nothing seen tells apart, and the placements that would be theirs."""

    kinds: list[ShipKind]
    placements: Flags


def ship_groups(view: View) -> list[ShipGroup]:
    """One for each length, the longest first, but a ship that a hit has named is alone (V2).

    No placement is in two groups, so a layout of lengths says which named ship lies where.
    """
    table, struck, sunk = placements(view.rules), view.struck, {ship.name for ship in view.sunk}
    groups: dict[str | int, ShipGroup] = {}
    for kind in sorted(view.rules.fleet, key=lambda kind: -kind.length):
        if kind.name not in sunk:
            own = table.length == kind.length
            for hit, name in struck.items():
                own &= table.over(hit) == (name == kind.name)
            known_by = kind.name if kind.name in struck.values() else kind.length
            groups.setdefault(known_by, ShipGroup([], own)).kinds.append(kind)
    return list(groups.values())


def position_of(view: View, supposed_ship: Square | None = None) -> Position:
    """`supposed_ship` is an unfired square taken to hold a ship, even if a shot there would sink it."""
    rules, table, cells, groups = view.rules, placements(view.rules), view.grid.ravel(), ship_groups(view)
    lengths = tuple(kind.length for group in groups for kind in group.kinds)
    allowed = ~(table.covers @ ((cells == MISS) | (cells == SUNK)))
    allowed &= np.any([group.placements for group in groups], axis=0)
    if not rules.hides_sinkings:  # A ship hit on every square would have been announced as sunk.
        allowed &= table.covers @ (cells != HIT)
    found = sorted(view.hits | ({supposed_ship} if supposed_ship else set()))
    if not rules.touching:
        for square in [*found, *(square for ship in view.sunk for square in ship.squares)]:
            allowed &= table.over(square) | ~table.over(square, margin=1)
    return Position(rules, lengths, allowed, indices(found, rules), view.sunk)


def hits_to_make(view: View) -> int:
    return sum(kind.length for kind in view.afloat) - len(view.hits)


def why_impossible(view: View) -> SeaBattleError:
    cause, squares = _cause(view, position_of(view))
    return SeaBattleError(f"No layout fits these marks: {cause}", squares)


def _cause(view: View, position: Position) -> tuple[str, list[Square]]:
    hits, lengths, silent = sorted(view.hits), position.lengths, view.rules.hides_sinkings
    if silent and len(hits) > sum(lengths):
        return f"there are {len(hits)} hits, and the fleet has {sum(lengths)} squares.", hits
    if hits and not lengths:
        return f"{hits[0]} is a hit, but every ship is sunk.", hits
    for hit in [] if view.rules.touching else hits:
        for corner in sorted(view.hits.intersection(view.rules.around(hit, CORNERS))):
            return f"the hits on {hit} and {corner} would be ships touching at a corner.", [hit, corner]
    if stranded := position.stranded_hits:
        if name := view.struck.get(stranded[0]):
            own = [hit for hit in hits if view.struck.get(hit) == name]
            return f"the {name} cannot be afloat with hits on just {listed(own)}.", own
        advice = "" if silent else " If that ship went down, mark it as sunk."
        return f"no ship afloat can cover {listed(stranded[:5])}.{advice}", stranded
    for name, length in view.afloat:
        if not position.has_room(length):
            return f"there is no room left for the {name} ({length}).", []
    if not silent and len(hits) > sum(lengths) - len(lengths):
        return "there are more hits than the ships afloat can take without sinking.", hits
    cover = " and cover every hit" if hits else ""
    return f"the ships afloat ({listed(lengths)}) cannot all lie in the water left{cover}.", hits


# Ships tried, before the search gives up.
_BUDGET = 3_000


def some_layout_uses(position: Position, one_of: Flags) -> bool | None:
    """Whether some layout that fits uses one of these placements, or None if the search goes over budget.

    Sets of placements are the bits of an integer.
    """
    table, tried = placements(position.rules), 0
    of_length = {length: as_bits(table.length == length) for length in set(position.lengths)}

    def place(options: int, free: int, lengths: list[int], bare_hits: list[int]) -> bool:
        """Try each of `options` as the next ship, and then the rest of `lengths` among the `free` ones."""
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
            room = free & _clear_of(position.rules, placement) & sum(of_length[each] for each in set(left))
            # Next, the hit or the ship that has the fewest ways left.
            needs = [room & need for need in (*bare, *(of_length[each] for each in left))]
            if place(min(needs, key=int.bit_count), room, left, bare):
                return True
        return False

    allowed, hits = as_bits(position.allowed), [as_bits(over) for over in position.over_hits.T]
    found = place(allowed & as_bits(one_of), allowed, list(position.lengths), hits)
    return None if tried > _BUDGET else found


@lru_cache(maxsize=4096)
def _clear_of(rules: Rules, placement: int) -> int:
    return as_bits(~clashing(rules, placement))


def as_bits(flags: Flags) -> int:
    """The flags as the bits of one integer, with the first flag lowest."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
