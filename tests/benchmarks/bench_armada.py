"""The admirals' strength, the forecast's calibration, and Hard's time to decide."""

import numpy as np
from loky import get_reusable_executor

from seabattle import armada
from seabattle.sea.chance import margin
from tests.benchmarks.timing import in_ms, timed
from tests.support.admirals import rounds, score
from tests.support.plain_tracker import tracker

GAMES = 1000
BOTS = {
    "Easy": armada.bots.easy,
    "Medium": armada.bots.medium,
    "Hard": armada.bots.hard,
    "the plain tracker": tracker(),
    "a tracker that never moves": tracker("never"),
    "a tracker that always moves": tracker("always"),
    "a tracker that fires by the forecast": tracker(chances=lambda view: armada.forecast(view).chances),
}
PAIRINGS = [
    ("Medium", "Easy"),
    ("the plain tracker", "a tracker that never moves"),
    ("Medium", "Medium"),
    ("Medium", "Hard"),
    *(("Hard", name) for name in list(BOTS)[1:]),
]


def watched(first, second, seed):
    """The first seat's score, the rounds played, and each forecast with what a shot would have found."""
    forecasts, fresh, before = [], [], None
    for game in rounds(BOTS[first], BOTS[second], seed):
        ships = game.view(1).ships
        if before:
            fresh.append(np.zeros((8, 8), dtype=bool))
            for was, now in zip(before, ships, strict=True):
                for old, new in zip(was.squares, now.squares, strict=True):
                    fresh[-1][new] = old not in was.damage
        if not game.over and second in ("Medium", "Hard"):
            forecasts.append(armada.forecast(game.view(0)).chances)
            before = ships
    return score(game), len(game.moves), np.ravel(forecasts), np.ravel(fresh)


def calibration(chances, fresh):
    tenths = np.minimum(10 * chances, 9).astype(int)
    filled = [tenth for tenth in range(10) if (tenths == tenth).sum() >= 1000]
    return " ".join(f"{10 * t}s {100 * (fresh - chances)[tenths == t].mean():+.1f}" for t in filled)


if __name__ == "__main__":
    pool = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})
    for first, second in PAIRINGS:
        games = pool.map(watched, [first] * GAMES, [second] * GAMES, range(GAMES), chunksize=20)
        scores, lengths, chances, fresh = zip(*games, strict=True)
        print(
            f"{first} against {second}: {np.mean(scores):.1%} ± {margin(scores):.1%}, "
            f"{np.mean(lengths):.1f} rounds, {np.mean(np.array(lengths) == 30):.1%} reach round 30",
            flush=True,
        )
        if len(chances[0]):
            print("  fresh hits less forecast:", calibration(np.concatenate(chances), np.concatenate(fresh)))

    seconds = {3: [], 30: []}
    for seed in range(40):
        rng = np.random.default_rng(seed)
        # Hard only advises here: its own games would seldom last 30 rounds.
        for game in rounds(armada.bots.easy, armada.bots.easy, seed):
            if not game.over:
                seconds.get(game.round, []).append(timed(armada.bots.hard, game.view(0), rng))
    for number, times in seconds.items():
        print(f"Hard in round {number}: {in_ms(times)}")
