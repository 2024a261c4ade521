"""Sea Battle's entry in the registry."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, Literal

import msgspec

from seabattle.play.kind import GameKind, play_each_move
from seabattle.play.levels import Level
from seabattle.sea.errors import one_of
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle import bots
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.evaluation.winning import Winning
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import RUSSIAN, Rules, constructor_arguments
from seabattle.sea_battle.view import View

KIND_ID = "sea battle"
HEATMAPS = ("hard", "exact", "difference", "information")
Variant = Literal["salvo", "named", "silent"]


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


class SeaBattleKind(GameKind[Game]):
    id, title = KIND_ID, "Sea Battle"
    game_type: ClassVar[type] = Game
    standard_rules, record_type = Rules(), _SavedShots
    move_noun, computer = "shot", "the computer"
    paces, heatmaps = ("normal", "instant", "step"), HEATMAPS

    explain = staticmethod(explain)

    def remembered_rules(self, choices: Mapping[str, Any]) -> Rules:
        return Rules(fire_again=choices.get("fire_again", True))

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second, starter=starter)

    def starter(self, game: Game) -> int:
        return game.starter

    def awards_points(self, rules: Rules) -> bool:
        return super().awards_points(rules) and not variants_of(rules)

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


FLEETS = {"standard": Rules(), "touching": Rules(touching=True), "russian": RUSSIAN}


def fleet_of(rules: Rules) -> str | None:
    """None for a board or fleet of the notebook's own, which the page does not offer to change."""
    return next((name for name, preset in FLEETS.items() if preset.layout_key == rules.layout_key), None)


def with_fleet(rules: Rules, name: str) -> Rules:
    preset = FLEETS[one_of(name, "The rules", FLEETS)]
    if preset.layout_key == rules.layout_key:
        return rules
    return replace(rules, rows=preset.rows, cols=preset.cols, fleet=preset.fleet, touching=preset.touching)


def with_variant(rules: Rules, variant: Variant, on: bool) -> Rules:
    """Silent sinkings combine with neither of the others, so the latest choice wins."""
    chosen = set(variants_of(rules)) - {variant}
    if on:
        chosen = {variant} if "silent" in (variant, *chosen) else chosen | {variant}
    announce = "hits" if "named" in chosen else "nothing" if "silent" in chosen else "sinkings"
    return replace(rules, salvo="salvo" in chosen, announce=announce)


def variants_of(rules: Rules) -> list[Variant]:
    on: dict[Variant, bool] = {
        "salvo": rules.salvo,
        "named": rules.names_hits,
        "silent": rules.hides_sinkings,
    }
    return [variant for variant in on if on[variant]]


@lru_cache(maxsize=16)
def expert_level(name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level:
    """An Expert that knows just these fleets. One memory gives one level, so its maps are reused."""
    expert = Expert()
    for fleet in memory:
        expert.learn(fleet)
    return Level(name, expert, built_in=True, memory=memory)


SEA_BATTLE = SeaBattleKind()
