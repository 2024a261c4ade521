import itertools

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.odds.placement_counts import count_on
from tests.support.pages import click, numbers, shown
from tests.support.positions import VARIANTS, names, positions, prepared, rim_fleets, view_of

SMALL_VARIANTS = [sb.SEA_BATTLE, *VARIANTS[3:]]


def some_positions(rules, every=9):
    return [view for view, _ in itertools.islice(positions(rules, 1), 0, None, every)]


@pytest.mark.parametrize("rules", SMALL_VARIANTS)
def test_each_built_in_bots_shot_is_among_its_best(rules, rng):
    taught = sb.bots.Expert()
    for fleet in rim_fleets(5, rng):
        taught.learn(fleet)
    for view in some_positions(rules):
        for bot in sb.bots.random, sb.bots.easy, sb.bots.medium, sb.bots.hard, sb.bots.Expert(), taught:
            why = sb.explain(bot, view)
            shots = {bot(view, rng) for _ in range(8)}
            assert shots <= set(why.best) and not why.scores[view.grid > 0].any()
            assert all(why.about(shot).endswith(".") and ", ." not in why.about(shot) for shot in shots)


@pytest.mark.parametrize("bot", [sb.bots.easy, sb.bots.medium])
@pytest.mark.parametrize("marks", [{}, {"hits": "B2 H7"}, {"hits": "E5 E6", "sunk": ["A1-B1"]}])
def test_a_rule_followers_scores_are_how_often_it_fires_there(bot, marks, rng):
    view, tally = view_of(**marks), np.zeros((10, 10))
    for _ in range(2000):
        tally[bot(view, rng)] += 1 / 2000
    assert abs(sb.explain(bot, view).scores - tally).max() < 0.04


def test_hards_terms_are_its_ships_and_experts_are_its_steps():
    view = view_of(misses="E5 C2", sunk=["A10-E10", "J1-J4"])
    hard, expert = sb.explain(sb.bots.hard, view), sb.explain(sb.bots.Expert(), view)
    assert (sum(hard.terms.values()) == sb.count_map(view).counts).all() and "Cruiser" in hard.terms
    assert list(expert.terms) == ["odds", "learnt habits", "short ships", "grid", "look-ahead"]
    assert np.allclose(expert.terms["odds"], sb.exact_map(view).chances)
    assert (expert.terms["grid"] > expert.terms["short ships"]).any()


def test_expert_says_what_outweighed_a_likelier_square():
    reasons = set()
    for view in some_positions(sb.SEA_BATTLE, 3):
        why = sb.explain(sb.bots.Expert(), view)
        square, odds = why.best[0], why.terms["odds"]
        rival = why.runner_up(square)
        if rival and odds[rival] > odds[square]:
            reasons.add(why.about(square).split(", but ")[1].split(" ", 1)[1])
    assert reasons


def test_a_users_bot_is_explained_by_its_heatmap_or_by_its_picks():
    def corners(view, rng):
        return "A1" if rng.random() < 0.75 else "J10"

    view = view_of(misses="B1")
    why = sb.explain(corners, view)
    assert names(why.best) == "A1 J10" and abs(why.scores[0, 0] - 0.75) < 0.07
    corners.heatmap = lambda view: np.where(view.grid, np.inf, -np.arange(100.0).reshape(10, 10) - 1)
    assert sb.explain(corners, view).best == ((0, 0),)
    assert "in 8 tries" in sb.explain(lambda view, rng: view.unfired[0], view).text


@pytest.mark.parametrize("rules", VARIANTS)
def test_the_placements_on_a_square_number_exactly_hards_count(rules):
    for view in some_positions(rules, 17):
        counts = sb.count_map(view).counts
        for square in view.unfired[::3]:
            placements, blockers = count_on(view, square)
            assert len(placements) == counts[square] and all(square in ship.squares for ship in placements)
            assert all(view.fired_at(each) for each in blockers) and not (placements and blockers)


