"""Editing a round's orders before they are sent. A plan is legal at every step, so a clock can send it."""

from typing import Literal

from seabattle.armada.rules import DIRECTIONS, POINTS, ROUNDS, Fire, Move, Order, Orders, Sonar, index_of
from seabattle.armada.view import View, legal_part
from seabattle.screens.wire import PlayerAction, Struct
from seabattle.sea.errors import SeaBattleError, counted

_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
OrderKind = Literal["fire", "move", "sonar"]


class ToggleOrder(PlayerAction, tag="order"):
    """Plan this order or, if it is planned, take it back."""

    kind: OrderKind
    square: str = ""
    ship: str = ""
    direction: str = ""


class TakeBack(ToggleOrder, tag="unorder"):
    pass


class SendOrders(PlayerAction, tag="send"):
    pass


class PlannedOrder(Struct):
    kind: OrderKind
    label: str
    square: int = -1
    ship: str = ""
    direction: str = ""


class Helm(Struct):
    held: str | None
    """Why the ship cannot move, if it cannot."""
    stuck: bool
    slides: list[str]


class Planning(Struct):
    open: bool
    """Whether orders can be given now."""
    round: int
    rounds: int
    points: int
    points_left: int
    plan: list[PlannedOrder]
    helm: dict[str, Helm]


def edited(view: View, plan: Orders, command: ToggleOrder) -> Orders:
    """A ship's new move replaces its old one, and a new ping the old one. A move onto a ship is a swap."""
    order: Order
    if command.kind == "move":
        order = Move(command.ship, command.direction)
        kept = _without_move(plan, order.ship)
    elif command.kind == "sonar":
        order, kept = Sonar(command.square), tuple(other for other in plan if not isinstance(other, Sonar))
    else:
        order, kept = Fire(command.square), plan
    if order in plan or isinstance(command, TakeBack):
        # A ship that was following the one taken back, or swapping with it, has lost its way and stays too.
        return legal_part(view, [other for other in plan if other != order])
    if order.cost > (left := _points_left(kept)):
        raise SeaBattleError(
            f"That costs {counted(order.cost, 'point')}, and you have {left or 'none'} left. "
            "Take an order back, or press Send orders."
        )
    if isinstance(order, Move) and (moves := _moves_for(view, kept, order)):
        return *kept, *moves
    view.check((*kept, order))
    return *kept, order


def _points_left(plan: Orders) -> int:
    return POINTS - sum(order.cost for order in plan)


def _without_move(plan: Orders, ship: str) -> Orders:
    return tuple(order for order in plan if not (isinstance(order, Move) and order.ship == ship))


def _moves_for(view: View, plan: Orders, move: Move) -> list[Move]:
    """What to add to the plan for this move: itself, or a swap with the ship in its way, or else nothing."""
    fleet = view.ships
    if fleet.can_move([*plan, move]):
        return [move]
    swaps = ([move, Move(ship.name, _OPPOSITE[move.direction])] for ship in fleet if _points_left(plan) > 1)
    return next((swap for swap in swaps if fleet.can_move([*plan, *swap])), [])


def planning_state(view: View, plan: Orders, open: bool) -> Planning:
    helm = {ship.name: _helm(view, plan, ship.name) for ship in view.ships}
    return Planning(open, view.round, ROUNDS, POINTS, _points_left(plan), list(map(_planned, plan)), helm)


def _helm(view: View, plan: Orders, name: str) -> Helm:
    ship, other_orders = view.ships.named(name), _without_move(plan, name)  # A new move replaces its old one.
    if ship.why_held:
        return Helm(ship.why_held, not ship.sunk, [])
    if not _points_left(other_orders):
        return Helm(f"No points are left to move the {name}. Take an order back first.", False, [])
    ways = [way for way in DIRECTIONS if _moves_for(view, other_orders, Move(name, way))]
    return Helm(None if ways else f"The {name} is boxed in by other ships and the edge.", False, ways)


def _planned(order: Order) -> PlannedOrder:
    if isinstance(order, Move):
        return PlannedOrder("move", f"Move {order}", ship=order.ship, direction=order.direction)
    return PlannedOrder("fire" if isinstance(order, Fire) else "sonar", str(order), index_of(order.square))
