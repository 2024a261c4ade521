"""The registry of games. Each has a folder here that puts its engine on a page and into a saved game."""

from typing import Any

from seabattle.games.armada.kind import ARMADA
from seabattle.games.sea_battle.kind import SEA_BATTLE
from seabattle.play.kind import GameKind
from seabattle.sea.errors import SeaBattleError, quote

KINDS: dict[str, GameKind[Any]] = {kind.id: kind for kind in (SEA_BATTLE, ARMADA)}


def kind_of_game(game: object) -> GameKind[Any]:
    for kind in KINDS.values():
        if isinstance(game, kind.game_type):
            return kind
    raise SeaBattleError(f"game must be a Game of either kind, such as widget.game, not {quote(game)}.")


def kind_of_rules(rules: object) -> GameKind[Any]:
    for kind in KINDS.values():
        if isinstance(rules, type(kind.standard_rules)):
            return kind
    raise SeaBattleError(f"rules must be sb.Rules() or armada.RULES, not {quote(rules)}.")
