import pytest

import seabattle as sb
from tests.support.positions import MINE, THEIRS


def in_reading_order(view, rng):
    return view.unfired[0]


def test_given_layouts_repeat_in_order():
    assert sb.simulate(in_reading_order, layouts=[MINE, THEIRS], games=3).shots.tolist() == [82, 100, 82]


def test_a_layout_brings_its_rules():
    layout = sb.Layout.parse("B2", sb.Rules(rows=2, cols=2, fleet=[1]))
    assert sb.simulate(in_reading_order, layouts=layout).shots.tolist() == [4]


def test_a_seed_deals_the_same_fleets_however_a_bot_uses_its_generator():
    def wasteful(view, rng):
        rng.random(5)
        return view.unfired[0]

    shots = [
        sb.simulate(bot, games=20, seed=seed).shots.tolist()
        for bot, seed in [(in_reading_order, 1), (wasteful, 1), (wasteful, 2)]
    ]
    assert shots[0] == shots[1] != shots[2]


def test_a_bot_that_repeats_itself_is_told_so():
    with pytest.raises(sb.SeaBattleError, match=r"returned 'A1' for shot 2\. A1 has already"):
        sb.simulate(lambda view, rng: "A1")
