"""The commands that only Armada has: planning orders, and sending them."""

from seabattle.armada.game import Game
from seabattle.armada.page import wire
from seabattle.armada.page.plan import plan_of, read_order, toggled
from seabattle.play.match import By, Match, Mover
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError


def add_commands(session: Session[Game]) -> None:
    def toggle(seat: int, command: wire.ToggleOrder) -> None:
        require_planning(session.match, seat)
        view, plan = session.match.game.view(seat), plan_of(session.match, seat)
        session.plan(seat, toggled(view, plan, read_order(command)))

    def take_back(seat: int, command: wire.TakeBack) -> None:
        if read_order(command) in plan_of(session.match, seat):
            toggle(seat, command)

    def send(seat: int, _: object) -> None:
        require_planning(session.match, seat)
        session.play(seat, plan_of(session.match, seat), Mover(By.PAGE))

    def before_empty_round(seat: int, _: object) -> Question | None:
        match = session.match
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
