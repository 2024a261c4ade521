"""The commands that only Sea Battle has."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seabattle.play.commands import mover_of, set_help
from seabattle.play.events import MemoryErased
from seabattle.play.kind import WhyThere
from seabattle.play.new_games import change_rules, joined_guest
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import Command, Question
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError, flag
from seabattle.sea_battle.coaching.review import why_wasted
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import pencil, salvo, wire
from seabattle.sea_battle.page.counting import show_counts
from seabattle.sea_battle.page.variants import with_fleet, with_variant
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view


def add_firing_commands(session: Session[Game]) -> None:
    """Those that a hunt has too."""
    session.on(
        wire.FireShot,
        lambda who, command: session.match.play(who.own_seat, command.square, mover_of(who)),
        lambda who, command: _before_firing(session, who.own_seat, command.square),
    )
    session.on(pencil.Pencil, lambda who, command: pencil.mark(session.match, who.own_seat, command))
    show_counts(session, lambda who, board: _counted_view(session, who, board))


def add_commands(session: Session[Game]) -> None:
    def forget(*_: object) -> None:
        session.levels["expert"].bot.forget()
        session.announce(MemoryErased())

    erasing = Question("Erase all that Expert has learnt about your hiding?", "Yes, erase it", "Keep it")
    add_firing_commands(session)
    session.on(
        wire.ToggleAim,
        lambda who, command: salvo.toggle_aim(session.match, who.own_seat, command.square),
        lambda who, command: _before_firing(session, who.own_seat, command.square),
    )
    session.on(wire.FireSalvo, lambda who, _: salvo.fire(session.match, who.own_seat, mover_of(who)))
    _on_rule(
        session, wire.SetFireAgain, "Hit = fire again", lambda old, new: replace(old, fire_again=new.value)
    )
    _on_rule(session, wire.SetFleet, "The rules", lambda old, new: with_fleet(old, new.value))
    _on_rule(
        session, wire.SwitchVariant, "The rules", lambda old, new: with_variant(old, new.variant, new.value)
    )
    session.on(wire.SetTutor, lambda who, command: set_help(session, who, tutor=flag(command.value, "tutor")))
    session.on(wire.Forget, forget, lambda *_: erasing)


def _counted_view(session: Session[Game], who: Connection, board: str) -> View | None:
    seat = who.own_seat
    if board == "own" and isinstance(answer := session.why.answer(seat), WhyThere):
        return checked_view(answer.view)
    if not session.heatmap(seat):
        return None
    return session.match.game.view(1 - seat) if board == "own" else salvo.planned_view(session.match, seat)


def _on_rule(
    session: Session[Game], command: type[Command], what: str, changed: Callable[[Rules, Any], Rules]
) -> None:
    """A command of set-up that changes the rules, and so deals both fleets afresh (S14)."""

    def apply(_: Connection, given: Command) -> None:
        if (rules := changed(session.match.game.rules, given)) != session.match.game.rules:
            if session.match.phase != "setup":
                raise SeaBattleError(f"{what} can change only during set-up. Press New game first.")
            change_rules(session, rules)

    session.on(
        command,
        apply,
        lambda _, given: _before_dealing_afresh(session, changed(session.match.game.rules, given)),
    )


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


def _before_firing(session: Session[Game], seat: int, square: str) -> Question | None:
    match = session.match
    if match.phase != "battle" or seat not in match.game.waiting_for:
        return None
    view = match.game.view(seat)
    if (aim := view.rules.square(square)) in salvo.planned(match, seat) or view.fired_at(aim):
        return None
    if aim in match.seats[seat].pencilled:
        reason = f"You marked {aim} as water"
    elif not (reason := (match.seats[seat].help.tutor and why_wasted(view, aim)) or ""):
        return None
    verb = "Aim" if view.rules.salvo else "Fire"
    return Question(f"{reason}. {verb} there anyway?", f"{verb} anyway", "Choose again", about_move=True)
