"""The letters and numbers along the edges of a grid."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from seabattle.sea.squares import RUSSIAN_COLUMNS

_RUSSIAN = RUSSIAN_COLUMNS.lower() + "лмнопрстуфхцчшщ"
ALPHABETS = (ascii_lowercase, _RUSSIAN, "".join(map(chr, range(0x430, 0x450))))
_LABEL = re.compile(r"(?:row |col |column )?(?:0*([0-9]{1,2})(?:\.0)?|([a-z\u0430-\u044f]))[.:)]*")


class Axis(NamedTuple):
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
    for run in [*(list(letters[:count]) for letters in ALPHABETS), *counts]:
        if sorted(run) == sorted(labels):
            return Axis([run.index(each) for each in labels], run[0])
    return None
