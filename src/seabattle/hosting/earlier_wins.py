"""Offers to move the wins and hunts played under the default name, once a player gives their own."""

from functools import partial
from typing import Any

from seabattle.hosting.reading import read_soon
from seabattle.play import events, wire
from seabattle.play.names import DEFAULT_NAME, name_key
from seabattle.play.session import Session
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle.hunt.wire import HUNT_ID
from seabattle.store import games
from seabattle.store.database import flush, transaction


def offer_earlier_wins(session: Session[Any], seat: int) -> None:
    was_unnamed = name_key(session.preferences.seats[seat].name) == name_key(DEFAULT_NAME)

    def show(offer: str | None) -> None:
        session.run_and_publish(lambda: setattr(session.kept_games, "earlier_wins", offer))

    def find(name: str) -> None:
        wins = games.wins_of(DEFAULT_NAME)
        hunts = len(games.find(kind=HUNT_ID, player_key=name_key(DEFAULT_NAME)).games)
        if found := [counted(*each) for each in ((wins, "earlier win"), (hunts, "hunt")) if each[0]]:
            show(f"This computer has {listed(found)} under “{DEFAULT_NAME}”. Move to {name}?")

    def hear(event: events.Event) -> None:
        nonlocal was_unnamed
        if event == events.Renamed(seat) and not session.dealer.seeded:
            name = session.preferences.seats[seat].name
            unnamed = name_key(name) == name_key(DEFAULT_NAME)
            if was_unnamed and not unnamed:
                read_soon(session, partial(find, name))
            was_unnamed = unnamed

    def answer(_: object, command: wire.MoveWins) -> None:
        if command.value and session.kept_games.earlier_wins:
            name = session.preferences.seats[seat].name
            flush()
            with transaction(writing=True) as store:
                games.pass_on(DEFAULT_NAME, name, store, even_unfinished=HUNT_ID)
                games.pass_on_fleets(DEFAULT_NAME, name, store)
            session.run_and_publish(lambda: session.announce(events.WinsMoved()))
        show(None)

    session.subscribe(hear)
    session.on(wire.MoveWins, answer)
