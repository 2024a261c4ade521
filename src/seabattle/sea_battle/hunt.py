"""The hunt: sink one fleet in as few shots as you can, with nobody firing back."""

from contextlib import suppress
from datetime import date
from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import Any

from seabattle.play.match import Match, Seat, prepared_match
from seabattle.sea.board import Ship, SquareLike
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import png
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import SEATS, Layout, layout_under
from seabattle.sea_battle import Game, Rules, Shot, View, checked_rules
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.evaluation.winning import games_for
from seabattle.sea_battle.kind import SeaBattleKind

HUNT_ID = "hunt"
HUNTER, HIDER = SEATS
_ENEMY = Seat(level="enemy")
"""Nobody plays in the other seat. This is how a stored hunt says so."""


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


class HuntKind(SeaBattleKind):
    id, title, game_type = HUNT_ID, "Hunt", HuntGame

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> HuntGame:
        return HuntGame(rules, second)

    def awards_points(self, rules: Rules) -> bool:
        return False


HUNT = HuntKind()


def new_hunt(game: Game, player: str, **fields: Any) -> Match[Game]:
    """A hunt that is ready for its next shot. `fields` are those of the match."""
    return Match(HUNT, game, (Seat(player), _ENEMY), started=True, **fields)


def practice_hunt(game: Game, player: str) -> Match[Game]:
    """A hunt for a fleet that someone has chosen. It counts for nothing."""
    return prepared_match(HUNT, game, (Seat(player), _ENEMY))


@lru_cache(maxsize=64)
def par_of(rules: Rules, layout: Layout) -> float:
    """The mean number of shots that Hard takes to sink this fleet."""
    start = View(rules)
    return float(hard_shots(start, [layout] * games_for(start), stream(root_seed(0))).mean())


# Every release must deal the same fleet of the day, so this shares no code with other dealing.

_SIDE = 10
DAILY_RULES = Rules(rows=_SIDE, cols=_SIDE, fleet=(5, 4, 3, 3, 2), touching=False)


def daily_fleet(day: date) -> Layout:
    """Each legal layout is as likely as the next: whole fleets are thrown down until no two ships touch."""
    attempts = count()
    while True:
        with suppress(SeaBattleError):
            return Layout(DAILY_RULES, _thrown(f"seabattle hunt {day.isoformat()} {next(attempts)}"))


def _thrown(words: str) -> tuple[Ship, ...]:
    """The digits of the words' hash say where each ship lies."""
    number, ships = int.from_bytes(sha256(words.encode()).digest(), "big"), []
    for kind in DAILY_RULES.fleet:
        number, across = divmod(number, 2)
        number, line = divmod(number, _SIDE)
        number, start = divmod(number, _SIDE - kind.length + 1)
        ships.append(Ship.lying(kind, (line, start) if across else (start, line), bool(across)))
    return tuple(ships)
