"""Armada games for tests."""

import re

import numpy as np

import seabattle as sb
from seabattle import armada

FLEET = "A1-D1 A3-C3 A6-B6 G8-H8"


def start(theirs=FLEET):
    return armada.Game(armada.RULES, FLEET, theirs)


def play(game, mine, theirs=()):
    game.send(0, mine)
    game.send(1, theirs)
    return game


def fleet_of(bot, rng):
    return getattr(bot, "hide", sb.Layout.random)(armada.RULES, rng)


def rounds(first, second, seed):
    """The game before each round, and once more at its end."""
    rng = np.random.default_rng(seed)
    game = armada.Game(armada.RULES, fleet_of(first, rng), fleet_of(second, rng))
    while not game.over:
        yield game
        for seat, bot in enumerate((first, second)):
            game.send(seat, bot(game.view(seat), rng))
    yield game


def played(first, second, seed):
    *_, game = rounds(first, second, seed)
    return game


def score(game):
    return {0: 1, 1: 0, None: 0.5}[game.winner]


def orders_in(text):
    """The orders that a player would read in a tip's words."""
    moves = [armada.Move(*move) for move in re.findall(r"move your (\w+) (\w+):", text)]
    aims = re.findall(r"[A-H][1-8]", "".join(re.findall(r"Fire at ([^.]*)\.", text)))
    return [*moves, *map(armada.Fire, aims)]


def follows_the_top_tip(view, rng):
    return orders_in(armada.tips(view)[0].text)


def erratic(view, rng):
    """Any legal orders at all: idle points, three moves, ships that follow one another."""
    names = [ship.name for ship in view.ships]
    while True:
        options = [
            *(armada.Fire(rng.integers(8, size=2)) for _ in range(3)),
            *(armada.Move(str(rng.choice(names)), way) for way in ("up", "down", "left", "right")),
            armada.Sonar(rng.integers(8, size=2)),
        ]
        orders = [options[index] for index in rng.permutation(8)[: rng.choice([0, 1, 2, 3, 3, 3, 3, 3])]]
        try:
            return view.check(orders)
        except sb.SeaBattleError:
            continue
