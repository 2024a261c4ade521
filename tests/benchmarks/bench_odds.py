"""The exact map: its speed and memory over real games and as boards grow, and the cost of sampled layouts."""

import resource
import time

import numpy as np

import seabattle as sb
from seabattle.sea.board import placements
from seabattle.sea_battle.odds.position import position_of
from tests.benchmarks.timing import in_ms, timed
from tests.support.positions import positions

# Enough for ±0.5 points at 95% on a square of even odds.
FLEETS_WANTED, PATIENCE = 38_416, 20


def cpu_seconds(function, *arguments, calls=3):
    """The median of the calls, so that a graph's building or a garbage collection is left out."""
    seconds = []
    for _ in range(calls):
        start = time.process_time()
        function(*arguments)
        seconds.append(time.process_time() - start)
    return np.median(seconds)


def rejection_seconds(view, rng):
    """Throws each ship where it could lie alone, and keeps the legal fleets. Long runs are extrapolated."""
    position, table = position_of(view), placements(view.rules)
    options = [np.flatnonzero(position.allowed & (table.length == length)) for length in position.lengths]
    kept, start = 0, time.perf_counter()
    while kept < FLEETS_WANTED and time.perf_counter() - start < PATIENCE:
        ships = [rng.choice(each, 20_000) for each in options]
        fine = np.any([table.covers[:, position.covered][ship] for ship in ships], axis=0).all(axis=1)
        for later, a in enumerate(ships):
            for b in ships[:later]:
                apart = (table.top[a] > table.bottom[b]) | (table.top[b] > table.bottom[a])
                fine &= apart | (table.left[a] > table.right[b]) | (table.left[b] > table.right[a])
        kept += sum(table.covers[ship[fine]].sum() for ship in ships) / sum(position.lengths)
    return (time.perf_counter() - start) * max(FLEETS_WANTED / kept, 1)


print(f"first map of a fresh process: {timed(sb.exact_map, sb.View(sb.SEA_BATTLE)):.2f} s")
views = [view for seed in range(25) for view, _ in positions(sb.SEA_BATTLE, seed, [sb.bots.hard] * 2)]
seconds = [cpu_seconds(sb.exact_map, view, calls=1) for view in views]
print(f"{len(views):,} positions of Hard's games, in CPU time: {in_ms(seconds)}")
print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
costs = [cpu_seconds(sb.sample_layouts, view, 1000, 0) / cpu_seconds(sb.exact_map, view) for view in views]
print(
    f"1,000 sampled layouts, in exact maps of the position: median {np.median(costs):.2f}, "
    f"95th percentile {np.percentile(costs, 95):.2f}, worst {max(costs):.2f} (target 5)"
)
ratios = [
    rejection_seconds(view, np.random.default_rng(0)) / timed(sb.exact_map, view) for view in views[::30]
]
print(f"times as fast as rejection sampling: median {np.median(ratios):.0f}, least {min(ratios):.1f}")

boards = {f"{side}×{side}": sb.Rules(rows=side, cols=side) for side in range(7, 15)}
boards = {"6×6, with no Carrier": sb.Rules(rows=6, cols=6, fleet=[4, 3, 3, 2]), **boards}
boards |= {
    "Hasbro": sb.HASBRO,
    "Russian": sb.RUSSIAN,
    "26×26, 20 ships": sb.Rules(rows=26, cols=26, fleet=[5, 4, 3, 2, 1] * 4),
}
for name, rules in boards.items():
    first, again = (timed(sb.exact_map, sb.View(rules)) for _ in range(2))
    heat = sb.exact_map(sb.View(rules))
    found = f"{heat.layouts:,} layouts" if heat.exact else f"sampled to ±{100 * heat.error:.1f} points"
    print(f"{name}: first {first:.2f} s, again {1000 * again:.0f} ms, {found}")
print(f"peak memory with all of those: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
