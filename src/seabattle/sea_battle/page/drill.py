"""One question after another, with the answer held back until it is asked for."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from seabattle.play.screens.connection import Connection
from seabattle.play.screens.scheduler import Scheduler
from seabattle.play.screens.screen import Screen
from seabattle.play.screens.wire import Heat
from seabattle.play.wire import NextQuestion
from seabattle.sea.board_rules import indices
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, one_of, whole_number
from seabattle.sea.squares import Square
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
from seabattle.sea_battle.page import drill_wire as wire
from seabattle.sea_battle.page.heat import true_heat
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import View

CHOICES = ("mixed", *KINDS)


class Answered(NamedTuple):
    number: int
    """From 1: of a given position, or else of the answer."""
    place: tuple[str, int]
    """The kind that was chosen, and the index of the question."""
    question: PosedQuestion
    verdict: Judgement
    chosen: tuple[Square, ...] = ()
    guess: float | None = None


class DrillScreen(Screen):
    """Generated questions or, with `given`, those ones round and round. Only a first answer is scored.

    Making a question and judging an answer are slow, so the methods take the lock themselves.
    """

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
        self.set_kind(kind)
        self.on(wire.ChooseDrill, lambda _, command: self.set_kind(command.value))
        self.on(wire.ChooseSquare, lambda _, command: self._choose(command.square))
        self.on(wire.CheckAnswer, lambda *_: self.answer(self._chosen))
        self.on(wire.Guess, lambda _, command: self.answer([command.value]))
        self.on(NextQuestion, lambda *_: self.next())

    @property
    def score(self) -> tuple[int, int]:
        return sum(each.verdict.right for each in self.answered.values()), len(self.answered)

    def set_kind(self, kind: object) -> None:
        self._ask(one_of(kind, "kind", CHOICES), 0)

    def next(self) -> None:
        self._ask(self.kind, self._index + 1)

    def answer(self, answers: Collection[object]) -> Judgement:
        """Squares or, for a "chance" question, one probability."""
        asked = self.question
        if asked.square:
            if len(answers) != 1:
                raise SeaBattleError("This question takes one probability, such as 25%.")
            chosen, guess = set(), read_probability(*answers)
            verdict = asked.judge_guess(guess)
        else:
            chosen, guess = set(map(asked.view.check, answers)), None
            if not asked.marks_many and len(chosen) != 1:
                raise SeaBattleError("This question takes exactly one square.")
            verdict = asked.judge(chosen)
        with self.change():
            self._require_open(asked)
            self._chosen, self._verdict = chosen, verdict
            number = 1 + (self._index if self._given else len(self.answered))
            first = Answered(number, (self.kind, self._index), asked, verdict, tuple(sorted(chosen)), guess)
            self.answered.setdefault(_key(self.kind, self._index), first)
            self.tick += 1
        self.on_answer()
        return verdict

    def restore(self, earlier: Iterable[tuple[str, int, Collection[object]]]) -> None:
        """Judge again the answers given at these kinds and indices, and go on to the first open question."""
        chosen = self.kind
        for kind, index, answers in earlier:
            if _key(kind, index) not in self.answered:
                with suppress(SeaBattleError):  # It has been damaged, or edited.
                    self._ask(one_of(kind, "kind", CHOICES), whole_number(index, "index", 0))
                    self.answer(answers)
        unanswered = (at for at in range(len(self._given)) if _key(chosen, at) not in self.answered)
        self._ask(chosen, next(unanswered, 0))

    def _ask(self, choice: str, index: int) -> None:
        if self._given:
            index %= len(self._given)
            asked = self._given[index]
        else:
            while _key(choice, index) in self.answered:  # Under another kind, or before going to one.
                index += 1
            if choice == "mixed":
                asked = generated_mixed(self._rules, self._root, index)
            else:
                asked = generated(choice, self._rules, self._root, index)
        with self.change():
            self.kind, self._index, self.question = choice, index, asked
            self._repeat = _key(choice, index) in self.answered
            self._verdict, self._chosen = None, set()
            self.moved()

    def _require_open(self, asked: PosedQuestion) -> None:
        if self._verdict or asked is not self.question:
            raise SeaBattleError("This one is answered. Press Next.")

    def _choose(self, square: str) -> None:
        asked = self.question
        if not asked.marks_many:
            self.answer([square])
            return
        with self.change():
            self._require_open(asked)
            self._chosen ^= {asked.view.check(square)}

    def scene(self, connection: Connection) -> wire.DrillSnapshot:
        asked, verdict, rules = self.question, self._verdict, self.question.view.rules
        position = sea(asked.view, latest=False)
        position.tally = "{} of {} right".format(*self.score)
        if verdict and not asked.marks_many:
            position.heat = self.background.get("heat", _unmarked_heat, asked.view)
        status, marked = asked.prompt, None
        if verdict:
            status = f"{'Right.' if verdict.right else 'Not quite.'} {verdict.text}"
            marked = wire.DrillVerdict(
                verdict.right, indices(verdict.wrong, rules), indices(verdict.answers, rules)
            )
        return wire.DrillSnapshot(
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


def _key(choice: str, index: int) -> tuple[str, int]:
    return MIXED[index % len(MIXED)] if choice == "mixed" else choice, index


def _unmarked_heat(view: View) -> Heat:
    """The right answers have marks of their own."""
    return replace(true_heat("exact", view), best=[])
