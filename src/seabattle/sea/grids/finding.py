"""Finds the rows of a grid among the other lines of a text.

The rule: the grid is one unbroken run of lines, next to its header if it has one. Remarks before and after it
are left out, but only if the board has all its rows without them. Any other line is a row, and must read.
Labels down the side settle which lines the run holds. Without them, a remark is told by its words.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from seabattle.sea.grids.labels import Axis, axis, label
from seabattle.sea.grids.lines import Line

_TOKEN = re.compile(r"[^\s,;|\"]+")
_MEANT_FOR_A_SQUARE = {"miss", "hit", "sunk", "unknown", "water", "ship"}


class Header(NamedTuple):
    axis: Axis
    indent: int
    """The cells before its first label."""


class FoundGrid(NamedTuple):
    rows: list[Line]
    header: Header | None
    left_out: list[Line]
    """The nearest to the rows come first."""


class Finder(NamedTuple):
    """For a grid that is written as `height` lines of `width` squares."""

    height: int
    width: int
    symbols: Collection[str]

    def find(self, lines: list[Line]) -> FoundGrid:
        lines = self._without_ruling(lines)
        header, beside, beyond = self._by_header(lines)
        if not (kept := self._labelled_rows(beside, header)):
            beside, kept = self._unlabelled_rows(beside)
        outside = [*beside[kept[-1] + 1 :], *beside[: kept[0]][::-1]] if kept else beside
        return FoundGrid(_between(beside, kept), header, [line for line in outside + beyond if line.filled])

    def _labelled_rows(self, lines: list[Line], header: Header | None) -> list[int]:
        """Where the rows are, if each has its label. A line that could be one more row is kept too."""
        written = [at for at, line in enumerate(lines) if line.filled]
        for start in range(len(written) - self.height + 1):
            run = written[start : start + self.height]
            labels = [lines[at].filled[0] for at in run]
            room = (header and header.indent) or all(len(lines[at].cells) > self.width for at in run)
            if room and axis(labels):
                return [at for at in written if at in run or self._could_join(lines[at], labels)]
        return []

    def _could_join(self, line: Line, labels: list[str]) -> bool:
        first = "".join(_TOKEN.findall(line.text)[:1])
        only_marks = all(cell in self.symbols for cell in line.filled)
        return only_marks or bool(axis([*labels, first])) or (first in labels and not self.is_remark(line))

    def _unlabelled_rows(self, beside: list[Line]) -> tuple[list[Line], list[int]]:
        """The lines that count, and where the rows are among them."""
        full = sum(len(line.filled) >= self.width and not self._words(line) for line in beside) >= self.height
        if full:
            beside = [line for line in beside if line.filled]
        kept = [at for at, line in enumerate(beside) if not self.is_remark(line, full=full)]
        if self._too_few(_between(beside, kept)):
            shaped = [at for at, line in enumerate(beside) if at in kept[:1] + kept[-1:] or self._fits(line)]
            kept = shaped if len(_between(beside, shaped)) <= self.height or not kept else kept
        return beside, kept

    def is_remark(self, line: Line, *, full: bool = False) -> bool:
        """Whether it is more words than marks, or has something unreadable and not the shape of a row.

        `full` says that the rows write out every square, so that empty cells do not give a line that shape.
        """
        filled = line.filled
        strange = [cell for cell in filled if cell not in self.symbols]
        if not strange or (len(strange) == 1 and label(filled[0]) and strange[0] == filled[0]):
            return False
        marks, words = (
            sum(cell in self.symbols and not cell.isdecimal() for cell in filled),
            self._words(line),
        )
        if line.separated and not full:
            return words >= max(marks, 1) and not _MEANT_FOR_A_SQUARE.issuperset(strange)
        if len(filled) in (self.width, self.width + 1):
            return words >= max(marks, 1)
        return bool(words) or 2 * marks <= len(filled)

    def likeness_to_a_row(self, line: Line) -> tuple[bool, int]:
        return len(line.cells) in (self.width, self.width + 1), sum(
            cell in self.symbols for cell in line.filled
        )

    def _words(self, line: Line) -> int:
        def is_word(token: str) -> bool:
            odd = [character for character in token if character not in self.symbols]
            spelt = any(character.isalnum() or character == "\ufffd" for character in odd)
            return spelt and len(token) > 1 and token not in self.symbols and not label(token)

        return sum(map(is_word, _TOKEN.findall(line.text)))

    def _fits(self, line: Line) -> bool:
        return line.separated or len(line.cells) in (self.width, self.width + 1)

    def _too_few(self, rows: list[Line]) -> bool:
        firsts = [line.filled[0] for line in rows if line.filled]
        numbered = len(firsts) > 1 and axis(firsts) and any(len(line.cells) > self.width for line in rows)
        return len(firsts if numbered else rows) < self.height

    def _without_ruling(self, lines: list[Line]) -> list[Line]:
        """A line of dashes is a row if the rows use dashes, unless it is a spare one under the header."""
        others = [line for line in lines if not line.ruled]
        if len(others) == len(lines):
            return lines
        rows = [line for line in others if not self.is_remark(line)]
        in_use = {*self.symbols, *(cell for line in rows for cell in line.cells)}
        if len(others) >= self.height:
            lines = [line for line in lines if not line.ruled or in_use.issuperset(line.cells)]
        for at, line in enumerate(lines[1 : -self.height], start=1):
            if line.ruled and "|" in line.text and self._header(lines[at - 1], spare=True):
                after = sum(not self.is_remark(each) for each in lines[at + 1 :])
                return lines[:at] + lines[at + 1 :] if after >= self.height else lines
        return lines

    def _by_header(self, lines: list[Line]) -> tuple[Header | None, list[Line], list[Line]]:
        """The header, the lines on the side of it where the rows are, and the rest."""
        rowlike = [not self.is_remark(line) for line in lines]
        above, below = 0, sum(rowlike)
        for at, line in enumerate(lines):
            below -= rowlike[at]
            spare = below >= self.height or (above >= self.height and not below)
            following = lines[at + 1 : at + 3]
            header = self._header(line, spare=spare or self._heads_labels(line, following))
            if header := header or _numbers_over_letters(line, following):
                if below < min(above, self.height):
                    return header, lines[:at], lines[at + 1 :]
                # Some programs print the header again under the last row.
                again = range(at + 1 + self.height, len(lines))
                end = next((end for end in again if lines[end].filled == line.filled), len(lines))
                if any(rowlike[later] and lines[later].filled for later in range(end + 1, len(lines))):
                    end = len(lines)
                return header, lines[at + 1 : end], lines[end + 1 :] + lines[:at]
            above += rowlike[at]
        return None, lines, []

    def _heads_labels(self, line: Line, following: list[Line]) -> bool:
        """Whether the next lines begin with labels, where this one has no cell for a label."""
        firsts = [each.cells[0] for each in following if len(each.cells) > self.width]
        return len(line.filled) == self.width and line.cells[-1:] != [""] and bool(axis(firsts))

    def _header(self, line: Line, *, spare: bool) -> Header | None:
        """The corner may hold a word. Numbers could be wrecks, so they count only on a line to spare."""
        filled = line.filled
        for labels in (filled, filled[1:]):
            if not (found := axis(labels)):
                continue
            whole = len(labels) == self.width
            if found.lettered:
                heads = (whole or found.in_order) and (spare or labels[0] not in self.symbols)
            else:
                heads = spare and whole and found.in_order and (labels is filled or not label(filled[0]))
            if heads:
                return Header(found, line.cells.index(labels[0]))
        return None


def _numbers_over_letters(line: Line, following: list[Line]) -> Header | None:
    """Where the rows begin with letters, a bare count above them is a header, whatever its length."""
    top, side = axis(line.filled), axis([each.filled[0] for each in following if each.filled])
    if top and side and top.in_order and side.lettered and not top.lettered:
        return Header(top, line.cells.index(line.filled[0]))
    return None


def _between(lines: list[Line], kept: list[int]) -> list[Line]:
    return lines[kept[0] : kept[-1] + 1] if kept else []
