"""Stepping through a game or a list of positions, for any screen with a slider."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from seabattle.play.screens.scheduler import Action
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Command
from seabattle.sea.errors import whole_number

T = TypeVar("T")


class GoTo(Command, tag="go"):
    guest_may = True
    value: int


class GoBy(Command, tag="by"):
    guest_may = True
    value: int


class Steps(Generic[T]):
    """`on_step` is called after each change of `at`."""

    def __init__(self, screen: Screen, positions: Sequence[T], on_step: Action, at: int = 0) -> None:
        self.positions, self.at, self._on_step = positions, at, on_step
        screen.on(GoTo, lambda _, command: self.go(command.value))
        screen.on(GoBy, lambda _, command: self.go(min(max(self.at + command.value, 0), self.last)))

    @property
    def last(self) -> int:
        return len(self.positions) - 1

    @property
    def position(self) -> T:
        return self.positions[self.at]

    def go(self, step: object) -> None:
        self.at = whole_number(step, "step", 0, self.last)
        self._on_step()
