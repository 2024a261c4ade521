"""One thing that the whole class does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from seabattle.play.screens.background import Background
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command, Snapshot
from seabattle.play.session import Session
from seabattle.room.records import Records, Student, Task
from seabattle.room.wire import Exhibit
from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError

Place = tuple[Session[Any], int]
"""A session, and a seat in it."""


class Activity(ABC):
    """Making one reads its task, and may be slow. Its methods run under the lock, unless they say not."""

    rules: BoardRules

    def __init__(self, records: Records, task: Task) -> None:
        self.records, self.task = records, task

    @abstractmethod
    def exhibit(self, background: Background) -> Exhibit:
        """For the projector, so with no fleet afloat and, until it is revealed, no answer."""

    def begin(self, present: Sequence[Student]) -> None:  # noqa: B027
        """Outside the lock, and only when the task is new."""

    def prepare_for(self, student: Student) -> None:  # noqa: B027
        """Outside the lock: deal whatever a student who has arrived still needs."""

    def place_of(self, student: Student) -> Place | None:
        """None if they are on their own screen."""
        return None

    def scene(self, student: Student, background: Background) -> Snapshot | str:
        """Their own screen, or words to show while they wait."""
        return "One moment…"

    def carry_out(self, student: Student, command: Command) -> None:
        """A command from their own screen. This is called outside the lock."""
        raise SeaBattleError("That is over. Look at the screen for what is happening now.")

    def screen_of(self, student: Student) -> Screen:
        """Their game, for the projector. This is called outside the lock."""
        raise SeaBattleError(f"{student.name} has no game to show.")

    @property
    def unfinished(self) -> int:
        """How many hunts or games would be cut short by another activity."""
        return 0

    @property
    def has_unseen_answers(self) -> bool:
        """Whether another activity would end this one before its results are shown."""
        return not self.task.revealed and bool(self.records.entries(self.task))

    def reveal(self) -> None:
        self.task.revealed = True
        self.records.keep(self.task)

    def work_out_more(self) -> Student | None:
        """Outside the lock: work out one more result that is due, and return whose it is."""
        return None

    def allow_help(self) -> None:  # noqa: B027
        """The room's setting has changed."""

    def close(self) -> None:  # noqa: B027
        pass

    def name_of(self, student: int) -> str:
        return self.records.students[student].public_name

    def require_open(self) -> None:
        if self.task.revealed or self.task is not self.records.tasks[-1]:
            raise SeaBattleError("That came too late: the teacher has moved on.")
