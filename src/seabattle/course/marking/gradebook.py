"""Reads a class's export from Canvas, Moodle or Blackboard, finds each student's row, and adds the marks."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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


@dataclass
class Gradebook:
    """A roster with the marks in it, and whatever a teacher should look at before importing it."""

    rows: list[list[object]]
    """From the headings down."""
    content: bytes = b""
    absent: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    unmatched: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Roster:
    """Every cell stays the text that it was, so that the site takes the file back."""

    def __init__(self, path: PathLike) -> None:
        name = f"The roster {quote(str(path))}"
        content = read_bytes(checked_path(path), name, _MOST_MEGABYTES)
        try:
            self._encoding = json.detect_encoding(content)  # Blackboard's .xls is text in UTF-16.
            text = content.decode(self._encoding)
            self._newline = "\r\n" if "\r\n" in text else "\n"
            tables = {
                each: list(csv.reader(io.StringIO(text, newline=""), delimiter=each)) for each in ",;\t"
            }
        except (UnicodeError, csv.Error) as error:
            raise SeaBattleError(f"{name} is not a table in Unicode text. Save it as CSV UTF-8.") from error
        found = [
            (at, each) for each, rows in tables.items() for at, row in enumerate(rows) if _is_heading(row)
        ]
        if not found:
            raise SeaBattleError(
                f"{name} has no column of names. It needs the heading Student, Full name, Name or Username, "
                "or First name and Last name. Export it from your course site in English."
            )
        top, self._delimiter = min(found, key=lambda pair: (pair[0], -len(tables[pair[1]][pair[0]])))
        rows = tables[self._delimiter]
        self._above, self._headings, self._rows = rows[:top], rows[top], rows[top + 1 :]
        self._columns = [_key(heading) for heading in self._headings]
        for number, row in enumerate(self._rows, top + 2):
            if any(row[len(self._headings) :]):
                raise SeaBattleError(f"{name} has more cells than headings in row {number}. Export it again.")
        self._people = {at: who for at, row in enumerate(self._rows) if (who := self._name_in(row))}
        if not self._people:
            raise SeaBattleError(f"{name} has headings, but no student.")

    def _cell(self, row: Sequence[str], *headings: str) -> str:
        cells = dict(zip(self._columns, row, strict=False))
        return next((cells[heading].strip() for heading in headings if cells.get(heading)), "")

    def _name_in(self, row: Sequence[str]) -> str:
        """Canvas has rows that are nobody's, such as Points Possible, and a test student."""
        name = f"{self._cell(row, *_FIRST_NAME)} {self._cell(row, *_LAST_NAME)}".strip()
        name = self._cell(row, *_FULL_NAME) or name or self._cell(row, "username", "identifier", "id")
        return "" if _is_points_possible(row) or name == "Student, Test" else name

    def _site_id(self, row: Sequence[str], site: str) -> str:
        """The ID by which that site names the files of hand-ins. Moodle's "ID number" is another."""
        if site == "Moodle":
            return re.sub(r"\D", "", self._cell(row, "identifier"))
        if site == "Canvas" and {"student", "section"} & set(self._columns):
            return self._cell(row, "id")
        return self._cell(row, "username").casefold() if site == "Blackboard" else ""

    def _keys(self, at: int) -> set[str]:
        """All that a file of this row's student may be called."""
        row, name = self._rows[at], self._people[at]
        last, first = name.split(",", 1) if "," in name else name.rpartition(" ")[::-2]
        first, last = self._cell(row, *_FIRST_NAME) or first, self._cell(row, *_LAST_NAME) or last
        logins = [self._cell(row, heading) for heading in _LOGINS]
        names = [name, first + last, last + first, *logins, *(each.partition("@")[0] for each in logins)]
        return set(map(_key, names)) - {""}

    def _candidates(self, students: Sequence[Student]) -> tuple[dict[str, list[int]], set[str]]:
        """The rows that each student may have, and those students whose rows the site's ID gave."""
        keys = {at: self._keys(at) for at in self._people}
        ids = {
            site: {at: self._site_id(self._rows[at], site) for at in self._people}
            for site in {each.site for each in students}
        }
        rows, by_id = {}, set()
        for student in students:
            own = ids[student.site]
            rows[student.name] = [at for at, each in own.items() if each and each == student.id.casefold()]
            if rows[student.name]:
                by_id.add(student.name)
            else:  # A row with another ID is someone else's, whatever its name.
                name = _key(student.name.removesuffix(f" {student.id}"))
                rows[student.name] = [at for at, each in own.items() if not each and name in keys[at]]
        return rows, by_id

    def with_marks(
        self, students: Sequence[Student], totals: Mapping[str, float], title: str, most: float
    ) -> Gradebook:
        """`students` all handed something in, and those in `totals` were marked, out of `most`."""
        book, marks = Gradebook([]), {}
        candidates, by_id = self._candidates(students)
        for name, rows in candidates.items():
            rivals = [other for other in totals if candidates[other] == rows and other != name]
            if len(rows) != 1:
                book.unmatched[name] = f"{len(rows)} rows of the roster fit." if rows else "no row fits."
            elif rivals := [other for other in rivals if other in by_id or name not in by_id]:
                book.unmatched[name] = f"the work of {rivals[0]} fits the same row."
            else:
                if re.search(r"\blate\b", self._cell(self._rows[rows[0]], "status")):  # Moodle says so.
                    book.late.append(name)
                if name in totals:
                    marks[rows[0]] = totals[name]
        claimed = {at for rows in candidates.values() for at in rows}
        book.absent = [name for at, name in self._people.items() if at not in claimed]
        book.rows = [list(self._headings), *map(self._for_a_spreadsheet, self._rows)]
        if {"identifier", "grade"} <= set(self._columns):
            self._fill_worksheet(book, marks, most)
        else:
            self._add_column(book, marks, title, most)
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self._delimiter, lineterminator=self._newline)
        writer.writerows([*self._above, *book.rows])
        book.content = text.getvalue().encode(self._encoding, "backslashreplace")
        return book

    def _for_a_spreadsheet(self, row: list[str]) -> list[object]:
        """A site finds a student by ID, so a name may get the apostrophe that keeps it from being run."""
        cells = zip(self._columns, [*row, *[""] * len(self._columns)], strict=False) if row else []
        return [
            as_text(cell) if column in _TYPED_BY_STUDENTS and cell != "-" else cell for column, cell in cells
        ]

    def _add_column(self, book: Gradebook, marks: Mapping[int, float], title: str, most: float) -> None:
        """Canvas drops its totals from the headings but not from the rows, so the column goes before them."""
        totals = [at for at, heading in enumerate(self._headings) if _CANVAS_TOTAL.search(heading)]
        place = min(totals, default=len(self._headings))
        titles = (as_text(f"{title} {number}" if number > 1 else title) for number in count(1))
        book.rows[0].insert(place, next(each for each in titles if each not in self._headings))
        for at, row in enumerate(self._rows):
            if row:
                book.rows[at + 1].insert(place, most if _is_points_possible(row) else marks.get(at))

    def _fill_worksheet(self, book: Gradebook, marks: Mapping[int, float], most: float) -> None:
        """Moodle's grading worksheet takes no new column, and has its own for the marks."""
        for at, mark in marks.items():
            if not (grade := self._cell(self._rows[at], "grade")):
                book.rows[at + 1][self._columns.index("grade")] = mark
            elif not _is_number(grade, mark):
                book.notes.append(f"{self._people[at]} keeps the roster's grade of {grade}, and not {mark}.")
        highest = next(filter(None, (self._cell(row, "maximumgrade") for row in self._rows)), "")
        if highest and not _is_number(highest, most):
            book.notes.append(
                f"The marks are out of {most}, but Moodle's maximum grade is {highest}. Change it in Moodle "
                "before you import them."
            )


def _key(text: str) -> str:
    """Its letters and digits, without capitals or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _is_heading(row: Sequence[str]) -> bool:
    keys = set(map(_key, row))
    return bool(
        keys & {*_FULL_NAME, "username", "identifier"} or (keys & {*_FIRST_NAME} and keys & {*_LAST_NAME})
    )


def _is_points_possible(row: Sequence[str]) -> bool:
    return "pointspossible" in map(_key, row)


def _is_number(text: str, number: float) -> bool:
    """Whether a site's text, such as 5.00 or 2,50, is that number."""
    return bool(re.fullmatch(r"\d+([.,]\d*)?", text)) and abs(float(text.replace(",", ".")) - number) < 0.005
