import pickle

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.envs import armada_env, as_bot

VIEW = sb.View.from_marks(sb.SEA_BATTLE, misses=["J10"], hits=["B7"])
RISING = np.arange(100.0)


def armada_view():
    return armada.Game(armada.RULES, *["A1-D1 A2-C2 A5-B5 G7-H7"] * 2).view(0)


@pytest.mark.parametrize("shape", [(100,), (10, 10), (1, 100), (1, 10, 10)])
@pytest.mark.parametrize("on_fired", [np.nan, np.inf, -np.inf, 1e9])
def test_it_fires_at_the_best_unfired_square(shape, on_fired, rng):
    bot = as_bot(lambda planes: np.where(planes[0].ravel(), RISING, on_fired).reshape(shape))
    assert str(bot(VIEW, rng)) == "I10"
    assert (bot.heatmap(VIEW) == np.where(VIEW.grid, 0, RISING.reshape(10, 10))).all()


def test_ties_are_broken_at_random_and_the_policys_array_is_left_alone(rng):
    scores = np.minimum(RISING, 97)
    assert {str(as_bot(lambda _: scores)(VIEW, rng)) for _ in range(30)} == {"H10", "I10"}
    assert scores[99] == 97


def test_squares_that_the_policy_rules_out_are_lowest_on_a_finite_map(rng):
    heat = as_bot(lambda _: np.where(RISING < 2, -5, -np.inf)).heatmap(VIEW)
    assert -np.inf < heat[0, 2] < heat[0, 1] == -5
    assert as_bot(lambda _: np.full(100, -np.inf))(VIEW, rng) in VIEW.unfired


def test_it_pickles_with_its_name():
    bot = pickle.loads(pickle.dumps(as_bot(np.ravel, name="mine")))
    assert (bot.policy, bot.__name__, as_bot(np.ravel).__name__) == (np.ravel, "mine", "ravel")


def test_it_plays_in_the_check_a_tournament_and_the_widget():
    bot = as_bot(lambda planes: np.roll(planes[2], 1, axis=0) + np.roll(planes[2], 1, axis=1))
    assert sb.check_bot(bot)
    assert sb.check_bot(bot, rules=sb.Rules(rows=4, cols=7, fleet=(3, 2)))
    table = sb.tournament({"policy": bot, "easy": sb.bots.easy}, games=4, workers=1).table
    assert table.forfeits.sum() == 0
    widget = sb.SeaBattle(level=bot, heatmap="bot", fire_again=False, seed=0)
    widget.start()
    widget.fire("A1")
    assert widget.game.moves_made(1) == 1
    assert widget.why() is not None


def test_in_armada_scores_for_squares_fire_at_the_best_three(rng):
    bot = as_bot(lambda _: np.arange(64))
    assert bot(armada_view(), rng) == [armada.Fire(square) for square in ("H8", "G8", "F8")]
    assert sb.check_bot(bot, rules=armada.RULES)


def test_in_armada_scores_for_orders_fill_each_slot_legally(rng):
    scores = np.zeros((3, 145))
    scores[0, 64], scores[1, 65], scores[1, 9], scores[2, 144] = 1, 2, 1, 1
    bot = as_bot(lambda _: scores)
    assert bot(armada_view(), rng) == [armada.Sonar("A1"), armada.Fire("B2")]
    assert np.argwhere(bot.heatmap(armada_view())).tolist() == [[1, 1]]
    env = armada_env(opponent=as_bot(lambda _: rng.random((3, 145))))
    env.reset(seed=0)
    while env.agents:
        env.step({"player_0": rng.integers(64, size=3)})


@pytest.mark.parametrize(
    ("scores", "reason"),
    [(7, "not 7"), ("B7", "not 'B7'"), (np.zeros(64), r"not the shape \(64,\)"), (RISING * np.nan, "NaN")],
)
def test_bad_scores_are_refused(scores, reason, rng):
    with pytest.raises(sb.SeaBattleError, match=reason):
        as_bot(lambda _: scores)(VIEW, rng)


def test_what_is_no_policy_or_no_view_is_refused(rng):
    with pytest.raises(sb.SeaBattleError, match="function of one observation"):
        as_bot(RISING)
    with pytest.raises(sb.SeaBattleError, match="a view of either game"):
        as_bot(np.ravel)(VIEW.grid, rng)


class TrackedTensor:
    """Like a torch tensor that tracks a gradient, it cannot be read by numpy."""

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

    def tolist(self):
        return [RISING.tolist()]


def test_a_policy_may_return_a_tensor(rng):
    assert str(as_bot(lambda _: TrackedTensor())(VIEW, rng)) == "I10"


def test_in_armada_scores_may_be_flat_as_the_masks_are(rng):
    scores = rng.random((3, 145))
    assert as_bot(lambda _: scores.ravel())(armada_view(), 0) == as_bot(lambda _: scores)(armada_view(), 0)
