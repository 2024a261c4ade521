"""A room in progress: its roll, its one activity, and putting each student where that is happening."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from seabattle.link.remote import CLOSED, TRY_AGAIN
from seabattle.play.screens.locking import after_unlock, locked
from seabattle.play.wire import SetName
from seabattle.room.activity import Activity
from seabattle.room.asking import Asking
from seabattle.room.hiding import Hiding
from seabattle.room.hunting import Hunting
from seabattle.room.pairs import Pairs
from seabattle.room.records import Records, Student, Task
from seabattle.room.roll import Member, Roll
from seabattle.room.student_screen import StudentScreen
from seabattle.sea.errors import SeaBattleError

ACTIVITIES: dict[str, Callable[[Records, Task], Activity]] = {
    "ask": Asking,
    "hunt": Hunting,
    "hide": Hiding,
    "pair": Pairs,
}


class Classroom:
    """Call its methods outside the lock, unless one says otherwise."""

    def __init__(self, records: Records) -> None:
        self.records, self.closed = records, False
        latest = _still_going(records)
        self.activity = ACTIVITIES[latest.kind](records, latest) if latest else None
        with locked():
            self.roll = Roll(records, self._furnish)
        self._place_everyone()
        self._work_out_results()

    def admit(self, secret: str) -> Member:
        with locked():
            return self.roll.find(secret)

    def begin(self, kind: Any, subject: str, **details: Any) -> None:
        """A task that is refused leaves the present activity as it is."""
        with locked():
            self._require_open()
            task = Task(self.records.next_task_number, kind, subject, **details)
            present = [each for each in self.records.admitted if self.roll.member_of(each).present]
        activity = ACTIVITIES[kind](self.records, task)
        with locked():
            if task.number != self.records.next_task_number:
                raise SeaBattleError("Another activity has just begun.")
            self.records.tasks.append(task)
            self.records.keep(task)
        activity.begin(present)
        with locked():
            old, self.activity = self.activity, activity
            for member in self.roll.members:
                member.home.tick += 1
        self._place_everyone()
        with locked():
            if old:
                old.close()
            self.records.on_change()

    def reveal(self) -> None:
        """This may be called under the lock."""
        with locked():
            self._require_open()
            if not self.activity or isinstance(self.activity, Pairs):
                raise SeaBattleError("There is nothing to reveal. Begin with a question, a hunt or hiding.")
            self.activity.reveal()
            for member in self.roll.members:
                self._move(member)
        self._work_out_results()

    def rename(self, student: Student, name: object) -> None:
        with locked():
            self.roll.rename(student, name)
        self._show_change(student)

    def remove(self, student: Student) -> None:
        with locked():
            self.roll.remove(student)
        self._show_change(student)

    def readmit(self, student: Student) -> None:
        with locked():
            self.roll.readmit(student)
        self._show_change(student)

    def allow_help(self, allowed: bool) -> None:
        """This may be called under the lock."""
        with locked():
            self.records.settings.help_allowed = allowed
            self.records.keep(self.records.settings)
            if self.activity:
                self.activity.allow_help()

    def place(self, member: Member) -> None:
        """Put them in whatever is happening now."""
        student, activity = member.student, self.activity
        if student and activity and member.present and not student.removed and not self.closed:
            activity.prepare_for(student)
        with locked():
            for each in self.roll.members:  # Someone's game may have made way for one with this student.
                if each is member or (each.place and each.place.closed):
                    self._move(each)

    def close(self, *, for_good: bool = False) -> None:
        with locked():
            self.closed = True
            for member in self.roll.members:
                member.hang_up(CLOSED if for_good else TRY_AGAIN)
                member.home.close()
            if self.activity:
                self.activity.close()

    def _require_open(self) -> None:
        if self.closed:
            raise SeaBattleError("This room is closed. Run its cell again to open it.")

    def _show_change(self, student: Student) -> None:
        self.place(self.roll.member_of(student))
        with locked():
            if place := self.activity and self.activity.place_of(student):
                session, seat = place
                session.run_and_publish(partial(session.match.rename, seat, student.public_name))

    def _place_everyone(self) -> None:
        for member in self.roll.members:
            self.place(member)

    def _move(self, member: Member) -> None:
        student, activity = member.student, self.activity
        if not member.home.closed:
            place = activity.place_of(student) if activity and student and not student.removed else None
            member.move_to(*place or (member.home, 0))

    def _furnish(self, member: Member) -> None:
        def join(_: object, command: SetName) -> None:
            self.roll.join(member, command.value)
            after_unlock(partial(self.place, member))

        def note_presence() -> None:
            self.roll.forget_visitor(member)
            if member.student and member.present:
                self.roll.note_return(member.student)
                after_unlock(partial(self.place, member))
            self.records.on_change()

        member.home = StudentScreen(self.records, member, lambda: self.activity)
        member.home.on(SetName, join)
        member.on_presence = note_presence
        member.move_to(member.home)

    def _work_out_results(self) -> None:
        """One at a time in the background, so that each student sees theirs as soon as it is known."""

        def work() -> None:
            while not self.closed and self.activity and (student := self.activity.work_out_more()):
                self.roll.member_of(student).home.run_and_publish()

        self.records.scheduler.submit(work)


def _still_going(records: Records) -> Task | None:
    """The latest task, unless it was finished before today. A new lesson then begins with joining."""
    if not records.tasks:
        return None
    entries = records.entries(task := records.tasks[-1])
    finished = task.revealed or (task.kind == "pair" and all(entry.done for entry in entries))
    latest = max((entry.when for entry in entries), default=None)
    return None if finished and latest and latest < date.today().isoformat() else task
