"""A match as JSON. The game and the names have columns of their own, and this is all the rest."""

from typing import Any

import msgspec

from seabattle.play.clock import Clock
from seabattle.play.kind import GameKind
from seabattle.play.match import By, G, Match, Mover
from seabattle.play.preferences import Help
from seabattle.play.scoring import Scoring
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout


class _Run(msgspec.Struct, omit_defaults=True):
    """Moves in a row by one mover."""

    by: By
    moves: int = 1
    level: str = ""
    memory: tuple[str, ...] = ()


class _Stored(msgspec.Struct):
    level: str
    against_friend: bool
    help_allowed: bool
    scoring: Scoring
    help: tuple[Help, Help] = (Help(), Help())
    movers: tuple[tuple[_Run, ...], tuple[_Run, ...]] = ((), ())
    plans: tuple[Any, Any] = (None, None)
    seconds_left: float | None = None


def write_match(match: Match[G], kind: GameKind[G], now: float) -> str:
    first, second = (kind.write_move(plan) if plan else None for plan in match.plans)
    stored = _Stored(
        match.level,
        match.against_friend,
        match.help_allowed,
        match.scoring,
        (match.help[0], match.help[1]),
        (_runs(match.movers[0]), _runs(match.movers[1])),
        (first, second),
        match.clock.left(now) if match.clock else None,
    )
    return msgspec.json.encode(stored).decode()


def read_match(text: str, kind: GameKind[G], game: G, names: tuple[str, str]) -> Match[G]:
    try:
        stored = msgspec.json.decode(text, type=_Stored)
    except msgspec.DecodeError as error:
        raise SeaBattleError(f"It is damaged: {error}.") from None
    match = Match(
        game,
        [names[0], names[1] if stored.against_friend else ""],
        stored.level,
        list(stored.help),
        against_friend=stored.against_friend,
        help_allowed=stored.help_allowed,
        started=True,
        movers=[_movers(runs, kind, game.rules) for runs in stored.movers],
        scoring=stored.scoring,
    )
    for seat in SEATS:
        if stored.plans[seat] is not None:
            match.plans[seat] = kind.read_move(stored.plans[seat])
            game.view(seat).check(match.plans[seat])
    if stored.against_friend and kind.seconds_a_move:
        match.clock = Clock(kind.seconds_a_move if stored.seconds_left is None else stored.seconds_left)
    match.account_for_moves(By.UNKNOWN)
    return match


def _runs(movers: list[Mover]) -> tuple[_Run, ...]:
    runs: list[_Run] = []
    for number, mover in enumerate(movers):
        if number and mover == movers[number - 1]:
            runs[-1].moves += 1
        else:
            memory = mover.level.memory if mover.level else ()
            runs.append(_Run(mover.by, level=mover.level_name, memory=tuple(map(str, memory))))
    return tuple(runs)


def _movers(runs: tuple[_Run, ...], kind: GameKind[Any], rules: Any) -> list[Mover]:
    movers: list[Mover] = []
    for run in runs:
        memory = tuple(Layout.parse(fleet, rules) for fleet in run.memory)
        movers += [Mover(run.by, run.level, kind.restored_level(run.level, rules, memory))] * run.moves
    return movers
