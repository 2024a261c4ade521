"""What hunts and pairs share: a session for each game, kept after every change."""

from abc import abstractmethod
from functools import partial
from typing import Any

from seabattle.games import kind_of_game
from seabattle.play import events
from seabattle.play.building import new_session
from seabattle.play.dealer import Preferences
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.play.wire import SetName
from seabattle.room.activity import Activity, Place
from seabattle.room.records import KeptGame, Records, Student, Task, game_key
from seabattle.sea.errors import SeaBattleError
from seabattle.store.matches import read_match, write_match
from seabattle.store.saved_games import from_json, to_json

Players = tuple[int, int | None]
"""The student in each seat, or None for the computer."""
COMPUTER_LEVEL = "medium"


class Playing(Activity):
    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.sample = from_json(task.subject)
        self.rules = self.sample.rules
        self.sessions: dict[Players, Session[Any]] = {}
        self._places: dict[int, Place] = {}
        for kept in records.games:
            if kept.task == task.number:
                self.add(kept.students, self._restored(kept))

    @abstractmethod
    def hear(self, players: Players, session: Session[Any], event: events.Event) -> None: ...

    def add(self, players: Players, session: Session[Any]) -> None:
        """Unless one of them has been given a game while this one was being dealt."""
        with session.change():
            if any(student in self._places for student in players):
                return
            self.sessions[players] = session
            self._places |= {student: (session, seat) for seat, student in enumerate(players) if student}
            session.on(SetName, _refuse_name)
            session.subscribe(partial(self._hear, players, session))
            session.match.allow_help(self.records.settings.help_allowed)

    def drop(self, players: Players) -> Session[Any]:
        """Close their game, so that they can be given another."""
        self._places = {student: place for student, place in self._places.items() if student not in players}
        _close(session := self.sessions.pop(players))
        return session

    def place_of(self, student: Student) -> Place | None:
        return self._places.get(student.number)

    def has_game(self, student: Student) -> bool:
        return student.number in self._places

    @property
    def unfinished(self) -> int:
        return 0 if self.task.revealed else sum(not each.match.game.over for each in self.sessions.values())

    @property
    def has_unseen_answers(self) -> bool:
        return False

    def allow_help(self) -> None:
        for session in self.sessions.values():
            session.run_and_publish(partial(session.match.allow_help, self.records.settings.help_allowed))

    def close(self) -> None:
        for session in self.sessions.values():
            _close(session)

    def _hear(self, players: Players, session: Session[Any], event: events.Event) -> None:
        self.hear(players, session, event)
        if isinstance(event, events.Settled):
            self.records.keep_later(
                game_key(self.task.number, players[0]), partial(self._kept, players, session)
            )

    def _kept(self, players: Players, session: Session[Any]) -> KeptGame:
        match, now = session.match, self.records.scheduler.now()
        return KeptGame(
            self.task.number, players, to_json(match.game), write_match(match, now), match.started
        )

    def _restored(self, kept: KeptGame) -> Session[Any]:
        game = from_json(kept.record)
        kind, names = kind_of_game(game), [self.name_of(each) if each else "" for each in kept.students]
        preferences = Preferences(game.rules, [Seat(), Seat(level=COMPUTER_LEVEL)])
        session, _ = new_session(kind, preferences, self.records.scheduler, game=game)
        with session.change():
            session.open(read_match(kept.match, kind, game, names, started=kept.started))
        return session


def _close(session: Session[Any]) -> None:
    """Its students stay in the room."""
    for guest in session.guests:
        session.disconnect(guest)
    session.close()


def _refuse_name(*_: object) -> None:
    raise SeaBattleError("Only your teacher can change your name.")
