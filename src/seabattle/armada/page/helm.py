"""Where each ship may slide, given the moves that are planned, or why it may not."""

from seabattle.armada.page.plan import swap_for
from seabattle.armada.page.wire import Helm
from seabattle.armada.rules import DIRECTIONS, Fleet, Move, Vessel, slides, why_held


def helms(fleet: Fleet, moves: tuple[Move, ...], points_left: int) -> dict[str, Helm]:
    return {ship.name: _helm(fleet, ship, moves, points_left) for ship in fleet}


def _helm(fleet: Fleet, ship: Vessel, moves: tuple[Move, ...], points_left: int) -> Helm:
    others = tuple(move for move in moves if move.ship != ship.name)
    points = points_left + len(moves) - len(others)  # A new move would replace the ship's old one.
    stuck = ship.stuck and not ship.sunk
    if held := why_held(ship):
        return Helm(held, stuck, [])
    if not points:
        return Helm(f"No points are left to move the {ship.name}. Take an order back first.", stuck, [])
    free = [move.direction for move in slides(fleet, ship.name, others)]
    ways = [
        way
        for way in DIRECTIONS
        if way in free or (points > 1 and swap_for(fleet, others, Move(ship.name, way)))
    ]
    return Helm(None if ways else f"The {ship.name} is boxed in by other ships and the edge.", stuck, ways)
