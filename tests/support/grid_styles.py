"""Writes a position as other programs and people do, without the product's help."""

import csv
import io
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

# Each is unknown, miss, hit and wreck, in the order of `View.grid`.
SYMBOLS = {
    "usual": ".ox#",
    "capitals": ".OX#",
    "cyrillic": ".\u043e\u0445#",
    "blank": ["", "o", "x", "#"],
    "waves": "~*HS",
    "dashes": "-mhs",
    "digits": "0123",
    "words": ["water", "miss", "hit", "sunk"],
    "emoji": ["🌊", "⚪\ufe0f", "💥", "☠\ufe0f"],
}
NEED_NO_LEGEND = ("usual", "capitals", "cyrillic", "blank")
TITLES = [[], ["My game, move 5", ""], ["Round 2"], ["2026-12-25"], ["Enemy waters:"]]
FOOTERS = [[], ["", "x = hit, o = miss"], ["Shots: 12"], ["Your move?"]]


def spaced(table, gap=" "):
    widest = max(len(cell) for row in table for cell in row)
    return [gap.join(cell.rjust(widest) for cell in row) for row in table]


def sheet(table, delimiter, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(table)
    return text.getvalue().splitlines()


def piped(table, bar="|"):
    return [f"{bar} {line} {bar}" for line in spaced(table, f" {bar} ")]


def markdown(table, rule):
    first, *rest = piped(table)
    return [first, "|" + f"{rule}|" * len(table[0]), *rest]


def ruled(table, bar, stroke, corner):
    border = corner + (stroke * 3 + corner) * len(table[0])
    return [border, *(line for row in piped(table, bar) for line in (row, border))]


def boxed(table, bar, stroke, corners):
    rows = ["".join(cell or " " for cell in row) for row in table]
    top, bottom = (left + stroke * len(rows[0]) + right for left, right in (corners[:2], corners[2:]))
    return [top, *(bar + row + bar for row in rows), bottom]


FORMS = {
    "spaces": spaced,
    "wide spaces": lambda table: spaced(table, "   "),
    "commas": lambda table: sheet(table, ","),
    "quoted": lambda table: sheet(table, ",", quoting=csv.QUOTE_ALL),
    "semicolons": lambda table: sheet(table, ";"),
    "tabs": lambda table: sheet(table, "\t"),
    "ragged": lambda table: [line.rstrip(",") for line in sheet(table, ",")],
    "pipes": piped,
    **{
        f"markdown {rule}": lambda table, rule=rule: markdown(table, rule)
        for rule in ("-", ":-:", ":--", "---")
    },
    "ruled": lambda table: ruled(table, "|", "-", "+"),
    "drawn": lambda table: ruled(table, "│", "─", "┼"),
    "run together": lambda table: ["".join(row) for row in table],
    "box": lambda table: boxed(table, "|", "-", "++++"),
    "drawn box": lambda table: boxed(table, "│", "─", "┌┐└┘"),
    "lists": lambda table: [str(table)],
    "array": lambda table: np.array2string(np.array(table), max_line_width=999).splitlines(),
}
BARE_FORMS = ("run together", "box", "drawn box", "lists", "array")
LABELS = ("none", "top", "side", "both", "below", "from 0", "bottom up", "turned", "numbers", "russian")


@dataclass(frozen=True)
class Style:
    form: str
    labels: str
    symbols: str

    @property
    def makes_sense(self):
        """Whether a person could read it back."""
        if self.form in BARE_FORMS and self.labels != "none":
            return False
        if self.symbols in ("words", "emoji") and self.form in ("run together", "box", "drawn box"):
            return self.symbols == "emoji"
        if self.symbols == "blank" and self.form in ("spaces", "wide spaces", "run together"):
            return False
        if self.form == "ragged" or self.form.startswith("markdown"):
            return self.labels not in ("none", "side", "top", "below")
        return True

    @property
    def legend(self):
        if self.symbols in NEED_NO_LEGEND:
            return None
        return dict(zip(SYMBOLS[self.symbols], ["unknown", "miss", "hit", "sunk"], strict=True))

    def lines(self, view):
        table = [[SYMBOLS[self.symbols][mark] for mark in row] for row in view.grid]
        return FORMS[self.form](labelled(table, self.labels))


def labelled(table, labels):
    first = 0 if labels == "from 0" else 1
    side = [str(first + row) for row in range(len(table))]
    top = list(("АБВГДЕЖЗИКЛМ" if labels == "russian" else ascii_uppercase)[: len(table[0])])
    if labels == "numbers":
        top = [str(column + 1) for column in range(len(top))]
    if labels == "turned":
        table, side, top = list(zip(*table, strict=True)), top, side
    if labels in ("none", "top"):
        return table if labels == "none" else [top, *table]
    header, rows = ["", *top], [[name, *row] for name, row in zip(side, table, strict=True)]
    others = {"side": rows, "below": [*rows, header], "bottom up": [header, *rows[::-1]]}
    return others.get(labels, [header, *rows])


def with_a_slip(text, characters, chance):
    """With one character typed in, typed over or left out."""
    at, typed = chance.randrange(len(text)), chance.choice(characters)
    return text[:at] + chance.choice([typed + text[at], typed, ""]) + text[at + 1 :]


STYLES = [
    style
    for form in FORMS
    for labels in LABELS
    for symbols in SYMBOLS
    if (style := Style(form, labels, symbols)).makes_sense
]
