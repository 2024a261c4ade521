"""The whole state of one game, and the only code that changes it. It knows no page, lock, store or thread."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic
from uuid import uuid4

from seabattle.play import events
from seabattle.play.clock import Clock
from seabattle.play.kind import G, GameKind
from seabattle.play.names import DEFAULT_NAME
from seabattle.play.scoring import FRIEND, Scoring, Unpaid
from seabattle.play.screens.wire import Phase
from seabattle.play.seat import By, Help, Mover, Seat
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square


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
    kept: bool = True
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
        self._events: list[events.Event] = []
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
        first, second = (self._bot_name(seat) if seat.level else seat.name for seat in self.seats)
        return first, second

    @property
    def forked(self) -> bool:
        """Whether the stored game has gone on elsewhere, which leaves this copy behind."""
        return self.revision > 0 and not self.kept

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

    def take_events(self) -> list[events.Event]:
        taken, self._events = self._events, []
        self.game.names = self.names
        return taken

    # Set-up

    def lay(self, seat: int, layout: Layout) -> None:
        self.require_placing(seat)
        first, second = (layout if number == seat else self.game.layouts[number] for number in SEATS)
        self.game = self.kind.new_game(self.game.rules, first, second, self.kind.starter(self.game))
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
            if not (self.any_rules_pay or self.kind.pays(self.game.rules)):
                self.void(Unpaid.OTHER_RULES)
            self._report(events.Started())

    def set_ready(self, seat: int, ready: bool) -> None:
        self._set(seat, ready=ready)

    # Battle

    def plan(self, seat: int, plan: Any) -> None:
        self.require_battle()
        self._set(seat, plan=plan)
        self.used_on_page = self.scoring.played_on_page = True
        self._report(events.Planned(seat))

    def pencil(self, seat: int, squares: frozenset[Square]) -> None:
        self.require_battle()
        self._set(seat, pencilled=squares)
        self._report(events.Planned(seat))

    def play(self, seat: int, move: Any, mover: Mover) -> None:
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
            self._report(events.NewPosition())
        self._report(events.Moved(seat))
        self._report_ending()

    def resign(self, seat: int) -> None:
        self.require_battle()
        self.game.resign(seat)
        self._report(events.NewPosition())
        self._report_ending()

    def run_clock(self, running: bool, now: float) -> None:
        if self.clock and self.clock.running != running:
            self.clock = self.clock.started(now) if running else self.clock.stopped(now)
            self._report(events.Adjusted())

    def notice_outside_moves(self) -> None:
        """`widget.game` is in reach of Python, so it may have been played on directly."""
        if self._account_for_moves(Mover(By.CODE)):
            self._report(events.Adjusted())
        if self.game.over and not self._ended:
            self.void(Unpaid.FROM_CODE)
            self._report_ending()

    # Choices

    def rename(self, seat: int, name: str) -> None:
        self._set(seat, name=name)
        self._report(events.Renamed(seat))

    def seat_bot(self, seat: int, level: str | None) -> None:
        """With None, the seat is a person's again."""
        self._set(seat, level=level)
        self.clock = self._full_clock()
        self._report(events.Adjusted())

    def set_help(self, seat: int, help: Help) -> None:
        if help.any and not self.help_allowed:
            raise SeaBattleError("Help is off unless the host allows it for everyone.")
        self._set(seat, help=help)
        self._report(events.Adjusted())

    def note_help(self, seat: int) -> None:
        """This seat has had help that is not one of its switches."""
        if self.phase == "battle":
            self.scoring.helped[seat] = True
            self._report(events.Adjusted())

    def allow_help(self, allowed: bool) -> None:
        self.help_allowed = allowed
        if not allowed:
            self.seats = tuple(replace(seat, help=Help()) for seat in self.seats)
        self._report(events.Adjusted())

    def pay_under_any_rules(self) -> None:
        self.any_rules_pay = True

    def void(self, reason: Unpaid) -> None:
        self.scoring.void(reason)

    # What became of a write

    def note_stored(self) -> None:
        self.revision, self.write_failed = self.revision + 1, False

    def note_write_failed(self) -> None:
        self.write_failed = True

    def note_played_elsewhere(self) -> None:
        self.kept, self.write_failed = False, False
        self.void(Unpaid.PLAYED_ELSEWHERE)

    def _set(self, number: int, **changes: Any) -> None:
        self.seats = tuple(replace(self.seats[n], **changes) if n == number else self.seats[n] for n in SEATS)

    def _report(self, event: events.Event) -> None:
        """Also notes the level and the help in use, which decide the points."""
        if self.phase == "battle":
            self.scoring.face(self.level or FRIEND)
            for number in SEATS:
                self.scoring.helped[number] |= self.seats[number].help.any
        self._events.append(event)

    def _report_ending(self) -> None:
        if self.game.over:
            self._ended = True
            self._report(events.Ended())

    def _account_for_moves(self, mover: Mover) -> bool:
        """Give this mover each move that has none. Returns whether there was any."""
        missing = [self.game.moves_made(number) - len(self.seats[number].movers) for number in SEATS]
        for number in SEATS:
            if missing[number]:
                self._set(number, movers=self.seats[number].movers + (mover,) * missing[number])
        if any(missing) and mover.by is By.CODE:
            self.void(Unpaid.FROM_CODE)
        return any(missing)

    def _full_clock(self) -> Clock | None:
        seconds = self.kind.seconds_a_move
        return Clock(seconds) if seconds and not self.level else None

    def _bot_name(self, seat: Seat) -> str:
        levels = [mover.level_name for mover in seat.movers if mover.by is By.BOT]
        known = dict.fromkeys(levels or self.scoring.faced or ["computer"])
        return listed(name.capitalize() for name in known)
