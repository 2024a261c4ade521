"""The four pieces of reasoning, T1 to T4, that the tips teach and that Medium plays by."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from seabattle.sea.board import CORNERS, Square
from seabattle.sea_battle.view import View

_AXES = ((0, 1), (1, 0))


class Lead(NamedTuple):
    """Hits that seem to be one ship, and the squares to try next for it."""

    hits: tuple[Square, ...]
    targets: tuple[Square, ...]


class Proof(NamedTuple):
    """Why a square is water, and the squares that show it: a wreck, a hit, or the gaps that it lies in."""

    text: str
    evidence: tuple[Square, ...]

    def __str__(self) -> str:
        return self.text


def smallest_afloat(view: View) -> int:
    return min(kind.length for kind in view.afloat)


def the_smallest(view: View) -> str:
    """With silent sinkings, nobody is told which ships are left."""
    return "the smallest ship" if view.rules.hides_sinkings else "the smallest ship left"


def search_grids(view: View, open_squares: Iterable[Square]) -> list[tuple[Square, ...]]:
    """T1: of the sets of diagonals that cross every ship afloat, those with the fewest squares to try."""
    step = smallest_afloat(view)
    grids: list[list[Square]] = [[] for _ in range(2 * step)]
    for square in open_squares:
        grids[(square.row + square.column) % step].append(square)
        grids[step + (square.row - square.column) % step].append(square)
    fewest = min((len(grid) for grid in grids if grid), default=None)
    return list(dict.fromkeys(tuple(grid) for grid in grids if len(grid) == fewest))


def leads(view: View, goes_on: Callable[[Square, Square], bool]) -> list[Lead]:
    """T2: the lines of hits with an open end or, failing those, each hit with its open neighbours.

    `goes_on(hit, square)` says whether the square next to a hit is open.
    """
    struck = view.struck
    alone, unnamed = set(view.hits), set(view.hits).difference(struck)
    runs = {_run(hit, down, right, unnamed): None for hit in sorted(unnamed) for down, right in _AXES}
    lines = [_line(run, goes_on) for run in runs if len(run) > 1]
    # Hits that name one ship fix its line, even with squares between them (V2).
    for name in dict.fromkeys(struck.values()):
        if len(own := tuple(sorted(hit for hit in struck if struck[hit] == name))) > 1:
            lines.append(_line(own, goes_on))
            alone.difference_update(own)
    singles = [
        Lead((hit,), tuple(near for near in view.rules.around(hit) if goes_on(hit, near)))
        for hit in sorted(alone)
    ]
    return [lead for lead in lines if lead.targets] or [lead for lead in singles if lead.targets]


def _line(hits: tuple[Square, ...], goes_on: Callable[[Square, Square], bool]) -> Lead:
    """The open squares between the hits or, if there are none, the open ends."""
    down, right = (0, 1) if hits[0].row == hits[1].row else (1, 0)

    def next_to(hit: Square, step: int) -> list[Square]:
        near = Square(hit.row + step * down, hit.column + step * right)
        return [near] if goes_on(hit, near) else []

    between = [near for hit in hits[:-1] for near in next_to(hit, 1)]
    return Lead(hits, tuple(between or next_to(hits[0], -1) + next_to(hits[-1], 1)))


def spacing_water(view: View) -> dict[Square, Proof]:
    """T3: the unfired squares where a ship would touch another, each with its reason."""
    if view.rules.touching:
        return {}
    water = {}
    for hit in sorted(view.hits):
        for corner in view.rules.around(hit, CORNERS):
            water[corner] = Proof(
                f"{corner} is at a corner of the hit on {hit}, and ships never touch", (hit,)
            )
    for ship in view.sunk:
        for square in view.rules.ring(ship):
            water[square] = Proof(
                f"{square} touches the sunk {ship.name}, and ships never touch", ship.squares
            )
    return {square: water[square] for square in sorted(water) if not view.fired_at(square)}


def gap_water(view: View, known_water: Collection[Square]) -> dict[Square, Proof]:
    """T4: the unfired squares whose gaps are too short for every ship afloat, each with its reason."""
    if not view.afloat:
        return {}
    smallest = smallest_afloat(view)
    candidates = [square for square in view.unfired if square not in known_water]
    rows, cols = view.rules.shape
    room = bytearray(rows * cols)
    open_water = {*candidates, *view.hits, *view.aimed}
    for row, column in open_water:
        room[row * cols + column] = 1
    in_rows = [_gap_lengths(bytes(room[row * cols : (row + 1) * cols])) for row in range(rows)]
    in_columns = [_gap_lengths(bytes(room[column::cols])) for column in range(cols)]
    return {
        square: Proof(
            f"{square} has room for {across} across and {down} down; {the_smallest(view)} is {smallest}",
            (*_run(square, 0, 1, open_water), *_run(square, 1, 0, open_water)),
        )
        for square in candidates
        if (across := in_rows[square.row][square.column]) < smallest
        and (down := in_columns[square.column][square.row]) < smallest
    }


@lru_cache(maxsize=8)
def spacing_and_gaps(view: View) -> tuple[Mapping[Square, Proof], Mapping[Square, Proof]]:
    spacing = spacing_water(view)
    return spacing, gap_water(view, spacing)


def proven_water(view: View) -> dict[Square, Proof]:
    """Every unfired square that T3 or T4 proves to be water, with the reason."""
    spacing, gaps = spacing_and_gaps(view)
    return {**spacing, **gaps}


@lru_cache(maxsize=4096)
def _gap_lengths(line: bytes) -> tuple[int, ...]:
    """For each square of a row or column, the length of the run of ones that it lies in."""
    return tuple(length for gap in line.split(b"\0") for length in [len(gap)] * len(gap) + [0])


def _run(square: Square, down: int, right: int, members: Collection[Square]) -> tuple[Square, ...]:
    """The unbroken line of members through `square`, from its top or left end."""
    row, column = square
    while (row - down, column - right) in members:
        row, column = row - down, column - right
    run = []
    while (row, column) in members:
        run.append(Square(row, column))
        row, column = row + down, column + right
    return tuple(run)
