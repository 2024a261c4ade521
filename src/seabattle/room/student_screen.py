"""What a student's phone shows outside a game: joining, waiting, a question or a fleet to hide."""

from collections.abc import Callable

from seabattle.play.screens.connection import Connection
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command, Snapshot
from seabattle.play.wire import Place, Shuffle, Start
from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.records import Records
from seabattle.room.roll import Member
from seabattle.sea.errors import SeaBattleError


class StudentScreen(Screen):
    """Each browser has its own, so one student's tap is published to nobody else."""

    def __init__(self, records: Records, member: Member, activity: Callable[[], Activity | None]) -> None:
        super().__init__(records.scheduler)
        self._records, self._member, self._activity = records, member, activity
        for command in wire.GiveAnswer, Place, Shuffle, Start:
            self.on(command, self._pass_on)

    def _pass_on(self, _: Connection, command: Command) -> None:
        student, activity = self._member.student, self._activity()
        if not student or student.removed or not activity:
            raise SeaBattleError("There is nothing to answer just now.")
        activity.carry_out(student, command)
        self.run_and_publish()

    def stale_message(self) -> str:
        return "That came too late: the teacher has moved on."

    def scene(self, connection: Connection) -> Snapshot:
        student, activity, room = self._member.student, self._activity(), self._records.name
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
