"""The status line and the ending of a game of Sea Battle, in words."""

from itertools import groupby

from seabattle.play.names import Foe
from seabattle.play.wire import Ending
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.view import Shot, View

_MOST_SHOTS_LISTED = 3


def status(game: Game, seat: int, foe: Foe, ending: Ending | None, *, explain: bool) -> str:
    """Your latest shot, the answer to it so far, and what happens next."""
    if ending and game.resigned is not None:
        return f"{ending.reason} The enemy fleet is revealed."
    view = game.view(seat)
    turns = [list(shots) for _, shots in groupby(game.moves, key=lambda shot: shot.seat)]
    answer = turns[-1] if turns and turns[-1][0].seat != seat else []
    sentences = [_own_shot(view, explain)] if view.history else []
    if answer:
        sentences.append(_answer(answer, foe))
    if game.over:
        sentences.append("You win!" if game.winner == seat else "You lose.")
    elif game.turn != seat:
        sentences.append(f"{foe.opening} is aiming…")
    elif not view.history:
        sentences.append("Your turn: fire at a square of Enemy waters.")
    else:
        sentences.append("Your turn." if answer else "Fire again.")
    return " ".join(sentences)


def ending_reason(game: Game, seat: int, foe: Foe) -> str:
    if game.winner == seat:
        return f"You sank the whole enemy fleet in {counted(game.moves_made(seat), 'shot')}."
    return f"{foe.opening} sank your fleet in {counted(game.moves_made(1 - seat), 'shot')}."


def _own_shot(view: View, explain: bool) -> str:
    shot = view.history[-1]
    if shot.ship:
        return f"{shot.square}: you sank the {shot.ship.name}!"
    if shot.result == "hit":
        return f"{shot.square}: hit!"
    reason = explain and proven_water(View(view.rules, view.history[:-1])).get(shot.square)
    return f"A wasted miss: {reason}." if reason else f"{shot.square}: miss."


def _answer(shots: list[Shot], foe: Foe) -> str:
    if len(shots) <= _MOST_SHOTS_LISTED:
        told = (
            f"sank your {s.ship.name} at {s.square}" if s.ship else f"{_verb(s)} {s.square}" for s in shots
        )
        return f"{foe.opening} {listed(told)}."
    sunk = [shot.ship.name for shot in shots if shot.ship]
    hits = counted(sum(shot.result != "miss" for shot in shots), "time")
    losses = f", sinking your {listed(sunk)}" if sunk else ""
    return f"{foe.opening} hit {hits}{losses}, and last {_verb(shots[-1])} {shots[-1].square}."


def _verb(shot: Shot) -> str:
    return "missed at" if shot.result == "miss" else "hit"
