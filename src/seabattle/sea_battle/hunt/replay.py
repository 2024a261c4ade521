"""A hunt to step through, with its review."""

from typing import Any

from seabattle.play.screens.wire import Sea
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea_battle.hunt.game import HIDER, HUNTER
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.view import View


class HuntReplay(SeaBattleReplay):
    sides = ("enemy",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        _require_hunter(self.seat)

    def views_by_step(self) -> list[tuple[View, View]]:
        final, unused = self.game.view(HUNTER), self.game.view(HIDER)
        return [(final.before(number), unused) for number in range(len(final.history))] + [(final, unused)]

    def sea(self, shooter: int) -> Sea:
        return super().sea(shooter) if shooter == HUNTER else sea(self.view(HIDER))

    def _result(self) -> str:
        outcome = "sank the fleet in" if self.game.winner == HUNTER else "stopped after"
        return f"{self.names[HUNTER]} {outcome} {counted(len(self.game.moves), 'shot')}."

    def take_seat(self, seat: object) -> None:
        _require_hunter(seat)


def _require_hunter(seat: object) -> None:
    if seat != HUNTER:
        raise SeaBattleError("Nobody fires back in a hunt, so it has only the hunter's side: seat 0.")
