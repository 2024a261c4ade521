"""Who is in a room: each browser, and the student that it belongs to."""

import re
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from unicodedata import category
from uuid import uuid4

from seabattle.link.remote import DISPLACED, TRY_AGAIN, Remote
from seabattle.play.match import checked_name, name_key
from seabattle.room.records import Records, Student, new_student_number
from seabattle.screens.screen import Screen
from seabattle.screens.wire import Snapshot
from seabattle.sea.errors import SeaBattleError

MOST_STUDENTS = 250
_SHORTEST_SECRET = 16
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Fillers, selectors and empty symbols. They draw nothing, though Unicode's category for that is Cf."""


class Member(Remote):
    """One browser. It is on its `home` screen whenever it is not in a game."""

    home: Screen

    def __init__(self, records: Records, browser: str, student: Student | None) -> None:
        super().__init__(0, student.name if student else "")
        self._records, self.browser, self.student = records, browser, student
        self.place: Screen | None = None

    def snapshot(self) -> Snapshot:
        shown, other_room = super().snapshot(), self._records.replaced_by
        if other_room and shown.phase not in ("setup", "battle"):
            shown.status = f"Your teacher has opened another room, {other_room}. Scan its code to join it."
        return shown

    def move_to(self, screen: Screen, seat: int = 0) -> None:
        left, self.place = self.place, screen
        if left is not screen and left and self in left.connections:
            left.disconnect(self)
            left.run_and_publish()
        if left is not screen:
            self.seat = seat
            screen.change(partial(screen.connect, self))
        else:
            screen.run_and_publish()


class Roll:
    """Use it within a step. `set_up_member` gives each new member its home screen."""

    def __init__(self, records: Records, set_up_member: Callable[[Member], None]) -> None:
        self._records, self._set_up_member = records, set_up_member
        self._members: dict[str, Member] = {}
        for student in records.students.values():
            self._add(student.browser, student)

    @property
    def members(self) -> list[Member]:
        return list(self._members.values())

    @property
    def present(self) -> list[Student]:
        return [student for student in self._records.admitted if self.member_of(student).present]

    def member_of(self, student: Student) -> Member:
        return self._members[student.browser]

    def student(self, number: int) -> Student:
        if number not in self._records.students:
            raise SeaBattleError("There is no such student in this room.")
        return self._records.students[number]

    def find(self, secret: str) -> Member:
        """A browser with no proper secret is never known again."""
        browser = sha256(secret.encode()).hexdigest() if len(secret) >= _SHORTEST_SECRET else uuid4().hex
        return self._members.get(browser) or self._add(browser, None)

    def forget_visitor(self, member: Member) -> None:
        """One that has left without giving a name."""
        if not member.student and not member.present and self._members.get(member.browser) is member:
            del self._members[member.browser]
            member.hang_up(TRY_AGAIN)
            member.home.close()

    def join(self, member: Member, given: object) -> None:
        if member.student:
            raise SeaBattleError("You have joined already. Your teacher can change your name.")
        name, records = _checked(given), self._records
        if (student := self._named(name)) and not student.readmitted:
            raise SeaBattleError(
                f"{student.name} is in this room already. Choose another name or, if that is you on another "
                "device, ask your teacher to readmit you."
            )
        if student:
            self._displace(self.member_of(student))
            student.browser, student.readmitted = member.browser, False
        elif records.settings.locked:
            raise SeaBattleError("The room is locked. Ask your teacher to let you in.")
        else:
            self._require_space()
            student = Student(new_student_number(), name, member.browser)
            records.students[student.number] = student
        member.student, member.name = student, student.name
        records.keep(student)

    def rename(self, student: Student, given: object) -> None:
        name = _checked(given)
        if (other := self._named(name)) and other is not student:
            raise SeaBattleError(f"{other.name} is in this room already. Choose another name.")
        student.name = self.member_of(student).name = name
        self._records.keep(student)

    def remove(self, student: Student) -> None:
        student.removed, student.readmitted = True, False
        self._records.keep(student)

    def readmit(self, student: Student) -> None:
        """They may come back. If they are not connected, that may be from another browser."""
        if student.removed:
            self._require_space()
        student.removed, student.readmitted = False, not self.member_of(student).present
        self._records.keep(student)

    def note_return(self, student: Student) -> None:
        """Their own browser is back, so their name is no longer free for another."""
        if student.readmitted:
            student.readmitted = False
            self._records.keep(student)

    def _add(self, browser: str, student: Student | None) -> Member:
        member = self._members[browser] = Member(self._records, browser, student)
        self._set_up_member(member)
        return member

    def _named(self, name: str) -> Student | None:
        seen = _seen(name)
        return next((each for each in self._records.students.values() if _seen(each.name) == seen), None)

    def _require_space(self) -> None:
        if len(self._records.admitted) >= MOST_STUDENTS:
            raise SeaBattleError(f"The room is full: it holds {MOST_STUDENTS} students.")

    def _displace(self, old: Member) -> None:
        old.hang_up(DISPLACED)
        old.student = None
        old.move_to(old.home)
        self.forget_visitor(old)


def _seen(name: str) -> str:
    """Two names look alike if they differ only in case, or by characters that do not show."""
    visible = (each for each in _BLANK.sub("", name_key(name)) if category(each) != "Cf")
    return " ".join("".join(visible).split())


def _checked(given: object) -> str:
    seen = _seen(name := checked_name(given))
    if seen in ("computer", "the computer") or not any(category(each)[0] in "LNPS" for each in seen):
        raise SeaBattleError("Your classmates would not know you by that. Give your own name.")
    return name
