"""What each round told one side about the other's fleet."""

from typing import NamedTuple

from seabattle.armada.rules import POINTS
from seabattle.armada.view import Ping, Shot, View
from seabattle.sea.ships import Ship


class Evidence(NamedTuple):
    shots: tuple[Shot, ...] = ()
    pings: tuple[Ping, ...] = ()
    sunk: tuple[Ship, ...] = ()
    spare_points: int = POINTS
    """What the tracked side did not spend on shots. It moved at most that many ships."""


History = tuple[Evidence, ...]


def about_enemy(view: View) -> History:
    return tuple(Evidence(r.shots, r.pings, r.sunk, POINTS - len(r.incoming)) for r in view.reports)


def given_away(view: View) -> History:
    """The enemy's evidence about this seat, less its sonar, which this seat never sees."""
    return tuple(Evidence(r.incoming, (), r.lost, POINTS - len(r.shots)) for r in view.reports)
