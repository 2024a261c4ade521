import itertools
import re

import numpy as np
import pytest

from seabattle import armada
from seabattle.armada import Fire, Move, Sonar, bots
from seabattle.armada.bots.valuation import valuation, worth
from seabattle.armada.rules import block
from tests.support.admirals import erratic, play, played, rounds, start


def tips_by_kind(view):
    return {tip.kind: tip for tip in armada.tips(view)}


def test_a_hit_a_near_miss_and_a_wound_raise_their_tips():
    game = play(start(), [Fire("B3"), Fire("F8")], [Fire("B6"), Fire("H1"), Fire("H2")])
    tips = tips_by_kind(game.view(0))
    assert set(tips) == {"lead", "defend", "near", "bluff"}
    assert {"A3", "C3", "B2", "B4"} >= set(map(str, tips["lead"].squares)) and "B3" in tips["lead"].text
    assert all(abs(row - 7) + abs(column - 5) <= 2 for row, column in tips["near"].squares)
    assert "Destroyer" in tips["defend"].text and tips["defend"].squares == ((5, 0),)


def test_u3_says_stuck_when_it_is_proved_and_otherwise_gives_the_probability():
    proved = play(play(start(), [Fire("E1")]), [Fire("E1")], [Move("Battleship", "right")])
    assert "The ship on E1 is stuck" in tips_by_kind(proved.view(0))["wounded"].text
    guessed = play(play(start(), [Fire("B3")]), [Fire("C4")], [Move("Cruiser", "down")])
    assert "% likely" in tips_by_kind(guessed.view(0))["wounded"].text


@pytest.fixture(scope="module")
def positions():
    """Both views, the first seat's tips and its forecast, from games of strong, weak and odd play."""
    pairings = [(bots.medium, bots.medium), (bots.medium, bots.hard)] * 2 + [
        (bots.hard, bots.medium),
        (erratic, bots.easy),
    ]
    return [
        (game.view(0), game.view(1), armada.tips(game.view(0)), armada.forecast(game.view(0)))
        for seed, pairing in enumerate(pairings)
        for game in rounds(*pairing, seed)
        if not game.over
    ]


def aiming(tips):
    return [tip for tip in tips if not tip.own]


def test_no_tip_calls_a_free_ship_stuck_or_aims_at_a_wreck(positions):
    claims = 0
    for view, theirs, tips, _ in positions:
        for tip in aiming(tips):
            assert view.wreckage.isdisjoint(tip.squares)
            if "is stuck" in tip.text:
                square = armada.RULES.square(tip.text.split()[3])
                assert next(ship for ship in theirs.ships if square in ship.squares).stuck
                claims += 1
    assert claims > 1


def test_the_leading_attack_tip_starts_on_the_forecasts_best_and_the_rest_follow_in_order(positions):
    for *_, tips, forecast in positions:
        assert aiming(tips)[0].squares[0] in forecast.best
        worths = [[forecast.chances[square] for square in tip.squares] for tip in aiming(tips)]
        for falling in *worths, [each[0] for each in worths]:
            assert (np.diff(falling) < 1e-6).all()


def test_attack_tips_mark_few_squares_name_them_all_and_leave_out_no_good_one(positions):
    for *_, tips, forecast in positions:
        for tip in aiming(tips):
            assert 1 <= len(tip.squares) <= 3 and all(str(square) in tip.text for square in tip.squares)
        marked = [square for tip in aiming(tips) for square in tip.squares]
        assert len(marked) == len(set(marked))
        hopeless = forecast.chances.max() / 20
        assert min(forecast.chances[square] for square in marked) > hopeless - 1e-9
        good = forecast.chances > max(np.sort(forecast.chances, axis=None)[-4], hopeless) + 1e-6
        assert set(map(tuple, np.argwhere(good))) <= set(marked)


def test_no_two_tips_share_a_kind_since_the_page_opens_them_by_title(positions):
    for *_, tips, _ in positions:
        assert len({tip.kind for tip in tips}) == len(tips)


def test_the_opening_tip_is_to_fire_at_the_centre():
    [tip] = armada.tips(start().view(0))
    assert tip.kind == "lead" and set(map(str, tip.squares)) < {"D4", "E4", "D5", "E5"}


def test_ships_heard_by_sonar_are_a_lead():
    [tip] = armada.tips(play(start(), [Sonar("B2")]).view(0))
    assert tip.kind == "lead" and tip.text.startswith("Sonar on B2 heard 6 ship squares.")
    assert set(tip.squares) <= set(block(armada.RULES.square("B2")))


def test_a_ping_is_named_whenever_the_best_square_is_in_a_block_where_it_heard_ships(positions):
    named = 0
    for view, _, tips, forecast in positions:
        for ping in view.reports[-1].pings if view.reports else ():
            said = any(f"Sonar on {ping.square} heard {ping.count} ship" in tip.text for tip in tips)
            if not ping.count:
                assert not said
            elif forecast.best[0] in block(ping.square) and aiming(tips)[0].kind != "wounded":
                assert said
                named += 1
    assert named > 1


def test_no_tip_advises_a_ping_even_when_lost(positions):
    assert any(forecast.chances.max() < 0.2 for *_, forecast in positions)
    assert not any(tip.kind == "sonar" for *_, tips, _ in positions for tip in tips)


def test_defend_comes_before_bluff_just_when_a_review_rates_its_dodge_above_a_third_shot():
    verdicts = []
    for game in itertools.chain(*(rounds(bots.medium, bots.medium, seed) for seed in range(3))):
        view = game.view(0)
        own = {tip.kind: tip for tip in armada.tips(view) if tip.own}
        if "defend" in own:
            chances = armada.forecast(view).chances.round(6)
            targets = sorted(map(tuple, np.argwhere(view.targets)), key=lambda square: -chances[square])
            shots = [Fire(square) for square in targets[:3]]
            dodge = Move(*re.search(r"Your (\w+) .* move it (\w+):", own["defend"].text).groups())
            appraise = valuation(view).appraise
            moving = max(
                worth(appraise(view.check([dodge, *two]))) for two in itertools.combinations(shots, 2)
            )
            verdicts.append(moving > worth(appraise(view.check(shots))))
            assert list(own) == (["defend", "bluff"] if verdicts[-1] else ["bluff", "defend"])
    assert set(verdicts) == {True, False}


def test_a_finished_game_has_no_tips():
    assert armada.tips(played(bots.medium, bots.easy, 0).view(0)) == []
