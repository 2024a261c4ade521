"""The student's own games, for the lessons to study."""

from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import SEA_BATTLE
from seabattle.store.games import past_games

_FEWEST_SHOTS = 10


def own_games(most: int) -> list[Game]:
    """The latest finished games on the usual board, with enough of the player's shots to judge."""
    games: list[Game] = []
    for past in past_games():
        if len(games) < most and past.result != "unfinished":
            game = past.game
            if (
                isinstance(game, Game)
                and game.rules.sea == SEA_BATTLE.sea
                and game.moves_made(0) >= _FEWEST_SHOTS
            ):
                games.append(game)
    return games
