"""One thing that the whole class does, and what the activities with games share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from seabattle.games import kind_of_game
from seabattle.play.match import Match
from seabattle.play.session import Session, Settled
from seabattle.room.records import KeptGame, Records, Student, Task, game_key
from seabattle.room.wire import Exhibit
from seabattle.screens.background import Background
from seabattle.screens.screen import Event, Screen
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.store.matches import read_match, write_match
from seabattle.store.saved_games import from_json, to_json

SeatInGame = tuple[Session[Any], int]
"""A session, and a seat in it."""


class Activity(ABC):
    """Making one reads its task, and may be slow. Its methods run within a step, unless they are slow."""

    rules: BoardRules

    def __init__(self, records: Records, task: Task) -> None:
        self.records, self.task = records, task

    @abstractmethod
    def exhibit(self, background: Background, present: Sequence[Student]) -> Exhibit:
        """For the projector, so with no fleet afloat and, until it is revealed, no answer."""

    def deal(self, students: Sequence[Student]) -> list[Layout]:
        """The random fleets that these students still need. This is slow."""
        return []

    def begin(self, present: Sequence[Student], fleets: list[Layout]) -> None:  # noqa: B027
        """The task is new. `fleets` were dealt for those who are present."""

    def welcome(self, student: Student, fleets: list[Layout]) -> None:  # noqa: B027
        """A student has arrived, and `fleets` were dealt for them."""

    def place_of(self, student: Student) -> SeatInGame | None:
        """None if they are on their own screen."""
        return None

    def scene(self, student: Student, background: Background) -> Snapshot | str:
        """Their own screen, or words to show while they wait."""
        return "One moment…"

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        """A command from their own screen. One that shuffles comes with its new `fleet`."""
        raise SeaBattleError("That is over. Look at the screen for what is happening now.")

    def screen_of(self, student: Student) -> Screen:
        """Their game, for the projector. This is slow."""
        raise SeaBattleError(f"{student.name} has no game to show.")

    @property
    def unfinished(self) -> int:
        """How many hunts or games would be cut short by another activity."""
        return 0

    @property
    def has_unseen_answers(self) -> bool:
        """Whether another activity would end this one before its results are shown."""
        return not self.task.revealed and bool(self.records.entries(self.task))

    @property
    def under_way(self) -> bool:
        return not self.task.revealed

    def repeats(self, task: Task) -> bool:
        """Whether this activity sets the class what that task did."""
        return self.task.content == task.content

    def taking_part(self, present: Sequence[Student]) -> int:
        """How many are here, or were here to answer."""
        answered = {entry.student for entry in self.records.entries(self.task)}
        return len(answered | {student.number for student in present})

    def reveal(self) -> None:
        self.task.revealed = True
        self.records.keep(self.task)

    def allow_help(self) -> None:  # noqa: B027
        """The room's setting has changed."""

    def close(self) -> None:  # noqa: B027
        pass

    def name_of(self, student: int) -> str:
        return self.records.students[student].public_name

    def require_open(self) -> None:
        if not self.records.is_open(self.task):
            raise SeaBattleError("That came too late: the teacher has moved on.")


Players = tuple[int, int | None]
"""The student in each seat, or None for the computer."""
COMPUTER_LEVEL = "medium"


class Playing(Activity):
    dealt_at_random = True
    """Nobody chose the fleets of the task's game, so only its rules tell it from another."""

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.sample = from_json(task.subject)
        self.rules = self.sample.rules
        self.sessions: dict[Players, Session[Any]] = {}
        self._places: dict[int, SeatInGame] = {}
        for kept in records.games:
            if kept.task == task.number:
                self.add(kept.students, self._restored(kept))

    @abstractmethod
    def hear(self, players: Players, session: Session[Any], event: Event) -> None: ...

    @abstractmethod
    def session_of(self, match: Match[Any]) -> Session[Any]: ...

    def add(self, players: Players, match: Match[Any]) -> None:
        session = self.sessions[players] = self.session_of(match)
        self._places |= {student: (session, seat) for seat, student in enumerate(players) if student}
        session.in_a_room = True
        session.subscribe(partial(self._hear, players, session))
        session.change(partial(match.allow_help, self.records.settings.help_allowed))

    def drop(self, players: Players) -> Session[Any]:
        """Close their game, so that they can be given another."""
        self._places = {student: place for student, place in self._places.items() if student not in players}
        _close(session := self.sessions.pop(players))
        return session

    def place_of(self, student: Student) -> SeatInGame | None:
        return self._places.get(student.number)

    def has_game(self, student: Student) -> bool:
        return student.number in self._places

    @property
    def unfinished(self) -> int:
        return 0 if self.task.revealed else sum(not match.game.over for match in self.matches.values())

    @property
    def matches(self) -> dict[Players, Match[Any]]:
        """Less those whose students have all been removed."""
        return {
            players: session.match
            for players, session in self.sessions.items()
            if any(each and not self.records.students[each].removed for each in players)
        }

    def repeats(self, task: Task) -> bool:
        if self.dealt_at_random and task.kind == self.task.kind:
            return bool(from_json(task.subject).rules == self.rules)
        return super().repeats(task)

    @property
    def has_unseen_answers(self) -> bool:
        return False

    def allow_help(self) -> None:
        for session in self.sessions.values():
            session.run_and_publish(partial(session.match.allow_help, self.records.settings.help_allowed))

    def close(self) -> None:
        for session in self.sessions.values():
            _close(session)

    def _hear(self, players: Players, session: Session[Any], event: Event) -> None:
        self.hear(players, session, event)
        if isinstance(event, Settled):
            self.records.keep_later(
                game_key(self.task.number, players[0]), partial(self._kept, players, session)
            )

    def _kept(self, players: Players, session: Session[Any]) -> KeptGame:
        match, now = session.match, self.records.scheduler.now()
        record, ready = to_json(match.game), tuple(seat.ready for seat in match.seats)
        return KeptGame(self.task.number, players, record, write_match(match, now), match.started, ready)

    def _restored(self, kept: KeptGame) -> Match[Any]:
        game = from_json(kept.record)
        kind, names = kind_of_game(game), [self.name_of(each) if each else "" for each in kept.students]
        match = read_match(kept.match, kind, game, names, started=kept.started)
        # A seat keeps its student's name while the computer stands in.
        match.seats = tuple(
            replace(seat, name=name, ready=ready)
            for seat, name, ready in zip(match.seats, names, kept.ready, strict=True)
        )
        return match


def _close(session: Session[Any]) -> None:
    """Its students stay in the room."""
    for guest in session.guests:
        session.disconnect(guest)
    session.close()
