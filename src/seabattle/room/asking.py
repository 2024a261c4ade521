"""Ask: everyone answers one question, which is about the exact odds or is the teacher's own."""

import math
import re
import unicodedata
from abc import abstractmethod
from collections import Counter
from decimal import Decimal
from numbers import Number

import numpy as np
from msgspec.structs import replace

from seabattle.room import wire
from seabattle.room.activity import Activity
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.screens import drawing
from seabattle.screens.background import Background
from seabattle.screens.wire import Command, Heat
from seabattle.sea.board import indices
from seabattle.sea.errors import SeaBattleError, is_iterable, listed, quote
from seabattle.sea.layout import Layout
from seabattle.sea_battle import SEA_BATTLE, View
from seabattle.sea_battle.coaching.drills import read_probability
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.page.scene import exact_heat, sea
from seabattle.sea_battle.page.wire import SeaBattleSea

_MOST_NAMED, _MOST_SQUARES_NAMED, _BINS = 10, 4, 20
LONGEST_QUESTION, LONGEST_CHOICE, MOST_CHOICES = 300, 100, 8
_DECIMAL = r"(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?"
_FRACTION = r"(?:(\d+) )?(\d+) ?/ ?([1-9]\d*)"
_THOUSANDS = r"[1-9]\d{0,2}([ ,.'])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?"
_LONGEST_NUMBER = 40


def asking(records: Records, task: Task) -> "Asking":
    return OwnQuestion(records, task) if task.choices or task.answer else OddsQuestion(records, task)


class Asking(Activity):
    """What every question shares. Nothing that is shown while it is open depends on its true answer."""

    expects: wire.AnswerKind
    _truth: str
    """The sentence that gives the answer."""
    _heat: Heat | None = None
    """The map that gives it, if one does."""

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.view = View.parse(task.subject) if task.subject else None
        self.rules = self.view.rules if self.view else SEA_BATTLE
        self._square = self.rules.square(task.square) if task.square else None
        self._asked = indices([self._square] if self._square else [], self.rules)

    @abstractmethod
    def _mark(self, given: str) -> tuple[str, float | None]:
        """The answer in its tidy form, and its score."""

    @abstractmethod
    def _verdict(self, entry: Entry) -> str: ...

    @abstractmethod
    def _results(self, entries: list[Entry]) -> wire.Exhibit: ...

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        if isinstance(command, wire.GiveAnswer):
            self.records.enter(Entry(self.task.number, student.number, *self._mark(command.value)))
        else:
            super().carry_out(student, command, fleet)

    def scene(self, student: Student) -> wire.QuestionSnapshot:
        entry = self.records.entry(self.task, student)
        tapped = [self.rules.square(entry.answer)] if entry and self.expects == "square" else []
        position = self._position(indices(tapped, self.rules))
        status = self.task.wording
        if self.task.revealed:
            status = f"{self._verdict(entry) if entry else 'You gave no answer.'} {self._truth}"
        elif entry:
            status = f"{status} Your answer is {entry.answer}. You can change it until it is revealed."
        return wire.QuestionSnapshot(
            rows=self.rules.rows if position else 0,
            cols=self.rules.cols if position else 0,
            status=status,
            room=self.records.name,
            name=student.name,
            position=position,
            asked=self._asked[0] if self._asked else None,
            expects=self.expects,
            choices=list(self.task.choices),
            given=entry.answer if entry else None,
            open=not self.task.revealed,
        )

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        entries = self.records.entries(self.task)
        if self.task.revealed:
            return self._results(entries)
        shown = wire.Exhibit(
            status="Answer on your phone." if self.task.text else self.task.wording,
            question=self.task.text,
            choices=[wire.DeskRow([choice]) for choice in self.task.choices],
            count=f"{len(entries)} of {self.taking_part(present)}\nhave answered",
            revealable=True,
            boards=self._boards("Enemy waters"),
        )
        if self.view and not self.task.text:  # Otherwise the question takes the table's place.
            ships = [wire.DeskRow([name, str(length)]) for name, length in self.view.afloat]
            shown.table = wire.DeskTable("Ships left", ["Ship", "Squares"], ships)
        return shown

    def _position(self, aims: list[int]) -> SeaBattleSea | None:
        heat = self._heat if self.task.revealed else None
        return replace(sea(self.view, latest=False), heat=heat, aims=aims) if self.view else None

    def _boards(self, title: str) -> list[wire.DeskBoard]:
        position = self._position(self._asked)
        return [wire.DeskBoard(title, position)] if position else []

    def _closest(self, distances: list[tuple[float, Entry, str]], heading: str) -> wire.DeskTable:
        """The first few, and all who tie with them. Each entry comes with its figure for the last column."""
        ranked = sorted(distances, key=lambda each: each[0])
        rows = [
            wire.DeskRow([self.records.name_of(entry.student), entry.answer, figure])
            for distance, entry, figure in ranked
            if distance <= ranked[:_MOST_NAMED][-1][0]
        ]
        if rest := len(ranked) - len(rows):
            rows.append(wire.DeskRow([f"and {rest} more", "", ""]))
        return wire.DeskTable("Who came closest", ["Student", "Answer", heading], rows)


