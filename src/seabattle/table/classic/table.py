"""Shots, and the computer's turns at a pace that can be watched."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from seabattle.classic import bots
from seabattle.classic.game import Game
from seabattle.classic.rules import Rules
from seabattle.classic.view import Shot
from seabattle.sea.errors import SeaBattleError, flag
from seabattle.sea.layout import Layout
from seabattle.table.classic.scene import scene
from seabattle.table.host import Json
from seabattle.table.table import OPPONENT, PLAYER, Table

SECONDS_BETWEEN_SHOTS = 0.7


class ClassicTable(Table[Rules, Game]):
    kind = "classic"
    levels: ClassVar[Mapping[str, Callable[..., Any]]] = {
        "easy": bots.easy,
        "medium": bots.medium,
        "hard": bots.hard,
    }
    heatmaps = ("hard",)
    paces = ("normal", "instant", "step")
    computer = "the computer"

    def __init__(
        self, rules: Rules, *, fleet: Layout | str | None, game: Game | None, seed: int | None
    ) -> None:
        super().__init__(rules, fleet=fleet, game=game, seed=seed)
        self.on_fire_again: Callable[[bool], object] | None = None
        self._timer: threading.Timer | None = None
        self.moves |= {
            "fire": lambda seat, command: self.fire(seat, command.get("square")),
            "step": lambda seat, _: self._step(),
            "fire_again": lambda _, command: self.set_fire_again(command.get("value")),
        }

    @property
    def computer_to_fire(self) -> bool:
        return self.phase == "battle" and self.game.turn == OPPONENT

    def fire(self, seat: int, square: Any) -> Shot:
        self.require_battle()
        if self.game.turn != seat:
            raise SeaBattleError("It is not your turn yet.")
        shot = self.game.fire(square)
        self.moved(self.game.view(PLAYER))
        return shot

    def finish_computer_turn(self) -> None:
        while self.computer_to_fire:
            self._step()

    def set_fire_again(self, value: object) -> None:
        fire_again = flag(value, "fire_again")
        if fire_again != self.rules.fire_again:
            self._require_setup("Hit = fire again can change")
            self.rules = replace(self.rules, fire_again=fire_again)
            self._set_up(fleet=None)
            if self.on_fire_again:
                self.on_fire_again(fire_again)

    def close(self) -> None:
        with self.lock:
            super().close()
            if self._timer:
                self._timer.cancel()

    def _game_between(self, first: Layout, second: Layout) -> Game:
        return Game(self.rules, first, second)

    def _battle_scene(self, seat: int) -> Json:
        return scene(self, seat)

    def _step(self) -> None:
        if self.computer_to_fire:
            self.fire(OPPONENT, self.bot(self.game.view(OPPONENT), self.bot_stream))

    def follow_up(self) -> None:
        if self.pace == "instant":
            self.finish_computer_turn()
        elif self.pace == "normal" and self.computer_to_fire and not self._timer:
            self._timer = threading.Timer(SECONDS_BETWEEN_SHOTS, self.carry_on, [self._timed_step])
            self._timer.daemon = True
            self._timer.start()

    def _timed_step(self) -> None:
        self._timer = None
        if self.pace == "normal":
            self._step()
        self.follow_up()
