"""The teacher's side of a room: opening it by name, at the link that it had before, and the desk."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from pathlib import Path

from seabattle import armada
from seabattle.link.served import ANY_NEW_PORT, CLOSED, TRY_AGAIN, Address, Served, require_server
from seabattle.play.match import checked_name, name_key
from seabattle.play.wire import AllowHelp, Invite
from seabattle.room import playing, wire
from seabattle.room.asking import asking, checked_question
from seabattle.room.classroom import ROOM_CLOSED, Classroom
from seabattle.room.records import Records, Student, Task, Total, reclaim
from seabattle.screens.background import Scheduler
from seabattle.screens.screen import Connection, Screen, Timer, on
from seabattle.screens.wire import Command, Dismiss, Hello, Question, Reply
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.files import csv_text
from seabattle.sea.slow_imports import DataFrame, data_frame
from seabattle.sea_battle import Rules
from seabattle.sea_battle.coaching.drills import generated
from seabattle.store.database import flush, home
from seabattle.store.games import champion_rows, tables_of, this_month

_PORT_TAKEN = "The room's usual port is in use, so its link has changed. Readmit everyone who is away."
SECONDS_BETWEEN_PICTURES = 0.4
"""However many students tap, the desk is drawn no more often."""
_SHUT_OUT = (
    "Phones cannot reach this room yet. Choose Local network under Settings, and their link will work again."
)
_COLUMNS = ["student", "activity", "answer", "score", "number", "opponent", "points", "when"]
_COLUMNS += ["question", "true_answer", "removed"]

_open_rooms: dict[tuple[Path, str], "OpenRoom"] = {}
_opening = threading.RLock()


class OpenRoom:
    """A classroom that is being served. Its methods are slow."""

    def __init__(self, name: str, rules: Rules, address: Address, scheduler: Scheduler) -> None:
        self._key, self.rules, self.deleted = (home(), name_key(name)), rules, False
        self.records = reclaim(name) or Records(name, scheduler)
        self.network_on_desk = False
        """The desk has opened the room to the network. That is forgotten when the room closes."""
        self.notice: str | None = None
        with ExitStack() as if_refused:
            if_refused.callback(self.records.close)
            self.classroom = Classroom(self.records)
            if_refused.callback(self.classroom.close)
            self._serve(replace(address, host=self.records.settings.host))
            if_refused.pop_all()
        _open_rooms[self._key] = self

    def move_to(self, address: Address) -> None:
        """A refusal leaves the link as it is."""
        with _opening:
            old = self.served
            if old.address.network == address.network and address.port in (None, old.port):
                old.describe(address)
                self._remember_link()
                return
            old.release()
            try:
                self._serve(address)
            except SeaBattleError:
                self._serve(old.address)
                raise

    def _serve(self, address: Address) -> None:
        """On a port of its own, since next week each room may be opened in another kernel."""
        admit, settings = self.classroom.admit, self.records.settings
        try:
            self.served = Served(address, admit, settings.token, settings.port or ANY_NEW_PORT)
        except SeaBattleError:
            if address.port:
                raise
            self.served, self.notice = Served(address, admit, settings.token, ANY_NEW_PORT), _PORT_TAKEN
        self._remember_link()

    def _remember_link(self) -> None:
        """With its port and its adapter, the link on the network is the same each time."""
        settings, address = self.records.settings, self.served.address
        settings.port, settings.host = self.served.port, address.host
        settings.network |= address.network
        self.network_on_desk &= address.network
        self.records.keep(settings)

    def close(self, why: int = TRY_AGAIN) -> None:
        with _opening:
            if _open_rooms.get(self._key) is self:
                del _open_rooms[self._key]
                self.classroom.close(why)
                self.served.release()
                self.records.close()
                flush()
        self.records.tell_watchers()

    def delete(self) -> None:
        name = self.records.name
        with _opening:
            _open_rooms.get(self._key, self).close(CLOSED)
            with closing(reclaim(name) or Records(name, self.records.scheduler)) as records:
                records.delete()
        self.deleted = True
        self.records.tell_watchers()


def open_room(
    name: object, rules: Rules, address: Address, scheduler: Scheduler, *, network_as_on_desk: bool
) -> OpenRoom:
    """One that this kernel already serves goes on undisturbed, so a cell can be run again."""
    require_server()
    tidy = checked_name(name, "A room")
    with _opening:
        if not (room := _open_rooms.get((home(), name_key(tidy)))):
            return OpenRoom(tidy, rules, address, scheduler)
        network = room.network_on_desk if network_as_on_desk else address.network
        room.move_to(replace(address, network=network, host=room.records.settings.host))
        room.rules = rules
        room.classroom.say_replaced_by(None)
        return room


class Desk(Screen):
    def __init__(self, room: OpenRoom) -> None:
        super().__init__(room.records.scheduler)
        self.room, self._classroom, self._records = room, room.classroom, room.records
        self._redraw, self._activity = Timer(self), room.classroom.activity
        room.records.watchers.append(self._redraw_soon)

    @property
    def _why_closed(self) -> str:
        if self.room.deleted:
            return "This room has been deleted, with its students and their results."
        return ROOM_CLOSED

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

    def apply(self, who: Connection, command: Command) -> object:
        if self._classroom.closed and not isinstance(command, Hello | Dismiss):
            raise SeaBattleError(self._why_closed)
        return super().apply(who, command)

    # Activities

    def _task(self, command: wire.BeginActivity) -> Task:
        rules = self.room.rules
        match command.value:
            case "next":
                if not (left := self.read(lambda: self._records.questions_left)):
                    raise SeaBattleError("Every prepared question has been asked.")
                return left[0]
            case "best" | "chance":
                drill = generated(command.value, rules, root_seed(None), 0)
                return checked_question(drill.view, drill.square)
            case "hunt":
                return playing.hunt_task(
                    self._records, rules, playing.latest_fleets(self._records).get(command.student or 0)
                )
            case "hide":
                return playing.hiding_task(rules)
            case "pair" | "armada":
                return playing.round_task(rules if command.value == "pair" else armada.RULES)

    def _before_beginning(self, *_: object) -> Question | None:
        activity = self._activity
        if activity and activity.under_way and not activity.sessions and self._records.entries(activity.task):
            return Question("Move on? The class's answers have not been revealed.", "Yes, move on", "Wait")
        return self._before_cutting_short("Move on", "Yes, move on")

    def _begin(self, _: object, command: wire.BeginActivity) -> None:
        self._classroom.begin(self._task(command))

    @on(wire.BeginActivity, ask=_before_beginning, prepare=_begin)
    def show_activity(self, *_: object) -> None:
        """The activity has changed, so the desk is drawn again."""

    def _before_revealing(self, *_: object) -> Question | None:
        if isinstance(self._activity, playing.Pairs):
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
        return self._activity.screen_of(self._student(command.student)) if self._activity else None

    @on(wire.ShowGame, prepare=_game_of_student)
    def show_game(self, who: Connection, _: object, game: Screen | None) -> None:
        if game:
            who.open_subscreen(game)

    @on(AllowHelp)
    def allow_help(self, _: Connection, command: AllowHelp) -> None:
        self._records.settings.help_allowed = command.value
        self._records.keep(self._records.settings)
        for session in self._activity.sessions.values() if self._activity else ():
            session.run_and_publish(partial(session.match.allow_help, command.value))

    # Students, the link and the room itself

    def _student(self, number: int) -> Student:
        if number not in self._records.students:
            raise SeaBattleError("There is no such student in this room.")
        return self._records.students[number]

    @on(wire.ManageStudent)
    def manage_student(self, _: object, command: wire.ManageStudent) -> None:
        student = self._student(command.student)
        match command.value:
            case "rename":
                self._classroom.rename(student, command.name)
            case "remove":
                self._classroom.remove(student)
            case "readmit":
                self._classroom.readmit(student)

    @on(wire.ReadmitAbsent)
    def readmit_absent(self, *_: object) -> None:
        for student in self._records.admitted:
            self._classroom.readmit(student)
        self.room.notice = None

    @on(wire.LockRoom)
    def lock_room(self, _: object, command: wire.LockRoom) -> None:
        self._records.settings.locked = command.value
        self._records.keep(self._records.settings)

    def _change_link(self, _: object, command: Invite) -> None:
        address = self.room.served.address
        network = address.network if command.network is None else command.network
        self.room.move_to(replace(address, network=network, host=command.host or address.host))

    def _before_changing_link(self, _: object, command: Invite) -> Question | None:
        if not self._records.admitted or (command.network and self._phones_shut_out):
            return None
        cost = "Students must then open the new link, and you must readmit them under Students."
        return Question(f"Change the link? {cost}", "Yes, change it")

    @on(Invite, ask=_before_changing_link, prepare=_change_link)
    def show_link(self, *_: object) -> None:
        self.room.network_on_desk = self._records.settings.network = self.room.served.address.network
        self._records.keep(self._records.settings)

    @property
    def _phones_shut_out(self) -> bool:
        """The students have the local network's link, and nobody has asked for that network this time."""
        all_away = bool(self._records.admitted) and not self._classroom.present()
        return self.room.served.address.local_only and self._records.settings.network and all_away

    def _before_deleting(self, *_: object) -> Question:
        students = counted(len(self._records.students), "student")
        return Question(f"Delete this room, with its {students} and all their results?", "Yes, delete it")

    def _delete_room(self, *_: object) -> None:
        self.room.delete()

    @on(wire.DeleteRoom, ask=_before_deleting, prepare=_delete_room)
    def show_deletion(self, *_: object) -> None:
        """The room has gone, so the desk is drawn again."""

    # What the class has done

    @on(wire.DownloadResults, read_only=True)
    def download_results(self, *_: object) -> Reply:
        return Reply(file=csv_text(self.results(for_page=True)))

    def results(self, *, for_page: bool = False) -> DataFrame:
        """A fleet that the background has not scored yet is scored now, which is slow.

        A page gets neither the true answer nor the scores of a question that is still open.
        """
        records = self._records

        def rows_of(task: Task) -> Iterator[tuple[object, ...]]:
            secret = for_page and task.kind == "ask" and records.is_open(task)
            for entry in records.entries(task, with_removed=True):
                yield (
                    records.student(entry.student).name,
                    task.kind,
                    entry.answer,
                    None if secret else entry.score,
                    task.number,
                    records.name_of(entry.opponent, "the computer") if task.kind == "pair" else "",
                    entry.points,
                    entry.when,
                    task.wording,
                    "" if secret else task.answer or task.worked_answer,
                    records.student(entry.student).removed,
                )

        for task, entry in playing.unscored(records):
            playing.score_fleet(records, task, entry)
        for task in records.tasks_of("ask"):
            if not (task.answer or task.choices or task.worked_answer):
                asking(records, task)  # This works out the answer, which an older release did not store.
        rows = self.read(lambda: [row for task in records.tasks for row in rows_of(task)])
        table = data_frame(rows, columns=_COLUMNS)
        return table.astype({"score": float, "when": "datetime64[s]", "removed": bool})

    def scores(self) -> list[Total]:
        """Over the questions that are over. Call this within a step."""
        over = [task for task in self._records.tasks_of("ask") if not self._records.is_open(task)]
        return self._records.totals(self._records.admitted, self._records.entries(*over))

    def _months(self) -> list[wire.DeskTable]:
        """This month's points, and the champion of each month before (A22)."""
        won = [each for each in self._records.entries(*self._records.tasks_of("pair")[::-1]) if each.points]
        tables = tables_of((each.when, self._records.name_of(each.student), each.points) for each in won)
        table = [wire.DeskRow([name, str(wins), str(points)]) for name, points, wins in this_month(tables)]
        past = [wire.DeskRow([month, names, str(points)]) for month, names, points in champion_rows(tables)]
        return [
            wire.DeskTable(f"{date.today():%B %Y}", ["Student", "Wins", "Points"], table),
            wire.DeskTable("Past champions", ["Month", "Champion", "Points"], past),
        ]

    def scene(self, who: Connection) -> wire.DeskSnapshot:
        records, served, closed = self._records, self.room.served, self._classroom.closed
        activity = None if closed else self._activity
        exhibit = activity.exhibit(self.background, self._classroom.present()) if activity else None
        status = exhibit.status if exhibit else "Scan the code, or open the link, and give your name."
        if activity and self._phones_shut_out:  # The joining screen has a button for this.
            status = _SHUT_OUT
        failure = f"{records.failure} The room goes on, but is not being kept." if records.failure else None
        scores = [] if closed else self.scores()
        answered = any(answers for *_, answers in scores)
        return wire.DeskSnapshot(
            rows=activity.rules.rows if activity else 0,
            cols=activity.rules.cols if activity else 0,
            status=self._why_closed if closed else status,
            heartbeat=not closed,
            notices=list(filter(None, [self.room.notice, failure])),
            room=records.name,
            link=served.state,
            code=[] if closed else _qr_code(served.state.url),
            local_only=served.address.local_only,
            locked=records.settings.locked,
            help_allowed=records.settings.help_allowed,
            students=[] if closed else list(map(self._listed, records.students.values())),
            exhibit=exhibit,
            questions_left=0 if closed else len(records.questions_left),
            scores=playing.score_table("Scores", "Answered", scores if answered else []),
            months=[] if closed else self._months(),
        )

    def _listed(self, student: Student) -> wire.ListedStudent:
        listed = partial(wire.ListedStudent, student.number, student.name)
        if student.removed:
            return listed("removed")
        if self._classroom.is_present(student):
            return listed("here")
        return listed("readmitted" if student.readmitted else "away")


@lru_cache(maxsize=4)
def _qr_code(url: str) -> list[str]:
    import segno  # Not installed in a browser.

    return ["".join(map(str, row)) for row in segno.make_qr(url).matrix]
