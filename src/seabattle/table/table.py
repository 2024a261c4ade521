"""What every table does: set-up, settings, a friend in the other seat, resigning and starting again."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import Duel
from seabattle.sea.errors import SeaBattleError, flag, one_of, quote, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.ships import Ship
from seabattle.sea.waters import LONGEST_SIDE, Waters
from seabattle.table.company import GUEST_COMMANDS, Company
from seabattle.table.host import Command, Host, Json
from seabattle.table.own_bot import name_of
from seabattle.table.replay import Playback
from seabattle.table.seat import OPPONENT, PLAYER, Foe, Seat, checked_name
from seabattle.table.sitting import POINTS, Sitting

_BOT_STREAM = 2

R = TypeVar("R", bound=Waters)
G = TypeVar("G", bound=Duel[Any])


class Table(Host, Generic[R, G]):
    kind: ClassVar[str]
    built_in_maps: ClassVar[tuple[str, ...]]
    playback: ClassVar[type[Playback[Any]]]
    paces: ClassVar[tuple[str, ...]]
    computer: ClassVar[str]
    """What the news calls the computer."""
    standard: ClassVar[Waters]
    levels: dict[str, Callable[..., Any]]

    def __init__(self, rules: R, *, fleet: Layout | str | None, game: G | None, seed: int | None) -> None:
        super().__init__()
        if fleet is not None and game is not None:
            raise SeaBattleError("Give fleet or game, not both: a game already has its fleets.")
        self.rules = rules
        self.level, self.pace = "medium", "normal"
        self.seats = Seat("Player"), Seat("")
        self.company: Company | None = None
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
        self.settings |= {
            "level": lambda _, command: self.set_level(command.get("value")),
            "pace": lambda _, command: self.set_pace(command.get("value")),
            "heatmap": lambda seat, command: self.set_heatmap(seat, command.get("value")),
            "tips": lambda seat, command: self.set_tips(seat, command.get("value")),
            "name": lambda seat, command: self.set_name(seat, command.get("value")),
        }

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

    @property
    def bot(self) -> Callable[..., Any]:
        return self.levels[self.level]

    @property
    def heatmaps(self) -> tuple[str, ...]:
        return self.built_in_maps + ("bot",) * (hasattr(self.bot, "heatmap") and not self.company)

    def foe(self, seat: int) -> Foe:
        if self.company and (name := self.seats[1 - seat].name):
            return Foe(name, named=True)
        return Foe("your friend" if self.company else self.computer)

    def set_level(self, level: object) -> None:
        if callable(level):
            known = next((name for name, bot in self.levels.items() if bot is level), None)
            name = known or name_of(level)
            name = f"my {name}" if name in POINTS and not known else name
            self.levels = {each: bot for each, bot in self.levels.items() if each in POINTS} | {name: level}
            level = name
        self.level = one_of(level, "level, unless it is a bot,", self.levels)
        for chair in self.seats:
            if "bot" not in self.heatmaps and chair.last_heatmap == "bot":
                chair.heatmap, chair.last_heatmap = chair.heatmap and self.heatmaps[0], None
        self._take_note()

    def set_pace(self, pace: object) -> None:
        self.pace = one_of(pace, "pace", self.paces)

    def set_heatmap(self, seat: int, heatmap: object) -> None:
        chair = self.seats[seat]
        if isinstance(heatmap, str):
            chosen = one_of(heatmap, "heatmap, unless True or False,", self.heatmaps)
        else:
            chosen = (chair.last_heatmap or self.heatmaps[0]) if flag(heatmap, "heatmap") else ""
        chair.heatmap = chosen if self._may_aid(bool(chosen)) else None
        chair.last_heatmap = chosen or chair.last_heatmap
        self._take_note()

    def set_tips(self, seat: int, tips: object) -> None:
        self.seats[seat].tips = self._may_aid(flag(tips, "tips"))
        self._take_note()

    def set_name(self, seat: int, name: object) -> None:
        if self.phase != "setup" and self.seats[seat].name:
            raise SeaBattleError("A name can change only during set-up.")
        self.seats[seat].name = checked_name(name)

    def shuffle(self, seat: int) -> None:
        self._require_placing(seat, "Ships can be shuffled")
        self._lay(seat, Layout.random(self.rules, self._fleet_streams[seat]))

    def place(self, seat: int, name: object, start: tuple[int, int], across: bool) -> None:
        self._require_placing(seat, "Ships can be placed")
        kind = next((kind for kind in self.rules.fleet if kind.name == name), None)
        if kind is None:
            raise SeaBattleError(f"The fleet has no ship called {quote(name)}.")
        self._lay(seat, self.game.layouts[seat].replacing(Ship.lying(kind, start, across)))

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
        self.level = next((level for level in reversed(sitting.faced) if level in self.levels), self.level)
        self.game, self.sitting, self._moves_seen = game, sitting, len(game.moves)
        self.started, self.prepared, self.shooters = True, False, {}
        self.moved(game.view(PLAYER))

    def require_battle(self) -> None:
        if self.phase == "setup":
            raise SeaBattleError("The battle has not started. Press Start battle, or call start().")
        if self.phase == "over":
            raise SeaBattleError("The game is over. Press New game, or call new_game().")

    def played(self) -> None:
        """After each shot or round. A game that grew by more was played past the table, from code."""
        if len(self.game.moves) != self._moves_seen + 1:
            self.sitting.void("it was played from code")
        self._moves_seen = len(self.game.moves)
        self.moved(self.game.view(PLAYER))

    def admit(self, seat: int, name: str) -> None:
        if seat == OPPONENT and not (self.company and name in GUEST_COMMANDS):
            raise SeaBattleError("Only the host can do that.")
        if seat == PLAYER and self.company:
            self.company.host_seen(self.follow_up)

    def late_word(self) -> str | None:
        return "That came too late: the game had moved on, so it was dropped." if self.company else None

    def _take_note(self) -> None:
        """Of what decides the points."""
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

    def _may_aid(self, wanted: bool) -> bool:
        if wanted and self.company:
            self.company.require_aids()
        return wanted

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
        self.place(seat, command.get("ship"), (row, column), flag(command.get("across"), "across"))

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
