"""Shows the placements behind one square of Hard's map, when a page points at it."""

from collections import Counter
from collections.abc import Callable

from seabattle.play.screens import drawing
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.locking import locked
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Counted, Reply
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import listed
from seabattle.sea.squares import Square
from seabattle.sea_battle.explaining import count_on
from seabattle.sea_battle.odds.placement_counts import is_finishing
from seabattle.sea_battle.page.wire import CountSquare
from seabattle.sea_battle.view import View

_MOST_NAMED = 6


def show_counts(screen: Screen, counted_view: Callable[[Connection, str], View | None]) -> None:
    """`counted_view(connection, board)` is the position whose count is on that board, if it has one."""

    def count(who: Connection, command: CountSquare) -> Reply:
        with locked():
            view = counted_view(who, command.board)
        if view is None or view.fired_at(square := view.rules.square(command.square)):
            return Reply()
        return Reply(counted=_counted(view, square))

    screen.on(CountSquare, count)


def _counted(view: View, square: Square) -> Counted:
    placements, blockers = count_on(view, square)
    ways = Counter(ship.name for ship in placements)
    named = listed(blockers) if 0 < len(blockers) <= _MOST_NAMED else "the marked squares"
    if placements:
        twice = (
            " A placement counts once for each hit under it."
            if len(set(placements)) < len(placements)
            else ""
        )
        total = " + ".join(f"{name} {count}" for name, count in ways.items())
        text = f"{square}: {total} = {len(placements)}.{twice}"
    elif blockers and set(view.aimed).issuperset(blockers):
        text = f"{square} counts 0, to spread the salvo: it is too near the aim on {named}."
    elif blockers and view.hits.issuperset(blockers) and is_finishing(view):
        text = f"{square} counts 0. Only ships through a hit count now, and none through {named} fits here."
    elif blockers:
        text = f"{square} counts 0: every way for a ship to lie here is blocked, by {named}."
    else:
        text = f"{square} counts 0: no ship left fits through it."
    return Counted(text, drawing.ships(placements, ()), indices(blockers, view.rules))
