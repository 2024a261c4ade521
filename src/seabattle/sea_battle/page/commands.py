"""The commands that only Sea Battle has."""

from dataclasses import replace

from seabattle.play.commands import mover_of, set_help
from seabattle.play.events import MemoryErased
from seabattle.play.kind import WhyThere
from seabattle.play.new_games import change_rules, joined_guest
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError, flag, one_of
from seabattle.sea_battle.coaching.grading import why_wasted
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.counting import show_counts
from seabattle.sea_battle.page.variants import VARIANTS
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view


def add_commands(session: Session[Game]) -> None:
    def forget(*_: object) -> None:
        session.levels["expert"].bot.forget()
        session.announce(MemoryErased())

    erasing = Question("Erase all that Expert has learnt about your hiding?", "Yes, erase it", "Keep it")
    session.on(
        wire.FireShot,
        lambda who, command: session.match.play(who.own_seat, command.square, mover_of(who)),
        lambda who, command: _tutors_question(session, who.own_seat, command.square),
    )
    session.on(
        wire.SetFireAgain,
        lambda _, command: _set_rules(session, _with_fire_again(session, command.value), "Hit = fire again"),
        lambda _, command: _before_dealing_afresh(session, _with_fire_again(session, command.value)),
    )
    session.on(
        wire.SetVariant,
        lambda _, command: _set_rules(session, _with_variant(session, command.value), "The rules"),
        lambda _, command: _before_dealing_afresh(session, _with_variant(session, command.value)),
    )
    show_counts(session, lambda who, board: _counted_view(session, who, board))
    session.on(wire.SetTutor, lambda who, command: set_help(session, who, tutor=flag(command.value, "tutor")))
    session.on(wire.Forget, forget, lambda *_: erasing)


def _counted_view(session: Session[Game], who: Connection, board: str) -> View | None:
    seat = who.own_seat
    if board == "own" and isinstance(answer := session.why.answer(seat), WhyThere):
        return checked_view(answer.view)
    if not session.heatmap(seat):
        return None
    return session.match.game.view(1 - seat if board == "own" else seat)


def _with_fire_again(session: Session[Game], value: object) -> Rules:
    return replace(session.match.game.rules, fire_again=flag(value, "fire_again"))


def _with_variant(session: Session[Game], name: str) -> Rules:
    rules, variant = session.match.game.rules, VARIANTS[one_of(name, "The rules", VARIANTS)]
    return rules if variant.sea == rules.sea else replace(variant, fire_again=rules.fire_again)


def _set_rules(session: Session[Game], rules: Rules, what: str) -> None:
    if rules != session.match.game.rules:
        if session.match.phase != "setup":
            raise SeaBattleError(f"{what} can change only during set-up. Press New game first.")
        change_rules(session, rules)


def _before_dealing_afresh(session: Session[Game], rules: Rules) -> Question | None:
    match = session.match
    if match.phase != "setup" or rules == match.game.rules:
        return None
    if guest := joined_guest(session):
        lost = f"both yours and {guest.name or 'your friend'}'s"
    elif any(seat.arranged or seat.ready for seat in match.seats):
        lost = "the one that you have arranged too"
    else:
        return None
    return Question(f"Changing this rule deals the fleets afresh, {lost}. Change it?", "Yes, deal afresh")


def _tutors_question(session: Session[Game], seat: int, square: str) -> Question | None:
    match = session.match
    if not (match.seats[seat].help.tutor and match.phase == "battle" and seat in match.game.waiting_for):
        return None
    view = match.game.view(seat)
    reason = why_wasted(view, view.check(square))
    return (
        Question(f"{reason}. Fire there anyway?", "Fire anyway", "Choose again", about_move=True)
        if reason
        else None
    )
