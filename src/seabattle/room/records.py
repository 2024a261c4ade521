"""All that a room keeps, and keeping it."""

import sqlite3
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Literal

import msgspec

from seabattle.play.names import name_key
from seabattle.play.screens.locking import locked
from seabattle.play.screens.scheduler import Action, Scheduler
from seabattle.store import rooms
from seabattle.store.home import StoreError
from seabattle.store.writer import write_soon


def now() -> str:
    return datetime.now().isoformat(timespec="seconds")


class Part(msgspec.Struct, tag=True):
    @property
    def key(self) -> str:
        return type(self).__name__


class Settings(Part):
    token: str
    port: int | None = None
    network: bool = False
    """Chosen on the desk, so it holds whatever the cell says."""
    host: str | None = None
    locked: bool = False
    help_allowed: bool = False


class Student(Part):
    number: int
    name: str
    browser: str
    """A hash of the secret by which their browser is known."""
    removed: bool = False
    readmitted: bool = False
    """The next browser to give this name becomes theirs."""

    @property
    def key(self) -> str:
        return f"student {self.number}"

    @property
    def public_name(self) -> str:
        """A student may have been removed because of their name."""
        return "A removed student" if self.removed else self.name


class Task(Part):
    """What one activity sets the class."""

    number: int
    kind: Literal["ask", "hunt", "hide", "pair"]
    subject: str
    """A shared position, or a saved game with no moves. Either one holds the rules."""
    square: str | None = None
    hider: int | None = None
    """The student whose fleet is hunted."""
    revealed: bool = False

    @property
    def key(self) -> str:
        return f"task {self.number}"


class Entry(Part):
    """One student's answer, hunt, fleet or game in one task."""

    task: int
    student: int
    answer: str
    score: float | None = None
    done: bool = True
    opponent: int | None = None
    points: int = 0
    when: str = msgspec.field(default_factory=now)

    @property
    def key(self) -> str:
        return f"entry {self.task} {self.student}"


class KeptGame(Part):
    task: int
    students: tuple[int, int | None]
    """By seat. None is the computer."""
    record: str
    match: str
    started: bool

    @property
    def key(self) -> str:
        return game_key(self.task, self.students[0])


def game_key(task: int, first_student: int) -> str:
    return f"game {task} {first_student}"


_DECODER = msgspec.json.Decoder(Settings | Student | Task | Entry | KeptGame)


class Records:
    """Read from the store, which may refuse. Change them under the lock, and `keep` what has changed."""

    def __init__(self, name: str, scheduler: Scheduler, new_token: str) -> None:
        self.name, self.key, self.scheduler = name, name_key(name), scheduler
        self.on_change: Action = lambda: None
        self.failure: StoreError | None = None
        """Why the latest write failed, if it did."""
        try:
            parts = list(map(_DECODER.decode, rooms.read_parts(self.key).values()))
        except msgspec.DecodeError as error:
            raise StoreError(f"The room {name} is damaged, and has been left as it is: {error}.") from None
        self.settings = next((part for part in parts if isinstance(part, Settings)), Settings(new_token))
        self.students = {part.number: part for part in parts if isinstance(part, Student)}
        self.tasks = [part for part in parts if isinstance(part, Task)]
        self._entries: dict[int, dict[int, Entry]] = {}
        for entry in (part for part in parts if isinstance(part, Entry)):
            self._entries.setdefault(entry.task, {})[entry.student] = entry
        self.games = [part for part in parts if isinstance(part, KeptGame) and part.task == len(self.tasks)]
        """Those of the latest task, as they were when the room was opened."""

    @property
    def admitted(self) -> list[Student]:
        return [student for student in self.students.values() if not student.removed]

    def entries(self, task: Task) -> list[Entry]:
        """Those of removed students are left out."""
        found = self._entries.get(task.number, {}).values()
        return [entry for entry in found if not self.students[entry.student].removed]

    def entry(self, task: Task, student: Student) -> Entry | None:
        return self._entries.get(task.number, {}).get(student.number)

    def enter(self, entry: Entry) -> None:
        self._entries.setdefault(entry.task, {})[entry.student] = entry
        self.keep(entry)

    def keep(self, part: Part) -> None:
        self.keep_later(part.key, lambda: part)

    def keep_later(self, key: str, part: Callable[[], Part]) -> None:
        """`part()` is called under the lock when the write is due, so several changes cost one call."""
        write_soon(self.scheduler, (self.key, key), partial(self._write, key, part), self._report)
        self.on_change()

    def _write(self, key: str, part: Callable[[], Part], store: sqlite3.Connection) -> None:
        with locked():
            data = msgspec.json.encode(part()).decode()
        rooms.write_part(store, self.key, key, data)

    def _report(self, failure: StoreError | None) -> None:
        if str(failure) != str(self.failure):
            with locked():
                self.failure = failure
                self.on_change()
