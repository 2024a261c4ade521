"""Finds the board in a grid that was typed, pasted or saved from a spreadsheet."""

import csv
import re
from collections.abc import Callable
from string import ascii_lowercase

from seabattle.sea.errors import SeaBattleError, counted, quote

SEPARATORS = "\t;|,"
_RULED_LINE = re.compile(r"[-+=|: ]*[-=]{3}[-+=|: ]*")

Row = list[str]


def board_cells(text: str, rows: int, cols: int, is_symbol: Callable[[str], bool]) -> list[Row]:
    """The rows × cols cells, in lower case, without title, headers or blank lines."""
    lines = [line for line in text.lstrip("\ufeff").lower().splitlines() if line.strip(" \xa0")]
    table = _split([line for line in lines if not _is_decoration(line.strip(), cols)], cols, is_symbol)
    while len(table) > rows and _is_remark(table[-1], cols, is_symbol):
        table.pop()
    header = next((at for at, row in enumerate(table) if _is_header(row, cols, len(table) - at > rows)), None)
    indent = 0
    lettered = header is not None and "a" in table[header]
    if header is not None:
        indent = table[header].index("a") if "a" in table[header] else 0
        table = table[header + 1 :]
    while header is None and table and _is_title(table, rows, cols, is_symbol):
        table = table[1:]
    labelled = _without_labels([row for row in table if any(row)], cols)
    if lettered and not any("." in row for row in table) and any("" in row for row in table):
        # A sheet may leave off its empty cells at the right, and the letters have fixed the width.
        table, labelled = ([row + [""] * (cols - len(row)) for row in each] for each in (table, labelled))
    if not labelled and all(len(row) >= indent + cols and not any(row[:indent]) for row in table):
        table = [row[indent:] for row in table]
    table = labelled or _without_margins(table, rows, anchored=header is not None)
    if len(table) != rows:
        where = f"row {len(table) + 1} is missing" if len(table) < rows else f"row {rows + 1} is one too many"
        raise SeaBattleError(
            f"The grid has {counted(len(table), 'row')} and the board has {rows}: {where}. "
            "A row of bare separators counts as a row of unknowns."
        )
    return _fitted(table, cols, anchored=header is not None or bool(labelled))


def _is_decoration(line: str, cols: int) -> bool:
    """A code fence, or a ruled line that is not as long as a row."""
    return line.startswith("```") or (
        bool(_RULED_LINE.fullmatch(line)) and (len(line) != cols or "|" in line)
    )


