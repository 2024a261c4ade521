"""Editing a round's orders before they are sent. A plan is legal at every step, so a clock can send it."""

from contextlib import suppress

from seabattle.armada.game import Game
from seabattle.armada.orders import Move, Order, Sonar
from seabattle.armada.rules import POINTS
from seabattle.armada.view import View
from seabattle.play.match import Match
from seabattle.sea.errors import SeaBattleError, counted

Plan = tuple[Order, ...]


def plan_of(match: Match[Game], seat: int) -> Plan:
    """The orders that this seat has sent for the open round, or else those that it has planned."""
    sent = match.game.sent_orders(seat)
    return (match.plans[seat] or ()) if sent is None else sent


def points_left(plan: Plan) -> int:
    return POINTS - sum(order.cost for order in plan)


def with_order(view: View, plan: Plan, order: Order) -> Plan:
    """A ship's new move replaces its old one, and a new ping the old one."""
    kept = tuple(other for other in plan if not _replaces(order, other))
    if order.cost > (left := points_left(kept)):
        raise SeaBattleError(
            f"{order} costs {counted(order.cost, 'point')}, and you have {left or 'none'} left. "
            "Take an order back, or press Send orders."
        )
    view.check((*kept, order))
    return (*kept, order)


def without_order(view: View, plan: Plan, order: Order) -> Plan:
    """A ship that was following the one taken back has lost its way, and its move goes too."""
    kept: Plan = ()
    for _ in plan:
        for other in plan:
            with suppress(SeaBattleError):
                kept = kept if other == order or other in kept else with_order(view, kept, other)
    return tuple(other for other in plan if other in kept)


def _replaces(order: Order, other: Order) -> bool:
    if isinstance(order, Move):
        return isinstance(other, Move) and other.ship == order.ship
    return other == order or (isinstance(order, Sonar) and isinstance(other, Sonar))
