"""Aiming a salvo on the page. The aims wait in the seat's plan, where they are secret and can be undone."""

from functools import reduce

from seabattle.play.match import Match
from seabattle.play.seat import Mover
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.squares import Square
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.view import View


def planned(match: Match[Game], seat: int) -> tuple[Square, ...]:
    """Python may have added aims of its own since, and those come first."""
    game, view = match.game, match.game.view(seat)
    aims = [square for square in match.seats[seat].plan or () if not view.fired_at(square)]
    return tuple(aims[: game.salvo_size - len(view.aimed)]) if seat in game.waiting_for else ()


def planned_view(match: Match[Game], seat: int) -> View:
    """What this seat knows, with the squares that it has aimed at so far."""
    return reduce(View.aiming_at, planned(match, seat), match.game.view(seat))


def toggle_aim(match: Match[Game], seat: int, square: str) -> None:
    aims_left, plan, aim = _aims_left(match, seat), planned(match, seat), match.game.rules.square(square)
    if aim in plan:
        match.plan(seat, tuple(other for other in plan if other != aim))
        return
    match.game.view(seat).check(aim)
    if not aims_left:
        shots = counted(match.game.salvo_size, "shot")
        raise SeaBattleError(f"You have only {shots}. Press Fire salvo, or tap an aim to take it back.")
    match.plan(seat, (*plan, aim))


def fire(match: Match[Game], seat: int, mover: Mover) -> None:
    if aims_left := _aims_left(match, seat):
        raise SeaBattleError(f"Aim at {counted(aims_left, 'more square')} of Enemy waters first.")
    for square in planned(match, seat):
        match.play(seat, square, mover)


def _aims_left(match: Match[Game], seat: int) -> int:
    match.require_battle()
    if seat not in match.waiting_for:
        raise SeaBattleError("It is not your turn yet.")
    return match.game.salvo_size - len(planned_view(match, seat).aimed)
