"""A view as a counting problem: the ships to place, where they may lie, and the squares they must cover."""

from dataclasses import dataclass

import numpy as np

from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.placements import Flags, placements
from seabattle.sea.squares import CORNERS, Square, all_squares
from seabattle.sea.waters import indices
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View


@dataclass(frozen=True, eq=False)
class Position:
    rules: Rules
    lengths: tuple[int, ...]
    allowed: Flags
    covered: list[int]
    """Squares as indices in reading order."""


def position_of(view: View, supposed_ship: Square | None = None) -> Position:
    """`supposed_ship` is an unfired square taken to hold a ship, even if a shot there would sink it."""
    rules, table, cells = view.rules, placements(view.rules), view.grid.ravel()
    lengths = tuple(sorted((kind.length for kind in view.afloat), reverse=True))
    allowed = np.isin(table.length, lengths) & ~(table.covers @ ((cells == MISS) | (cells == SUNK)))
    # A ship hit on every square would have been announced as sunk.
    allowed &= table.covers @ (cells == UNFIRED)
    found = sorted(view.hits | ({supposed_ship} if supposed_ship else set()))
    if not rules.touching:
        for square in [*found, *(square for ship in view.sunk for square in ship.squares)]:
            allowed &= table.over(square) | ~table.over(square, margin=1)
    return Position(rules, lengths, allowed, indices(found, rules))


def one_shot_from_sinking(view: View) -> Flags:
    """By placement: whether exactly one of its squares is unfired."""
    last: Flags = placements(view.rules).covers[:, view.grid.ravel() == UNFIRED].sum(axis=1) == 1
    return last


def plainly_impossible(position: Position) -> bool:
    """Whether some ship has nowhere to lie, or some hit has no ship to cover it."""
    table = placements(position.rules)
    roomy = all(position.allowed[table.of_length[length]].any() for length in position.lengths)
    return not (roomy and table.covers[:, position.covered][position.allowed].any(axis=0).all())


def why_impossible(view: View) -> SeaBattleError:
    position, table = position_of(view), placements(view.rules)
    hits, squares = sorted(view.hits), all_squares(*view.rules.shape)

    def refusal(cause: str, at: list[Square]) -> SeaBattleError:
        return SeaBattleError(f"No layout fits these marks: {cause}", at)

    if hits and not view.afloat:
        return refusal(f"{hits[0]} is a hit, but every ship is sunk.", hits)
    for hit in [] if view.rules.touching else hits:
        if corners := [corner for corner in view.rules.around(hit, CORNERS) if corner in view.hits]:
            return refusal(
                f"the hits on {hit} and {corners[0]} would be ships touching at a corner.", [hit, corners[0]]
            )
    if stranded := [squares[at] for at in position.covered if not table.covers[position.allowed, at].any()]:
        return refusal(
            f"no ship afloat can cover {listed(stranded[:5])}. If that ship went down, mark it as sunk.",
            stranded,
        )
    for name, length in view.afloat:
        if not position.allowed[table.of_length[length]].any():
            return refusal(f"there is no room left for the {name} ({length}).", [])
    if view.cells.count(HIT) > sum(position.lengths) - len(position.lengths):
        return refusal("there are more hits than the ships afloat can take without sinking.", hits)
    cover = " and cover every hit" if hits else ""
    return refusal(
        f"the ships afloat ({listed(position.lengths)}) cannot all lie in the water left{cover}.", hits
    )
