"""A review's time, luck and skill by level, and how tournaments scale."""

import numpy as np

import seabattle as sb
from seabattle.sea.chance import margin
from tests.benchmarks.timing import in_ms, timed


def game_of(bot, seed):
    rng = np.random.default_rng(seed)
    game = sb.Game(sb.SEA_BATTLE, *(sb.Layout.random(sb.SEA_BATTLE, rng) for _ in range(2)))
    while not game.over:
        game.fire(bot(game.view(game.turn), rng))
    return game


def hunter(stride):
    def bot(view, rng):
        beside = [
            near for hit in sorted(view.hits) for near in view.rules.around(hit) if near in view.unfired
        ]
        options = beside or view.unfired[:: stride % 3 + 1]
        return options[rng.integers(len(options))]

    return bot


print(f"first review of a fresh process: {timed(sb.review, game_of(sb.bots.medium, 0)):.2f} s")
print(
    "reviews of Easy's games:", in_ms([timed(sb.review, game_of(sb.bots.easy, seed)) for seed in range(20)])
)
for bot, count in (sb.bots.easy, 40), (sb.bots.medium, 40), (sb.bots.hard, 300):
    reviews = [sb.review(game_of(bot, seed)) for seed in range(count)]
    luck, skill = [review.luck for review in reviews], [100 * review.skill for review in reviews]
    print(
        f"{bot.__name__}, {count} games: luck {np.mean(luck):+.2f} ± {margin(luck):.2f}, skill "
        f"{np.mean(skill):.1f} ± {margin(skill):.1f}%"
    )

bots = {f"student {number}": hunter(number) for number in range(30)}
ten = dict(list(bots.items())[:10])
sb.tournament(ten, games=1)
one, two = (timed(sb.tournament, bots, games=200, workers=workers) for workers in (1, 2))
print(f"30 bots on 200 layouts: {two:.1f} s on two cores, {one / two:.2f} times the rate on one")
few, many = (timed(sb.tournament, ten, games=games) for games in (300, 3000))
print(f"ten times the games: {many / few:.1f} times the time")
