"""Sea Battle's entry in the registry."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import msgspec

from seabattle.play.levels import Level
from seabattle.play.playable import PlayableKind
from seabattle.play.records import play_each_move
from seabattle.play.replay import ReplayScreen
from seabattle.play.screens.scheduler import Scheduler
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle import bots
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.evaluation.winning import Winning
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page import commands, news, scene, why
from seabattle.sea_battle.page.analyser import AnalyserScreen
from seabattle.sea_battle.page.heat import HEATMAPS, expert_level
from seabattle.sea_battle.page.inspector import ShotInspector, ShownPosition, positions_in
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.sea_battle.page.variants import variants_of
from seabattle.sea_battle.page.wire import KIND_ID
from seabattle.sea_battle.rules import Rules, constructor_arguments
from seabattle.sea_battle.view import View


class _SavedRules(msgspec.Struct, forbid_unknown_fields=True):
    """A rule that is absent takes its default, so a new rule needs no new format."""

    rows: int | msgspec.UnsetType = msgspec.UNSET
    cols: int | msgspec.UnsetType = msgspec.UNSET
    fleet: Any = msgspec.UNSET
    touching: bool | msgspec.UnsetType = msgspec.UNSET
    fire_again: bool | msgspec.UnsetType = msgspec.UNSET
    salvo: bool | msgspec.UnsetType = msgspec.UNSET
    announce: str | msgspec.UnsetType = msgspec.UNSET


class _SavedShots(msgspec.Struct):
    rules: _SavedRules
    starter: int
    moves: list[Any]


class SeaBattleKind(PlayableKind[Game]):
    id, title = KIND_ID, "Sea Battle"
    game_type: ClassVar[type] = Game
    replay_screen: type[ReplayScreen[Game]] = SeaBattleReplay
    standard_rules, record_type = Rules(), _SavedShots
    analyser = AnalyserScreen
    move_noun, computer = "shot", "the computer"
    paces, heatmaps = ("normal", "instant", "step"), HEATMAPS

    add_commands = staticmethod(commands.add_commands)
    public_sea = staticmethod(scene.public_sea)
    scene = staticmethod(scene.scene)
    ending_reason = staticmethod(news.ending_reason)
    explain = staticmethod(explain)
    explain_move = staticmethod(why.explain_move)

    def remembered_rules(self, choices: Mapping[str, Any]) -> Rules:
        return Rules(fire_again=choices.get("fire_again", True))

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second, starter=starter)

    def starter(self, game: Game) -> int:
        return game.starter

    def pays(self, rules: Rules) -> bool:
        return super().pays(rules) and not variants_of(rules)

    def bots(self) -> dict[str, Callable[..., Any]]:
        return {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard, "expert": Expert()}

    def with_present_memory(self, level: Level, rules: Rules) -> Level:
        if type(level.bot) is not Expert:
            return level
        return expert_level(level.name, rules, level.bot.fleets_seen(rules))

    def restored_level(self, name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level | None:
        return expert_level(name, rules, memory) if name == "expert" else self.levels().get(name)

    def write_record(self, game: Game) -> _SavedShots:
        rules = _SavedRules(**constructor_arguments(game.rules))
        rules.fleet = list(map(list, rules.fleet))
        squares = [*(shot.square for shot in game.moves), *game.view(game.turn).aimed]
        return _SavedShots(rules, game.starter, list(map(str, squares)))

    def read_record(self, record: _SavedShots, first: Any, second: Any) -> Game:
        game = self.new_game(Rules(**msgspec.to_builtins(record.rules)), first, second, record.starter)
        play_each_move(record.moves, lambda square: game.play(game.turn, square), self.move_noun)
        return game

    def write_plan(self, plan: Sequence[Square]) -> list[str]:
        return list(map(str, plan))

    def read_plan(self, written: list[str], view: View) -> tuple[Square, ...]:
        return tuple(map(view.check, written))

    def review(self, game: Game, seat: int) -> ShotReview:
        return review_of(game.view(seat), Winning.of(game, seat))

    def aims(self, game: Game, seat: int) -> list[list[Square]]:
        return [[shot.square] for shot in game.view(seat).history]

    def inspect_view(self, levels: Sequence[Level], view: View, scheduler: Scheduler) -> ShotInspector:
        return ShotInspector(levels, [ShownPosition(view)], scheduler)

    def inspect_game(
        self, levels: Sequence[Level], game: Game, seat: int, scheduler: Scheduler
    ) -> ShotInspector:
        return ShotInspector(levels, positions_in(game, seat), scheduler)


SEA_BATTLE = SeaBattleKind()
