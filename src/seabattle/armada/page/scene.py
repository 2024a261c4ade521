"""What one seat of a game of Armada is shown. Until the end it is made from that seat's view alone."""

from collections.abc import Iterable, Sequence

from msgspec.structs import asdict

from seabattle.armada.coaching import tips
from seabattle.armada.game import Game
from seabattle.armada.odds.belief import index_of
from seabattle.armada.odds.tracker import Forecast, forecast
from seabattle.armada.page import wire
from seabattle.armada.page.plan import Plan, helms, plan_of, points_left
from seabattle.armada.page.wire import LogEntry
from seabattle.armada.rules import FLEET_SQUARES, POINTS, ROUNDS, RULES, Fire, Fleet, Move, Order, Vessel
from seabattle.armada.view import RESULT_NAMES, Mark, Report, Shot, View
from seabattle.play.battle import BattleSession, WhyThere
from seabattle.play.levels import Level, bot_heat
from seabattle.play.match import By, Foe, Match
from seabattle.play.scene import battle_state, urgent_status
from seabattle.play.wire import Ending
from seabattle.screens import drawing
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Heat, Pending, Tip, TipMark
from seabattle.sea.board import Ship, Square
from seabattle.sea.errors import counted, listed
from seabattle.sea.placements import indices

_CHANCE = "probability of a fresh hit"
_TIP_MARKS: dict[str, TipMark] = {"defend": "danger", "bluff": "danger"}


def scene(session: BattleSession[Game], who: Connection) -> wire.ArmadaSnapshot:
    match, background, seat = session.match, session.background, who.own_seat
    state = battle_state(session, who, ending_reason)
    game, battle = match.game, match.phase == "battle"
    view, plan = game.view(seat), plan_of(match, seat)
    own, enemy = own_sea(view), enemy_sea(view, game.view(1 - seat).ships if game.over else None)
    timed_out = _timed_out(match, seat, len(view.reports) - 1)
    advice: list[Tip] | Pending | None = None
    if match.seats[seat].help.tips and not match.game.over:
        advice = (background.get(f"tips {seat}", _tips, view) or []) if battle else []
    if state.heatmap and not game.over:
        # From the player's view: from its own, a bot could draw its fleet.
        if state.heatmap == "bot" and (level := session.bot):
            enemy.heat = background.get(f"enemy {seat}", own_map_heat, level, view, queue=level.queue)
        else:
            enemy.heat = background.get(f"enemy {seat}", enemy_heat, view, state.heatmap)
        own.heat = background.get(f"own {seat}", own_heat, view, state.heatmap)
    if isinstance(answer := session.why_on_show(seat), WhyThere):
        own = answer.sea
    return wire.ArmadaSnapshot(
        rows=RULES.rows,
        cols=RULES.cols,
        status=urgent_status(session, who)
        or status_line(game, seat, session.foe(seat), state.ending, timed_out),
        match=state,
        tips=advice,
        own=own,
        enemy=enemy,
        orders=planning_state(view, plan if battle else (), battle and not game.has_sent(seat)),
        log=[log_entry(report, _timed_out(match, seat, at)) for at, report in enumerate(view.reports)],
    )


def planning_state(view: View, plan: Plan, open: bool) -> wire.Planning:
    moves = tuple(order for order in plan if isinstance(order, Move))
    helm = helms(view.ships, moves, points_left(plan))
    return wire.Planning(open, view.round, ROUNDS, POINTS, points_left(plan), list(map(_order, plan)), helm)


def suggest(sea: wire.ArmadaSea, view: View, orders: Sequence[Order], *, own: bool) -> None:
    """Draw a plan: its moves on the seat's `own` sea, and the rest on the enemy's."""
    for order in orders:
        if own and isinstance(order, Move):
            moved = [ship.slid(order.direction) for ship in view.ships if ship.name == order.ship]
            sea.suggested_moves += drawing.ships(moved, ())
        elif not own and not isinstance(order, Move):
            (sea.noted if isinstance(order, Fire) else sea.suggested_pings).append(index_of(order.square))


def _timed_out(match: Match[Game], seat: int, number: int) -> bool:
    movers = match.seats[seat].movers
    return 0 <= number < len(movers) and movers[number].by is By.CLOCK


def public_sea(game: Game, owner: int) -> wire.ArmadaSea:
    """The shots at it, whose results both sides learn, but not the shooter's sonar (A15)."""
    sea = enemy_sea(game.view(1 - owner), game.view(owner).ships if game.over else None)
    sea.pings = []
    return sea


def own_sea(view: View) -> wire.ArmadaSea:
    incoming = {square: Mark(result, 0) for report in view.reports[-1:] for square, result in report.incoming}
    return _sea(view.ships, [ship.name for ship in view.ships if ship.sunk], incoming, view.damage_taken)


def enemy_sea(view: View, revealed: Fleet | None = None) -> wire.ArmadaSea:
    newest_pings = {
        square: wire.PingMark(index_of(square), count, age=len(view.reports) - number)
        for number, report in enumerate(view.reports, start=1)
        for square, count in report.pings
    }
    sea = _sea(revealed or view.sunk, [ship.name for ship in view.sunk], view.marks, view.damage_dealt)
    sea.pings = list(newest_pings.values())
    return sea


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


