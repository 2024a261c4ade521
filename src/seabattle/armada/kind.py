"""Armada's entry in the registry."""

from collections.abc import Iterator, Sequence

import msgspec

from seabattle.armada import bots, explaining
from seabattle.armada.bots import Bot
from seabattle.armada.coaching import review_of
from seabattle.armada.game import Game
from seabattle.armada.rules import RULES, ArmadaRules, Order, Orders, read_order, write_order
from seabattle.armada.view import View
from seabattle.play.kind import GameKind, play_each_move
from seabattle.sea.board import Square
from seabattle.sea.layout import Layout

KIND_ID = "armada"


class _SavedRounds(msgspec.Struct):
    moves: list[tuple[list[str], list[str]]]
    sent: tuple[list[str] | None, list[str] | None]
    """Each seat's orders for the open round."""


class ArmadaKind(GameKind[Game]):
    id, title = KIND_ID, "Armada"
    game_type, standard_rules = Game, RULES
    record_type = _SavedRounds
    move_noun = "round"
    paces, heatmaps = ("normal", "instant"), ("forecast", *(ship.name.lower() for ship in RULES.fleet))
    simultaneous, seconds_a_move = True, 45.0

    explain = staticmethod(explaining.explain)
    review = staticmethod(review_of)

    def new_game(self, rules: ArmadaRules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second)

    def bots(self) -> dict[str, Bot]:
        return {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard, "expert": bots.expert}

    def write_record(self, game: Game) -> _SavedRounds:
        rounds = [(self.write_plan(first), self.write_plan(second)) for first, second in game.moves]
        sent = {seat: self.write_plan(orders) for seat, orders in game.sent.items()}
        return _SavedRounds(rounds, (sent.get(0), sent.get(1)))

    def game_after(self, game: Game, moves: int) -> Game:
        earlier = _SavedRounds(self.write_record(game).moves[:moves], (None, None))
        return self.read_record(earlier, *game.layouts)

    def read_record(self, record: _SavedRounds, first: Layout | str, second: Layout | str) -> Game:
        game = Game(RULES, first, second)

        def play_round(both: Sequence[list[str] | None]) -> None:
            for seat, orders in enumerate(both):
                if orders is not None:
                    game.send(seat, orders)

        play_each_move([*record.moves, record.sent], play_round, self.move_noun)
        return game

    def write_plan(self, plan: Sequence[Order]) -> list[str]:
        return list(map(write_order, plan))

    def read_plan(self, written: list[str], view: View) -> Orders:
        view.check(written)
        return tuple(map(read_order, written))  # In the order in which they were planned.

    def hits_made(self, view: View) -> int:
        return view.damage_dealt

    def awkward_positions(self, rules: ArmadaRules) -> Iterator[tuple[str, View]]:
        game = Game(RULES, "A1-D1 A2-C2 A3-B3 G8-H8", "A1-D1 A3-C3 D5-E5 H7-H8")

        def after(mine: list[str], theirs: list[str]) -> View:
            game.send(0, mine)
            game.send(1, theirs)
            return game.view(0)

        yield "the first round, with ships boxed in", game.view(0)
        yield "a round in which nothing was fired", after([], [])
        yield "a ping, and a hit in a corner", after(["sonar A8", "fire H8"], ["fire A1"])
        yield "a damaged ship that has just moved", after(["move Submarine up"], ["fire G7"])
        yield "a wreck on each side", after(["fire D5", "fire E5", "fire H8"], ["fire H7"])
        yield "a wreck in the way of a ship", after(["fire A1"], ["fire A3", "fire B3", "fire B2"])
        while game.round < 29:
            after([], [])
        yield "the last round", after(["fire C4"], [])

    def aims(self, game: Game, seat: int) -> list[list[Square]]:
        return [[shot.square for shot in report.shots] for report in game.view(seat).reports]


ARMADA = ArmadaKind()
