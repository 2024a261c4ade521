"""The commands that only Sea Battle has."""

from dataclasses import replace

from seabattle.play.events import MemoryErased
from seabattle.play.match import By, Mover
from seabattle.play.screens.wire import Question
from seabattle.play.session import Session
from seabattle.play.why import Answer
from seabattle.sea.duel import PLAYER
from seabattle.sea.errors import SeaBattleError, flag, one_of
from seabattle.sea_battle.coaching.grading import why_wasted
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import wire
from seabattle.sea_battle.page.counting import show_counts
from seabattle.sea_battle.page.variants import VARIANTS
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view


def add_commands(session: Session[Game]) -> None:
    erasing = Question("Erase all that Expert has learnt about your hiding?", "Yes, erase it", "Keep it")
    session.on(
        wire.Fire,
        lambda seat, command: session.play(seat, command.square, Mover(By.PAGE)),
        lambda seat, command: _tutors_question(session, seat, command.square),
    )
    session.on(
        wire.SetFireAgain,
        lambda _, command: set_fire_again(session, command.value),
        lambda _, command: _before_dealing_afresh(session, _with_fire_again(session, command.value)),
    )
    session.on(
        wire.SetVariant,
        lambda _, command: _set_rules(session, _with_variant(session, command.value), "The rules"),
        lambda _, command: _before_dealing_afresh(session, _with_variant(session, command.value)),
    )
    show_counts(session, lambda seat, board: _counted_view(session, seat, board))
    session.on(wire.SetTutor, lambda seat, command: session.choices.set_tutor(seat, command.value))
    session.on(wire.Forget, lambda *_: forget(session), lambda *_: erasing)


def set_fire_again(session: Session[Game], value: object) -> None:
    _set_rules(session, _with_fire_again(session, value), "Hit = fire again")


def forget(session: Session[Game]) -> None:
    session.choices.levels["expert"].bot.forget()
    session.emit(MemoryErased())


def _counted_view(session: Session[Game], seat: int, board: str) -> View | None:
    if seat == PLAYER and board == "own" and isinstance(answer := session.why.answer(), Answer):
        return checked_view(answer.view)
    if not session.match.help[seat].heatmap:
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
        session.change_rules(rules)


def _before_dealing_afresh(session: Session[Game], rules: Rules) -> Question | None:
    match = session.match
    if match.phase != "setup" or rules == match.game.rules:
        return None
    if session.opponent.guest_name is not None:
        lost = f"both yours and {session.opponent.foe(PLAYER)}'s"
    elif match.arranged[PLAYER] or match.ready[PLAYER]:
        lost = "the one that you have arranged too"
    else:
        return None
    return Question(f"Changing this rule deals the fleets afresh, {lost}. Change it?", "Yes, deal afresh")


def _tutors_question(session: Session[Game], seat: int, square: str) -> Question | None:
    match = session.match
    if not (match.help[seat].tutor and match.phase == "battle" and seat in match.game.waiting_for):
        return None
    view = match.game.view(seat)
    reason = why_wasted(view, view.check(square))
    return (
        Question(f"{reason}. Fire there anyway?", "Fire anyway", "Choose again", about_move=True)
        if reason
        else None
    )
