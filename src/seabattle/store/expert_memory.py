"""Keeps what Expert has learnt about each player between kernels."""

from functools import partial

from seabattle.play import events
from seabattle.play.names import DEFAULT_NAME, name_key
from seabattle.play.session import Session
from seabattle.sea.duel import PLAYER
from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import Rules
from seabattle.store import fleets
from seabattle.store.access import StoreAccess


class ExpertMemory:
    """A seeded session neither learns nor recalls, so that it repeats."""

    def __init__(self, session: Session[Game], store: StoreAccess) -> None:
        self._session, self._store = session, store
        self._expert: Expert = session.choices.levels["expert"].bot
        self._recalled_for: tuple[str, str] | None = None
        session.subscribe(self._hear)
        self._hear(events.Opened())

    def _hear(self, event: events.Event) -> None:
        match = self._session.match
        player, rules = match.names[PLAYER], match.game.rules
        if isinstance(event, events.MemoryErased):
            self._store.do(object(), partial(fleets.forget, player))
        if self._session.dealer.seeded:
            return
        if event == events.Renamed(PLAYER) and match.game.over:  # A first win has asked for a name.
            self._store.do(object(), partial(fleets.pass_on_latest, DEFAULT_NAME, player))
        if isinstance(event, events.Ended) and not match.prepared:
            self._expert.learn(match.game.layouts[PLAYER])
            self._store.do(object(), partial(fleets.remember, player, match.game.layouts[PLAYER]))
        elif (name_key(player), rules.sea) != self._recalled_for:
            self._recalled_for = name_key(player), rules.sea
            self._expert.forget()
            self._store.do((self, "recall"), partial(self._recall, player, rules))

    def _recall(self, player: str, rules: Rules) -> None:
        recalled = fleets.recall(player, rules)

        def learn() -> None:
            self._expert.forget()
            for layout in recalled:
                self._expert.learn(layout)

        if recalled:
            self._session.run_and_publish(learn)
