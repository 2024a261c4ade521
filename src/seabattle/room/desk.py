"""The teacher's screen. It is on a projector, so it shows only what an activity exhibits."""

from dataclasses import replace
from functools import lru_cache, partial

from seabattle import armada
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.locking import Timer, locked
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command, Dismiss, Hello, Question, Reply
from seabattle.play.wire import AllowHelp, Invite
from seabattle.room import tasks, wire
from seabattle.room.opening import OpenRoom
from seabattle.room.records import Student
from seabattle.room.results import latest_fleets, months, results_table
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.files import csv_text

SECONDS_BETWEEN_PICTURES = 0.4
"""However many students tap, the desk is drawn no more often."""
_SHUT_OUT = (
    "Phones cannot reach this room yet. Choose Local network under Settings, and their link will work again."
)


class Desk(Screen):
    def __init__(self, room: OpenRoom) -> None:
        super().__init__(room.records.scheduler)
        self.room, self._classroom, self._records = room, room.classroom, room.records
        self._redraw, self._activity = Timer(self.scheduler), room.classroom.activity
        self.on(wire.BeginActivity, self._begin, self._before_beginning)
        self.on(wire.Reveal, lambda *_: self._classroom.reveal(), self._before_revealing)
        self.on(wire.ShowGame, self._show_game)
        self.on(wire.ManageStudent, self._manage)
        self.on(wire.ReadmitAbsent, self._readmit_absent)
        self.on(wire.LockRoom, self._lock)
        self.on(AllowHelp, lambda _, command: self._classroom.allow_help(command.value))
        self.on(Invite, self._change_link, self._before_changing_link)
        self.on(wire.DownloadResults, lambda *_: Reply(file=csv_text(results_table(self._records))))
        self.on(wire.DeleteRoom, lambda *_: room.delete(), self._before_deleting)
        with locked():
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
            self._redraw.set(SECONDS_BETWEEN_PICTURES, self.run_and_publish)

    def settle(self) -> list[Connection]:
        if self._activity is not self._classroom.activity:
            self._activity = self._classroom.activity
            self.background.close()
            self.moved()
        return self.connections

    def apply(self, connection: Connection, command: Command) -> object:
        if self._classroom.closed and not isinstance(command, Hello | Dismiss):
            raise SeaBattleError(self._why_closed)
        answer = super().apply(connection, command)
        if command.slow:
            self.run_and_publish()
        return answer

    def close(self) -> None:
        with locked():
            if not self.closed:
                self._redraw.cancel()
                self.room.desks.remove(self._redraw_soon)
            super().close()

    def _begin(self, _: object, command: wire.BeginActivity) -> None:
        room, rules = self._classroom, self.room.rules
        match command.value:
            case "best" | "chance":
                tasks.ask_at_random(room, command.value, rules)
            case "hunt":
                tasks.hunt(room, rules, latest_fleets(self._records).get(command.student or 0))
            case "hide":
                tasks.hide(room, rules)
            case "pair":
                tasks.pair(room, rules)
            case "armada":
                tasks.pair(room, armada.RULES)

    def _before_beginning(self, *_: object) -> Question | None:
        with locked():
            unseen = self._activity and self._activity.has_unseen_answers
        if unseen:
            return Question("Move on? The class's answers have not been revealed.", "Yes, move on", "Wait")
        return self._before_cutting_short("Move on", "Yes, move on")

    def _before_revealing(self, *_: object) -> Question | None:
        return self._before_cutting_short("Reveal the fleet", "Yes, reveal")

    def _before_cutting_short(self, act: str, yes: str) -> Question | None:
        with locked():
            unfinished = self._activity.unfinished if self._activity else 0
        if not unfinished:
            return None
        return Question(f"{act}? That leaves {counted(unfinished, 'game')} unfinished.", yes, "Wait")

    def _show_game(self, who: Connection, command: wire.ShowGame) -> None:
        if self._activity:
            self.open_subscreen(who, self._activity.screen_of(self._classroom.roll.student(command.student)))

    def _manage(self, _: object, command: wire.ManageStudent) -> None:
        student = self._classroom.roll.student(command.student)
        match command.value:
            case "rename":
                self._classroom.rename(student, command.name)
            case "remove":
                self._classroom.remove(student)
            case "readmit":
                self._classroom.readmit(student)

    def _readmit_absent(self, *_: object) -> None:
        for student in self._records.admitted:
            self._classroom.roll.readmit(student)
        self.room.notice = None

    def _lock(self, _: object, command: wire.LockRoom) -> None:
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

    @property
    def _phones_shut_out(self) -> bool:
        """The students have the local network's link, and nobody has asked for that network this time."""
        address = self.room.served.address
        local_only = not (address.network or address.public_url)
        return local_only and self._records.settings.network and bool(self._records.admitted)

    def _before_deleting(self, *_: object) -> Question:
        students = counted(len(self._records.students), "student")
        return Question(f"Delete this room, with its {students} and all their results?", "Yes, delete it")

    def scene(self, connection: Connection) -> wire.DeskSnapshot:
        records, served, closed = self._records, self.room.served, self._classroom.closed
        activity = None if closed else self._activity
        exhibit = activity.exhibit(self.background) if activity else None
        status = exhibit.status if exhibit else "Scan the code, or open the link, and give your name."
        failure = f"{records.failure} The room goes on, but is not being kept." if records.failure else None
        shut_out = _SHUT_OUT if self._phones_shut_out and not closed else None
        return wire.DeskSnapshot(
            rows=activity.rules.rows if activity else 0,
            cols=activity.rules.cols if activity else 0,
            status=self._why_closed if closed else status,
            heartbeat=not closed,
            notices=list(filter(None, [self.room.notice, failure, shut_out])),
            room=records.name,
            link=served.state,
            code=[] if closed else _qr_code(served.state.url),
            local_only=not (served.address.network or served.address.public_url),
            locked=records.settings.locked,
            help_allowed=records.settings.help_allowed,
            students=[] if closed else list(map(self._listed, records.students.values())),
            exhibit=exhibit,
            months=[] if closed else months(records),
        )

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
