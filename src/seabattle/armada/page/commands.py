"""The commands that only Armada has: planning orders, and sending them."""

from seabattle.armada.game import Game
from seabattle.armada.page import wire
from seabattle.armada.page.plan import order_of, plan_of, toggled
from seabattle.play.commands import mover_of
from seabattle.play.match import Match
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError


def add_commands(session: Session[Game]) -> None:
    def toggle(who: Connection, command: wire.ToggleOrder) -> None:
        seat = who.own_seat
        require_planning(session.match, seat)
        view, plan = session.match.game.view(seat), plan_of(session.match, seat)
        session.match.plan(seat, toggled(view, plan, order_of(command)))

    def take_back(who: Connection, command: wire.TakeBack) -> None:
        if order_of(command) in plan_of(session.match, who.own_seat):
            toggle(who, command)

    def send(who: Connection, _: object) -> None:
        seat = who.own_seat
        require_planning(session.match, seat)
        session.match.play(seat, plan_of(session.match, seat), mover_of(who))

    def before_empty_round(who: Connection, _: object) -> Question | None:
        match, seat = session.match, who.own_seat
        if match.phase != "battle" or match.game.has_sent(seat) or plan_of(match, seat):
            return None
        return Question(
            "You have planned no orders. Send an empty round?",
            "Yes, send it",
            "Keep planning",
            about_move=True,
        )

    session.on(wire.ToggleOrder, toggle)
    session.on(wire.TakeBack, take_back)
    session.on(wire.SendOrders, send, before_empty_round)


def require_planning(match: Match[Game], seat: int) -> None:
    match.require_battle()
    if match.game.has_sent(seat):
        raise SeaBattleError("Your orders for this round are sent, and they are final.")
