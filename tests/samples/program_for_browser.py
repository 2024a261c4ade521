"""Calls each engine. A browser's numpy has 32-bit integers, and must still print what a computer's does."""

import gymnasium
import numpy as np

import seabattle as sb
import seabattle.envs
from seabattle import armada

rng = np.random.default_rng(1)
view = sb.View.from_marks(sb.SEA_BATTLE, misses=["E5"], hits=["B7"], sunk=["H1-H3"])
print(sb.Layout.random(sb.SEA_BATTLE, rng), sb.Layout.random(sb.RUSSIAN, rng))
print(sb.count_map(view).best, sb.exact_map(view).layouts, sb.information_map(view).best)
print([tip.kind for tip in sb.tips(view)], len(sb.sample_layouts(view, 5, rng)))
for bot in sb.bots.easy, sb.bots.medium, sb.bots.hard:
    print(sb.simulate(bot, games=3, seed=1).shots.tolist())

crowded = sb.View.from_marks(sb.Rules(rows=14, cols=14, fleet=[5, 4, 4, 3, 3, 2, 2]), hits=["B7"])
print(sb.exact_map(crowded).values.sum().round())

small = sb.Rules(rows=6, cols=6, fleet=[3, 2])
expert = sb.bots.Expert()
for _ in range(5):
    expert.learn(sb.Layout.random(small, rng))
game = sb.watch(expert, sb.bots.hard, rules=small, seed=1).game
print(game.over, sb.review(game).skill is None, expert.heatmap(sb.View(small)).values.round(4).tolist())

duel = armada.Game(armada.RULES, sb.Layout.random(armada.RULES, rng), sb.Layout.random(armada.RULES, rng))
for square in "B2", "C5", "F3", "G7":
    for seat in 0, 1:
        duel.send(seat, [armada.Fire(square), armada.Sonar("D4")])
print(armada.forecast(duel.view(0)).chances.round(4).tolist(), len(sb.review(duel).rounds))

batch = gymnasium.make_vec("seabattle/SeaBattle-v0", num_envs=4)
batch.reset(seed=1)
print(batch.step(np.array([0, 11, 22, 33], dtype=np.int64))[1].tolist())
