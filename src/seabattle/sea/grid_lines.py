"""Cuts each line of a written grid into cells, and reads the letters and numbers along its edges."""

import csv
import re
from collections.abc import Collection, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from seabattle.sea.board import RUSSIAN_COLUMNS

_RUSSIAN = RUSSIAN_COLUMNS.lower() + "лмнопрстуфхцчшщ"
_ALPHABETS = (ascii_lowercase, _RUSSIAN, "".join(map(chr, range(0x430, 0x450))))
_LABEL = re.compile(r"(?:row |col |column )?(?:0*([0-9]{1,2})|([a-z\u0430-\u044f]))[.:)]*")
_SEPARATORS = "\t;|,"
# Stands for an empty cell while a line is still set apart by spaces.
_EMPTY = "\ue000"
_INVISIBLE = dict.fromkeys([*range(0xFE00, 0xFE10), 0xFEFF, 0x200B, 0x200E, 0x200F, 0x20E3])
_RULING = re.compile(r"[-+=|:_ –—\u2500-\u2570]+")
_BOXED = re.compile(r"\s*+(\w*+)\s*\|([^|]*)\|\s*+(\1)?\s*")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"|([^\s,]+)")
_NUMBER = re.compile(r"[0-9]{1,2}(?:\.0*)?|[0-9](?:\.[0-9]+)?e\+0[01]")


