"""The result of marking: a class's marks, what it missed, and each student's feedback."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from html import escape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from seabattle.arena.students import Student, skipped_in_words
from seabattle.course.marking.gradebook import Gradebook
from seabattle.course.marking.lessons import Score
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.files import (
    PathLike,
    checked_path,
    csv_bytes,
    keep_a_copy,
    unused_name,
    write_csv,
    write_files,
    write_text,
)
from seabattle.sea.slow_imports import DataFrame, data_frame

NOT_REACHED = "marking stopped before it was done."
_COMMONEST = 3
_CHECKSUMS = ".seabattle-checksums.json"  # Of the files that `save` wrote, to tell them from the teacher's.
_DRILL_COLUMNS = "student drill number kind answer right guess truth error position".split()
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|#\x00-\x1f]')
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
pre { font-size: 13px; white-space: pre-wrap; margin: 0; padding: 8px }
img { max-width: 100% }
table { border-collapse: collapse }
td, th { padding: 4px 10px; text-align: left; vertical-align: top; border-bottom: 1px solid #dde3e8 }
blockquote { margin-left: 0; padding-left: 1em; border-left: 4px solid #dde3e8 }
.input_area { background: #f4f6f8; margin: 8px 0 }
.output_stderr, .output_error { background: #fdecea }
.prompt { display: none }
"""


class Marked(NamedTuple):
    """One notebook."""

    lesson: str
    scores: dict[str, Score]
    best_case: float
    """Its total, if each hidden check that the student attempted were passed."""
    html: str
    written: Sequence[str] = ()
    guesses: Sequence[tuple[str, str]] = ()
    drill_answers: Sequence[dict[str, object]] = ()
    has_extra_exercises: bool = False

    @property
    def total(self) -> float:
        return sum(each.earned for each in self.scores.values())


