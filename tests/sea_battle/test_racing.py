"""The shots left and the chance of winning, against games really played out."""

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.sea.chance import margin
from seabattle.sea_battle.evaluation.winning import Winning
from tests.support.positions import THEIRS_TOO, prepared


def played_out(rules, opening, games):
    """Seat 0's share of the wins, over the fleets that fit the opening, with Hard on both sides."""
    rng, wins = np.random.default_rng(0), 0
    fleets = [sb.sample_layouts(opening.view(1 - seat), games, rng) for seat in (0, 1)]
    for first, second in zip(*fleets, strict=True):
        game = sb.Game(rules, first, second)
        for shot in opening.moves:
            game.play(shot.seat, shot.square)
        while not game.over:
            game.play(game.turn, sb.bots.hard(game.view(game.turn), rng))
        wins += game.winner == 0
    return wins / games


@pytest.mark.parametrize(
    "options", [{}, {"fire_again": False}, {"salvo": True}, {"announce": "nothing"}], ids=str
)
def test_the_chance_of_winning_is_how_often_hard_wins(options):
    rules = sb.Rules(rows=4, cols=4, fleet=[3, 2], **options)
    game = sb.Game(rules, "A1-C1 A3-B3", "A1-A3 C4-D4")
    for square in "A1", "A2", "D2", "B2", "D1", "C3", "B4":
        game.play(game.turn, square)
    assert sb.win_chance(game) == pytest.approx(played_out(rules, game, 1000), abs=0.045)
    assert sb.win_chance(game) + sb.win_chance(game, seat=1) == pytest.approx(1)


def test_shots_left_is_what_hard_takes():
    view = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits="B2")
    left = sb.shots_left(view)
    assert set(left.shots) == {1, 2, 3, 4} and abs(left.mean - 2.5) < 2 * left.margin < 0.2
    assert (
        left.shots.tolist()
        == sb.shots_left(view).shots.tolist()
        != sb.shots_left(view, seed=1).shots.tolist()
    )
    assert sb.shots_left(sb.View.from_marks(view.rules, sunk="A1-B1")).mean == 0


def test_the_chance_goes_by_the_views_alone():
    shots = "I10", "J10", "I9", "A1", "B2"
    assert sb.win_chance(prepared(*shots)) == sb.win_chance(prepared(*shots, theirs=THEIRS_TOO))


def tiny_game(*squares, **options):
    game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2], **options), "A1-B1", "A1-B1")
    for square in squares:
        game.play(game.turn, square)
    return game


def test_a_review_follows_the_chance_and_tells_luck_from_choice():
    # A1 is a lucky hit. With only two squares left to try, C3 then throws the turn away.
    shots = "A1", "C3", "B2", "A2", "B1", "A1"
    winning = sb.review(tiny_game(*shots)).winning
    assert winning.chances.tolist() == [sb.win_chance(tiny_game(*shots[:step])) for step in winning.steps]
    causes = {str(swing.shots[0].square): swing.cause for swing in winning.swings}
    assert len(winning.swings) == 3 and causes["B1"] == "luck" and winning.chances[-1] == 0
    [_, wasted] = sb.review(tiny_game(*shots[:2])).winning.swings
    assert wasted.cause == "choice" and wasted.chosen == pytest.approx(wasted.after, abs=0.03)
    assert winning._repr_png_().startswith(b"\x89PNG")


def test_a_salvo_is_one_step_of_the_review():
    game = sb.Game(sb.Rules(rows=4, cols=4, fleet=[2, 1], salvo=True), "A1-B1 D4", "A1-B1 D4")
    game.fire_salvo(["D4", "A1"])
    game.fire("C3")
    winning = sb.review(game, seat=1).winning
    assert winning.steps == [0, 2, 3] and winning.chances[-1] == sb.win_chance(game, seat=1)
    assert (len(winning.swings[0].shots), winning.swings[0].cause) == (2, "luck")


def test_a_finished_game_is_certain_and_armada_is_refused():
    game = prepared("A1")
    game.resign(0)
    assert (sb.win_chance(game), sb.win_chance(game, seat=1)) == (0, 1)
    with pytest.raises(sb.SeaBattleError, match="chance of winning"):
        sb.win_chance(armada.Game(armada.RULES, *[sb.Layout.random(armada.RULES, 0)] * 2))


def test_wasted_shots_in_a_row_are_one_swing_by_choice():
    game = sb.Game(sb.Rules(rows=6, cols=6, fleet=[3, 2], fire_again=False), "A1-C1 E6-F6", "B2-D2 A6-B6")
    mine, rng = "B2 C2 D2 A1 B1 C1 D1 E1 A2 E2 A3 B3".split(), np.random.default_rng(0)
    while mine and not game.over:
        game.fire(sb.bots.hard(game.view(1), rng) if game.turn else mine.pop(0))
    [run] = [swing for swing in sb.review(game).winning.swings if len(swing.shots) > 1]
    assert (run.step, str(run.shots[0].square), run.cause) == (6, "A1", "choice")
    assert run.chosen < run.before - 0.2 and {shot.seat for shot in run.shots} == {0}


def test_review_solves_all_that_solve_does_on_a_small_board():
    hunt = sb.Hunt(rules=sb.Rules(rows=4, cols=4, fleet=[3, 2]), layout="A1-C1 A4-B4")
    hunt.fire("B2"), hunt.fire("C3")
    shot = sb.review(hunt.game).shots[1]
    assert shot.lost == sb.solve(shot.view).lost[shot.square]


def test_small_losses_add_up_so_random_play_loses_by_its_choices_and_not_by_luck():
    rules = sb.Rules(rows=4, cols=4, fleet=[3])
    games = [sb.watch(sb.bots.random, sb.bots.hard, rules=rules, seed=seed).game for seed in range(40)]
    winnings = [Winning.of(game, 0) for game in games]
    for each in winnings:
        assert sum(each.totals.values()) == pytest.approx(each.chances[-1] - each.chances[0])
        assert each.totals["the opponent's choices"] == 0
    choices, luck = ([each.totals[cause] for each in winnings] for cause in ("own choices", "luck"))
    assert np.mean(choices) < -0.3 and abs(np.mean(luck)) < margin(luck) < 0.2
    mirrored = Winning.of(games[0], 1).totals
    assert mirrored["the opponent's choices"] == pytest.approx(-choices[0])
