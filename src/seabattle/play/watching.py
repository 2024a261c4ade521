"""A game as someone with no seat sees it, as a screen to open over another."""

from typing import Any

from seabattle.play.screens.connection import Connection, Role
from seabattle.play.screens.locking import locked
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Snapshot
from seabattle.play.session import Session


class WatchScreen(Screen):
    def __init__(self, session: Session[Any]) -> None:
        super().__init__(session.scheduler)
        self._session, self._spectator = session, Connection(Role.GUEST)
        self._spectator.on_publish = self.run_and_publish
        with locked():
            session.connect(self._spectator)

    def scene(self, connection: Connection) -> Snapshot:
        return self._session.scene(self._spectator)

    def close(self) -> None:
        with locked():
            if self._spectator.screen:
                self._session.disconnect(self._spectator)
            super().close()
