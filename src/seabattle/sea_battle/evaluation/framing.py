"""A position as a problem for the search, turned so that all its mirror images are one and the same.

They then take the same work, so either all of them are within a budget or none is.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from seabattle.sea.layout import Layout
from seabattle.sea.placements import Integers
from seabattle.sea.squares import Square
from seabattle.sea_battle.evaluation.search import Problem
from seabattle.sea_battle.view import View


def framed(view: View, layouts: Sequence[Layout], weights: Sequence[float]) -> tuple[Problem, Integers]:
    """The problem and, rows × cols, the number that it has for each square. Like squares share one."""
    wrecks = {wreck.squares for wreck in view.sunk}
    fleets = [[ship.squares for ship in layout if ship.squares not in wrecks] for layout in layouts]
    ships = {ship for fleet in fleets for ship in fleet}

    def seen_in(numbers: Integers) -> tuple[list[tuple[float, tuple[int, ...]]], int, int]:
        def as_bits(squares: Iterable[Square]) -> int:
            return sum(1 << int(numbers[square]) for square in squares)

        bits = {ship: as_bits(ship) for ship in ships}
        turned = [tuple(sorted(bits[ship] for ship in fleet)) for fleet in fleets]
        return list(zip(weights, turned, strict=True)), as_bits(view.hits), as_bits(_naming(view))

    frames = _frames(*view.rules.shape)
    images = [seen_in(numbers) for numbers in frames]
    keys = [(sorted(weighed), hits, naming) for weighed, hits, naming in images]
    ordered, hits, naming = least = min(keys)
    alike = [place for place, key in enumerate(keys) if key == least]
    number_of = {layout: number for number, layout in enumerate(ordered)}
    numbered = [[number_of[layout] for layout in images[place][0]] for place in alike]
    # Any frame that gives the least key would do as the first, and gives the same symmetries.
    symmetries = sorted(
        {tuple(image for _, image in sorted(zip(numbered[0], each, strict=True))) for each in numbered}
    )
    problem = Problem(
        [fleet for _, fleet in ordered],
        [weight for weight, _ in ordered] if len(set(weights)) > 1 else None,
        symmetries,
        hits,
        naming,
        sinkings_told=not view.rules.hides_sinkings,
        touching=view.rules.touching,
    )
    return problem, np.min([frames[place] for place in alike], axis=0)


def _naming(view: View) -> list[Square]:
    """The squares where a hit has told its ship, or would."""
    return [*view.struck, *view.unfired] if view.rules.names_hits else []


@lru_cache(maxsize=16)
def _frames(rows: int, cols: int) -> list[Integers]:
    """The squares' numbers under each turn and flip that leaves the board in its place."""
    numbers = np.arange(rows * cols).reshape(rows, cols)
    boards = [numbers, numbers.T] if rows == cols else [numbers]
    return [board[::down, ::across] for board, down, across in product(boards, (1, -1), (1, -1))]
