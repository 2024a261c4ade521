"""The marking of one file, which is read as well as run in a worker, under its clock."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from seabattle.arena.referee import Limits, Stage, Status
from seabattle.course.marking.lessons import Lesson
from seabattle.course.marking.matching import guesses_in, lesson_of, steps_of
from seabattle.notebook_files import parse_notebook
from seabattle.sea.errors import SeaBattleError

_SECONDS_OF_SLACK = 60


class Marked(NamedTuple):
    lesson: str
    verdicts: dict[str, tuple[bool, str]]
    """Whether each exercise passed, and the reason."""
    guesses: list[tuple[str, str]]
    drill_answers: list[dict[str, Any]]
    html: str
    extra_exercises: int
    """How many more cells than the lesson's are tagged as exercises."""

    @property
    def total(self) -> int:
        return sum(passed for passed, _ in self.verdicts.values())


@dataclass(frozen=True)
class MarkingJob:
    """It carries its files, since an executor's workers may be on other machines."""

    name: str
    content: bytes
    helpers: dict[str, bytes]
    lessons: tuple[Lesson, ...]
    limits: Limits
    trust: bool
    private: tuple[Path, ...]
    """The teacher's folders, which a hand-in may not read even if they lie among Python's own."""

    def __call__(self, status: Status | None) -> Marked | str:
        """The marks, or why there are none. Raises `SeaBattleError` if no hand-in could be marked."""
        from seabattle.course.marking.feedback import marked_notebook
        from seabattle.course.marking.running import Run
        from seabattle.widgets.drill_record import records_in

        def allow(seconds: float) -> None:
            if status:
                status.begin(0, Stage.MOVE, time.monotonic() + seconds + _SECONDS_OF_SLACK)

        allow(0)
        try:
            cells, _ = parse_notebook(self.content, self.name)
        except SeaBattleError:
            return "damaged, or not a Jupyter notebook. Ask for it again."
        if not (lesson := lesson_of(cells, self.lessons)):
            if len(self.lessons) == 1:
                return f"it has none of the exercises of {self.lessons[0].name}."
            return "it has none of the lessons' exercises. For a lesson of your own, give it as --lesson."
        files = self.helpers | {self.name: self.content}
        run = Run(
            lesson,
            steps_of(cells, lesson),
            self.name,
            files,
            self.limits.move,
            self.trust,
            self.private,
            allow,
        )
        verdicts = run.verdicts()
        allow(0)
        tagged = [sum(cell.tagged("exercise") for cell in each) for each in (cells, lesson.cells)]
        return Marked(
            lesson.name,
            {name: (each.passed, each.reason) for name, each in verdicts.items()},
            guesses_in(cells, lesson),
            [
                answer.row | {"drill": record.name}
                for record in records_in(output for cell in cells for output in cell.outputs)
                for answer in record.answers
            ],
            marked_notebook(cells, run, verdicts),
            tagged[0] - tagged[1],
        )
