"""The result of marking: a class's marks, what it missed, and each student's feedback."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from seabattle.arena.students import Student, skipped_in_words
from seabattle.course.marking.gradebook import Roster
from seabattle.course.marking.job import Marked, page
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.files import (
    PathLike,
    checked_path,
    csv_bytes,
    keep_a_copy,
    unused_name,
    write_csv,
    write_text,
)

if TYPE_CHECKING:
    import pandas as pd

_COMMONEST = 3
_CHECKSUMS = ".seabattle-checksums.json"  # Of the files that `save` wrote, to tell them from the teacher's.
_DRILL_COLUMNS = "student drill number kind answer right guess truth error position".split()
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|#\x00-\x1f]')


class Marks:
    """What `mark` returns. It shows itself as the marks, what the class missed, and the files it skipped.

    table, missed, reasons, predictions, drills: pandas tables.
    gradebook: the roster with the marks added, as a pandas table.
    absent, late, unmatched: who is on the roster and has no work, who was late, and who has no sure row.
    feedback: each student's HTML page, as text.
    skipped: the reason for each file that was not marked.
    notes, complete: anything else to know, and whether marking ran to its end.
    to_csv(), save(): the table as a file, or everything in a folder.
    """

    def __init__(
        self,
        students: Sequence[Student],
        work: Mapping[str, Sequence[Marked]],
        statuses: Mapping[str, str],
        skipped: dict[str, str],
        notes: Sequence[str],
        complete: bool,
        roster: Roster | None,
    ) -> None:
        """`statuses` has every student, and `work` has those with a notebook that was marked."""
        self._students, self._statuses = students, statuses
        self._work, self.skipped, self.notes, self.complete = work, skipped, tuple(notes), complete
        marked = sorted((each for own in work.values() for each in own), key=lambda each: each.lesson)
        points = {(each.lesson, name): score.points for each in marked for name, score in each.scores.items()}
        written = dict.fromkeys((each.lesson, name) for each in marked for name in each.written)
        self._lessons = list(dict.fromkeys(each.lesson for each in marked))
        uses = Counter(["student", "total", "status", *(name for _, name in [*points, *written])])
        columns = {key: key[1] if uses[key[1]] == 1 else ": ".join(key) for key in [*points, *written]}
        self._exercises, self._written = [columns[key] for key in points], [columns[key] for key in written]
        self._scores = {
            student: {
                columns[each.lesson, name]: score for each in own for name, score in each.scores.items()
            }
            for student, own in work.items()
        }
        self._totals = {student: _plain(sum(each.total for each in own)) for student, own in work.items()}
        title, most = listed(self._lessons or ["marks"]), _plain(sum(points.values()))
        self._book = book = roster.with_marks(students, self._totals, title, most) if roster else None
        self.absent, self.unmatched = (book.absent, book.unmatched) if book else ([], {})
        self.late = [each.name for each in students if each.late or (book and each.name in book.late)]
        self.feedback = {
            student: page(f"Feedback for {student}", [each.html for each in own])
            for student, own in work.items()
        }

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each student: the points earned on each exercise, their `total`, and a `status`.

        A written question's column is empty. So are the marks of a student with no notebook that could be
        marked, and the status says why.
        """
        rows = [
            [
                student,
                *(own[name].earned if name in own else 0 for name in self._exercises),
                *(None for _ in self._written),
                self._totals[student],
            ]
            for student, own in self._scores.items()
        ]
        table = _frame(rows, ["student", *self._exercises, *self._written, "total"]).set_index("student")
        table = table.astype(float).convert_dtypes().astype(dict.fromkeys(self._written, "Float64"))
        return table.reindex(list(self._statuses)).assign(status=list(self._statuses.values()))

    @cached_property
    def gradebook(self) -> pd.DataFrame:
        """The roster, with each student's total. Its own cells are text, just as the site wrote them."""
        if not self._book:
            raise SeaBattleError("There is no gradebook. Give sb.mark your class's export as roster=.")
        headings, *rows = self._book.rows
        return _frame(list(filter(None, rows)), list(map(str, headings)))

    @cached_property
    def reasons(self) -> pd.DataFrame:
        """A row for each `student` and `exercise`: whether it `passed` in full, and the check's `reason`."""
        rows = [
            [student, name, score.share == 1, score.reason]
            for student, own in self._scores.items()
            for name, score in own.items()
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
        """Write the table for a gradebook. Text that a spreadsheet would run gets a leading apostrophe.

        A different file that is there is kept as a copy, and is not replaced at all by an unfinished table.
        """
        write_csv(self.table.reset_index(), path, complete=self._finished)

    def save(self, folder: PathLike) -> None:
        """Write marks.csv, predictions.csv, drills.csv, class.html, and each student's page in feedback/.

        With a roster there is gradebook.csv too, and for hand-ins from Moodle, feedback.zip.
        Earlier marks in the folder are kept as copies, and a file that you edited or added is left alone.
        Unfinished marks replace nothing, and go to a subfolder. It prints whichever of these it did.
        """
        place = checked_path(folder)
        try:
            if not self._finished and (place / "marks.csv").exists():
                place = unused_name(place / "marks", "unfinished")
                print(f"These marks are unfinished, so they are in {place}, and replace nothing.")
            (place / "feedback").mkdir(parents=True, exist_ok=True)
            _update(place, self._files())
        except OSError as error:
            raise SeaBattleError(f"{quote(str(folder))} cannot be written: {error}.") from error

    def _files(self) -> dict[str, bytes]:
        tables = {"marks": self.table.reset_index(), "predictions": self.predictions, "drills": self.drills}
        pages = {"class.html": page("The class's marks", [self._repr_html_()])}
        uses = Counter[str]()
        for student, html in self.feedback.items():
            name = _for_a_file(student)
            uses[name.casefold()] += 1  # Some disks take Ada and ada for one file.
            copy = uses[name.casefold()]
            pages[f"feedback/{name}.html" if copy == 1 else f"feedback/{name} #{copy}.html"] = html
        files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        if self._book:
            files["gradebook.csv"] = self._book.content
        if in_moodle := [one for one in self._students if one.site == "Moodle" and one.name in self._work]:
            files["feedback.zip"] = self._zip_for_moodle(in_moodle)
        return files | {name: html.encode(errors="backslashreplace") for name, html in pages.items()}

    def _zip_for_moodle(self, students: Sequence[Student]) -> bytes:
        """Moodle splits a folder's name at its underscores, and finds the student by the second part."""
        content = BytesIO()
        with ZipFile(content, "w") as archive:
            for student in students:
                name = _for_a_file(student.name.removesuffix(f" {student.id}")).replace("_", " ")
                undated = ZipInfo(f"{name}_{student.id}_assignsubmission_file_/feedback.html")
                html = self.feedback[student.name].encode(errors="backslashreplace")
                archive.writestr(undated, html, ZIP_DEFLATED)
        return content.getvalue()

    @property
    def _finished(self) -> bool:
        """Marking with the wrong lesson runs to its end, but marks nobody."""
        return self.complete and bool(self._work)

    @property
    def _missed(self) -> list[tuple[str, Counter[str]]]:
        reasons = {column: Counter[str]() for column in self._exercises}
        for own in self._scores.values():
            for column, score in own.items():
                reasons[column].update([score.reason] if score.share < 1 else [])
        return sorted(
            ((name, each) for name, each in reasons.items() if each), key=lambda pair: -pair[1].total()
        )

    @property
    def _heading(self) -> str:
        if not self._work:
            return "No hand-in was marked."
        return f"{counted(len(self._work), 'student')}, marked on {listed(self._lessons)}."

    @property
    def _shown(self) -> pd.DataFrame:
        marks = self.table.drop(columns="status").astype("string").fillna("-")
        return marks.rename_axis(index=None, columns="student")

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
        lists = {
            "Absent, with nothing handed in:": self.absent,
            "Late, with no points taken off:": self.late,
            "Unmatched, so not in the gradebook:": [f"{name}: {why}" for name, why in self.unmatched.items()],
            "Yours to mark, and not in the total:": self._written,
        }
        lines = [
            *self.notes,
            *(self._book.notes if self._book else []),
            *statuses,
            *skipped_in_words(self.skipped),
        ]
        return [*missed, *(pair for pair in lists.items() if pair[1]), *((line, []) for line in lines)]

    def __repr__(self) -> str:
        table = [self._shown.to_string()] if self._statuses else []
        return "\n".join(
            [self._heading, *table, *("\n  ".join([line, *under]) for line, under in self._remarks)]
        )

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(self._heading)}</p>", self._shown.to_html(border=0) if self._statuses else ""]
        for line, under in self._remarks:
            items = "".join(f"<li>{escape(each)}</li>" for each in under)
            parts += [f"<p>{escape(line)}</p>", items and f"<ul>{items}</ul>"]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _plain(points: float) -> float:
    """So that it is written as 2, and not as 2.0."""
    return round(points, 4) if round(points, 4) % 1 else round(points)


