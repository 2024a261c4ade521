"""One question after another, with the answer held back until it is asked for."""

from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from seabattle.play.wire import NextQuestion
from seabattle.screens.background import Scheduler
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Command, Heat, Snapshot, Struct
from seabattle.sea.board import Square, indices
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea_battle import SEA_BATTLE, Rules, View
from seabattle.sea_battle.coaching import drills
from seabattle.sea_battle.coaching.drills import KINDS, MIXED, Judgement, PosedQuestion
from seabattle.sea_battle.page.scene import sea, true_heat
from seabattle.sea_battle.page.wire import SeaBattleSea


class ChooseDrill(Command, tag="kind"):
    value: str


class ChooseSquare(Command, tag="choose"):
    needs_tick = guest_may = True
    square: str


class Answer(Command, tag="check"):
    needs_tick = True
    values: list[Any] | None = None
    """Squares, or one probability. With None, the answer is the squares that have been tapped."""


class DrillVerdict(Struct):
    right: bool
    wrong: list[int]
    answers: list[int]


class DrillSnapshot(Snapshot, tag="drill", kw_only=True):
    heading: str
    kind: str
    kinds: list[str]
    many: bool
    asked: int | None
    """The square whose probability is to be guessed."""
    position: SeaBattleSea
    given: list[int]
    first_try: list[int]
    chosen: list[int]
    verdict: DrillVerdict | None
    progress: str


class Posed(NamedTuple):
    choice: str
    """The kind as it was chosen, so it may be "mixed"."""
    number: int
    """From 0, among the questions of that kind."""
    question: PosedQuestion

    @property
    def key(self) -> tuple[str, int]:
        return question_key(self.choice, self.number)


class Answered(NamedTuple):
    posed: Posed
    verdict: Judgement
    chosen: Sequence[Square] = ()
    guess: float | None = None

    @property
    def error(self) -> float | None:
        truth = self.verdict.truth
        return None if self.guess is None or truth is None else abs(self.guess - truth)


def judged(posed: Posed, answers: Collection[object]) -> Answered:
    """This is slow. Answers that do not suit the question are refused."""
    asked = posed.question
    if asked.square:
        if len(answers) != 1:
            raise SeaBattleError("This question takes one probability, such as 25%.")
        guess = drills.read_probability(*answers)
        return Answered(posed, asked.judge_guess(guess), guess=guess)
    chosen = sorted(set(map(asked.view.check, answers)))
    if not asked.marks_many and len(chosen) != 1:
        raise SeaBattleError("This question takes exactly one square.")
    return Answered(posed, asked.judge(chosen), chosen)


def question_key(choice: str, number: int) -> tuple[str, int]:
    """A question of "mixed" is also that number of its own kind."""
    return MIXED[number % len(MIXED)] if choice == "mixed" else choice, number


