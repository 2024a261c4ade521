"""A room in progress: its roll, its one activity, and putting each student where that is happening."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

import msgspec

from seabattle.games import kind_of_rules
from seabattle.link.remote import CLOSED, TRY_AGAIN
from seabattle.play.wire import Place, SetName, Shuffle, Start
from seabattle.room import wire
from seabattle.room.activity import Activity, Playing
from seabattle.room.asking import asking
from seabattle.room.hiding import Hiding, fleet_score, unscored
from seabattle.room.hunting import Hunting
from seabattle.room.pairs import Pairs
from seabattle.room.records import Quiz, Records, Student, Task
from seabattle.room.results import latest_fleets
from seabattle.room.roll import Member, Roll
from seabattle.screens.background import LATER, Background
from seabattle.screens.dispatcher import after_step, dispatch, dispatched
from seabattle.screens.scheduler import Action
from seabattle.screens.screen import Connection, Screen, on
from seabattle.screens.wire import Command, Snapshot
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea_battle.hunt import HuntGame
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import View
from seabattle.store.saved_games import to_json

ACTIVITIES: dict[str, Callable[[Records, Task], Activity]] = {
    "ask": asking,
    "hunt": Hunting,
    "hide": Hiding,
    "pair": Pairs,
}


class NextActivity(NamedTuple):
    """An activity that is ready to begin, with the fleets dealt for those who are present."""

    activity: Activity
    present: list[Student]
    fleets: list[Layout]


class Classroom:
    def __init__(self, records: Records) -> None:
        self.records, self.closed = records, False
        self._background = Background(records.scheduler, self._score_fleets)
        latest = _still_going(records)
        self.activity = dispatch(partial(ACTIVITIES[latest.kind], records, latest)) if latest else None
        self.roll = dispatch(partial(Roll, records, self._set_up_member))
        self._place_everyone()
        self._score_fleets()

    @dispatched
    def admit(self, secret: str) -> Member:
        return self.roll.find(secret)

    # Planning an activity is slow. One that is refused leaves the present activity as it is.

    def plan(self, task: Task) -> NextActivity:
        self._require_open()
        present = dispatch(lambda: self.roll.present)
        numbered = msgspec.structs.replace(task, number=self.records.next_task_number)
        activity = ACTIVITIES[task.kind](self.records, numbered)
        return NextActivity(activity, present, activity.deal(present))

    def plan_hunt(self, rules: Rules, layout: Layout | str | None) -> NextActivity:
        """A `Layout` keeps its own rules. Salvo is left out, since it needs someone to fire back."""
        if isinstance(layout, Layout):
            rules = checked_rules(layout.rules)
        rules = replace(rules, salvo=False)
        game = HuntGame(rules, Layout.random(rules) if layout is None else layout)
        fleets = latest_fleets(self.records)
        hiders = (student for student in fleets if fleets[student].ships == game.layout.ships)
        planned = self.plan(Task(0, "hunt", to_json(game), hider=next(hiders, None)))
        assert isinstance(planned.activity, Playing)
        planned.activity.dealt_at_random = layout is None
        return planned

    def plan_hiding(self, rules: Rules) -> NextActivity:
        Layout.random(rules)  # A fleet that does not fit is refused now, and not on each phone.
        return self.plan(Task(0, "hide", View(rules).share()))

    def plan_round(self, rules: BoardRules) -> NextActivity:
        kind, fleet = kind_of_rules(rules), Layout.random(rules)
        return self.plan(Task(0, "pair", to_json(kind.new_game(rules, fleet, fleet))))

    @dispatched
    def prepare(self, questions: list[Task]) -> None:
        """The quiz keeps its place, unless it is all new or was finished on an earlier day."""
        self._require_open()
        records, old = self.records, {question.content for question in self.records.quiz.questions}
        finished = not records.questions_left and _before_today(records, records.tasks)
        goes_on = not finished and any(question.content in old for question in questions)
        records.quiz = Quiz(questions, records.quiz.first_task if goes_on else records.next_task_number)
        records.keep(records.quiz)

    @dispatched
    def begin_unless_repeated(self, prepared: NextActivity) -> bool:
        """A cell that is run again sets what it set before. That must not end what the class is doing."""
        records = self.records
        self._require_open()
        in_lesson = records.admitted and not _before_today(records, records.tasks)
        under_way = in_lesson and self.activity and self.activity.under_way
        if under_way and any(map(prepared.activity.repeats, records.tasks)):
            return False
        self.begin(prepared)
        return True

    @dispatched
    def begin(self, prepared: NextActivity) -> None:
        self._require_open()
        old, (activity, present, fleets) = self.activity, prepared
        if activity.task.number != self.records.next_task_number:
            raise SeaBattleError("Another activity has just begun.")
        self.records.tasks.append(activity.task)
        self.records.keep(activity.task)
        activity.begin(present, fleets)
        self.activity = activity
        for member in self.roll.members:
            member.home.tick += 1
            self._move(member)
        if old:
            old.close()
        self.records.on_change()
        self._score_fleets()
        after_step(self._place_everyone)

    @dispatched
    def reveal(self) -> None:
        self._require_open()
        if not self.activity:
            raise SeaBattleError("There is nothing to reveal. Begin an activity first.")
        self.activity.reveal()
        for member in self.roll.members:
            self._move(member)
        self._score_fleets()

    def show_change(self, student: Student) -> None:
        """They have been renamed, removed or readmitted."""
        after_step(partial(self.place, self.roll.member_of(student)))
        if place := self.activity and self.activity.place_of(student):
            session, seat = place
            session.run_and_publish(partial(session.match.rename, seat, student.public_name))

    @dispatched
    def say_replaced_by(self, other_room: str | None) -> None:
        """Students are told, and not led there, since the other room may be another class's."""
        self.records.replaced_by = other_room
        for member in self.roll.members:
            member.on_publish()

    def allow_help(self, allowed: bool) -> None:
        self.records.settings.help_allowed = allowed
        self.records.keep(self.records.settings)
        if self.activity:
            self.activity.allow_help()

    def place(self, member: Member) -> None:
        """Put them in whatever is happening now. This may deal them a fleet, which is slow."""
        student, activity = member.student, self.activity
        arriving = student if student and member.present and not student.removed else None
        fleets = activity.deal([arriving]) if activity and arriving else []

        def seat() -> None:
            if activity and arriving and activity is self.activity and not self.closed:
                activity.welcome(arriving, fleets)
            for each in self.roll.members:  # Someone's game may have made way for one with this student.
                if each is member or (each.place and each.place.closed):
                    self._move(each)

        dispatch(seat)

    @dispatched
    def close(self, *, for_good: bool = False) -> None:
        self.closed = True
        self._background.close()
        for member in self.roll.members:
            member.hang_up(CLOSED if for_good else TRY_AGAIN)
            member.home.close()
        if self.activity:
            self.activity.close()

    def _require_open(self) -> None:
        if self.closed:
            raise SeaBattleError("This room is closed. Run its cell again to open it.")

    def _place_everyone(self) -> None:
        for member in self.roll.members:
            self.place(member)

    def _move(self, member: Member) -> None:
        student, activity = member.student, self.activity
        if not member.home.closed:
            place = activity.place_of(student) if activity and student and not student.removed else None
            member.move_to(*place or (member.home, 0))

    def _set_up_member(self, member: Member) -> None:
        def note_presence() -> None:
            self.roll.forget_visitor(member)
            if member.student and member.present:
                self.roll.note_return(member.student)
                after_step(partial(self.place, member))
            self.records.on_change()

        member.home = StudentScreen(self, member)
        member.on_presence = note_presence
        member.move_to(member.home)

    @dispatched
    def _score_fleets(self, hear_result: Action = lambda: None) -> None:
        """One at a time in the background, so that each student sees theirs as soon as it is known."""
        hear_result()
        for task, entry in () if self.closed else unscored(self.records):
            on_show = self.activity and self.activity.task is task
            if on_show and not task.revealed:
                continue
            score = self._background.get("score", fleet_score, task.subject, entry.answer, queue=LATER)
            if not isinstance(score, float):
                return
            self.records.give_score(entry, score)
            if on_show:
                self.roll.member_of(self.records.students[entry.student]).home.run_and_publish()


