"""What each round told one side about the other's fleet."""

from typing import NamedTuple

from seabattle.armada.rules import POINTS
from seabattle.armada.view import Ping, Shot, View, checked_view
from seabattle.sea.ships import Ship


class Evidence(NamedTuple):
    shots: tuple[Shot, ...] = ()
    pings: tuple[Ping, ...] = ()
    sunk: tuple[Ship, ...] = ()
    spare_points: int = POINTS
    """What the tracked side did not spend on shots. It moved at most that many ships."""
    returned: tuple[Shot, ...] = ()
    lost: tuple[Ship, ...] = ()
    """The tracked side's own shots, and what they sank. They tell what a shot is worth to it."""


History = tuple[Evidence, ...]


def about_enemy(view: View) -> History:
    return tuple(
        Evidence(r.shots, r.pings, r.sunk, POINTS - len(r.incoming), r.incoming, r.lost)
        for r in checked_view(view).reports
    )


def given_away(view: View) -> History:
    """The enemy's evidence about this seat, less its sonar, which this seat never sees."""
    return reversed_sides(about_enemy(view))


def reversed_sides(history: History) -> History:
    """What the same rounds told the tracked side, less its sonar."""
    return tuple(Evidence(e.returned, (), e.lost, POINTS - len(e.shots), e.shots, e.sunk) for e in history)
