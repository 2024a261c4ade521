"""The Inspector widget, and comparing two bots."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from seabattle import armada
from seabattle.arena.simulation import MOST_GAMES, Comparison, Disagreement, rules_and_fleets, shots_fired
from seabattle.armada import view as armada_view
from seabattle.armada.page.replay import OrdersInspector
from seabattle.games import kind_of_game
from seabattle.play.inspector import InspectorScreen
from seabattle.play.levels import levels_of
from seabattle.play.replay import GoTo
from seabattle.screens.drawing import has_map
from seabattle.screens.scheduler import default_scheduler
from seabattle.sea.chance import root_seed
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, checked_bot, whole_number
from seabattle.sea.layout import Layout, checked_seat
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.page.inspector import ShotInspector, ShownPosition, positions_in
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import View
from seabattle.widgets.analyser import PositionPage, read_position
from seabattle.widgets.traits import trait


class Inspector(PositionPage[InspectorScreen]):
    """One position, with two bots' maps, their choices and their difference.

    With no `second`, the first bot is set beside the exact odds. Start from a `view`, or its grid as text, or
    step through the shots that `seat` fired in a `game`. Giving both is refused. A Sea Battle position can
    be marked by hand. In Armada it shows each admiral's orders and reasons.

    >>> inspector = sb.Inspector(sb.bots.hard, sb.bots.medium)
    >>> inspector.mark("E5", "hit")
    >>> inspector.view.hits
    frozenset({E5})
    """

    def __init__(
        self,
        first: Any,
        second: Any = None,
        view: View | armada.View | str | None = None,
        game: Game | armada.Game | None = None,
        *,
        seat: int = 0,
        _positions: Sequence[ShownPosition] = (),
    ) -> None:
        if view is not None and game is not None:
            raise SeaBattleError("Give view or game, not both: a game has its own positions.")
        bots = [checked_bot(first)] if second is None else [checked_bot(first), checked_bot(second)]
        levels, scheduler, seat = levels_of(bots), default_scheduler(), checked_seat(seat)
        screen: InspectorScreen
        if isinstance(game, armada.Game):
            views = [both[seat] for both in game.views_by_round() if not both[seat].over]
            screen = OrdersInspector(levels, views, scheduler)
        elif isinstance(view, armada.View):
            screen = OrdersInspector(levels, [armada_view.playable(view)], scheduler)
        elif game is not None:
            kind_of_game(game)
            screen = ShotInspector(levels, positions_in(game, seat), scheduler)
        else:
            start = View(SEA_BATTLE) if view is None else read_position(view, SEA_BATTLE)
            screen = ShotInspector(levels, _positions or [ShownPosition(start)], scheduler)
        super().__init__(screen)

    @trait(GoTo)
    def step(self) -> int:
        """Which position of the game or the comparison is on show, from 0."""
        return self._screen.step

    def _charts(self) -> list[Chart]:
        if all(has_map(board["sea"]) for board in self._settled_state()["boards"]):
            return self._screen.charts()
        return [replace(self.view._chart(), title="Position")]

    def __repr__(self) -> str:
        return f"<Inspector: {' and '.join(level.title for level in self._screen.levels)}>"


@dataclass(frozen=True, eq=False, repr=False)
class ShownComparison(Comparison):
    """In a notebook it shows itself as an Inspector on its disagreements."""

    @cached_property
    def inspector(self) -> Inspector:
        first, second = self._levels
        positions = [
            ShownPosition(each.view, f"{self!r} {self._two_shots(each)}", (each.first, each.second))
            for each in self.disagreements
        ]
        agreed = ShownPosition(View(self._rules), f"{self!r} They agreed in every position that was tried.")
        return Inspector(first.bot, second.bot, _positions=positions or [agreed])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = self.inspector._repr_mimebundle_(**options)
        return data | {"text/plain": repr(self)}, metadata

    def _two_shots(self, each: Disagreement) -> str:
        first, second = (level.title for level in self._levels)
        shots = f"Here {first} fires at {each.first} and {second} at {each.second}"
        chances = exact_map(each.view).chances
        one, other = f"{chances[each.first]:.1%}", f"{chances[each.second]:.1%}"
        if one == other:
            return f"{shots}: they differ at no cost, since the two squares are as likely to hit."
        return f"{shots}: their probabilities of a hit are {one} and {other}."


def compare(
    first: Any,
    second: Any,
    *,
    games: int | None = None,
    seed: int | None = 0,
    rules: Rules | None = None,
    layouts: Layout | Iterable[Layout | str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> ShownComparison:
    """Let two Sea Battle bots sink the same fleets, and find where they disagree most.

    `.difference` is the first's mean shots less the second's, and `.margin` is half the width of its 95%
    interval. Each of `.disagreements` has a `.view`, the `.first` and `.second` shots, and the `.loss`: the
    probability of a hit that the worse shot gave up. A bot's illegal move is refused. `rules`,
    `layouts`, `workers` and `executor` are as in `simulate`. By default there are 200 games, or one for
    each of `layouts` but at least two.

    >>> sb.compare(sb.bots.hard, sb.bots.easy, games=10).difference < 0
    True
    """
    one, other = levels_of([checked_bot(first), checked_bot(second)])
    root, count = root_seed(seed), None if games is None else whole_number(games, "games", 2, MOST_GAMES)
    rules, fleets = rules_and_fleets(rules, layouts, count or MOST_GAMES)
    count = count or (max(len(fleets), 2) if fleets else 200)
    played = list(shots_fired([one.bot, other.bot], rules, root, count, fleets, workers, executor))
    return ShownComparison((one, other), rules, root, fleets, [played[:count], played[count:]])
