"""Finds a grid in a text, and puts each of its cells on a square. Positions and fleets are both read so.

First each line is cut into cells. The grid is then one unbroken run of lines, next to its header if it has
one. Remarks before and after it are left out, but only if the board has all its rows without them. Any other
line is a row, and must read.
"""

import csv
import re
from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from seabattle.sea.board import RUSSIAN_COLUMNS, Square
from seabattle.sea.errors import SeaBattleError, counted, instance_of, listed, one_of, quote

LONGEST_GRID, MOST_LINES = 100_000, 1_000
_MOST_QUOTED = 3
_MEANINGS = {"unknown", "water", "miss", "hit", "sunk", "ship"}
_LABEL_RUNS: list[Sequence[str]] = [
    ascii_lowercase,
    RUSSIAN_COLUMNS.lower() + "лмнопрстуфхцчшщ",
    [chr(code) for code in range(0x430, 0x450)],  # The Cyrillic alphabet, with no letter skipped.
    [str(number) for number in range(100)],
    [str(number) for number in range(1, 100)],
]
# Stands for an empty cell while a line is still set apart by spaces.
_EMPTY = "\ue000"
_INVISIBLE = dict.fromkeys([*range(0xFE00, 0xFE10), 0xFEFF, 0x200B, 0x200E, 0x200F, 0x20E3])
_LABEL = re.compile(r"(?:row |col |column )?(?:0*([0-9]{1,2})|([a-z\u0430-\u044f]))[.:)]*")
_NUMBER = re.compile(r"[0-9]{1,2}(?:\.0*)?|[0-9](?:\.[0-9]+)?e\+0[01]")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_BORDER = re.compile(r"[| ]*+[-+=|:_ –—\u2500-\u2570]+")
_BOXED = re.compile(r"\s*+(\w*+)\s*\|([^|]*)\|\s*+(\1)?\s*")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_BETWEEN_LISTS = re.compile(r"\[\s*(?=\[)|(?<=\])[\s,]*\]|(?<=\])\s*,")
_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"|([^\s,]+)")
_TOKEN = re.compile(r"[^\s,;|\"]+")

Row = list[str]


def plain_symbol(cell: object) -> str:
    """Without the differences that nobody means: case, what cannot be seen, and `1.0` for `1`."""
    text = str(cell).translate(_INVISIBLE).lower().strip()
    return f"{float(text):g}" if _NUMBER.fullmatch(text) else text.replace(_EMPTY, "")


