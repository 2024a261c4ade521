"""Puts each cell of a written grid on its square of the board."""

from collections.abc import Collection
from itertools import takewhile
from string import ascii_uppercase
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, counted, instance_of, listed, quote
from seabattle.sea.grids.finding import Finder, FoundGrid
from seabattle.sea.grids.labels import ALPHABETS, Axis, axis, label
from seabattle.sea.grids.lines import Line, read_lines

LONGEST_GRID, MOST_LINES = 100_000, 1_000
_MOST_QUOTED = 3

Row = list[str]


class Board(NamedTuple):
    cells: list[Row]
    """rows × cols, in lower case."""
    notes: list[str]
    """Where the reading differs from how the text looks."""


def checked_text(text: object) -> str:
    given = instance_of(text, str, "A grid", "str(view)")
    if len(given) > LONGEST_GRID:
        raise SeaBattleError(f"That grid is too long: the limit is {LONGEST_GRID:,} characters.")
    return given


def read_board(text: str, rows: int, cols: int, symbols: Collection[str]) -> Board:
    """Letters name columns and numbers name rows, on whichever edge and in whichever order they stand."""
    if sum(bool(line.strip()) for line in text.splitlines()) > MOST_LINES:
        raise SeaBattleError(f"That grid is too long: the limit is {MOST_LINES:,} lines.")
    finder, lines = Finder(cols, rows, symbols), read_lines(text, rows, symbols)
    if not (turned := _has_letters_down_the_side(lines, finder)):
        finder, lines = (
            Finder(rows, cols, symbols),
            lines if rows == cols else read_lines(text, cols, symbols),
        )
    elif rows != cols and _lettered_lines(lines) == rows:
        raise SeaBattleError(
            f"The grid has {rows} letters down the side. Letters name the columns here, and the board "
            f"has {cols}."
        )
    found = finder.find(lines)
    if damaged := [line for line in found.rows if "\ufffd" in line.text]:
        raise SeaBattleError(
            f"The line {quote(damaged[0].text)} has a character that is not UTF-8. "
            "Save the file as UTF-8, or as CSV UTF-8."
        )
    top = found.header.axis if found.header else None
    side, table = _without_labels(found, finder)
    if side and top and side.lettered and top.lettered:
        raise SeaBattleError("The grid has letters both along it and down its side. Number the rows.")
    if turned != bool(side and side.lettered):
        if rows != cols:
            raise SeaBattleError(
                f"The grid has letters down the side, so it needs {cols} lettered lines, each with {rows} "
                "squares. A square or a letter is missing."
            )
        turned = not turned
    if not side:
        table = _without_margins(table, finder.height, anchored=bool(top))
    if len(table) != finder.height:
        raise _wrong_height(len(table), found, finder, turned)
    if _leaves_off_empty_cells(found, table, finder.width):
        table = [row + [""] * (finder.width - len(row)) for row in table]
    table = _fitted(table, side, finder.width, anchored=bool(top or side))
    if top and not top.in_order:
        table = [[cell for _, cell in sorted(zip(top.places, row, strict=True))] for row in table]
    if side:
        table = [row for _, row in sorted(zip(side.places, table, strict=True))]
    cells = [list(row) for row in zip(*table, strict=True)] if turned else table
    return Board(cells, _notes(*((top, side) if turned else (side, top)), turned, found.left_out))


def _has_letters_down_the_side(lines: list[Line], finder: Finder) -> bool:
    """A legend may use A and B too. Then only a cell to spare in each row shows that they are labels."""

    def spares_a_cell(length: int) -> bool:
        return length == finder.width + 1 or (length > finder.width and length != finder.height)

    firsts = {
        label(line.filled[0])
        for line in lines
        if line.filled
        and not line.miscut
        and (line.filled[0] not in finder.symbols or spares_a_cell(len(line.cells)))
        and (len(line.cells) > finder.width or not finder.is_remark(line))
        and not ((across := axis(line.filled)) and across.lettered)
    }
    return any(firsts.issuperset(letters[:2]) for letters in ALPHABETS)


def _lettered_lines(lines: list[Line]) -> int:
    """How far the letters down the side run."""
    firsts = {label(line.filled[0]) for line in lines if line.filled}
    return max(len(list(takewhile(firsts.__contains__, letters))) for letters in ALPHABETS)


def _without_labels(found: FoundGrid, finder: Finder) -> tuple[Axis | None, list[Row]]:
    """The labels down the side, if there are any, and the rows without them."""
    table, width = [line.cells for line in found.rows], finder.width
    indent = found.header.indent if found.header else 0
    if not indent and _labelled_on_the_right(table, width):
        table = [[row[-1], *row[:-1]] for row in table]
    marked = [row for row in table if any(row)]
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in marked), default=0)
    labels = [row[margin] for row in marked]
    side = axis(labels)
    # A first column that runs 1, 2, 3 could be wrecks, or a legend's digits, so it needs room to be labels.
    if indent:
        room = margin < indent and (len(labels) == finder.height or any(len(row) > width for row in marked))
    else:
        room = any(len(row) > width for row in marked)
    if side and (room or (not indent and side.in_order and len(labels) > 3 and "0" not in finder.symbols)):
        # The label may stand at the right as well.
        twice = all(row[margin + 1 + width :][:1] == [row[margin]] for row in marked)
        return side, [row[margin + 1 : margin + 1 + width if twice else None] for row in marked]
    named = {
        name for cell in labels if (name := label(cell)) and (name.isdecimal() or cell not in finder.symbols)
    }
    # Under a header's corner there is nothing but labels, however they are spelt.
    cornered = marked and margin < indent and all(len(row) == indent + width for row in marked)
    if cornered or (room and len(named) >= max(len(labels) - 1, 3)):
        raise SeaBattleError(
            "The labels down the side must name each row once, from 1 or from A, "
            f"not {quote(' '.join(labels))}."
        )
    if all(len(row) >= indent and not any(row[:indent]) for row in table):
        return None, [row[indent:] for row in table]
    return None, table


