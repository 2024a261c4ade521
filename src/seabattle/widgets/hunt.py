"""The Hunt widget."""

from datetime import date, datetime
from functools import partial
from typing import Self

from seabattle.notebook.hunt import NotebookHunt, PastHunt, past_hunts
from seabattle.notebook.menu import Places
from seabattle.play.match import By, Mover
from seabattle.play.wire import Play
from seabattle.screens.drawing import with_map
from seabattle.screens.scheduler import default_scheduler
from seabattle.sea.board import SquareLike
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.layout import Layout
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt import HIDER, HuntGame, new_hunt, par_of, practice_hunt
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import Shot, View
from seabattle.store.database import PATIENTLY
from seabattle.store.preferences import player_named
from seabattle.widgets.battles import PlayPage, settled_rules


class Hunt(PlayPage[NotebookHunt, Game, View]):
    """Sink one fleet in as few shots as you can, with nobody firing back.

    `layout` is the hidden fleet, or its text. Without one the fleet is random, and a `seed` repeats it. A
    hunt with either is practice, and is not stored. `player` is your name. Salvo is refused.

    >>> hunt = sb.Hunt(rules=sb.Rules(rows=3, cols=3, fleet=[2]), layout="A1-B1")
    >>> [hunt.fire(square).result for square in ("C3", "A1", "B1")], hunt.shots
    (['miss', 'hit', 'sunk'], 3)
    """

    def __init__(
        self,
        *,
        rules: Rules | None = None,
        layout: Layout | str | None = None,
        seed: int | None = None,
        player: str | None = None,
        _day: date | None = None,
    ) -> None:
        rules, name = settled_rules(rules, None, layout, None), player_named(player, seed)
        if _day:
            hunt = NotebookHunt.daily(default_scheduler(), name, _day)
        elif layout is None:
            game = HuntGame(rules, Layout.random(rules, stream(root_seed(seed))))
            hunt = NotebookHunt(new_hunt(game, name, is_saved=seed is None), default_scheduler(), seed)
        else:
            hunt = NotebookHunt(practice_hunt(HuntGame(rules, layout), name), default_scheduler(), seed)
        place = "hunt" if _day == date.today() else "own hunt"
        super().__init__(hunt, Places(place, hunt, player_named(player)).owner)

    @classmethod
    def daily(cls, day: date | str | None = None, *, player: str | None = None) -> Self:
        """The hunt of a date, today's by default. Its fleet is the same for everyone, in every release.

        A player has one try at it: calling this again goes on with that try, or shows how it ended. On
        any date but its own it is practice.

        >>> sb.Hunt.daily("2027-01-01").fire("B7").square
        B7
        """
        return cls(player=player, _day=_checked_day(day))

    @staticmethod
    def past(*, player: str | None = None) -> list[PastHunt]:
        """The stored hunts in which this player sank the fleet, the latest first.

        Each has `.shots`, `.par`, `.when`, `.day`, `.practice`, and a `.game` for `sb.review` or `sb.Replay`.

        >>> [hunt.shots - hunt.par for hunt in sb.Hunt.past()]
        []
        """
        return past_hunts(player_named(player), PATIENTLY)

    @property
    def shots(self) -> int:
        """How many have been fired."""
        return len(self.game.moves)

    @property
    def par(self) -> float:
        """Hard's mean number of shots on this fleet."""
        return par_of(self.game.rules, self.game.layouts[HIDER])

    def fire(self, square: SquareLike) -> Shot:
        """Fire at a square, and return the shot. A shot from code makes the hunt practice."""
        view: View = self._screen.act(Play(square, Mover(By.CODE)))
        return view.history[-1]

    def _charts(self) -> list[Chart]:
        state = self._settled_state()
        sea = self._screen.read(partial(self.game._sea_chart, HIDER, "Enemy waters"))
        return [with_map(sea, state["enemy"])]


def _checked_day(day: object) -> date:
    if day is None:
        return date.today()
    if isinstance(day, date):
        return day.date() if isinstance(day, datetime) else day
    try:
        return date.fromisoformat(day.strip() if isinstance(day, str) else "")
    except ValueError:
        raise SeaBattleError(f"day must be a date, or text such as '2027-01-31', not {quote(day)}.") from None
