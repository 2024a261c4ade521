"""What each command from a page does to a session, and the questions that come first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from seabattle.play import wire
from seabattle.play.match import By
from seabattle.play.screens.wire import ChooseHeatmap, Question, ShowTips
from seabattle.sea.duel import OPPONENT
from seabattle.sea.errors import whole_number
from seabattle.sea.waters import LONGEST_SIDE

if TYPE_CHECKING:
    from seabattle.play.session import Session


def add_commands(session: Session[Any]) -> None:
    choices = session.choices

    def place(seat: int, command: wire.Place) -> None:
        # A dragged ship can hang over any edge, and should then be told so like any other.
        row = whole_number(command.row, "row", -LONGEST_SIDE, 2 * LONGEST_SIDE)
        column = whole_number(command.column, "column", -LONGEST_SIDE, 2 * LONGEST_SIDE)
        session.place(seat, command.ship, (row, column), command.across)

    def rematch(seat: int, _: object) -> None:
        if session.match.game.over:
            session.require_name(seat)
            session.opponent.rematch(seat)

    def replay(seat: int, _: object) -> None:
        match = session.match
        levels = [mover.level for mover in match.movers[OPPONENT] if mover.by is By.BOT]
        bots = None, levels[-1] if levels else None
        screen = session.kind.replay(match.game, seat, match.player_names, bots, session.scheduler)
        screen.movers = match.movers
        session.open_subscreen(seat, screen)

    def in_battle(question: Question) -> Question | None:
        return question if session.match.phase == "battle" else None

    resigning = Question("Resign this game?", "Yes, resign", "Keep playing")
    leaving = Question("Leave this game unfinished?", "Yes, new game", "Keep playing")
    session.on(wire.SetName, lambda seat, command: choices.set_name(seat, command.value))
    session.on(wire.SetLevel, lambda _, command: choices.set_level(command.value))
    session.on(wire.SetPace, lambda _, command: choices.set_pace(command.value))
    session.on(ChooseHeatmap, lambda seat, command: choices.set_heatmap(seat, command.value))
    session.on(ShowTips, lambda seat, command: choices.set_tips(seat, command.value))
    session.on(wire.AllowHelp, lambda _, command: choices.allow_help(command.value))
    session.on(wire.Place, place)
    session.on(wire.Shuffle, lambda seat, _: session.shuffle(seat))
    session.on(wire.Start, lambda seat, _: session.start(seat))
    session.on(wire.Step, lambda *_: session.opponent.step())
    session.on(wire.Resign, lambda seat, _: session.resign(seat), lambda *_: in_battle(resigning))
    session.on(wire.NewGame, lambda *_: session.new_game(), lambda *_: in_battle(leaving))
    session.on(wire.Rematch, rematch)
    session.on(wire.OpenReplay, replay)
    session.on(wire.AskWhy, lambda _, command: session.why.ask(command.square))
    session.on(
        wire.Uninvite,
        lambda *_: session.uninvite(),
        lambda *_: before_losing_guest(session, "Play the computer", "Yes, play the computer"),
    )


def before_losing_guest(session: Session[Any], act: str, yes: str) -> Question | None:
    """The question to ask if `act` would close a link that someone has opened."""
    guest = session.opponent.guest_name
    if guest is None:
        return None
    return Question(f"{act}? That closes the link that {guest or 'your friend'} is using.", yes)
