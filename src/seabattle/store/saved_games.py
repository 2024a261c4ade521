"""A game as a small JSON record: its rules, its layouts and its moves. Reading one replays it."""

import json
from typing import Any

from seabattle.games import KINDS, kind_of_game
from seabattle.play.record_fields import field, pair
from seabattle.sea.duel import Duel
from seabattle.sea.errors import SeaBattleError, is_whole, one_of, quote
from seabattle.sea.files import PathLike, checked_path, read_text, write_text

FORMAT, VERSION = "seabattle game", 1
LONGEST_RECORD = 200_000

AnyGame = Duel[Any]


def save(game: AnyGame, path: PathLike) -> None:
    """Write a game, finished or not. The file holds both fleets. A failure leaves any old file whole.

    >>> import tempfile
    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sb.save(game, f"{folder}/game.json")
    """
    text = to_json(game)
    try:
        write_text(checked_path(path), text + "\n")
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be written: {error.strerror}.") from error


def load(path: PathLike) -> AnyGame:
    """The game that `save` wrote, of either kind. Its moves are replayed, and a damaged file is refused.

    >>> import tempfile
    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sb.save(game, f"{folder}/game.json")
    ...     sb.load(f"{folder}/game.json")
    <Game after 0 shots, seat 0 to fire>
    """
    text = read_text(path, LONGEST_RECORD)
    try:
        return from_json(text)
    except SeaBattleError as fault:
        raise SeaBattleError(f"{quote(str(path))} cannot be loaded. {fault}") from None


def to_json(game: AnyGame) -> str:
    kind = kind_of_game(game)
    heading = {"format": FORMAT, "version": VERSION, "layouts": list(map(str, game.layouts)), "game": kind.id}
    ending = {"resigned": game.resigned, "over": game.over, "winner": game.winner}
    return json.dumps(heading | kind.write_record(game) | ending)


def from_json(text: str) -> AnyGame:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SeaBattleError(f"It is damaged, or is not JSON: {error}.") from None
    if not isinstance(record, dict) or "format" not in record:
        raise SeaBattleError("It is not a saved game: it has no 'format'. Write one with sb.save.")
    if record["format"] != FORMAT:
        raise SeaBattleError(
            f"It is not a saved game: its 'format' is {quote(record['format'])}, not {FORMAT!r}."
        )
    if not is_whole(version := record.get("version")) or version < 1:
        raise SeaBattleError(f"It is damaged: its version is {quote(version)}.")
    if version > VERSION:
        raise SeaBattleError(f"It is version {version}, from a newer release. Upgrade seabattle to open it.")
    layouts = pair(field(record, "layouts", list), "layouts")
    game: AnyGame = KINDS[one_of(record.get("game"), "Its game", KINDS)].read_record(record, layouts)
    if record.get("resigned") is not None:
        game.resign(record["resigned"])
    if (field(record, "over", bool), record.get("winner")) != (game.over, game.winner):
        raise SeaBattleError("It is damaged: its moves do not lead to the result that it states.")
    return game
