"""A room in progress: its one activity, and putting each student where that is happening."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from msgspec.structs import replace

from seabattle.link.remote import TRY_AGAIN
from seabattle.play.wire import Place, Shuffle, Start
from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.asking import asking
from seabattle.room.hiding import Hiding, score_fleet, unscored
from seabattle.room.hunting import Hunting
from seabattle.room.pairs import Pairs
from seabattle.room.records import Entry, Quiz, Records, Student, Task
from seabattle.room.roll import Member, Roll
from seabattle.screens.background import LATER
from seabattle.screens.dispatcher import after_step, dispatch, dispatched
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.store.saved_games import from_json

ACTIVITIES: dict[str, Callable[[Records, Task], Activity]] = {
    "ask": asking,
    "hunt": Hunting,
    "hide": Hiding,
    "pair": Pairs,
}
ROOM_CLOSED = "This room is closed. Run its cell again to open it."


class Classroom(Roll):
    """The screen of every student who is not in a game."""

    def __init__(self, records: Records) -> None:
        super().__init__(records)
        self._set_by: str | int | None = None
        """The cell that last asked for an activity, or the number of a task that no cell asked for."""
        self._going_back = False
        """That cell asked for an activity that is over, so the notebook is being run again."""
        self._reveals: dict[str, str | int | None] = {}
        """For each cell that has revealed, what `_set_by` was the first time."""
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
        self.activity, self._set_by, self._going_back = activity, activity.task.number, False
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

    def begin_from_cell(self, task: Task, cell: str | None, *, any_fleet: bool) -> bool:
        """With `any_fleet` nobody chose the task's fleets, so only its rules tell it from another."""
        self._require_open()
        records, repeated = self.records, []
        in_lesson = records.admitted and not _before_today(records.entries(*records.tasks))
        if in_lesson and self.activity and self.activity.under_way:
            repeated = [each for each in records.tasks_of(task.kind) if _alike(each, task, any_fleet)]
        if not repeated:
            self.begin(task)
        self._set_by = cell or self._set_by
        self._going_back = bool(repeated) and records.tasks[-1] not in repeated
        return not repeated

    def reveal_from_cell(self, cell: str | None) -> bool:
        """A cell reveals only what the same cell has set as the first time that it was run."""
        moved_on = cell and self.activity and self._reveals.setdefault(cell, self._set_by) != self._set_by
        if (moved_on or self._going_back) and self.records.is_open(self.records.tasks[-1]):
            return False
        self.reveal()
        return True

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
        return wire.LobbySnapshot(rows=0, cols=0, status=shown, room=room, name=name, may_join=not student)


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
