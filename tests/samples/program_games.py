"""A program that plays both games in widgets, by the docs. `program_games.txt` is what it must print."""

import numpy as np

import seabattle as sb
from seabattle import armada

for level in "easy", "medium", "hard":
    w = sb.SeaBattle(level=level, seed=7, heatmap=True, tips=True)
    heard = []
    w.on_change(lambda view, heard=heard: heard.append(len(view.history)))
    w.shuffle()
    w.fire_again = level != "medium"
    w.start()
    while not w.game.over:
        w.fire(w.view.unfired[len(w.view.unfired) // 2])
    print(level, *w.game.layouts, [shot.square for shot in w.game.moves], heard, w.why().best)
    print({key: w.state[key] for key in ("phase", "turn", "over", "winner")})
    w.new_game()
    w.invite()
    print(*w.game.layouts, w.heatmap, w.tips, w.level, w.player)
    w.close()

    duel = sb.Armada(level=level, seed=7)
    duel.start()
    for square in "A1", "C3", "E5", "G7", "B6", "F2":
        report = duel.send_orders([armada.Fire(square), armada.Sonar("D4")])
    print(*duel.game.layouts, duel.game.moves, report.shots, duel.plan, duel.state["turn"])

w = sb.SeaBattle(level="expert", seed=3, rules=sb.Rules(rows=7, cols=7, fleet=[4, 3, 2]))
w.start()
print(w.game.layouts[1])
drill = sb.Drill(seed=2)
for _ in range(4):
    print(drill.kind, drill.view, sep="\n")
    drill.next()
print(sb.simulate(sb.bots.hard, games=5).shots, sb.Layout.random(sb.RUSSIAN, np.random.default_rng(1)))
print([shot.square for shot in sb.watch(sb.bots.easy, sb.bots.hard, seed=1).game.moves])
print(sb.watch(armada.bots.easy, armada.bots.hard, rules=armada.RULES, seed=1).game.moves[-1])
position = sb.View.from_marks(sb.SEA_BATTLE, misses=["E5"], hits=["B7"], sunk=["H1-H3"])
print(sb.exact_map(position).layouts, sb.count_map(position).best, [tip.kind for tip in sb.tips(position)])
