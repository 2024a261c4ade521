"""The mistakes that students make, and what they are told. tests/test_notebooks.py runs the solutions."""

import numpy as np
import pytest

import seabattle as sb
from seabattle.course import bot_writing, counting, deducing, first_game, luck, training, true_odds
from tests.support.oracles import lines

EVERY_SQUARE = [(row, column) for row in range(10) for column in range(10)]


def diagonals(step, start=0):
    return [(row, column) for row, column in EVERY_SQUARE if (row - column) % step == start]


def counts_ignoring_misses(view):
    return sb.count_map(sb.View(view.rules)).counts


def counts_ignoring_hits(view):
    return sb.count_map(sb.View.from_marks(view.rules, misses=view.misses, sunk=view.sunk)).counts


def proven_water(view):
    return {square for tip in sb.tips(view) if tip.proves_water for square in tip.squares}


def grid_without_finishing(view, rng):
    return min(set(view.unfired) - proven_water(view), key=lambda square: (sum(square) % 2, square))


def finishing_without_water(view, rng):
    beside = [square for square in view.unfired if view.hits.intersection(view.rules.around(square))]
    return (beside or view.unfired)[0]


def corners_of_hits(view):
    return {
        (row + down, column + right) for row, column in view.hits for down in (-1, 1) for right in (-1, 1)
    }


MISTAKES = [
    (first_game.fewest_shots, 14, "two ships of length 3"),
    (first_game.next_shots, "G5", "D5 is missing"),
    (first_game.next_shots, "D5 G5 E4", "E4 should not be"),
    (counting.ways_through_c3, 6, "before any shot"),
    (counting.total_ways, lambda size, length: size * (size - length + 1), "down as well as across"),
    (counting.total_ways, lambda size, length: 2 * size * (size - length), "one starting square short"),
    (counting.total_ways, lambda size, length: 160, "For size 4 and length 3"),
    (counting.my_counts, counts_ignoring_misses, "for the Aircraft carrier"),
    (deducing.water, "C1 A2 B2 C2 B5", "A4 has room for 1 across and 2 down"),
    (deducing.water, "C1 A2 B2 C2 A4 B5 A3", "a ship of 3 fits through it"),
    (deducing.room_across, lambda view, row, column: 10, "For A1, your answer is 10, which is too high"),
    (deducing.search_grid, lambda length: diagonals(length + 1), "A ship of 2 on B1 to C1 slips through"),
    (deducing.search_grid, lambda length: diagonals(2), "For length 3 you fire at 50 squares"),
    (true_odds.after_a_miss, 0.75, "before the shot"),
    (true_odds.after_a_miss, 0.25, "still possible"),
    (true_odds.estimate, lambda fleets, square: sum(int(each.grid[square]) for each in fleets), "Divide it"),
    (true_odds.hideout, "A1-E1 J3-J6 D6-F6 A8-A10 I9-I10", "3 ships lie along the rim"),
    (true_odds.hideout, "A1-E1 J7-J10 B7-B9 G3-I3 E5-F5", "the goal is 44 or more"),
    (true_odds.hideout, "A1-E1", "leaves out"),
    (luck.luck, -0.2, "good luck is above zero"),
    (luck.skill, lambda shots: np.mean([each.chance / each.best_chance for each in shots]), "divide once"),
    (luck.best_shot, "B5", "B5 has a probability of 45%"),
    (luck.best_shot, "C5", "already been fired at"),
    (bot_writing.wanderer, lambda view, rng: view.unfired[0], "Let rng choose"),
    (bot_writing.hunter, sb.bots.random, "is still afloat, but your bot fired at"),
    (bot_writing.water, lambda view: {(-1, -1), *view.misses, *corners_of_hits(view)}, "touches the sunk"),
    (bot_writing.water, lambda view: EVERY_SQUARE, "should not be in your answer"),
    (bot_writing.searcher, grid_without_finishing, "Keep the finishing step from exercise 2"),
    (bot_writing.searcher, finishing_without_water, "fired at water"),
    (bot_writing.counts, counts_ignoring_hits, "no placement through a hit"),
    (training.new_weight, 0.66, "Take the step away"),
    (training.shortest_afloat, lambda observation: 2, "Still afloat:"),
    (training.my_policy, lambda observation: np.zeros((10, 10)), "the goal is under"),
]


@pytest.mark.parametrize(("check", "answer", "reason"), MISTAKES, ids=[each[2] for each in MISTAKES])
def test_a_mistake_gets_its_reason(check, answer, reason):
    verdict = check(answer)
    assert not verdict.passed
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        (deducing.search_grid, lambda length: diagonals(length, start=1)),
        (bot_writing.water, proven_water),
        (bot_writing.searcher, sb.bots.medium),
        (bot_writing.counts, lambda view: sb.count_map(view).counts.tolist()),
    ],
)
def test_a_right_answer_that_differs_from_the_solution_passes(check, answer):
    assert check(answer).passed


def test_the_puzzles_water_is_just_the_squares_that_no_ship_of_three_can_cover():
    view = deducing.PUZZLE
    closed = {*view.misses, *((row, column) for row in range(2) for column in range(3))}
    covered = set().union(*(line for line in lines(5, 6, 3) if not line & closed))
    assert deducing.water(set(view.unfired) - covered).passed