class OwnQuestion(Asking):
    """A choice or a number. A choice with no true answer is a poll, which scores nothing."""

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        if self.view:
            exact_map(self.view)  # It refuses a position that cannot happen.
        self.expects = "choice" if task.choices else "number"
        self._truth = f"The answer is {task.answer}." if task.answer else "No answer is right or wrong."

    def _mark(self, given: str) -> tuple[str, float | None]:
        if not self.task.choices:
            number = tidy_number(given)
            return number, float(is_right(number, self.task.answer))
        if given not in self.task.choices:
            raise SeaBattleError("That is not one of the choices.")
        return given, float(given == self.task.answer) if self.task.answer else None

    def _verdict(self, entry: Entry) -> str:
        if entry.score is None:
            return f"You said {entry.answer}."
        return f"You said {entry.answer}, which is {'right' if entry.score else 'wrong'}."

    def _results(self, entries: list[Entry]) -> wire.Exhibit:
        shown = wire.Exhibit(status=self._truth, question=self.task.text, boards=self._boards("Enemy waters"))
        if self.task.answer:
            shown.status += f" {sum(entry.score == 1 for entry in entries)} of {len(entries)} got it right."
        counts = Counter(entry.answer for entry in entries)
        for choice in self.task.choices:
            cells = [choice, f"{'✓ ' if choice == self.task.answer else ''}{counts[choice]}"]
            shown.choices.append(wire.DeskRow(cells, round(counts[choice] / max(len(entries), 1), 2)))
        if not self.task.choices:
            distances = [(self._distance(each), each, "✓" if each.score else "") for each in entries]
            shown.table = self._closest(distances, "Right")
        return shown

    def _distance(self, entry: Entry) -> float:
        given, true = nearest_values(entry.answer, self.task.answer)
        return 0 if entry.score else round(abs(given - true) / (abs(true) or 1), 9)


class OddsQuestion(Asking):
    """Everyone taps the likeliest shot in one position, or guesses one square's probability."""

    view: View

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self._odds = odds = exact_map(self.view)
        if not odds.best:
            raise SeaBattleError("Every ship is sunk, so there is nothing to ask.")
        self._heat = exact_heat(odds)
        if self._square:
            chance = odds.chances[self._square]
            self.expects, task.worked_answer = "percent", f"{100 * chance:.4g}%"
            self._heat.best = []
            self._truth = f"A shot at {self._square} hits {odds._in_words(chance)} of the fleets that fit."
        else:
            self.expects, task.worked_answer = "square", " ".join(map(str, odds.best))
            few = len(odds.best) <= _MOST_SQUARES_NAMED
            best = listed(odds.best, "or") if few else f"{odds.best[0]} or one of {len(odds.best) - 1} others"
            self._truth = f"The likeliest is {best}, at {odds._in_words(odds.chances.max())}."

    def _mark(self, given: str) -> tuple[str, float]:
        chances = self._odds.chances
        if self._square:
            guess = read_probability(given)
            return f"{100 * guess:.4g}%", round(float(1 - abs(guess - chances[self._square])), 6)
        square = self.view.check(given)
        return str(square), round(float(chances[square] / chances.max()), 6)

    def _results(self, entries: list[Entry]) -> wire.Exhibit:
        shown = wire.Exhibit(status=self._truth, boards=self._boards(f"The {self._odds.name.lower()}"))
        if self._square:
            # Rounded first, since a guess on a bar's edge would otherwise fall either side of it.
            bars = [int(round(_BINS * read_probability(entry.answer), 6)) for entry in entries]
            counts = Counter(min(bar, _BINS - 1) for bar in bars)
            truth = float(self._odds.chances[self._square])
            shown.histogram = wire.Histogram([counts[bar] for bar in range(_BINS)], truth)
        else:
            shown.boards.insert(0, wire.DeskBoard("The class's answers", self._taps(entries)))
        distances = [(1 - (entry.score or 0), entry, self._merit(entry)) for entry in entries]
        shown.table = self._closest(distances, "Points off" if self._square else "Probability")
        return shown

    def _verdict(self, entry: Entry) -> str:
        if self._square:
            return f"You said {entry.answer}, which is {self._merit(entry)} percentage points off."
        return f"Your {entry.answer} has a probability of {self._merit(entry)}."

    def _merit(self, entry: Entry) -> str:
        if self._square:
            return f"{'' if self._odds.exact else 'about '}{100 * (1 - (entry.score or 0)):.1f}"
        return self._odds._in_words(self._odds.chances[self.rules.square(entry.answer)])

    def _taps(self, entries: list[Entry]) -> SeaBattleSea:
        counts, taps = np.zeros(self.rules.shape, dtype=int), sea(self.view, latest=False)
        for entry in entries:
            counts[self.rules.square(entry.answer)] += 1
        taps.heat = drawing.heat("Answers", "How many students chose each square.", counts, "students")
        return taps