class Line(NamedTuple):
    text: str
    cells: list[str]
    separated: bool = False
    """Whether its cells are a spreadsheet's, and so may be empty or left off at the right."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Axis(NamedTuple):
    """The labels along one edge of a grid."""

    places: list[int]
    """The zero-based row or column that each label names, in the order written."""
    first: str
    """The label of place 0, such as "a", "0" or "1"."""

    @property
    def lettered(self) -> bool:
        return self.first.isalpha()

    @property
    def in_order(self) -> bool:
        return self.places == sorted(self.places)


def label(cell: str) -> str:
    """The letter or number in a cell such as `b`, `07` or `7:`. Empty if it is no label."""
    match = _LABEL.fullmatch(cell)
    return match[1] or match[2] if match else ""


def axis(cells: Sequence[str]) -> Axis | None:
    """None unless the cells are the start of an alphabet, or of a count from 0 or 1, in any order."""
    labels, count = list(map(label, cells)), len(cells)
    if count < 2 or "" in labels:
        return None
    counts = [[str(first + step) for step in range(count)] for first in (0, 1)]
    for run in [*(list(letters[:count]) for letters in _ALPHABETS), *counts]:
        if sorted(run) == sorted(labels):
            return Axis([run.index(each) for each in labels], run[0])
    return None


def plain_symbol(cell: object) -> str:
    """Without the differences that nobody means: case, what cannot be seen, and `1.0` for `1`."""
    text = str(cell).translate(_INVISIBLE).lower().strip()
    return f"{float(text):g}" if _NUMBER.fullmatch(text) else text.replace(_EMPTY, "")


def read_lines(text: str, width: int, symbols: Collection[str]) -> list[Line]:
    """The lines of a grid with `width` squares to a row, less blank lines and borders."""
    text, in_use = text.translate(_INVISIBLE).lower(), "".join(symbols)
    for drawn, typed in {"…": "...", "│": "|", "┃": "|", "║": "|"}.items():
        text = text if drawn in in_use else text.replace(drawn, typed)
    if "[" not in in_use and len(_BRACKETED.findall(text)) > 1:
        text = _without_brackets(text)
    given = [line for line in text.splitlines() if line.strip(" \xa0") and "```" not in line]
    # On a narrow board, two pipes may as well stand between three cells.
    boxes = width > 3 or any(is_ruled(line) and "|" not in line for line in given)
    lines = [line for line in given if not (is_ruled(line) and "|" not in line)]
    separator = _separator([line for line in lines if not (boxes and _BOXED.fullmatch(line))], width)
    framed = separator == "|" and all(
        line.strip()[0] == line.strip()[-1] == "|" for line in lines if line.count("|") >= width
    )

    def read(line: str) -> Line:
        if _DATE.fullmatch(line.strip()):  # Its ten characters could pass for a row of wrecks and dashes.
            return Line(line, [line.strip()])
        if boxes and not separator and (box := _BOXED.fullmatch(line)):
            return Line(line, [*box[1].split(), *_in_box(box[2], width, symbols)])
        if separator and (separator in line or label(plain_symbol(line))):
            inner = line.strip()[1:-1] if framed and line.count("|") > width else line
            return Line(line, _split(inner, separator), separated=True)
        return Line(line.replace(_EMPTY, " "), _words(line, width, symbols))

    return _without_borders(list(map(read, given)), width, symbols)


def is_ruled(line: str) -> bool:
    """Whether it has only the strokes that borders are drawn with."""
    return bool(line.strip("| ") and _RULING.fullmatch(line))


def _without_borders(lines: list[Line], width: int, symbols: Collection[str]) -> list[Line]:
    """A line of dashes is a row only if it has a dash for each square, and dashes are symbols here."""
    rows = [line.cells for line in lines if len(line.cells) >= width and not is_ruled(line.text)]
    in_use = {*symbols, *(cell for row in rows for cell in row)}
    return [
        line
        for line in lines
        if not is_ruled(line.text) or (len(line.cells) == width and in_use.issuperset(line.cells))
    ]


def _without_brackets(text: str) -> str:
    """Lists and arrays as a program prints them, and cells such as `[x][ ]`, set apart by spaces."""

    def items(match: re.Match[str]) -> str:
        found = [plain_symbol("".join(item)) or _EMPTY for item in _ITEM.findall(match[1])]
        return f" {' '.join(found) or _EMPTY} "

    text = re.sub(r"\]\s*,", "]\n", re.sub(r"\[\s*\[", "\n[", re.sub(r"\]\s*(?:,\s*)?\]", "]\n", text)))
    return _BRACKETED.sub(items, text)


def _separator(lines: list[str], width: int) -> str:
    """The one that makes the most full rows of short cells. Empty if spaces, or nothing, part the cells."""

    def rows(separator: str) -> int:
        tables = [_split(line, separator) for line in lines if line.count(separator) >= width - 1]
        # The first cell may be a heading, and a row with one odd cell is still a row.
        return sum(2 * sum(" " in cell for cell in cells) < len(cells) for _, *cells in tables)

    best = max(_SEPARATORS, key=rows)
    holding = [line for line in lines if best in line or label(line.strip())]
    heading = any(axis([cell for cell in _split(line, best) if cell][-width:]) for line in holding)
    # One line of prose, or one stray tab, does not make a spreadsheet.
    return best if rows(best) and (heading or rows(best) > 1 or 2 * len(holding) >= len(lines)) else ""


def _split(line: str, separator: str) -> list[str]:
    return list(map(plain_symbol, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))


def _in_box(inner: str, width: int, symbols: Collection[str]) -> list[str]:
    """Between two bars a blank is a square, so the cells are told by where they stand."""
    if len(words := _words(inner, width, symbols)) == width:
        return words
    if len(inner) == width + 2 and inner[0] == inner[-1] == " ":
        inner = inner[1:-1]
    pitch = (len(inner) + 1) // width
    if not pitch or abs(len(inner) - pitch * width) > (pitch > 1) or inner[pitch * width :].strip():
        return words
    return [inner[at * pitch : (at + 1) * pitch].strip() for at in range(width)]


def _words(line: str, width: int, symbols: Collection[str]) -> list[str]:
    """Cells set apart by spaces, or run together as in `..ox.`."""
    words = line.replace("|", " ").split()
    alone = len(words) == 1
    if alone and (len(words[0]) == width or words[0][:-width].isdecimal()):
        return [*words[0][:-width].split(), *words[0][-width:]]
    if len(words) == 2 and label(words[0]) and len(words[1]) == width and words[1] not in symbols:
        return [words[0], *words[1]]
    if len(words) == width or (len(words) == width + 1 and label(words[0])):
        return list(map(plain_symbol, words))
    return [
        plain_symbol(cell)
        for word in words
        for cell in (list(word) if _runs_together(word, symbols, alone=alone) else [word])
    ]


def _runs_together(word: str, symbols: Collection[str], *, alone: bool) -> bool:
    if _NUMBER.fullmatch(word) and not alone:
        return False
    mostly_symbols = word.isdecimal() or 2 * sum(character in symbols for character in word) > len(word)
    return word not in symbols and (mostly_symbols or any(each.startswith(word) for each in _ALPHABETS))