def read_legend(legend: object, meanings: Collection[str], other_words: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each symbol, written as a grid's cells are. `other_words` may stand for meanings."""
    if not isinstance(legend, Mapping | None):
        example = {"~": next(iter(meanings))}
        raise SeaBattleError(
            f"legend must give each symbol its meaning, like {example}, not {quote(legend)}."
        )
    read = {}
    for symbol, meaning in (legend or {}).items():
        word = other_words.get(meaning.lower(), meaning) if isinstance(meaning, str) else meaning
        read[plain_symbol(symbol)] = one_of(word, f"In a legend, the meaning of {quote(symbol)}", meanings)
    return read


def checked_text(text: object) -> str:
    given = instance_of(text, str, "A grid", "str(view)")
    if len(given) > LONGEST_GRID or sum(bool(line.strip()) for line in given.splitlines()) > MOST_LINES:
        raise SeaBattleError(
            f"That grid is too long: the limit is {LONGEST_GRID:,} characters and {MOST_LINES:,} lines."
        )
    return given


class Line(NamedTuple):
    text: str
    cells: Row
    separated: bool = False
    """Whether its cells are a spreadsheet's, and so may be empty or left off at the right."""

    @property
    def filled(self) -> Row:
        return [cell for cell in self.cells if cell]


def read_lines(text: str, width: int, symbols: Collection[str]) -> list[Line]:
    """The lines of a grid with `width` squares to a row, less blank lines and borders."""
    text, in_use = checked_text(text).translate(_INVISIBLE).lower(), "".join(symbols)
    for drawn, typed in {"…": "...", "│": "|", "┃": "|", "║": "|"}.items():
        text = text if drawn in in_use else text.replace(drawn, typed)
    if "[" not in in_use and len(_BRACKETED.findall(text)) > 1:
        text = _BRACKETED.sub(_spaced_items, _BETWEEN_LISTS.sub("\n", text))
    written = [line for line in text.splitlines() if line.strip(" \xa0") and "```" not in line]
    # On a narrow board, two pipes may as well stand between three cells.
    boxed = width > 3 or any(_BORDER.fullmatch(line) and "|" not in line for line in written)
    separator = _separator([line for line in written if not (boxed and _BOXED.fullmatch(line))], width)
    piped = [line.strip() for line in written if line.count("|") >= width]
    framed = separator == "|" and all(line[0] == line[-1] == "|" for line in piped)

    def cut(line: str) -> Line:
        if boxed and not separator and (box := _BOXED.fullmatch(line)):
            return Line(line, [*box[1].split(), *_in_box(box[2], width, symbols)])
        if separator and (separator in line or _label(plain_symbol(line))):
            inner = line.strip()[1:-1] if framed and line.count("|") > width else line
            return Line(line, _split(inner, separator), separated=True)
        return Line(line.replace(_EMPTY, " "), _words(line, width, symbols))

    # A line of dashes is a row only if it has a dash for each square, and dashes are symbols here.
    lines = list(map(cut, written))
    rows = [line.cells for line in lines if len(line.cells) >= width and not _BORDER.fullmatch(line.text)]
    used = set(symbols).union(*rows)
    return [
        line
        for line in lines
        if not _BORDER.fullmatch(line.text) or (len(line.cells) == width and used.issuperset(line.cells))
    ]


def _spaced_items(bracketed: re.Match[str]) -> str:
    """A list or an array's row as a program prints it, or a cell such as `[x]` or `[ ]`."""
    items = [plain_symbol("".join(item)) or _EMPTY for item in _ITEM.findall(bracketed[1])]
    return f" {' '.join(items) or _EMPTY} "


def _separator(lines: list[str], width: int) -> str:
    """The one that makes the most full rows of short cells. Empty if spaces, or nothing, part the cells."""

    def full_rows(separator: str) -> int:
        rows = [_split(line, separator) for line in lines if line.count(separator) >= width - 1]
        # The first cell may be a heading, and a row with one odd cell is still a row.
        return sum(2 * sum(" " in cell for cell in cells) < len(cells) for _, *cells in rows)

    best = max("\t;|,", key=full_rows)
    # One line of prose, or one stray tab, does not make a spreadsheet.
    others = sum(best not in line and width in (len(line.split()), len(line)) for line in lines)
    return best if full_rows(best) >= max(others, 1) else ""


def _split(line: str, separator: str) -> Row:
    return list(map(plain_symbol, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))


def _in_box(inner: str, width: int, symbols: Collection[str]) -> Row:
    """Between two bars a blank is a square, so the cells are told by where they stand."""
    words = _words(inner, width, symbols)
    if len(inner) == width + 2 and inner[0] == inner[-1] == " ":
        inner = inner[1:-1]
    pitch = (len(inner) + 1) // width
    evenly_spaced = abs(len(inner) - pitch * width) <= (pitch > 1) and not inner[pitch * width :].strip()
    if len(words) == width or not (pitch and evenly_spaced):
        return words
    return [inner[at * pitch : (at + 1) * pitch].strip() for at in range(width)]


def _words(line: str, width: int, symbols: Collection[str]) -> Row:
    """Cells set apart by spaces, or run together as in `..ox.`."""
    words = line.replace("|", " ").split()
    if _DATE.fullmatch(line.strip()):  # Its ten characters could pass for a row of wrecks and dashes.
        return words
    labelled_run = re.fullmatch(rf"(\d*|\w\d?[.:)]* )(\S{{{width}}})", " ".join(words))
    if labelled_run and (len(words) == 1 or labelled_run[2] not in symbols):
        return [*labelled_run[1].split(), *labelled_run[2]]
    cells = []
    for word in words:
        mostly_symbols = 2 * sum(character in symbols for character in word) > len(word)
        whole = len(words) >= width or word in symbols or _NUMBER.fullmatch(word) or not mostly_symbols
        cells += [plain_symbol(word)] if whole else list(word)
    return cells


class Axis(NamedTuple):
    """The labels along one edge of a grid."""

    places: list[int]
    """The zero-based row or column that each label names, in the order written."""
    first: str
    """The label of place 0, such as "a", "0" or "1"."""
    in_order: bool


def _label(cell: str) -> str:
    """The letter or number in a cell such as `b`, `07` or `7:`. Empty if it is no label."""
    match = _LABEL.fullmatch(cell)
    return match[1] or match[2] if match else ""


def axis(cells: Row) -> Axis | None:
    """None unless the cells are the start of an alphabet, or of a count from 0 or 1, in any order."""
    labels = list(map(_label, cells))
    for run in _LABEL_RUNS:
        start = list(run[: len(labels)])
        if len(labels) > 1 and sorted(start) == sorted(labels):
            return Axis([start.index(each) for each in labels], start[0], start == labels)
    return None


def read_grid(text: str, rows: int, cols: int, symbols: Mapping[str, str]) -> "Grid":
    """Letters name columns and numbers name rows, on whichever edge and in whichever order they stand.

    `symbols` gives the meaning of each symbol that is expected. By them a row is told from a title.
    """
    grid = Grid(text, cols, rows, symbols)
    # A fleet may use A and B as symbols. Then they are labels only if there is one for each column.
    if not grid.turned or ("a" in symbols and len(grid.rows) != cols):
        grid = Grid(text, rows, cols, symbols)
    if grid.turned and rows != cols and (grid.height, len(grid.rows)) != (cols, cols):
        raise SeaBattleError(
            f"The grid has {len(grid.rows)} letters down the side. Letters name the columns here, so it "
            f"needs {cols} lettered lines, each with {rows} squares. A square or a letter is missing."
        )
    return grid


class Grid:
    """The rows and labels in a text, if the grid is written as `height` lines of `width` squares."""

    def __init__(self, text: str, height: int, width: int, symbols: Mapping[str, str]) -> None:
        self.height, self.width, self.symbols = height, width, symbols
        self.top: Axis | None = None
        self.indent = 0
        """The cells before the header's first label."""
        lines = read_lines(text, width, symbols)
        self.sparse = sum(len(line.filled) >= width for line in lines) < height
        """Whether its rows have empty cells, as a spreadsheet's may."""
        beside, beyond = self._take_header(lines)
        kept = self._labelled_rows(beside) or self._rows_among_remarks(beside)
        start, end = (kept[0], kept[-1] + 1) if kept else (0, 0)
        self.lines = beside[start:end]
        self.left_out = [line for line in beside[end:] + beside[:start][::-1] + beyond if line.filled]
        self.side, self.rows = self._take_side_labels([line.cells for line in self.lines])
        self.turned = bool(self.side and self.side.first.isalpha())

    def _take_header(self, lines: list[Line]) -> tuple[list[Line], list[Line]]:
        """The lines on the side of the header where the rows are, and the rest."""
        rowlike = [not self._is_remark(line) for line in lines]
        for at, line in enumerate(lines):
            above, below = sum(rowlike[:at]), sum(rowlike[at + 1 :])
            spare = below >= self.height or (above >= self.height and not below)
            if not (labels := self._header_labels(line, lines[at + 1 : at + 3], spare=spare)):
                continue
            self.top, self.indent = axis(labels), line.cells.index(labels[0])
            if below < min(above, self.height):
                return lines[:at], lines[at + 1 :]
            rest = lines[at + 1 :]
            if below > self.height and _BORDER.fullmatch(rest[0].text) and "|" in rest[0].text:
                rest = rest[1:]  # Markdown's line under the header.
            # Some programs print the header again under the last row.
            return rest[: self.height] + [each for each in rest[self.height :] if each != line], lines[:at]
        return lines, []

    def _header_labels(self, line: Line, following: list[Line], *, spare: bool) -> Row:
        """Empty unless the line is a header. Labels that could be symbols count only on a line to spare."""
        labels = line.filled if axis(line.filled) else line.filled[1:]  # The corner may hold a word.
        found, whole = axis(labels), len(labels) == self.width
        if not found or not (found.in_order or (whole and found.first.isalpha())):
            return []
        if found.first.isalpha() and labels[0] not in self.symbols:
            return labels
        if labels != line.filled and _label(line.filled[0]):
            return []
        side = axis([each.cells[0] for each in following if len(each.cells) > len(labels)])
        if whole and (spare or side or not line.cells[0]):
            return labels
        return labels if spare and side else []

    def _labelled_rows(self, lines: list[Line]) -> list[int]:
        """Where the rows are, if each has its label. A line that could be one more row is kept too."""
        written = [at for at, line in enumerate(lines) if line.filled]
        for start in range(len(written) - self.height + 1):
            run = written[start : start + self.height]
            labels = [lines[at].filled[0] for at in run]
            if (self.indent or all(len(lines[at].cells) > self.width for at in run)) and axis(labels):
                return [at for at in written if at in run or self._could_join(lines[at], labels)]
        return []

    def _could_join(self, line: Line, labels: Row) -> bool:
        first = "".join(_TOKEN.findall(line.text)[:1])
        only_marks = all(cell in self.symbols for cell in line.filled)
        return only_marks or bool(axis([*labels, first])) or (first in labels and not self._is_remark(line))

    def _rows_among_remarks(self, lines: list[Line]) -> list[int]:
        """Where the rows are. If they are too few, a remark with the shape of a row is taken for one."""
        kept = [at for at, line in enumerate(lines) if not self._is_remark(line)]
        shaped = [at for at, line in enumerate(lines) if at in kept or self._has_row_shape(line)]
        if kept and (kept[-1] - kept[0] + 1 >= self.height or shaped[-1] - shaped[0] >= self.height):
            return kept
        return shaped

    def _has_row_shape(self, line: Line) -> bool:
        return line.separated or len(line.cells) in (self.width, self.width + 1)

    def _is_remark(self, line: Line) -> bool:
        """Whether it is more words than marks, or has something unreadable and not the shape of a row."""
        strange = [cell for cell in line.filled if cell not in self.symbols]
        if not strange or (strange == line.filled[:1] and _label(strange[0])):
            return False
        if self.sparse and line.separated and _MEANINGS.issuperset(strange):  # A word meant for its square.
            return False
        marks = sum(cell in self.symbols and not cell.isdecimal() for cell in line.filled)
        words = sum(self._is_word(plain_symbol(token)) for token in _TOKEN.findall(line.text))
        if self._has_row_shape(line) and (self.sparse or len(line.filled) >= self.width):
            return words >= max(marks, 1)
        return bool(words) or 2 * marks <= len(line.filled)

    def _is_word(self, token: str) -> bool:
        spelt = any(character.isalnum() for character in token if character not in self.symbols)
        return spelt and len(token) > 1 and token not in self.symbols and not _label(token)

    def _take_side_labels(self, rows: list[Row]) -> tuple[Axis | None, list[Row]]:
        """The labels down either side, if there are any, and the rows without them."""
        width, indent = self.width, self.indent
        one_to_spare = not indent and all(len(row) == width + 1 for row in rows)
        if one_to_spare and axis([row[-1] for row in rows]) and not axis([row[0] for row in rows]):
            rows = [[row[-1], *row[:-1]] for row in rows]
        marked = [row for row in rows if any(row)]
        margin = min((row.index(next(filter(None, row))) for row in marked), default=0)
        side = axis([row[margin] for row in marked])
        # A first column that runs 1, 2, 3 could be wrecks, so it needs room to be labels.
        room = margin < indent if indent else any(len(row) > width for row in marked)
        if side and (room or (not indent and side.in_order and len(marked) > 3 and "0" not in self.symbols)):
            # The label may stand at the right as well.
            twice = all(row[margin + 1 + width :][:1] == [row[margin]] for row in marked)
            return side, [row[margin + 1 : margin + 1 + width if twice else None] for row in marked]
        if all(len(row) >= indent and not any(row[:indent]) for row in rows):
            return None, [row[indent:] for row in rows]
        return None, rows

    def symbols_by_square(self) -> dict[Square, str]:
        """In reading order. Refuses a grid that is not the board's shape, or could lie on it in two ways."""
        if damaged := [line.text for line in self.lines if "\ufffd" in line.text]:
            raise SeaBattleError(
                f"The line {quote(damaged[0])} has a character that is not UTF-8. "
                "Save the file as UTF-8, or as CSV UTF-8."
            )
        if self.turned and self.top and self.top.first.isalpha():
            raise SeaBattleError("The grid has letters both along it and down its side. Number the rows.")
        rows = self.rows if self.side else self._without_spare_rows()
        if len(rows) != self.height:
            raise self._wrong_height(len(rows))
        down = self.side.places if self.side else range(self.height)
        across = self.top.places if self.top and not self.top.in_order else range(self.width)
        symbols = {
            Square(column, row) if self.turned else Square(row, column): cell
            for row, cells in zip(down, rows, strict=True)
            for column, cell in zip(across, self._fitted(cells, row), strict=True)
        }
        floating = not (self.top or self.side) and all(len(row) > self.width and not row[0] for row in rows)
        if floating and any(symbols.values()):
            raise SeaBattleError(
                f"The grid has {len(rows[0])} columns, with empty ones on both sides of the marks, so it is "
                "not clear which is column A. Add the column letters, or remove the spare columns."
            )
        return dict(sorted(symbols.items()))

    def _without_spare_rows(self) -> list[Row]:
        """Drops rows of bare separators, if it is clear that they are no part of the board."""
        # A first column that has room to be labels is not read as marks when it nearly runs 1, 2, 3.
        long = [line for line in self.lines if line.filled and len(line.cells) > self.width]
        firsts = {line.filled[0] for line in long}
        named = [cell for cell in firsts if cell.isdecimal() or (_label(cell) and cell not in self.symbols)]
        if len(named) >= max(len(long) - 1, 3) or any(any(line.cells[: self.indent]) for line in long):
            raise SeaBattleError(
                "The labels down the side must name each row once, from 1 or from A, "
                f"not {quote(' '.join(line.filled[0] for line in self.lines if line.filled))}."
            )
        rows, marked = self.rows, [at for at, row in enumerate(self.rows) if any(row)]
        if len(marked) == self.height and all(all(rows[at][: self.width]) for at in marked):
            return [rows[at] for at in marked]
        tops = range(1 if self.top else len(rows) - self.height + 1)
        fitting = [top for top in tops if all(top <= at < top + self.height for at in marked)]
        if len(fitting) > 1 and marked:
            raise SeaBattleError(
                f"The grid has {len(rows)} rows, with empty ones both above and below the marks, so it is "
                "not clear which is row 1. Number the rows, or remove the spare ones."
            )
        return rows[fitting[0] :][: self.height] if fitting else rows

    def _fitted(self, row: Row, place: int) -> Row:
        """Spare cells must be empty. A sheet may leave off empty cells, if its header gives the width."""
        name = f"The line for {ascii_uppercase[place]}" if self.turned else f"Row {place + 1}"
        if len(row) < self.width and any(row) and not self._is_ragged_sheet():
            missing = f"number {len(row) + 1}" if self.turned else f"column {ascii_uppercase[len(row)]}"
            raise SeaBattleError(
                f"{name} has {counted(len(row), 'square')} and the board has {self.width}: {missing} is "
                f"missing. It reads {quote(' '.join(cell or '.' for cell in row))}."
            )
        if extra := [at for at in range(self.width, len(row)) if row[at]]:
            raise SeaBattleError(
                f"{name} has {quote(row[extra[0]])} in column {extra[0] + 1}, "
                f"and the board has only {self.width}."
            )
        return (row + [""] * self.width)[: self.width]

    def _is_ragged_sheet(self) -> bool:
        cells = {cell for row in self.rows for cell in row}
        headed = self.top is not None and len(self.top.places) >= self.width
        spells_blanks = "" not in cells and {"unknown", "water"} & set(map(self.symbols.get, cells))
        return headed and all(line.separated for line in self.lines) and not spells_blanks

    def _wrong_height(self, height: int) -> SeaBattleError:
        wanted = self.height
        count = f"The grid has {counted(height, 'row')} and the board has {wanted}"
        odd = list(filter(self._has_row_shape, self.left_out)) or self.left_out
        if not height:
            cause = f"No grid was found. It needs a line of marks, like '. o . x', for each of {wanted} rows."
        elif height < wanted:
            cause = f"{count}: row {height + 1} is missing."
        else:
            cause = f"{count}: row {wanted + 1} is one too many."
            odd = [line for line in self.lines if any(cell not in self.symbols for cell in line.filled[1:])]
        if odd:
            return SeaBattleError(f"{cause} The line {quote(odd[0].text.strip())} does not read as a row.")
        if any(not line.filled for line in self.lines):
            return SeaBattleError(f"{cause} A row of bare separators counts as a row of unknowns.")
        if {len(row) for row in self.rows} == {height}:
            return SeaBattleError(f"{cause} If it is a {height}×{height} board, give its rules too.")
        return SeaBattleError(cause)

    def notes(self) -> list[str]:
        """Where the reading differs from how the text looks."""
        rows, columns = (self.top, self.side) if self.turned else (self.side, self.top)
        notes, keeps_names = [], "Each square keeps its name."
        if self.turned:
            notes.append(f"The grid was turned, since letters name the columns here. {keeps_names}")
        if not all(each.in_order for each in (rows, columns) if each):
            notes.append(f"The grid was put in the order of its labels. {keeps_names}")
        if rows and rows.first == "0":
            notes.append("Rows count from 1 here, so the grid's row 0 is row 1.")
        if columns and (first := columns.first.upper()) != "A":
            notes.append(f"Columns run A, B, C here, so the grid's column {first} is column A.")
        if self.left_out:
            quoted = [quote(" ".join(line.text.strip(",;|\t ").split())) for line in self.left_out]
            if more := quoted[_MOST_QUOTED:]:
                quoted[_MOST_QUOTED:] = [counted(len(more), "more line")]
            notes.append(f"Left out as a title or footer: {listed(quoted)}.")
        return notes