def _labelled_on_the_right(table: list[Row], width: int) -> bool:
    if any(len(row) != width + 1 for row in table):
        return False
    return bool(axis([row[-1] for row in table])) and not axis([row[0] for row in table])


def _without_margins(table: list[Row], rows: int, *, anchored: bool) -> list[Row]:
    """Drops rows of bare separators from above and below the board, if it is clear which those are."""
    marked = [at for at, row in enumerate(table) if any(row)]
    tops = [
        top
        for top in range(1 if anchored else len(table))
        if top + rows <= len(table) and all(top <= at < top + rows for at in marked[:1] + marked[-1:])
    ]
    if len(tops) > 1 and marked:
        raise SeaBattleError(
            f"The grid has {len(table)} rows, with empty ones both above and below the marks, so it is not "
            "clear which is row 1. Number the rows, or remove the spare ones."
        )
    return table[tops[0] : tops[0] + rows] if tops else table


def _wrong_height(height: int, found: FoundGrid, finder: Finder, turned: bool) -> SeaBattleError:
    wanted, noun = finder.height, "column" if turned else "row"
    count = f"The grid has {counted(height, noun)} and the board has {wanted}"
    if not height:
        cause = (
            f"No grid was found. It needs a line of marks, such as '. o . x', for each of {wanted} {noun}s."
        )
        odd = found.left_out
    elif height < wanted:
        cause = f"{count}: {noun} {ascii_uppercase[height] if turned else height + 1} is missing."
        odd = sorted(found.left_out, key=finder.likeness_to_a_row, reverse=True)
    else:
        cause = f"{count}: {noun} {wanted + 1} is one too many."
        odd = [line for line in found.rows if any(cell not in finder.symbols for cell in line.filled[1:])]
        odd = [line for line in found.rows if finder.is_remark(line, full=True)] or odd
    if odd:
        return SeaBattleError(f"{cause} The line {quote(odd[0].text.strip())} does not read as a {noun}.")
    if any(not line.filled for line in found.rows):
        return SeaBattleError(f"{cause} A row of bare separators counts as a row of unknowns.")
    if found.rows and {len(line.filled) for line in found.rows} == {height}:
        return SeaBattleError(f"{cause} If it is a {height}×{height} board, give its rules too.")
    return SeaBattleError(cause)


def _leaves_off_empty_cells(found: FoundGrid, table: list[Row], width: int) -> bool:
    """A sheet may do that at the right, once its header has fixed the width. A row of dots may not."""
    if not found.header or len(found.header.axis.places) < width:
        return False
    dots_only = any("." in row for row in table) and not any("" in row for row in table)
    return all(line.separated for line in found.rows) and not dots_only


def _fitted(table: list[Row], side: Axis | None, width: int, *, anchored: bool) -> list[Row]:
    """Spare cells on the right may only be empty."""
    turned = bool(side and side.lettered)
    for place, row in zip(side.places if side else range(len(table)), table, strict=True):
        name = f"The line for {ascii_uppercase[place]}" if turned else f"Row {place + 1}"
        if len(row) < width and any(row):
            missing = f"number {len(row) + 1}" if turned else f"column {ascii_uppercase[len(row)]}"
            raise SeaBattleError(
                f"{name} has {counted(len(row), 'square')} and the board has {width}: {missing} is missing. "
                f"It reads {quote(' '.join(cell or '.' for cell in row))}."
            )
        if extra := [(at, cell) for at, cell in enumerate(row) if cell and at >= width]:
            raise SeaBattleError(
                f"{name} has {quote(extra[0][1])} in column {extra[0][0] + 1}, "
                f"and the board has only {width}."
            )
    if (
        min(map(len, table)) > width
        and not any(row[0] for row in table)
        and any(map(any, table))
        and not anchored
    ):
        raise SeaBattleError(
            f"The grid has {len(table[0])} columns, with empty ones on both sides of the marks, so it is not "
            "clear which is column A. Add the column letters, or remove the spare columns."
        )
    return [(row + [""] * width)[:width] for row in table]


def _notes(rows: Axis | None, columns: Axis | None, turned: bool, left_out: list[Line]) -> list[str]:
    notes = []
    if turned:
        notes.append("The grid was turned, since letters name the columns here. Each square keeps its name.")
    if not all(each.in_order for each in (rows, columns) if each):
        notes.append("The grid was put in the order of its labels. Each square keeps its name.")
    if rows and rows.first == "0":
        notes.append("Rows count from 1 here, so the grid's row 0 is row 1.")
    if columns and columns.first != "a":
        notes.append(f"Columns run A, B, C here, so the grid's column {columns.first.upper()} is column A.")
    if left_out:
        quoted = [quote(" ".join(line.text.strip(",;|\t ").split())) for line in left_out[:_MOST_QUOTED]]
        more = [counted(len(left_out) - _MOST_QUOTED, "more line")] if left_out[_MOST_QUOTED:] else []
        notes.append(f"Left out as a title or footer: {listed(quoted + more)}.")
    return notes
