"""The chance of winning, as a page is sent it."""

from collections.abc import Sequence

from seabattle.play.replay import SwingNote, WinChart
from seabattle.play.screens.background import Background
from seabattle.play.screens.wire import Pending
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle.evaluation.winning import Race, Swing, Winning, chance_in
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.page.wire import WinChance
from seabattle.sea_battle.view import ShotResult

_SECONDS_TO_DRAW_A_SHOT = 0.04


def win_bar(game: Game, seat: int, background: Background) -> WinChance | Pending | None:
    """It has a queue of its own, so that no map waits for it, and it lets the page draw the shot first."""
    race = Race((game.view(0), game.view(1)), game.turn)
    chance = background.get(
        f"win chance {seat}", chance_in, race, seat, queue="win chance", delay=_SECONDS_TO_DRAW_A_SHOT
    )
    return WinChance(round(chance, 3)) if isinstance(chance, float) else chance


def win_chart(winning: Winning, names: Sequence[str], background: Background) -> WinChart | Pending | None:
    """One position at a time, so that a Python with no threads can answer clicks in between."""
    slot, done = f"winning {winning.seat}", len(winning._known)
    if done < len(winning.steps):
        chance = background.get(slot, winning.chance_at, done, queue="review")
        return None if chance is None else Pending()
    return background.get(slot, _chart, winning, names, queue="review")


def _chart(winning: Winning, names: Sequence[str]) -> WinChart:
    notes = [
        SwingNote(swing.step, swing.end, _title(swing), _story(swing, names)) for swing in winning.swings
    ]
    return WinChart(winning.steps, winning.chances.round(3).tolist(), notes)


def _title(swing: Swing) -> str:
    cause = "luck" if swing.cause == "luck" else "a choice"
    when = f"Shots {swing.step + 1} to {swing.end}" if len(swing.shots) > 1 else f"Shot {swing.end}"
    return f"{when}: {swing.before:.0%} to {swing.after:.0%}, {cause}"


def _story(swing: Swing, names: Sequence[str]) -> str:
    first, hits = swing.shots[0], sum(shot.result != ShotResult.MISS for shot in swing.shots)
    if swing.wasted:
        return f"{names[first.seat]} wasted {counted(len(swing.shots), 'shot')} where no ship could be."
    if len(swing.shots) > 1:
        deed = f"made {counted(hits, 'hit')} with a salvo at {listed(shot.square for shot in swing.shots)}"
    else:
        result = f"sank the {first.ship.name}" if first.ship else "hit" if hits else "missed"
        deed = f"{result} at {first.square}"
    aiming = f" Aiming there had already made it {swing.chosen:.0%}." if swing.cause == "choice" else ""
    return f"{names[first.seat]} {deed}.{aiming}"
