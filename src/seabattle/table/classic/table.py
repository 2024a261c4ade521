"""Shots, and the computer's turns at a pace that can be watched."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from seabattle.classic.bots import levels as bots
from seabattle.classic.bots.expert import Expert
from seabattle.classic.bots.habits import learn_habits
from seabattle.classic.coaching.grading import why_wasted
from seabattle.classic.game import Game
from seabattle.classic.rules import SEA_BATTLE, Rules
from seabattle.classic.view import Shot
from seabattle.sea.errors import SeaBattleError, counted, flag
from seabattle.sea.layout import Layout
from seabattle.table.classic.heat import HEATMAPS
from seabattle.table.classic.replay import ClassicPlayback
from seabattle.table.classic.scene import scene
from seabattle.table.host import Command, Json, Query
from seabattle.table.own_bot import played_by
from seabattle.table.seat import OPPONENT, PLAYER
from seabattle.table.table import Table

SECONDS_BETWEEN_SHOTS = 0.7


class ClassicTable(Table[Rules, Game]):
    kind = "classic"
    built_in_maps = HEATMAPS
    playback = ClassicPlayback
    paces = ("normal", "instant", "step")
    computer = "the computer"
    standard = SEA_BATTLE

    def __init__(
        self, rules: Rules, *, fleet: Layout | str | None, game: Game | None, seed: int | None
    ) -> None:
        super().__init__(rules, fleet=fleet, game=game, seed=seed)
        self.expert = Expert()
        self.levels = {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard, "expert": self.expert}
        self.on_forget: Callable[[], object] | None = None
        self.settings["tutor"] = lambda seat, command: self.set_tutor(seat, command.get("value"))
        self.settings["forget"] = lambda seat, _: self.forget()
        self.on_fire_again: Callable[[bool], object] | None = None
        self._next_shot = self.alarm()
        self.private.append(lambda: {"learnt": self.guarded(self._learnt)})
        self.moves |= {
            "fire": self._fire_command,
            "step": lambda seat, _: self._step(),
            "fire_again": lambda _, command: self.set_fire_again(command.get("value")),
        }

    @property
    def computer_to_fire(self) -> bool:
        return self.phase == "battle" and self.game.turn == OPPONENT and not self.company

    def fire(self, seat: int, square: Any) -> Shot:
        self.require_battle()
        if self.game.turn != seat:
            raise SeaBattleError("It is not your turn yet.")
        shot = self.game.fire(square)
        self.played()
        return shot

    def _fire_command(self, seat: int, command: Command) -> None:
        if (
            self.seats[seat].tutor
            and self.phase == "battle"
            and self.game.turn == seat
            and not command.get("sure")
        ):
            view = self.game.view(seat)
            if reason := why_wasted(view, view.check(command.get("square"))):
                raise Query(f"{reason}. Fire there anyway?")
        self.fire(seat, command.get("square"))
        self.sitting.clicked = True

    def finish_computer_turn(self) -> None:
        while self.computer_to_fire:
            self._step()

    def set_fire_again(self, value: object) -> None:
        fire_again = flag(value, "fire_again")
        if fire_again != self.rules.fire_again:
            self._require_placing(PLAYER, "Hit = fire again can change")
            self.rules = replace(self.rules, fire_again=fire_again)
            self._set_up(fleet=None)
            if self.on_fire_again:
                self.on_fire_again(fire_again)

    def turn(self, seat: int) -> int:
        return self.game.turn

    def set_tutor(self, seat: int, tutor: object) -> None:
        self.seats[seat].tutor = self._may_aid(flag(tutor, "tutor"))
        self._take_note()

    def forget(self) -> None:
        self.expert.forget()
        if self.on_forget:
            self.on_forget()

    def _game_between(self, first: Layout, second: Layout) -> Game:
        return Game(self.rules, first, second, starter=self.starter)

    def _battle_scene(self, seat: int) -> Json:
        return scene(self, seat)

    def _learnt(self) -> str:
        fleets = self.expert.fleets_seen(self.rules)
        seen = f"It has seen {counted(len(fleets), 'fleet')} of yours."
        if not fleets:
            return f"{seen} It learns from finished games."
        if self.level != "expert":
            return f"{seen} Choose Expert to see what it makes of that."
        habits = self.slow.get("habits", learn_habits, self.rules, fleets)
        return f"{seen} {' '.join(habits.lessons) or 'It has found no habit.'}" if habits else seen

    def _step(self) -> None:
        if self.computer_to_fire:
            self.shooters[len(self.game.moves)] = copy(self.bot) if isinstance(self.bot, Expert) else self.bot
            played_by(self.bot, self.game.view(OPPONENT), self.bot_stream, partial(self.fire, OPPONENT))

    def follow_up(self) -> None:
        if self.pace == "instant":
            self.finish_computer_turn()
        elif self.pace == "normal" and self.computer_to_fire and not self._next_shot.pending:
            self._next_shot.set(SECONDS_BETWEEN_SHOTS, self._timed_step)

    def _timed_step(self) -> None:
        if self.pace == "normal":
            self._step()
        self.follow_up()
