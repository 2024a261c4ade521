"""A match as JSON. The game and the names have columns of their own, and this is all the rest."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import msgspec

from seabattle.play.kind import G, GameKind
from seabattle.play.match import By, Clock, Help, Match, Mover, Scoring, Seat
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import SEATS, Layout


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


def write_match(match: Match[Any], now: float) -> str:
    first, second = (
        _StoredSeat(
            seat.level,
            seat.help,
            _runs(seat.movers),
            seat.plan and match.kind.write_plan(seat.plan),
            tuple(map(str, sorted(seat.pencilled))),
        )
        for seat in match.seats
    )
    seconds_left = match.clock.left(now) if match.clock else None
    stored = _StoredMatch((first, second), match.help_allowed, match.scoring, seconds_left)
    return msgspec.json.encode(stored).decode()


def read_match(text: str, kind: GameKind[G], game: G, names: Sequence[str], **fields: Any) -> Match[G]:
    """`fields` are those of the match that have columns."""
    stored = _decoded(text)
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


def read_scoring(text: str) -> Scoring:
    return _decoded(text).scoring


def _decoded(text: str) -> _StoredMatch:
    try:
        return msgspec.json.decode(text, type=_StoredMatch)
    except msgspec.DecodeError as error:
        raise SeaBattleError(f"It is damaged: {error}.") from None


def _runs(movers: Sequence[Mover]) -> tuple[_MoverRun, ...]:
    return tuple(
        _MoverRun(
            mover.by,
            len(list(run)),
            mover.level_name,
            tuple(map(str, mover.level.memory)) if mover.level else (),
        )
        for mover, run in groupby(movers)
    )


def _movers(runs: Sequence[_MoverRun], kind: GameKind[Any], rules: Any) -> tuple[Mover, ...]:
    movers: list[Mover] = []
    for run in runs:
        memory = tuple(Layout.parse(fleet, rules) for fleet in run.memory)
        level = kind.restored_level(run.level, rules, memory) if run.level else None
        movers += [Mover(run.by, run.level, level)] * run.moves
    return tuple(movers)
