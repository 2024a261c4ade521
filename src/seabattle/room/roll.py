"""Who is in a room: each browser, and the student that it belongs to."""

import re
import secrets
from abc import abstractmethod
from functools import partial
from hashlib import sha256
from unicodedata import category
from uuid import uuid4

from seabattle.link.remote import DISPLACED, TRY_AGAIN, Remote
from seabattle.play.match import checked_name, name_key
from seabattle.play.wire import SetName
from seabattle.room.records import Records, Student
from seabattle.screens.dispatcher import dispatched
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Snapshot
from seabattle.sea.errors import SeaBattleError

MOST_STUDENTS = 250
_SHORTEST_SECRET = 16
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Fillers, selectors and empty symbols. They draw nothing, though Unicode's category for that is Cf."""


class Member(Remote):
    """One browser. It is connected to the roll whenever it is not in a game."""

    def __init__(self, roll: "Roll", browser: str, student: Student | None) -> None:
        super().__init__(0, student.name if student else "")
        self._roll, self.browser, self.student = roll, browser, student
        roll.connect(self)

    def snapshot(self) -> Snapshot:
        shown, other_room = super().snapshot(), self._roll.replaced_by
        if other_room and shown.phase not in ("setup", "battle"):
            shown.status = f"Your teacher has opened another room, {other_room}. Scan its code to join it."
        return shown

    def presence_changed(self) -> None:
        super().presence_changed()
        self._roll.note_presence(self)

    def move_to(self, screen: Screen, seat: int) -> None:
        if self.screen is not screen:
            self.leave()
            self.seat = seat
            screen.change(partial(screen.connect, self))
        self.on_publish()

    def leave(self) -> None:
        if left := self.screen:
            left.disconnect(self)
            left.run_and_publish()


class Roll(Screen):
    """The part of a classroom that knows its students. Use it within a step."""

    def __init__(self, records: Records) -> None:
        super().__init__(records.scheduler)
        self.records = records
        self.replaced_by: str | None = None
        """The room that this room's cell opens now, if the name in the cell has changed."""
        self.members = {each.browser: Member(self, each.browser, each) for each in records.students.values()}

    @abstractmethod
    def seat(self, student: Student) -> None:
        """They have arrived, or the teacher has changed something about them."""

    def settle(self) -> list[Connection]:
        """One student's tap is nobody else's business, so each change publishes to those whom it concerns."""
        return []

    def is_present(self, student: Student) -> bool:
        return self.members[student.browser].present

    @dispatched
    def present(self) -> list[Student]:
        return list(filter(self.is_present, self.records.admitted))

    @dispatched
    def say_replaced_by(self, other_room: str | None) -> None:
        """Students are told, and not led there, since the other room may be another class's."""
        self.replaced_by = other_room
        for member in self.members.values():
            member.on_publish()

    @dispatched
    def admit(self, secret: str) -> Member:
        """A browser with no proper secret is never known again."""
        browser = sha256(secret.encode()).hexdigest() if len(secret) >= _SHORTEST_SECRET else uuid4().hex
        if browser not in self.members:
            self.members[browser] = Member(self, browser, None)
        return self.members[browser]

    def note_presence(self, member: Member) -> None:
        student = member.student
        if student and member.present:
            student.readmitted = False  # Their own browser is back, so their name is not free for another.
            self._keep(student)
        elif student:
            self.records.tell_watchers()
        elif not member.present:
            self._forget(member, TRY_AGAIN)

    @on(SetName)
    def join(self, member: Member, command: SetName) -> None:
        if member.student:
            raise SeaBattleError("You have joined already. Your teacher can change your name.")
        name, records = _checked(command.value), self.records
        if (student := self._named(name)) and not student.readmitted:
            raise SeaBattleError(
                f"{student.name} is in this room already. Choose another name or, if that is you on another "
                "device, ask your teacher to readmit you."
            )
        if student:
            self._forget(self.members[student.browser], DISPLACED)
            student.browser, student.readmitted = member.browser, False
        elif records.settings.locked:
            raise SeaBattleError("The room is locked. Ask your teacher to let you in.")
        else:
            self._require_space()
            # Random, so that it is never a second one's, even if the first was not stored. It fits a page.
            student = Student(1 + secrets.randbits(52), name, member.browser)
            records.students[student.number] = student
        member.student, member.name = student, student.name
        self._keep(student)

    def rename(self, student: Student, given: object) -> None:
        name = _checked(given)
        if (other := self._named(name)) and other is not student:
            raise SeaBattleError(f"{other.name} is in this room already. Choose another name.")
        student.name = self.members[student.browser].name = name
        self._keep(student)

    def remove(self, student: Student) -> None:
        student.removed, student.readmitted = True, False
        self._keep(student)

    def readmit(self, student: Student) -> None:
        """They may come back. If they are not connected, that may be from another browser."""
        if student.removed:
            self._require_space()
        student.removed, student.readmitted = False, not self.is_present(student)
        self._keep(student)

    def _keep(self, student: Student) -> None:
        self.records.keep(student)
        self.seat(student)

    def _named(self, name: str) -> Student | None:
        seen = _seen(name)
        return next((each for each in self.records.students.values() if _seen(each.name) == seen), None)

    def _require_space(self) -> None:
        if len(self.records.admitted) >= MOST_STUDENTS:
            raise SeaBattleError(f"The room is full: it holds {MOST_STUDENTS} students.")

    def _forget(self, member: Member, why: int) -> None:
        del self.members[member.browser]
        member.hang_up(why)
        member.leave()


def _seen(name: str) -> str:
    """Two names look alike if they differ only in case, or by characters that do not show."""
    visible = (each for each in _BLANK.sub("", name_key(name)) if category(each) != "Cf")
    return " ".join("".join(visible).split())


def _checked(given: object) -> str:
    seen = _seen(name := checked_name(given))
    if seen in ("computer", "the computer") or not any(category(each)[0] in "LNPS" for each in seen):
        raise SeaBattleError("Your classmates would not know you by that. Give your own name.")
    return name
