"""The built-in bots under Salvo, named hits and silent sinkings."""

import numpy as np
import pytest

import seabattle as sb
from seabattle.launch.cli import main
from tests.support.hand_ins import FORWARDS, write_files

WAYS = [{"salvo": True}, {"announce": "hits"}, {"announce": "nothing"}, {"salvo": True, "announce": "hits"}]


@pytest.fixture(params=WAYS, ids=str)
def rules(request):
    return sb.Rules(rows=5, cols=5, fleet=[3, 2, 2], **request.param)


def played_out(rules, bots, layouts):
    """By the game's own rules for turns, for bots that leave nothing to chance."""
    game = sb.Game(rules, *layouts)
    while not game.over:
        game.play(game.turn, bots[game.turn](game.view(game.turn), None))
    return game


def test_a_tournaments_games_are_those_that_the_bots_would_play(rules, here):
    def follower(view, rng):
        beside = [near for hit in sorted(view.hits) for near in rules.around(hit) if near in view.unfired]
        return (beside or view.unfired)[-1]

    bots = {"follower": follower, "reader": lambda view, rng: view.unfired[0]}
    result, wins = here(sb.tournament, bots, rules=rules, games=7), 0
    for names in list(bots), list(bots)[::-1]:
        for number in range(7):
            game = result.game(*names, number)
            assert game.moves == played_out(rules, [bots[name] for name in names], game.layouts).moves
            wins += names[game.winner] == "follower"
    assert result.games == 7 and result.table.score["follower"] == pytest.approx(wins / 14)
    assert result.table.shots["follower"] == sb.simulate(follower, rules=rules, games=7).mean


@pytest.mark.parametrize("name", ["random", "easy", "medium", "hard", "Expert"])
def test_the_built_in_bots_pass_the_check(rules, name, here):
    bot = sb.bots.Expert() if name == "Expert" else getattr(sb.bots, name)
    assert here(sb.check_bot, bot, rules=rules, time_limit=3600).failures == ()


def test_the_check_catches_a_bot_that_would_aim_twice_at_one_square(here):
    def by_history(view, rng):
        fired = {shot.square for shot in view.history}
        return next(square for square in sb.View(view.rules).unfired if square not in fired)

    assert here(sb.check_bot, by_history)
    [failure, *_] = here(sb.check_bot, by_history, rules=sb.Rules(salvo=True)).failures
    assert failure.position == "one square of a salvo chosen" and "in this salvo already" in failure.reason


def test_a_forfeit_in_the_middle_of_a_salvo_loses_that_game(here):
    bots = {"easy": sb.bots.easy, "stuck": lambda view, rng: "A1"}
    result = here(sb.tournament, bots, rules=sb.Rules(salvo=True), games=2)
    assert result.table.score.to_dict() == {"easy": 1, "stuck": 0}
    assert result.game("stuck", "easy").resigned == 0 and "in this salvo already" in repr(result)


def test_a_comparison_has_the_shots_of_simulate_and_only_positions_that_a_bot_met(rules):
    met = set()

    def watched(bot):
        return lambda view, rng: (met.add(view), bot(view, rng))[1]

    comparison = sb.compare(watched(sb.bots.hard), watched(sb.bots.easy), rules=rules, games=3)
    in_play = set(met)
    alone = [sb.simulate(bot, rules=rules, games=3).shots for bot in (sb.bots.hard, sb.bots.easy)]
    assert np.array_equal(comparison.shots, alone)
    assert comparison.disagreements and {each.view for each in comparison.disagreements} <= in_play


def test_the_command_line_chooses_them(tmp_path, here, capsys):
    tells = "def bot(view, rng):\n    raise ValueError(view.rules.salvo, view.rules.announce)"
    hides = FORWARDS + "def hide(rules, rng):\n    return 'A1'"
    command = [
        "tournament",
        "--trust",
        "--seed=0",
        str(write_files(tmp_path, {"ada.py": tells, "bob.py": hides})),
        "--games=1",
    ]
    assert here(main, [*command, "--salvo", "--announce=hits"]) == 0
    assert "(True, 'hits')" in capsys.readouterr().out
    assert here(main, [*command, "--hiding"]) == 0 and "bob could not hide" in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main([*command, "--salvo", "--game=armada"])
    assert "Sea Battle only" in capsys.readouterr().err
