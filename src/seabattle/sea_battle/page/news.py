"""The status line and the ending of a game of Sea Battle, in words."""

from collections.abc import Sequence
from itertools import groupby

from seabattle.play.names import Foe
from seabattle.play.wire import Ending
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.view import Shot, ShotResult, View, latest_shots

_MOST_SHOTS_LISTED, _MOST_SALVO_HITS_LISTED = 3, 2


def status(game: Game, seat: int, foe: Foe, ending: Ending | None, *, explain: bool, aims: int = 0) -> str:
    """Your latest shot, the answer to it so far, and what happens next. `aims` are those of your salvo."""
    if ending and game.resigned is not None:
        return f"{ending.reason} The enemy fleet is revealed."
    view, salvo = game.view(seat), game.rules.salvo
    turns = [list(shots) for _, shots in groupby(game.moves, key=lambda shot: shot.seat)]
    answer = turns[-1] if turns and turns[-1][0].seat != seat else []
    sentences = []
    if view.history:
        sentences.append(f"You {_salvo(latest_shots(view), 'the')}." if salvo else _own_shot(view, explain))
    if answer:
        sentences.append(f"{foe.opening} {_salvo(answer, 'your') if salvo else _answer(answer)}.")
    if game.over:
        sentences.append("You win!" if game.winner == seat else "You lose.")
    elif game.turn != seat:
        sentences.append(f"{foe.opening} is aiming…")
    elif salvo:
        sentences.append(_aiming(aims, game.salvo_size, first=not view.history))
    elif not view.history:
        sentences.append("Your turn: fire at a square of Enemy waters.")
    else:
        sentences.append("Your turn." if answer else "Fire again.")
    return " ".join(sentences)


def ending_reason(game: Game, seat: int, foe: Foe) -> str:
    if game.winner == seat:
        return f"You sank the whole enemy fleet in {counted(game.moves_made(seat), 'shot')}."
    return f"{foe.opening} sank your fleet in {counted(game.moves_made(1 - seat), 'shot')}."


def _aiming(aims: int, size: int, *, first: bool) -> str:
    if aims == size:
        return "Press Fire salvo, or tap an aim to take it back."
    if aims:
        return f"Aim at {counted(size - aims, 'more square')}."
    return f"Your turn: aim at {counted(size, 'square')}{' of Enemy waters' * first}."


def _own_shot(view: View, explain: bool) -> str:
    shot = view.history[-1]
    if shot.struck:
        return f"{shot.square}: you {'sank' if shot.ship else 'hit'} the {shot.struck}!"
    if shot.result == ShotResult.HIT:
        return f"{shot.square}: hit!"
    reason = explain and proven_water(view.before(len(view.history) - 1)).get(shot.square)
    return f"A wasted miss: {reason}." if reason else f"{shot.square}: miss."


def _answer(shots: Sequence[Shot]) -> str:
    if len(shots) <= _MOST_SHOTS_LISTED:
        return listed(_told(shot, "your") for shot in shots)
    last = f"{'missed at' if shots[-1].result == ShotResult.MISS else 'hit'} {shots[-1].square}"
    return f"hit {counted(len(_hits(shots)), 'time')}{_losses(shots, 'your')}, and last {last}"


def _salvo(shots: Sequence[Shot], whose: str) -> str:
    """The board marks every square of the salvo, so its misses are only counted."""
    hits = _hits(shots)
    if len(shots) == 1:
        return _told(shots[0], whose)
    if not hits:
        return f"missed with {'both' if len(shots) == 2 else f'all {len(shots)}'} shots"
    if len(hits) > _MOST_SALVO_HITS_LISTED:
        return f"hit with {len(hits)} of {len(shots)} shots{_losses(shots, whose)}"
    if not any(shot.ship for shot in hits):
        return f"hit {listed(_told(shot, whose).removeprefix('hit ') for shot in hits)}"
    return listed(_told(shot, whose) for shot in hits)


def _told(shot: Shot, whose: str) -> str:
    if shot.struck:
        return f"{'sank' if shot.ship else 'hit'} {whose} {shot.struck} at {shot.square}"
    return f"{'missed at' if shot.result == ShotResult.MISS else 'hit'} {shot.square}"


def _hits(shots: Sequence[Shot]) -> list[Shot]:
    return [shot for shot in shots if shot.result != ShotResult.MISS]


def _losses(shots: Sequence[Shot], whose: str) -> str:
    sunk = [shot.ship.name for shot in shots if shot.ship]
    return f", sinking {whose} {listed(sunk)}" if sunk else ""
