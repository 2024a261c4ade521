"""The result of marking: a class's marks, what it missed, and each student's feedback."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from seabattle.arena import text_table
from seabattle.arena.students import skipped_in_words
from seabattle.course.marking.job import Marked
from seabattle.course.marking.page import page
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.files import PathLike, checked_path, write_csv

if TYPE_CHECKING:
    import pandas as pd

_COMMONEST = 3
_DRILL_COLUMNS = [
    "student",
    "drill",
    "number",
    "kind",
    "answer",
    "right",
    "guess",
    "truth",
    "error",
    "position",
]


class Marks:
    """What `mark` returns. It shows itself as the marks, what the class missed, and the files it skipped.

    table, missed, reasons, predictions, drills: pandas tables.
    feedback: each student's HTML page, as text.
    skipped: the reason for each file that was not marked.
    notes, complete: anything else to know, and whether marking ran to its end.
    to_csv(), save(): the table as a file, or everything in a folder.
    """

    def __init__(
        self,
        work: Mapping[str, Sequence[Marked]],
        statuses: Mapping[str, str],
        skipped: dict[str, str],
        notes: Sequence[str],
        complete: bool,
    ) -> None:
        """`statuses` has every student, and `work` has those with a notebook that was marked."""
        self._statuses = statuses
        self._work, self.skipped, self.notes, self.complete = work, skipped, tuple(notes), complete
        marked = sorted((each for own in work.values() for each in own), key=lambda each: each.lesson)
        exercises = dict.fromkeys((each.lesson, name) for each in marked for name in each.verdicts)
        self._lessons = list(dict.fromkeys(each.lesson for each in marked))
        uses = Counter(["student", "total", "status", *(name for _, name in exercises)])
        self._columns = {
            (lesson, name): name if uses[name] == 1 else f"{lesson}: {name}" for lesson, name in exercises
        }
        self._verdicts = {
            student: {
                self._columns[each.lesson, name]: verdict
                for each in own
                for name, verdict in each.verdicts.items()
            }
            for student, own in work.items()
        }
        self.feedback = {
            student: page(f"Feedback for {student}", [each.html for each in own])
            for student, own in work.items()
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each student: 1 or 0 for each exercise, their `total`, and a `status`.

        The marks of a student with no notebook that could be marked are empty, and the status says why.
        """
        rows = [
            [student, *(int(own.get(column, [False])[0]) for column in self._columns.values())]
            for student, own in self._verdicts.items()
        ]
        table = _frame(rows, ["student", *self._columns.values()]).set_index("student")
        table = table.assign(total=table.sum(axis=1)).astype("Int64").reindex(list(self._statuses))
        return table.assign(status=list(self._statuses.values()))

    @cached_property
    def reasons(self) -> pd.DataFrame:
        """A row for each `student` and `exercise`: whether it `passed`, and the check's `reason`."""
        rows = [
            [student, name, *verdict]
            for student, own in self._verdicts.items()
            for name, verdict in own.items()
        ]
        return _frame(rows, ["student", "exercise", "passed", "reason"])

    @cached_property
    def missed(self) -> pd.DataFrame:
        """A row for each `exercise` and `reason` for failing it, with how many `students`, worst first."""
        rows = [
            [name, reason, count] for name, reasons in self._missed for reason, count in reasons.most_common()
        ]
        return _frame(rows, ["exercise", "reason", "students"])

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row for each `student` and `question`, with their `prediction`, which may be blank."""
        rows = [
            [student, each.lesson, *pair]
            for student, own in self._work.items()
            for each in own
            for pair in each.guesses
        ]
        return _frame(rows, ["student", "lesson", "question", "prediction"])

    @cached_property
    def drills(self) -> pd.DataFrame:
        """The `results` of each named drill, as the notebooks record them, with the `student` and `drill`."""
        answers = [
            answer | {"student": student}
            for student, own in self._work.items()
            for each in own
            for answer in each.drill_answers
        ]
        return _frame([list(map(answer.get, _DRILL_COLUMNS)) for answer in answers], _DRILL_COLUMNS)

    def to_csv(self, path: PathLike) -> None:
        """Write the table for a gradebook. Text that a spreadsheet would run gets a leading apostrophe."""
        write_csv(self.table.reset_index(), path)

    def save(self, folder: PathLike) -> None:
        """Write marks.csv, predictions.csv, drills.csv, class.html, and each student's page in feedback/."""
        place = checked_path(folder)
        pages = {Path("class.html"): page("The class's marks", [self._repr_html_()])}
        uses = Counter[str]()
        for student, html in self.feedback.items():
            name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", student)[:80]
            uses[name.casefold()] += 1  # Some disks take Ada and ada for one file.
            copy = uses[name.casefold()]
            pages[Path("feedback", f"{name}.html" if copy == 1 else f"{name} #{copy}.html")] = html
        try:
            (place / "feedback").mkdir(parents=True, exist_ok=True)
            for file, html in pages.items():
                (place / file).write_text(html, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise SeaBattleError(f"{quote(str(folder))} cannot be written: {error}.") from error
        self.to_csv(place / "marks.csv")
        write_csv(self.predictions, place / "predictions.csv")
        write_csv(self.drills, place / "drills.csv")

    @property
    def _missed(self) -> list[tuple[str, Counter[str]]]:
        reasons = {column: Counter[str]() for column in self._columns.values()}
        for own in self._verdicts.values():
            for column, (passed, reason) in own.items():
                reasons[column].update([] if passed else [reason])
        return sorted(
            ((name, each) for name, each in reasons.items() if each), key=lambda pair: -pair[1].total()
        )

    @property
    def _heading(self) -> str:
        if not self._work:
            return "No hand-in was marked."
        return f"{counted(len(self._work), 'student')}, marked on {listed(self._lessons)}."

    @property
    def _cells(self) -> list[list[str]]:
        marks = self.table.drop(columns="status").astype("string").fillna("-")
        return [["student", *marks.columns], *map(list, marks.itertuples())]

    @property
    def _remarks(self) -> list[tuple[str, list[str]]]:
        """Lines, each with any that belong under it."""
        missed = [
            (
                f"{counted(reasons.total(), 'student')} missed {name}:",
                [f"{count} × {reason}" for reason, count in reasons.most_common(_COMMONEST)],
            )
            for name, reasons in self._missed
        ]
        statuses = [f"{name}: {status}" for name, status in self._statuses.items() if status != "Marked."]
        return [*missed, *((line, []) for line in [*self.notes, *statuses, *skipped_in_words(self.skipped)])]

    def __repr__(self) -> str:
        table = [text_table.as_text(self._cells)] if self._statuses else []
        return "\n".join(
            [self._heading, *table, *("\n  ".join([line, *under]) for line, under in self._remarks)]
        )

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self._heading)}</p>", text_table.as_html(self._cells) if self._statuses else ""]
        for line, under in self._remarks:
            items = "".join(f"<li>{escape(each)}</li>" for each in under)
            parts += [f"<p>{escape(line)}</p>", items and f"<ul>{items}</ul>"]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _frame(rows: Sequence[Sequence[object]], columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