def _for_a_file(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name).encode()[:200].decode(errors="ignore")


def _update(folder: Path, files: Mapping[str, bytes]) -> None:
    """Puts `files` in place of those that were last saved in the folder and have not been edited since."""
    ours = _unedited(folder)
    outdated = [name for name, content in ours.items() if files.get(name) != content]
    for name in outdated:
        if name.endswith(".csv"):
            keep_a_copy(folder / name)
    if pages := [name for name in outdated if name.endswith(".html")]:
        with ZipFile(unused_name(folder / "pages.zip", "earlier"), "x", ZIP_DEFLATED) as archive:
            for name in pages:
                archive.writestr(name, ours[name])
    for name in outdated:
        (folder / name).unlink()
    written = {}
    for name, content in files.items():
        file = folder / name
        if file.exists() and file.read_bytes() != content:
            file = unused_name(file, "new")
            print(f"{name} has been edited or is your own, so it is left alone. The new one is {file}.")
        written[file.relative_to(folder).as_posix()] = content
    checksums = {name: sha256(content).hexdigest() for name, content in written.items()}
    write_text(folder / _CHECKSUMS, json.dumps(checksums))
    for name, content in written.items():
        (folder / name).write_bytes(content)


def _unedited(folder: Path) -> dict[str, bytes]:
    """The files that are still as `save` wrote them. With no record of that, all are the teacher's."""
    checksums = {}
    with suppress(FileNotFoundError, ValueError, TypeError):
        checksums = dict(json.loads((folder / _CHECKSUMS).read_bytes()))
    files = {
        file.relative_to(folder).as_posix(): file for file in [*folder.glob("*"), *folder.glob("feedback/*")]
    }
    contents = {name: file.read_bytes() for name, file in files.items() if name in checksums}
    return {name: each for name, each in contents.items() if sha256(each).hexdigest() == checksums[name]}


def _frame(rows: Sequence[Sequence[object]], columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns)
