"""All that the arena needs to know about each game."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from seabattle import armada
from seabattle.arena.edge_cases import armada_positions, sea_battle_positions
from seabattle.games import kind_of_rules
from seabattle.sea.duel import Duel
from seabattle.sea.pictures.chart import Chart
from seabattle.sea_battle.game import Game


class Specifics(NamedTuple):
    new_game: Callable[..., Duel[Any]]
    has_runs: bool
    """Whether a bot can sink a fleet with nobody firing back."""
    needs_battles: Callable[[Any], bool]
    """Whether, under these rules, one side's shots change what the other may do."""
    games_a_layout: int
    """How many of a tournament's `games` each layout counts as."""
    move_noun: str
    moves_made: Callable[[Any], int]
    hits_made: Callable[[Any], int]
    awkward_positions: Callable[[Any], Iterable[tuple[str, Any]]]
    own_charts: Callable[[Any], list[Chart]]
    """What a view shows besides the enemy's sea."""


_BY_GAME = {
    "sea battle": Specifics(
        new_game=Game,
        has_runs=True,
        needs_battles=lambda rules: rules.salvo,
        games_a_layout=1,
        move_noun="shot",
        moves_made=lambda view: len(view.history),
        hits_made=lambda view: len(view.history) - len(view.misses),
        awkward_positions=sea_battle_positions,
        own_charts=lambda view: [],
    ),
    "armada": Specifics(
        new_game=armada.Game,
        has_runs=False,
        needs_battles=lambda rules: True,
        games_a_layout=2,
        move_noun="round",
        moves_made=lambda view: len(view.reports),
        hits_made=lambda view: view.damage_dealt,
        awkward_positions=lambda rules: armada_positions(),
        own_charts=lambda view: [view._fleet_chart("Its own fleet")],
    ),
}


def specifics_of(rules: object) -> Specifics:
    """Anything but the rules of a game is refused."""
    return _BY_GAME[kind_of_rules(rules).id]
