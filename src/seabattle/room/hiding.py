"""Hide: everyone arranges a fleet, and Hard tries each. No fleet is ever shown, since it may be hunted."""

from collections.abc import Iterator, Sequence

from seabattle.play import wire as game_wire
from seabattle.play.battle import with_ship_placed
from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.screens import drawing
from seabattle.screens.background import Background
from seabattle.screens.wire import Command
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea.placements import Floats
from seabattle.sea_battle.coaching.occupancy import Occupancy, occupancy
from seabattle.sea_battle.hunt import par_of
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

FEWEST_TO_MAP = 3
"""A map of fewer fleets would give them away."""


class Hiding(Activity):
    """A fleet counts once it is changed or handed in. As it was dealt, it says nothing of how people hide."""

    rules: Rules

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.rules = View.parse(task.subject).rules
        self._layouts = fleets_of(records, task)

    def deal(self, students: Sequence[Student]) -> list[Layout]:
        return [Layout.random(self.rules) for each in students if each.number not in self._layouts]

    def begin(self, present: Sequence[Student], fleets: list[Layout]) -> None:
        self._layouts = {student.number: fleet for student, fleet in zip(present, fleets, strict=True)}

    def welcome(self, student: Student, fleets: list[Layout]) -> None:
        if fleets and not self.task.revealed:
            self._layouts.setdefault(student.number, fleets[0])

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        self.require_open()
        if not (layout := fleet or self._layouts.get(student.number)):
            raise SeaBattleError("Your fleet is still being dealt. Try again in a moment.")
        if isinstance(command, game_wire.Place):
            layout = with_ship_placed(layout, command)
        entry = self.records.entry(self.task, student)
        done = isinstance(command, game_wire.Start) or bool(entry and entry.done)
        self._layouts[student.number] = layout
        self.records.enter(Entry(self.task.number, student.number, str(layout), done=done))

    def scene(self, student: Student, background: Background) -> wire.HidingSnapshot | str:
        entry, revealed = self.records.entry(self.task, student), self.task.revealed
        if revealed and not entry:
            return "The fleets are in. Look at the teacher's screen."
        if not (layout := self._layouts.get(student.number)):
            return "One moment…"
        done = bool(entry and entry.done)
        status = "Hide your fleet where the computer will be slow to find it, then press Hand in."
        if entry and revealed:
            status = "The computer is trying your fleet…"
            if entry.score is not None:
                status = f"The computer's Hard level takes {entry.score:.1f} shots on average to sink it."
        elif done:
            status = "Your fleet is handed in. You can still move ships until the results are revealed."
        return wire.HidingSnapshot(
            rows=self.rules.rows,
            cols=self.rules.cols,
            status=status,
            room=self.records.name,
            name=student.name,
            own=sea(View(self.rules), layout),
            open=not revealed,
            done=done,
        )

    def exhibit(self, background: Background, present: Sequence[Student]) -> wire.Exhibit:
        entries = self.records.entries(self.task)
        if not self.task.revealed:
            done = sum(entry.done for entry in entries)
            return wire.Exhibit(
                status="Hide your fleet where the computer will be slow to find it, then press Hand in.",
                count=f"{done} of {self.taking_part(present)}\nhave handed in a fleet",
                revealable=True,
            )
        shown = wire.Exhibit(
            status=f"Where the class hid is shown for {FEWEST_TO_MAP} fleets or more, to keep each secret.",
            table=self._ranking(entries),
        )
        if len(entries) >= FEWEST_TO_MAP:
            found = background.get("hid", occupancy, tuple(self._layouts[entry.student] for entry in entries))
            shown.status = repr(found) if isinstance(found, Occupancy) else "Counting…"
            if isinstance(found, Occupancy):
                top = float(max(found.shares.max(), found.expected.max()))
                shown.boards = [
                    self._board("Where the class hid", found.shares, top),
                    self._board("Fleets placed at random", found.expected, top),
                ]
        return shown

    def _ranking(self, entries: list[Entry]) -> wire.DeskTable:
        rows = [
            wire.DeskRow(
                [self.name_of(entry.student), "…" if entry.score is None else f"{entry.score:.1f}"],
                action="hunt",
                student=entry.student,
            )
            for entry in sorted(entries, key=lambda entry: -(entry.score or 0))
        ]
        return wire.DeskTable("Shots that the computer needs", ["Fleet of", "On average"], rows)

    def _board(self, title: str, shares: Floats, top: float) -> wire.DeskBoard:
        board = sea(View(self.rules))
        board.heat = drawing.heat(
            "Fleets", "The share of the fleets with a ship on each square.", shares, "share"
        )
        board.heat.top, board.tally = top, ""
        return wire.DeskBoard(title, board)


def fleets_of(records: Records, task: Task) -> dict[int, Layout]:
    """By student."""
    rules = View.parse(task.subject).rules
    return {entry.student: Layout.parse(entry.answer, rules) for entry in records.entries(task)}


def unscored(records: Records) -> Iterator[tuple[Task, Entry]]:
    """The fleets that Hard has yet to try, the latest first."""
    for task in records.tasks[::-1]:
        if task.kind == "hide":
            yield from ((task, entry) for entry in records.entries(task) if entry.score is None)


def fleet_score(subject: str, fleet: str) -> float:
    """The shots that Hard takes on average. This is slow."""
    rules = View.parse(subject).rules
    return round(par_of(rules, Layout.parse(fleet, rules)), 2)
