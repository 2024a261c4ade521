"""Finds a grid in a text, and puts each of its cells on a square. Positions and fleets are both read so.

The grid is one unbroken run of lines, next to its header if it has one. Remarks before and after it are left
out, but only if the board has all its rows without them. Any other line is a row, and must read.
"""

import re
from collections.abc import Collection, Mapping
from itertools import accumulate
from string import ascii_uppercase
from typing import NamedTuple

from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, counted, instance_of, listed, one_of, quote
from seabattle.sea.grid_lines import Axis, Line, axis, is_ruled, label, plain_symbol, read_lines

LONGEST_GRID, MOST_LINES = 100_000, 1_000
_MOST_QUOTED = 3
_TOKEN = re.compile(r"[^\s,;|\"]+")
_BLANK = {"unknown", "water"}
_MEANT_FOR_A_SQUARE = {"miss", "hit", "sunk", "ship", *_BLANK}

Row = list[str]


class Grid(NamedTuple):
    symbols: dict[Square, str]
    """The symbol on each square, in reading order."""
    notes: list[str]
    """Where the reading differs from how the text looks."""


def read_legend(legend: object, meanings: Collection[str], other_words: Mapping[str, str]) -> dict[str, str]:
    """The meaning of each symbol, written as a grid's cells are. `other_words` may stand for meanings."""
    if not isinstance(legend, Mapping | None):
        raise SeaBattleError(
            f"legend must give each symbol its meaning, like {{'~': {next(iter(meanings))!r}}}, "
            f"not {quote(legend)}."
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


def read_grid(text: str, rows: int, cols: int, symbols: Mapping[str, str]) -> Grid:
    """Letters name columns and numbers name rows, on whichever edge and in whichever order they stand.

    `symbols` gives the meaning of each symbol that is expected. By them a row is told from a title.
    """
    table = _Table(text, cols, rows, symbols)
    # A fleet may use A and B as symbols. Then they are labels only if there is one for each column.
    if not table.turned or ("a" in symbols and len(table.rows) != cols):
        table = _Table(text, rows, cols, symbols)
    if table.turned and rows != cols and (table.height, len(table.rows)) != (cols, cols):
        raise SeaBattleError(
            f"The grid has {len(table.rows)} letters down the side. Letters name the columns here, so it "
            f"needs {cols} lettered lines, each with {rows} squares. A square or a letter is missing."
        )
    return Grid(table.symbols_by_square(), table.notes())


class _Table:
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
        kept = self._labelled_rows(beside) or self._unlabelled_rows(beside)
        start, end = (kept[0], kept[-1] + 1) if kept else (0, 0)
        self.lines = beside[start:end]
        self.left_out = [line for line in beside[end:] + beside[:start][::-1] + beyond if line.filled]
        self.side, self.rows = self._take_side_labels([line.cells for line in self.lines])

    @property
    def turned(self) -> bool:
        return bool(self.side and self.side.lettered)

    def _take_header(self, lines: list[Line]) -> tuple[list[Line], list[Line]]:
        """The lines on the side of the header where the rows are, and the rest."""
        rowlike = [not self._is_remark(line) for line in lines]
        before = [0, *accumulate(rowlike)]
        for at, line in enumerate(lines):
            above, below = before[at], before[-1] - before[at + 1]
            spare = below >= self.height or (above >= self.height and not below)
            if not (labels := self._header_labels(line, lines[at + 1 : at + 3], spare=spare)):
                continue
            self.top, self.indent = axis(labels), line.cells.index(labels[0])
            if below < min(above, self.height):
                return lines[:at], lines[at + 1 :]
            rest = lines[at + 1 :]
            if below > self.height and is_ruled(rest[0].text) and "|" in rest[0].text:
                rest = rest[1:]  # Markdown's line under the header.
            # Some programs print the header again under the last row.
            return rest[: self.height] + [each for each in rest[self.height :] if each != line], lines[:at]
        return lines, []

    def _header_labels(self, line: Line, following: list[Line], *, spare: bool) -> list[str]:
        """Empty unless the line is a header. Labels that could be symbols count only on a line to spare."""
        filled = line.filled
        cornered = line.cells[:1] == [""]
        firsts = [
            cell for each in following for cell in each.cells[:1] if cornered or each.cells[len(filled) :]
        ]
        heads_labels = bool(axis(firsts)) and line.cells[-len(filled) :] == filled
        for labels in (filled, filled[1:]):  # The corner may hold a word.
            if not (found := axis(labels)):
                continue
            whole = len(labels) == self.width
            if found.lettered:
                if (whole or found.in_order) and (spare or heads_labels or labels[0] not in self.symbols):
                    return labels
            elif found.in_order and (labels is filled or not label(filled[0])):
                return labels if heads_labels or (spare and whole) else []
        return []

    def _labelled_rows(self, lines: list[Line]) -> list[int]:
        """Where the rows are, if each has its label. A line that could be one more row is kept too."""
        written = [at for at, line in enumerate(lines) if line.filled]
        for start in range(len(written) - self.height + 1):
            run = written[start : start + self.height]
            labels = [lines[at].filled[0] for at in run]
            if (self.indent or all(len(lines[at].cells) > self.width for at in run)) and axis(labels):
                return [at for at in written if at in run or self._could_join(lines[at], labels)]
        return []

    def _could_join(self, line: Line, labels: list[str]) -> bool:
        first = "".join(_TOKEN.findall(line.text)[:1])
        only_marks = all(cell in self.symbols for cell in line.filled)
        return only_marks or bool(axis([*labels, first])) or (first in labels and not self._is_remark(line))

    def _unlabelled_rows(self, lines: list[Line]) -> list[int]:
        """Where the rows are. If they are too few, a remark with the shape of a row is taken for one."""
        kept = [at for at, line in enumerate(lines) if not self._is_remark(line)]
        if kept and kept[-1] - kept[0] + 1 >= self.height:
            return kept
        shaped = [at for at, line in enumerate(lines) if at in kept or self._has_row_shape(line)]
        return kept if kept and shaped[-1] - shaped[0] >= self.height else shaped

    def _has_row_shape(self, line: Line) -> bool:
        return line.separated or len(line.cells) in (self.width, self.width + 1)

    def _is_remark(self, line: Line) -> bool:
        """Whether it is more words than marks, or has something unreadable and not the shape of a row."""
        strange = [cell for cell in line.filled if cell not in self.symbols]
        if not strange or (strange == line.filled[:1] and label(strange[0])):
            return False
        if self.sparse and line.separated and _MEANT_FOR_A_SQUARE.issuperset(strange):
            return False
        marks = sum(cell in self.symbols and not cell.isdecimal() for cell in line.filled)
        words = sum(self._is_word(plain_symbol(token)) for token in _TOKEN.findall(line.text))
        if self._has_row_shape(line) and (self.sparse or len(line.filled) >= self.width):
            return words >= max(marks, 1)
        return bool(words) or 2 * marks <= len(line.filled)

    def _is_word(self, token: str) -> bool:
        spelt = any(character.isalnum() for character in token if character not in self.symbols)
        return spelt and len(token) > 1 and token not in self.symbols and not label(token)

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
        """Refuses a table that is not the board's shape, or that could lie on the board in two ways."""
        if damaged := [line.text for line in self.lines if "\ufffd" in line.text]:
            raise SeaBattleError(
                f"The line {quote(damaged[0])} has a character that is not UTF-8. "
                "Save the file as UTF-8, or as CSV UTF-8."
            )
        if self.turned and self.top and self.top.lettered:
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
        self._refuse_bad_labels()
        rows, marked = self.rows, [at for at, row in enumerate(self.rows) if any(row)]
        if len(marked) == self.height and all(all(rows[at][: self.width]) for at in marked):
            return [rows[at] for at in marked]
        tops = [
            top
            for top in range(1 if self.top else len(rows))
            if top + self.height <= len(rows) and all(top <= at < top + self.height for at in marked)
        ]
        if len(tops) > 1 and marked:
            raise SeaBattleError(
                f"The grid has {len(rows)} rows, with empty ones both above and below the marks, so it is "
                "not clear which is row 1. Number the rows, or remove the spare ones."
            )
        return rows[tops[0] : tops[0] + self.height] if tops else rows

    def _refuse_bad_labels(self) -> None:
        """A first column that has room to be labels is not read as marks when it nearly runs 1, 2, 3."""
        long = [line for line in self.lines if line.filled and len(line.cells) > self.width]
        firsts = [line.filled[0] for line in long]
        named = {cell for cell in firsts if cell.isdecimal() or (label(cell) and cell not in self.symbols)}
        cornered = self.indent and any(any(line.cells[: self.indent]) for line in long)
        if cornered or len(named) >= max(len(firsts) - 1, 3):
            raise SeaBattleError(
                "The labels down the side must name each row once, from 1 or from A, "
                f"not {quote(' '.join(line.filled[0] for line in self.lines if line.filled))}."
            )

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
        spells_blanks = "" not in cells and any(self.symbols.get(cell) in _BLANK for cell in cells)
        return headed and all(line.separated for line in self.lines) and not spells_blanks

    def _wrong_height(self, height: int) -> SeaBattleError:
        wanted = self.height
        count = f"The grid has {counted(height, 'row')} and the board has {wanted}"
        odd = list(filter(self._has_row_shape, self.left_out)) or self.left_out
        if not height:
            cause = (
                f"No grid was found. It needs a line of marks, such as '. o . x', for each of {wanted} rows."
            )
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
        rows, columns = (self.top, self.side) if self.turned else (self.side, self.top)
        notes = []
        if self.turned:
            notes.append(
                "The grid was turned, since letters name the columns here. Each square keeps its name."
            )
        if not all(each.in_order for each in (rows, columns) if each):
            notes.append("The grid was put in the order of its labels. Each square keeps its name.")
        if rows and rows.first == "0":
            notes.append("Rows count from 1 here, so the grid's row 0 is row 1.")
        if columns and columns.first != "a":
            notes.append(
                f"Columns run A, B, C here, so the grid's column {columns.first.upper()} is column A."
            )
        if self.left_out:
            quoted = [quote(" ".join(line.text.strip(",;|\t ").split())) for line in self.left_out]
            if more := quoted[_MOST_QUOTED:]:
                quoted[_MOST_QUOTED:] = [counted(len(more), "more line")]
            notes.append(f"Left out as a title or footer: {listed(quoted)}.")
        return notes