def test_a_square_that_counts_zero_names_what_blocks_it():
    a = sb.Analyser(view_of(misses="A2 B1"), heatmap="hard")
    counted = click(a, "count", board="position", square="A1")["counted"]
    assert counted["blockers"] == [1, 10] and "B1 and A2" in counted["text"]


@pytest.mark.parametrize("junk", [-np.inf, np.inf, np.nan, None, 99])
def test_whatever_lies_on_fired_squares_is_ignored(junk):
    def bot(view, rng):
        return view.unfired[0]

    bot.heatmap = lambda view: np.where(view.grid, junk, -1 - np.arange(100).reshape(10, 10))
    view = view_of(misses="A1")
    assert names(sb.Heatmap(view, bot.heatmap(view)).best) == "B1"
    w = sb.SeaBattle(game=prepared("J1"), level=bot, heatmap="bot")
    assert shown(w)["enemy"]["heat"]["best"] == [0] and w.state["error"] is None
    assert junk != -np.inf or sb.check_bot(bot)


def test_heatmaps_subtract_and_refuse_what_they_cannot_draw():
    view = view_of(misses="E5")
    gap = sb.exact_map(view) - sb.count_map(view)
    assert np.allclose(gap.values, sb.exact_map(view).chances - sb.count_map(view).chances)
    assert gap._repr_png_().startswith(b"\x89PNG") and gap.name == "Exact odds less Hard's estimate"
    for values, cause in (np.ones(3), "10×10"), (np.full((10, 10), np.nan), "nan on A1"), ("map", "10×10"):
        with pytest.raises(sb.SeaBattleError, match=cause):
            sb.Heatmap(view, values)


def test_a_comparison_is_paired_and_its_disagreements_are_ranked():
    rules = sb.Rules(rows=7, cols=7, fleet=[4, 3, 2])
    result = sb.compare(sb.bots.hard, sb.bots.easy, games=20, seed=3, rules=rules)
    hard, easy = (
        sb.simulate(bot, games=20, seed=3, rules=rules).shots for bot in (sb.bots.hard, sb.bots.easy)
    )
    assert result.difference == (hard - easy).mean() and result.margin == pytest.approx(
        2.093024 * (hard - easy).std(ddof=1) / 20**0.5,  # Student's t, with 19 degrees of freedom.
        rel=1e-4,
    )
    losses = [each.loss for each in result.disagreements]
    assert losses == sorted(losses, reverse=True) and losses[0] > 0.5
    for view, first, second, loss in result.disagreements:
        odds = sb.exact_map(view).chances
        assert first in sb.count_map(view).best and loss == abs(odds[first] - odds[second])
    assert sb.compare(sb.bots.easy, sb.bots.easy, games=3, rules=rules).disagreements == []


def test_the_inspector_steps_through_a_game_on_one_scale_and_its_average_settles(scheduler):
    inspector = sb.Inspector(sb.bots.hard, sb.bots.medium, game=prepared("J1", "A1", "J10", "J2"))
    inspector.step = 1
    first, second, gap = (np.array(numbers(board["sea"]["heat"])) for board in shown(inspector)["boards"])
    assert names(inspector.view.hits) == "J1" and first.max() == second.max() == 1
    assert np.allclose(gap, first - second, atol=1e-3)
    click(inspector, "fleets", value=True)
    scheduler.advance(60)
    exact, _, average = (board["sea"]["heat"] for board in inspector.state["boards"])
    assert abs(np.subtract(numbers(exact), numbers(average))).max() < 0.04 and scheduler.calls == []
    inspector.mark("I2", "hit")
    assert "touching at a corner" in shown(inspector)["status"]


def test_what_if_splits_a_hit_that_may_sink():
    a = sb.Analyser(view_of(hits="A1", misses="A2"))
    click(a, "suppose", square="B1")
    assert [choice["label"].split(":")[0] for choice in a.state["outcomes"]] == [
        "If B1 hits and sinks nothing",
        "If B1 sinks A1-B1",
    ]
    click(a, "suppose", value="A1-B1")
    assert a.state["whatIf"]["ships"][0]["name"] == "Destroyer"


