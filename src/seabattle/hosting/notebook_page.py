"""The owner's page, as a connection."""

from collections.abc import Mapping
from typing import Any

from seabattle.play import events
from seabattle.play.screens.connection import Connection, Role
from seabattle.play.screens.locking import Timer, locked
from seabattle.play.screens.wire import Reply
from seabattle.play.session import Session

# Against a person, a page says that it is there every 5 seconds.
SECONDS_UNTIL_GONE = 15.0


class NotebookPage(Connection):
    """A closed tab tells the kernel nothing, so the owner is there only while they are heard from."""

    def __init__(self, session: Session[Any], seat: int) -> None:
        super().__init__(Role.OWNER, seat)
        self._session, self._absence = session, Timer(session.scheduler)
        session.connect(self)
        session.subscribe(self._hear)

    def send(self, message: Mapping[str, Any]) -> Reply:
        self.note_heard()
        return super().send(message)

    def note_heard(self) -> None:
        with locked():
            if self._session.bot or self._session.closed:
                self._absence.cancel()
                return
            self._absence.set(SECONDS_UNTIL_GONE, lambda: self._set_present(False))
            if not self.present:
                self._set_present(True)

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Opened | events.Closed):
            self.note_heard()

    def _set_present(self, present: bool) -> None:
        self.present = present
        self._session.run_and_publish()
