"""Expert's aim, hiding and learning. It takes about half an hour on two cores."""

import numpy as np
from loky import get_reusable_executor

import seabattle as sb
from seabattle.sea.chance import margin, pick
from seabattle.sea_battle.bots import sink
from seabattle.sea_battle.expert import aim_map, hiding_weights
from tests.benchmarks.timing import in_ms, timed
from tests.support.positions import positions, rim_fleets
from tools.find_hiding import CORNERS, RIM

RULES, EXPERT = sb.SEA_BATTLE, sb.bots.Expert()
WEIGHTS = {"the rim": RIM, "the corners": CORNERS, "Expert's own weights": hiding_weights(RULES)}


def shots(bot, fleet, rng):
    return len(sink(bot, RULES, fleet, rng).history)


def duel(seed):
    """Both on one uniform fleet, Hard on Expert's fleet, and whether Expert wins the whole game."""
    rng = np.random.default_rng(seed)
    uniform, hidden = sb.Layout.random(RULES, rng), EXPERT.hide(RULES, rng)
    seat = seed % 2
    runs = {seat: sink(EXPERT, RULES, uniform, rng), 1 - seat: sink(sb.bots.hard, RULES, hidden, rng)}
    game = sb.Game(RULES, *((hidden, uniform) if seat == 0 else (uniform, hidden)))
    while not game.over:  # Neither bot's shots depend on the other's, so the solo runs can be replayed.
        game.fire(runs[game.turn].history[len(game.view(game.turn).history)].square)
    return (
        len(runs[seat].history),
        shots(sb.bots.hard, uniform, rng),
        len(runs[1 - seat].history),
        game.winner == seat,
    )


def hunted(name, seed):
    rng = np.random.default_rng(seed)
    return shots(lambda view, rng: pick(aim_map(view, WEIGHTS[name]).best, rng), EXPERT.hide(RULES, rng), rng)


def after_lessons(on_rim, seed):
    rng, expert = np.random.default_rng(seed), sb.bots.Expert()
    *seen, fleet = rim_fleets(11, rng) if on_rim else [sb.Layout.random(RULES, rng) for _ in range(11)]
    for layout in seen:
        expert.learn(layout)
    return shots(expert, fleet, rng), shots(sb.bots.hard, fleet, rng)


def report(what, samples):
    print(f"{what}: {np.mean(samples):.2f} ± {margin(samples):.2f} over {len(samples):,}", flush=True)


if __name__ == "__main__":
    pool = get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})

    def many(function, count, *arguments):
        return np.array(
            list(pool.map(function, *([each] * count for each in arguments), range(count), chunksize=25))
        ).T

    views = [view for seed in range(10) for view, _ in positions(RULES, seed, [sb.bots.hard] * 2)]
    print("a shot:", in_ms([timed(EXPERT, view, np.random.default_rng(0)) for view in views]), flush=True)
    expert, hard, hard_on_hidden, won = many(duel, 4000)
    report("Expert on uniform fleets", expert)
    report("shots saved against Hard on the same fleets", hard - expert)
    report("Hard on Expert's fleets", hard_on_hidden)
    report("% of whole games won against Hard", 100 * won)
    learnt, hard = many(after_lessons, 300, True)
    report("after 10 rim fleets, on the next", learnt)
    report("Hard on the same", hard)
    report("after 10 uniform fleets, on the next", many(after_lessons, 800, False)[0])
    for name, count in zip(WEIGHTS, (500, 500, 1500), strict=True):
        report(f"Expert's aim, weighting {name}, on Expert's fleets", many(hunted, count, name))
