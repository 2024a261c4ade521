import numpy as np
import pytest

from seabattle import armada
from seabattle.armada import Fire, Move, Sonar
from seabattle.course import moving_ships as check


def test_the_probability_of_still_covering_d4_is_what_the_rules_give():
    covered = 0
    for way, probability in {None: 0.6, "up": 0.1, "down": 0.1, "left": 0.1, "right": 0.1}.items():
        game = armada.Game(armada.RULES, "A1-D1 A3-C3 A6-B6 G8-H8", "A1-D1 A8-C8 D4-E4 G8-H8")
        game.send(0, [Fire("D4")])
        game.send(1, [Move("Destroyer", way)] if way else [])
        covered += probability * game.view(0).damage_dealt
    assert check.still_there(covered)


def test_the_pairs_needed_follow_the_square_root_law():
    assert check.pairs_needed(next(pairs for pairs in range(1, 9999) if 6 * (100 / pairs) ** 0.5 <= 1.5))


@pytest.mark.parametrize(
    ("judge", "answer", "reason"),
    [
        (check.still_there, 0.6, "only staying"),
        (check.still_there, 70, "from 0 to 1"),
        (check.still_there, 0.3, "too low"),
        (check.still_there, "0.7", "should be a number"),
        (check.pairs_needed, 400, "square root"),
        (check.pairs_needed, 3200, "number of games"),
    ],
)
def test_a_wrong_number_gets_its_reason(judge, answer, reason):
    verdict = judge(answer)
    assert not verdict and reason in verdict.reason


def firing_at(ranks, turned=False):
    def bot(view, rng):
        chances = armada.forecast(view).chances
        order = np.argsort(chances.T if turned else chances, axis=None)[::-1]
        return [Fire(divmod(order[rank], 8)) for rank in ranks]

    return bot


def test_the_best_three_pass_in_any_order():
    assert check.by_forecast(firing_at([0, 1, 2])) and check.by_forecast(firing_at([2, 0, 1]))


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (firing_at([0, 1, 3]), "and not at"),
        (firing_at([0, 1, 2], turned=True), "and not at"),
        (firing_at([0, 1]), "fires 2 shots"),
        (firing_at([0, 0, 1]), "twice"),
        (firing_at([0, 1, 2, 3]), "cost 4 points"),
        (lambda view, rng: [Sonar("D4"), Fire("D4")], "fires 1 shot"),
        (lambda view, rng: ["D4", "E4", "D5"], "not an order"),
    ],
)
def test_a_wrong_bot_is_shown_a_position_and_the_reason(bot, reason):
    verdict = check.by_forecast(bot)
    assert not verdict and reason in verdict.reason and verdict.view is not None
