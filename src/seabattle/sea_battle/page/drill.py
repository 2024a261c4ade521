"""One question after another, with the answer held back until it is asked for."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from seabattle.play.wire import NextQuestion
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Connection, on
from seabattle.screens.wire import Command, Heat, Snapshot, Struct
from seabattle.sea.board import Square
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, one_of, whole_number
from seabattle.sea.placements import indices
from seabattle.sea_battle.coaching.drills import (
    KINDS,
    MIXED,
    Judgement,
    PosedQuestion,
    generated,
    generated_mixed,
    kinds_under,
    read_probability,
)
from seabattle.sea_battle.page.heat import true_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.page.wire import SeaBattleSea
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import View

CHOICES = ("mixed", *KINDS)


class ChooseDrill(Command, tag="kind"):
    value: str


class ChooseSquare(Command, tag="choose"):
    needs_tick = guest_may = True
    square: str


class CheckAnswer(Command, tag="check"):
    needs_tick = True


class Guess(Command, tag="guess"):
    needs_tick = True
    value: str


class Answer(Command, tag="answer from code"):
    """Squares or, for a "chance" question, one probability."""

    kernel_only = True
    values: Any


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
    number: int
    question: PosedQuestion


class Judged(NamedTuple):
    question: PosedQuestion
    verdict: Judgement
    chosen: set[Square]
    guess: float | None


class Answered(NamedTuple):
    number: int
    """From 1: of a given position, or else of the answer."""
    place: tuple[str, int]
    """The kind that was chosen, and the index of the question."""
    question: PosedQuestion
    verdict: Judgement
    chosen: tuple[Square, ...] = ()
    guess: float | None = None


class DrillScreen(BoardScreen):
    """Generated questions or, with `given`, those ones round and round. Only a first answer is scored."""

    choices: tuple[str, ...] = CHOICES

    def __init__(
        self,
        scheduler: Scheduler,
        kind: str = "mixed",
        seed: int | None = None,
        rules: Rules = SEA_BATTLE,
        given: Sequence[PosedQuestion] = (),
    ) -> None:
        super().__init__(scheduler)
        self._root, self._rules, self._given = root_seed(seed), rules, given
        self.answered: dict[tuple[str, int], Answered] = {}
        """By the kind and index of the question."""
        self.on_answer: Callable[[], None] = lambda: None
        self._verdict: Judgement | None = None
        self._chosen: set[Square] = set()
        self.act(ChooseDrill(kind))

    @property
    def score(self) -> tuple[int, int]:
        return sum(each.verdict.right for each in self.answered.values()), len(self.answered)

    # Asking

    def _pose(self, choice: str, index: int) -> Posed:
        if self._given:
            index %= len(self._given)
            return Posed(choice, index, self._given[index])
        while _key(choice, index) in self.answered:  # Under another kind, or before going to one.
            index += 1
        if choice == "mixed":
            return Posed(choice, index, generated_mixed(self._rules, self._root, index))
        return Posed(choice, index, generated(choice, self._rules, self._root, index))

    def _pose_another(self, _: Connection, command: ChooseDrill | NextQuestion) -> Posed:
        if isinstance(command, ChooseDrill):
            return self._pose(one_of(command.value, "kind", self.choices), 0)
        return self._pose(self.kind, self._index + 1)

    @on(ChooseDrill, NextQuestion, prepare=_pose_another)
    def ask(self, who: Connection, _: object, posed: Posed) -> None:
        self._show(posed)

    def _show(self, posed: Posed) -> None:
        self.kind, self._index, self.question = posed
        self._repeat = _key(self.kind, self._index) in self.answered
        self._verdict, self._chosen = None, set()
        self.moved()

    def restore(self, earlier: Iterable[tuple[str, int, Collection[object]]]) -> None:
        """Judge again the answers given at these kinds and indices, and go on to the first open question."""
        chosen = self.kind
        for kind, index, answers in earlier:
            if _key(kind, index) not in self.answered:
                with suppress(SeaBattleError):  # It has been damaged, or edited.
                    self._show(self._pose(one_of(kind, "kind", CHOICES), whole_number(index, "index", 0)))
                    self.act(Answer(answers))
        unanswered = (at for at in range(len(self._given)) if _key(chosen, at) not in self.answered)
        self._show(self._pose(chosen, next(unanswered, 0)))

    # Answering

    def _judge(self, _: Connection, command: Answer | CheckAnswer | Guess) -> Judged:
        if isinstance(command, CheckAnswer):
            return _judged(self.question, self._chosen)
        return _judged(self.question, [command.value] if isinstance(command, Guess) else command.values)

    @on(Answer, CheckAnswer, Guess, prepare=_judge)
    def answer(self, who: Connection, _: object, judged: Judged) -> bool:
        """Returns whether it was right."""
        asked, verdict, chosen, guess = judged
        self._require_unanswered(asked)
        self._chosen, self._verdict = chosen, verdict
        number = 1 + (self._index if self._given else len(self.answered))
        first = Answered(number, (self.kind, self._index), asked, verdict, tuple(sorted(chosen)), guess)
        self.answered.setdefault(_key(self.kind, self._index), first)
        self.tick += 1
        self.afterwards(self.on_answer)
        return verdict.right

    def _judge_square(self, _: Connection, command: ChooseSquare) -> Judged | None:
        return None if self.question.marks_many else _judged(self.question, [command.square])

    @on(ChooseSquare, prepare=_judge_square)
    def choose_square(self, who: Connection, command: ChooseSquare, judged: Judged | None) -> None:
        """A tap is the answer, unless the question takes several squares."""
        if judged:
            self.answer(who, command, judged)
        else:
            self._require_unanswered(self.question)
            self._chosen ^= {self.question.view.check(command.square)}

    def _require_unanswered(self, asked: PosedQuestion) -> None:
        if self._verdict or asked is not self.question:
            raise SeaBattleError("This one is answered. Press Next.")

    def shown_view(self) -> View:
        return self.question.view

    def scene(self, who: Connection) -> DrillSnapshot:
        asked, verdict, rules = self.question, self._verdict, self.question.view.rules
        position = sea(asked.view, latest=False)
        position.tally = "{} of {} right".format(*self.score)
        if verdict and not asked.marks_many:
            position.heat = self.background.get("heat", _unmarked_heat, asked.view)
        status, marked = asked.prompt, None
        if verdict:
            status = f"{'Right.' if verdict.right else 'Not quite.'} {verdict.text}"
            marked = DrillVerdict(
                verdict.right, indices(verdict.wrong, rules), indices(verdict.answers, rules)
            )
        return DrillSnapshot(
            rows=rules.rows,
            cols=rules.cols,
            status=status,
            heading=f"Position {self._index + 1}" + (f" of {len(self._given)}" if self._given else ""),
            kind=self.kind,
            kinds=[] if self._given else ["mixed", *kinds_under(rules)],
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
        words = []
        errors = [
            abs(each.guess - each.verdict.truth)
            for each in self.answered.values()
            if each.guess is not None and each.verdict.truth is not None
        ]
        if errors:
            words.append(f"Your guesses are off by {100 * sum(errors) / len(errors):.1f} points on average.")
        if self._given and len(self.answered) == len(self._given):
            words.append(f"You have answered {'it' if len(self._given) == 1 else 'them all'}.")
        if self._repeat:
            words.append("This one is for practice: your first answer is the one that counts.")
        return " ".join(words)


def _judged(asked: PosedQuestion, answers: Collection[object]) -> Judged:
    if asked.square:
        if len(answers) != 1:
            raise SeaBattleError("This question takes one probability, such as 25%.")
        guess = read_probability(*answers)
        return Judged(asked, asked.judge_guess(guess), set(), guess)
    chosen = set(map(asked.view.check, answers))
    if not asked.marks_many and len(chosen) != 1:
        raise SeaBattleError("This question takes exactly one square.")
    return Judged(asked, asked.judge(chosen), chosen, None)


def _key(choice: str, index: int) -> tuple[str, int]:
    return MIXED[index % len(MIXED)] if choice == "mixed" else choice, index


def _unmarked_heat(view: View) -> Heat:
    """The right answers have marks of their own."""
    return replace(true_heat("exact", view), best=[])
