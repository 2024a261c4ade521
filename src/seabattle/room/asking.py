"""Ask: everyone taps the best shot in one position, or guesses one square's probability."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.screens import drawing
from seabattle.screens.background import Background
from seabattle.screens.wire import Command, Heat
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.layout import Layout
from seabattle.sea_battle.coaching.drills import read_probability
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.page.heat import exact_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.page.wire import SeaBattleSea
from seabattle.sea_battle.view import View

_MOST_NAMED, _MOST_SQUARES_NAMED, _BINS = 10, 4, 20


class Asking(Activity):
    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.view = View.parse(task.subject)
        self.rules = self.view.rules
        self._square = None if task.square is None else self.view.check(task.square)
        self._odds = exact_map(self.view)
        if not self._odds.best:
            raise SeaBattleError("Every ship is sunk, so there is nothing to ask.")

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        if not isinstance(command, wire.GiveAnswer):
            return super().carry_out(student, command, fleet)
        chances = self._odds.chances
        if self._square:
            guess = read_probability(command.value)
            answer, score = f"{100 * guess:.4g}%", 1 - abs(guess - chances[self._square])
        else:
            square = self.view.check(command.value)
            answer, score = str(square), chances[square] / chances.max()
        self.require_open()
        self.records.enter(Entry(self.task.number, student.number, answer, round(float(score), 6)))
        return None

    def scene(self, student: Student, background: Background) -> wire.QuestionSnapshot:
        entry, revealed = self.records.entry(self.task, student), self.task.revealed
        position = self._position(with_odds=revealed)
        if entry and not self._square:
            position.aims = indices([self.rules.square(entry.answer)], self.rules)
        status = self._question
        if revealed:
            status = f"{self._verdict(entry) if entry else 'You gave no answer.'} {self._truth}"
        elif entry:
            status = f"{status} Your answer is {entry.answer}. You can change it until it is revealed."
        return wire.QuestionSnapshot(
            rows=self.rules.rows,
            cols=self.rules.cols,
            status=status,
            room=self.records.name,
            name=student.name,
            position=position,
            asked=indices([self._square], self.rules)[0] if self._square else None,
            open=not revealed,
        )

    def exhibit(self, background: Background) -> wire.Exhibit:
        entries, revealed = self.records.entries(self.task), self.task.revealed
        position = self._position(with_odds=revealed)
        position.aims = indices([self._square] if self._square else [], self.rules)
        if not revealed:
            return wire.Exhibit(
                status=self._question,
                count=f"{len(entries)} of {len(self.records.admitted)}\nhave answered",
                revealable=True,
                boards=[wire.DeskBoard("Enemy waters", position)],
                table=wire.DeskTable("Ships left", ["Ship", "Squares"], self._ships_left),
            )
        shown = wire.Exhibit(status=self._truth, boards=[wire.DeskBoard("The exact odds", position)])
        if self._square:
            guesses = [read_probability(entry.answer) for entry in entries]
            counts = np.histogram(guesses, _BINS, (0, 1))[0].tolist()
            shown.histogram = wire.Histogram(counts, float(self._odds.chances[self._square]))
        else:
            shown.boards.insert(0, wire.DeskBoard("The class's answers", self._taps(entries)))
        closest = sorted(entries, key=lambda entry: -(entry.score or 0))[:_MOST_NAMED]
        columns = ["Student", "Answer", "Points off" if self._square else "Probability"]
        rows = [
            wire.DeskRow([self.name_of(each.student), each.answer, self._merit(each)]) for each in closest
        ]
        shown.table = wire.DeskTable("Who came closest", columns, rows)
        return shown

    @property
    def _question(self) -> str:
        if self._square:
            return f"What is the probability that a shot at {self._square} hits?"
        return "Which shot is likeliest to hit? Tap it."

    @cached_property
    def _truth(self) -> str:
        odds = self._odds
        if self._square:
            return f"A shot at {self._square} hits {odds.chances[self._square]:.1%} of the fleets that fit."
        few = len(odds.best) <= _MOST_SQUARES_NAMED
        best = listed(odds.best, "or") if few else f"{odds.best[0]} or one of {len(odds.best) - 1} others"
        return f"The likeliest is {best}, at {odds.chances.max():.1%}."

    @property
    def _ships_left(self) -> list[wire.DeskRow]:
        return [wire.DeskRow([name, str(length)]) for name, length in self.view.afloat]

    def _verdict(self, entry: Entry) -> str:
        if self._square:
            return f"You said {entry.answer}, which is {self._merit(entry)} percentage points off."
        return f"Your {entry.answer} has a probability of {self._merit(entry)}."

    def _merit(self, entry: Entry) -> str:
        if self._square:
            return f"{100 * (1 - (entry.score or 0)):.1f}"
        return f"{self._odds.chances[self.rules.square(entry.answer)]:.1%}"

    def _position(self, *, with_odds: bool) -> SeaBattleSea:
        position = sea(self.view, latest=False)
        position.heat = self._heat if with_odds else None
        return position

    @cached_property
    def _heat(self) -> Heat:
        heat = exact_heat(self._odds)
        return replace(heat, best=[]) if self._square else heat

    def _taps(self, entries: list[Entry]) -> SeaBattleSea:
        counts, taps = np.zeros(self.rules.shape, dtype=int), sea(self.view, latest=False)
        for entry in entries:
            counts[self.rules.square(entry.answer)] += 1
        taps.heat = drawing.heat("Answers", "How many students chose each square.", counts, "students")
        return taps
