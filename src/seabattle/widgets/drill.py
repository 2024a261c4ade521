"""The Drill widget."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from seabattle.notebook.drill import MINE, NamedDrill, NotebookDrill, kept_answers
from seabattle.notebook.menu import Places
from seabattle.play.wire import NextQuestion
from seabattle.screens.drawing import with_map
from seabattle.screens.scheduler import default_scheduler
from seabattle.sea.board import Square, SquareLike
from seabattle.sea.chance import root_seed
from seabattle.sea.chart import Chart
from seabattle.sea.errors import SeaBattleError, instance_of, one_of
from seabattle.sea_battle.coaching.drills import from_positions
from seabattle.sea_battle.page.drill import Answer, DrillScreen
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import View
from seabattle.store.preferences import player_named
from seabattle.widgets.kernel import this_run
from seabattle.widgets.page import BoardPage

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["number", "kind", "answer", "right", "guess", "truth", "error", "position"]


class Drill(BoardPage[DrillScreen, View]):
    """A widget that asks one question after another, marks each answer and says why.

    `kind` is "spacing" or "gap" (mark the proven water), "finish" or "best" (pick a shot), "chance" (guess a
    square's probability), or "mixed", which takes the first four in turn. The positions are endless, from
    games under `rules`. One `seed` gives everybody the same ones.

    The kind "mine" asks about the mistakes in `player`'s own games, turned or mirrored. A wrong answer brings
    one back sooner, and a right one later. Answers are kept under the player's name, for `sb.Progress`.

    A teacher's own `positions` are views or grids, up to 200. A pair of a position and a square asks for that
    square's probability, and "mixed" asks the others for a shot. A position that cannot happen, or does not
    suit the kind, is refused.

    A drill with a `name` keeps its answers in the notebook, for `sb.mark` to report, and goes on from them
    when its cell is run again. Its seed is 0 unless you give one.

    >>> view = sb.View.from_marks(sb.Rules(rows=3, cols=3, fleet=[2]), hits=["B2"])
    >>> drill = sb.Drill(positions=[(view, "B1")], kind="chance")
    >>> drill.answer(0.25), drill.score
    (True, (1, 1))
    """

    def __init__(
        self,
        kind: str = "mixed",
        *,
        seed: int | None = None,
        rules: Rules | None = None,
        positions: Iterable[View | str | tuple[View | str, SquareLike]] | None = None,
        name: str | None = None,
        player: str | None = None,
    ) -> None:
        kind, player = one_of(kind, "kind", NotebookDrill.choices), player_named(player)
        board = SEA_BATTLE if rules is None else checked_rules(rules)
        if positions is None and name is None:
            own = NotebookDrill(default_scheduler(), player, kind, seed, board)
            super().__init__(own, Places("drill", own, player).owner)
            return
        if kind == MINE:
            raise SeaBattleError('The kind "mine" is about your own games, so it takes no positions or name.')
        # A class gets the same squares to guess, even with no seed.
        given = [] if positions is None else from_positions(positions, kind, rules, root_seed(seed or 0))
        if name is None:
            screen = DrillScreen(default_scheduler(), kind, seed, board, given)
        else:
            screen = NamedDrill(default_scheduler(), kind, seed or 0, board, given)
            screen.resume(
                instance_of(name, str, "name", "'week 3'"), seed or 0, in_a_cell=bool(this_run().cell)
            )
        # The menu would lead a teacher's own questions to the Analyser, and could change their kind.
        super().__init__(screen)

    @property
    def kind(self) -> str:
        """The kind of the question on show."""
        return self._screen.posed.question.kind

    @property
    def square(self) -> Square | None:
        """The square whose probability is asked for, or None in the other kinds."""
        return self._screen.posed.question.square

    @property
    def score(self) -> tuple[int, int]:
        """How many were right, and how many were answered."""
        return self._screen.score

    @property
    def results(self) -> pd.DataFrame:
        """A table of the first answer to each position.

        `guess`, `truth` and `error` are probabilities from 0 to 1, in "chance" questions. `position` is a
        line that `sb.Analyser` opens.
        """
        import pandas as pd

        rows = [answer.row for answer in kept_answers(self._screen)]
        return pd.DataFrame(rows, columns=_COLUMNS).set_index("number").sort_index()

    def answer(self, *squares: SquareLike | float) -> bool:
        """Give the squares, or a probability such as 0.25 or "25%", and learn whether that is right.

        A second answer before `next()` is refused.
        """
        return bool(self._screen.act(Answer(squares)))

    def next(self) -> None:
        """Go on to the next question."""
        self._screen.act(NextQuestion())

    def _charts(self) -> list[Chart]:
        asked, sea = self._screen.posed.question, self.view._chart()
        framed = [asked.square] if asked.square else []
        sea = replace(sea, title=asked.prompt, marks={**sea.marks, "water": asked.given_water}, best=framed)
        return [with_map(sea, self._settled_state()["position"])]
