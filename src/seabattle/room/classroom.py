"""A room in progress: who is in it, its one activity, and putting each student where that is happening."""

import re
import secrets
from abc import abstractmethod
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from hashlib import sha256
from unicodedata import category
from uuid import uuid4

from msgspec.structs import replace

from seabattle.link.served import DISPLACED, TRY_AGAIN, Remote
from seabattle.play.match import checked_name, name_key
from seabattle.play.wire import Place, SetName, Shuffle, Start
from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.asking import asking
from seabattle.room.playing import Hiding, Hunting, Pairs, score_fleet, unscored
from seabattle.room.records import Entry, Quiz, Records, Student, Task
from seabattle.screens.background import LATER
from seabattle.screens.dispatcher import after_step, dispatch, dispatched
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.store.saved_games import from_json

MOST_STUDENTS = 250
_SHORTEST_SECRET = 16
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Fillers, selectors and empty symbols. They draw nothing, though Unicode's category for that is Cf."""
ACTIVITIES: dict[str, Callable[[Records, Task], Activity]] = {
    "ask": asking,
    "hunt": Hunting,
    "hide": Hiding,
    "pair": Pairs,
}
ROOM_CLOSED = "This room is closed. Run its cell again to open it."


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


class Classroom(Roll):
    """The screen of every student who is not in a game."""

    def __init__(self, records: Records) -> None:
        super().__init__(records)
        self._begun_by: str | int | None = None
        """The cell that last asked for an activity, or the number of a task that no cell asked for."""
        self._going_back = False
        """That cell asked for an activity that is over, so the notebook is being run again."""
        self._follows: dict[str, str | int | None] = {}
        """For each cell that has revealed, what `_begun_by` was the first time."""
        self._latest_run = ""
        """The run of a cell that last began or revealed an activity. It may go on to reveal others."""
        latest = _still_going(records)
        self.activity = dispatch(partial(ACTIVITIES[latest.kind], records, latest)) if latest else None
        self._show_activity()

    # What the teacher does

    def begin(self, task: Task) -> None:
        """This is slow. A task that is refused leaves the present activity as it is."""
        activity = ACTIVITIES[task.kind](self.records, replace(task, number=self.records.next_task_number))
        present = self.present()
        self._switch_to(activity, present, activity.deal(len(present)))
        self._welcome_newcomers()  # Someone may have arrived meanwhile.

    @dispatched
    def _switch_to(self, activity: Activity, present: list[Student], fleets: list[Layout]) -> None:
        self._require_open()
        if activity.task.number != self.records.next_task_number:
            raise SeaBattleError("Another activity has just begun.")
        if self.activity:
            self.activity.close()
        self.records.tasks.append(activity.task)
        activity.welcome(present, fleets)
        self.activity, self._begun_by, self._going_back = activity, activity.task.number, False
        self.moved()
        self._show_activity()
        self.records.keep(activity.task)

    @dispatched
    def reveal(self) -> None:
        self._require_open()
        if not self.activity:
            raise SeaBattleError("There is nothing to reveal. Begin an activity first.")
        self.activity.reveal()
        self._show_activity()

    @dispatched
    def prepare(self, questions: list[Task]) -> None:
        """The quiz keeps its place, unless it is all new or was finished on an earlier day."""
        self._require_open()
        records, old = self.records, {question.content for question in self.records.quiz.questions}
        finished = not records.questions_left and _before_today(records.entries(*records.tasks))
        goes_on = not finished and any(question.content in old for question in questions)
        records.quiz = Quiz(questions, records.quiz.first_task if goes_on else records.next_task_number)
        records.keep(records.quiz)

    # Running a cell again must not end what the class is doing. Each of these says whether it acted.

    def begin_from_cell(self, task: Task, cell: str, run: str, *, any_fleet: bool) -> bool:
        """With `any_fleet` nobody chose the task's fleets, so only its rules tell it from another."""
        self._require_open()
        records, repeated = self.records, []
        in_lesson = records.admitted and not _before_today(records.entries(*records.tasks))
        if in_lesson and self._under_way:
            repeated = [each for each in records.tasks_of(task.kind) if _alike(each, task, any_fleet)]
        if not repeated:
            self.begin(task)
        self._begun_by, self._latest_run = cell or self._begun_by, run
        self._going_back = bool(repeated) and records.tasks[-1] not in repeated
        return not repeated

    def reveal_from_cell(self, cell: str, run: str) -> bool:
        """`cell` is the same each time that a cell is run, and `run` is not. Either is empty if unknown."""
        moved_on = False
        if cell and self.activity:
            follows = self._follows.setdefault(cell, self._begun_by)
            moved_on = follows != self._begun_by and run != self._latest_run
        if self._going_back:  # This one call was meant for the activity that was not begun again.
            moved_on, self._going_back, self._begun_by = True, False, self.records.tasks[-1].number
        if moved_on and self._under_way:
            return False
        self.reveal()
        self._latest_run = run
        return True

    @property
    def _under_way(self) -> bool:
        return bool(self.activity and self.activity.under_way)

    @dispatched
    def close(self, why: int = TRY_AGAIN) -> None:
        for member in self.members.values():
            member.hang_up(why)
        if self.activity:
            self.activity.close()
        super().close()

    def _require_open(self) -> None:
        if self.closed:
            raise SeaBattleError(ROOM_CLOSED)

    # Putting each student in their place

    def seat(self, student: Student) -> None:
        if place := self.activity and self.activity.place_of(student):
            session, seat = place
            if (name := self.records.name_of(student.number)) != session.match.seats[seat].name:
                session.run_and_publish(partial(session.match.rename, seat, name))
        self._move(self.members[student.browser])
        after_step(self._welcome_newcomers)

    def _welcome_newcomers(self) -> None:
        """This may deal them fleets, which is slow."""
        if (activity := self.activity) and (newcomers := activity.newcomers(self.present())):
            self._welcome(activity, newcomers, activity.deal(len(newcomers)))

    @dispatched
    def _welcome(self, activity: Activity, newcomers: list[Student], fleets: list[Layout]) -> None:
        if activity is self.activity and not self.closed:
            activity.welcome(activity.newcomers(newcomers), fleets)
            for member in self.members.values():
                # One with no screen had a game that has made way for a game with a newcomer.
                if member.student in newcomers or not member.screen:
                    self._move(member)

    def _move(self, member: Member) -> None:
        student, activity = member.student, self.activity
        place = activity.place_of(student) if activity and student and not student.removed else None
        member.move_to(*place or (self, 0))

    @dispatched
    def _show_activity(self) -> None:
        for member in self.members.values():
            self._move(member)
        fleets = [(task, entry) for task, entry in unscored(self.records) if not self.records.is_open(task)]
        if fleets:
            self.background.get("scores", self._score, fleets, queue=LATER)

    def _score(self, fleets: list[tuple[Task, Entry]]) -> Iterator[None]:
        """One at a time, so that each student sees theirs as soon as it is known."""
        for task, entry in fleets:
            score_fleet(self.records, task, entry)
            dispatch(partial(self._publish_to, self.records.student(entry.student)))
            yield

    def _publish_to(self, student: Student) -> None:
        self.members[student.browser].on_publish()

    # What a student does and sees

    @on(wire.GiveAnswer, Place, Start)
    def take_part(self, member: Member, command: Command, fleet: Layout | None = None) -> None:
        if not member.student or member.student.removed or not self.activity:
            raise SeaBattleError("There is nothing to answer just now.")
        if self.activity.task.revealed:
            raise SeaBattleError(self.stale_message())
        self.activity.carry_out(member.student, command, fleet)
        member.on_publish()

    def _deal_fleet(self, *_: object) -> Layout | None:
        return Layout.random(self.activity.rules) if isinstance(self.activity, Hiding) else None

    @on(Shuffle, prepare=_deal_fleet)
    def shuffle(self, member: Member, command: Shuffle, fleet: Layout | None) -> None:
        self.take_part(member, command, fleet)

    def stale_message(self) -> str:
        return "That came too late: the teacher has moved on."

    def scene(self, who: Connection) -> Snapshot:
        assert isinstance(who, Member)
        student, room = who.student, self.records.name
        shown: Snapshot | str
        if not student:
            shown = f"Welcome to {room}. Give your name to join."
        elif student.removed:
            shown = "Your teacher has removed you from this room."
        elif self.activity:
            shown = self.activity.scene(student)
        else:
            shown = f"You are in, {student.name}. Your teacher will start something soon."
        if not isinstance(shown, str):
            return shown
        name = student.name if student else ""
        return wire.LobbySnapshot(status=shown, room=room, name=name, may_join=not student)


def _alike(one: Task, other: Task, any_fleet: bool) -> bool:
    if any_fleet:
        return bool(from_json(one.subject).rules == from_json(other.subject).rules)
    return one.content == other.content


def _still_going(records: Records) -> Task | None:
    """The latest task, unless it was finished before today. A new lesson then begins with joining."""
    if not records.tasks:
        return None
    entries = records.entries(task := records.tasks[-1])
    finished = task.revealed or (task.kind == "pair" and all(entry.done for entry in entries))
    return None if finished and _before_today(entries) else task


def _before_today(entries: list[Entry]) -> bool:
    """Whether students have taken part, and not today."""
    return bool(entries) and max(entry.when for entry in entries) < date.today().isoformat()
