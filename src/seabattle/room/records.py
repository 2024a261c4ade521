"""All that a room keeps, and keeping it. Each part is a row of JSON, so a change rewrites one small row."""

import secrets
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from seabattle.play.match import name_key
from seabattle.screens.background import Action, Scheduler
from seabattle.screens.dispatcher import dispatched
from seabattle.sea.errors import SeaBattleError
from seabattle.store import database
from seabattle.store.database import PATIENTLY, StoreError

_TOKEN_BYTES = 8
"""Short enough to type, and still too many to guess."""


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
    when: str = msgspec.field(default_factory=lambda: datetime.now().isoformat(timespec="seconds"))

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


_DECODER = msgspec.json.Decoder(Settings | Quiz | Student | Task | Entry | KeptGame)
Total = tuple[Student, float, int]
"""A student, the sum of their scores, and how many entries that is over."""


class Records:
    """A room's one writer. Change the records within a step, and `keep` what has changed.

    The operating system holds a file lock for them, which keeps other kernels out and ends if this one dies.
    """

    def __init__(self, name: str, scheduler: Scheduler) -> None:
        from filelock import FileLock, Timeout  # Not installed in a browser.

        self.name, self.scheduler = name, scheduler
        self._folder, self._key = database.home(), name_key(name)
        self.watchers: list[Action] = []
        """Each is called within a step, after any change."""
        self.failure: StoreError | None = None
        """Why the latest write failed, or why there is no file lock, without which nothing is written."""
        self._in_use = True
        self._changed: dict[str, Callable[[], Part]] = {}
        file = self._folder / "rooms" / f"{sha256(self._key.encode()).hexdigest()[:32]}.lock"
        self._file_lock = FileLock(file, thread_local=False)
        try:
            database.private_folder(self._folder, "rooms")
            self._file_lock.acquire(blocking=False)
        except Timeout:
            raise SeaBattleError(
                f"The room {name} is open in another notebook. Close it there, or shut that kernel down."
            ) from None
        except OSError as error:
            self.failure = StoreError(f"The data folder cannot be used: {error.strerror}.")
        try:
            self._read()
        except BaseException:
            self._file_lock.release()
            raise
        _held[self._folder, self._key] = self

    def _read(self) -> None:
        with database.reading(PATIENTLY) as store:
            query = "SELECT part, data FROM room_parts WHERE room = ? ORDER BY rowid"
            self._rows = self._writing = self._written = dict(store.execute(query, [self._key]))
        try:
            parts = list(map(_DECODER.decode, self._rows.values()))
        except msgspec.DecodeError as why:
            raise StoreError(f"The room {self.name} is damaged, and has been left as it is: {why}.") from None
        new_settings = Settings(secrets.token_hex(_TOKEN_BYTES))
        self.settings = next((part for part in parts if isinstance(part, Settings)), new_settings)
        self.quiz = next((part for part in parts if isinstance(part, Quiz)), Quiz())
        self.students = {part.number: part for part in parts if isinstance(part, Student)}
        self.tasks = [part for part in parts if isinstance(part, Task)]
        self._entries: dict[int, dict[int, Entry]] = defaultdict(dict)
        for entry in (part for part in parts if isinstance(part, Entry)):
            self._entries[entry.task][entry.student] = entry
        self._last_used = max((part.task for part in parts if isinstance(part, Entry | KeptGame)), default=0)

    # What the room holds

    def student(self, number: int) -> Student:
        """One whose work is stored but whose name is lost counts as removed, so the room still opens."""
        return self.students.get(number) or Student(number, f"Unknown {number}", "", removed=True)

    def name_of(self, number: int | None, computer: str = "") -> str:
        """As classmates see it. A student may have been removed because of their name."""
        if not number:
            return computer
        return "A removed student" if self.student(number).removed else self.students[number].name

    @property
    def admitted(self) -> list[Student]:
        return [student for student in self.students.values() if not student.removed]

    @property
    def next_task_number(self) -> int:
        """It is past any stored answer or game too, in case the task of one has been lost."""
        return 1 + max([self._last_used, *(task.number for task in self.tasks)])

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

    def tasks_of(self, kind: str) -> list[Task]:
        return [task for task in self.tasks if task.kind == kind]

    def is_open(self, task: Task) -> bool:
        """Whether the class can still take part in it."""
        return not task.revealed and task is self.tasks[-1]

    def entries(self, *tasks: Task, with_removed: bool = False) -> list[Entry]:
        found = [entry for task in tasks for entry in list(self._entries[task.number].values())]
        return [entry for entry in found if with_removed or not self.student(entry.student).removed]

    def entry(self, task: Task, student: Student) -> Entry | None:
        return self._entries[task.number].get(student.number)

    def games(self, task: Task) -> list[KeptGame]:
        rows = [data for key, data in self._rows.items() if key.startswith(f"game {task.number} ")]
        return list(map(_DECODER.decode, rows))

    def totals(self, students: Iterable[Student], entries: Iterable[Entry]) -> list[Total]:
        """The leader first. Students who tie stay in the order given."""
        scores = defaultdict(list)
        for entry in entries:
            scores[entry.student].append(entry.score or 0.0)
        rows = [(each, round(sum(scores[each.number]), 6), len(scores[each.number])) for each in students]
        return sorted(rows, key=lambda row: -row[1])

    # Keeping it

    def enter(self, entry: Entry) -> None:
        self._entries[entry.task][entry.student] = entry
        self.keep(entry)

    @dispatched
    def give_score(self, entry: Entry, score: float) -> None:
        entry.score = score
        if self._entries[entry.task][entry.student] is entry:
            self.keep(entry)

    @dispatched
    def keep(self, part: Part) -> None:
        self.keep_later(part.key, lambda: part)

    def keep_later(self, key: str, part: Callable[[], Part]) -> None:
        """`part()` is called within a step when the write is due, so several changes cost one call."""
        if self._in_use and self._file_lock.is_locked:
            self._changed[key] = part
            database.write_soon(self.scheduler, self, self._write, self._report)
        self.tell_watchers()

    @dispatched
    def tell_watchers(self) -> None:
        for tell in self.watchers:
            tell()

    @dispatched
    def _latest_rows(self) -> dict[str, str]:
        changed = {key: msgspec.json.encode(part()).decode() for key, part in self._changed.items()}
        # A new dict, since another thread may be writing the old one.
        self._rows, self._changed = self._rows | changed, {}
        return self._rows

    def _write(self, store: sqlite3.Connection) -> None:
        rows = self._writing = self._latest_rows()
        [count] = store.execute("SELECT count(*) FROM room_parts WHERE room = ?", [self._key]).fetchone()
        # Rows are missing if the file has been moved away, and then the new file needs the whole room.
        stored = self._written if count >= len(self._written) else {}
        if self._file_lock.is_locked:
            store.executemany(
                "INSERT INTO room_parts VALUES (?, ?, ?) "
                "ON CONFLICT (room, part) DO UPDATE SET data = excluded.data",
                [(self._key, part, data) for part, data in rows.items() if data != stored.get(part)],
            )

    @dispatched
    def _report(self, failure: StoreError | None) -> None:
        if not failure:
            self._written = self._writing
        if not self._in_use:
            self.close()
        if str(failure) != str(self.failure):
            self.failure = failure
            self.tell_watchers()

    @dispatched
    def close(self) -> None:
        """No later change will be written. Other kernels can open the room once the earlier ones are."""
        self._in_use = False
        all_written = self._latest_rows().items() <= self._written.items()
        if all_written and _held.get((self._folder, self._key)) is self:
            del _held[self._folder, self._key]
            self._file_lock.release()

    def delete(self) -> None:
        """The file is then rebuilt, since SQLite would leave the students' names in its unused pages."""
        if self.failure and not self._file_lock.is_locked:
            raise self.failure
        with database.transaction(writing=True, wait=PATIENTLY) as store:
            store.execute("DELETE FROM room_parts WHERE room = ?", [self._key])
            self._rows = self._written = {}
        database.compact()


_held: dict[tuple[Path, str], Records] = {}
"""Those of the rooms that this kernel has open, or has closed and has yet to finish writing."""


@dispatched
def reclaim(name: str) -> Records | None:
    """A closed room whose last changes are still unwritten comes back with them."""
    if records := _held.get((database.home(), name_key(name))):
        records._in_use = True
    return records
