"""The admirals' strength, the forecast's calibration, the review's luck and skill, and the time to decide.

It takes about 100 minutes of CPU. For a shorter run: `python -m tests.benchmarks.bench_armada 100`.
"""

import sys
import time

import numpy as np
from loky import get_reusable_executor

import seabattle as sb
from seabattle import armada
from seabattle.armada.odds.tracker import track, track_basic
from seabattle.sea.chance import margin
from tests.benchmarks.timing import in_ms
from tests.support.admirals import played, rounds, score
from tests.support.exploiter import Exploiter
from tests.support.plain_tracker import tracker

ADMIRALS = {
    "Easy": armada.bots.easy,
    "Medium": armada.bots.medium,
    "Hard": armada.bots.hard,
    "Expert": armada.bots.expert,
}
PLAIN = {
    "the plain tracker": tracker(),
    "a tracker that never moves": tracker("never"),
    "a tracker that always moves": tracker("always"),
}
FOLLOWER, EXPLOITER = "a tracker that fires by the forecast", "the exploiter"
BOTS = ADMIRALS | PLAIN | {FOLLOWER: tracker(chances=lambda view: armada.forecast(view).chances)}
BOTS[EXPLOITER] = Exploiter()
PAIRINGS = [
    ("Medium", "Easy"),
    *(("Hard", name) for name in ("Medium", *PLAIN)),
    *(("Expert", name) for name in (FOLLOWER, *PLAIN, "Hard")),
    (EXPLOITER, "Expert"),
]
# These fill in the forecast's calibration, and need fewer games.
SHORT_PAIRINGS = [("Expert", "Medium")]
# Skill depends on the opponent, so all four admirals meet the same one.
REVIEWS = [(name, "Hard") for name in ADMIRALS]


def watched(first, second, seed):
    """The first seat's score, its pings, the rounds played, and each forecast with what a shot would find."""
    forecasts, fresh, before = [], [], None
    for game in rounds(BOTS[first], BOTS[second], seed):
        ships = game.view(1).ships
        if before:
            fresh.append(np.zeros((8, 8), dtype=bool))
            for was, now in zip(before, ships, strict=True):
                for old, new in zip(was.squares, now.squares, strict=True):
                    fresh[-1][new] = old not in was.damage
        if not game.over and second in ("Medium", "Hard", "Expert"):
            forecasts.append(armada.forecast(game.view(0)).chances)
            before = ships
    pings = sum(len(report.pings) for report in game.view(0).reports)
    return score(game), pings, len(game.moves), np.ravel(forecasts), np.ravel(fresh)


def calibration(chances, fresh):
    tenths = np.minimum(10 * chances, 9).astype(int)
    filled = [tenth for tenth in range(10) if (tenths == tenth).sum() >= 1000]
    return " ".join(f"{10 * t}s {100 * (fresh - chances)[tenths == t].mean():+.1f}" for t in filled)


def print_pairing(first, second, games):
    scores, pings, lengths, chances, fresh = zip(*games, strict=True)
    print(
        f"{first} against {second}, {len(scores)} games: {np.mean(scores):.1%} ± {margin(scores):.1%}, "
        f"{np.mean(pings):.1f} pings, {np.mean(lengths):.1f} rounds, "
        f"{np.mean(np.array(lengths) == 30):.1%} reach round 30",
        flush=True,
    )
    if len(chances[0]):
        print("  fresh hits less forecast:", calibration(np.concatenate(chances), np.concatenate(fresh)))


def reviewed(first, second, seed):
    review = sb.review(played(BOTS[first], BOTS[second], seed))
    return review.luck, review.skill


def print_reviews(first, second, games):
    luck, skill = zip(*games, strict=True)
    print(
        f"Review of {first} against {second}, {len(luck)} games: "
        f"luck {np.mean(luck):+.2f} ± {margin(luck):.2f}, skill {np.mean(skill):.1%} ± {margin(skill):.1%}",
        flush=True,
    )


def decision_seconds(bot, views):
    """CPU time for each decision of a game, with nothing left over from another bot's tracking."""
    track.latest.clear()
    track_basic.latest.clear()
    seconds, rng = [], np.random.default_rng(0)
    for view in views:
        start = time.process_time()
        bot(view, rng)
        seconds.append(time.process_time() - start)
    return seconds


def print_times(games):
    seconds = {"Hard": [], "Expert": []}
    for seed in range(games):
        game = played(armada.bots.expert, armada.bots.hard, seed)
        views = [both[0] for both in game.views_by_round()[:-1]]
        for name, own in seconds.items():
            own += decision_seconds(BOTS[name], views)
    for name, own in seconds.items():
        print(f"{name} decides in: {in_ms(own)}")
    mean, slow = (
        of(seconds["Expert"]) / of(seconds["Hard"]) for of in (np.mean, lambda own: np.percentile(own, 95))
    )
    print(f"Expert takes {mean:.1f} times as long on average, and {slow:.1f} at the 95th percentile")


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    pool = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})
    for measure, report, pairs, count in (
        (watched, print_pairing, PAIRINGS, games),
        (watched, print_pairing, SHORT_PAIRINGS, max(games // 5, 2)),
        (reviewed, print_reviews, REVIEWS, max(games // 10, 2)),
    ):
        for first, second in pairs:
            report(first, second, pool.map(measure, [first] * count, [second] * count, range(count)))
    pool.submit(print_times, min(games, 20)).result()
