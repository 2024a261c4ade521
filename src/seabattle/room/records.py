"""All that a room keeps, and keeping it."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Literal

import msgspec

from seabattle.screens.dispatcher import dispatched
from seabattle.screens.scheduler import Action, Scheduler
from seabattle.store import rooms
from seabattle.store.database import StoreError, write_soon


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
    """The students were given the local network's link. This alone never opens the room to the network."""
    host: str | None = None
    locked: bool = False
    help_allowed: bool = False


def new_student_number() -> int:
    """Random, so that it is never a second student's, even if the first was not stored. It fits a page."""
    return 1 + secrets.randbits(52)


class Student(Part):
    number: int
    """Their one lasting ID."""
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
    """A shared position or a saved game with no moves, which holds the rules. A question may have none."""
    square: str | None = None
    hider: int | None = None
    """The student whose fleet is hunted."""
    revealed: bool = False
    text: str = ""
    choices: tuple[str, ...] = ()
    answer: str = ""
    """The teacher's own: one of the choices, or a number."""
    worked_answer: str = ""
    """That of a question about the odds, kept since it is slow to work out."""

    @property
    def key(self) -> str:
        return f"task {self.number}"

    @property
    def content(self) -> tuple[object, ...]:
        """The same for two tasks that set the same thing."""
        return self.kind, self.subject, self.square, self.text, self.choices, self.answer

    @property
    def wording(self) -> str:
        """The question as students read it."""
        if self.text or self.kind != "ask":
            return self.text
        if self.square:
            return f"What is the probability that a shot at {self.square} hits?"
        return "Which shot is likeliest to hit? Tap it."


class Quiz(Part):
    """The questions that the teacher has prepared."""

    questions: list[Task] = []
    first_task: int = 0
    """A question has been asked once a task of this number or a later one has set it."""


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
    ready: tuple[bool, ...] = (False, False)
    """By seat: whether they have pressed Start battle, and are waiting for their partner."""

    @property
    def key(self) -> str:
        return game_key(self.task, self.students[0])


def game_key(task: int, first_student: int) -> str:
    return f"game {task} {first_student}"


_DECODER = msgspec.json.Decoder(Settings | Quiz | Student | Task | Entry | KeptGame)


def _students_in(parts: list[Part]) -> dict[int, Student]:
    """One whose work is stored but whose name has been lost counts as removed, so the room still opens."""
    students = {part.number: part for part in parts if isinstance(part, Student)}
    mentioned: list[int | None] = []
    for part in parts:
        match part:
            case Entry():
                mentioned += part.student, part.opponent
            case KeptGame():
                mentioned += part.students
            case Task():
                mentioned.append(part.hider)
    for number in filter(None, mentioned):
        if number not in students:
            students[number] = Student(number, f"Unknown {number}", f"no browser {number}", removed=True)
    return students


class Records:
    """Read from the store, which may refuse. Change them within a step, and `keep` what has changed.

    No other kernel can open the room until `close`.
    """

    def __init__(self, name: str, scheduler: Scheduler, new_token: str) -> None:
        self.name, self.scheduler = name, scheduler
        self.on_change: Action = lambda: None
        self.replaced_by: str | None = None
        """The room that this room's cell opens now, if the name in the cell has changed. It is not stored."""
        self._stored = rooms.hold(name)
        self._changed: dict[str, Callable[[], Part]] = {}
        self.failure = self._stored.cannot_write
        """Why the latest write failed, if it did."""
        self._keeping = not self.failure
        try:
            parts = list(map(_DECODER.decode, self._stored.parts.values()))
        except msgspec.DecodeError as error:
            self._stored.close()
            raise StoreError(f"The room {name} is damaged, and has been left as it is: {error}.") from None
        self.settings = next((part for part in parts if isinstance(part, Settings)), Settings(new_token))
        self.quiz = next((part for part in parts if isinstance(part, Quiz)), Quiz())
        self.students = _students_in(parts)
        self.tasks = [part for part in parts if isinstance(part, Task)]
        self._entries: dict[int, dict[int, Entry]] = {}
        for entry in (part for part in parts if isinstance(part, Entry)):
            self._entries.setdefault(entry.task, {})[entry.student] = entry
        games = [part for part in parts if isinstance(part, KeptGame)]
        self._last_used = max([*self._entries, *(game.task for game in games)], default=0)
        self.games = [game for game in games if game.task == self.next_task_number - 1]
        """Those of the latest task, as they were when the room was opened."""

    @property
    def next_task_number(self) -> int:
        """It is past any stored answer or game too, in case the task of one has been lost."""
        return 1 + max([self._last_used, *(task.number for task in self.tasks)])

    @property
    def admitted(self) -> list[Student]:
        return [student for student in self.students.values() if not student.removed]

    @property
    def questions_left(self) -> list[Task]:
        """Those that are prepared and have yet to be asked."""
        asked = Counter(task.content for task in self.tasks if task.number >= self.quiz.first_task)
        left = []
        for question in self.quiz.questions:  # A question may be in the list twice.
            asked[question.content] -= 1
            if asked[question.content] < 0:
                left.append(question)
        return left

    def is_open(self, task: Task) -> bool:
        """Whether the class can still take part in it."""
        return not task.revealed and task is self.tasks[-1]

    def entries(self, task: Task, *, with_removed: bool = False) -> list[Entry]:
        found = list(self._entries.get(task.number, {}).values())
        return [entry for entry in found if with_removed or not self.students[entry.student].removed]

    def entry(self, task: Task, student: Student) -> Entry | None:
        return self._entries.get(task.number, {}).get(student.number)

    def enter(self, entry: Entry) -> None:
        self._entries.setdefault(entry.task, {})[entry.student] = entry
        self.keep(entry)

    @dispatched
    def give_score(self, entry: Entry, score: float) -> None:
        entry.score = score
        if self._entries[entry.task][entry.student] is entry:
            self.keep(entry)

    def keep(self, part: Part) -> None:
        self.keep_later(part.key, lambda: part)

    def keep_later(self, key: str, part: Callable[[], Part]) -> None:
        """`part()` is called within a step when the write is due, so several changes cost one call."""
        if self._keeping:
            self._changed[key] = part
            write_soon(self.scheduler, self._stored, self._write, self._report)
        self.on_change()

    def close(self) -> None:
        """What has changed so far will still be written, and no later change will."""
        self._keeping = False
        self._hand_over_changes()
        self._stored.close()

    def _write(self, store: sqlite3.Connection) -> Action | None:
        self._hand_over_changes()
        return self._stored.write(store)

    @dispatched
    def _hand_over_changes(self) -> None:
        self._stored.update(
            {key: msgspec.json.encode(part()).decode() for key, part in self._changed.items()}
        )
        self._changed.clear()

    @dispatched
    def _report(self, failure: StoreError | None) -> None:
        if str(failure) != str(self.failure):
            self.failure = failure
            self.on_change()
