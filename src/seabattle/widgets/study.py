"""The widgets that study a position or a finished game: the Analyser, the Inspector and the Replay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from seabattle import armada
from seabattle.arena.simulation import MOST_GAMES, Comparison, Disagreement, rules_and_fleets, shots_fired
from seabattle.armada import view as armada_view
from seabattle.armada.page.study import ArmadaReplay, OrdersInspector
from seabattle.games import AnyView, kind_of_game, kind_of_rules
from seabattle.notebook.menu import Places
from seabattle.play.kind import levels_of, play_answer
from seabattle.play.replay import GoTo, InspectorScreen, ReplayScreen, TakeSeat
from seabattle.screens.background import default_scheduler
from seabattle.screens.drawing import has_map, is_pending, sea_chart
from seabattle.screens.wire import ChooseHeatmap, ShowTips
from seabattle.sea.board import BoardRules, SquareLike
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, checked_bot, counted, instance_of, quote, whole_number
from seabattle.sea.files import PathLike, saving
from seabattle.sea.layout import SEATS, Layout, checked_seat
from seabattle.sea_battle import SEA_BATTLE, Game, Rules, View, checked_view
from seabattle.sea_battle.odds.exact import ExactMap, exact_map, what_if
from seabattle.sea_battle.page.analyser import AnalyserScreen, PositionEditor
from seabattle.sea_battle.page.session import HuntReplay
from seabattle.sea_battle.page.study import SeaBattleReplay, ShotInspector, ShownPosition, positions_in
from seabattle.sea_battle.page.wire import MarkSquare, Undo
from seabattle.sea_battle.written_positions import read_line
from seabattle.store.games import PastGame
from seabattle.store.saved_games import AnyGame
from seabattle.widgets.page import BoardPage, trait

E = TypeVar("E", bound=PositionEditor | InspectorScreen)


class PositionPage(BoardPage[E, View]):
    @property
    def _editor(self) -> PositionEditor:
        if not isinstance(self._screen, PositionEditor):
            raise SeaBattleError("Only a Sea Battle position can be marked by hand.")
        return self._screen

    def _show(self, view: View | str) -> None:
        given = read_position(view, self._editor.view.rules)
        self._editor.change(partial(self._editor.show, given))

    @trait(write=_show)
    def view(self) -> View:
        """The position on the board. Set it to a `View`, a grid or a shared line: a step that can be undone.

        >>> a = sb.Analyser()
        >>> a.view = sb.View.from_marks(sb.SEA_BATTLE, hits="B7")
        >>> "B7" in a.view.hits
        True
        """
        view: View = self._screen.view
        return view

    def mark(self, square: SquareLike, mark: str) -> None:
        """Mark a square as "miss", "hit" or "unknown". Marking a wreck's square lifts that wreck.

        Where hits are named, a ship's name marks a hit on that ship.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> sorted(a.view.misses)
        [E5]
        """
        self._editor.act(MarkSquare(str(self.view.rules.square(square)), mark))

    def sink(self, ship: str) -> None:
        """Mark a wreck by its ends, as in "A1-C1". One that the fleet or the rules do not allow is refused.

        >>> a = sb.Analyser()
        >>> a.sink("A1-B1")
        >>> a.view.sunk
        (<Destroyer A1-B1>,)
        """
        self._editor.change(partial(self._editor.add_wreck, instance_of(ship, str, "A wreck", "'A1-C1'")))

    def undo(self) -> None:
        """Take back the latest change to the position, if there is one.

        >>> a = sb.Analyser()
        >>> a.mark("E5", "miss")
        >>> a.undo()
        >>> a.view.fired_at("E5")
        False
        """
        self._editor.act(Undo())


def read_position(view: object, rules: Rules) -> View:
    """`rules` are for a grid. A view and a shared line have their own."""
    if not isinstance(view, str):
        return checked_view(view)
    return View.parse(view, None if read_line(view) else rules)


class Analyser(PositionPage[AnalyserScreen]):
    """Mark a Sea Battle position by hand, or start from a `View` or text, and see its odds and tips.

    `view` is a `View`, a grid as `View.parse` reads it, or a line from `View.share`. `rules` are for a grid
    or an empty board. `heatmap` is "exact", "hard", "difference", "information" or "perfect". False hides
    the map, the best square, the tips and the number of layouts until **Show answer** is pressed, for each
    position.

    Text that holds no grid is refused. The page asks what a grid's unknown symbols mean, and the board is
    empty until it is told.

    >>> a = sb.Analyser("x..\\n...\\n..o", rules=sb.Rules(rows=3, cols=3, fleet=[2]))
    >>> a
    <Analyser: 3×3, 2 shots, 1 ship afloat, exact map>
    >>> sb.Analyser(a.view, heatmap=False)
    <Analyser: 3×3, 2 shots, 1 ship afloat, answer hidden>
    """

    def __init__(
        self,
        view: View | str | None = None,
        *,
        rules: Rules | None = None,
        heatmap: str | bool = "exact",
        tips: bool = True,
    ) -> None:
        analysis = AnalyserScreen(View(SEA_BATTLE if rules is None else rules), default_scheduler())
        if isinstance(view, str) and not read_line(view):
            analysis.show_grid(view, {})
        elif view is not None:
            analysis.show(read_position(view, analysis.view.rules))
        if rules not in (None, analysis.view.rules):
            raise SeaBattleError("A view or a shared position keeps its own rules. Leave out rules.")
        analysis.earlier.clear()  # There is nothing to undo yet.
        analysis.act(ChooseHeatmap(heatmap))
        analysis.act(ShowTips(tips))
        super().__init__(analysis, Places("analyser", analysis).owner)

    @trait(ChooseHeatmap)
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False while the answer is hidden."""
        return not self._screen.answer_hidden and self._screen.heatmap

    @trait(ShowTips)
    def tips(self) -> bool:
        """Whether the tips are turned on."""
        return self._screen.tips

    def what_if(self, square: SquareLike) -> dict[str, ExactMap | None]:
        """The exact map after a "hit" and after a "miss" on the square. None if that cannot happen.

        A square that has been fired at is refused.

        >>> a = sb.Analyser(rules=sb.Rules(rows=3, cols=3, fleet=[2]))
        >>> {result: odds.layouts for result, odds in a.what_if("B2").items()}
        {'hit': 4, 'miss': 8}
        """
        return what_if(self.view, self.view.rules.square(square))

    def _charts(self) -> list[Chart]:
        state = self._settled_state()
        charts = [sea_chart(self.view, state["position"], "Position")]
        if has_map(state["whatIf"]) and (supposed := self._screen.supposed_view):
            charts.append(sea_chart(supposed, state["whatIf"], f"What if: {state['whatIf']['tally']}"))
        return charts

    def __repr__(self) -> str:
        """The position, since the status may be waiting for a count."""
        view = self.view
        shots = len(view.misses) + len(view.hits) + sum(ship.length for ship in view.sunk)
        showing = "answer hidden" if self._screen.answer_hidden else f"{self._screen.heatmap} map"
        return (
            f"<Analyser: {view.rules.rows}×{view.rules.cols}, {counted(shots, 'shot')}, "
            f"{counted(len(view.afloat), 'ship')} afloat, {showing}>"
        )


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
        first: Callable[..., object],
        second: Callable[..., object] | None = None,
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
        boards = self._settled_state()["boards"]
        if not all(has_map(board["sea"]) for board in boards):
            return [replace(self.view._chart(), title="Position")]
        if isinstance(self._screen, OrdersInspector):
            return self._screen.charts()
        return [sea_chart(self.view, board["sea"], board["title"]) for board in boards]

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

    def _repr_mimebundle_(self, **options: object) -> object:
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
    first: Callable[..., object],
    second: Callable[..., object],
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


