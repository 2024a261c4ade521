"""Armada's entry in the registry."""

from collections.abc import Callable, Sequence
from typing import Any

from seabattle.armada import bots, explaining
from seabattle.armada.coaching.review import review_of
from seabattle.armada.game import Game
from seabattle.armada.orders import Fire, Move, Order, Sonar
from seabattle.armada.page import commands, news, scene, why
from seabattle.armada.page.replay import ArmadaReplay
from seabattle.armada.rules import RULES, Rules
from seabattle.play.kind import GameKind
from seabattle.play.levels import Level
from seabattle.play.record_fields import field, pair, play_each_move
from seabattle.play.screens.scheduler import Scheduler
from seabattle.sea.duel import PLAYER, SEATS
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square


class ArmadaKind(GameKind[Game]):
    id, title = "armada", "Armada"
    game_type, standard_rules = Game, RULES
    move_noun, computer = "round", "the admiral"
    paces, heatmaps = ("normal", "instant"), ("forecast", *(ship.name.lower() for ship in RULES.fleet))
    simultaneous, seconds_a_move = True, 45.0

    add_commands = staticmethod(commands.add_commands)
    scene = staticmethod(scene.scene)
    ending_reason = staticmethod(news.ending_reason)
    explain = staticmethod(explaining.explain)
    review = staticmethod(review_of)
    explain_move = staticmethod(why.explain_move)

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second)

    def bots(self) -> dict[str, Callable[..., Any]]:
        return {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard, "expert": bots.expert}

    def write_move(self, move: Sequence[Order]) -> list[str]:
        return [
            f"{type(order).__name__.lower()} {order if isinstance(order, Move) else order.square}"
            for order in move
        ]

    def read_move(self, written: object) -> tuple[Order, ...]:
        if not isinstance(written, list):
            raise SeaBattleError(f"A seat's orders are a list, not {quote(written)}.")
        return tuple(map(_read_order, written))

    def write_record(self, game: Game) -> dict[str, object]:
        sent = [game.sent_orders(seat) for seat in SEATS]
        return {
            "moves": [[self.write_move(orders) for orders in both] for both in game.moves],
            "sent": [None if orders is None else self.write_move(orders) for orders in sent],
        }

    def read_record(self, record: dict[str, Any], layouts: list[Any]) -> Game:
        game = Game(RULES, layouts[0], layouts[1])

        def play_round(both: object) -> None:
            for seat, orders in enumerate(pair(both, "a round")):
                game.send(seat, self.read_move(orders))

        play_each_move(record, play_round, self.move_noun)
        for seat, orders in enumerate(pair(field(record, "sent", list), "a round")):
            if orders is not None:
                game.send(seat, self.read_move(orders))
        return game

    def computer_aims(self, game: Game) -> list[list[Square]]:
        return [[shot.square for shot in report.incoming] for report in game.view(PLAYER).reports]

    def replay(
        self,
        game: Game,
        seat: int,
        names: Sequence[str],
        levels: Sequence[Level | None],
        scheduler: Scheduler,
    ) -> ArmadaReplay:
        return ArmadaReplay(self, game, seat, names, levels, scheduler)


def _read_order(text: object) -> Order:
    match text.lower().split() if isinstance(text, str) else None:
        case ["fire", square]:
            return Fire(square)
        case ["sonar", square]:
            return Sonar(square)
        case ["move", ship, direction]:
            return Move(ship, direction)
    raise SeaBattleError(f"{quote(text)} is not an order such as 'fire C4', 'sonar D4' or 'move Cruiser up'.")


ARMADA = ArmadaKind()
