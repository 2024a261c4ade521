"""What changes at a table when the other seat is a friend."""

from collections.abc import Callable

from seabattle.sea.errors import SeaBattleError
from seabattle.table.alarm import Alarm
from seabattle.table.host import Json
from seabattle.table.seat import OPPONENT, PLAYER, Seat

# A page says that it is there every 5 seconds.
SECONDS_UNTIL_GONE = 15.0
GUEST_COMMANDS = frozenset(
    "hello name place shuffle start fire order unorder send resign rematch heatmap tips replay".split()
)


class Company:
    def __init__(self, seats: tuple[Seat, Seat], absence: Alarm) -> None:
        self._seats, self._absence = seats, absence
        self.aids_allowed = False
        self.has_joined = False

    def host_seen(self, on_gone: Callable[[], object]) -> None:
        """A closed tab tells the kernel nothing, so the host is there only while it is heard from."""

        def gone() -> None:
            self._seats[PLAYER].present = False
            on_gone()

        self._seats[PLAYER].present = True
        self._absence.set(SECONDS_UNTIL_GONE, gone)

    def guest_present(self, present: bool) -> None:
        self._seats[OPPONENT].present = present
        self.has_joined |= present

    @property
    def anyone_playing(self) -> bool:
        return self.has_joined and any(seat.present for seat in self._seats)

    def allow_aids(self, allowed: bool) -> None:
        self.aids_allowed = allowed
        for seat in () if allowed else self._seats:
            seat.drop_aids()

    def require_aids(self) -> None:
        if not self.aids_allowed:
            raise SeaBattleError(
                "Against a friend, help is off unless the host allows it for both: invite(aids=True)."
            )

    def scene(self, seat: int) -> Json:
        own, other = self._seats[seat], self._seats[1 - seat]
        return {
            "name": other.name,
            "present": other.present,
            "ready": other.ready,
            "youAreReady": own.ready,
            "aids": self.aids_allowed,
        }

    def close(self) -> None:
        self._absence.cancel()
