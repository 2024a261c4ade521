"""Reads a class's export from Canvas, Moodle or Blackboard, finds each student's row, and adds the marks."""

import csv
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from io import StringIO
from itertools import count

from seabattle.arena.students import Student
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.files import PathLike, as_text, checked_path, read_bytes

_MOST_MEGABYTES = 20
# Headings, as `_key` gives them.
_FULL_NAME = "student", "fullname", "name", "studentname"
_FIRST_NAME, _LAST_NAME = ("firstname", "givenname"), ("lastname", "surname", "familyname")
_LOGINS = "username", "sisloginid", "emailaddress", "email", "id", "idnumber", "studentid", "sisuserid"
_TYPED_BY_STUDENTS = *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME, "onlinetext"
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


class _Row:
    """One below the headings. Its `name` is blank for Canvas's Points Possible, and its test student."""

    def __init__(self, cells: list[str], columns: Sequence[str]) -> None:
        self._texts = dict(zip(columns, cells, strict=False))
        # A site finds a student by ID, so a name may get the apostrophe that keeps it from being run.
        padded = cells + [""] * len(columns) if cells else []
        self.cells: list[object] = [
            as_text(cell) if column in _TYPED_BY_STUDENTS and cell != "-" else cell
            for column, cell in zip(columns, padded, strict=False)
        ]
        self.is_points_possible = "pointspossible" in map(_key, cells)
        first, last = self.text(*_FIRST_NAME), self.text(*_LAST_NAME)
        login = self.text("username", "identifier", "id")
        name = self.text(*_FULL_NAME) or f"{first} {last}".strip() or login
        self.name = "" if self.is_points_possible or name == "Student, Test" else name
        if "," in name:
            surname, _, forename = name.partition(",")
        else:
            forename, _, surname = name.rpartition(" ")
        first, last, logins = first or forename, last or surname, list(map(self.text, _LOGINS))
        names = [name, first + last, last + first, *logins, *(each.partition("@")[0] for each in logins)]
        self.keys = set(map(_key, names)) - {""}
        """All that a file of this student may be called."""
        self.ids = {
            "Moodle": re.sub(r"\D", "", self.text("identifier")),
            "Canvas": self.text("id") if {"student", "section"} & set(columns) else "",
            "Blackboard": self.text("username").casefold(),
        }
        """The ID by which each site names the files of hand-ins. Moodle's "ID number" is another."""

    def text(self, *headings: str) -> str:
        return next((self._texts[each].strip() for each in headings if self._texts.get(each)), "")


