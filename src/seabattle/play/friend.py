"""A friend as an opponent: the link, who is there, and the clock."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from seabattle.play.events import Changed
from seabattle.play.match import By, Mover
from seabattle.play.names import Foe, name_key
from seabattle.play.opponent import Link, Opponent
from seabattle.play.screens.locking import Timer
from seabattle.play.screens.wire import Reply
from seabattle.play.wire import FriendState
from seabattle.sea.duel import OPPONENT, PLAYER

if TYPE_CHECKING:
    from seabattle.play.session import Session

# A page says that it is there every 5 seconds.
SECONDS_UNTIL_GONE = 15.0


class Friend(Opponent):
    """It outlasts a match, for the rematch, and goes with its match when another session takes that over."""

    def __init__(self, session: Session[Any]) -> None:
        super().__init__(session)
        self._name = ""
        """Given by whoever opened this link. A new link may reach someone else, so it asks again."""
        self._present = [False, False]
        self._host_absence, self._deadline = Timer(session.scheduler), Timer(session.scheduler)

    def use_link(self, link: Link | None) -> None:
        if self.link:
            self.link.revoke()
        self.link, self._name, self._present[OPPONENT] = link, "", False
        self.session.match.ready[OPPONENT] = False
        self.session.close_subscreen(OPPONENT)

    def guest_connected(self, connected: bool) -> None:
        self._present[OPPONENT] = connected
        self.session.run_and_publish()

    def guest_command(self, message: Mapping[str, Any]) -> Reply:
        """Call this outside the lock."""
        return self.session.handle(OPPONENT, message)

    def sit_down(self) -> None:
        match = self.session.match
        if name_key(self._name) == name_key(match.names[PLAYER]):
            self._name = ""
        if self._name:
            self.named(OPPONENT, self._name)
        self.host_seen()

    def host_seen(self) -> None:
        """A closed tab tells the kernel nothing, so the host is there only while it is heard from."""
        self._present[PLAYER] = True
        self._host_absence.set(SECONDS_UNTIL_GONE, self._host_gone)

    def name(self, seat: int) -> str:
        return self._name if seat == OPPONENT else super().name(seat)

    def named(self, seat: int, name: str) -> None:
        if seat == OPPONENT:
            self._name = name
        # Someone who joins after the end did not play that game.
        if seat == PLAYER or not self.session.match.game.over:
            super().named(seat, name)

    @property
    def guest_name(self) -> str | None:
        return self._name if self._name or self._present[OPPONENT] else None

    def foe(self, seat: int) -> Foe:
        name = self.session.match.names[1 - seat]
        return Foe(name, named=True) if name else Foe("your friend")

    def status(self, seat: int) -> str | None:
        match, foe = self.session.match, self.foe(seat)
        if not self.name(seat):
            return f"{foe.opening} has invited you to a game. Give your name to join."
        if match.phase != "battle":
            return None
        if self._name:
            if seat == PLAYER and not self._present[OPPONENT] and seat not in match.game.waiting_for:
                return f"Waiting for {foe}, who is not connected. The same link leads back to the game."
            return None
        if not self.link:
            return f"To go on with {foe}, press Invite a friend and send the new link."
        return None if seat in match.game.waiting_for else f"Waiting for {foe} to open the new link…"

    def stale_message(self) -> str:
        return "That came too late: the game had moved on, so it was dropped."

    def friend_state(self, seat: int) -> FriendState:
        match, other = self.session.match, 1 - seat
        notes = ["connected" if self._present[other] else "not connected"]
        if match.ready[other]:
            notes.append("fleet placed" if match.phase == "setup" else "wants a rematch")
        if match.phase == "battle" and self.session.kind.simultaneous and other not in match.game.waiting_for:
            notes.append("orders sent")
        name = self.name(other) or match.names[other]
        return FriendState(name, self._present[other], ", ".join(notes), match.help_allowed)

    def rematch(self, seat: int) -> None:
        ready = self.session.match.ready
        ready[seat] = True
        if all(ready) or not self.link:
            self.session.new_game()

    def advance(self) -> None:
        """The clock runs in battle, once the friend has joined, while either player is there."""
        match, now = self.session.match, self.session.scheduler.now()
        clock = match.clock
        if clock and match.phase == "battle" and self._name and any(self._present):
            if not clock.running:
                clock.start(now)
                self._deadline.set(clock.seconds, lambda: self.session.run_and_publish(self._time_up))
            return
        self._deadline.cancel()
        if clock and clock.running:
            clock.stop(now)
            self.session.emit(Changed())

    def publish(self) -> None:
        if self.link:
            self.link.show(self.session.snapshot(OPPONENT))

    def close(self) -> None:
        self.use_link(None)
        self._host_absence.cancel()
        self.advance()

    def _host_gone(self) -> None:
        self._present[PLAYER] = False
        self.session.run_and_publish()

    def _time_up(self) -> None:
        match = self.session.match
        for seat in match.game.waiting_for:
            self.session.play(seat, match.plans[seat] or (), Mover(By.CLOCK))
