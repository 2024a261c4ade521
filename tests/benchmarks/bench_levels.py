"""Hard's map against a plain loop, the levels' strength, the slowest deals, and what hides a fleet."""

from contextlib import suppress
from itertools import combinations

import numpy as np

import seabattle as sb
from tests.benchmarks.timing import timed
from tests.support.oracles import plain_count
from tests.support.positions import positions

views = [view for seed in range(10) for view, _ in positions(sb.SEA_BATTLE, seed, [sb.bots.hard] * 2)]
plain, fast = (
    sum(timed(count, view) for view in views) / len(views) for count in (plain_count, sb.count_map)
)
print(f"count_map: {1e6 * fast:.0f} µs, {plain / fast:.0f} times as fast as the plain loop")
print(f"simulate(hard): {1000 / timed(sb.simulate, sb.bots.hard, games=1000):.0f} games a second")

for bot in sb.bots.random, sb.bots.easy, sb.bots.medium, sb.bots.hard:
    print(f"{bot.__name__}: {sb.simulate(bot, games=4000)}")


def deal(side, fleet):
    with suppress(sb.SeaBattleError):
        sb.Layout.random(sb.Rules(rows=side, cols=side, fleet=fleet), 0)


fleets = [5, 4, 3, 3, 2], [5, 4, 3, 3, 2] * 4, [1] * 20, [2] * 20, [6] * 20
slowest = max(timed(deal, side, fleet) for side in range(6, 27, 2) for fleet in fleets)
print(f"slowest deal or refusal, 6×6 to 26×26: {slowest:.2f} s")


def spread_of(fleet):
    """The mean distance between the centres of two of its ships."""
    centres = [np.mean(ship.squares, axis=0) for ship in fleet]
    return np.mean([np.linalg.norm(first - second) for first, second in combinations(centres, 2)])


def print_effects(shots, features):
    """The shots that each feature adds with the others held equal, by least squares, with 95% intervals."""
    table = np.column_stack([np.ones(len(shots)), *features.values()])  # fleets × (1 + features)
    effects, [squared_error], *_ = np.linalg.lstsq(table, shots)
    variances = np.diag(np.linalg.inv(table.T @ table)) * squared_error / (len(shots) - table.shape[1])
    for name, effect, variance in zip(features, effects[1:], variances[1:], strict=True):
        print(f"  {name}: {effect:+.2f} ± {1.96 * variance**0.5:.2f}")


rng = np.random.default_rng(0)
dealt = [sb.Layout.random(sb.SEA_BATTLE, rng) for _ in range(20_000)]
shots = sb.simulate(sb.bots.hard, layouts=dealt).shots
grids = np.array([fleet.grid for fleet in dealt], dtype=int)  # fleets × 10 × 10
spreads = np.array([spread_of(fleet) for fleet in dealt])
spread = {"the more spread half of the fleets": spreads > np.median(spreads)}
rim = {
    "each ship square on the rim": grids.sum(axis=(1, 2)) - grids[:, 1:-1, 1:-1].sum(axis=(1, 2)),
    "each corner covered": grids[:, ::9, ::9].sum(axis=(1, 2)),
}
print(f"Hard's extra shots over {len(dealt):,} fleets, by spread alone:")
print_effects(shots, spread)
print("and with the rim taken into account:")
print_effects(shots, spread | rim)
