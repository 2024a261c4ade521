"""One question after another, with the answer held back until it is asked for."""

from collections.abc import Collection, Sequence

from seabattle.classic.coaching.drills import KINDS, PROMPTS, Question, Verdict, question
from seabattle.classic.odds.exact import exact_map
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.errors import SeaBattleError, one_of
from seabattle.sea.squares import Square
from seabattle.sea.waters import indices
from seabattle.table.classic.heat import exact_heat
from seabattle.table.classic.scene import sea
from seabattle.table.host import Command, Host, Json

CHOICES = ("mixed", *KINDS)


class Practice(Host):
    """Generated questions or, with `retries`, those given, round and round."""

    def __init__(
        self, kind: str = "mixed", seed: int | None = None, retries: Sequence[Question] = ()
    ) -> None:
        super().__init__()
        self._root, self._retries = root_seed(seed), retries
        self.set_kind(kind)
        self.settings["kind"] = lambda _, command: self.set_kind(command.get("value"))
        self.moves |= {
            "choose": self._choose,
            "check": lambda *_: self.answer(self._chosen),
            "next": lambda *_: self.next(),
        }

    def set_kind(self, kind: object) -> None:
        self.kind = one_of(kind, "kind", CHOICES)
        self.number = self.right = self.answered = 0
        self.next()

    def next(self) -> None:
        if self._retries:
            self.question = self._retries[self.number % len(self._retries)]
        else:
            kind = KINDS[self.number % len(KINDS)] if self.kind == "mixed" else self.kind
            self.question = question(kind, stream(self._root, KINDS.index(kind), self.number))
        self.number += 1
        self.verdict: Verdict | None = None
        self._chosen: set[Square] = set()
        self.moved(self.question.view)

    def answer(self, squares: Collection[object]) -> Verdict:
        chosen = set(map(self._open_square, squares))
        if not self.question.marks_many and len(chosen) != 1:
            raise SeaBattleError("This question takes exactly one square.")
        self._require_open()
        self._chosen, self.verdict = chosen, self.question.judge(chosen)
        self.right, self.answered = self.right + self.verdict.right, self.answered + 1
        self.tick += 1
        return self.verdict

    def _require_open(self) -> None:
        if self.verdict:
            raise SeaBattleError("This one is answered. Press Next, or call next().")

    def _open_square(self, square: object) -> Square:
        return self.question.view.check(square)

    def _choose(self, seat: int, command: Command) -> None:
        self._require_open()
        if self.question.marks_many:
            self._chosen ^= {self._open_square(command.get("square"))}
        else:
            self.answer([command.get("square")])

    def _scene(self, seat: int) -> Json:
        asked, verdict, rules = self.question, self.verdict, self.question.view.rules
        position = sea(asked.view) | {"latest": [], "tally": f"{self.right} of {self.answered} right"}
        if verdict and not asked.marks_many:
            position["heat"] = exact_heat(exact_map(asked.view)) | {"best": []}
        place = (
            f"{(self.number - 1) % len(self._retries) + 1} of {len(self._retries)}"
            if self._retries
            else self.number
        )
        return {
            "game": "drill",
            "rows": rules.rows,
            "cols": rules.cols,
            "status": f"{'Right.' if verdict.right else 'Not quite.'} {verdict.text}"
            if verdict
            else PROMPTS[asked.kind],
            "heading": f"Position {place}",
            "kind": self.kind,
            "kinds": [] if self._retries else list(CHOICES),
            "many": asked.marks_many,
            "position": position,
            "given": indices(asked.given_water, rules),
            "chosen": indices(sorted(self._chosen), rules),
            "verdict": verdict
            and {
                "right": verdict.right,
                "wrong": indices(verdict.wrong, rules),
                "answers": indices(verdict.answers, rules),
            },
        }
