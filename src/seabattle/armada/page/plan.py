"""Editing a round's orders before they are sent. A plan is legal at every step, so a clock can send it."""

from contextlib import suppress
from itertools import combinations

from seabattle.armada.game import Game
from seabattle.armada.page.wire import Helm, ToggleOrder
from seabattle.armada.rules import (
    DIRECTIONS,
    POINTS,
    Fire,
    Fleet,
    Move,
    Order,
    Sonar,
    Vessel,
    after_moves,
    slides,
    why_held,
)
from seabattle.armada.view import View
from seabattle.play.match import Match
from seabattle.sea.errors import SeaBattleError, counted

Plan = tuple[Order, ...]
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}


def plan_of(match: Match[Game], seat: int) -> Plan:
    """The orders that this seat has sent for the open round, or else those that it has planned."""
    sent = match.game.sent_orders(seat)
    return (match.seats[seat].plan or ()) if sent is None else sent


def points_left(plan: Plan) -> int:
    return POINTS - sum(order.cost for order in plan)


def order_of(command: ToggleOrder) -> Order:
    if command.kind == "move":
        return Move(command.ship, command.direction)
    return Fire(command.square) if command.kind == "fire" else Sonar(command.square)


def toggled(view: View, plan: Plan, order: Order) -> Plan:
    return without_order(view, plan, order) if order in plan else with_order(view, plan, order)


def with_order(view: View, plan: Plan, order: Order) -> Plan:
    """A ship's new move replaces its old one, and a new ping the old one. A move onto a ship is a swap."""
    kept = tuple(other for other in plan if not _replaces(order, other))
    if order.cost > (left := points_left(kept)):
        raise SeaBattleError(
            f"That costs {counted(order.cost, 'point')}, and you have {left or 'none'} left. "
            "Take an order back, or press Send orders."
        )
    if isinstance(order, Move) and left > order.cost and not is_legal(view, (*kept, order)):
        moves = tuple(other for other in kept if isinstance(other, Move))
        if answer := swap_for(view.ships, moves, order):
            return (*kept, order, answer)
    view.check((*kept, order))
    return (*kept, order)


def swap_for(fleet: Fleet, planned: tuple[Move, ...], move: Move) -> Move | None:
    """The move of the ship in the way that makes this one legal, if the two can change places."""
    wanted = next(ship for ship in fleet if ship.name == move.ship).slid(move.direction).squares
    for ship in fleet:
        if ship.name != move.ship and not set(wanted).isdisjoint(ship.squares):
            answer = Move(ship.name, _OPPOSITE[move.direction])
            with suppress(SeaBattleError):
                after_moves(fleet, (*planned, move, answer))
                return answer
    return None


def without_order(view: View, plan: Plan, order: Order) -> Plan:
    """A ship that was following the one taken back, or swapping with it, has lost its way and stays too."""
    rest = [other for other in plan if other != order]
    subsets = (kept for size in range(len(rest), -1, -1) for kept in combinations(rest, size))
    return next(kept for kept in subsets if is_legal(view, kept))


def is_legal(view: View, plan: Plan) -> bool:
    try:
        view.check(plan)
    except SeaBattleError:
        return False
    return True


def _replaces(order: Order, other: Order) -> bool:
    if isinstance(order, Move):
        return isinstance(other, Move) and other.ship == order.ship
    return other == order or (isinstance(order, Sonar) and isinstance(other, Sonar))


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
