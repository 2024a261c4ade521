import math

import numpy as np
import pytest

import seabattle as sb
from seabattle.arena.standings import mean_score, mean_shots
from seabattle.sea.chance import margin

SIZES = 1, 2, 3, 5, 10, 30, 100


def coverage(interval, population, size, rng):
    found = [interval(sample) for sample in rng.choice(population, (400, size))]
    return np.mean([each.low <= np.mean(population) <= each.high for each in found])


@pytest.mark.parametrize("size", SIZES)
def test_a_share_of_wins_is_covered_whatever_the_true_share(size):
    """Exactly, from the binomial distribution."""
    intervals = [mean_score([1] * wins + [0] * (size - wins)) for wins in range(size + 1)]
    covered = [
        sum(
            math.comb(size, wins) * share**wins * (1 - share) ** (size - wins)
            for wins, each in enumerate(intervals)
            if each.low <= share <= each.high
        )
        for share in np.linspace(0.005, 0.995, 199)
    ]
    assert min(covered) > 0.93 and np.mean(covered) > 0.95


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("scores", [[0, 0.5, 1, 1, 1, 1], np.linspace(0, 1, 40), [0.9] * 9 + [0]])
def test_a_score_against_many_bots_is_covered(scores, size, rng):
    assert coverage(mean_score, scores, size, rng) > 0.92


@pytest.fixture(scope="module")
def shots():
    hard = sb.simulate(sb.bots.hard, games=100).shots
    # Firing at random, the last of 17 ship squares among 100.
    at_random = np.random.default_rng(0).random((2000, 100)).argsort()[:, :17].max(axis=1) + 1
    return {"hard": hard, "random": at_random, "forfeits": np.where(np.arange(100) < 8, 100, hard)}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("bot", ["hard", "random", "forfeits"])
def test_mean_shots_are_covered(shots, bot, size, rng):
    assert coverage(lambda sample: mean_shots(sample, 17, 100), shots[bot], size, rng) > 0.92


def test_with_many_games_they_are_hardly_wider_than_the_normal_interval(shots, rng):
    for samples, interval in (
        (rng.random(1000), mean_score),
        (np.tile(shots["hard"], 10), lambda s: mean_shots(s, 17, 100)),
    ):
        found = interval(samples)
        assert 1 < (found.high - found.low) / (2 * 1.96 * samples.std() / math.sqrt(1000)) < 1.15


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 11, 31])
def test_students_margin_leaves_five_in_a_hundred_outside(size):
    samples, freedom = np.arange(size), size - 1
    t = np.linspace(0, margin(samples) * math.sqrt(size) / samples.std(ddof=1), 10_000)
    scale = math.gamma(size / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    assert 2 * np.trapezoid(scale * (1 + t**2 / freedom) ** (-size / 2), t) == pytest.approx(0.95, abs=2e-4)


@pytest.mark.parametrize("games", [1, 5])
def test_a_few_wins_are_no_certainty(games):
    row = sb.tournament({"hard": sb.bots.hard, "random": sb.bots.random}, games=games, workers=1).table.iloc[
        0
    ]
    assert row.score == 1 and row.score_low < 0.6 and 17 <= row.shots_low < row.shots < row.shots_high <= 100
