"""Hide: everyone arranges a fleet, and Hard tries each. No fleet is ever shown, since it may be hunted."""

from seabattle.play.battle import with_ship_placed
from seabattle.play.wire import Place, Start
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
_TASK = "Hide your fleet where the computer will be slow to find it, then press Hand in."


def hiding_task(rules: Rules) -> Task:
    Layout.random(rules)  # A fleet that does not fit is refused now, and not on each phone.
    return Task(0, "hide", View(rules).share())


class Hiding(Activity):
    """A fleet counts once it is changed or handed in. As it was dealt, it says nothing of how people hide."""

    rules: Rules

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.rules = View.parse(task.subject).rules
        self._layouts = fleets_of(records, task)

    def newcomers(self, students: list[Student]) -> list[Student]:
        return [] if self.task.revealed else [each for each in students if each.number not in self._layouts]

    def deal(self, newcomers: int) -> list[Layout]:
        return [Layout.random(self.rules) for _ in range(newcomers)]

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:
        self._layouts |= {student.number: fleets.pop() for student in newcomers}

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        if not (layout := fleet or self._layouts.get(student.number)):
            raise SeaBattleError("Your fleet is still being dealt. Try again in a moment.")
        if isinstance(command, Place):
            layout = with_ship_placed(layout, command)
        entry = self.records.entry(self.task, student)
        done = isinstance(command, Start) or bool(entry and entry.done)
        self._layouts[student.number] = layout
        self.records.enter(Entry(self.task.number, student.number, str(layout), done=done))

    def scene(self, student: Student) -> wire.HidingSnapshot | str:
        entry, revealed = self.records.entry(self.task, student), self.task.revealed
        if revealed and not entry:
            return "The fleets are in. Look at the teacher's screen."
        if not (layout := self._layouts.get(student.number)):
            return "One moment…"
        done, status = bool(entry and entry.done), _TASK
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

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        entries = self.records.entries(self.task)
        if not self.task.revealed:
            done = sum(entry.done for entry in entries)
            count = f"{done} of {self.taking_part(present)}\nhave handed in a fleet"
            return wire.Exhibit(status=_TASK, count=count, revealable=True)
        rows = list(map(self._row, sorted(entries, key=lambda entry: -(entry.score or 0))))
        table = wire.DeskTable("Shots that the computer needs", ["Fleet of", "On average"], rows)
        if len(entries) < FEWEST_TO_MAP:
            why = f"Where the class hid is shown for {FEWEST_TO_MAP} fleets or more, to keep each secret."
            return wire.Exhibit(status=why, table=table)
        found = background.get("hid", occupancy, tuple(self._layouts[entry.student] for entry in entries))
        if not isinstance(found, Occupancy):
            return wire.Exhibit(status="Counting…", table=table)
        maps = {"Where the class hid": found.shares, "Fleets placed at random": found.expected}
        top = float(max(shares.max() for shares in maps.values()))
        boards = [self._board(title, shares, top) for title, shares in maps.items()]
        return wire.Exhibit(status=repr(found), table=table, boards=boards)

    def _row(self, entry: Entry) -> wire.DeskRow:
        shots = "…" if entry.score is None else f"{entry.score:.1f}"
        cells = [self.records.name_of(entry.student), shots]
        return wire.DeskRow(cells, action="hunt", student=entry.student)

    def _board(self, title: str, shares: Floats, top: float) -> wire.DeskBoard:
        board, note = sea(View(self.rules)), "The share of the fleets with a ship on each square."
        board.heat = drawing.heat("Fleets", note, shares, "share")
        board.heat.top, board.tally = top, ""
        return wire.DeskBoard(title, board)


def fleets_of(records: Records, task: Task) -> dict[int, Layout]:
    """By student."""
    rules = View.parse(task.subject).rules
    return {entry.student: Layout.parse(entry.answer, rules) for entry in records.entries(task)}


def latest_fleets(records: Records) -> dict[int, Layout]:
    """By student, from the latest time that the class hid."""
    hides = records.tasks_of("hide")
    return fleets_of(records, hides[-1]) if hides else {}


def unscored(records: Records) -> list[tuple[Task, Entry]]:
    """The fleets that Hard has yet to try, the latest first."""
    hides = reversed(records.tasks_of("hide"))
    return [(task, entry) for task in hides for entry in records.entries(task) if entry.score is None]


def score_fleet(records: Records, task: Task, entry: Entry) -> None:
    """Its score is the shots that Hard takes on average. This is slow."""
    rules = View.parse(task.subject).rules
    records.give_score(entry, round(par_of(rules, Layout.parse(entry.answer, rules)), 2))
