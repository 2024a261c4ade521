"""What every game's table does: set-up, settings, resigning and starting again."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import Duel
from seabattle.sea.errors import SeaBattleError, flag, one_of, quote, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.ships import Ship
from seabattle.sea.waters import LONGEST_SIDE, Waters
from seabattle.table.host import Command, Host, Json

PLAYER, OPPONENT = 0, 1
LONGEST_NAME = 30
_BOT_STREAM = 2


R = TypeVar("R", bound=Waters)
G = TypeVar("G", bound=Duel[Any])


@dataclass
class Seat:
    name: str
    heatmap: str | None = None
    tips: bool = False
    last_heatmap: str | None = None


class Table(Host, Generic[R, G]):
    kind: ClassVar[str]
    levels: Mapping[str, Callable[..., Any]]
    heatmaps: ClassVar[tuple[str, ...]]
    paces: ClassVar[tuple[str, ...]]
    computer: ClassVar[str]
    """What the news calls the computer."""

    def __init__(self, rules: R, *, fleet: Layout | str | None, game: G | None, seed: int | None) -> None:
        super().__init__()
        if fleet is not None and game is not None:
            raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
        self.rules = rules
        self.level, self.pace = "medium", "normal"
        self.seats = Seat("Player"), Seat("Computer")
        self.seeded = seed is not None
        self.prepared = game is not None
        """Whether the game in hand was given, rather than dealt here."""
        root = root_seed(seed)
        self._fleet_streams = stream(root, PLAYER), stream(root, OPPONENT)
        self.bot_stream = stream(root, _BOT_STREAM)
        self._chosen_fleet = None if fleet is None else layout_under(rules, fleet)
        self.started = game is not None
        self.game: G = self._dealt(self._chosen_fleet) if game is None else game.copy()
        self.moves |= {
            "place": self._place_command,
            "shuffle": lambda seat, _: self.shuffle(seat),
            "start": lambda seat, _: self.start(seat),
            "resign": lambda seat, _: self.resign(seat),
            "new": lambda seat, _: self.new_game(),
        }
        self.settings |= {
            "level": lambda _, command: self.set_level(command.get("value")),
            "pace": lambda _, command: self.set_pace(command.get("value")),
            "heatmap": lambda seat, command: self.set_heatmap(seat, command.get("value")),
            "tips": lambda seat, command: self.set_tips(seat, command.get("value")),
        }

    @abstractmethod
    def _game_between(self, first: Layout, second: Layout) -> G: ...

    @abstractmethod
    def _battle_scene(self, seat: int) -> Json: ...

    @property
    def phase(self) -> str:
        return "over" if self.game.over else "battle" if self.started else "setup"

    @property
    def bot(self) -> Callable[..., Any]:
        return self.levels[self.level]

    def foe(self, seat: int) -> str:
        return self.computer

    def set_level(self, level: object) -> None:
        self.level = one_of(level, "level", self.levels)

    def set_pace(self, pace: object) -> None:
        self.pace = one_of(pace, "pace", self.paces)

    def set_heatmap(self, seat: int, heatmap: object) -> None:
        chair = self.seats[seat]
        if isinstance(heatmap, str):
            chair.heatmap = chair.last_heatmap = one_of(
                heatmap, "heatmap, unless True or False,", self.heatmaps
            )
        else:
            chair.heatmap = (chair.last_heatmap or self.heatmaps[0]) if flag(heatmap, "heatmap") else None

    def set_tips(self, seat: int, tips: object) -> None:
        self.seats[seat].tips = flag(tips, "tips")

    def set_name(self, seat: int, name: object) -> None:
        tidy = " ".join(name.split()) if isinstance(name, str) else ""
        if not 0 < len(tidy) <= LONGEST_NAME:
            raise SeaBattleError(
                f"A player's name is text of 1 to {LONGEST_NAME} characters, not {quote(name)}."
            )
        self.seats[seat].name = tidy

    def shuffle(self, seat: int) -> None:
        self._require_setup("Ships can be shuffled")
        self._lay(seat, Layout.random(self.rules, self._fleet_streams[seat]))

    def place(self, seat: int, name: object, start: tuple[int, int], across: bool) -> None:
        self._require_setup("Ships can be placed")
        kind = next((kind for kind in self.rules.fleet if kind.name == name), None)
        if kind is None:
            raise SeaBattleError(f"The fleet has no ship called {quote(name)}.")
        self._lay(seat, self.game.layouts[seat].replacing(Ship.lying(kind, start, across)))

    def start(self, seat: int) -> None:
        if self.phase == "setup":
            if hide := getattr(self.bot, "hide", None):
                self._lay(OPPONENT, layout_under(self.rules, hide(self.rules, self._fleet_streams[OPPONENT])))
            self.started = True
            self.tick += 1

    def resign(self, seat: int) -> None:
        self.require_battle()
        self.game.resign(seat)
        self.moved(self.game.view(PLAYER))

    def new_game(self) -> None:
        self._set_up(self._chosen_fleet)

    def require_battle(self) -> None:
        if self.phase == "setup":
            raise SeaBattleError("The battle has not started. Press Start battle, or call start().")
        if self.phase == "over":
            raise SeaBattleError("The game is over. Press New game, or call new_game().")

    def _require_setup(self, what: str) -> None:
        if self.phase != "setup":
            raise SeaBattleError(f"{what} only during set-up. Press New game, or call new_game(), first.")

    def _set_up(self, fleet: Layout | None) -> None:
        self.game = self._dealt(fleet)
        self.started = self.prepared = False
        self.error = None
        self.moved(self.game.view(PLAYER))

    def _dealt(self, fleet: Layout | None) -> G:
        mine, theirs = self._fleet_streams
        return self._game_between(fleet or Layout.random(self.rules, mine), Layout.random(self.rules, theirs))

    def _lay(self, seat: int, layout: Layout) -> None:
        layouts = list(self.game.layouts)
        layouts[seat] = layout
        self.game = self._game_between(*layouts)

    def _place_command(self, seat: int, command: Command) -> None:
        # A dragged ship can hang over any edge, and should then be told so like any other.
        row, column = (
            whole_number(command.get(k), k, -LONGEST_SIDE, 2 * LONGEST_SIDE) for k in ("row", "column")
        )
        self.place(seat, command.get("ship"), (row, column), flag(command.get("across"), "across"))

    def _scene(self, seat: int) -> Json:
        return {
            "game": self.kind,
            "phase": self.phase,
            "over": self.game.over,
            "winner": self.game.winner,
            "seat": seat,
            "rows": self.rules.rows,
            "cols": self.rules.cols,
            "touching": self.rules.touching,
            "level": self.level,
            "levels": list(self.levels),
            "pace": self.pace,
            "paces": list(self.paces),
            "heatmap": self.seats[seat].heatmap,
            "heatmaps": list(self.heatmaps),
            **self._battle_scene(seat),
        }