def _still_going(records: Records) -> Task | None:
    """The latest task, unless it was finished before today. A new lesson then begins with joining."""
    if not records.tasks:
        return None
    entries = records.entries(task := records.tasks[-1])
    finished = task.revealed or (task.kind == "pair" and all(entry.done for entry in entries))
    return None if finished and _before_today(records, [task]) else task


def _before_today(records: Records, tasks: Sequence[Task]) -> bool:
    """Whether students took part in these tasks, and not today."""
    times = [entry.when for task in tasks for entry in records.entries(task)]
    return bool(times) and max(times) < date.today().isoformat()


class StudentScreen(Screen):
    """Each browser has its own, so one student's tap is published to nobody else."""

    def __init__(self, classroom: Classroom, member: Member) -> None:
        super().__init__(classroom.records.scheduler)
        self._classroom, self._member = classroom, member

    @on(SetName)
    def join(self, _: Connection, command: SetName) -> None:
        self._classroom.roll.join(self._member, command.value)
        self.afterwards(partial(self._classroom.place, self._member))

    @on(wire.GiveAnswer, Place, Start)
    def take_part(self, _: Connection, command: Command, fleet: Layout | None = None) -> None:
        student, activity = self._member.student, self._classroom.activity
        if not student or student.removed or not activity:
            raise SeaBattleError("There is nothing to answer just now.")
        activity.carry_out(student, command, fleet)

    def _deal_fleet(self, *_: object) -> Layout | None:
        activity = self._classroom.activity
        return Layout.random(activity.rules) if isinstance(activity, Hiding) else None

    @on(Shuffle, prepare=_deal_fleet)
    def shuffle(self, who: Connection, command: Shuffle, fleet: Layout | None) -> None:
        self.take_part(who, command, fleet)

    def stale_message(self) -> str:
        return "That came too late: the teacher has moved on."

    def scene(self, who: Connection) -> Snapshot:
        student, activity, room = self._member.student, self._classroom.activity, self._classroom.records.name
        shown: Snapshot | str
        if not student:
            shown = f"Welcome to {room}. Give your name to join."
        elif student.removed:
            shown = "Your teacher has removed you from this room."
        elif activity:
            shown = activity.scene(student, self.background)
        else:
            shown = f"You are in, {student.name}. Your teacher will start something soon."
        if not isinstance(shown, str):
            return shown
        name = student.name if student else ""
        return wire.LobbySnapshot(rows=0, cols=0, status=shown, room=room, name=name, may_join=not student)