# Checking what a teacher wrote, and reading a number as a student types it


def checked_question(
    view: View | None,
    square: object = None,
    text: object = None,
    choices: object = None,
    answer: object = None,
) -> Task:
    """The arguments of `Room.ask`, as a task that has no number yet."""
    task = Task(0, "ask", view.share() if view else "")
    if square is not None:
        if not view:
            raise SeaBattleError("A square needs a board, so give a view too.")
        task.square = str(view.check(square))
    own = choices is not None or answer is not None
    if not (view or own):
        raise SeaBattleError("A question needs a view, or text with its choices or its answer.")
    if isinstance(text, Number):
        raise SeaBattleError(f"A question's text must be in words, not {quote(text)}.")
    if own or text is not None:
        task.text = _checked_text(text, "A question's text", LONGEST_QUESTION)
    if answer is not None:
        task.answer = _checked_text(answer, "The answer", LONGEST_CHOICE)
    if choices is not None:
        given = choices if is_iterable(choices) and not isinstance(choices, str) else ()
        task.choices = tuple(_checked_text(choice, "A choice", LONGEST_CHOICE) for choice in given)
        if not 2 <= len(set(task.choices)) == len(task.choices) <= MOST_CHOICES:
            raise SeaBattleError(f"choices must be a list of 2 to {MOST_CHOICES}, each different.")
        if task.answer and task.answer not in task.choices:
            raise SeaBattleError("The answer must be one of the choices, written out as it is there.")
    elif task.answer:
        try:
            task.answer = tidy_number(task.answer)
        except SeaBattleError as error:
            raise SeaBattleError(f"With no choices, the answer is a number. {error}") from None
    return task


def _checked_text(given: object, what: str, longest: int) -> str:
    text = " ".join(str(given).split()) if isinstance(given, str | Number) else ""
    if not 0 < len(text) <= longest or any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise SeaBattleError(f"{what} must be text of 1 to {longest} characters, not {quote(given)}.")
    return text


def tidy_number(typed: str) -> str:
    """Both "0,25" and "1/4" give "0.25". A percentage keeps its sign."""
    text = " ".join(typed.replace("\N{MINUS SIGN}", "-").lower().split())
    parts = re.fullmatch(r"([+-]?) ?(.*?) ?(%?)", text) if len(text) <= _LONGEST_NUMBER else None
    sign, digits, percent = parts.groups() if parts else ("", "", "")
    value = _unsigned(digits) * (-1 if sign == "-" else 1)
    return f"{int(value) if value.is_integer() else format(value, '.10g')}{percent}"


def _unsigned(text: str) -> float:
    if fraction := re.fullmatch(_FRACTION, text):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise SeaBattleError(f"Is that {whole} or {decimal}? Type {whole}, or {text}0 for the decimal.")
    if re.fullmatch(_DECIMAL, text):
        return float(text.replace(",", "."))
    if grouped := re.fullmatch(_THOUSANDS, text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    raise SeaBattleError("Type a number, such as 12, 0.25, 25% or 1/4.")


def nearest_values(guess: str, truth: str) -> tuple[float, float]:
    """The values of two tidy numbers. Where only one has a % sign, "25%" may also stand for 25."""
    readings = [(_value(guess), _value(truth))]
    bare = float(guess.removesuffix("%")), float(truth.removesuffix("%"))
    if guess.endswith("%") != truth.endswith("%") and min(bare) > 1:
        readings.append(bare)
    return min(readings, key=lambda pair: abs(pair[0] - pair[1]) / (abs(pair[1]) or 1))


def _value(number: str) -> float:
    return float(number[:-1]) / 100 if number.endswith("%") else float(number)


def is_right(guess: str, truth: str) -> bool:
    """A whole number must be exact. Otherwise either number may be the other, rounded."""
    given, true = nearest_values(guess, truth)
    if true.is_integer():
        return given == true
    return _is_rounded(given, true, figures=2) or _is_rounded(true, given, figures=3)


def _is_rounded(short: float, exact: float, figures: int) -> bool:
    """Whether `short` is `exact` to this many significant figures or more, and at least one decimal place."""
    fewest_places = max(1, figures - 1 - Decimal(exact).adjusted())
    places = max(fewest_places, len(format(Decimal(f"{short:.12g}"), "f").partition(".")[2]))
    return abs(short - exact) <= 0.500001 * math.pow(10, -places)
