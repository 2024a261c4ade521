"""Answers "why did it fire there?" with the map as it stood before one of the computer's moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from seabattle.play.match import Mover
from seabattle.play.screens.locking import locked
from seabattle.play.screens.wire import Pending
from seabattle.sea.duel import OPPONENT, PLAYER
from seabattle.sea.errors import SeaBattleError

if TYPE_CHECKING:
    from seabattle.play.session import Session


class Answer(NamedTuple):
    heatmap: Callable[[], Any]
    """For Python."""
    sea: Any
    """The player's sea as it stood, with the map and the shots on it."""
    text: str
    view: Any = None
    """What the computer saw, if the player knows it too."""


class _Asked(NamedTuple):
    tick: int
    number: int
    answer: Callable[[], Answer]
    queue: Hashable


class Why:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._asked: _Asked | None = None

    def heatmap(self, square: object) -> Any:
        """Call this outside the lock."""
        with locked():
            asked = self._about(square)
        return asked.answer().heatmap()

    def ask(self, square: str | None) -> None:
        """Asking the same again puts the answer away."""
        asked, shown = self._about(square), self._on_show
        self._asked = None if shown and (square is None or shown.number == asked.number) else asked

    def answer(self) -> Answer | Pending | None:
        asked = self._on_show
        return self._session.background.get("why", asked.answer, queue=asked.queue) if asked else None

    @property
    def _on_show(self) -> _Asked | None:
        return self._asked if self._asked and self._asked.tick == self._session.tick else None

    def _about(self, square: object) -> _Asked:
        """The latest move that fired at the square, or at all."""
        session, match = self._session, self._session.match
        wanted = None if square is None else match.game.rules.square(square)
        aims = session.kind.computer_aims(match.game)
        numbers = [number for number, each in enumerate(aims) if (wanted in each if wanted else each)]
        if not numbers:
            where = f"at {wanted}" if wanted else "yet"
            raise SeaBattleError(f"{session.opponent.foe(PLAYER).opening} has not fired {where}.")
        mover = match.movers[OPPONENT][numbers[-1]]
        answer = partial(session.kind.explain_move, match.game.copy(), numbers[-1], mover)
        return _Asked(session.tick, numbers[-1], answer, mover.level.queue if mover.level else "maps")


def unknown_mover(mover: Mover) -> str:
    """Why a move's own bot cannot be asked."""
    if mover.level_name:
        return f"{mover.level_name.capitalize()} made this move, and that bot is not here now."
    return "It is not known which level made this move."
