"""What a notebook adds to a drill: the answers are kept, and the player's own mistakes come back."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import msgspec
from IPython.display import publish_display_data

from seabattle.armada.kind import ARMADA
from seabattle.notebook_files import cells_of
from seabattle.play.match import name_key
from seabattle.screens.background import Scheduler
from seabattle.screens.screen import Connection
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError, counted, instance_of, one_of, whole_number
from seabattle.sea.files import write_text
from seabattle.sea_battle import SEA_BATTLE, Rules, View
from seabattle.sea_battle.coaching.drills import PosedQuestion, turned
from seabattle.sea_battle.page import drill
from seabattle.sea_battle.page.drill import Answered, DrillScreen, DrillSnapshot, Posed
from seabattle.store import games
from seabattle.store.database import StoreError, home, private_folder, write_soon
from seabattle.store.games import DrillAnswer, FinishedGame

MIME_TYPE = "application/vnd.seabattle.drill+json"
_UNREADABLE = OSError, ValueError, LookupError, TypeError, AttributeError, msgspec.MsgspecError
MINE = "mine"
# How many other answers come before a mistake is asked again. Each right answer in a row doubles the wait.
_WAIT_IF_WRONG, _WAIT_IF_RIGHT = 2, 10
_GAMES_TO_GRADE = 3
_NO_MISTAKES = "Your finished games have no mistakes to go over yet, so this is another kind of question."

Mistake = tuple[str | None, int | None]
"""A game's id, and the number of the shot."""


class NotebookDrill(DrillScreen):
    choices = (*DrillScreen.choices, MINE)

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
        self._asked: list[Mistake] = []
        """The mistake behind each question of the kind "mine" that this screen has asked."""
        super().__init__(scheduler, kind, seed, rules)

    def revisit(self, player: str) -> None:
        self._player = player

    def _pose(self, choice: str, number: int) -> Posed:
        finished = []
        try:
            self._kept = games.answers_of(self._player)
            finished = games.finished_games(player_key=name_key(self._player)) if choice == MINE else []
            self._trouble = ""
        except StoreError as trouble:
            self._trouble = str(trouble)
        return self._pose_mistake(finished) if choice == MINE else super()._pose(choice, number)

    def _pose_mistake(self, finished: Sequence[FinishedGame]) -> Posed:
        finished = [game for game in finished if game.past.kind != ARMADA.title]
        list(games.grading(finished[:_GAMES_TO_GRADE], self.scheduler))  # Progress grades the rest.
        mistakes = {(g.past.id, shot): g.past for g in finished if g.summary for shot in g.summary.worst}
        number = len(self._asked)
        if not mistakes:
            self._asked.append((None, None))
            return Posed(MINE, number, super()._pose("mixed", number).question)
        skipped = Counter(each for at, each in enumerate(self._asked) if (MINE, at) not in self.answered)
        waits = _waits([answer for answer in self._kept if answer.kind == MINE])
        # One that has never been asked comes after those that are due, and before those that are not.
        game, shot = min(mistakes, key=lambda mistake: (skipped[mistake], waits.get(mistake, 0.5)))
        self._asked.append((game, shot))
        view = turned(mistakes[game, shot].game.view(0).before(shot), stream(self._root, number))
        return Posed(MINE, number, PosedQuestion(MINE, view))

    def keep(self, answer: Answered) -> None:
        mistake = self._asked[self.posed.number] if self.posed.choice == MINE else (None, None)
        self._kept.append(kept := DrillAnswer(self.posed.question.kind, bool(answer.verdict.right), *mistake))
        write_soon(self.scheduler, object(), partial(games.keep_answer, self._player, kept), self._report)

    def _report(self, failure: StoreError | None) -> None:
        if failure or self._trouble:
            self.run_and_publish(partial(setattr, self, "_trouble", str(failure or "")))

    def scene(self, who: Connection) -> DrillSnapshot:
        shown = super().scene(who)
        shown.kinds.append(MINE)
        shown.notices = [f"{self._trouble} The drill goes on without it."] if self._trouble else []
        notes = [_NO_MISTAKES] if self.posed.choice == MINE != self.posed.question.kind else []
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


# A drill with a name


