import itertools

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar, bots
from seabattle.armada.odds.belief import ShotOutcomes, shape
from seabattle.armada.odds.tracker import about_enemy, given_away, track
from seabattle.armada.rules import covered
from tests.support.admirals import erratic, play, played, rounds, score, start
from tests.support.oracles import lines
from tests.support.plain_tracker import tracker


def chance_of_truth(tracker, ship):
    damage = sum(1 << part for part, square in enumerate(ship.squares) if square in ship.damage)
    [placement] = np.flatnonzero((shape(ship.length).covers == covered(ship.squares)).all(axis=1))
    return tracker.chances(ship.kind)[int(ship.moved), damage, placement]


@pytest.mark.parametrize(("seed", "shooter"), list(enumerate([erratic, bots.medium, bots.hard] * 3)))
def test_the_true_state_is_never_ruled_out_however_odd_the_play(seed, shooter):
    for game in rounds(shooter, erratic, seed):
        for history in about_enemy(game.view(0)), given_away(game.view(1)):
            known = track(history)
            assert all(chance_of_truth(known, ship) > 0 for ship in game.view(1).ships if not ship.sunk)
        chances = armada.forecast(game.view(0)).chances
        assert chances.min() >= 0 and chances.max() <= 1 + 1e-9
        assert chances.sum() <= 11 - game.view(0).damage_dealt + 1e-9
        assert not any(chances[square] for square in game.view(0).wreckage)


def test_the_forecast_is_close_to_a_count_of_whole_fleets(rng):
    masks = [
        np.array([sum(1 << 8 * r + c for r, c in line) for line in lines(8, 8, length)], dtype=np.uint64)
        for length in (4, 3, 2, 2)
    ]
    fleets = np.bitwise_or.reduce([rng.choice(options, 1_000_000) for options in masks])
    fleets = fleets[np.bitwise_count(fleets) == 11]
    grids = np.unpackbits(fleets.view(np.uint8), bitorder="little").reshape(-1, 8, 8)
    # A hit on B3, a near miss on E1 and a miss on F5, with no enemy point left for a move.
    view = play(start(), [Fire("B3"), Fire("E1"), Fire("F5")], [Fire("H1"), Fire("H2"), Fire("H3")]).view(0)
    near = grids[:, [0, 0, 1], [3, 5, 4]].any(axis=1) & (grids[:, 0, 4] == 0)
    clear = ~grids[:, [4, 3, 5, 4, 4], [5, 5, 5, 4, 6]].any(axis=1)
    truth = grids[(grids[:, 2, 1] == 1) & near & clear].mean(axis=0)
    believed = ShotOutcomes(track(about_enemy(view)).by_mixing).occupied
    difference = abs(believed.reshape(8, 8) - truth)
    assert np.median(difference) < 0.01 and np.percentile(difference, 90) < 0.05


def test_it_learns_how_often_this_opponent_moves():
    restless, still = start(), start()
    for way in itertools.islice(itertools.cycle(["right", "left"]), 10):
        play(restless, [], [Move("Cruiser", way), Fire("H1"), Fire("H2")])
        play(still, [], [Fire("H3"), Fire("H1"), Fire("H2")])
    rates = [track(about_enemy(g.view(0))).basic.by_habit.rates[0] for g in (restless, still)]
    assert rates[0] > 0.15 > 0.01 > rates[1]


@pytest.mark.parametrize("bot", [bots.easy, bots.medium, bots.hard], ids=lambda bot: bot.__name__)
def test_a21_the_same_reports_give_the_same_choices(bot):
    one = play(start(), [Fire("A1"), Sonar("B2")], [Fire("A1"), Move("Submarine", "up")])
    other = play(
        start(theirs="A1-D1 A3-C3 H4-H5 E6-E7"), [Fire("A1"), Sonar("B2")], [Fire("A1"), Sonar("E5")]
    )
    other.send(1, [Fire("B1")])
    assert bot(one.view(0), np.random.default_rng(1)) == bot(other.view(0), np.random.default_rng(1))


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [(bots.medium, bots.easy), (bots.hard, bots.medium), (bots.hard, tracker()), (bots.expert, bots.hard)],
)
def test_each_admiral_beats_the_one_below(stronger, weaker):
    totals = itertools.accumulate(score(played(stronger, weaker, seed)) for seed in range(12))
    assert any(total >= 9 for total in totals)


def test_medium_gives_all_three_kinds_of_order():
    games = [played(bots.medium, bots.medium, seed) for seed in range(3)]
    assert {type(order) for game in games for sent in game.moves for order in sent[0]} == {Fire, Move, Sonar}


@pytest.mark.parametrize("without", [1, 0, 2.5, True, b"lead", "leed", len, np.array(1)], ids=repr)
def test_what_is_not_a_tip_cannot_be_left_out(without):
    for given in without, ["near", without]:
        with pytest.raises(
            sb.SeaBattleError, match=r"A tip to leave out must be 'lead', .* 'bluff'"
        ) as refusal:
            bots.RulesOfThumb(without=given)
        assert str(refusal.value).endswith(f"not {without!r}.")


def test_tips_are_left_out_by_one_name_or_by_any_collection_of_names():
    for without in "sonar", " Sonar", ["sonar"], {"sonar"}, iter(["sonar"]), np.array(["sonar", "sonar"]):
        assert bots.RulesOfThumb(without=without).tips == ("lead", "near", "wounded", "defend", "bluff")
    assert bots.RulesOfThumb(without=[]).tips == bots.medium.tips


def test_hard_mixes_its_dodges():
    view = play(start(theirs="A1-D1 C4-E4 A7-B7 G8-H8"), [Fire("D4"), Fire("H1"), Fire("H4")]).view(1)
    plans = [bots.hard(view, np.random.default_rng(seed)) for seed in range(200)]
    dodges = [next((o.direction for o in plan if isinstance(o, Move)), "stay") for plan in plans]
    assert len(set(dodges)) >= 3 and max(map(dodges.count, set(dodges))) < 160


@pytest.mark.parametrize("own", ["no", 1, None])
def test_the_forecast_takes_only_true_or_false_for_own(own):
    with pytest.raises(sb.SeaBattleError, match="own must be True or False"):
        armada.forecast(start().view(0), own=own)
