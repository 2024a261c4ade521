"""The four pieces of reasoning, T1 to T4, that the tips teach and that Medium plays by."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from seabattle.sea.board import CORNERS, Square
from seabattle.sea_battle import View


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
    return min((kind.length for kind in view.afloat), default=0)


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
    axes = _runs(unnamed, 0, 1), _runs(unnamed, 1, 0)
    runs = dict.fromkeys(tuple(along[hit]) for hit in sorted(unnamed) for along in axes)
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
    water, apart = {}, "and ships never touch"
    for hit in sorted(view.hits):
        for corner in view.rules.around(hit, CORNERS):
            water[corner] = Proof(f"{corner} is at a corner of the hit on {hit}, {apart}", (hit,))
    for ship in view.sunk:
        for square in view.rules.ring(ship):
            water[square] = Proof(f"{square} touches the sunk {ship.name}, {apart}", ship.squares)
    return {square: water[square] for square in sorted(water) if not view.fired_at(square)}


@lru_cache(maxsize=8)
def spacing_and_gaps(view: View) -> tuple[Mapping[Square, Proof], Mapping[Square, Proof]]:
    """T3, and then T4: the unfired squares whose gaps are too short for every ship afloat."""
    spacing, gaps = spacing_water(view), {}
    candidates = [square for square in view.unfired if square not in spacing]
    open_water, smallest = {*candidates, *view.hits, *view.aimed}, smallest_afloat(view)
    in_rows, in_columns = _runs(open_water, 0, 1), _runs(open_water, 1, 0)
    for square in candidates:
        across, down = in_rows[square], in_columns[square]
        if len(across) < smallest and len(down) < smallest:
            room = f"{square} has room for {len(across)} across and {len(down)} down"
            gaps[square] = Proof(f"{room}; {the_smallest(view)} is {smallest}", (*across, *down))
    return spacing, gaps


def proven_water(view: View) -> dict[Square, Proof]:
    """Every unfired square that T3 or T4 proves to be water, with the reason."""
    spacing, gaps = spacing_and_gaps(view)
    return {**spacing, **gaps}


def _runs(squares: Iterable[Square], down: int, right: int) -> dict[tuple[int, int], list[Square]]:
    """For each of the squares, the unbroken line of them that it lies in, from its top or left end."""
    runs: dict[tuple[int, int], list[Square]] = {}
    for square in sorted(squares):
        run = runs[square] = runs.get((square.row - down, square.column - right), [])
        run.append(square)
    return runs