class KeptAnswer(msgspec.Struct):
    kind: str
    """As it was chosen, so it may be "mixed"."""
    index: int
    given: list[str | float]
    row: dict[str, Any]
    """Its row of `Drill.results`."""


class DrillRecord(msgspec.Struct):
    version: Literal[1]
    name: str
    questions: str
    """A digest. Answers to other questions, under the same name, are not this drill's."""
    answers: list[KeptAnswer]


def records_in(outputs: Iterable[dict[str, Any]]) -> Iterator[DrillRecord]:
    for output in outputs:
        with suppress(*_UNREADABLE):
            yield msgspec.convert(output["data"][MIME_TYPE], DrillRecord)


class NamedDrill(DrillScreen):
    """Keeps its answers in an output of its notebook, where marking finds them.

    Running the cell clears that output, and the notebook may not have been saved, so a file has them too.
    """

    def resume(self, name: str, seed: int, *, in_a_cell: bool) -> None:
        """Judge again the answers that were kept under this name, and go on to the first open question."""
        asked = [[each.kind, each.view.share(), str(each.square)] for each in self.given]
        questions, notebook = [str(seed), View(self.rules).share(), asked], os.getenv("JPY_SESSION_NAME", "")
        self._title = instance_of(name, str, "name", "'week 3'"), _digest(questions)
        self._file = home() / "drills" / f"{_digest([str(Path.cwd()), notebook, name, questions])}.json"
        self._output, self._shown = uuid4().hex if in_a_cell else None, False
        for kept in self._earlier(Path(notebook)):
            with suppress(SeaBattleError):  # It has been damaged, or edited.
                kind, number = one_of(kept.kind, "kind", self.choices), whole_number(kept.index, "index", 0)
                if drill.question_key(kind, number) not in self.answered:
                    answer = drill.judged(self._pose(kind, number), kept.given)
                    self.answered.setdefault(answer.posed.key, answer)
        self.act(drill.ChooseDrill(self.posed.choice))
        self._write()

    def _earlier(self, notebook: Path) -> list[KeptAnswer]:
        """From this computer, and then from the saved notebook, which may have come from another."""
        records = []
        with suppress(*_UNREADABLE):
            records.append(msgspec.json.decode(self._file.read_bytes(), type=DrillRecord))
        with suppress(SeaBattleError):
            records += records_in(output for cell in cells_of(notebook) for output in cell.outputs)
        mine = [record for record in records if (record.name, record.questions) == self._title]
        return [answer for record in mine for answer in record.answers]

    def keep(self, answer: Answered) -> None:
        self.afterwards(self._write)

    def _write(self) -> None:
        answers = kept_answers(self)
        record = msgspec.to_builtins(DrillRecord(1, *self._title, answers))
        # A page that has been reloaded no longer takes updates to an output.
        words = f"This notebook holds {counted(len(answers), 'answer')} to the drill. "
        advice = "If you have given more, run this cell again."
        if answers:
            try:
                private_folder(self._file.parents[1], "drills")
                write_text(self._file, json.dumps(record))
            except OSError:
                advice = "Save the notebook before you run this cell again, or they will be lost."
        if self._output:
            data, place = {"text/plain": words + advice, MIME_TYPE: record}, {"display_id": self._output}
            publish_display_data(data, transient=place, update=self._shown)  # type: ignore[no-untyped-call]
            self._shown = True


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def kept_answers(screen: DrillScreen) -> list[KeptAnswer]:
    """Rows are numbered from 1: by position if those were given, and otherwise as they were answered."""
    answers = []
    for count, answer in enumerate(screen.answered.values()):
        (choice, number, asked), guess = answer.posed, answer.guess
        given: list[str | float] = [*map(str, answer.chosen)] if guess is None else [guess]
        row = {
            "number": 1 + (number if screen.given else count),
            "kind": asked.kind,
            "answer": " ".join(map(str, given)) if guess is None else f"{asked.square} {guess:.1%}",
            "right": bool(answer.verdict.right),
            "position": asked.view.share(),
        }
        if guess is not None:
            row |= {"guess": guess, "truth": answer.verdict.truth, "error": answer.error}
        answers.append(KeptAnswer(choice, number, given, row))
    return answers
