"""Pencil marks: the squares that a player has marked as water. They are private, and cost nothing."""

from seabattle.play.match import Match
from seabattle.play.screens.wire import Command, Needs
from seabattle.sea_battle.game import Game


class Pencil(Command, tag="pencil"):
    """Mark these squares, or rub their marks out. It says what it wants, so it needs no tick."""

    guest_may, needs = True, Needs.NAME
    squares: list[str]
    value: bool


def mark(match: Match[Game], seat: int, command: Pencil) -> None:
    """A drag may cross squares that have been fired at. Those stay as they are."""
    view, marked = match.game.view(seat), match.seats[seat].pencilled
    squares = {square for square in map(view.rules.square, command.squares) if not view.fired_at(square)}
    match.pencil(seat, marked | squares if command.value else marked - squares)
