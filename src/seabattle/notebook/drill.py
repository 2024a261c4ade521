"""What a notebook adds to a drill: the player's answers are kept, and their own mistakes come back."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from seabattle.armada.kind import ARMADA
from seabattle.play.match import name_key
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection
from seabattle.sea.chance import stream
from seabattle.sea_battle.coaching.drills import PosedQuestion, turned
from seabattle.sea_battle.page.drill import CHOICES, DrillScreen, DrillSnapshot, Judged, Posed
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.store import progress
from seabattle.store.database import StoreError, write_soon
from seabattle.store.progress import DrillAnswer, FinishedGame

MINE = "mine"
# How many other answers come before a mistake is asked again. Each right answer in a row doubles the wait.
_WAIT_IF_WRONG, _WAIT_IF_RIGHT = 2, 10
_GAMES_TO_GRADE = 3
_NO_MISTAKES = "Your finished games have no mistakes to go over yet, so this is another kind of question."

Mistake = tuple[str | None, int | None]
"""A game's id, and the number of the shot."""


class NotebookDrill(DrillScreen):
    choices = (*CHOICES, MINE)

    def __init__(
        self,
        scheduler: Scheduler,
        player: str,
        kind: str = "mixed",
        seed: int | None = None,
        rules: Rules = SEA_BATTLE,
    ) -> None:
        self._player, self._trouble = player, ""
        self._kept: list[DrillAnswer] = []
        self._asked: dict[int, Mistake] = {}
        """The mistakes that this screen has asked about, by the index of the question."""
        super().__init__(scheduler, kind, seed, rules)

    def revisit(self, player: str) -> None:
        self._player = player

    def _pose(self, choice: str, index: int) -> Posed:
        finished = []
        try:
            self._kept = progress.answers_of(self._player)
            finished = progress.finished_games(player_key=name_key(self._player)) if choice == MINE else []
            self._trouble = ""
        except StoreError as trouble:
            self._trouble = str(trouble)
        return self._pose_mistake(finished) if choice == MINE else super()._pose(choice, index)

    def _pose_mistake(self, finished: Sequence[FinishedGame]) -> Posed:
        finished = [game for game in finished if game.past.kind != ARMADA.title]
        list(progress.grading(finished[:_GAMES_TO_GRADE], self.scheduler))  # Progress grades the rest.
        mistakes = {(g.past.id, shot): g.past for g in finished if g.summary for shot in g.summary.worst}
        index = len(self._asked)
        if not mistakes:
            self._asked[index] = None, None
            return Posed(MINE, index, super()._pose("mixed", index).question)
        skipped = Counter(mistake for at, mistake in self._asked.items() if (MINE, at) not in self.answered)
        waits = _waits([answer for answer in self._kept if answer.kind == MINE])
        # One that has never been asked comes after those that are due, and before those that are not.
        game, shot = self._asked[index] = min(mistakes, key=lambda m: (skipped[m], waits.get(m, 0.5)))
        view = turned(mistakes[game, shot].game.view(0).before(shot), stream(self._root, index))
        return Posed(MINE, index, PosedQuestion(MINE, view))

    def answer(self, who: Connection, command: object, judged: Judged) -> bool:
        right = super().answer(who, command, judged)
        mistake = self._asked[self._index] if self.kind == MINE else (None, None)
        self._kept.append(answer := DrillAnswer(self.question.kind, bool(right), *mistake))
        write_soon(
            self.scheduler, object(), partial(progress.keep_answer, self._player, answer), self._report
        )
        return right

    def _report(self, failure: StoreError | None) -> None:
        if failure or self._trouble:
            self.run_and_publish(partial(setattr, self, "_trouble", str(failure or "")))

    def scene(self, who: Connection) -> DrillSnapshot:
        shown = super().scene(who)
        shown.kinds.append(MINE)
        shown.notices = [f"{self._trouble} The drill goes on without it."] if self._trouble else []
        notes = [_NO_MISTAKES] if self.kind == MINE != self.question.kind else []
        if len(self._kept) > len(self.answered):
            right = sum(answer.correct for answer in self._kept)
            notes.append(f"In all your drills, {right} of {len(self._kept)} answers were right.")
        shown.progress = " ".join([*notes, shown.progress]).strip()
        return shown


def _waits(answers: Sequence[DrillAnswer]) -> dict[Mistake, int]:
    """For each mistake that was asked about, how many answers remain before it is due: a Leitner system."""
    waits, right_in_a_row = {}, Counter[Mistake]()
    for number, answer in enumerate(answers, start=1):
        mistake = answer.game, answer.shot
        wait = _WAIT_IF_RIGHT * 2 ** right_in_a_row[mistake] if answer.correct else _WAIT_IF_WRONG
        right_in_a_row[mistake] = right_in_a_row[mistake] + 1 if answer.correct else 0
        waits[mistake] = wait - (len(answers) - number)
    return waits
