"""Tips U1 to U6 for one position. They claim only what the view supports."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from seabattle.armada.fleet import Vessel
from seabattle.armada.odds.evidence import about_enemy
from seabattle.armada.odds.geometry import SQUARES, index_of, shape
from seabattle.armada.odds.tracker import track
from seabattle.armada.orders import block
from seabattle.armada.rules import POINTS, ROUNDS, RULES
from seabattle.armada.view import View, checked_view
from seabattle.pictures.chart import Chart, Pictured
from seabattle.sea.errors import counted, listed
from seabattle.sea.square_groups import Squares
from seabattle.sea.squares import Square

TITLES = {
    "lead": "Lead your shots",
    "near": "Follow near misses",
    "wounded": "Hunt the wounded",
    "defend": "Defend",
    "sonar": "Sonar when lost",
    "bluff": "Bluff",
}
_WORTH_A_SHOT = 0.05
_WORTH_SAYING = 0.25
_A_LEAD = 0.33


@dataclass(frozen=True)
class Tip(Pictured):
    kind: Literal["lead", "near", "wounded", "defend", "sonar", "bluff"]
    squares: tuple[Square, ...]
    text: str
    view: View = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        vars(self)["squares"] = Squares(self.squares)

    @property
    def own(self) -> bool:
        """Whether the squares are on the seat's own sea."""
        return self.kind in ("defend", "bluff")

    def __str__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea = self.view._fleet_chart() if self.own else self.view._chart()
        return replace(sea, title=TITLES[self.kind], marks={**sea.marks, "aim": self.squares})


def tips(view: View) -> list[Tip]:
    """The tips that this position raises, the one that matters most first."""
    if checked_view(view).over:
        return []
    latest = [shot for report in view.reports[-1:] for shot in report.shots]
    latest = [shot for shot in latest if shot.square not in view.wreckage]
    stuck = {square: _stuck(view, square) for square, result in latest if result in ("hit", "burning")}
    free = [square for square, (_, proved) in stuck.items() if not proved]
    # A near miss that a new wreck accounts for is no lead.
    near = [s for s, result in latest if result == "near" and view.wreckage.isdisjoint(RULES.around(s))]
    threatened = _threatened(view)
    attack = [tip for tip in (_wounded(view, stuck), _lead(view, free), _near(view, near)) if tip]
    search = None if attack else _sonar(view) or _old_lead(view)
    defence = _defend(view, threatened), _bluff(view, threatened)
    return [tip for tip in (*attack[:1], defence[0], *attack[1:], search, defence[1]) if tip]


def _targets(view: View, squares: set[Square]) -> tuple[Square, ...]:
    """Those that could well be fresh hits, the likeliest first."""
    hit = track(about_enemy(view)).outcomes.hit
    worthy = [square for square in sorted(squares) if hit[index_of(square)] >= _WORTH_A_SHOT]
    return tuple(sorted(worthy, key=lambda square: -hit[index_of(square)]))


def _beside(squares: list[Square]) -> set[Square]:
    return {near for square in squares for near in RULES.around(square)}


def _stuck(view: View, square: Square) -> tuple[float, bool]:
    """The chance that the ship just found on this square moved last round, and whether that is proved."""
    belief = track(about_enemy(view)).now
    stayed, moved = sum(
        (
            belief.chances(kind).sum(axis=1) @ shape(kind.length).covers[:, index_of(square)]
            for kind in view.afloat
        ),
        start=np.zeros(2),
    )
    # The belief never rules out a possible state, so a zero in it is a proof.
    return float(moved / (stayed + moved)), bool(stayed == 0)


def _wounded(view: View, stuck: dict[Square, tuple[float, bool]]) -> Tip | None:
    square = max(stuck, key=lambda found: stuck[found][::-1], default=None)
    if square is None or stuck[square][0] < _WORTH_SAYING:
        return None
    chance, proved = stuck[square]
    targets = _targets(view, _beside([square])) or _targets(view, _beside(list(_beside([square]))))
    text = (
        f"The ship on {square} is stuck: it is damaged, and it must have moved last round."
        if proved
        else f"The ship on {square} is damaged, and cannot move if it moved last round: "
        f"about {min(chance, 0.99):.0%} likely."
    )
    return Tip("wounded", targets, f"{text} Try {listed(targets[:POINTS], 'or')}.", view) if targets else None


def _lead(view: View, found: list[Square]) -> Tip | None:
    targets = _targets(view, {*found, *_beside(found)})
    if not targets:
        return None
    text = (
        f"What you found on {listed(found)} may move before your shots land. Cover where it could be: "
        f"{listed(targets[:POINTS])} look{'s' * (len(targets) == 1)} best."
    )
    return Tip("lead", targets, text, view)


def _near(view: View, near: list[Square]) -> Tip | None:
    beside = _beside(near)
    targets = _targets(view, beside | _beside(list(beside)))[: 4 * len(near)]
    if not targets:
        return None
    text = (
        f"A ship was next to {listed(near)}, and may be one square further now. "
        f"Try {listed(targets[:POINTS], 'or')}."
    )
    return Tip("near", targets, text, view)


def _sonar(view: View) -> Tip | None:
    coming = track(about_enemy(view)).outcomes
    if coming.hit.max() >= _A_LEAD or view.round == ROUNDS:
        return None
    centre = SQUARES[int(np.argmax(coming.sonar_bits.round(9)))]
    text = (
        f"No square is better than {coming.hit.max():.0%}. A ping on {centre} would narrow the search most, "
        "at the price of two shots."
    )
    return Tip("sonar", tuple(block(centre)), text, view)


def _old_lead(view: View) -> Tip | None:
    targets = _targets(view, set(SQUARES))[:POINTS]
    text = "The last round gave no new lead. Allowing for moves, the earlier clues point to"
    return Tip("lead", targets, f"{text} {listed(targets)}.", view) if targets else None


def _threatened(view: View) -> Vessel | None:
    """The ship just hit that is nearest to sinking, of those that can move."""
    struck = {shot.square for report in view.reports[-1:] for shot in report.incoming if shot.result == "hit"}
    movable = {move.ship for move in view.legal_moves}
    ships = [ship for ship in view.ships if ship.name in movable and struck.intersection(ship.squares)]
    return min(ships, key=lambda ship: ship.length - len(ship.damage), default=None)


def _whole_parts(ship: Vessel) -> tuple[Square, ...]:
    return tuple(square for square in ship.squares if square not in ship.damage)


def _defend(view: View, ship: Vessel | None) -> Tip | None:
    if ship is None:
        return None
    text = (
        f"Your {ship.name} was just hit, and has {counted(len(_whole_parts(ship)), 'square')} left. "
        "Moving it costs a shot and may save it."
    )
    return Tip("defend", _whole_parts(ship), text, view)


def _bluff(view: View, ship: Vessel | None) -> Tip | None:
    if ship is None:
        return None
    text = (
        f"The enemy may expect your {ship.name} to dodge. Staying still sometimes keeps a shot, "
        "and leaves it free to move next round."
    )
    return Tip("bluff", _whole_parts(ship), text, view)