def _split(lines: list[str], cols: int, is_symbol: Callable[[str], bool]) -> list[Row]:
    separator = max(SEPARATORS, key=lambda each: sum(line.count(each) >= cols - 1 for line in lines))
    if 2 * sum(separator in line.strip(" ") for line in lines) < len(lines) or not any(
        line.count(separator) >= cols / 2 for line in lines
    ):
        return [_words(line, cols, is_symbol) for line in lines]
    if separator == "|" and all(line.strip()[0] == line.strip()[-1] == "|" for line in lines if "|" in line):
        lines = [line.strip()[1:-1] if line.count("|") > cols else line for line in lines]
    return [
        [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
        for line in lines
    ]


def _words(line: str, cols: int, is_symbol: Callable[[str], bool]) -> Row:
    """Cells set apart by spaces, or run together as in `..ox.`."""
    words = line.replace("|", " ").split()
    alone = len(words) == 1
    if alone and len(words[0]) == cols:
        return list(words[0])
    return [
        cell
        for word in words
        for cell in (list(word) if _runs_together(word, is_symbol, alone=alone) else [word])
    ]


def _runs_together(word: str, is_symbol: Callable[[str], bool], *, alone: bool) -> bool:
    if word.isdecimal():
        return alone or len(word) > 2
    mostly_symbols = 2 * sum(map(is_symbol, word)) > len(word)
    return not is_symbol(word) and (mostly_symbols or ascii_lowercase.startswith(word))


def _runs(labels: Row) -> bool:
    """Whether these are A, B, C or 1, 2, 3 or 0, 1, 2."""
    count = len(labels)
    numbers = [[str(first + step) for step in range(count)] for first in (0, 1)]
    return count > 1 and [label.removesuffix(".0").rstrip(".:)") for label in labels] in [
        list(ascii_lowercase[:count]),
        *numbers,
    ]


def _is_header(row: Row, cols: int, spare: bool) -> bool:
    cells = [cell for cell in row if cell]
    # The corner may hold a word. Numbers could be wrecks, so they count only on a row to spare.
    return any(
        _runs(labels) and (labels[0] == "a" or (spare and len(labels) == cols and labels is cells))
        for labels in (cells, cells[1:])
    )


def _is_remark(row: Row, cols: int, is_symbol: Callable[[str], bool]) -> bool:
    cells = [cell for cell in row if cell]
    strange = [cell for cell in cells if not is_symbol(cell) and not cell.replace(".", "").isdecimal()]
    if any(len(cell) > 2 for cell in strange):
        return 2 * len(strange) > len(cells) or len(row) not in (cols, cols + 1)
    return bool(strange) and len(row) < cols


def _is_title(table: list[Row], rows: int, cols: int, is_symbol: Callable[[str], bool]) -> bool:
    """Whether the first line is one. With no line to spare, it must be mostly words."""
    cells = [cell for cell in table[0] if cell]
    strange = [cell for cell in cells if not is_symbol(cell)]
    if sorted(cells) == list(ascii_lowercase[:cols]):
        raise SeaBattleError("The column letters must run from A on the left.")
    if len(table) > rows:
        misshapen = bool(strange) and len(table[0]) > cols + 1
        return 2 * len(strange) >= len(cells) > 0 or misshapen or _is_remark(table[0], cols, is_symbol)
    return 2 * len(strange) >= len(cells) > 0 and max(map(len, strange)) > 2


def _without_labels(table: list[Row], cols: int) -> list[Row]:
    """Empty if the rows have no numbers."""
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in table), default=0)
    labels = [row[margin] for row in table]
    if not any(len(row) > cols for row in table) and not (_runs(labels) and len(labels) > 3):
        return []
    if _runs(labels) and labels[0][0] == "a":
        raise SeaBattleError(
            "This grid has letters down the side. Here letters name the columns, so B7 is column B, row 7. "
            "Turn the grid about its diagonal, or leave out the labels to read it as it lies."
        )
    if not _runs(labels) and sum(label.isdecimal() for label in set(labels)) >= max(len(labels) - 1, 3):
        raise SeaBattleError(f"The row numbers must run from 1 at the top, not {quote(' '.join(labels))}.")
    return [row[margin + 1 :] for row in table] if _runs(labels) else []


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


def _fitted(table: list[Row], cols: int, *, anchored: bool) -> list[Row]:
    """Spare cells on the right may only be empty."""
    for number, row in enumerate(table, start=1):
        if len(row) < cols and any(row):
            raise SeaBattleError(
                f"Row {number} has {counted(len(row), 'square')} and the board has {cols}: "
                f"column {ascii_lowercase[len(row)].upper()} is missing."
            )
        if extra := [(at, cell) for at, cell in enumerate(row) if cell and at >= cols]:
            raise SeaBattleError(
                f"Row {number} has {quote(extra[0][1])} in column {extra[0][0] + 1}, and the board has "
                f"only {cols}."
            )
    if (
        min(map(len, table)) > cols
        and not any(row[0] for row in table)
        and any(map(any, table))
        and not anchored
    ):
        raise SeaBattleError(
            f"The grid has {len(table[0])} columns, with empty ones on both sides of the marks, so it is not "
            "clear which is column A. Add the column letters, or remove the spare columns."
        )
    return [(row + [""] * cols)[:cols] for row in table]
