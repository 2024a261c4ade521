"""Fleets, games and positions for tests."""

import numpy as np

import seabattle as sb
from seabattle.sea.board import placements
from seabattle.sea.dealing import deal

MINE = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"
THEIRS = "J1-J5 H1-H4 F1-F3 F8-H8 I10-J10"
# Hidden differently, but the same as THEIRS on and around the Destroyer and in column A.
THEIRS_TOO = "C1-G1 C3-F3 C5-E5 C7-E7 I10-J10"

VARIANTS = [
    sb.SEA_BATTLE,
    sb.HASBRO,
    sb.RUSSIAN,
    sb.Rules(rows=2, cols=2, fleet=[1]),
    sb.Rules(rows=3, cols=12, fleet=[7, 2, 1]),
    sb.Rules(rows=6, cols=4, fleet=[3, 3, 2, 2, 1], touching=True),
]
LARGEST = sb.Rules(rows=26, cols=26, fleet=[5, 4, 3, 2, 1] * 4)


def view_of(rules=sb.SEA_BATTLE, **marks):
    return sb.View.from_marks(rules, **marks)


def names(squares):
    return " ".join(map(str, sorted(squares)))


def prepared(*shots, rules=sb.SEA_BATTLE, theirs=THEIRS):
    game = sb.Game(rules, sb.Layout.parse(MINE, rules), sb.Layout.parse(theirs, rules))
    for square in shots:
        game.fire(square)
    return game


def positions(rules, seed, bots=(sb.bots.easy, sb.bots.random)):
    """Each (view, the fleet it looks at) of one game. Careless bots leave several ships wounded."""
    rng = np.random.default_rng(seed)
    game = sb.Game(rules, sb.Layout.random(rules, rng), sb.Layout.random(rules, rng))
    while not game.over:
        view = game.view(game.turn)
        yield view, game.layouts[1 - game.turn]
        game.fire(bots[game.turn](view, rng))


def rim_fleets(count, rng):
    along_the_rim = placements(sb.SEA_BATTLE).side_gap == 0
    return [
        sb.Layout(sb.SEA_BATTLE, tuple(deal(sb.SEA_BATTLE, rng, 1.0 * along_the_rim))) for _ in range(count)
    ]
