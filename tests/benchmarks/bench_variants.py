"""The levels against each other under each variant, and Expert under named hits."""

from dataclasses import replace
from functools import cache

import numpy as np

import seabattle as sb
from seabattle.sea.board import placements
from seabattle.sea_battle.expert import aim_map

GAMES, FLEETS = 600, 4000
FLEETS_OF = {"Standard": sb.SEA_BATTLE, "Touching": sb.Rules(touching=True), "Russian": sb.RUSSIAN}
VARIANTS = {
    "Salvo": {"salvo": True},
    "Named hits": {"announce": "hits"},
    "Salvo with named hits": {"salvo": True, "announce": "hits"},
    "Silent sinkings": {"announce": "nothing"},
}


def wins(rules, *bots):
    """The first bot's share of whole games, with the first shot alternating."""
    won = 0
    for seed in range(GAMES):
        rng = np.random.default_rng(seed)
        game = sb.Game(rules, sb.Layout.random(rules, rng), sb.Layout.random(rules, rng), starter=seed % 2)
        while not game.over:
            game.play(game.turn, bots[game.turn](game.view(game.turn), rng))
        won += game.winner == 0
    return f"{won / GAMES:.0%}"


for variant, options in VARIANTS.items():
    for name, rules in FLEETS_OF.items():
        played = replace(rules, **options)
        upper, lower = wins(played, sb.bots.hard, sb.bots.medium), wins(played, sb.bots.medium, sb.bots.easy)
        print(f"{variant}, {name}: Hard beats Medium {upper}, Medium beats Easy {lower}", flush=True)


@cache
def experts_first_choice(position):
    """Always taking the first of tied squares lets the games share their openings."""
    view = sb.View.parse(position)
    return aim_map(view, np.ones(len(placements(view.rules)))).best[0]


boxed = sb.Rules(touching=True, announce="hits")
fleets = [sb.Layout.random(boxed, seed) for seed in range(FLEETS)]
found = sb.simulate(lambda view, rng: experts_first_choice(view.share()), rules=boxed, layouts=fleets)
print(f"Expert with no belief, touching and named hits: {found}")
