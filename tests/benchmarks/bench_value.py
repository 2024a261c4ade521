"""The batch's speed, whether the chance of winning comes true, and the solver's reach."""

import time

import numpy as np

import seabattle as sb
from seabattle.sea.chance import margin
from seabattle.sea_battle.evaluation.batch import hard_shots
from tests.support.positions import positions

GAMES = 2000


def on_the_cpu(function, *arguments, **options):
    """The result, or None if it is refused, and the CPU seconds."""
    start = time.process_time()
    try:
        result = function(*arguments, **options)
    except sb.SeaBattleError:
        result = None
    return result, time.process_time() - start


def batch_speed():
    start = sb.View(sb.SEA_BATTLE)
    layouts = sb.sample_layouts(start, 1000, 0)
    _, slow = on_the_cpu(sb.simulate, sb.bots.hard, layouts=layouts)
    _, fast = on_the_cpu(hard_shots, start, layouts, np.random.default_rng(0))
    print(f"1,000 of Hard's games: {fast:.2f} s as a batch, {slow / fast:.0f} times as fast (target 10)")


def solver_reach():
    for side, fleet in (4, [3, 2]), *((5, [a, b]) for a in range(5, 2, -1) for b in range(a, 1, -1)):
        view = sb.View(sb.Rules(rows=side, cols=side, fleet=fleet))
        best, seconds = on_the_cpu(sb.solve, view)
        found = f"{best.shots:.4f} shots" if best else "refused"
        print(f"{side}×{side} with {fleet}, {sb.exact_map(view).layouts} layouts: {found} in {seconds:.2f} s")
    views = [view for seed in range(20) for view, _ in positions(sb.SEA_BATTLE, seed, [sb.bots.hard] * 2)]
    counts = np.array([sb.exact_map(view).layouts for view in views])
    afloat = np.array([len(view.afloat) for view in views])
    for fewest, most, ships in (1, 20, 5), (21, 40, 5), (31, 100, 1):
        chosen = np.flatnonzero((fewest <= counts) & (counts <= most) & (afloat <= ships))
        tried = [on_the_cpu(sb.solve, views[at]) for at in chosen]
        solved, slowest = sum(best is not None for best, _ in tried), max(seconds for _, seconds in tried)
        band = f"{fewest} to {most} layouts, {ships} afloat at most"
        print(f"10×10, {band}: {solved} of {len(tried)} solved, slowest {slowest:.1f} s")


def calibration(rules):
    """One moment of each game, picked before it is played, so that no outcome is favoured."""
    rng, forecasts = np.random.default_rng(0), []
    while len(forecasts) < GAMES:
        game = sb.Game(rules, sb.Layout.random(rules, rng), sb.Layout.random(rules, rng))
        moment, chance = rng.integers(85), None
        while not game.over:
            if len(game.moves) == moment:
                chance, seconds = on_the_cpu(sb.win_chance, game)
            game.play(game.turn, sb.bots.hard(game.view(game.turn), rng))
        if chance is not None:
            forecasts.append((chance, game.winner == 0, seconds))
    chances, won, seconds = np.transpose(forecasts)
    # Each game is counted from both seats, so the tenths mirror each other.
    chances, won = np.append(chances, 1 - chances), np.append(won, 1 - won)
    tenths = np.minimum(10 * chances, 9).astype(int)
    print(f"fire again {rules.fire_again}: 95th percentile {np.percentile(seconds, 95):.2f} s for both sides")
    for tenth in range(10):
        said, came = chances[tenths == tenth], won[tenths == tenth]
        gap = f"{100 * (came.mean() - said.mean()):+.1f} ± {100 * margin(came):.1f} points"
        print(f"  said {said.mean():.1%}, won {came.mean():.1%} of {len(came)}: {gap} (target 5)")


batch_speed()
for fire_again in True, False:
    calibration(sb.Rules(fire_again=fire_again))
solver_reach()
