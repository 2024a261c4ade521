"""Cuts each line of a grid into cells, whatever sets them apart."""

import csv
import re
from collections.abc import Collection
from typing import NamedTuple

from seabattle.sea.grids.labels import ALPHABETS, axis, label

SEPARATORS = "\t;|,"
# Stands for an empty cell while a line is still set apart by spaces.
_EMPTY = "\ue000"
_INVISIBLE = dict.fromkeys([*range(0xFE00, 0xFE10), 0xFEFF, 0x200B, 0x200E, 0x200F, 0x20E3])
_RULING = re.compile(r"[-+=|:_ –—\u2500-\u2570]+")
_LONG_STROKE = re.compile(r"[-=\u2500-\u2570]{3}")
_BOXED = re.compile(r"\s*(\w*)\s*\|([^|]*)\|\s*(\1)?\s*")
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")
_DATE = re.compile(r"\s*[0-9]{4}-[0-9]{2}-[0-9]{2}\s*")
_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"|([^\s,]+)")


class Line(NamedTuple):
    text: str
    cells: list[str]
    separated: bool = False
    """Whether its cells are a spreadsheet's, and so may be empty or left off at the right."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def miscut(self) -> bool:
        """Whether a separator was taken for a cell, as when the line was read for the wrong width."""
        return not set(SEPARATORS).isdisjoint(self.cells)

    @property
    def ruled(self) -> bool:
        """Whether it has only the strokes that borders are drawn with."""
        return bool(self.text.strip("| ") and _RULING.fullmatch(self.text))


def plain(text: str) -> str:
    """Without the differences that nobody means: case, and characters that cannot be seen."""
    return text.translate(_INVISIBLE).lower()


def read_lines(text: str, width: int, symbols: Collection[str]) -> list[Line]:
    """The lines of a grid with `width` squares to a row, less blank lines and what can only be a border."""
    text, in_use = plain(text), "".join(symbols)
    for drawn, typed in {"…": "...", "│": "|", "┃": "|", "║": "|"}.items():
        text = text if drawn in in_use else text.replace(drawn, typed)
    if "[" not in in_use and len(_BRACKETED.findall(text)) > 1:
        text = _without_brackets(text)
    given = [line for line in text.splitlines() if line.strip(" \xa0")]
    lines = [line for line in given if not _is_border(line.strip(), width)]
    # On a narrow board, two pipes may as well stand between three cells.
    boxes = width > 3 or any(Line(line, []).ruled and "|" not in line for line in given)
    separator = _separator([line for line in lines if not (boxes and _BOXED.fullmatch(line))], width)
    framed = separator == "|" and all(
        line.strip()[0] == line.strip()[-1] == "|" for line in lines if line.count("|") >= width
    )

    def read(line: str) -> Line:
        if _DATE.fullmatch(line):  # Its ten characters could pass for a row of wrecks and dashes.
            return Line(line, [line.strip()])
        if boxes and not separator and (box := _BOXED.fullmatch(line)):
            return Line(line, [*box[1].split(), *_in_box(box[2], width, symbols)])
        if separator and (separator in line or label(line.strip())):
            inner = line.strip()[1:-1] if framed and line.count("|") > width else line
            return Line(line, _split(inner, separator), separated=True)
        return Line(line.replace(_EMPTY, " "), _words(line, width, symbols))

    return list(map(read, lines))


def _is_border(line: str, width: int) -> bool:
    """A code fence, or a ruled line that could not be a row of dashes."""
    inner = line.strip("|")
    ruled = _RULING.fullmatch(line) and _LONG_STROKE.search(line)
    return line.startswith("```") or bool(ruled and (len(inner) != width or "|" in inner))


def _without_brackets(text: str) -> str:
    """Lists and arrays as a program prints them, and cells such as `[x][ ]`, set apart by spaces."""

    def items(match: re.Match[str]) -> str:
        found = ["".join(item).strip() or _EMPTY for item in _ITEM.findall(match[1])] or [_EMPTY]
        return f" {' '.join(map(_whole, found))} "

    text = re.sub(r"\]\s*,", "]\n", re.sub(r"\[\s*\[", "\n[", re.sub(r"\]\s*(?:,\s*)?\]", "]\n", text)))
    return _BRACKETED.sub(items, text)


def _whole(cell: str) -> str:
    return match[1] if (match := re.fullmatch(r"([0-9]+)\.0*", cell)) else cell


def _separator(lines: list[str], width: int) -> str:
    """The one that makes the most full rows of short cells. Empty if spaces, or nothing, part the cells."""

    def rows(separator: str) -> int:
        tables = [_split(line, separator) for line in lines if line.count(separator) >= width - 1]
        return sum(_is_short(cells) for cells in tables)

    best = max(SEPARATORS, key=rows)
    holding = [line for line in lines if best in line.strip(" ") or label(line.strip())]
    heading = any(axis([cell for cell in _split(line, best) if cell][-width:]) for line in holding)
    # One line of prose, or one stray tab, does not make a spreadsheet.
    return best if rows(best) and (heading or rows(best) > 1 or 2 * len(holding) >= len(lines)) else ""


def _is_short(cells: list[str]) -> bool:
    """The first cell may be a heading, and a row with one odd cell is still a row."""
    return 2 * sum(" " in cell for cell in cells[1:]) < max(len(cells) - 1, 1)


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [_whole(cell.strip()) for cell in cells]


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
    if len(words) == width + 1 and label(words[0]):
        return [word.replace(_EMPTY, "") for word in words]
    return [
        cell.replace(_EMPTY, "")
        for word in words
        for cell in (list(word) if _runs_together(word, symbols, alone=alone) else [word])
    ]


def _runs_together(word: str, symbols: Collection[str], *, alone: bool) -> bool:
    if word.isdecimal():
        return alone or len(word) > 2
    mostly_symbols = 2 * sum(character in symbols for character in word) > len(word)
    return word not in symbols and (mostly_symbols or any(each.startswith(word) for each in ALPHABETS))
