"""Checks for the lab on probability. Each truth comes from the exact odds."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations, product

import numpy as np

from seabattle import Layout, Rules, Square, View, exact_map, information_map, solve
from seabattle.course import NotYet, attempt, exercise, expect_array, expect_number
from seabattle.course.answers import items_of, read_number, read_squares, reading
from seabattle.sea.board import Floats
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle import checked_view

TINY = Rules(rows=4, cols=4, fleet=[3, 2])
EMPTY = View(TINY)


@exercise
def agree(percentages: object, view: View) -> str:
    """Compares a grid of percentages with the exact odds of the view."""
    odds = exact_map(checked_view(view))
    expect_array(percentages, 100 * odds.chances, view, tolerance=1e-6)
    return f"Every square agrees with the exact odds, which count {odds.layouts:,} fleets."


@exercise
def both(function: object) -> str:
    prior = exact_map(EMPTY).chances
    for first, second in combinations(EMPTY.unfired, 2):
        truth = prior[first] * _chances_after(first)[second]
        mistakes = {
            prior[first] * prior[second]: f"You multiplied, but {first} and {second} are not independent.",
            prior[first] + prior[second] - truth: "That is the probability of either square. You need both.",
            truth * len(_layouts()): "That is the number of fleets. Divide it by how many there are in all.",
            100 * truth: "Give a probability from 0 to 1, not a percentage.",
        }
        answer = attempt(function, tuple(first), tuple(second), _fleets())
        expect_number(answer, truth, mistakes=mistakes, what=f"Your probability for {first} and {second}")
    neighbours = prior[0, 0] * _chances_after(Square(0, 0))[0, 1]
    return (
        f"A1 and B1 both hold a ship in {neighbours:.0%} of fleets, where multiplying would give "
        f"{prior[0, 0] * prior[0, 1]:.0%}."
    )


@exercise
def rim_lover(answer: object) -> str:
    others_miss = 1 - exact_map(EMPTY).chances[1, 1]
    truth = 0.5 / (0.5 + 0.5 * others_miss)
    mistakes = {
        0.5: "That is the prior. A rim lover makes a miss likelier, so the miss must move it.",
        1: "That is the likelihood, P(miss | rim lover). You need it the other way round.",
        0.5 / others_miss: "P(E) must count the misses against both kinds of friend, half each.",
        1 - truth: "That is the probability that the friend is not a rim lover.",
    }
    if read_number(answer) > 1:
        raise NotYet("Give a probability from 0 to 1, not a percentage.")
    expect_number(answer, truth, tolerance=0.006, mistakes=mistakes, otherwise="Try the hint.")
    return f"The miss moves your belief from 50% to {truth:.1%}."


@exercise
def still_possible(function: object) -> str:
    # With one hit no ship can have sunk, so hits and misses are all the evidence that there is.
    shots = list(product(["", "B2", "A1 C3", "D2 B4 C1"], ["", "A2", "D4"]))
    shots.append(("", "A1 D4"))  # These hits are too far apart to be one ship.
    for misses, hits in shots:
        _expect_fleets(function, View.from_marks(TINY, misses=misses.split(), hits=hits.split()))
    return f"Your fleets are those that the exact odds count, in all {len(shots)} positions."


def _expect_fleets(function: object, view: View) -> None:
    misses, hits = ([tuple(square) for square in sorted(marks)] for marks in (view.misses, view.hits))
    kept = _read_fleets(attempt(function, _fleets(), misses, hits, view=view))
    for fleet, times in Counter(kept).items():
        squares = listed(sorted(fleet))
        if wrong := min(fleet.intersection(view.misses) | set(view.hits) - fleet, default=None):
            seen = "hit" if wrong in hits else "miss"
            raise NotYet(f"You kept the fleet on {squares}, but {wrong} is a {seen}.", view, fleet)
        if times > 1:
            words = f"The fleet on {squares} is in your list {times} times. Keep each just once."
            raise NotYet(words, view, fleet)
    count, you_kept = exact_map(view).layouts, f"you kept {counted(len(kept), 'fleet')}"
    if len(kept) != count:
        if misses or hits:
            raise NotYet(f"With misses={misses} and hits={hits}, {you_kept}, where {count} fit.", view)
        raise NotYet(
            f"Before any shot, misses and hits are empty, so all {count} fleets fit. But {you_kept}."
        )


def _read_fleets(answer: object) -> list[frozenset[Square]]:
    with reading(answer, "Return a list of some of the fleets that you were given"):
        with suppress(NotYet):  # Which square could not be read is no help here.
            fleets = [frozenset(read_squares(fleet, EMPTY)) for fleet in items_of(answer)]
            if set(map(frozenset, _fleets())).issuperset(fleets):
                return fleets
        raise TypeError


@exercise
def fleets_needed(answer: object) -> str:
    mistakes = {160.0 * 10: "Ten times as many fleets would only divide the error by about 3."}
    expect_number(answer, 160 * 10**2, tolerance=500, mistakes=mistakes, otherwise="Think of square roots.")
    return "One more correct digit costs a hundred times as many fleets."


@exercise
def bits(function: object) -> str:
    exact = information_map(EMPTY)  # A first shot sinks nothing, so it has just two outcomes.
    on_the_board = [(float(exact.chances[square]), exact.bits[square]) for square in EMPTY.unfired]
    for p, truth in [*on_the_board, *((1 - p, truth) for p, truth in on_the_board), (0.5, 1.0)]:
        mistakes = {
            -np.log2(p): "That is what a hit gives. Average it with what a miss gives.",
            -p * np.log2(p): "That is the hit's part. Add the miss's.",
            truth * np.log(2): "Bits need math.log2, not math.log.",
            -truth: "The sign is wrong: log2(1 / p) is minus log2(p).",
        }
        expect_number(attempt(function, p), truth, tolerance=1e-6, mistakes=mistakes, what=f"bits({p:.3f})")
    return "Your formula gives the information map, on every square."


def _chances_after(hit: Square) -> Floats:
    return exact_map(View.from_marks(TINY, hits=[hit])).chances


@cache
def _layouts() -> tuple[Layout, ...]:
    return solve(EMPTY).layouts


def _fleets() -> list[list[tuple[int, int]]]:
    """Every fleet on the tiny board, in the notebook's form. It is a copy, which a student may change."""
    return [[(row, column) for ship in each for row, column in ship.squares] for each in _layouts()]
