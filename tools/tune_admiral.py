"""Tunes the Expert admiral by self-play against a growing pool: `python -m tools.tune_admiral`.

In each game every setting is scaled up or down at random, and a regression on the results says which way
each should go. The newest exploiter is tuned against Expert in the same games, and stays in the pool when
its successor joins. The last settings printed go into
`armada/odds/tracker.py` and `tests/support/exploiter.py`.
"""

import argparse
from dataclasses import asdict

import numpy as np
from loky import get_reusable_executor

from seabattle import armada
from seabattle.armada.odds import tracker
from tests.support import plain_tracker
from tests.support.admirals import played, score
from tests.support.exploiter import Exploiter

# How far each setting is tried either way, as a factor.
EXPERT = {
    "WEIGHT_OF_AIM": 1.25,
    "WEIGHT_OF_EXPOSURE": 1.5,
    "DODGE_PREMIUM": 1.35,
    "UNREAD_BONUS": 1.5,
    "HITS_PER_BIT": 1.25,
    "HITS_PER_SONAR_BIT": 1.25,
    "DODGE_SPREAD": 1.4,
    "SHOT_SPREAD": 1.5,
    "WARINESS": 3.0,
}
EXPLOITER = {"shot_bit": 1.25, "sonar_bit": 1.25, "hit_avoided": 1.15, "exposure": 2.0}
FIXED_POOL = {
    "plain": plain_tracker.tracker(),
    "forecast": plain_tracker.tracker(chances=lambda view: armada.forecast(view).chances),
}
NEWEST = "exploiter"
# A setting moves by its whole factor when its effect is this many standard errors.
SURE = 3


def scaled(settings, factors, powers):
    return {
        name: settings[name] * factors[name] ** power for name, power in zip(factors, powers, strict=True)
    }


def result(settings, opponent, seed):
    """Expert's score, and a smooth version of it from the lead in hits, which has less noise."""
    vars(tracker).update(settings)
    tracker.track.latest.clear()
    game = played(armada.bots.expert, opponent, seed)
    view = game.view(0)
    return score(game), (1 + np.tanh((view.damage_dealt - view.damage_taken) / 3)) / 2


def effects(signs, results):
    """What scaling each setting up adds to the result, and the standard error of that."""
    design = np.column_stack([signs, np.ones(len(signs))])
    fit, *_ = np.linalg.lstsq(design, results)
    return fit[:-1], np.std(results - design @ fit) / np.sqrt(len(results))


def moved(settings, factors, effect, error):
    return scaled(settings, factors, np.clip(effect / (SURE * error), -1, 1))


def generation(executor, expert, exploiter, pool, games, rng):
    """Half the games are against the newest exploiter. Returns the next settings of both."""
    own, theirs = (rng.choice([-1, 1], (games, len(factors))) for factors in (EXPERT, EXPLOITER))
    names = np.resize([*pool, *[NEWEST] * len(pool)], games)
    opponents = [
        Exploiter(**scaled(exploiter, EXPLOITER, signs)) if name == NEWEST else pool[name]
        for name, signs in zip(names, theirs, strict=True)
    ]
    settings = [scaled(expert, EXPERT, signs) for signs in own]
    scores, results = np.array(
        list(executor.map(result, settings, opponents, rng.integers(2**32, size=games)))
    ).T

    for name in [*pool, NEWEST]:
        against = names == name
        results[against] -= results[against].mean()
        effect, error = effects(own[against], results[against])
        print(
            f"{name}: {scores[against].mean():.1%}. Effects {np.round(100 * effect, 1)} ± {100 * error:.1f}"
        )
    newest = names == NEWEST
    return (
        moved(expert, EXPERT, *effects(own, results)),
        moved(exploiter, EXPLOITER, *effects(theirs[newest], -results[newest])),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=3)
    parser.add_argument("--games", type=int, default=1200, help="in each generation")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    executor = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})
    rng, pool = np.random.default_rng(options.seed), dict(FIXED_POOL)
    expert, exploiter = {name: getattr(tracker, name) for name in EXPERT}, asdict(Exploiter())
    for number in range(options.generations):
        retiring = Exploiter(**exploiter)
        expert, exploiter = generation(executor, expert, exploiter, pool, options.games, rng)
        pool[f"{NEWEST} {number}"] = retiring
        for settings in expert, exploiter:
            print(*(f"{name} = {value:.3g}" for name, value in settings.items()), sep=", ", flush=True)
