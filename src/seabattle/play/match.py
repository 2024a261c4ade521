"""The whole state of one game, who plays on each side, and the only code that changes it."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, Generic
from uuid import uuid4

from seabattle.play.kind import G, GameKind, Level
from seabattle.screens.dispatcher import in_step
from seabattle.screens.screen import Event, NewPosition
from seabattle.screens.wire import Phase
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.layout import SEATS, Layout

DEFAULT_NAME = "Player"
LONGEST_NAME = 30


def checked_name(name: object, whose: str = "A player") -> str:
    tidy = " ".join(name.split()) if isinstance(name, str) else ""
    if isinstance(name, str) and not tidy:
        raise SeaBattleError(f"Type a name first. A name is text of 1 to {LONGEST_NAME} characters.")
    if not 0 < len(tidy) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in tidy):
        raise SeaBattleError(f"{whose}'s name is text of 1 to {LONGEST_NAME} characters, not {quote(name)}.")
    return tidy


def name_key(name: str) -> str:
    """Names that differ only in letter case are one player, with Turkish dots on I or off i too."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")


@dataclass(frozen=True)
class Foe:
    """What a sentence calls the other side. A name is kept as typed, even to open a sentence."""

    called: str
    named: bool = False

    @property
    def opening(self) -> str:
        return self.called if self.named else self.called.capitalize()

    def __str__(self) -> str:
        return self.called


class By(StrEnum):
    PAGE = auto()
    CODE = auto()
    CLOCK = auto()
    BOT = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Mover:
    """Who made one move."""

    by: By
    level_name: str = ""
    level: Level | None = None
    """The bot as it then was. A user's own does not outlast its kernel."""


@dataclass(frozen=True)
class Help:
    """What one seat has switched on."""

    heatmap: bool = False
    map_name: str = ""
    """The heatmap last chosen by name. It is remembered while the heatmap is off."""
    tips: bool = False
    tutor: bool = False

    @property
    def any(self) -> bool:
        return self.heatmap or self.tips or self.tutor


@dataclass(frozen=True)
class Seat:
    name: str = ""
    """A person's. It is empty until they have given one."""
    level: str | None = None
    """The bot that plays here, if one does."""
    help: Help = Help()
    movers: tuple[Mover, ...] = ()
    plan: Any = None
    """The move that is being planned on the page. Once sent, it is in the game."""
    pencilled: frozenset[Square] = frozenset()
    """The squares that the player has marked as water. Like a plan, they are this seat's secret."""
    ready: bool = False
    """Has pressed Start battle or, once the game is over, Rematch."""
    arranged: bool = False
    """The fleet is no longer as it was dealt."""

    @property
    def stood_in(self) -> bool:
        """Whether the computer holds this seat for a person who is away."""
        return bool(self.level and self.name)


FRIEND = "friend"
POINTS = {"easy": 10, "medium": 20, "hard": 40, "expert": 60, FRIEND: 30}
HELP_IS_OFF = "Help is off unless the host allows it for everyone."


class Unpaid(StrEnum):
    """Why a win pays nothing."""

    FROM_CODE = auto()
    SEEDED = auto()
    PREPARED = auto()
    OTHER_RULES = auto()
    OWN_BOT = auto()
    NO_MOVE = auto()
    NOT_STORED = auto()
    PLAYED_ELSEWHERE = auto()
    OTHER_DAY = auto()
    """A daily hunt was played on another date than its own."""


@dataclass
class Scoring:
    """All that has happened in one battle to decide its points."""

    faced: list[str] = field(default_factory=list)
    """Each level chosen from Start battle on, the latest last; or `FRIEND`, and any stand-in that moved."""
    helped: list[bool] = field(default_factory=lambda: [False, False])
    """By seat: whether any help has been on."""
    played_on_page: bool = False
    voided: Unpaid | None = None

    def face(self, opponent: str) -> None:
        self.faced = [*(other for other in self.faced if other != opponent), opponent]

    @property
    def weakest(self) -> str:
        return min(self.faced, key=lambda opponent: POINTS.get(opponent, 0), default="")

    @property
    def unpaid(self) -> Unpaid | None:
        if self.voided:
            return self.voided
        if not self.played_on_page:
            return Unpaid.NO_MOVE
        return None if self.weakest in POINTS else Unpaid.OWN_BOT

    def points(self, winner: int) -> int:
        full = 0 if self.unpaid else POINTS[self.weakest]
        return full // 2 if self.helped[winner] else full


@dataclass(frozen=True)
class Clock:
    seconds: float
    """What was left when it last stopped."""
    deadline: float | None = None

    @property
    def running(self) -> bool:
        return self.deadline is not None

    def left(self, now: float) -> float:
        return self.seconds if self.deadline is None else max(self.deadline - now, 0)


@dataclass(frozen=True)
class SeatEvent(Event):
    seat: int