def own_map_heat(level: Level, view: View) -> Heat:
    return bot_heat(level.heatmap(view), forecast(view))


def enemy_heat(view: View, name: str) -> Heat:
    return heat(forecast(view), "The probability that a shot in the coming round does new damage.", name)


def own_heat(view: View, name: str) -> Heat:
    note = "Where the enemy would expect to hit you, going by its shots so far."
    return heat(forecast(view, own=True), note, name)


def _sea(ships: Iterable[Ship], sunk: list[str], marks: dict[Square, Mark], damage: int) -> wire.ArmadaSea:
    shown = list(ships)
    return wire.ArmadaSea(
        ships=[
            wire.ShipWithFires(**asdict(drawn), fires=_burning_parts(ship))
            for drawn, ship in zip(drawing.ships(shown, sunk), shown, strict=True)
        ],
        roster=drawing.roster(RULES, sunk),
        tally=f"{damage} of {FLEET_SQUARES} hit",
        marks=[wire.ShotMark(index_of(square), *mark) for square, mark in marks.items()],
        pings=[],
    )


def _burning_parts(ship: Ship) -> list[int]:
    damage = ship.damage if isinstance(ship, Vessel) else ship.squares
    return [part for part, square in enumerate(ship.squares) if square in damage]


def _order(order: Order) -> wire.PlannedOrder:
    if isinstance(order, Move):
        return wire.PlannedOrder("move", f"Move {order}", ship=order.ship, direction=order.direction)
    return wire.PlannedOrder(
        "fire" if isinstance(order, Fire) else "sonar", str(order), index_of(order.square)
    )


def _tips(view: View) -> list[Tip]:
    return [
        Tip(
            tip.title,
            tip.text,
            _TIP_MARKS.get(tip.kind, "aim"),
            indices(tip.squares, RULES),
            sea="own" if tip.own else "enemy",
        )
        for tip in tips(view)
    ]


_TIME_OUT = "Time ran out, so your plan was sent as it stood."


def status_line(game: Game, seat: int, foe: Foe, ending: Ending | None, timed_out: bool) -> str:
    view = game.view(seat)
    if ending:
        return f"{ending.title}. {ending.reason}"
    if game.has_sent(seat):
        return f"Your orders are sent. Waiting for {foe}…"
    if not view.reports:
        return (
            "Spend 3 points: tap Enemy waters to aim, or one of your ships to move it. Then send your orders."
        )
    latest = view.reports[-1]
    hits = [shot.square for shot in latest.incoming if shot.result == "hit"]
    wreckage = {square for ship in latest.lost for square in ship.squares}
    harm = [f"sank your {listed(ship.name for ship in latest.lost)}"] if latest.lost else []
    if others := [square for square in hits if square not in wreckage]:
        harm.append(f"hit you at {listed(others)}")
    answer = ", and ".join(harm) or "did no damage"
    late = [_TIME_OUT] if timed_out else []
    return " ".join([*late, *_findings(latest), f"{foe.opening} {answer}.", f"Plan round {view.round}."])


def log_entry(report: Report, timed_out: bool) -> LogEntry:
    losses = [f"Your {ship.name} sank." for ship in report.lost]
    return LogEntry(
        own=f"{_TIME_OUT if timed_out else ''} {own_news(report)}".strip(),
        enemy=" ".join([_results(report.incoming) if report.incoming else "No shots.", *losses]),
    )


def own_news(report: Report, sank: str = "You sank") -> str:
    moves = [f"Moved the {order}." for order in report.orders if isinstance(order, Move)]
    return " ".join([*moves, *_findings(report, sank)]) or "No orders."


def ending_reason(game: Game, seat: int, foe: Foe) -> str:
    view = game.view(seat)
    taken, dealt = view.damage_taken, view.damage_dealt
    if taken == dealt == FLEET_SQUARES:
        return f"Both fleets went down in round {view.round}."
    if dealt == FLEET_SQUARES:
        return f"You sank the whole enemy fleet in round {view.round}."
    if taken == FLEET_SQUARES:
        return f"{foe.opening} sank your fleet in round {view.round}."
    if taken == dealt:
        return f"After {ROUNDS} rounds each side had {counted(taken, 'square')} hit."
    return (
        f"After {ROUNDS} rounds the less damaged fleet wins. "
        f"You took {counted(taken, 'hit')}, and {foe} took {dealt}."
    )


def _findings(report: Report, sank: str = "You sank") -> list[str]:
    return [
        *(f"Sonar on {square} heard {counted(count, 'ship square')}." for square, count in report.pings),
        *([_results(report.shots)] if report.shots else []),
        *(f"{sank} the {ship.name}!" for ship in report.sunk),
    ]


def _results(shots: Sequence[Shot]) -> str:
    return ", ".join(f"{square} {RESULT_NAMES[result]}" for square, result in shots) + "."
