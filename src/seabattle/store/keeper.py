"""Listens to a table: stores its game after every move, and offers the stored ones."""

import time
from typing import Any

from seabattle.sea.errors import SeaBattleError
from seabattle.store import games, preferences
from seabattle.store.games import TITLES, PastGame
from seabattle.store.home import StoreError, reported_on
from seabattle.table.host import Command, Json
from seabattle.table.seat import OPPONENT, PLAYER
from seabattle.table.table import Table

MOST_LISTED = 20
_ELSEWHERE = "the game went on in another widget"


class Keeper:
    def __init__(self, table: Table[Any, Any]) -> None:
        self._table = table
        self._kept = self._state()
        self._listed: list[PastGame] = []
        self._offer: PastGame | None = None
        self._opened: str | None = None
        self._own_name: str | None = None
        """Set aside while a stored game, which may be another player's, is open."""
        table.pages.append(self._keep)
        table.private.append(self._scene)
        table.settings |= {"games": lambda *_: self._list(), "name": self._rename}
        table.moves["open"] = lambda _, command: self.open(command.get("value"))
        if not (table.seeded or table.prepared):
            with reported_on(table):
                self._find_offer()

    def open(self, id: object) -> None:
        """As it now stands in the store, so that an old entry cannot wind a game back."""
        table, past = self._table, self._find(id)
        if past.kind != TITLES[table.kind]:
            raise SeaBattleError(f"That is a game of {past.kind}. Open it in that game's widget.")
        game, sitting = past.game, past.sitting
        self._own_name = self._own_name or table.seats[PLAYER].name
        self._opened, table.seats[PLAYER].name = sitting.id, past.player
        table.take_up(game, sitting, past.opponent if "friend" in sitting.faced else None)
        self._kept, self._offer = self._state(), None

    def _find(self, id: object) -> PastGame:
        for past in games.find("id = ?", [str(id)], 1):
            return past
        raise SeaBattleError("That game is no longer in the store.")

    def _find_offer(self) -> None:
        table, self._offer = self._table, None
        for latest in games.find(
            "kind = ? AND player = ?", [TITLES[table.kind], table.seats[PLAYER].name], 1
        ):
            if latest.result == "unfinished" and latest.game.rules.sea == table.rules.sea:
                self._offer = latest

    def _list(self) -> None:
        self._listed = games.find("kind = ?", [TITLES[self._table.kind]], MOST_LISTED)

    def _rename(self, seat: int, command: Command) -> None:
        table = self._table
        table.set_name(seat, command.get("value"))
        if seat == PLAYER and not table.seeded:
            with reported_on(table):
                preferences.remember(player=table.seats[PLAYER].name)
                self._find_offer()

    def _state(self) -> object:
        game, sitting = self._table.game, self._table.sitting
        return (
            sitting.id,
            len(game.moves),
            game.over,
            tuple(sitting.faced),
            tuple(sitting.assisted),
            sitting.unpaid,
        )

    def _keep(self) -> None:
        table, sitting = self._table, self._table.sitting
        if self._own_name and sitting.id != self._opened:
            table.seats[PLAYER].name, self._own_name = self._own_name, None
            table.publish()
        if table.started or table.company:
            self._offer = None
        clutter = (table.seeded or table.prepared) and not sitting.revision
        if clutter or not sitting.clicked or self._kept == self._state():
            return
        time.sleep(0.001)  # Lets the thread that sends the new state to the page go first.
        opponent = table.seats[OPPONENT].name if table.company else sitting.weakest.capitalize()
        was = table.notice, sitting.unpaid
        with reported_on(table):
            try:
                kept = games.keep(table.game, sitting, table.kind, (table.seats[PLAYER].name, opponent))
            except StoreError:
                if table.game.over:
                    sitting.void("the game could not be stored")
                raise
            if not kept:
                sitting.void(_ELSEWHERE)
                table.notice = f"This copy is not being kept, because {_ELSEWHERE}."
        self._kept = self._state()
        if was != (table.notice, sitting.unpaid):
            table.publish()

    def _scene(self) -> Json:
        def entry(past: PastGame) -> Json:
            return {"id": past.id, "text": str(past), "over": past.result != "unfinished"}

        return {"offer": self._offer and entry(self._offer), "games": list(map(entry, self._listed))}
