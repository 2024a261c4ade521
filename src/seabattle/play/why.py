"""Answers "why did it fire there?" with the map as it stood before one of the other side's moves."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from seabattle.play.kind import WhyThere
from seabattle.play.match import Match
from seabattle.play.names import Foe
from seabattle.play.screens.background import Background
from seabattle.play.screens.wire import Pending
from seabattle.play.seat import Mover
from seabattle.sea.errors import SeaBattleError


class Asked(NamedTuple):
    seat: int
    number: int
    answer: Callable[[], WhyThere]
    """Slow, so call it outside the lock."""
    queue: Hashable


def asked_about(match: Match[Any], seat: int, square: object, foe: Foe) -> Asked:
    """About the latest move that fired at this seat's square, or at any."""
    game, shooter = match.game, 1 - seat
    wanted = None if square is None else game.rules.square(square)
    aims = match.kind.aims(game, shooter)
    numbers = [number for number, each in enumerate(aims) if (wanted in each if wanted else each)]
    if not numbers:
        raise SeaBattleError(f"{foe.opening} has not fired {f'at {wanted}' if wanted else 'yet'}.")
    mover = match.seats[shooter].movers[numbers[-1]]
    answer = partial(match.kind.explain_move, game.copy(), shooter, numbers[-1], mover)
    return Asked(seat, numbers[-1], answer, mover.level.queue if mover.level else "maps")


class Why:
    """The question that is on show, until the next move."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._asked: Asked | None = None

    def toggle(self, asked: Asked, *, about_square: bool) -> None:
        """Asking the same again puts the answer away."""
        again = self._asked and (not about_square or self._asked.number == asked.number)
        self._asked = None if again else asked

    def put_away(self) -> None:
        self._asked = None

    def answer(self, seat: int | None) -> WhyThere | Pending | None:
        asked = self._asked
        if not asked or asked.seat != seat:
            return None
        return self._background.get("why", asked.answer, queue=asked.queue)


def unknown_mover(mover: Mover) -> str:
    """Why a move's own bot cannot be asked."""
    if mover.level_name:
        return f"{mover.level_name.capitalize()} made this move, and that bot is not here now."
    return "It is not known which level made this move."
