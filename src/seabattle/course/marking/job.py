"""The marking of one file, which is read as well as run in a worker, and the page that shows the result."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from seabattle.arena.referee import Limits, Stage, Status
from seabattle.course.marking.judging import guesses_in, lesson_of, steps_of
from seabattle.course.marking.lessons import Lesson, Score
from seabattle.notebook_files import parse_notebook
from seabattle.sea.errors import SeaBattleError

_SECONDS_OF_SLACK = 60
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
pre { font-size: 13px; white-space: pre-wrap; margin: 0; padding: 8px }
img { max-width: 100% }
table { border-collapse: collapse }
td, th { padding: 4px 10px; text-align: left; vertical-align: top; border-bottom: 1px solid #dde3e8 }
blockquote { margin-left: 0; padding-left: 1em; border-left: 4px solid #dde3e8 }
.input_area { background: #f4f6f8; margin: 8px 0 }
.output_stderr, .output_error { background: #fdecea }
.prompt { display: none }
"""


class Marked(NamedTuple):
    lesson: str
    scores: dict[str, Score]
    written: tuple[str, ...]
    guesses: list[tuple[str, str]]
    drill_answers: list[dict[str, Any]]
    html: str
    extra_exercises: int
    """How many more cells than the lesson's are tagged as exercises."""

    @property
    def total(self) -> float:
        return sum(each.earned for each in self.scores.values())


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
        from seabattle.course.marking.running import Run, marked_notebook
        from seabattle.notebook.drill import records_in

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
        # Hidden checks get a run of their own, whose outputs are thrown away, since they might show one.
        visible, hidden = (
            Run(
                part,
                steps_of(cells, part),
                self.name,
                files,
                self.limits.move,
                self.trust,
                self.private,
                allow,
            )
            for part in (lesson.part(hidden=False), lesson.part(hidden=True))
        )
        scores = visible.scores() | (hidden.scores() if hidden.lesson.exercises else {})
        scores = {each.name: scores[each.name] for each in lesson.exercises}
        allow(0)
        tagged = [sum(cell.tagged("exercise") for cell in each) for each in (cells, lesson.cells)]
        return Marked(
            lesson.name,
            scores,
            lesson.written,
            guesses_in(cells, lesson),
            [
                answer.row | {"drill": record.name}
                for record in records_in(output for cell in cells for output in cell.outputs)
                for answer in record.answers
            ],
            marked_notebook(cells, visible, scores),
            tagged[0] - tagged[1],
        )


def page(title: str, parts: Sequence[str]) -> str:
    """A page to save. It shows students' work, so it may run no script and load nothing."""
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>{''.join(parts)}</body></html>"
    )
