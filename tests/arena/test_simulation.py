import os
from concurrent.futures import ThreadPoolExecutor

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


@pytest.mark.parametrize("layouts", [None, ["A1-C1 A3-B3", "B4-D4 C2-D2", "A1-A3 D3-D4"]])
def test_workers_and_an_executor_play_the_same_games_as_this_process(layouts):
    options = {"rules": sb.Rules(rows=4, cols=4, fleet=[3, 2]), "games": 110, "layouts": layouts, "seed": 5}
    with ThreadPoolExecutor(1) as pool:
        spread = sb.simulate(sb.bots.easy, **options, **({"executor": pool} if layouts else {"workers": 2}))
    assert spread.shots.tolist() == sb.simulate(sb.bots.easy, **options).shots.tolist()


def test_a_bots_own_error_comes_back_from_a_worker(here):
    with pytest.raises(ZeroDivisionError):
        here(sb.simulate, lambda view, rng: 1 / 0, workers=1)
    with pytest.raises(sb.SeaBattleError, match="The bot ended its process"):
        sb.simulate(lambda view, rng: os._exit(1), workers=1)


def test_a_comparison_on_workers_is_the_one_made_here():
    options = {"rules": sb.Rules(rows=4, cols=4, fleet=[3, 2]), "games": 60}
    one, other = (sb.compare(sb.bots.medium, sb.bots.easy, **options, workers=each) for each in (None, 2))
    assert one.shots.tolist() == other.shots.tolist() and one.disagreements == other.disagreements != []
