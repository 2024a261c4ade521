"""Positions that catch bots out, each with what is awkward about it."""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from seabattle import armada
from seabattle.armada import Fire, Move, Sonar
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square, all_squares
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View


def sea_battle_positions(rules: Rules) -> Iterator[tuple[str, View]]:
    rng = np.random.default_rng(0)
    fleets = [Layout.random(rules, rng) for _ in range(60)]
    squares = all_squares(*rules.shape)

    def seen(fleet: Layout, chosen: Callable[[Square], object]) -> View:
        view = View(rules)
        for square in filter(chosen, squares):
            view = after_shot(view, fleet, square, own_ships=1)  # Even in Salvo, each then lands.
        return view

    yield "the first shot", View(rules)
    for corner in squares[0], squares[-1]:
        fleet = next((fleet for fleet in fleets if fleet.ship_at(corner)), fleets[0])
        yield f"a shot in the corner {corner}", seen(fleet, corner.__eq__)
    fleet = fleets[0]
    longest, shortest = (pick(fleet, key=lambda ship: ship.length) for pick in (max, min))
    ends = {longest.squares[0], longest.squares[-1]}
    yield "a ship hit at both ends", seen(fleet, ends.__contains__)
    yield "every ship wounded at once", seen(fleet, {ship.squares[0] for ship in fleet}.__contains__)
    sunk = "a ship sunk, and not told so" if rules.hides_sinkings else "a wreck, and no live hit"
    yield sunk, seen(fleet, shortest.squares.__contains__)
    yield "one ship left", seen(fleet, lambda square: fleet.ship_at(square) not in (None, shortest))
    yield "one colour of the checkerboard used up", seen(fleet, lambda square: sum(square) % 2 == 0)
    yield "the other colour used up", seen(fleet, lambda square: sum(square) % 2 == 1)
    yield "no miss left to make", seen(fleet, lambda square: not fleet.ship_at(square))
    yield "one square left", seen(fleet, longest.squares[-1].__ne__)
    if rules.salvo and len(fleet) > 1:
        yield "one square of a salvo chosen", View(rules).aiming_at(squares[0])
        hit = longest.squares[0]
        aims = list(rules.around(hit))[: len(fleet) - 1]
        yield "a hit's neighbours in this salvo", reduce(View.aiming_at, aims, seen(fleet, hit.__eq__))
        water = [square for square in squares if not fleet.ship_at(square)]
        all_but_one = seen(fleet, lambda square: square != hit and square not in water[:1])
        if water:
            yield "the last ship square in this salvo already", all_but_one.aiming_at(hit)


def armada_positions() -> Iterator[tuple[str, armada.View]]:
    game = armada.Game(armada.RULES, "A1-D1 A2-C2 A3-B3 G8-H8", "A1-D1 A3-C3 D5-E5 H7-H8")

    def after(mine: list[Fire | Move | Sonar], theirs: list[Fire | Move | Sonar]) -> armada.View:
        game.send(0, mine)
        game.send(1, theirs)
        return game.view(0)

    yield "the first round, with ships boxed in", game.view(0)
    yield "a round in which nothing was fired", after([], [])
    yield "a ping, and a hit in a corner", after([Sonar("A8"), Fire("H8")], [Fire("A1")])
    yield "a damaged ship that has just moved", after([Move("Submarine", "up")], [Fire("G7")])
    yield "a wreck on each side", after([Fire("D5"), Fire("E5"), Fire("H8")], [Fire("H7")])
    yield "a wreck in the way of a ship", after([Fire("A1")], [Fire("A3"), Fire("B3"), Fire("B2")])
    while game.round < 29:
        after([], [])
    yield "the last round", after([Fire("C4")], [])
