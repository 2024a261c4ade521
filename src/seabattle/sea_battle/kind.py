"""Sea Battle's entry in the registry."""

from collections.abc import Callable, Sequence
from typing import Any

from seabattle.play.kind import GameKind
from seabattle.play.levels import Level
from seabattle.play.record_fields import field, play_each_move
from seabattle.play.screens.scheduler import Scheduler
from seabattle.sea.duel import OPPONENT
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import levels
from seabattle.sea_battle.bots.expert import Expert
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.explaining import any_bot
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import commands, news, scene, why
from seabattle.sea_battle.page.heat import HEATMAPS, expert_level
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.sea_battle.rules import Rules

_RULE_TYPES = {"rows": int, "cols": int, "fleet": list, "touching": bool, "fire_again": bool}


class SeaBattleKind(GameKind[Game]):
    id, title = "sea battle", "Sea Battle"
    game_type, standard_rules = Game, Rules()
    move_noun, computer = "shot", "the computer"
    paces, heatmaps = ("normal", "instant", "step"), HEATMAPS

    add_commands = staticmethod(commands.add_commands)
    scene = staticmethod(scene.scene)
    ending_reason = staticmethod(news.ending_reason)
    explain = staticmethod(any_bot.explain)
    explain_move = staticmethod(why.explain_move)

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second, starter=starter)

    def starter(self, game: Game) -> int:
        return game.starter

    def bots(self) -> dict[str, Callable[..., Any]]:
        return {"easy": levels.easy, "medium": levels.medium, "hard": levels.hard, "expert": Expert()}

    def as_it_stands(self, level: Level, rules: Rules) -> Level:
        if type(level.bot) is not Expert:
            return level
        return expert_level(level.name, rules, level.bot.fleets_seen(rules))

    def restored_level(self, name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level | None:
        return expert_level(name, rules, memory) if name == "expert" else self.levels().get(name)

    def write_move(self, move: Square) -> str:
        return str(move)

    def read_move(self, written: object) -> object:
        return written

    def write_record(self, game: Game) -> dict[str, object]:
        return {
            "rules": {name: getattr(game.rules, name) for name in _RULE_TYPES},
            "starter": game.starter,
            "moves": [self.write_move(shot.square) for shot in game.moves],
        }

    def read_record(self, record: dict[str, Any], layouts: list[Any]) -> Game:
        given = field(record, "rules", dict)
        options: dict[str, Any] = {name: field(given, name, kind) for name, kind in _RULE_TYPES.items()}
        game = Game(Rules(**options), layouts[0], layouts[1], starter=field(record, "starter", int))
        play_each_move(record, game.fire, self.move_noun)
        return game

    def review(self, game: Game, seat: int) -> ShotReview:
        return review_of(game.view(seat))

    def computer_aims(self, game: Game) -> list[list[Square]]:
        return [[shot.square] for shot in game.view(OPPONENT).history]

    def replay(
        self,
        game: Game,
        seat: int,
        names: Sequence[str],
        levels: Sequence[Level | None],
        scheduler: Scheduler,
    ) -> SeaBattleReplay:
        return SeaBattleReplay(self, game, seat, names, levels, scheduler)


SEA_BATTLE = SeaBattleKind()
