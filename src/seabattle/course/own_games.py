"""The student's own games and hunts, for the lessons to study."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from seabattle import SEA_BATTLE, Game, Layout
from seabattle.sea.layout import PLAYER
from seabattle.sea_battle.kind import HuntGame
from seabattle.store import games
from seabattle.store.database import PATIENTLY, StoreError

_FEWEST_SHOTS = 10


def own_games(most: int) -> list[Game]:
    """The latest finished games and hunts on the usual board, with enough shots to judge."""
    return list(islice((game for game in _finished() if game.moves_made(PLAYER) >= _FEWEST_SHOTS), most))


def own_fleets(most: int) -> list[Layout]:
    """Where the student hid in the latest games. A hunter has no fleet."""
    return list(
        islice((game.layouts[PLAYER] for game in _finished() if not isinstance(game, HuntGame)), most)
    )


def _finished() -> Iterator[Game]:
    for past in games.find(wait=PATIENTLY).games:
        if past.result != "unfinished":
            with suppress(StoreError):  # One damaged game should not stop a lesson.
                if isinstance(game := past.game, Game) and game.rules.layout_key == SEA_BATTLE.layout_key:
                    yield game
