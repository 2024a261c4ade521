"""A session is the screen of one match, and the only way into it. This is what every kind of game has."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, Generic

from seabattle.play import wire
from seabattle.play.kind import G, GameKind
from seabattle.play.match import HELP_IS_OFF, By, Foe, Match, Mover, Planned, Started, Unpaid, name_key
from seabattle.play.replay import ReplayScreen
from seabattle.screens.background import Scheduler
from seabattle.screens.drawing import BoardScreen, SetOverlay
from seabattle.screens.screen import Closed, Connection, Event, NewPosition, Role, Screen, on
from seabattle.screens.wire import ChooseHeatmap, Question, Sea, ShowTips, Snapshot
from seabattle.sea.board import indices
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of
from seabattle.sea.layout import SEATS


class Notice(Enum):
    """What a notice is about. There is at most one of each."""

    PREFERENCES = auto()
    STORE = auto()
    DAMAGED_GAME = auto()
    PLAYED_ELSEWHERE = auto()
    BOT_MISSING = auto()


ABOUT_ONE_MATCH = Notice.PLAYED_ELSEWHERE, Notice.BOT_MISSING


class Opened(Event):
    """The session has another match: newly dealt, out of the store, or taken over."""


class Settled(Event):
    """A change is complete and about to be shown. Whatever happens by itself starts or stops now."""


class Session(BoardScreen, Generic[G]):
    """It applies each command to its match, passes the match's events on to its subscribers, and publishes.

    Nothing happens by itself until the first change, such as a connection's.
    """

    kind: GameKind[G]
    replay_type: type[ReplayScreen[G]]

    def __init__(self, match: Match[G], scheduler: Scheduler, *, seeded: bool = False) -> None:
        super().__init__(scheduler)
        self.seeded = seeded
        self.in_a_room = False
        """There the teacher chooses the names, and begins each game."""
        self._notices: dict[Notice, str] = {}
        self._adopt(match)

    @abstractmethod
    def seat_scene(self, who: Connection) -> Snapshot:
        """What a player is shown."""

    @abstractmethod
    def public_sea(self, owner: int) -> Sea:
        """This seat's sea, with only what both players know."""

    # The match

    def open(self, match: Match[G]) -> None:
        """Go on with this match."""
        for notice in ABOUT_ONE_MATCH:
            self._notices.pop(notice, None)
        self._adopt(match)
        self.fit_to_match()
        self.clear_error()
        self.moved()
        self.announce(Opened())

    def _adopt(self, match: Match[G]) -> None:
        self.match, match.in_session = match, True
        if self.seeded and not match.game.over:
            match.cancel_points(Unpaid.SEEDED)

    def fit_to_match(self) -> None:
        for who in self.connections:
            self._take_seat(who)

    def before_change(self) -> None:
        self.match.notice_outside_moves()

    def settle(self) -> Iterable[Connection]:
        heard = self._pass_on_events()
        self.announce(Settled())
        while more := self._pass_on_events():  # A bot or the clock has acted.
            heard += more
            self.announce(Settled())
        match heard:
            case [Planned(seat)]:  # Even when a plan changes is the planner's secret.
                return [each for each in self.connections if each.seat == seat]
        return self.connections

    def _pass_on_events(self) -> list[Event]:
        self._count_overlay_as_help()
        taken = self.match.take_events()
        for event in taken:
            if isinstance(event, NewPosition):
                self.moved()
            else:
                self.tick += isinstance(event, Started)
                self.announce(event)
        return taken

    # The players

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
            return Foe("the computer")
        return Foe(other.name, named=True) if other.name else Foe("your friend")

    def connect(self, who: Connection) -> None:
        super().connect(who)
        self._take_seat(who)

    def send_away(self, guest: Connection) -> None:
        self.disconnect(guest)
        guest.hang_up()

    def _take_seat(self, who: Connection) -> None:
        """The owner goes by the name in the match. A guest keeps their own, and puts it in the match."""
        if (seat := who.seat) is None:
            return
        own, other = self.match.seats[seat], self.match.seats[1 - seat]
        if who.is_owner:
            who.name = own.name
        elif name_key(who.name) == name_key(other.name):
            who.name = ""
        elif who.name not in ("", own.name) and not self.match.game.over:
            self.match.rename(seat, who.name)

    def make_move(self, who: Connection, move: object) -> None:
        self.match.play(who.own_seat, move, Mover(By.PAGE if who.page else By.CODE))

    @on(wire.Play)
    def play(self, who: Connection, command: wire.Play) -> object:
        """Returns the mover's view, as it is just after the move."""
        self.make_move(who, command.move)
        return self.match.game.view(who.own_seat)

    # Help

    @property
    def heatmaps(self) -> tuple[str, ...]:
        return self.kind.heatmaps

    def heatmap(self, seat: int) -> str | None:
        """The name of the heatmap that this seat has on show."""
        help = self.match.seats[seat].help
        if not help.heatmap:
            return None
        return help.map_name if help.map_name in self.heatmaps else self.heatmaps[0]

    def before_help(self, *_: object) -> Question | None:
        return None

    @on(ChooseHeatmap, ask=before_help)
    def choose_heatmap(self, who: Connection, command: ChooseHeatmap) -> None:
        if isinstance(command.value, str):
            name = one_of(command.value, "heatmap, unless True or False,", self.heatmaps)
            self.set_help(who, heatmap=True, map_name=name)
        else:
            self.set_help(who, heatmap=flag(command.value, "heatmap, unless it is a map's name,"))

    @on(ShowTips, ask=before_help)
    def show_tips(self, who: Connection, command: ShowTips) -> None:
        self.set_help(who, tips=flag(command.value, "tips"))

    def set_help(self, who: Connection, **changes: Any) -> None:
        self.match.set_help(who.own_seat, replace(self.match.seats[who.own_seat].help, **changes))

    def shown_view(self) -> Any:
        return self.match.game.view(0)

    def set_overlay(self, who: Connection, command: SetOverlay, picture: object) -> None:
        if command.value is not None and not self.match.help_allowed:
            raise SeaBattleError(HELP_IS_OFF)
        super().set_overlay(who, command, picture)

    def _count_overlay_as_help(self) -> None:
        """An overlay outlasts a match, so each battle that it is on show in has had help."""
        if not self.match.help_allowed:
            self.overlay = self.picture = None
        if self.overlay is not None and not self.match.scoring.helped[0]:
            self.match.note_help(0)

    def _make_replay(self, who: Connection, _: object) -> ReplayScreen[G]:
        match = self.match
        bots = [[mover.level for mover in seat.movers if mover.by is By.BOT] for seat in match.seats]
        latest = [levels[-1] if levels else None for levels in bots]
        replay = self.replay_type(match.game, who.seat or 0, match.names, latest, self.scheduler)
        replay.movers = [seat.movers for seat in match.seats]
        if who.seat is not None:
            replay.pencilled = {who.seat: match.seats[who.seat].pencilled}
        return replay

    @on(wire.OpenReplay, prepare=_make_replay)
    def open_replay(self, who: Connection, _: object, replay: ReplayScreen[G]) -> None:
        who.open_subscreen(replay)

    # What is shown

    def notify(self, about: Notice, text: str | None) -> None:
        """Show the owner a warning, or take it away. Any thread may call this."""

        def replace_notice() -> None:
            self._notices.pop(about, None)
            self._notices |= {about: text} if text else {}

        if self._notices.get(about) != text:
            self.run_and_publish(replace_notice)

    def scene(self, who: Connection) -> Snapshot:
        return self._watch_scene() if who.seat is None else self.seat_scene(who)

    def match_state(self, who: Connection) -> wire.MatchState:
        """The part of a player's snapshot that every kind of game has."""
        match, seat = self.match, who.own_seat
        return wire.MatchState(
            seat=seat,
            name=who.name,
            ready=match.seats[seat].ready,
            touching=match.game.rules.touching,
            heatmap=self.heatmap(seat),
            heatmaps=list(self.heatmaps),
            tips=match.seats[seat].help.tips,
            help_allowed=match.help_allowed,
            pencilled=sorted(indices(match.seats[seat].pencilled, match.game.rules)),
        )

    def _watch_scene(self) -> wire.WatchSnapshot:
        """Only what both players know."""
        match, game = self.match, self.match.game
        names = [seat.level.capitalize() if seat.level else seat.name or "A guest" for seat in match.seats]
        if not game.over:
            task = "place a fleet" if match.phase == "setup" else "move"
            status = f"{listed(names[seat] for seat in match.waiting_for)} to {task}."
        else:
            status = "A draw." if game.winner is None else f"{names[game.winner]} won."
        return wire.WatchSnapshot(
            rows=game.rules.rows,
            cols=game.rules.cols,
            status=status,
            kind=self.kind.id,
            names=names,
            seas=[self.public_sea(seat) for seat in SEATS],
        )

    def stale_message(self) -> str | None:
        return None if self.match.level else "That came too late: the game had moved on, so it was dropped."

    def standing(self, who: Connection) -> dict[str, object]:
        game = self.match.game
        turn = None if who.seat is None else game.turn_seen_by(who.seat)
        return {"phase": self.match.phase, "turn": turn, "over": game.over, "winner": game.winner}

    def complete(self, shown: Snapshot, who: Connection) -> None:
        super().complete(shown, who)
        match, seat = self.match, who.seat
        shown.heartbeat |= who.is_owner and not match.level
        shown.notices = [*shown.notices, *self._notices.values()]
        for name, value in self.standing(who).items():
            setattr(shown, name, value)
        if seat is not None and shown.back and match.game.over and match.seats[1 - seat].ready:
            offer = f"{self.foe(seat).opening} wants a rematch: press Close to answer."
            shown.status = f"{offer} {shown.status}"


class WatchScreen(Screen):
    """A game as someone with no seat sees it, as a screen to open over another."""

    def __init__(self, session: Session[Any]) -> None:
        super().__init__(session.scheduler)
        self._session, self._spectator = session, Connection(Role.GUEST)
        self._spectator.on_publish = self.run_and_publish
        session.change(partial(session.connect, self._spectator))
        self.subscribe(self._hear)

    def scene(self, who: Connection) -> Snapshot:
        return self._session.scene(self._spectator)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Closed) and self._spectator.screen:
            self._session.disconnect(self._spectator)
