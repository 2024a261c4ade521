"""The one way to a match: it applies each command, tells its subscribers, and publishes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, Literal

from seabattle.play import events
from seabattle.play.dealer import Dealer, Preferences
from seabattle.play.kind import G, GameKind
from seabattle.play.levels import Level
from seabattle.play.match import Match
from seabattle.play.names import Foe, name_key
from seabattle.play.notices import ABOUT_ONE_MATCH, Notice
from seabattle.play.scoring import Unpaid
from seabattle.play.screens.connection import Connection, Role
from seabattle.play.screens.locking import locked
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command, Snapshot
from seabattle.play.why import Why
from seabattle.play.wire import KeptGames
from seabattle.sea.duel import SEATS


class Session(Screen, Generic[G]):
    """Make one with `building.new_session`, which adds the commands, the computer and the clock."""

    def __init__(
        self,
        kind: GameKind[G],
        preferences: Preferences,
        scheduler: Scheduler,
        scene: Callable[[Session[G], Connection], Snapshot],
        seed: int | None,
        game: G | None,
    ) -> None:
        super().__init__(scheduler)
        self.kind, self.preferences, self._scene = kind, preferences, scene
        self.dealer = Dealer(kind, preferences, seed)
        self.levels = kind.levels()
        """The built-in levels, and the user's own bot if one has been given."""
        self.why = Why(self.background)
        self.bot_trouble: Literal["slow", "failed"] | None = None
        self.kept_games = KeptGames()
        self._notices: dict[Notice, str] = {}
        self.open(self.dealer.deal_preferred() if game is None else self.dealer.prepare(game))

    @property
    def bot(self) -> Level | None:
        """The computer's level, or None between two people."""
        return self.levels[self.match.level] if self.match.level else None

    @property
    def guests(self) -> list[Connection]:
        """Those with a seat."""
        return [each for each in self.connections if not each.is_owner and each.seat is not None]

    def seated(self, seat: int) -> Connection | None:
        return next((each for each in self.connections if each.seat == seat), None)

    def foe(self, seat: int) -> Foe:
        """What this seat calls the other."""
        other = self.match.seats[1 - seat]
        if other.level:
            return Foe(self.kind.computer)
        return Foe(other.name, named=True) if other.name else Foe("your friend")

    @property
    def heatmaps(self) -> tuple[str, ...]:
        return (*self.kind.heatmaps, "bot") if self.bot and self.bot.has_heatmap else self.kind.heatmaps

    def heatmap(self, seat: int) -> str | None:
        """The name of the heatmap that this seat has on show."""
        help = self.match.seats[seat].help
        if not help.heatmap:
            return None
        return help.map_name if help.map_name in self.heatmaps else self.heatmaps[0]

    def act(self, seat: int, command: Command) -> object:
        """Apply a command of the kernel's own for this seat: Python's, a bot's or the clock's."""
        caller = Connection(Role.OWNER, seat, page=False)
        caller.screen = self
        return self.apply(caller, command)

    def open(self, match: Match[G]) -> None:
        """Go on with this match. Guests keep their seats if it has them free, and otherwise lose them."""
        for notice in ABOUT_ONE_MATCH:
            self._notices.pop(notice, None)
        self.match = match
        self._replace_missing_bots()
        if self.dealer.seeded and not match.game.over:
            match.void(Unpaid.SEEDED)
        if not self.has_room_for_guests(match):
            for guest in self.guests:
                self.send_away(guest)
        for connection in self.connections:
            self._take_seat(connection)
        self.why.put_away()
        self.clear_error()
        self.moved()
        self.announce(events.Opened())

    def has_room_for_guests(self, match: Match[G]) -> bool:
        return not match.game.over and not any(match.seats[guest.own_seat].level for guest in self.guests)

    def connect(self, connection: Connection) -> None:
        super().connect(connection)
        self._take_seat(connection)

    def send_away(self, guest: Connection) -> None:
        self.disconnect(guest)
        guest.hang_up()

    def _take_seat(self, connection: Connection) -> None:
        """The owner goes by the name in the match. A guest keeps their own, and puts it in the match."""
        if (seat := connection.seat) is None:
            return
        own, other = self.match.seats[seat], self.match.seats[1 - seat]
        if connection.is_owner:
            connection.name = own.name
        elif name_key(connection.name) == name_key(other.name):
            connection.name = ""
        elif connection.name not in ("", own.name) and not self.match.game.over:
            self.match.rename(seat, connection.name)

    def _replace_missing_bots(self) -> None:
        for seat in SEATS:
            if (level := self.match.seats[seat].level) and level not in self.levels:
                self.match.seat_bot(seat, self.preferences.level)
                if not self.match.game.over:
                    gone = f"This game was against the bot {level!r}, which is not here. Choose a level."
                    self._notices[Notice.BOT_MISSING] = gone

    def notify(self, about: Notice, text: str | None) -> None:
        """Show the owner a warning, or take it away."""
        with locked():
            if self._notices.get(about) != text:
                self._notices.pop(about, None)
                self._notices |= {about: text} if text else {}
                self.run_and_publish()

    @contextmanager
    def change(self) -> Iterator[None]:
        with super().change():
            self.match.notice_outside_moves()
            yield

    def settle(self) -> Iterable[Connection]:
        heard = self._pass_on_events()
        self.announce(events.Settled())
        while more := self._pass_on_events():  # A bot or the clock has acted.
            heard += more
            self.announce(events.Settled())
        match heard:
            case [events.Planned(seat)]:  # Even when a plan changes is the planner's secret.
                return [each for each in self.connections if each.seat == seat]
        return self.connections

    def _pass_on_events(self) -> list[events.Event]:
        taken = self.match.take_events()
        for event in taken:
            if isinstance(event, events.NewPosition):
                self.why.put_away()
                self.moved()
            else:
                self.tick += isinstance(event, events.Started)
                self.announce(event)
        return taken

    def stale_message(self) -> str | None:
        return None if self.bot else "That came too late: the game had moved on, so it was dropped."

    def scene(self, connection: Connection) -> Snapshot:
        return self._scene(self, connection)

    def complete(self, shown: Snapshot, connection: Connection) -> None:
        match, seat = self.match, connection.seat
        shown.heartbeat |= connection.is_owner and not match.level
        shown.notices = [*shown.notices, *self._notices.values()]
        if shown.phase is None:  # Otherwise another game is open over this one.
            shown.phase, shown.over, shown.winner = match.phase, match.game.over, match.game.winner
            shown.turn = None if seat is None else match.game.turn_seen_by(seat)
        if seat is not None and shown.back and match.game.over and match.seats[1 - seat].ready:
            offer = f"{self.foe(seat).opening} wants a rematch: press Close to answer."
            shown.status = f"{offer} {shown.status}"
