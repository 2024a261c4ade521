"""The hunt's entry in the registry, and the function that builds one."""

from collections.abc import Callable
from typing import Any

from seabattle.play import wire
from seabattle.play.building import new_session
from seabattle.play.dealer import Preferences
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea_battle import bots
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt import scene
from seabattle.sea_battle.hunt.game import HuntGame
from seabattle.sea_battle.hunt.replay import HuntReplay
from seabattle.sea_battle.hunt.wire import HUNT_ID
from seabattle.sea_battle.kind import SeaBattleKind
from seabattle.sea_battle.page.commands import add_firing_commands
from seabattle.sea_battle.rules import Rules

_ENEMY = "enemy"
"""The level in the other seat. It is never asked for a move."""


def _add_commands(session: Session[Game]) -> None:
    def refuse(*_: object) -> None:
        raise SeaBattleError("This hunt cannot be given up, since that would show the fleet.")

    add_firing_commands(session)
    session.on(wire.Resign, refuse)


class HuntKind(SeaBattleKind):
    id, title = HUNT_ID, "Hunt"
    game_type, replay_screen = HuntGame, HuntReplay

    add_commands = staticmethod(_add_commands)
    scene = staticmethod(scene.scene)  # type: ignore[assignment]

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> HuntGame:
        return HuntGame(rules, second)

    def pays(self, rules: Rules) -> bool:
        return False

    def bots(self) -> dict[str, Callable[..., Any]]:
        return {_ENEMY: bots.random}


HUNT = HuntKind()


def new_hunt(
    rules: Rules, layout: Layout | str, scheduler: Scheduler, *, name: str, seed: int | None = None
) -> Session[Game]:
    """A hunt that is ready for its first shot, from seat 0. Nothing shows the fleet before it is sunk."""
    preferences = Preferences(rules, [Seat(name), Seat(level=_ENEMY)])
    session, _ = new_session(HUNT, preferences, scheduler, seed=seed, game=HuntGame(rules, layout))
    return session
