"""What one seat of an Armada table is shown. Until the end it is made from that seat's view alone."""

from collections.abc import Iterable

from seabattle.armada.coaching.advice import TITLES, tips
from seabattle.armada.fleet import Fleet, Vessel, slides, why_held
from seabattle.armada.game import Game
from seabattle.armada.odds.forecasting import Forecast, forecast
from seabattle.armada.odds.geometry import index_of
from seabattle.armada.orders import Move, Order, block
from seabattle.armada.rules import FLEET_SQUARES, POINTS, ROUNDS, RULES, Rules
from seabattle.armada.view import Mark, View
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices
from seabattle.table import wire
from seabattle.table.armada import news
from seabattle.table.armada.plan import Plan, points_left
from seabattle.table.host import Json
from seabattle.table.own_bot import bot_heat
from seabattle.table.table import Table

# A zero would be drawn as open water, and stand out brighter than the slim chances round it.
_FAINTEST = 0.0001
_TIP_MARKS = {"sonar": "grid", "defend": "danger", "bluff": "danger"}


def scene(table: Table[Rules, Game], seat: int, plan: Plan) -> Json:
    game, chair, foe = table.game, table.seats[seat], table.foe(seat)
    view = game.view(seat)
    own, enemy = own_sea(view), enemy_sea(view, game.view(1 - seat).ships if game.over else None)
    if chair.heatmap and not game.over:
        own["heat"] = table.guarded(
            lambda: heat(forecast(view, own=True), "What the enemy's shots have told it about your fleet.")
        )
        enemy["heat"] = table.guarded(
            lambda: heat(forecast(view), "The chance of a fresh hit in the coming round.")
        )
        if chair.heatmap == "bot":  # From the player's view: from its own, a bot could draw its fleet.
            enemy["heat"] = table.guarded(lambda: bot_heat(table.bot, view, forecast(view)))
    battle = table.phase == "battle"
    return {
        "round": view.round,
        "rounds": ROUNDS,
        "points": POINTS,
        "pointsLeft": points_left(plan),
        "plan": [_order(order) for order in plan] if battle else [],
        "helm": {ship.name: _helm(view, ship, plan) for ship in view.ships} if battle else {},
        "log": [news.log_entry(report) for report in view.reports],
        "status": news.status(game, seat, foe),
        "ending": news.ending(game, seat, foe) if game.over else None,
        "own": own,
        "enemy": enemy,
        "tips": ((battle and table.guarded(lambda: _tips(view))) or []) if chair.tips else None,
    }


def own_sea(view: View) -> Json:
    incoming = {square: Mark(result, 0) for report in view.reports[-1:] for square, result in report.incoming}
    return _sea(view.ships, [ship.name for ship in view.ships if ship.sunk], incoming, view.damage_taken)


def enemy_sea(view: View, revealed: Fleet | None = None) -> Json:
    pings = {
        square: {
            "square": index_of(square),
            "block": indices(block(square), RULES),
            "count": count,
            "age": len(view.reports) - number,
        }
        for number, report in enumerate(view.reports, start=1)
        for square, count in report.pings
    }
    sea = _sea(revealed or view.sunk, [ship.name for ship in view.sunk], view.marks, view.damage_dealt)
    return sea | {"pings": list(pings.values())}


def heat(coming: Forecast, note: str) -> Json:
    faintest = coming.chances.ravel().round(4).clip(_FAINTEST).tolist()
    return wire.heat(coming.name, note, coming.chances, "chance of a fresh hit") | {"values": faintest}


def _sea(ships: Iterable[Ship], sunk: list[str], marks: dict[Square, Mark], damage: int) -> Json:
    shown = list(ships)
    return {
        "ships": [
            drawn | {"fires": _burning_parts(ship)}
            for drawn, ship in zip(wire.ships(shown, sunk), shown, strict=True)
        ],
        "roster": wire.roster(RULES, sunk),
        "marks": [{"square": index_of(square), **mark._asdict()} for square, mark in marks.items()],
        "pings": [],
        "tally": f"{damage} of {FLEET_SQUARES} hit · {len(RULES.fleet) - len(sunk)} afloat",
        "heat": None,
    }


def _burning_parts(ship: Ship) -> list[int]:
    damage = ship.damage if isinstance(ship, Vessel) else ship.squares
    return [part for part, square in enumerate(ship.squares) if square in damage]


def _order(order: Order) -> Json:
    if isinstance(order, Move):
        return {"kind": "move", "label": str(order), "ship": order.ship, "direction": order.direction}
    return {"kind": type(order).__name__.lower(), "label": str(order), "square": index_of(order.square)}


def _helm(view: View, ship: Vessel, plan: Plan) -> Json:
    """Where a ship may slide, or why it may not."""
    others = tuple(order for order in plan if not (isinstance(order, Move) and order.ship == ship.name))
    moves = slides(view.ships, ship.name, [order for order in others if isinstance(order, Move)])
    held = why_held(ship)
    if not held and not moves:
        held = f"The {ship.name} is boxed in by other ships and the edge."
    if not held and not points_left(others):
        held = f"No points are left to move the {ship.name}. Take an order back first."
    return {
        "held": held,
        "stuck": ship.stuck and not ship.sunk,
        "slides": [] if held else [move.direction for move in moves],
    }


def _tips(view: View) -> list[Json]:
    return [
        wire.tip(
            TITLES[tip.kind],
            tip.text,
            _TIP_MARKS.get(tip.kind, "aim"),
            indices(tip.squares, RULES),
            sea="own" if tip.own else "enemy",
        )
        for tip in tips(view)
    ]
