import numpy as np
import pytest

import seabattle as sb
from seabattle.sea.board import placements
from seabattle.sea.dealing import deal
from seabattle.sea_battle.expert import Hiders, hiding_weights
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
    assert (
        taught([fleet] * 3).lessons()[-1].endswith("10 of your 15 ships lay where you had hidden one before.")
    )
    assert sb.simulate(taught([fleet] * 3), layouts=fleet, games=2).mean < 20


def test_it_seldom_sees_a_habit_in_chance(rng):
    experts = [taught(sb.Layout.random(sb.SEA_BATTLE, rng) for _ in range(10)) for _ in range(30)]
    assert sum(bool(expert.lessons()) for expert in experts) <= 4


def test_lessons_say_how_many_fleets_they_rest_on():
    expert = sb.bots.Expert()
    for _ in range(40):
        expert.learn("A1-E1 G1-J1 A10-C10 E10-G10 I10-J10")
    assert expert.lessons()[0].startswith("In your last 30 fleets, 150 of your 150 ships lay along the rim.")


ON_THE_RIM = ["C1-G1", "A3-A6", "J4-J6"]
INSIDE = ["C3-G3", "C5-C8", "E5-G5"]


@pytest.mark.parametrize(
    ("marks", "habit"),
    [
        ({"sunk": ON_THE_RIM}, "along the rim"),
        ({"misses": " ".join(f"{c}{r}" for c in "BCDEFGHI" for r in range(2, 10))}, "along the rim"),
        ({"sunk": ["A1-E1", "J1-J4", "A8-A10"]}, "in a corner"),
        ({"misses": " ".join(f"{c}{r}" for c in "FGHIJ" for r in range(1, 11))}, "in the left half"),
    ],
)
def test_wrecks_and_misses_reveal_a_habit_within_one_game(marks, habit):
    expert = sb.bots.Expert()
    assert expert.belief(view_of(**marks))[habit] > 4 * expert.belief(view_of())[habit]
    assert expert.belief(view_of(sunk=INSIDE))["along the rim"] < 0.06


def test_hits_are_evidence_where_sinkings_are_silent():
    rules = sb.Rules(announce="nothing")
    on_rim, inside = (
        sb.bots.Expert().belief(view_of(rules, hits=hits))["along the rim"]
        for hits in ("C1 D1 E1 A4 A5 A6 J5 J6", "C3 D3 E3 C6 C7 C8 G6 G7")
    )
    assert inside < sb.bots.Expert().belief(view_of(rules))["along the rim"] < on_rim / 3


def test_for_one_ship_its_odds_are_those_of_bayes_rule_over_every_layout():
    rules = sb.Rules(rows=5, cols=6, fleet=[3])
    hiders, covers = Hiders(rules, ()), placements(rules).covers.reshape(-1, 5, 6)
    for marks, fits in ({}, True), ({"hits": "C1"}, covers[:, 0, 2]):
        layouts = hiders.prior @ hiders.chances * (~covers[:, 2, 2] & ~covers[:, 1, 4] & fits)
        view = view_of(rules, misses="C3 E2", **marks)
        expected = np.tensordot(layouts / layouts.sum(), covers, 1) * (view.grid == 0)
        assert np.allclose(sb.bots.Expert().heatmap(view).chances, expected)


def test_with_no_memory_it_sinks_rim_fleets_quickly(rng):
    assert sb.simulate(sb.bots.Expert(), layouts=rim_fleets(5, rng)).mean < 33


def test_this_games_shots_overrule_its_memory(rng):
    expert = taught(rim_fleets(10, rng))
    assert expert.belief(view_of())["along the rim"] > 0.9
    assert expert.belief(view_of(sunk=INSIDE))["along the rim"] < 0.1


def test_why_there_names_the_habit_and_the_true_evidence_for_it(rng):
    fresh, wary = sb.bots.Expert(), taught(rim_fleets(5, rng))
    why = sb.explain(fresh, view_of(sunk=[*ON_THE_RIM, "E5-G5"], misses="C7 H3"))
    assert why.text.startswith("3 of your sunk ships lay along the rim, so Expert is looking for another")
    assert all({0, 9} & set(square) for square in why.best)
    assert sb.explain(wary, view_of()).text.startswith(
        "Your earlier fleets suggest that your ships lie along"
    )
    middle = view_of(misses="E5 F6 D4 G7 C6 F3 H5 E8 C3 H8 G4 D7 B5 I6 E2 F9")
    assert sb.explain(fresh, middle).text.startswith(
        "The shots so far suggest that your ships lie along the rim"
    )
    # In the last position the ship that is wounded cannot lie along the rim.
    for marks in {}, {"sunk": INSIDE}, {"sunk": ON_THE_RIM, "hits": "E8"}:
        assert "along the rim" not in sb.explain(fresh, view_of(**marks)).text