class Started(Event):
    pass


class Planned(SeatEvent):
    """Nothing has changed that anyone else may see."""


class Moved(SeatEvent):
    pass


class Renamed(SeatEvent):
    pass


class Ended(Event):
    pass


class Adjusted(Event):
    """The level, the help or the clock has changed."""


@dataclass(eq=False)
class Match(Generic[G]):
    """Read its fields freely, and change them only by its methods. `take_events` says what those did."""

    kind: GameKind[G]
    game: G
    seats: tuple[Seat, ...]
    help_allowed: bool = True
    started: bool = False
    clock: Clock | None = None
    scoring: Scoring = field(default_factory=Scoring)
    id: str = field(default_factory=lambda: uuid4().hex)
    is_saved: bool = True
    """Seeded and prepared games are not stored."""
    used_on_page: bool = False
    """It was started or played on a page. A game that only code has touched is not stored."""
    revision: int = 0
    """How many times it has been stored."""
    write_failed: bool = False
    prepared: bool = False
    any_rules_pay: bool = False
    rules_changed: bool = False
    """It was dealt in place of another, because the host changed a rule."""

    def __post_init__(self) -> None:
        self._events: list[Event] = []
        self.in_session = False
        """Once a session has the match, other threads can see it, so it changes only within a step."""
        self._ended = self.game.over
        self.clock = self.clock or self._full_clock()
        self._account_for_moves(Mover(By.UNKNOWN))

    @property
    def phase(self) -> Phase:
        if self.game.over:
            return "over"
        return "battle" if self.started else "setup"

    @property
    def level(self) -> str | None:
        """That of the computer, or None between two people."""
        return next((seat.level for seat in self.seats if seat.level), None)

    @property
    def waiting_for(self) -> tuple[int, ...]:
        """The seats that have yet to accept their layout, or to move."""
        if self.phase == "setup":
            return tuple(number for number in SEATS if not self.seats[number].ready)
        return self.game.waiting_for

    @property
    def points(self) -> int:
        """What the winner is paid. The computer earns nothing."""
        winner = self.game.winner
        return 0 if winner is None or self.seats[winner].level else self.scoring.points(winner)

    @property
    def names(self) -> tuple[str, str]:
        """The computer goes by the levels that made its moves."""
        first, second = (
            self._bot_name(seat) if seat.level and not seat.stood_in else seat.name for seat in self.seats
        )
        return first, second

    @property
    def forked(self) -> bool:
        """Whether the stored game has gone on elsewhere, which leaves this copy behind."""
        return self.revision > 0 and not self.is_saved

    def needs_name(self, seat: int) -> bool:
        """Whether this seat has just earned points without having given a name."""
        return self.game.winner == seat and self.points > 0 and self.seats[seat].name == DEFAULT_NAME

    def require_placing(self, seat: int) -> None:
        if self.phase != "setup":
            raise SeaBattleError("Ships can be placed or shuffled only during set-up. Press New game first.")
        if self.seats[seat].ready:
            raise SeaBattleError("Your fleet is placed. Waiting for the other side.")

    def require_battle(self) -> None:
        if self.phase == "setup":
            raise SeaBattleError("The battle has not started. Press Start battle first.")
        if self.phase == "over":
            raise SeaBattleError("The game is over. Press New game to play again.")

    def take_events(self) -> list[Event]:
        taken, self._events = self._events, []
        self.game.names = self.names
        return taken

    # Set-up

    def lay(self, seat: int, layout: Layout) -> None:
        self.require_placing(seat)
        first, second = (layout if number == seat else self.game.layouts[number] for number in SEATS)
        self.game = self.kind.new_game(self.game.rules, first, second, self.game.starter)
        self._set(seat, arranged=True, movers=())
        self._set(1 - seat, movers=())

    def start(self, seat: int, *, on_page: bool) -> None:
        """This seat accepts its layout. The battle begins when both have."""
        if self.phase != "setup":
            return
        self.used_on_page |= on_page
        self.set_ready(seat, True)
        if not self.waiting_for:
            self.started = True
            for number in SEATS:
                self.set_ready(number, False)
            if not (self.any_rules_pay or self.kind.awards_points(self.game.rules)):
                self.cancel_points(Unpaid.OTHER_RULES)
            self._report(Started())

    def set_ready(self, seat: int, ready: bool) -> None:
        self._set(seat, ready=ready)

    # Battle

    def plan(self, seat: int, plan: tuple[object, ...]) -> None:
        self.require_battle()
        self._set(seat, plan=plan)
        self.used_on_page = self.scoring.played_on_page = True
        self._report(Planned(seat))

    def pencil(self, seat: int, squares: frozenset[Square]) -> None:
        self.require_battle()
        self._set(seat, pencilled=squares)
        self._report(Planned(seat))

    def play(self, seat: int, move: object, mover: Mover) -> None:
        self.require_battle()
        moves_before = len(self.game.moves)
        self.game.play(seat, move)
        self._account_for_moves(mover)
        if mover.by is By.PAGE:
            self.used_on_page = self.scoring.played_on_page = True
        # Where both sides move at once, the first set of orders changes nothing that can be seen.
        if len(self.game.moves) > moves_before:
            self.seats = tuple(replace(each, plan=None) for each in self.seats)
            self.clock = self._full_clock()
            self._report(NewPosition())
        self._report(Moved(seat))
        self._report_ending()

    def resign(self, seat: int) -> None:
        self.require_battle()
        self.game.resign(seat)
        self._report(NewPosition())
        self._report_ending()

    def run_clock(self, running: bool, now: float) -> None:
        if self.clock and self.clock.running != running:
            left = self.clock.left(now)
            self.clock = Clock(left, now + left if running else None)
            self._report(Adjusted())

    def notice_outside_moves(self) -> None:
        """`widget.game` is in reach of Python, so it may have been played on directly."""
        if self._account_for_moves(Mover(By.CODE)):
            self._report(Adjusted())
        if self.game.over and not self._ended:
            self.cancel_points(Unpaid.FROM_CODE)
            self._report_ending()

    # Choices

    def rename(self, seat: int, name: str) -> None:
        self._set(seat, name=name)
        self._report(Renamed(seat))

    def seat_bot(self, seat: int, level: str | None) -> None:
        """With None, the seat is a person's again."""
        self._set(seat, level=level)
        self.clock = self._full_clock()
        self._report(Adjusted())

    def set_help(self, seat: int, help: Help) -> None:
        if help.any and not self.help_allowed:
            raise SeaBattleError(HELP_IS_OFF)
        self._set(seat, help=help)
        self._report(Adjusted())

    def note_help(self, seat: int) -> None:
        """This seat has had help that is not one of its switches."""
        if self.phase == "battle":
            self.scoring.helped[seat] = True
            self._report(Adjusted())

    def allow_help(self, allowed: bool) -> None:
        self.help_allowed = allowed
        if not allowed:
            self.seats = tuple(replace(seat, help=Help()) for seat in self.seats)
        self._report(Adjusted())

    def cancel_points(self, reason: Unpaid) -> None:
        """The first reason stands."""
        self.scoring.voided = self.scoring.voided or reason

    # What became of a write

    def note_stored(self) -> None:
        self.revision, self.write_failed = self.revision + 1, False

    def note_write_failed(self) -> None:
        self.write_failed = True

    def note_played_elsewhere(self) -> None:
        self.is_saved, self.write_failed = False, False
        self.cancel_points(Unpaid.PLAYED_ELSEWHERE)

    def _set(self, number: int, **changes: Any) -> None:
        assert in_step() or not self.in_session
        self.seats = tuple(replace(self.seats[n], **changes) if n == number else self.seats[n] for n in SEATS)

    def _report(self, event: Event) -> None:
        """Also notes the level and the help in use, which decide the points."""
        assert in_step() or not self.in_session
        if self.phase == "battle":
            stood_in = any(seat.stood_in for seat in self.seats)
            self.scoring.face(self.level if self.level and not stood_in else FRIEND)
            for number in SEATS:
                self.scoring.helped[number] |= self.seats[number].help.any
        self._events.append(event)

    def _report_ending(self) -> None:
        if self.game.over:
            self._ended = True
            if FRIEND in self.scoring.faced and self.game.winner is not None:
                for mover in self.seats[1 - self.game.winner].movers:
                    if mover.by is By.BOT:  # It stood in for the loser.
                        self.scoring.face(mover.level_name)
            self._report(Ended())

    def _account_for_moves(self, mover: Mover) -> bool:
        """Give this mover each move that has none. Returns whether there was any."""
        missing = [self.game.moves_made(number) - len(self.seats[number].movers) for number in SEATS]
        for number in SEATS:
            if missing[number]:
                self._set(number, movers=self.seats[number].movers + (mover,) * missing[number])
        if any(missing) and mover.by is By.CODE:
            self.cancel_points(Unpaid.FROM_CODE)
        return any(missing)

    def _full_clock(self) -> Clock | None:
        seconds = self.kind.seconds_a_move
        return Clock(seconds) if seconds and not self.level else None

    def _bot_name(self, seat: Seat) -> str:
        levels = [mover.level_name for mover in seat.movers if mover.by is By.BOT]
        known = dict.fromkeys(levels or self.scoring.faced or ["computer"])
        return listed(name.capitalize() for name in known)


def prepared_match(kind: GameKind[G], game: G, seats: Iterable[Seat]) -> Match[G]:
    """A match that goes on with a copy of a game that was set up in advance."""
    match = Match(kind, game.copy(), tuple(seats), started=True, prepared=True, is_saved=False)
    match.cancel_points(Unpaid.PREPARED)
    return match
