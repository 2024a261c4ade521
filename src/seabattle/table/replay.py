"""Steps through a finished game of either kind."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from seabattle.sea.duel import Duel, checked_seat
from seabattle.sea.errors import SeaBattleError, flag, one_of, whole_number
from seabattle.sea.squares import Square
from seabattle.table.host import Command, Host, Json

G = TypeVar("G", bound=Duel[Any])


class Playback(Host, Generic[G]):
    """Step n shows the position before move n + 1, with that move. The last step is the end."""

    kind: ClassVar[str]
    built_in_maps: ClassVar[tuple[str, ...]]

    def __init__(
        self, game: G, seat: int, names: Sequence[str], bots: Sequence[object] = (None, None)
    ) -> None:
        super().__init__()
        if not game.over:
            raise SeaBattleError("Only a finished game can be replayed, since a replay shows both fleets.")
        self.game, self.seat, self.names, self.bots = game.copy(), checked_seat(seat), list(names), bots
        self.step, self.both = len(game.moves), True
        self.heatmaps = self.built_in_maps + ("bot",) * any(hasattr(bot, "heatmap") for bot in bots)
        self.heatmap: str | None = self.heatmaps[-1 if "bot" in self.heatmaps else 0]
        self._last_heatmap = self.heatmap
        self.settings |= {
            "go": lambda _, command: self.go(command.get("value")),
            "by": self._go_by,
            "find": self._find,
            "side": lambda _, command: self.take_seat(command.get("value")),
            "both": lambda _, command: self.show_both(command.get("value")),
            "heatmap": lambda _, command: self.set_heatmap(command.get("value")),
        }

    @abstractmethod
    def view(self, seat: int) -> Any:
        """Before this step's move."""

    @abstractmethod
    def _aims(self, step: int, seat: int) -> list[Square]: ...

    @abstractmethod
    def _position(self) -> Json: ...

    def go(self, step: object) -> None:
        self.step = whole_number(step, "step", 0, len(self.game.moves))
        self.moved(self.view(self.seat))

    def take_seat(self, seat: object) -> None:
        self.seat = checked_seat(seat)
        self.moved(self.view(self.seat))

    def show_both(self, both: object) -> None:
        self.both = flag(both, "both")

    def set_heatmap(self, heatmap: object) -> None:
        if isinstance(heatmap, str):
            self.heatmap = self._last_heatmap = one_of(heatmap, "heatmap", self.heatmaps)
        else:
            self.heatmap = self._last_heatmap if flag(heatmap, "heatmap") else None

    def _go_by(self, seat: int, command: Command) -> None:
        self.go(
            min(max(self.step + whole_number(command.get("value"), "A step", -1, 1), 0), len(self.game.moves))
        )

    def _find(self, seat: int, command: Command) -> None:
        """Go to the shot on a square. Asked again, go to the one before."""
        square = self.game.rules.square(command.get("square"))
        shooter = self.seat if command.get("sea") == "enemy" else 1 - self.seat
        steps = [step for step in range(len(self.game.moves)) if square in self._aims(step, shooter)]
        if not steps:
            raise SeaBattleError(f"{self.names[shooter]} never fired at {square}.")
        self.go(max((step for step in steps if step < self.step), default=steps[-1]))

    def _scene(self, seat: int) -> Json:
        game = self.game
        scene = self._position()
        if self.step == len(game.moves):
            result = "A draw" if game.winner is None else f"{self.names[game.winner]} won"
            how = " by resignation" * (game.resigned is not None)
            scene["status"] = (
                f"{result}{how}. Tap any shot to see the numbers behind it, or step through the game."
            )
        return scene | {
            "game": "replay",
            "kind": self.kind,
            "rows": game.rules.rows,
            "cols": game.rules.cols,
            "step": self.step,
            "steps": len(game.moves),
            "seat": self.seat,
            "names": self.names,
            "both": self.both,
            "heatmap": self.heatmap,
            "heatmaps": list(self.heatmaps),
        }
