"""What a picture of one sea shows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from seabattle.sea.pictures.scale import Shading

Cell = tuple[int, int]


class Hull(NamedTuple):
    squares: Sequence[Cell]
    sunk: bool = False


@dataclass(frozen=True)
class Chart:
    rows: int
    cols: int
    title: str = ""
    hulls: Sequence[Hull] = ()
    marks: Mapping[str, Collection[Cell]] = field(default_factory=dict)
    """Squares by kind of mark. The kinds are the keys of `shapes.MARKS`."""
    heat: Shading | None = None
    best: Collection[Cell] = ()
    ages: Mapping[Any, int | str] = field(default_factory=dict)
    """By square, the small label on its mark: the age of a clue, or the ship that a hit names."""