def test_replays_name_their_players():
    result = sb.tournament({"Ann": sb.bots.hard, "Bo": sb.bots.easy}, games=1, workers=1)
    assert sb.Replay(result.game("Bo", "Ann")).state["names"] == ["Bo", "Ann"]
    assert sb.watch(sb.bots.hard, sb.bots.hard, seed=0).state["names"] == ["Hard 1", "Hard 2"]


def test_a_square_that_a_level_never_chooses_is_not_explained_as_its_choice():
    view = sb.View.from_marks(sb.SEA_BATTLE, misses="E5 C7", sunk="A1-C1")
    assert "It passes over B2, which is water" in sb.explain(sb.bots.medium, view).about("b2")
    assert "It passes over J10, which was less likely" in sb.explain(sb.bots.Expert(), view).about("J10")
    with pytest.raises(sb.SeaBattleError, match="E5"):
        sb.explain(sb.bots.hard, view).about("E5")


def test_squares_that_differ_only_by_rounding_are_all_counted_as_tied():
    why = sb.explain(sb.bots.Expert(), sb.View(sb.SEA_BATTLE))
    assert len(why.best) == 8 and all("from 8 equal squares" in why.about(square) for square in why.best)


def test_a_bots_own_map_is_not_taken_for_its_shot():
    def bot(view, rng):
        return view.unfired[0]

    bot.heatmap = lambda view: np.arange(100).reshape(10, 10)
    assert "Its map is highest at J10." in sb.explain(bot, sb.View(sb.SEA_BATTLE)).text


def test_an_array_less_a_map_is_the_map_less_the_array_negated():
    odds, flat = sb.exact_map(sb.View.from_marks(sb.SEA_BATTLE, misses="E5")), np.full((10, 10), 0.2)
    assert np.array_equal((flat - odds).values, -(odds - flat).values)


def test_bots_that_pick_different_squares_of_equal_probability_differ_at_no_cost():
    def first(view, rng):
        return view.unfired[0]

    def last(view, rng):
        return view.unfired[-1]

    result = sb.compare(first, last, games=4, rules=sb.Rules(rows=2, cols=2, fleet=[1]))
    assert {(each.first != each.second, each.loss) for each in result.disagreements} == {(True, 0)}
    assert "they differ at no cost" in result.inspector.state["status"]


def test_a_disagreement_gives_each_shots_probability_and_the_notes_say_which_is_an_average():
    def ends(view, rng):
        return view.unfired[-int(rng.integers(2))]

    rules = sb.Rules(rows=3, cols=3, fleet=[2])
    result = sb.compare(ends, sb.bots.hard, games=4, rules=rules)
    view, first, second, _ = result.disagreements[0]
    odds = sb.exact_map(view).chances
    assert f"are {odds[first]:.1%} and {odds[second]:.1%}." in result.inspector.state["status"]
    mine, hards = shown(sb.Inspector(ends, sb.bots.hard, sb.View(rules)))["notes"]
    assert mine.endswith(
        "On average its shot hits 16.7% of the time. One at the likeliest square hits 33.3%."
    )
    assert hards.endswith("Its shot hits 33.3% of the time.")
    assert "same number of shots on each of 3" in repr(sb.compare(ends, ends, games=3, rules=rules))


@pytest.mark.parametrize(("share", "by_chance"), [(0.5, True), (0.75, False)])
def test_a_gap_in_picks_is_called_chance_only_if_it_could_be(share, by_chance):
    why = sb.explain(lambda view, rng: "A1" if rng.random() < share else "J10", view_of())
    assert ("could be chance" in why.text) == by_chance
    less, more = sorted(why.best, key=lambda square: why.scores[square])
    assert f"Its favourite, {more}," in why.about(less) and f"The runner-up, {less}," in why.about(more)