Bot = Callable[..., object]
_SCREENS: tuple[type[ReplayScreen[Any]], ...] = SeaBattleReplay, HuntReplay, ArmadaReplay


class Replay(BoardPage[ReplayScreen[Any], AnyView]):
    """Step through a finished game, or one of `sb.past_games()`. `bots` lend their names and heatmaps.

    >>> game = sb.watch(sb.bots.hard, sb.bots.easy, seed=0).game
    >>> replay = sb.Replay(game, seat=1)
    >>> replay.step = 0
    >>> replay.view.history
    ()
    """

    def __init__(
        self, game: AnyGame | PastGame, *, seat: int = 0, bots: tuple[object, object] = (None, None)
    ) -> None:
        is_pair = isinstance(bots, tuple | list) and len(bots) == len(SEATS)
        if not (is_pair and all(bot is None or callable(bot) for bot in bots)):
            raise SeaBattleError(f"bots must be a pair, with a bot or None for each seat, not {quote(bots)}.")
        played = game.game if isinstance(game, PastGame) else game
        make = next(each for each in _SCREENS if each.kind is kind_of_game(played))
        levels = [None if level.bot is None else level for level in levels_of(bots)]
        names = [level.title if level else name for level, name in zip(levels, played.names, strict=True)]
        screen = make(played, seat, names, levels, default_scheduler())
        screen.background.held = True  # A replay from `watch` may never be shown.
        screen.show_bots_map()
        super().__init__(screen, Places("replay", screen).owner)

    @property
    def game(self) -> AnyGame:
        """The finished game."""
        game: AnyGame = self._screen.game
        return game

    @trait(GoTo)
    def step(self) -> int:
        """How many shots or rounds have been played. The board shows the next."""
        return self._screen.step

    @trait(TakeSeat)
    def seat(self) -> int:
        """Whose side it is seen from: 0 or 1. It can be set."""
        return self._screen.seat

    @trait(ChooseHeatmap)
    def heatmap(self) -> bool | str:
        """The name of the heatmap on show, or False."""
        return self._screen.heatmap or False

    @property
    def views(self) -> tuple[AnyView, AnyView]:
        """Both seats' views at this step."""
        return self._screen.view(0), self._screen.view(1)

    def save_gif(self, path: PathLike, *, fps: int = 2) -> None:
        """Save the whole game as an animated GIF, from this seat and with the map that is on show.

        `fps` is moves a second, from 1 to 50. A standard game takes about ten seconds to draw.

        >>> tiny = sb.Rules(rows=2, cols=2, fleet=[2])
        >>> sb.watch(sb.bots.hard, sb.bots.easy, rules=tiny, seed=0).save_gif("game.gif")
        """
        from seabattle.sea.pictures.still import save_gif

        step = self.step
        try:
            save_gif(path, self._frames(), whole_number(fps, "fps", 1, 50))
        finally:
            self.step = step

    def save_html(self, path: PathLike) -> None:
        """Save one web page that steps through the whole game, with its grades and the map that is on show.

        The page needs no Python and no network. The file's name must end in .html. A standard game takes
        about ten seconds to work out.

        >>> tiny = sb.Rules(rows=2, cols=2, fleet=[2])
        >>> sb.watch(sb.bots.hard, sb.bots.easy, rules=tiny, seed=0).save_html("game.html")
        """
        with saving(path, ".html", ".htm") as draft:
            *_, page = self._screen.saved_page(self.seat, self._screen.heatmap, self._screen.picture)
            draft.write_text(str(page), encoding="utf-8")

    def _frames(self) -> Iterator[tuple[list[Chart], str]]:
        for step in range(len(self.game.moves) + 1):
            self.step = step
            self._screen.background.wait_until(lambda: not is_pending(self._own_state()))
            yield self._charts(), self._screen.caption()

    def _charts(self) -> list[Chart]:
        screen, state, charts = self._screen, self._settled_state(), []
        for side in screen.sides:
            shooter = self.seat if side == "enemy" else 1 - self.seat
            title = f"{screen.names[1 - shooter]}'s fleet"
            charts.append(sea_chart(screen.view(shooter), state[side], title))
        return charts

    def __repr__(self) -> str:
        names, noun = " against ".join(self._screen.names), self._screen.kind.move_noun
        return f"<Replay: {names}, after {self.step} of {len(self.game.moves)} {noun}s>"


def watch(first: Bot, second: Bot, *, rules: BoardRules = SEA_BATTLE, seed: int | None = None) -> Replay:
    """Play one game between two bots, and return it as a `Replay` at its first move.

    `rules=armada.RULES` plays Armada. A bot with a `hide` method places its own fleet, and one `seed` gives
    one game. A bot's error or illegal move is raised.

    >>> sb.watch(sb.bots.hard, sb.bots.random, seed=0).game.winner
    0
    """
    bots, root = (checked_bot(first), checked_bot(second)), root_seed(seed)
    kind, levels = kind_of_rules(rules), levels_of(bots)
    one, other = (getattr(bots[seat], "hide", Layout.random)(rules, stream(root, seat, 0)) for seat in SEATS)
    rngs = [stream(root, seat, 1) for seat in SEATS]
    game = kind.new_game(rules, one, other)
    while not game.over:
        seat = game.waiting_for[0]
        play_answer(partial(game.play, seat), levels[seat].move(game.view(seat), rngs[seat]))
    game.names = levels[0].title, levels[1].title
    replay = Replay(game, bots=bots)
    replay.step = 0
    return replay
