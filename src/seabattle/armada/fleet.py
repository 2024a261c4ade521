"""Ships under way: their damage, and where they may slide (A5, A17, A18)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from seabattle.armada.orders import DIRECTIONS, Move
from seabattle.armada.rules import RULES
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.ships import Ship
from seabattle.sea.square_groups import Squares
from seabattle.sea.squares import Square


@dataclass(frozen=True, repr=False)
class Vessel(Ship):
    damage: tuple[Square, ...] = ()
    """The squares that are burning, where they are now."""
    moved: bool = False
    """Whether it moved in the last round."""

    def __post_init__(self) -> None:
        vars(self).update(squares=Squares(self.squares), damage=Squares(self.damage))

    @property
    def sunk(self) -> bool:
        return len(self.damage) == self.length

    @property
    def stuck(self) -> bool:
        """A18: a damaged ship does not move twice running."""
        return self.moved and bool(self.damage)

    def slid(self, direction: str) -> Vessel:
        down, right = DIRECTIONS[direction]
        squares, damage = (
            tuple([Square(row + down, column + right) for row, column in part])
            for part in (self.squares, self.damage)
        )
        return Vessel(self.name, squares, damage, moved=True)

    def after_fire(self, struck: Collection[Square]) -> Vessel:
        damage = tuple([square for square in self.squares if square in struck or square in self.damage])
        return self if damage == self.damage else replace(self, damage=damage)


Fleet = tuple[Vessel, ...]


def launched(ships: Iterable[Ship]) -> Fleet:
    return tuple(Vessel(ship.name, ship.squares) for ship in ships)


def after_moves(fleet: Fleet, moves: Sequence[Move]) -> Fleet:
    """The fleet once all the moves are made together, or a refusal."""
    directions = {move.ship: move.direction for move in moves}
    after = []
    for ship in fleet:
        if ship.name not in directions:
            after.append(replace(ship, moved=False) if ship.moved else ship)
        elif sum(move.ship == ship.name for move in moves) > 1:
            raise SeaBattleError(f"The {ship.name} has two moves. A ship moves at most once a round.")
        elif reason := why_held(ship):
            raise SeaBattleError(reason)
        else:
            after.append(ship.slid(directions[ship.name]))
    for ship in after:
        if ship.moved:
            RULES.check_placement(ship, [other for other in after if other is not ship])
    return tuple(after)


def why_held(ship: Vessel) -> str | None:
    """Why this ship cannot move in any direction, whatever lies round it."""
    if ship.sunk:
        return f"The {ship.name} is sunk, and a wreck stays put."
    if ship.stuck:
        return f"The {ship.name} is damaged and moved last round, so it cannot move this round."
    return None


def slides(fleet: Fleet, name: str, planned: Sequence[Move] = ()) -> list[Move]:
    """The moves open to one ship, given those planned for the others."""
    ship = next(ship for ship in fleet if ship.name == name)
    if why_held(ship):
        return []
    directions = {move.ship: move.direction for move in planned}
    others = [o.slid(directions[o.name]) if o.name in directions else o for o in fleet if o is not ship]
    taken = {square for other in others for square in other.squares}
    return [
        Move(name, direction)
        for direction in DIRECTIONS
        if taken.isdisjoint(squares := ship.slid(direction).squares) and all(map(RULES.holds, squares))
    ]
