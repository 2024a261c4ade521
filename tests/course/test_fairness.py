"""A right answer passes in any type, a wrong one fails, and no check raises."""

import itertools
import pkgutil
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import seabattle as sb
from seabattle import armada, course
from seabattle.course import (
    bot_writing,
    counting,
    deducing,
    first_game,
    luck,
    moving_ships,
    probability,
    true_odds,
)

MODULES = [import_module(f"seabattle.course.{each.name}") for each in pkgutil.iter_modules(course.__path__)]
CHECKS = [
    value
    for module in MODULES
    for value in vars(module).values()
    if getattr(value, "__code__", None) is first_game.next_shots.__code__ and value is not probability.agree
]


class Unprintable(Exception):
    def __repr__(self):
        raise RuntimeError

    __str__ = __repr__


class Unreadable:
    def __iter__(self):
        raise RuntimeError

    __float__ = __len__ = __iter__


def raising(error):
    def function(*given):
        raise error

    return function


def wrong_answers():
    return [
        *("what?", "", b"17", True, -7.5, 1j, float("nan"), float("inf"), 10**5000, pd.NA, Decimal("NaN")),
        *([], [[]], [None], [...], [[1, 2], [3]], [10**5000], [(0.5, 1)], range(10**12)),
        *({1: 2}, {(0, 0): "x"}),
        *(np.ones(3), np.array(None), np.full((10, 10), np.nan), np.full((10, 10), 1j), np.ones((2, 2, 2))),
        *(pd.DataFrame(), itertools.count(), (1 / 0 for _ in "x"), object(), print, int),
        *(Unprintable(), Unreadable(), [Unreadable()], sb.View(sb.SEA_BATTLE)),
    ]


def test_every_lessons_checks_are_found():
    assert {probability.bits, bot_writing.counts, first_game.next_shots} < set(CHECKS)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: f"{check.__module__}.{check.__name__}")
def test_no_answer_of_the_wrong_kind_passes_or_raises(check, monkeypatch):
    # A bot fails on its first shot, but nonsense scores only after all their games.
    monkeypatch.setitem(course.expect_bot.__kwdefaults__, "games", 2)
    returning = [lambda *given, wrong=wrong: wrong for wrong in wrong_answers()]
    for wrong in [*wrong_answers(), *returning, raising(Unprintable()), lambda *given: sys.exit()]:
        verdict = check(wrong)
        assert not verdict
        assert len(verdict.reason) < 400


@pytest.mark.parametrize(
    "dressed",
    [np.array, np.float32, np.int16, Decimal, Fraction, float, pd.Series, np.atleast_2d, lambda n: [n]],
)
def test_a_number_in_any_type(dressed):
    assert probability.fleets_needed(dressed(16000))
    assert "by about 3" in probability.fleets_needed(dressed(1600)).reason


def test_a_short_float_is_as_right_as_it_can_be():
    assert probability.both(
        lambda a, b, fleets: np.mean([a in f and b in f for f in fleets], dtype="float32")
    )
    percentages = 100 * sb.exact_map(probability.EMPTY).chances
    assert probability.agree(percentages.astype("float32"), probability.EMPTY)
    assert not probability.agree((percentages + 0.01).astype("float32"), probability.EMPTY)


@pytest.mark.parametrize(
    "dressed",
    [
        lambda mask: mask,
        lambda mask: mask.astype(int).tolist(),
        np.argwhere,
        np.where,
        lambda mask: np.argwhere(mask).astype(float),
        lambda mask: pd.DataFrame(np.argwhere(mask)),
        lambda mask: zip(*np.where(mask), strict=True),
        lambda mask: np.array([str(sb.Square(pair)) for pair in np.argwhere(mask)]),
    ],
)
def test_squares_in_any_type(dressed):
    diagonals = np.indices((10, 10)).sum(axis=0)
    assert deducing.search_grid(lambda length: dressed(diagonals % length == 0))
    assert "slips through" in deducing.search_grid(lambda length: dressed(diagonals % 3 == 0)).reason


@pytest.mark.parametrize(
    "dressed",
    [
        pd.DataFrame,
        lambda counts: (tuple(row) for row in counts),
        lambda counts: +Counter(dict(np.ndenumerate(counts))),
    ],
)
def test_a_grid_in_any_type(dressed):
    assert counting.my_counts(lambda view: dressed(sb.count_map(view).counts))
    assert not counting.my_counts(lambda view: dressed(sb.count_map(view).counts.T))


def best_three(view, rng):
    order = np.argsort(armada.forecast(view).chances, axis=None)
    return (armada.Fire(divmod(index, 8)) for index in order[-3:])


def ring_as_a_column_of_names(view):
    return pd.DataFrame([str(each) for tip in sb.tips(view) if tip.proves_water for each in tip.squares])


def ring_as_an_array(view):
    water = [square for tip in sb.tips(view) if tip.proves_water for square in tip.squares]
    return np.array([(-1, -1), *water])


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        (first_game.next_shots, ((4, 3), (4, 6))),
        (first_game.next_shots, ("D5", "G5")),
        (luck.best_shot, ["d5"]),
        (luck.best_shot, np.array([4, 3])),
        (true_odds.hideout, "C3-G3 C5-F5 C7-E7 H10-J10 A1-B1".split()),
        (moving_ships.by_forecast, best_three),
        (bot_writing.water, ring_as_an_array),
        (bot_writing.water, ring_as_a_column_of_names),
    ],
)
def test_other_right_answers(check, answer):
    assert check(answer).passed


def test_a_bot_that_is_random_only_at_first_is_no_wanderer():
    def bot(view, rng):
        return view.unfired[0 if view.history else rng.integers(100)]

    assert "Let rng choose" in bot_writing.wanderer(bot).reason
