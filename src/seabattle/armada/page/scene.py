"""Armada's seas and maps as a page draws them, and a round's news in words. Each is made from one view."""

from collections.abc import Sequence

from msgspec.structs import asdict

from seabattle.armada.odds.tracker import Forecast, forecast
from seabattle.armada.rules import FLEET_SQUARES, RULES, Fleet, Vessel, index_of, moves_in
from seabattle.armada.view import RESULT_NAMES, Report, Result, Shot, View, latest
from seabattle.play.kind import Level, bot_heat
from seabattle.screens import drawing
from seabattle.screens.wire import Heat, PlacedShip, Sea, Struct
from seabattle.sea.board import indices
from seabattle.sea.errors import counted

_CHANCE = "probability of a fresh hit"


class ShipWithFires(PlacedShip):
    fires: list[int]
    """The burning parts, counted from the top or left end."""


class ShotMark(Struct):
    square: int
    result: Result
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


def own_sea(view: View) -> ArmadaSea:
    marks = [ShotMark(index_of(square), result, 0) for square, result in latest(view).incoming]
    return _sea(view.ships, marks, view.damage_taken)


def enemy_sea(view: View, revealed: Fleet | None = None) -> ArmadaSea:
    wrecks = Fleet(Vessel(ship.name, ship.squares, damage=ship.squares) for ship in view.sunk)
    marks = [ShotMark(index_of(square), *mark) for square, mark in view.marks.items()]
    sea = _sea(revealed or wrecks, marks, view.damage_dealt)
    newest_pings = {
        square: PingMark(index_of(square), count, age=len(view.reports) - number)
        for number, report in enumerate(view.reports, start=1)
        for square, count in report.pings
    }
    sea.pings = list(newest_pings.values())
    return sea


def _sea(ships: Fleet, marks: list[ShotMark], damage: int) -> ArmadaSea:
    sunk = [ship.name for ship in ships if ship.sunk]
    burning = [
        ShipWithFires(**asdict(drawn), fires=list(map(ship.squares.index, ship.damage)))
        for drawn, ship in zip(drawing.ships(ships, sunk), ships, strict=True)
    ]
    tally = f"{damage} of {FLEET_SQUARES} hit"
    return ArmadaSea(ships=burning, roster=drawing.roster(RULES, sunk), tally=tally, marks=marks, pings=[])


def heat(coming: Forecast, note: str, name: str = "forecast") -> Heat:
    """`name` is that of a ship, in lower case, for its share alone."""
    ship = name.capitalize()
    if name in ("forecast", "bot"):
        drawn = drawing.heat(coming.name, note, coming.chances, _CHANCE, indices(coming.best, RULES))
        drawn.parts = drawing.percentages(coming.by_ship)
        return drawn
    if ship not in coming.by_ship:
        return drawing.heat(ship, f"The {ship} is sunk.", 0 * coming.chances, _CHANCE)
    return drawing.heat(ship, f"{note} Only the {ship} counts here.", coming.by_ship[ship], _CHANCE)


def level_heat(level: Level, view: View) -> Heat:
    return bot_heat(level.heatmap(view), forecast(view))


def enemy_heat(view: View, name: str) -> Heat:
    return heat(forecast(view), "The probability that a shot in the coming round does new damage.", name)


def own_heat(view: View, name: str) -> Heat:
    note = "Where the enemy would expect to hit you, going by its shots so far."
    return heat(forecast(view, own=True), note, name)


def own_news(report: Report, sank: str = "You sank") -> str:
    moves = [f"Moved the {move}." for move in moves_in(report.orders)]
    return " ".join([*moves, *findings(report, sank)]) or "No orders."


def findings(report: Report, sank: str = "You sank") -> list[str]:
    return [
        *(f"Sonar on {square} heard {counted(count, 'ship square')}." for square, count in report.pings),
        *([results(report.shots)] if report.shots else []),
        *(f"{sank} the {ship.name}!" for ship in report.sunk),
    ]


def results(shots: Sequence[Shot]) -> str:
    return ", ".join(f"{square} {RESULT_NAMES[result]}" for square, result in shots) + "."
