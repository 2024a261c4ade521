"""Hard's map against a plain loop, the levels' strength, and the slowest deals."""

from contextlib import suppress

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