class DrillScreen(BoardScreen):
    """Generated questions or, with `given`, those ones round and round. Only a first answer is scored."""

    choices: tuple[str, ...] = ("mixed", *KINDS)

    def __init__(
        self,
        scheduler: Scheduler,
        kind: str = "mixed",
        seed: int | None = None,
        rules: Rules = SEA_BATTLE,
        given: Sequence[PosedQuestion] = (),
    ) -> None:
        super().__init__(scheduler)
        self._root, self.rules, self.given = root_seed(seed), rules, given
        self.answered: dict[tuple[str, int], Answered] = {}
        """The first answers, in order, by `question_key`."""
        self.act(ChooseDrill(kind))

    @property
    def score(self) -> tuple[int, int]:
        return sum(each.verdict.right for each in self.answered.values()), len(self.answered)

    def _pose(self, choice: str, number: int) -> Posed:
        if self.given:
            number %= len(self.given)
            return Posed(choice, number, self.given[number])
        while question_key(choice, number) in self.answered:  # Under another kind, or before going to one.
            number += 1
        if choice == "mixed":
            return Posed(choice, number, drills.generated_mixed(self.rules, self._root, number))
        return Posed(choice, number, drills.generated(choice, self.rules, self._root, number))

    def _pose_another(self, _: Connection, command: ChooseDrill | NextQuestion) -> Posed:
        if isinstance(command, NextQuestion):
            return self._pose(self.posed.choice, self.posed.number + 1)
        choice = one_of(command.value, "kind", self.choices)
        unanswered = (at for at in range(len(self.given)) if question_key(choice, at) not in self.answered)
        return self._pose(choice, next(unanswered, 0))

    @on(ChooseDrill, NextQuestion, prepare=_pose_another)
    def ask(self, who: Connection, _: object, posed: Posed) -> None:
        self.posed: Posed = posed
        self._chosen: set[Square] = set()
        self._answer_on_show: Answered | None = None
        self.moved()

    def _judge(self, _: Connection, command: Answer | ChooseSquare) -> Answered | Square:
        """A tap is the answer, unless the question takes several squares. Then it gives only its square."""
        if isinstance(command, Answer):
            return judged(self.posed, self._chosen if command.values is None else command.values)
        asked = self.posed.question
        return asked.view.check(command.square) if asked.marks_many else judged(self.posed, [command.square])

    @on(Answer, ChooseSquare, prepare=_judge)
    def answer(self, who: Connection, _: object, given: Answered | Square) -> bool | None:
        """Returns whether it was right."""
        if self._answer_on_show or (isinstance(given, Answered) and given.posed is not self.posed):
            raise SeaBattleError("This one is answered. Press Next.")
        if isinstance(given, Square):
            self._chosen ^= {given}
            return None
        self._chosen, self._answer_on_show = set(given.chosen), given
        self.answered.setdefault(self.posed.key, given)
        self.tick += 1
        self.keep(given)
        return given.verdict.right

    def keep(self, answer: Answered) -> None:
        """A subclass may store each answer."""

    def shown_view(self) -> View:
        return self.posed.question.view

    def scene(self, who: Connection) -> DrillSnapshot:
        (choice, number, asked), rules = self.posed, self.shown_view().rules
        position, status, marked = sea(asked.view, latest=False), asked.prompt, None
        position.tally = "{} of {} right".format(*self.score)
        if self._answer_on_show:
            verdict = self._answer_on_show.verdict
            status = f"{'Right.' if verdict.right else 'Not quite.'} {verdict.text}"
            wrong, answers = indices(verdict.wrong, rules), indices(verdict.answers, rules)
            marked = DrillVerdict(verdict.right, wrong, answers)
            if not asked.marks_many:
                position.heat = self.background.get("heat", _unmarked_heat, asked.view)
        return DrillSnapshot(
            status=status,
            heading=f"Position {number + 1}" + (f" of {len(self.given)}" if self.given else ""),
            kind=choice,
            kinds=[] if self.given else ["mixed", *drills.kinds_under(rules)],
            many=asked.marks_many,
            asked=indices([asked.square], rules)[0] if asked.square else None,
            position=position,
            given=indices(asked.given_water, rules),
            first_try=indices([asked.fired] if asked.fired else [], rules),
            chosen=indices(sorted(self._chosen), rules),
            verdict=marked,
            progress=self._progress(),
        )

    def _progress(self) -> str:
        words, errors = [], [each.error for each in self.answered.values() if each.error is not None]
        if errors:
            words.append(f"Your guesses are off by {100 * fmean(errors):.1f} points on average.")
        if self.given and len(self.answered) == len(self.given):
            words.append(f"You have answered {'it' if len(self.given) == 1 else 'them all'}.")
        first = self.answered.get(self.posed.key)
        if first and first is not self._answer_on_show:
            words.append("This one is for practice: your first answer is the one that counts.")
        return " ".join(words)


def _unmarked_heat(view: View) -> Heat:
    """The right answers have marks of their own."""
    return replace(true_heat("exact", view), best=[])
