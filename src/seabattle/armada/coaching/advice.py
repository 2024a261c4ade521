"""Tips U1 to U6 for one position. They claim only what the view supports."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from seabattle.armada.fleet import Vessel
from seabattle.armada.odds.evidence import about_enemy, given_away
from seabattle.armada.odds.geometry import SQUARES, index_of, shape
from seabattle.armada.odds.shot_outcomes import ShotOutcomes
from seabattle.armada.odds.tracker import track
from seabattle.armada.orders import block
from seabattle.armada.rules import POINTS, ROUNDS, RULES
from seabattle.armada.view import Result, View, checked_view
from seabattle.pictures.chart import Chart, Pictured
from seabattle.sea.errors import counted, listed
from seabattle.sea.placements import Floats
from seabattle.sea.squares import Square

TITLES = {
    "lead": "Lead your shots",
    "near": "Follow near misses",
    "wounded": "Hunt the wounded",
    "defend": "Defend",
    "sonar": "Sonar when lost",
    "bluff": "Bluff",
}
# A square is marked only if it has this share of the probability on the forecast's best.
_WORTH_A_SHOT = 0.5
# A clue is one step from the rest of its ship, and the ship may slide one more.
_REACH = 2
_WORTH_SAYING = 0.25
# The tips benchmark finds no position where a ping beats two shots. Below this, it loses least.
_LOST = 0.15


@dataclass(frozen=True)
class Tip(Pictured):
    kind: Literal["lead", "near", "wounded", "defend", "sonar", "bluff"]
    squares: tuple[Square, ...]
    text: str
    view: View = field(repr=False, compare=False)

    @property
    def own(self) -> bool:
        """Whether the squares are on the seat's own sea."""
        return self.kind in ("defend", "bluff")

    def __str__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea = self.view._fleet_chart() if self.own else self.view._chart()
        return replace(sea, title=TITLES[self.kind], marks={**sea.marks, "aim": self.squares})


class _Ranked(NamedTuple):
    worth: float
    """In expected hits, made or avoided, for one point spent as the tip says."""
    tip: Tip


def tips(view: View) -> list[Tip]:
    """The tips that this position raises, the one that is worth most first.

    The first tip that aims shots starts with a best square of the forecast, and none marks more squares
    than a round can fire at.
    """
    if checked_view(view).over:
        return []
    coming = track(about_enemy(view)).outcomes
    last_shot = float(np.sort(coming.hit.round(12))[-POINTS])
    ranked = sorted([*_attack(view, coming.hit), *_defence(view, last_shot)], key=lambda each: -each.worth)
    return [*(tip for _, tip in ranked), *_sonar(view, coming)]


def _attack(view: View, hit: Floats) -> list[_Ranked]:
    """The forecast's best squares, each under the first clue that accounts for it."""
    # Rounded, so that squares that are equal by symmetry keep the board's order.
    worth = dict(zip(SQUARES, hit.round(12).tolist(), strict=True))
    best = sorted((s for s in SQUARES if s not in view.wreckage), key=lambda square: -worth[square])
    left = [square for square in best if worth[square] >= _WORTH_A_SHOT * worth[best[0]]]
    found = []
    for clue in _wounded, _lead, _near, _heard:
        if tip := clue(view, left):
            found.append(tip)
            left = [square for square in left if square not in tip.squares]
    if unexplained := tuple(square for square in best[:POINTS] if square in left):
        found.append(_search(view, unexplained, alone=not found))
    found.sort(key=lambda tip: best.index(tip.squares[0]))
    return [_Ranked(worth[tip.squares[0]], tip) for tip in found]


def _latest(view: View, *results: Result) -> list[Square]:
    shots = [shot for report in view.reports[-1:] for shot in report.shots]
    return [square for square, result in shots if result in results and square not in view.wreckage]


def _within(steps: int, origins: Iterable[Square]) -> set[Square]:
    reach = set(origins)
    for _ in range(steps):
        reach |= {beside for square in reach for beside in RULES.around(square)}
    return reach


def _best_in(region: Collection[Square], ranked: list[Square]) -> tuple[Square, ...]:
    return tuple(square for square in ranked if square in region)[:POINTS]


def _behind(targets: tuple[Square, ...], clues: list[Square]) -> list[Square]:
    """The clues that point to any of these targets."""
    return [clue for clue in clues if not _within(_REACH, [clue]).isdisjoint(targets)]


def _stuck(view: View, square: Square) -> tuple[bool, float]:
    """Whether the ship just found on this square is proved to have moved last round, and the probability."""
    belief = track(about_enemy(view)).now
    stayed, moved = sum(
        (
            belief.chances(kind).sum(axis=1) @ shape(kind.length).covers[:, index_of(square)]
            for kind in view.afloat
        ),
        start=np.zeros(2),
    )
    # The belief never rules out a possible state, so a zero in it is a proof.
    return bool(stayed == 0), float(moved / (stayed + moved))


