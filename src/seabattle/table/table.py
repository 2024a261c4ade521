"""What every table does: set-up, taking in a friend, resigning and starting again."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import Duel
from seabattle.sea.errors import SeaBattleError, flag, one_of, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.ships import Ship
from seabattle.sea.waters import LONGEST_SIDE, Waters
from seabattle.table.company import Company
from seabattle.table.host import Command, Json
from seabattle.table.replay import Playback
from seabattle.table.seat import OPPONENT, PLAYER, Seat, checked_name
from seabattle.table.seating import Seating
from seabattle.table.sitting import FROM_CODE, Sitting

_BOT_STREAM = 2

R = TypeVar("R", bound=Waters)
G = TypeVar("G", bound=Duel[Any])


class Table(Seating, Generic[R, G]):
    kind: ClassVar[str]
    playback: ClassVar[type[Playback[Any]]]
    standard: ClassVar[Waters]

    def __init__(self, rules: R, *, fleet: Layout | str | None, game: G | None, seed: int | None) -> None:
        super().__init__()
        if fleet is not None and game is not None:
            raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
        self.rules = rules
        self.seeded = seed is not None
        self.prepared = self.started = game is not None
        self.starter = PLAYER
        self.sitting = Sitting()
        self.shooters: dict[int, Any] = {}
        """The bot behind each of the computer's moves, as it then was."""
        root = root_seed(seed)
        self._fleet_streams = stream(root, PLAYER), stream(root, OPPONENT)
        self.bot_stream = stream(root, _BOT_STREAM)
        self._chosen_fleet = None if fleet is None else layout_under(rules, fleet)
        self.game: G = self._dealt(self._chosen_fleet) if game is None else game.copy()
        self._moves_seen = len(self.game.moves)
        self.moves |= {
            "place": self._place_command,
            "shuffle": lambda seat, _: self.shuffle(seat),
            "start": lambda seat, _: self.start(seat),
            "resign": lambda seat, _: self.resign(seat),
            "new": lambda seat, _: self.new_game(),
            "replay": lambda seat, _: self._replay(seat),
            "rematch": lambda seat, _: self._ask_rematch(seat),
        }
        self.settings["name"] = lambda seat, command: self.set_name(seat, command.get("value"))

    @abstractmethod
    def _game_between(self, first: Layout, second: Layout) -> G: ...

    @abstractmethod
    def turn(self, seat: int) -> int:
        """The seat that the game is waiting for, as this seat sees it."""

    @abstractmethod
    def _battle_scene(self, seat: int) -> Json: ...

    @property
    def phase(self) -> str:
        return "over" if self.game.over else "battle" if self.started else "setup"

    def set_name(self, seat: int, name: object) -> None:
        if self.phase != "setup" and self.seats[seat].name:
            raise SeaBattleError("A name can change only during set-up.")
        self.seats[seat].name = checked_name(name)

    def shuffle(self, seat: int) -> None:
        self._require_placing(seat, "Ships can be shuffled")
        self._lay(seat, Layout.random(self.rules, self._fleet_streams[seat]))

    def place(self, seat: int, name: object, start: tuple[int, int], across: object) -> None:
        self._require_placing(seat, "Ships can be placed")
        kinds = {kind.name.lower(): kind for kind in self.rules.fleet}
        exact = next((kind for kind in self.rules.fleet if kind.name == name), None)
        ship = Ship.lying(exact or kinds[one_of(name, "The ship", kinds)], start, flag(across, "across"))
        self._lay(seat, self.game.layouts[seat].replacing(ship))

    def start(self, seat: int) -> None:
        if self.phase != "setup":
            return
        if not self.seats[seat].name:
            raise SeaBattleError("Give your name first.")
        if self.company and not self._both_ready(seat):
            return
        if not self.company and (hide := getattr(self.bot, "hide", None)):
            self._lay(OPPONENT, layout_under(self.rules, hide(self.rules, self._fleet_streams[OPPONENT])))
        self.started = True
        self.tick += 1
        self._take_note()

    def resign(self, seat: int) -> None:
        self.require_battle()
        self.game.resign(seat)
        self.moved(self.game.view(PLAYER))

    def new_game(self) -> None:
        self.starter = 1 - self.starter if self.company and self.started else PLAYER
        self._set_up(self._chosen_fleet)

    def welcome(self) -> Company:
        """Give the other seat to a friend. A game against the computer makes way for a new one."""
        if self.company is None:
            self.company = Company(self.seats, self.alarm())
            self._set_up(self._chosen_fleet if self.started else self.game.layouts[PLAYER])
        return self.company

    def part(self) -> None:
        """Give the other seat back to the computer, in a new game."""
        if self.company:
            self._clear_guest()
            self.new_game()

    def take_up(self, game: G, sitting: Sitting, friend: str | None) -> None:
        """Go on with a stored game, or look at a finished one."""
        self._clear_guest()
        if friend is not None:
            self.company, self.seats[OPPONENT].name = Company(self.seats, self.alarm()), friend
            self.company.allow_aids(False)
        if game.rules != self.rules:
            self.rules, self._chosen_fleet = game.rules, None
        if friend is None and not game.over and sitting.faced[-1] not in self.levels:
            self.notice = (
                f"This game was against the bot {sitting.faced[-1]!r}, which is not here. Choose a level."
            )
        self.level = next((level for level in reversed(sitting.faced) if level in self.levels), self.level)
        self.game, self.sitting, self._moves_seen = game, sitting, len(game.moves)
        self.starter = getattr(game, "starter", PLAYER)
        self.started, self.prepared, self.shooters = True, False, {}
        self.moved(game.view(PLAYER))

    def require_battle(self) -> None:
        if self.phase == "setup":
            raise SeaBattleError("The battle has not started. Press Start battle, or call start().")
        if self.phase == "over":
            raise SeaBattleError("The game is over. Press New game, or call new_game().")

    def played(self) -> None:
        self._moves_seen += 1
        self.moved(self.game.view(PLAYER))

    def publish(self) -> None:
        # The game is in reach of Python, so it may have been played on past the table.
        if len(self.game.moves) != self._moves_seen or (self.game.resigned == OPPONENT and not self.company):
            self.sitting.void(FROM_CODE)
        super().publish()

    def _take_note(self) -> None:
        if self.phase != "battle":
            return
        self.sitting.face("friend" if self.company else self.level)
        self.sitting.assisted = [
            was or seat.assisted for was, seat in zip(self.sitting.assisted, self.seats, strict=True)
        ]
        if self.seeded or self.prepared:
            self.sitting.void(f"the game was {'seeded' if self.seeded else 'prepared'}")
        if self.rules.sea != self.standard.sea:
            self.sitting.void("only the standard board and fleet pay")

    def moved(self, view: object) -> None:
        self._take_note()
        super().moved(view)

    def _both_ready(self, seat: int) -> bool:
        self.seats[seat].ready = True
        if both := all(chair.ready for chair in self.seats):
            for chair in self.seats:
                chair.ready = False
        return both

    def _replay(self, seat: int) -> None:
        names = (
            self.seats[PLAYER].name,
            self.seats[OPPONENT].name if self.company else self.level.capitalize(),
        )
        self.open_detour(
            seat,
            self.playback(
                self.game,
                seat,
                names,
                (None, None if self.company else self.shooters.get(max(self.shooters, default=0))),
            ),
        )

    def _standing(self, seat: int) -> Json:
        return {
            "phase": self.phase,
            "turn": self.turn(seat),
            "over": self.game.over,
            "winner": self.game.winner,
        }

    def _ask_rematch(self, seat: int) -> None:
        if self.phase == "over" and (not self.company or self._both_ready(seat)):
            self.new_game()

    def _clear_guest(self) -> None:
        if self.company:
            self.company.close()
        self.company, self.seats, self.starter = None, (self.seats[PLAYER], Seat("")), PLAYER

    def _require_placing(self, seat: int, what: str) -> None:
        if self.phase != "setup":
            raise SeaBattleError(f"{what} only during set-up. Press New game, or call new_game(), first.")
        if self.seats[seat].ready:
            raise SeaBattleError(f"Your fleet is placed. Waiting for {self.foe(seat)}.")

    def _set_up(self, fleet: Layout | None) -> None:
        self.game, self.sitting, self._moves_seen = self._dealt(fleet), Sitting(), 0
        self.started = self.prepared = False
        self.shooters = {}
        self.error = None
        for chair in self.seats:
            chair.ready = False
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
        self.place(seat, command.get("ship"), (row, column), command.get("across"))

    def _scene(self, seat: int) -> Json:
        scene = self._battle_scene(seat)
        if not self.seats[seat].name:
            scene["status"] = f"{self.foe(seat).opening} has invited you to a game. Give your name to join."
        elif self.phase == "setup":
            waiting = f"Your fleet is placed. Waiting for {self.foe(seat)}…"
            scene["status"] = (
                waiting if self.seats[seat].ready else "Arrange your fleet, then press Start battle."
            )
        if scene["ending"]:
            scene["ending"]["points"] = self.sitting.verdict(seat) if self.game.winner == seat else ""
        return (
            scene
            | self._standing(seat)
            | {
                "game": self.kind,
                "seat": seat,
                "name": self.seats[seat].name,
                "friend": self.company and self.company.scene(seat),
                "rows": self.rules.rows,
                "cols": self.rules.cols,
                "touching": self.rules.touching,
                "level": self.level,
                "levels": list(self.levels),
                "pace": self.pace,
                "paces": list(self.paces),
                "heatmap": self.seats[seat].heatmap,
                "heatmaps": list(self.heatmaps),
            }
        )
