"""One question after another, with the answer held back until it is asked for."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from seabattle.classic.coaching.drills import KINDS, PROMPTS, Question, Verdict, question
from seabattle.classic.view import View
from seabattle.games.sea_battle import wire
from seabattle.games.sea_battle.heat import true_heat
from seabattle.games.sea_battle.scene import sea
from seabattle.screens.scheduler import Scheduler
from seabattle.screens.screen import Screen
from seabattle.screens.wire import Heat
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices

CHOICES = ("mixed", *KINDS)


class DrillScreen(Screen):
    """Generated questions or, with `retries`, those given, round and round.

    Making a question and judging an answer are slow, so the methods take the lock themselves.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        kind: str = "mixed",
        seed: int | None = None,
        retries: Sequence[Question] = (),
    ) -> None:
        super().__init__(scheduler)
        self._root, self._retries = root_seed(seed), retries
        self._verdict: Verdict | None = None
        self._chosen: set[Square] = set()
        self.set_kind(kind)
        self.on(wire.ChooseDrill, lambda _, command: self.set_kind(command.value))
        self.on(wire.ChooseSquare, lambda _, command: self._choose(command.square))
        self.on(wire.Check, lambda *_: self.answer(self._chosen))
        self.on(wire.NextQuestion, lambda *_: self.next())

    def set_kind(self, kind: object) -> None:
        chosen = one_of(kind, "kind", CHOICES)
        self.right = self.answered = 0
        self._ask(chosen, 0)

    def next(self) -> None:
        self._ask(self.kind, self._number + 1)

    def answer(self, squares: Collection[object]) -> Verdict:
        asked = self.question
        chosen = set(map(asked.view.check, squares))
        if not asked.marks_many and len(chosen) != 1:
            raise SeaBattleError("This question takes exactly one square.")
        verdict = asked.judge(chosen)
        with self.change():
            self._require_open(asked)
            self._chosen, self._verdict = chosen, verdict
            self.right, self.answered = self.right + verdict.right, self.answered + 1
            self.tick += 1
        return verdict

    def _ask(self, choice: str, number: int) -> None:
        if self._retries:
            asked = self._retries[number % len(self._retries)]
        else:
            kind = KINDS[number % len(KINDS)] if choice == "mixed" else choice
            asked = question(kind, stream(self._root, KINDS.index(kind), number))
        with self.change():
            self.kind, self._number, self.question = choice, number, asked
            self._verdict, self._chosen = None, set()
            self.moved(asked.view)

    def _require_open(self, asked: Question) -> None:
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

    def scene(self, seat: int) -> wire.DrillSnapshot:
        asked, verdict, rules = self.question, self._verdict, self.question.view.rules
        position = sea(asked.view, latest=False)
        position.tally = f"{self.right} of {self.answered} right"
        if verdict and not asked.marks_many:
            position.heat = self.background.get("heat", _unmarked_heat, asked.view)
        heading = f"Position {self._number + 1}"
        if self._retries:
            heading = f"Position {self._number % len(self._retries) + 1} of {len(self._retries)}"
        status, marked = PROMPTS[asked.kind], None
        if verdict:
            status = f"{'Right.' if verdict.right else 'Not quite.'} {verdict.text}"
            marked = wire.DrillVerdict(
                verdict.right, indices(verdict.wrong, rules), indices(verdict.answers, rules)
            )
        return wire.DrillSnapshot(
            rows=rules.rows,
            cols=rules.cols,
            status=status,
            heading=heading,
            kind=self.kind,
            kinds=[] if self._retries else list(CHOICES),
            many=asked.marks_many,
            position=position,
            given=indices(asked.given_water, rules),
            chosen=indices(sorted(self._chosen), rules),
            verdict=marked,
        )


def _unmarked_heat(view: View) -> Heat:
    """The right answers have marks of their own."""
    return replace(true_heat("exact", view), best=[])