def _wounded(view: View, ranked: list[Square]) -> Tip | None:
    stuck = {square: _stuck(view, square) for square in _latest(view, "hit", "burning")}
    square = max(stuck, key=stuck.__getitem__, default=None)
    if square is None:
        return None
    proved, probability = stuck[square]
    targets = _best_in(_within(_REACH, [square]), ranked)
    if probability < _WORTH_SAYING or not targets:
        return None
    text = (
        f"The ship on {square} is stuck: it is damaged, and it must have moved last round."
        if proved
        else f"The ship on {square} is damaged, and cannot move if it moved last round: "
        f"about {min(probability, 0.99):.0%} likely."
    )
    return Tip("wounded", targets, f"{text} Try {listed(targets, 'or')}.", view)


def _lead(view: View, ranked: list[Square]) -> Tip | None:
    free = [square for square in _latest(view, "hit", "burning") if not _stuck(view, square)[0]]
    targets = _best_in(_within(_REACH, free), ranked)
    if not targets:
        return None
    text = (
        f"What you found on {listed(_behind(targets, free))} may move before your shots land. "
        f"Cover where it could be: try {listed(targets, 'or')}."
    )
    return Tip("lead", targets, text, view)


def _near(view: View, ranked: list[Square]) -> Tip | None:
    # A near miss that a new wreck accounts for is no lead.
    new_wrecks = {square for report in view.reports[-1:] for ship in report.sunk for square in ship.squares}
    near = [square for square in _latest(view, "near") if new_wrecks.isdisjoint(RULES.around(square))]
    targets = _best_in(_within(_REACH, near), ranked)
    if not targets:
        return None
    text = (
        f"A ship was next to {listed(_behind(targets, near))}, and may be one square further now. "
        f"Try {listed(targets, 'or')}."
    )
    return Tip("near", targets, text, view)


def _heard(view: View, ranked: list[Square]) -> Tip | None:
    ping = next((ping for report in view.reports[-1:] for ping in report.pings if ping.count), None)
    targets = _best_in(_within(1, block(ping.square)), ranked) if ping else ()
    if not (ping and targets):
        return None
    text = (
        f"Sonar on {ping.square} heard {counted(ping.count, 'ship square')}. "
        f"Allowing for moves, try {listed(targets, 'or')}."
    )
    return Tip("lead", targets, text, view)


def _search(view: View, targets: tuple[Square, ...], *, alone: bool) -> Tip:
    """For good squares that no clue of the last round accounts for."""
    if not view.reports:
        reason = "Nothing is known yet. A shot also listens for near misses, and ships most often lie on"
    elif alone:
        reason = "Allowing for moves, everything seen so far points to"
    else:
        reason = "Allowing for moves, everything seen so far also points to"
    return Tip("lead", targets, f"{reason} {listed(targets)}.", view)


def _sonar(view: View, coming: ShotOutcomes) -> list[Tip]:
    if coming.hit.max() >= _LOST or view.round == ROUNDS:
        return []
    centre = SQUARES[int(np.argmax(coming.sonar_bits.round(9)))]
    text = (
        f"No square is better than {coming.hit.max():.0%}. A ping on {centre} would tell most, "
        "but it costs two shots, and those usually find a ship a little sooner."
    )
    return [Tip("sonar", tuple(block(centre)), text, view)]


def _defence(view: View, shot: float) -> list[_Ranked]:
    """To move or to stay, for the ship just hit that gains most by moving. `shot` is what staying keeps."""
    struck = {s.square for report in view.reports[-1:] for s in report.incoming if s.result == "hit"}
    ships = {ship.name: ship for ship in view.ships if struck.intersection(ship.squares)}
    moves = [(ships[move.ship], move.direction) for move in view.legal_moves if move.ship in ships]
    if not moves:
        return []
    danger = track(given_away(view)).danger
    saved, ship = max(
        ((_risk(ship, danger) - _risk(ship.slid(way), danger), ship) for ship, way in moves),
        key=lambda option: option[0],
    )
    parts = _whole_parts(ship)
    defend = (
        f"Your {ship.name} was just hit, and has {counted(len(parts), 'square')} left. "
        "Moving it costs a shot and may save it."
    )
    bluff = (
        f"The enemy may expect your {ship.name} to dodge. Staying still sometimes keeps a shot, "
        "and leaves it free to move next round."
    )
    return [
        _Ranked(saved, Tip("defend", parts, defend, view)),
        _Ranked(shot, Tip("bluff", parts, bluff, view)),
    ]


def _whole_parts(ship: Vessel) -> tuple[Square, ...]:
    return tuple(square for square in ship.squares if square not in ship.damage)


def _risk(ship: Vessel, danger: Floats) -> float:
    return float(sum(danger[index_of(square)] for square in _whole_parts(ship)))
