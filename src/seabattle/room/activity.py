"""One thing that the whole class does, and what the activities with games share."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial
from typing import Any

from seabattle.games import kind_of_game
from seabattle.play.match import Match
from seabattle.play.session import Session, Settled
from seabattle.room.records import KeptGame, Records, Student, Task
from seabattle.room.wire import Exhibit
from seabattle.screens.background import Background
from seabattle.screens.screen import Event, Screen
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.store.saved_games import from_json, read_match, to_json, write_match

Players = tuple[int, int | None]
"""The student in each seat, or None for the computer."""
AnySession = Session[Any]
AnyMatch = Match[Any]


class Activity(ABC):
    """Making one reads its task, and may be slow. Its methods run within a step, unless they are slow."""

    rules: BoardRules

    def __init__(self, records: Records, task: Task) -> None:
        self.records, self.task = records, task
        self.sessions: dict[Players, AnySession] = {}
        """Its games, if it has any."""
        self.places: dict[int, tuple[AnySession, int]] = {}
        """By student: their game, and their seat in it."""

    @abstractmethod
    def exhibit(self, background: Background, present: list[Student]) -> Exhibit:
        """For the projector, so with no fleet afloat and, until it is revealed, no answer."""

    @abstractmethod
    def scene(self, student: Student) -> Snapshot | str:
        """What a student sees outside a game, or words to show while they wait."""

    def newcomers(self, students: list[Student]) -> list[Student]:
        """Those of them who need a `welcome` before they can take part."""
        return []

    def deal(self, newcomers: int) -> list[Layout]:
        """The random fleets that it takes to welcome so many. This is slow."""
        return []

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:  # noqa: B027
        """Give each of them a game or a fleet."""

    def place_of(self, student: Student) -> tuple[AnySession, int] | None:
        return self.places.get(student.number)

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        """A command from a student who is not in a game. One that shuffles comes with its new `fleet`."""
        raise SeaBattleError("That is over. Look at the screen for what is happening now.")

    def screen_of(self, student: Student) -> Screen:
        """Their game, for the projector. This is slow."""
        raise SeaBattleError(f"{student.name} has no game to show.")

    @property
    def matches(self) -> dict[Players, AnyMatch]:
        """Less those whose students have all been removed."""
        return {
            players: session.match
            for players, session in self.sessions.items()
            if any(each and not self.records.student(each).removed for each in players)
        }

    @property
    def unfinished(self) -> int:
        """How many hunts or games would be cut short by another activity."""
        return 0 if self.task.revealed else sum(not match.game.over for match in self.matches.values())

    @property
    def under_way(self) -> bool:
        return not self.task.revealed

    def taking_part(self, present: list[Student]) -> int:
        """How many are here, or were here to answer."""
        answered = {entry.student for entry in self.records.entries(self.task)}
        return len(answered | {student.number for student in present})

    def reveal(self) -> None:
        self.task.revealed = True
        self.records.keep(self.task)

    def drop(self, players: Players) -> AnyMatch:
        """Close their game. They stay in the room."""
        session = self.sessions.pop(players)
        for student in filter(None, players):
            del self.places[student]
        for guest in session.guests:
            session.disconnect(guest)
        session.close()
        return session.match

    def close(self) -> None:
        for players in list(self.sessions):
            self.drop(players)


class Playing(Activity):
    """Each student is in an ordinary session, whose match is kept after every change."""

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.sample = from_json(task.subject)
        self.rules, self.kind = self.sample.rules, kind_of_game(self.sample)
        for kept in records.games(task):
            names = list(map(records.name_of, kept.students))
            match = read_match(kept.match, self.kind, from_json(kept.record), names, started=kept.started)
            # A seat keeps its student's name while the computer stands in.
            match.seats = tuple(
                replace(seat, name=name, ready=ready)
                for seat, name, ready in zip(match.seats, names, kept.ready, strict=True)
            )
            self.add(kept.students, match)

    @abstractmethod
    def session_of(self, players: Players, match: AnyMatch) -> AnySession:
        """A new session, which enters its results as they come."""

    def newcomers(self, students: list[Student]) -> list[Student]:
        return [] if self.task.revealed else [each for each in students if each.number not in self.places]

    def add(self, players: Players, match: AnyMatch) -> None:
        def kept() -> KeptGame:
            record, ready = to_json(match.game), tuple(seat.ready for seat in match.seats)
            rest = write_match(match, session.scheduler.now())
            return KeptGame(self.task.number, players, record, rest, match.started, ready)

        def keep(event: Event) -> None:
            if isinstance(event, Settled):
                self.records.keep_later(f"game {self.task.number} {players[0]}", kept)

        session = self.sessions[players] = self.session_of(players, match)
        self.places |= {student: (session, seat) for seat, student in enumerate(players) if student}
        session.in_a_room = True
        session.subscribe(keep)
        session.change(partial(match.allow_help, self.records.settings.help_allowed))
