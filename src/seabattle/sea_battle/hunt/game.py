"""The truth of a hunt, and its par."""

from functools import lru_cache

from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.pictures import png
from seabattle.sea.squares import SquareLike
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.evaluation.winning import games_for
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.rules import Rules, checked_rules
from seabattle.sea_battle.view import Shot, View

HUNTER, HIDER = SEATS


class HuntGame(Game):
    """A game of Sea Battle in which the turn never passes.

    The hunter has no ships. Both of `layouts` are the hidden fleet, so neither may be shown before the end.
    """

    _both_fire = False

    def __init__(self, rules: Rules, layout: Layout | str) -> None:
        if checked_rules(rules).salvo:
            raise SeaBattleError("A hunt is played one shot at a time, so it cannot be played with Salvo.")
        fleet = layout_under(rules, layout)
        super().__init__(rules, fleet, fleet, starter=HUNTER)

    @property
    def layout(self) -> Layout:
        return self.layouts[HIDER]

    @property
    def sunk(self) -> bool:
        """Whether the whole fleet was sunk. A hunt that was given up is over too."""
        return self.winner == HUNTER

    def _take(self, square: SquareLike) -> tuple[Shot, ...]:
        landed = super()._take(square)
        self.turn = HUNTER
        return landed

    def __repr__(self) -> str:
        standing = "fleet sunk" if self.sunk else "given up" if self.over else "unfinished"
        return f"<Hunt after {counted(len(self.moves), 'shot')}, {standing}>"

    def _repr_png_(self) -> bytes:
        return png([self._sea_chart(HIDER, "Enemy waters")])


@lru_cache(maxsize=64)
def par_of(rules: Rules, layout: Layout) -> float:
    """The mean number of shots that Hard takes to sink this fleet."""
    start = View(rules)
    return float(hard_shots(start, [layout] * games_for(start), stream(root_seed(0))).mean())
