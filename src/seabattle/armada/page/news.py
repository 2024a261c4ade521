"""The status line, the log and the ending of a game of Armada, in words."""

from collections.abc import Sequence

from seabattle.armada.game import Game
from seabattle.armada.page.wire import LogEntry
from seabattle.armada.rules import FLEET_SQUARES, ROUNDS, Move
from seabattle.armada.view import RESULT_NAMES, Report, Shot
from seabattle.play.names import Foe
from seabattle.play.wire import Ending
from seabattle.sea.errors import counted, listed

_TIME_OUT = "Time ran out, so your plan was sent as it stood."


def status(game: Game, seat: int, foe: Foe, ending: Ending | None, timed_out: bool) -> str:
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