class Gradebook:
    """A roster that takes marks. Every cell stays the text that it was, so that the site takes it back."""

    def __init__(self, path: PathLike) -> None:
        name = f"The roster {quote(str(path))}"
        content = read_bytes(checked_path(path), name, _MOST_MEGABYTES)
        try:
            self._encoding = json.detect_encoding(content)  # Blackboard's .xls is text in UTF-16.
            text = content.decode(self._encoding)
            tables = {each: [*csv.reader(StringIO(text, newline=""), delimiter=each)] for each in ",;\t"}
        except (UnicodeError, csv.Error) as error:
            raise SeaBattleError(f"{name} is not a table in Unicode text. Save it as CSV UTF-8.") from error
        tops = [(at, each) for each in tables for at, row in enumerate(tables[each]) if _is_heading(row)]
        if not tops:
            raise SeaBattleError(
                f"{name} has no column of names. It needs the heading Student, Full name, Name or Username, "
                "or First name and Last name. Export it from your course site in English."
            )
        top, self._delimiter = min(tops, key=lambda pair: (pair[0], -len(tables[pair[1]][pair[0]])))
        table, self._newline = tables[self._delimiter], "\r\n" if "\r\n" in text else "\n"
        self._above, self.headings, self._columns = table[:top], table[top], list(map(_key, table[top]))
        for number, cells in enumerate(table[top:], top + 1):
            if any(cells[len(self.headings) :]):
                raise SeaBattleError(f"{name} has more cells than headings in row {number}. Export it again.")
        self.rows = [_Row(cells, self._columns) for cells in table[top + 1 :]]
        self._people = [row for row in self.rows if row.name]
        if not self._people:
            raise SeaBattleError(f"{name} has headings, but no student.")

    def add(self, students: Sequence[Student], totals: Mapping[str, float], title: str, most: float) -> None:
        """`students` all handed something in, and those in `totals` were marked, out of `most`.

        It sets `absent`, `late`, `unmatched` and `notes`, which a teacher should look at before importing.
        """
        fitting, by_id = {}, set()
        for student in students:
            own = [row for row in self._people if row.ids.get(student.site) == student.id.casefold()]
            if own:
                by_id.add(student.name)
            else:  # A row with another ID is someone else's, whatever its name.
                key = _key(student.name.removesuffix(f" {student.id}"))
                own = [row for row in self._people if key in row.keys and not row.ids.get(student.site)]
            fitting[student.name] = own
        self.unmatched, sure = {}, {}
        for name, rows in fitting.items():
            rivals = [other for other in totals if fitting[other] == rows and other != name]
            if len(rows) != 1:
                self.unmatched[name] = f"{len(rows)} rows of the roster fit." if rows else "no row fits."
            elif rivals := [other for other in rivals if other in by_id or name not in by_id]:
                self.unmatched[name] = f"the work of {rivals[0]} fits the same row."
            else:
                sure[name] = rows[0]
        self.absent = [row.name for row in self._people if not any(row in own for own in fitting.values())]
        self.late = [name for name, row in sure.items() if re.search(r"\blate\b", row.text("status"))]
        self.notes: list[str] = []
        marks = {row: totals[name] for name, row in sure.items() if name in totals}
        if {"identifier", "grade"} <= set(self._columns):
            self._fill_worksheet(marks, most)
        else:
            self._add_column(marks, title, most)

    def _add_column(self, marks: Mapping[_Row, float], title: str, most: float) -> None:
        """Canvas drops its totals from the headings but not from the rows, so the column goes before them."""
        totals = [at for at, heading in enumerate(self.headings) if _CANVAS_TOTAL.search(heading)]
        place = min(totals, default=len(self.headings))
        titles = (str(as_text(f"{title} {number}" if number > 1 else title)) for number in count(1))
        self.headings.insert(place, next(each for each in titles if each not in self.headings))
        for row in self.rows:
            if row.cells:
                row.cells.insert(place, most if row.is_points_possible else marks.get(row))

    def _fill_worksheet(self, marks: Mapping[_Row, float], most: float) -> None:
        """Moodle's grading worksheet takes no new column, and has its own for the marks."""
        for row, mark in marks.items():
            if not (grade := row.text("grade")):
                row.cells[self._columns.index("grade")] = mark
            elif not _is_number(grade, mark):
                self.notes.append(f"{row.name} keeps the roster's grade of {grade}, and not {mark}.")
        highest = next(filter(None, (row.text("maximumgrade") for row in self.rows)), "")
        if highest and not _is_number(highest, most):
            self.notes.append(
                f"The marks are out of {most}, but Moodle's maximum grade is {highest}. Change it in Moodle "
                "before you import them."
            )

    def content(self) -> bytes:
        writer = csv.writer(text := StringIO(), delimiter=self._delimiter, lineterminator=self._newline)
        writer.writerows([*self._above, self.headings, *(row.cells for row in self.rows)])
        return text.getvalue().encode(self._encoding, "backslashreplace")


def _key(text: str) -> str:
    """Its letters and digits, without capitals or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _is_heading(row: Sequence[str]) -> bool:
    keys = set(map(_key, row))
    has_both_names = keys & {*_FIRST_NAME} and keys & {*_LAST_NAME}
    return bool(has_both_names or keys & {*_FULL_NAME, "username", "identifier"})


def _is_number(text: str, number: float) -> bool:
    """Whether a site's text, such as 5.00 or 2,50, is that number."""
    return bool(re.fullmatch(r"\d+([.,]\d*)?", text)) and abs(float(text.replace(",", ".")) - number) < 0.005
