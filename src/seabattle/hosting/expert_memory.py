"""Keeps what a level that learns knows about each player between kernels."""

from functools import partial
from typing import Any

from seabattle.hosting.reading import read_soon
from seabattle.play import events
from seabattle.play.levels import Level
from seabattle.play.names import DEFAULT_NAME, name_key
from seabattle.play.notices import Notice
from seabattle.play.session import Session
from seabattle.sea.board_rules import BoardRules
from seabattle.store import games
from seabattle.store.autosave import failure_notice
from seabattle.store.database import Write, write_soon


class ExpertMemory:
    """About the person in `seat`. A seeded session neither learns nor recalls, so that it repeats."""

    def __init__(self, session: Session[Any], seat: int, learner: Level) -> None:
        self._session, self._seat, self._expert = session, seat, learner.bot
        self._recalled_for: tuple[str, str] | None = None
        session.subscribe(self._hear)
        self._hear(events.Opened())

    def _hear(self, event: events.Event) -> None:
        match = self._session.match
        player, rules, fleet = match.seats[self._seat].name, match.game.rules, match.game.layouts[self._seat]
        if isinstance(event, events.MemoryErased):
            self._write(partial(games.forget_fleets, player))
        if self._session.dealer.seeded or isinstance(event, events.Closed):
            return
        if event == events.Renamed(self._seat) and match.game.over:  # A first win has asked for a name.
            self._write(partial(games.pass_on_fleets, DEFAULT_NAME, player, latest_only=True))
        if isinstance(event, events.Ended) and not match.prepared:
            self._expert.learn(fleet)
            self._write(partial(games.remember_fleet, player, fleet))
        elif (name_key(player), rules.layout_key) != self._recalled_for or isinstance(
            event, events.WinsMoved
        ):
            self._recalled_for = name_key(player), rules.layout_key
            self._expert.forget()
            read_soon(self._session, partial(self._recall, player, rules))

    def _write(self, write: Write) -> None:
        session = self._session
        write_soon(
            session.scheduler, object(), write, lambda why: session.notify(Notice.STORE, failure_notice(why))
        )

    def _recall(self, player: str, rules: BoardRules) -> None:
        recalled = games.recall_fleets(player, rules)

        def learn() -> None:
            self._expert.forget()
            for layout in recalled:
                self._expert.learn(layout)

        if recalled:
            self._session.run_and_publish(learn)
