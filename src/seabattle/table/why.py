"""Answers "why did it fire there?" with the map as it stood before one of the computer's moves."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar

from seabattle.sea.errors import SeaBattleError
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices
from seabattle.table.host import Command, Json
from seabattle.table.table import Table

T = TypeVar("T", bound=Table[Any, Any])


class Answer(NamedTuple):
    heatmap: Any
    heat: Json
    text: str
    array: str = ".chances"
    """Where in `heatmap` the numbers on show are."""


class Why(ABC, Generic[T]):
    def __init__(self, table: T) -> None:
        self.table = table
        self._shown: tuple[int, Json] | None = None
        table.settings["why"] = self._ask
        table.private.append(self._scene)

    @abstractmethod
    def _aims(self) -> dict[int, list[Square]]:
        """The computer's shots, by the number of the move."""

    @abstractmethod
    def _answer(self, move: int) -> Answer: ...

    def heatmap(self, square: object) -> Any:
        return self._answer(self._move(square)).heatmap

    def _move(self, square: object) -> int:
        """The latest move that fired at the square, or at all."""
        wanted = None if square is None else self.table.rules.square(square)
        moves = [move for move, aims in self._aims().items() if (wanted in aims if wanted else aims)]
        if not moves:
            raise SeaBattleError(
                f"{self.table.foe(0).opening} has not fired {f'at {wanted}' if wanted else 'yet'}."
            )
        return moves[-1]

    def _ask(self, seat: int, command: Command) -> None:
        """Asking the same again puts the answer away."""
        move = self._move(command.get("square"))
        aims, answer = self._aims()[move], self._answer(move)
        text = f"{answer.text} In Python: w.why('{aims[0]}'){answer.array}"
        shown = (
            self.table.tick,
            {"heat": answer.heat, "text": text, "aims": indices(aims, self.table.rules)},
        )
        self._shown = (
            None if shown == self._shown or (self._scene()["why"] and "square" not in command) else shown
        )

    def _scene(self) -> Json:
        tick, shown = self._shown or (None, None)
        return {"why": shown if tick == self.table.tick else None}
