"""The forecast: where a shot would do fresh damage in the coming round."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from seabattle.armada.odds.evidence import about_enemy, given_away
from seabattle.armada.odds.geometry import SQUARES
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.armada.odds.tracker import forecast_outcomes
from seabattle.armada.rules import RULES
from seabattle.armada.view import View
from seabattle.sea.calls import reported_as
from seabattle.sea.cancelling import stop_if_cancelled
from seabattle.sea.errors import flag
from seabattle.sea.mapped import Mapped
from seabattle.sea.pictures.chart import Chart
from seabattle.sea.pictures.scale import Shading
from seabattle.sea.placements import Floats
from seabattle.sea.square_groups import Squares
from seabattle.sea.squares import Square


@dataclass(frozen=True, eq=False, repr=False)
class Forecast(Mapped):
    name: str
    chances: Floats
    """Of a fresh hit, rows × cols. Zero on wrecks."""
    best: tuple[Square, ...]
    by_ship: Mapping[str, Floats]
    """The share of `chances` that falls on each ship afloat, by name."""
    _sea: Chart

    def __post_init__(self) -> None:
        vars(self)["best"] = Squares(self.best)

    def __repr__(self) -> str:
        return f"<{self.name}: best at {', '.join(map(str, self.best)) or 'no square'}>"

    def _chart(self) -> Chart:
        heat = Shading(self.chances, "probability of a fresh hit")
        return replace(self._sea, title=self.name, heat=heat, best=self.best)


@reported_as("armada.forecast")
def forecast(view: View, *, own: bool = False) -> Forecast:
    """The probability of a fresh hit on each square of Enemy waters, in the coming round.

    With `own`, it is what the enemy's shots have given away about this seat's fleet.

    >>> view = sb.Armada(seed=0).view
    >>> round(float(armada.forecast(view).chances.sum()))  # The enemy has 11 ship squares.
    11
    """
    if flag(own, "own"):
        return forecast_of("Given away", forecast_outcomes(given_away(view)), view._fleet_chart())
    return forecast_of("Forecast", forecast_outcomes(about_enemy(view)), view._chart())


def forecast_of(name: str, coming: ShotOutcomes, sea: Chart) -> Forecast:
    stop_if_cancelled()
    top = np.isclose(coming.hit, coming.hit.max(), rtol=1e-5) & (coming.hit > 0)
    best = tuple(SQUARES[index] for index in np.flatnonzero(top))
    by_ship = {ship: own.reshape(RULES.shape).copy() for ship, own in coming.hit_by_ship.items()}
    return Forecast(name, coming.hit.reshape(RULES.shape).copy(), best, by_ship, sea)
