"""What a hunt's page is sent."""

from seabattle.play.screens.wire import Struct
from seabattle.play.wire import GameSnapshot
from seabattle.sea_battle.page.wire import ClassicSea

HUNT_ID = "hunt"


class Figure(Struct):
    """One number of the end screen."""

    name: str
    value: str
    meaning: str


class HuntSnapshot(GameSnapshot, tag=HUNT_ID, kw_only=True):
    enemy: ClassicSea
    figures: list[Figure]
    """Empty until the end."""
