"""The teacher's screen. It is on a projector, so it shows only what an activity exhibits."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from seabattle import armada
from seabattle.play.wire import AllowHelp, Invite
from seabattle.room import wire
from seabattle.room.classroom import NextActivity
from seabattle.room.opening import OpenRoom
from seabattle.room.pairs import Pairs
from seabattle.room.questions import checked_question
from seabattle.room.records import Student
from seabattle.room.results import latest_fleets, months, quiz_scores, results_table
from seabattle.screens.screen import Closed, Connection, Event, Screen, Timer, on
from seabattle.screens.wire import Command, Dismiss, Hello, Question, Reply
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.files import csv_text
from seabattle.sea_battle.coaching.drills import generated

SECONDS_BETWEEN_PICTURES = 0.4
"""However many students tap, the desk is drawn no more often."""
_SHUT_OUT = (
    "Phones cannot reach this room yet. Choose Local network under Settings, and their link will work again."
)


class Desk(Screen):
    def __init__(self, room: OpenRoom) -> None:
        super().__init__(room.records.scheduler)
        self.room, self._classroom, self._records = room, room.classroom, room.records
        self._redraw, self._activity = Timer(self), room.classroom.activity
        room.desks.append(self._redraw_soon)

    @property
    def _why_closed(self) -> str:
        if self.room.deleted:
            return "This room has been deleted, with its students and their results."
        return "This room is closed. Run its cell again to open it."

    def _redraw_soon(self) -> None:
        if self._classroom.closed or self._activity is not self._classroom.activity:
            self.run_and_publish()
        elif not self._redraw.pending:
            self._redraw.set(SECONDS_BETWEEN_PICTURES)

    def settle(self) -> list[Connection]:
        if self._activity is not self._classroom.activity:
            self._activity = self._classroom.activity
            self.background.close()
            self.moved()
        return self.connections

    def apply(self, who: Connection, command: Command) -> Any:
        if self._classroom.closed and not isinstance(command, Hello | Dismiss):
            raise SeaBattleError(self._why_closed)
        return super().apply(who, command)

    def announce(self, event: Event) -> None:
        if isinstance(event, Closed):
            self.room.desks.remove(self._redraw_soon)
        super().announce(event)

    # Activities

    def _prepare_activity(self, _: object, command: wire.BeginActivity) -> NextActivity:
        room, rules = self._classroom, self.room.rules
        match command.value:
            case "next":
                if not (left := self.read(lambda: self._records.questions_left)):
                    raise SeaBattleError("Every prepared question has been asked.")
                return room.plan(left[0])
            case "best" | "chance":
                drill = generated(command.value, rules, root_seed(None), 0)
                return room.plan(checked_question(drill.view, drill.square))
            case "hunt":
                return room.plan_hunt(rules, latest_fleets(self._records).get(command.student or 0))
            case "hide":
                return room.plan_hiding(rules)
            case "pair" | "armada":
                return room.plan_round(rules if command.value == "pair" else armada.RULES)

    def _before_beginning(self, *_: object) -> Question | None:
        if self._activity and self._activity.has_unseen_answers:
            return Question("Move on? The class's answers have not been revealed.", "Yes, move on", "Wait")
        return self._before_cutting_short("Move on", "Yes, move on")

    @on(wire.BeginActivity, ask=_before_beginning, prepare=_prepare_activity)
    def begin(self, who: Connection, _: object, prepared: NextActivity) -> None:
        self._classroom.begin(prepared)

    def _before_revealing(self, *_: object) -> Question | None:
        if isinstance(self._activity, Pairs):
            return self._before_cutting_short("End the round", "Yes, end it")
        return self._before_cutting_short("Reveal the fleet", "Yes, reveal")

    @on(wire.Reveal, ask=_before_revealing)
    def reveal(self, *_: object) -> None:
        self._classroom.reveal()

    def _before_cutting_short(self, act: str, yes: str) -> Question | None:
        unfinished = self.read(lambda: self._activity.unfinished if self._activity else 0)
        if not unfinished:
            return None
        return Question(f"{act}? That leaves {counted(unfinished, 'game')} unfinished.", yes, "Wait")

    def _game_of_student(self, _: Connection, command: wire.ShowGame) -> Screen | None:
        student = self._classroom.roll.student(command.student)
        return self._activity.screen_of(student) if self._activity else None

    @on(wire.ShowGame, prepare=_game_of_student)
    def show_game(self, who: Connection, _: object, game: Screen | None) -> None:
        if game:
            self.open_subscreen(who, game)

    @on(AllowHelp)
    def allow_help(self, _: Connection, command: AllowHelp) -> None:
        self._classroom.allow_help(command.value)

    @on(wire.DownloadResults, read_only=True)
    def download_results(self, *_: object) -> Reply:
        return Reply(file=csv_text(results_table(self._records, for_page=True)))

    # Students, the link and the room itself

    @on(wire.ManageStudent)
    def manage_student(self, _: object, command: wire.ManageStudent) -> None:
        roll = self._classroom.roll
        student = roll.student(command.student)
        match command.value:
            case "rename":
                roll.rename(student, command.name)
            case "remove":
                roll.remove(student)
            case "readmit":
                roll.readmit(student)
        self._classroom.show_change(student)

    @on(wire.ReadmitAbsent)
    def readmit_absent(self, *_: object) -> None:
        for student in self._records.admitted:
            self._classroom.roll.readmit(student)
        self.room.notice = None

    @on(wire.LockRoom)
    def lock_room(self, _: object, command: wire.LockRoom) -> None:
        self._records.settings.locked = command.value
        self._records.keep(self._records.settings)

    def _change_link(self, _: object, command: Invite) -> None:
        address = self.room.served.address
        network = address.network if command.network is None else command.network
        self.room.serve_at(
            replace(address, network=network, host=command.host or address.host), from_desk=True
        )

    def _before_changing_link(self, _: object, command: Invite) -> Question | None:
        if not self._records.admitted or (command.network and self._phones_shut_out):
            return None
        cost = "Students must then open the new link, and you must readmit them under Students."
        return Question(f"Change the link? {cost}", "Yes, change it")

    @on(Invite, ask=_before_changing_link, prepare=_change_link)
    def show_link(self, *_: object) -> None:
        """The link has changed, so the desk is drawn again."""

    @property
    def _phones_shut_out(self) -> bool:
        """The students have the local network's link, and nobody has asked for that network this time."""
        address = self.room.served.address
        local_only = not (address.network or address.public_url)
        students = [self._classroom.roll.member_of(student) for student in self._records.admitted]
        all_away = bool(students) and not any(student.present for student in students)
        return local_only and self._records.settings.network and all_away

    def _before_deleting(self, *_: object) -> Question:
        students = counted(len(self._records.students), "student")
        return Question(f"Delete this room, with its {students} and all their results?", "Yes, delete it")

    def _delete_room(self, *_: object) -> None:
        self.room.delete()

    @on(wire.DeleteRoom, ask=_before_deleting, prepare=_delete_room)
    def show_deletion(self, *_: object) -> None:
        """The room has gone, so the desk is drawn again."""

    def scene(self, who: Connection) -> wire.DeskSnapshot:
        records, served, closed = self._records, self.room.served, self._classroom.closed
        activity = None if closed else self._activity
        exhibit = activity.exhibit(self.background, self._classroom.roll.present) if activity else None
        status = exhibit.status if exhibit else "Scan the code, or open the link, and give your name."
        if activity and self._phones_shut_out:  # The joining screen has a button for this.
            status = _SHUT_OUT
        failure = f"{records.failure} The room goes on, but is not being kept." if records.failure else None
        return wire.DeskSnapshot(
            rows=activity.rules.rows if activity else 0,
            cols=activity.rules.cols if activity else 0,
            status=self._why_closed if closed else status,
            heartbeat=not closed,
            notices=list(filter(None, [self.room.notice, failure])),
            room=records.name,
            link=served.state,
            code=[] if closed else _qr_code(served.state.url),
            local_only=not (served.address.network or served.address.public_url),
            locked=records.settings.locked,
            help_allowed=records.settings.help_allowed,
            students=[] if closed else list(map(self._listed, records.students.values())),
            exhibit=exhibit,
            questions_left=0 if closed else len(records.questions_left),
            scores=self._scores(),
            months=[] if closed else months(records),
        )

    def _scores(self) -> wire.DeskTable:
        """It has no rows until a question has been answered."""
        scores = [] if self._classroom.closed else quiz_scores(self._records)
        rows = [wire.DeskRow([name, f"{round(total, 2):g}", str(answers)]) for name, total, answers in scores]
        answered = any(answers for *_, answers in scores)
        return wire.DeskTable("Scores", ["Student", "Score", "Answered"], rows if answered else [])

    def _listed(self, student: Student) -> wire.ListedStudent:
        listed = partial(wire.ListedStudent, student.number, student.name)
        if student.removed:
            return listed("removed")
        if self._classroom.roll.member_of(student).present:
            return listed("here")
        return listed("readmitted" if student.readmitted else "away")


@lru_cache(maxsize=4)
def _qr_code(url: str) -> list[str]:
    import segno  # Not installed in a browser.

    return ["".join(map(str, row)) for row in segno.make_qr(url).matrix]
