"""A program that studies positions, by the docs. `program_study.txt` is what it must print."""

import tempfile
from pathlib import Path

import gymnasium
import numpy as np

import seabattle as sb
from seabattle import armada, course
from seabattle.envs import armada_env, as_bot, observe

rules = sb.Rules(rows=6, cols=6, fleet=[4, 3, ("Tug", 2)])
fleet = sb.Layout.random(rules, 3)
print(rules, fleet, sb.Layout.parse(fleet.grid, rules), sb.Layout.parse(str(fleet.grid), rules))
print(sb.Square("B7"), rules.around("A1"), rules.holds((6, 0)), sorted(rules.ring(fleet[2])))

view = sb.View.parse("~.....\n..x...\n......\n......\n....##\n~.....", rules, legend={"~": "miss"})
print(view, view.share(), sb.View.parse(view.share()) == view, view.history[-2:], sep="\n")
odds = sb.exact_map(view)
print(odds.layouts, odds.best, odds.chances.round(3).tolist(), sb.count_map(view).counts.tolist())
print(sb.information_map(view).best, sb.sample_layouts(view, 2, 0), sb.explain(sb.bots.hard, view).best)
print(sb.occupancy([sb.Layout.random(rules, seed) for seed in range(9)]).shares[0].round(3))
print(sb.exposure(fleet, games=5), sb.simulate(sb.bots.medium, rules=rules, games=5, seed=2).shots)

game = sb.watch(sb.bots.medium, sb.bots.hard, rules=rules, seed=4).game
with tempfile.TemporaryDirectory() as folder:
    sb.save(game, path := Path(folder, "game.json"))
    print(game, sb.load(path).moves == game.moves, game.moves[-1], game.moves_made(1), game.waiting_for)
replay = sb.Replay(game)
replay.step = 5
print(replay.view, len(replay.views), sep="\n")

w = sb.SeaBattle(rules=rules, fleet=str(fleet), level="hard", seed=1, pace="instant")
w.start()
for square in "A1", "C3", "E5", "B6":
    print(w.fire(square), w.state["turn"], w.game.view(1).history[-1:])
w.resign()
print(w.game, w.state["phase"], w.state["winner"])

analyser = sb.Analyser(view)
analyser.mark("D2", "hit")
print(repr(analyser.view), sorted(analyser.view.hits))
drill = sb.Drill(seed=5, rules=rules)
print(drill.kind, drill.view, sep="\n")

duel = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
rng = np.random.default_rng(0)
for _ in range(3):
    duel.send(0, armada.bots.medium(duel.view(0), rng))
    duel.send(1, [armada.Sonar("D4"), *duel.view(1).legal_moves[:1]])
print(duel, duel.view(0), duel.view(0).marks, duel.view(1).reports[-1], sep="\n")

env = gymnasium.make("seabattle/SeaBattle-v0", rules=rules)
env.reset(seed=0)
print([env.step(action)[4]["hit"] for action in range(12)], observe(view).sum(axis=(1, 2)).tolist())
parallel = armada_env(opponent="easy")
for seed in 0, None:
    parallel.reset(seed=seed)
    print(parallel.step({"player_0": [0, 9, 18]})[1], parallel.game.layouts, parallel.game.moves)
print(sb.simulate(as_bot(lambda planes: np.arange(36) % 7), rules=rules, games=3).shots)


@course.exercise
def ship_squares(answer):
    course.expect_number(answer, 17, mistakes={14: "There are two ships of length 3."})
    return "The fleet covers 17 squares."


print([(verdict.passed, verdict.reason) for verdict in map(ship_squares, (14, 17))])
print([len(position.history) for position in course.positions(4, rules=rules)])
