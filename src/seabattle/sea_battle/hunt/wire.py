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


class HuntRecord(Struct):
    """What a notebook adds to a hunt of the owner's own."""

    title: str
    standing: str
    """Whether the hunt counts."""
    figures: list[Figure]
    shared: str
    """The result to copy, once there is one."""


class HuntSnapshot(GameSnapshot, tag=HUNT_ID, kw_only=True):
    enemy: ClassicSea
    figures: list[Figure]
    """Empty until the end."""
    record: HuntRecord | None = None
