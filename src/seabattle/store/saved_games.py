"""A game as a small JSON record of its rules, layouts and moves, and the rest of a match as another."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Any, TypeVar

import msgspec

from seabattle.games import KINDS, kind_of_game
from seabattle.play.kind import G, GameKind
from seabattle.play.match import By, Clock, Help, Match, Mover, Scoring, Seat
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import SeaBattleError, one_of, quote
from seabattle.sea.files import PathLike, read_text, saving
from seabattle.sea.layout import SEATS, Duel, Layout
from seabattle.sea_battle import Rules
from seabattle.sea_battle.kind import SavedShots

FORMAT, VERSION = "seabattle game", 1
LONGEST_RECORD = 200_000

AnyGame = Duel[Any]
S = TypeVar("S", bound=msgspec.Struct)


class _Heading(msgspec.Struct):
    """Read first, since a newer version may have other keys."""

    format: object = None
    version: int = VERSION


class _Record(msgspec.Struct):
    """The keys that every kind of game has."""

    version: Annotated[int, msgspec.Meta(ge=1)]
    game: str
    layouts: tuple[object, object]
    over: bool
    resigned: int | None = None
    winner: int | None = None


def save(game: AnyGame, path: PathLike) -> None:
    """Write a game, finished or not. The file holds both fleets. A failure leaves any old file whole.

    >>> import tempfile
    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "C2-C3")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sb.save(game, f"{folder}/game.json")
    """
    with saving(path) as draft:
        draft.write_text(to_json(game) + "\n", encoding="utf-8")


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


def _decoded(text: str, struct: type[S]) -> S:
    try:
        return msgspec.json.decode(text, type=struct)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SeaBattleError(f"It is damaged, or is not a saved game: {error}.") from None


class _MoverRun(msgspec.Struct, omit_defaults=True):
    """Moves in a row by one mover."""

    by: By
    moves: int = 1
    level: str = ""
    memory: tuple[str, ...] = ()


class _StoredSeat(msgspec.Struct, omit_defaults=True):
    level: str | None = None
    help: Help = Help()
    movers: tuple[_MoverRun, ...] = ()
    plan: list[str] | None = None
    pencilled: tuple[str, ...] = ()


class _StoredMatch(msgspec.Struct):
    seats: tuple[_StoredSeat, _StoredSeat]
    help_allowed: bool
    scoring: Scoring
    seconds_left: float | None = None


def write_match(match: Match[G], now: float) -> str:
    """The game and the names have columns of their own, and this is all the rest."""
    first, second = (_stored_seat(seat, match.kind) for seat in match.seats)
    seconds_left = match.clock.left(now) if match.clock else None
    stored = _StoredMatch((first, second), match.help_allowed, match.scoring, seconds_left)
    return msgspec.json.encode(stored).decode()


def _stored_seat(seat: Seat, kind: GameKind[G]) -> _StoredSeat:
    runs = []
    for mover, run in groupby(seat.movers):
        memory = tuple(map(str, mover.level.memory)) if mover.level else ()
        runs.append(_MoverRun(mover.by, len(list(run)), mover.level_name, memory))
    plan, pencilled = seat.plan and kind.write_plan(seat.plan), tuple(map(str, sorted(seat.pencilled)))
    return _StoredSeat(seat.level, seat.help, tuple(runs), plan, pencilled)


def read_match(text: str, kind: GameKind[G], game: G, names: Sequence[str], **fields: Any) -> Match[G]:
    """`fields` are those of the match that have columns."""
    stored = _decoded(text, _StoredMatch)
    seats = tuple(
        Seat(
            name="" if seat.level else names[number],
            level=seat.level,
            help=seat.help,
            movers=_movers(seat.movers, kind, game.rules),
            plan=kind.read_plan(seat.plan, game.view(number)) if seat.plan else None,
            pencilled=frozenset(map(game.rules.square, seat.pencilled)),
        )
        for number, seat in zip(SEATS, stored.seats, strict=True)
    )
    clock = None if stored.seconds_left is None else Clock(stored.seconds_left)
    return Match(kind, game, seats, stored.help_allowed, clock=clock, scoring=stored.scoring, **fields)


def outline(match: str, record: str) -> tuple[Scoring, Rules]:
    """The scoring and the rules of a hunt. This replays nothing."""
    rules = Rules(**msgspec.to_builtins(_decoded(record, SavedShots).rules))
    return _decoded(match, _StoredMatch).scoring, rules


def _movers(runs: Sequence[_MoverRun], kind: GameKind[G], rules: BoardRules) -> tuple[Mover, ...]:
    movers: list[Mover] = []
    for run in runs:
        memory = tuple(Layout.parse(fleet, rules) for fleet in run.memory)
        level = kind.restored_level(run.level, rules, memory) if run.level else None
        movers += [Mover(run.by, run.level, level)] * run.moves
    return tuple(movers)
