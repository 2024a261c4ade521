import itertools
import re

import numpy as np
import pytest

from seabattle import armada
from seabattle.armada import Fire, Move, Sonar, bots
from seabattle.armada.coaching import graded
from tests.support.admirals import erratic, orders_in, play, played, rounds, start


def block(centre):
    return [(centre.row + down, centre.column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]


def tips_by_kind(view):
    return {tip.kind: tip for tip in armada.tips(view)}


def test_a_hit_a_near_miss_and_a_wound_raise_their_tips():
    tips = tips_by_kind(play(start(), [Fire("B3"), Fire("F8")], [Fire("B3")]).view(0))
    assert {"lead", "near"} <= set(tips) and len({"defend", "bluff"} & set(tips)) == 1
    assert {"A3", "C3", "B2", "B4"} & set(map(str, tips["lead"].squares)) and "B3" in tips["lead"].text
    assert any(abs(row - 7) + abs(column - 5) <= 2 for row, column in tips["near"].squares)
    [own] = [tip for tip in tips.values() if tip.own]
    assert "Cruiser" in own.text and own.squares == ((2, 0), (2, 2))


def test_u3_says_stuck_when_it_is_proved_and_otherwise_gives_the_probability():
    proved = play(play(start(), [Fire("E1")]), [Fire("E1")], [Move("Battleship", "right")])
    assert "The ship on E1 is stuck" in tips_by_kind(proved.view(0))["wounded"].text
    guessed = play(play(start(), [Fire("B3")]), [Fire("C4")], [Move("Cruiser", "down")])
    assert "% likely" in tips_by_kind(guessed.view(0))["wounded"].text


@pytest.fixture(scope="module")
def graded_positions():
    """From games of all sorts: both views, the first seat's tips and forecast, and the top tip's grade."""
    pairings = [(bots.medium, bots.medium), (bots.medium, bots.hard)] * 2 + [
        (bots.hard, bots.medium),
        (erratic, bots.easy),
    ]
    found = []
    for seed, pairing in enumerate(pairings):
        for game in rounds(*pairing, seed):
            if tips := armada.tips(view := game.view(0)):
                # Graded now, while the trackers are at this round.
                grade = graded(view, view.check(orders_in(tips[0].text))).grade
                found.append(((view, game.view(1), tips, armada.forecast(view)), grade))
    return found


@pytest.fixture
def positions(graded_positions):
    return [position for position, _ in graded_positions]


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


def test_a_player_who_does_as_the_top_tip_says_is_not_marked_down(positions, graded_positions):
    grades = [grade for _, grade in graded_positions]
    assert set(grades) <= {"best", "good"} and {"defend", "lead", "near"} <= {p[2][0].kind for p in positions}


def test_attack_tips_name_their_squares_likeliest_first_and_all_agree_with_the_top_tip(positions):
    for *_, tips, forecast in positions:
        salvo = tuple(order.square for order in orders_in(tips[0].text) if isinstance(order, Fire))
        assert [tip.squares for tip in aiming(tips)[:1]] == [salvo] * bool(salvo)
        for tip in aiming(tips):
            assert 1 <= len(tip.squares) <= 3 and all(str(square) in tip.text for square in tip.squares)
            assert set(tip.squares) <= set(salvo)
            assert (np.diff([forecast.chances[square] for square in tip.squares]) < 1e-6).all()


def test_a_tip_says_why_just_when_it_passes_over_a_likelier_square(positions):
    said = set()
    for *_, tips, forecast in positions:
        for tip in [tip for tip in aiming(tips)[:1] if len(tip.squares) > 1]:
            most = np.sort(forecast.chances, axis=None)[-len(tip.squares) :].sum()
            said.add(spread := "spread out" in tip.text)
            assert spread == (sum(forecast.chances[square] for square in tip.squares) < most - 1e-6)
    assert said == {True, False}


def test_no_two_tips_share_a_kind_since_the_page_opens_them_by_title(positions):
    for *_, tips, _ in positions:
        assert len({tip.kind for tip in tips}) == len(tips)


def test_the_opening_tip_is_to_spread_three_shots_round_the_centre():
    [tip] = armada.tips(start().view(0))
    assert tip.kind == "lead" and all(2 <= row <= 5 and 2 <= column <= 5 for row, column in tip.squares)
    assert not any(one in armada.RULES.around(other) for one, other in itertools.combinations(tip.squares, 2))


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


def test_a_ship_is_told_to_dodge_or_to_stay_and_never_both(positions):
    bluffs = 0
    for view, _, tips, _ in positions:
        orders = orders_in(tips[0].text)
        moved = {order.ship for order in orders if isinstance(order, Move)}
        assert bool(moved) == (tips[0].kind == "defend")
        for bluff in [tip for tip in tips if tip.kind == "bluff"]:
            [ship] = re.findall(r"expect your (\w+) to dodge", bluff.text)
            assert ship not in moved and ship in {move.ship for move in view.legal_moves}
            bluffs += 1
    assert bluffs


def test_a_finished_game_has_no_tips():
    assert armada.tips(played(bots.medium, bots.easy, 0).view(0)) == []
