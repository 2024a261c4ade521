"""The Replay widget, and watching two bots."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from seabattle.armada.page.replay import ArmadaReplay
from seabattle.games import AnyView, kind_of_game, kind_of_rules
from seabattle.notebook.menu import Places
from seabattle.play.kind import levels_of, play_answer
from seabattle.play.replay import GoTo, ReplayScreen, TakeSeat
from seabattle.screens.drawing import is_pending, sea_chart
from seabattle.screens.scheduler import default_scheduler
from seabattle.screens.wire import ChooseHeatmap
from seabattle.sea.board import BoardRules
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, checked_bot, quote, whole_number
from seabattle.sea.files import PathLike, saving
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea_battle import SEA_BATTLE
from seabattle.sea_battle.page.hunt import HuntReplay
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.store.games import PastGame
from seabattle.store.saved_games import AnyGame
from seabattle.widgets.page import BoardPage, trait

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
