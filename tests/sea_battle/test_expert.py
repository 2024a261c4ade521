import numpy as np
import pytest

import seabattle as sb
from seabattle.sea.board_rules import placements
from seabattle.sea.dealing import deal
from seabattle.sea_battle.expert import hiding_weights
from tests.support.oracles import all_layouts
from tests.support.positions import LARGEST, MINE, VARIANTS, rim_fleets, view_of


def taught(fleets):
    expert = sb.bots.Expert()
    for fleet in fleets:
        expert.learn(fleet)
    return expert


@pytest.mark.parametrize("rules", [rules for rules in VARIANTS if rules not in (sb.HASBRO, sb.RUSSIAN)])
def test_it_sinks_its_own_fleets_and_never_fires_at_known_water(rules, rng):
    expert = sb.bots.Expert()
    game = sb.Game(rules, expert.hide(rules, rng), expert.hide(rules, rng))
    while not game.over:
        view = game.view(game.turn)
        assert sb.exact_map(view).chances[game.fire(expert(view, rng)).square] > 0


def test_past_the_budget_it_aims_as_hard_does(rng):
    view = view_of(LARGEST, hits="M13")
    assert sb.bots.Expert()(view, rng) in sb.count_map(view).best


def test_its_fleets_outlast_uniform_ones_against_hard(rng):
    fleets = [sb.bots.Expert().hide(sb.SEA_BATTLE, rng) for _ in range(300)]
    assert len(set(fleets)) == 300
    assert sb.simulate(sb.bots.hard, layouts=fleets).mean > 40.5


def test_a_weighted_deal_matches_brute_force(rng):
    rules = sb.Rules(rows=4, cols=4, fleet=[3, 2])
    table, weights = placements(rules), 1 + 4.0 * (placements(rules).top == 0)
    on_top = [sum(min(ship)[0] == 0 for ship in layout) for layout in all_layouts(rules)]
    dealt = [
        sum(table.top[table.index(ship)] == 0 for ship in deal(rules, rng, weights)) for _ in range(1500)
    ]
    assert np.mean(dealt) == pytest.approx(np.average(on_top, weights=5.0 ** np.array(on_top)), abs=0.06)
    assert hiding_weights(LARGEST).min() > 0


def test_it_learns_a_rim_hider_and_can_forget(rng):
    fleets = rim_fleets(25, rng)
    expert = taught(fleets[:10])
    assert "50 of your 50 ships lay along the rim" in expert.lessons()[0]
    assert sb.simulate(expert, layouts=fleets[10:]).mean < 32
    expert.forget()
    assert expert.lessons() == ()


def test_it_learns_a_fleet_that_is_used_again():
    fleet = sb.Layout.parse(MINE, sb.SEA_BATTLE)
    assert sb.simulate(taught([fleet] * 3), layouts=fleet, games=2).mean < 20


def test_it_seldom_sees_a_habit_in_chance(rng):
    experts = [taught(sb.Layout.random(sb.SEA_BATTLE, rng) for _ in range(10)) for _ in range(30)]
    assert sum(bool(expert.lessons()) for expert in experts) <= 4


def test_lessons_say_how_many_fleets_they_rest_on():
    expert = sb.bots.Expert()
    for _ in range(40):
        expert.learn("A1-E1 G1-J1 A10-C10 E10-G10 I10-J10")
    assert expert.lessons()[0].startswith("In your last 30 fleets, 150 of your 150 ships lay along the rim.")