class Row(NamedTuple):
    student: Student
    notebooks: list[Marked]
    """One for each lesson. There are none if nothing could be marked."""
    status: str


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

    def __init__(self, rows: list[Row], skipped: dict[str, str], book: Gradebook | None) -> None:
        self.skipped, self.complete, self._book = skipped, NOT_REACHED not in skipped.values(), book
        self._statuses = {row.student.name: row.status for row in rows}
        self._notebooks = [(row.student.name, each) for row in rows for each in row.notebooks]
        self._in_moodle = [row.student for row in rows if row.notebooks and row.student.site == "Moodle"]
        # Marking with the wrong lesson runs to its end, but marks nobody.
        self._finished = self.complete and bool(self._notebooks)
        lessons = dict(sorted({each.lesson: each for _, each in self._notebooks}.items()))
        self._title = listed(list(lessons) or ["marks"])
        self._names = Counter(name for each in lessons.values() for name in [*each.scores, *each.written])
        self._exercises = [self._column(each, name) for each in lessons.values() for name in each.scores]
        self._written = [self._column(each, name) for each in lessons.values() for name in each.written]
        self._scores = [
            (student, self._column(each, name), score)
            for student, each in self._notebooks
            for name, score in each.scores.items()
        ]
        work = {row.student.name: row.notebooks for row in rows if row.notebooks}
        self._totals = {name: _total(each.total for each in own) for name, own in work.items()}
        self.feedback = {
            name: page(f"Feedback for {name}", [each.html for each in own]) for name, own in work.items()
        }
        self.absent, self.unmatched, self.notes, late = [], {}, [], []
        if book:
            most = _total(score.points for each in lessons.values() for score in each.scores.values())
            book.add([row.student for row in rows], self._totals, self._title, most)
            self.absent, self.unmatched, self.notes, late = book.absent, book.unmatched, book.notes, book.late
        self.late = [student.name for student, *_ in rows if student.late or student.name in late]
        if longer := [student for student, each in self._notebooks if each.has_extra_exercises]:
            self.notes.append(
                f"There are more exercises than the lesson has in the work of {listed(longer)}. If you set "
                "them, give your own notebook as --lesson."
            )

    def _column(self, notebook: Marked, name: str) -> str:
        return name if self._names[name] == 1 and name != "status" else f"{notebook.lesson}: {name}"

    @cached_property
    def table(self) -> DataFrame:
        """A row for each student: the points earned on each exercise, their `total`, and a `status`.

        A written question's column is empty. So are the marks of a student with no notebook that could be
        marked, and the status says why.
        """
        rows = {name: {"student": name, "total": total} for name, total in self._totals.items()}
        for student, column, score in self._scores:
            rows[student][column] = score.earned
        table = data_frame(list(rows.values()), ["student", *self._exercises, *self._written, "total"])
        table = table.set_index("student").astype(float).fillna(dict.fromkeys(self._exercises, 0))
        table = table.convert_dtypes().astype(dict.fromkeys(self._written, "Float64"))
        return table.reindex(list(self._statuses)).assign(status=list(self._statuses.values()))

    @cached_property
    def gradebook(self) -> DataFrame:
        """The roster, with each student's total. Its own cells are text, just as the site wrote them."""
        if not self._book:
            raise SeaBattleError("There is no gradebook. Give sb.mark your class's export as roster=.")
        return data_frame([row.cells for row in self._book.rows if row.cells], self._book.headings)

    @cached_property
    def reasons(self) -> DataFrame:
        """A row for each `student` and `exercise`: whether it `passed` in full, and the check's `reason`."""
        rows = [(student, column, score.share == 1, score.reason) for student, column, score in self._scores]
        return data_frame(rows, ["student", "exercise", "passed", "reason"])

    @cached_property
    def missed(self) -> DataFrame:
        """A row for each `exercise` and `reason` for failing it, with how many `students`, worst first."""
        failures = [(column, score.reason) for _, column, score in self._scores if score.share < 1]
        rows = [(column, reason, count) for (column, reason), count in Counter(failures).most_common()]
        students = Counter(column for column, _ in failures)
        rows.sort(key=lambda row: (-students[row[0]], self._exercises.index(row[0])))
        return data_frame(rows, ["exercise", "reason", "students"])

    @cached_property
    def predictions(self) -> DataFrame:
        """A row for each `student` and `question`, with their `prediction`, which may be blank."""
        rows = [(student, each.lesson, *pair) for student, each in self._notebooks for pair in each.guesses]
        return data_frame(rows, ["student", "lesson", "question", "prediction"])

    @cached_property
    def drills(self) -> DataFrame:
        """The `results` of each named drill, as the notebooks record them, with the `student` and `drill`."""
        rows = [row | {"student": student} for student, each in self._notebooks for row in each.drill_answers]
        return data_frame(rows, _DRILL_COLUMNS)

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
        files = {f"{name}.csv": csv_bytes(table) for name, table in tables.items()}
        summary = page("The class's marks", [self._repr_html_()])
        files["class.html"] = summary.encode(errors="backslashreplace")
        pages = {student: html.encode(errors="backslashreplace") for student, html in self.feedback.items()}
        uses = Counter[str]()
        for student, html in pages.items():
            name = _for_a_file(student)
            uses[name.casefold()] += 1  # Some disks take Ada and ada for one file.
            copy = uses[name.casefold()]
            files[f"feedback/{name}.html" if copy == 1 else f"feedback/{name} #{copy}.html"] = html
        if self._book:
            files["gradebook.csv"] = self._book.content()
        if self._in_moodle:
            files["feedback.zip"] = _zipped({_for_moodle(each): pages[each.name] for each in self._in_moodle})
        return files

    def _report(self) -> tuple[str, DataFrame, dict[str, list[str]]]:
        """A heading, the marks, and remarks, each with any lines that belong under it."""
        heading = f"{counted(len(self._totals), 'student')}, marked on {self._title}."
        marks = self.table.drop(columns="status").astype("string").fillna("-")
        remarks = {}
        for name, rows in self.missed.groupby("exercise", sort=False):
            reasons = [f"{row.students} × {row.reason}" for row in rows.head(_COMMONEST).itertuples()]
            remarks[f"{counted(rows.students.sum(), 'student')} missed {name}:"] = reasons
        lists = {
            "Absent, with nothing handed in:": self.absent,
            "Late, with no points taken off:": self.late,
            "Unmatched, so not in the gradebook:": [f"{name}: {why}" for name, why in self.unmatched.items()],
            "Yours to mark, and not in the total:": self._written,
        }
        remarks |= {line: under for line, under in lists.items() if under}
        statuses = [f"{name}: {status}" for name, status in self._statuses.items() if status != "Marked."]
        remarks |= {line: [] for line in [*self.notes, *statuses, *skipped_in_words(self.skipped)]}
        shown = marks.rename_axis(index=None, columns="student")
        return heading if self._totals else "No hand-in was marked.", shown, remarks

    def __repr__(self) -> str:
        heading, marks, remarks = self._report()
        lines = [heading] if marks.empty else [heading, marks.to_string()]
        return "\n".join(lines + ["\n  ".join([line, *under]) for line, under in remarks.items()])

    def _repr_html_(self) -> str:
        heading, marks, remarks = self._report()
        parts = [f"<p>{escape(heading)}</p>", "" if marks.empty else marks.to_html(border=0)]
        for line, under in remarks.items():
            items = "".join(f"<li>{escape(each)}</li>" for each in under)
            parts += [f"<p>{escape(line)}</p>", items and f"<ul>{items}</ul>"]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def page(title: str, parts: Sequence[str]) -> str:
    """A page to save. It shows students' work, so it may run no script and load nothing."""
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>{''.join(parts)}</body></html>"
    )


def _total(points: Iterable[float]) -> float:
    total = round(sum(points), 4)
    return total if total % 1 else round(total)  # So that it is written as 2, and not as 2.0.


def _for_a_file(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name).encode()[:200].decode(errors="ignore")


def _for_moodle(student: Student) -> str:
    """Moodle splits a folder's name at its underscores, and finds the student by the second part."""
    name = _for_a_file(student.name.removesuffix(f" {student.id}")).replace("_", " ")
    return f"{name}_{student.id}_assignsubmission_file_/feedback.html"


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """They are undated, so that the same files make the same zip."""
    with ZipFile(zipped := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return zipped.getvalue()


def _update(folder: Path, files: Mapping[str, bytes]) -> None:
    """Puts `files` in place of those that were last saved in the folder and have not been edited since."""
    checksums, outdated = {}, {}
    with suppress(FileNotFoundError, ValueError, TypeError):  # With no record, all files are the teacher's.
        checksums = dict(json.loads((folder / _CHECKSUMS).read_bytes()))
    for file in [*folder.glob("*"), *folder.glob("feedback/*")]:
        if (name := file.relative_to(folder).as_posix()) in checksums:
            content = file.read_bytes()
            if sha256(content).hexdigest() == checksums[name] and content != files.get(name):
                outdated[name] = content
    if pages := {name: content for name, content in outdated.items() if name.endswith(".html")}:
        unused_name(folder / "pages.zip", "earlier").write_bytes(_zipped(pages))
    for name in outdated:
        if name.endswith(".csv"):
            keep_a_copy(folder / name)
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
    write_files(folder, written)
