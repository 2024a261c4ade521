"""Armada's own commands and snapshot."""

from typing import Literal

from seabattle.armada.kind import KIND_ID
from seabattle.play.wire import GameSnapshot
from seabattle.screens.wire import Command, Needs, PlacedShip, Sea, Snapshot, Struct

OrderKind = Literal["fire", "move", "sonar"]


class ToggleOrder(Command, tag="order"):
    """Plan this order or, if it is planned, take it back."""

    needs_tick = guest_may = True
    needs = Needs.NAME
    kind: OrderKind
    square: str = ""
    ship: str = ""
    direction: str = ""


class TakeBack(ToggleOrder, tag="unorder"):
    pass


class SendOrders(Command, tag="send"):
    needs_tick = guest_may = True
    needs = Needs.NAME


class ShipWithFires(PlacedShip):
    fires: list[int]
    """The burning parts, counted from the top or left end."""


class ShotMark(Struct):
    square: int
    result: Literal["hit", "burning", "near", "miss"]
    age: int


class PingMark(Struct):
    square: int
    count: int
    age: int


class ArmadaSea(Sea, kw_only=True):
    ships: list[ShipWithFires]  # type: ignore[assignment]
    marks: list[ShotMark]
    pings: list[PingMark]
    suggested_pings: list[int] = []
    suggested_moves: list[PlacedShip] = []
    """Where a suggested plan would put the ships. Its shots are `noted`."""


class PlannedOrder(Struct):
    kind: OrderKind
    label: str
    square: int = -1
    ship: str = ""
    direction: str = ""


class Helm(Struct):
    held: str | None
    """Why the ship cannot move, if it cannot."""
    stuck: bool
    slides: list[str]


class LogEntry(Struct):
    own: str
    enemy: str


class Planning(Struct):
    open: bool
    """Whether orders can be given now."""
    round: int
    rounds: int
    points: int
    points_left: int
    plan: list[PlannedOrder]
    helm: dict[str, Helm]


class ArmadaSnapshot(GameSnapshot, tag=KIND_ID, kw_only=True):
    own: ArmadaSea
    enemy: ArmadaSea
    orders: Planning
    log: list[LogEntry]


class RetrySnapshot(Snapshot, tag="armada retry", kw_only=True):
    own: ArmadaSea
    enemy: ArmadaSea
    orders: Planning
    heading: str
    right: bool | None
    first_try: list[int]
