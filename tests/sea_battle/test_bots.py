import numpy as np
import pytest

import seabattle as sb
from tests.support.positions import LARGEST, VARIANTS, names, positions, view_of

BOTS = [sb.bots.random, sb.bots.easy, sb.bots.medium, sb.bots.hard]


def choices(bot, view, rng, tries=300):
    return {bot(view, rng) for _ in range(tries)}


@pytest.mark.parametrize(("bot", "mean"), [*zip(BOTS, [17 * 101 / 18, 67.7, 43.8, 39.1], strict=True)])
def test_mean_shots_match_independent_figures(bot, mean):
    assert sb.simulate(bot, games=600).mean == pytest.approx(mean, abs=1)


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("rules", [*VARIANTS, LARGEST])
def test_every_bot_finishes_under_all_rules(bot, rules):
    [shots] = sb.simulate(bot, games=1, rules=rules).shots
    assert sum(rules.lengths) <= shots <= rules.rows * rules.cols


def test_s17_easy_follows_up_seven_times_in_ten(rng):
    view = view_of(hits=["E5"])
    beside = sum(str(sb.bots.easy(view, rng)) in ("E4", "D5", "F5", "E6") for _ in range(4000))
    assert beside / 4000 == pytest.approx(0.7 + 0.3 * 4 / 99, abs=0.025)


def test_s18_medium_tries_the_neighbours_and_then_the_line(rng):
    assert names(choices(sb.bots.medium, view_of(hits=["E5"]), rng)) == "E4 D5 F5 E6"
    assert names(choices(sb.bots.medium, view_of(hits=["E5", "F5"]), rng)) == "D5 G5"


def test_s18_medium_keeps_to_the_shortest_grid_and_skips_spacing(rng):
    view = view_of(sunk=["A1-B1"], misses=["E5", "F6", "G7", "H8", "I9"])
    fired = choices(sb.bots.medium, view, rng, 600)
    assert fired == {s for s in view.unfired if (s.row - s.column) % 3 == 0 and (s.row > 1 or s.column > 2)}


def test_s18_medium_counts_no_gaps(rng):
    assert (0, 0) in choices(sb.bots.medium, view_of(misses=["B1", "A2", "C3", "D4", "E5"]), rng, 600)


def test_s19_hard_breaks_ties_at_random(rng):
    assert names(choices(sb.bots.hard, view_of(), rng)) == "E5 F5 E6 F6"


@pytest.mark.parametrize("bot", BOTS)
def test_s16_a_bot_depends_on_the_view_alone(bot):
    for view, _ in positions(sb.SEA_BATTLE, 3):
        rebuilt = sb.View(view.rules, view.history)
        assert bot(view, np.random.default_rng(1)) == bot(rebuilt, np.random.default_rng(1))


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_refuses_a_finished_view(bot, rng):
    with pytest.raises(sb.SeaBattleError, match="nothing left to fire at"):
        bot(view_of(sb.Rules(fleet=[2]), sunk=["A1-B1"]), rng)
