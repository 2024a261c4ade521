"""Builds a session, with no widget, store or link."""

from functools import partial

from seabattle.play import wire
from seabattle.play.commands import add_commands
from seabattle.play.computer import Computer
from seabattle.play.dealer import Preferences
from seabattle.play.kind import G
from seabattle.play.playable import PlayableKind
from seabattle.play.scene import game_scene
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.seat import By
from seabattle.play.session import Session
from seabattle.play.timekeeper import Timekeeper


def new_session(
    kind: PlayableKind[G],
    preferences: Preferences,
    scheduler: Scheduler,
    *,
    seed: int | None = None,
    game: G | None = None,
) -> tuple[Session[G], Computer]:
    """One match between `preferences.seats`, and the computer that plays the bots among them.

    Nothing happens until the first change, such as a connection's. For rematches, add `new_games`' commands.
    """
    session = Session(kind, preferences, scheduler, partial(game_scene, kind.scene), seed, game)

    def open_replay(who: Connection, _: object) -> None:
        match = session.match
        bots = [[mover.level for mover in seat.movers if mover.by is By.BOT] for seat in match.seats]
        latest = [levels[-1] if levels else None for levels in bots]
        replay = kind.replay_screen(kind, match.game, who.seat or 0, match.names, latest, scheduler)
        replay.movers = [seat.movers for seat in match.seats]
        if who.seat is not None:
            replay.pencilled = {who.seat: match.seats[who.seat].pencilled}
        session.open_subscreen(who, replay)

    add_commands(session)
    kind.add_commands(session)
    session.on(wire.OpenReplay, open_replay)
    Timekeeper(session)
    return session, Computer(session)
