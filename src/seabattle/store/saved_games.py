"""A game as a small JSON record: its rules, its layouts and its moves. Reading one replays it."""

import json
from typing import Annotated, Any, TypeVar

import msgspec

from seabattle.games import KINDS, kind_of_game
from seabattle.sea.errors import SeaBattleError, one_of, quote
from seabattle.sea.files import PathLike, checked_path, read_text, write_text
from seabattle.sea.layout import Duel

FORMAT, VERSION = "seabattle game", 1
LONGEST_RECORD = 200_000

AnyGame = Duel[Any]
S = TypeVar("S", bound=msgspec.Struct)


class _Heading(msgspec.Struct):
    """Read first, since a newer version may have other keys."""

    format: Any = None
    version: int = VERSION


class _Record(msgspec.Struct):
    """The keys that every kind of game has."""

    version: Annotated[int, msgspec.Meta(ge=1)]
    game: str
    layouts: tuple[Any, Any]
    over: bool
    rules: Any = None
    resigned: int | None = None
    winner: int | None = None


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
    return json.dumps(heading | msgspec.to_builtins(kind.write_record(game)) | ending)


def from_json(text: str) -> AnyGame:
    heading = _decoded(text, _Heading)
    if heading.format != FORMAT:
        has = "it has no 'format'" if heading.format is None else f"its 'format' is {quote(heading.format)}"
        raise SeaBattleError(f"It is not a saved game: {has}. Write one with sb.save.")
    if heading.version > VERSION:
        raise SeaBattleError(
            f"It is version {heading.version}, from a newer release. Upgrade seabattle to open it."
        )
    record = _decoded(text, _Record)
    kind = KINDS[one_of(record.game, "Its game", KINDS)]
    game: AnyGame = kind.read_record(_decoded(text, kind.record_type), *record.layouts)
    if record.resigned is not None:
        game.resign(record.resigned)
    if (record.over, record.winner) != (game.over, game.winner):
        raise SeaBattleError("It is damaged: its moves do not lead to the result that it states.")
    return game


def rules_as_written(text: str) -> str:
    """Games with the same text have the same rules. This replays nothing."""
    return str(_decoded(text, _Record).rules)


def _decoded(text: str, struct: type[S]) -> S:
    try:
        return msgspec.json.decode(text, type=struct)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SeaBattleError(f"It is damaged, or is not a saved game: {error}.") from None
