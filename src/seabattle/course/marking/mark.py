"""Marks a folder of hand-ins, each in a worker, on all cores or on an executor."""

import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tqdm.auto import tqdm

from seabattle.arena.confinement import check_confinable
from seabattle.arena.referee import Limits, Stage, Status, checked_limits
from seabattle.arena.students import HandIns, Student, students_in
from seabattle.arena.workers import runner_for
from seabattle.course.editions import modules_in, read_edition, require_its_data
from seabattle.course.marking.gradebook import Gradebook
from seabattle.course.marking.judge import Judge
from seabattle.course.marking.lessons import (
    Lesson,
    Score,
    Step,
    guesses_in,
    is_attempted,
    lesson_in,
    lesson_of,
    steps_of,
)
from seabattle.course.marking.marks import NOT_REACHED, Marked, Marks, Row
from seabattle.course.marking.running import Run
from seabattle.course.marking.trial import try_lesson
from seabattle.course.solutions import STAND_IN
from seabattle.notebook_files import lesson_path, notebook_bytes, parse_notebook, shipped_notebooks
from seabattle.sea.errors import SeaBattleError, flag
from seabattle.sea.files import PathLike, checked_path

_MOST_BYTES_WITH_A_NOTEBOOK = 100_000_000
_FROM_THE_EXTRA = "nbclient", "nbconvert", "nh3", "ipykernel", "latex2mathml"
_SECONDS_OF_SLACK = 60
_EJECTED = "it took too long to read, or ended the process that was marking it."
_THE_LESSON = "the lesson itself."
Outcomes = dict[Path, Marked | str]
"""For each notebook, its marks or why there are none."""


def mark(
    folder: PathLike,
    *,
    lesson: PathLike | int | Sequence[PathLike | int] = (),
    roster: PathLike | None = None,
    time_limit: float = 30.0,
    workers: int | None = None,
    executor: Executor | None = None,
    trust: bool = False,
) -> Marks:
    """Run each notebook that a class handed in, and judge its answers by the teacher's checks.

    Returns `Marks`, which shows itself as a table. A cell that fails, waits for input or never ends costs
    only the exercises that needed it. An interrupt ends marking early, with the hand-ins that are done.

    folder: notebooks, loose or in a subfolder for each student, or a zip of them. It is left as it was.
    lesson: your own notebook, a shipped lesson's number, or a list of those. By default, any shipped lesson.
    roster: the class's export from Canvas, Moodle or Blackboard, to which `.gradebook` adds the marks.
    time_limit: the seconds for one cell or one check. A cell that the lesson tags `slow` gets ten times that.
    workers: how many to run at a time. By default, one for each core.
    executor: in place of `workers`, any `concurrent.futures` executor, such as Dask's.
    trust: run the notebooks with all your rights. By default each is confined to a copy of its own files.

    Raises `SeaBattleError` for a wrong argument, a lesson with no checks that can be loaded, or a system that
    cannot confine a notebook.

    >>> import os
    >>> os.mkdir("week 3")
    >>> sb.mark("week 3")
    No hand-in was marked.
    """
    trust = flag(trust, "trust")
    if sys.platform == "emscripten" or not all(map(find_spec, _FROM_THE_EXTRA)):
        raise SeaBattleError(
            'Marking needs your own computer, and the extra `lab`. In the checkout, run: pip install ".[lab]"'
        )
    named = lesson if isinstance(lesson, list | tuple) else [lesson]
    paths = list(dict.fromkeys(lesson_path(each).resolve() for each in named))
    if len({path.stem for path in paths}) < len(paths):
        raise SeaBattleError("Two of the lessons have the same name, so their marks would mix. Rename one.")
    limits, book = checked_limits(time_limit, 1), None if roster is None else Gradebook(roster)
    if executor is None:  # An executor's workers check their own machines.
        check_confinable(trust=trust)
    own = [_checked_lesson(path, limits.move) for path in paths]
    shipped = (lesson_in(read_edition(path)) for path in shipped_notebooks())
    lessons, place = own or [each for each in shipped if each.exercises], checked_path(folder).resolve()
    private = [place, place.parent, *(path.parent for path in paths)]
    names = [each.name for each in lessons]
    users = [row.ids["Blackboard"] for row in book.rows] if book else []
    with students_in(folder, suffixes=[".ipynb"], handed_out=names, user_names=users) as hand_ins:
        files = [file for student in hand_ins.students for file in student.files]
        outcomes: Outcomes = {file: _THE_LESSON for file in files if file.resolve() in paths}

        def jobs() -> Iterator[_Job]:
            for student in hand_ins.students:
                for file in [each for each in student.files if each not in outcomes]:
                    try:
                        name, beside = Path(student.own[file]).name, _files_for(hand_ins, student, file)
                        yield _Job(file, name, beside, lessons, limits, trust, private)
                    except SeaBattleError as refusal:
                        outcomes[file] = str(refusal)

        with runner_for(workers, executor) as runner, suppress(KeyboardInterrupt, BrokenExecutor):
            done = runner.outcomes(jobs(), keep_going=True)
            for job, outcome in tqdm(done, total=len(files), unit="notebook", delay=1, leave=False):
                why = f"marking it failed with {outcome!r}." if isinstance(outcome, Exception) else _EJECTED
                outcomes[job.file] = outcome if isinstance(outcome, Marked | str) else why
        skipped = dict(hand_ins.skipped)
        rows = [_row_for(student, outcomes, hand_ins, skipped) for student in hand_ins.students]
        rows = [row for row in rows if list(map(outcomes.get, row.student.files)) != [_THE_LESSON]]
        return Marks(rows, skipped, book)


def _checked_lesson(path: Path, seconds: float) -> Lesson:
    lesson = lesson_in(edition := read_edition(path))
    for cell in lesson.cells:
        if cell.tagged("exercise") and cell.code and not any(each.cell is cell for each in lesson.exercises):
            raise SeaBattleError(
                f"In {path.name}, a cell that is tagged exercise does not end with a check, as in "
                f"ship_squares(answer). It starts: {cell.text.splitlines()[0]}"
            )
    codes = [*(cell.code for cell, _ in edition.cells), *modules_in(edition.teachers_files)]
    if any(STAND_IN in code for code in codes):
        raise SeaBattleError(f"{path.name} is a hand-out, which lacks the hidden checks. Give your own copy.")
    if not lesson.exercises:
        raise SeaBattleError(
            f"{lesson.name} has no exercise to mark. Call a check made with @exercise on an answer, "
            "or give the tag exercise to a cell that ends with one."
        )
    require_its_data(edition)
    try_lesson(edition, seconds=seconds)
    return lesson


def _files_for(hand_ins: HandIns, student: Student, notebook: Path) -> dict[str, bytes]:
    """The notebook, and as many as fit of the class's helpers and the student's files beside or below it."""
    folder, room, found = Path(student.own[notebook]).parent, _MOST_BYTES_WITH_A_NOTEBOOK, {}
    for name, file in hand_ins.files_for(student, notebook).items():
        with suppress(OSError):
            if file != notebook and Path(name).is_relative_to(folder) and file.stat().st_size <= room:
                found[Path(name).relative_to(folder).as_posix()] = file.read_bytes()
                room -= file.stat().st_size
    return found | {Path(student.own[notebook]).name: notebook_bytes(notebook)}


@dataclass(frozen=True)
class _Job:
    """The marking of one notebook. It carries its files, since a worker may be on another machine."""

    file: Path
    name: str
    files: dict[str, bytes]
    lessons: list[Lesson]
    limits: Limits
    trust: bool
    private: list[Path]
    """The teacher's folders, which a hand-in may not read even if they lie among Python's own."""

    def __call__(self, status: Status | None) -> Marked | str:
        """The marks, or why there are none. Raises `SeaBattleError` if no hand-in could be marked."""
        from seabattle.course.marking.feedback import feedback_on
        from seabattle.course.marking.kernel import jupyter_kernel
        from seabattle.notebook.drill import records_in

        def allow(seconds: float) -> None:
            if status:
                status.begin(0, Stage.MOVE, time.monotonic() + seconds + _SECONDS_OF_SLACK)

        allow(0)
        try:
            cells, _ = parse_notebook(self.files[self.name], self.name)
        except SeaBattleError:
            return "damaged, or not a Jupyter notebook. Ask for it again."
        if not (lesson := lesson_of(cells, self.lessons)):
            if len(self.lessons) == 1:
                return f"it has none of the exercises of {self.lessons[0].name}."
            return "it has none of the lessons' exercises. For a lesson of your own, give it as --lesson."

        def run(part: Lesson) -> tuple[dict[str, Score], list[Step]]:
            judge, steps = Judge(part, self.limits.move), steps_of(cells, part)
            where = self.name, self.files, self.trust, self.private, allow
            scores = Run(jupyter_kernel, judge, steps, *where).scores()
            allow(0)
            return scores, steps

        scores, steps = run(lesson.part(hidden=False))
        best_case, hidden = sum(each.earned for each in scores.values()), lesson.part(hidden=True)
        if hidden.exercises:  # They get a run of their own, whose outputs might show one and are thrown away.
            hidden_scores, unseen = run(hidden)
            scores |= hidden_scores
            attempted = [each for each in hidden.exercises if is_attempted(each, unseen, lesson)]
            best_case += sum(scores[each.name].points for each in attempted)
        records = records_in(output for cell in cells for output in cell.outputs)
        tagged = [sum(cell.tagged("exercise") for cell in each) for each in (cells, lesson.cells)]
        return Marked(
            lesson.name,
            {each.name: scores[each.name] for each in lesson.exercises},
            best_case,
            html=feedback_on(lesson, scores, steps),
            written=lesson.written,
            guesses=guesses_in(cells, lesson),
            drill_answers=[answer.row | {"drill": each.name} for each in records for answer in each.answers],
            has_extra_exercises=tagged[0] > tagged[1],
        )


def _row_for(student: Student, outcomes: Outcomes, hand_ins: HandIns, skipped: dict[str, str]) -> Row:
    """It adds to `skipped`. Hidden verdicts do not choose the notebook, or each would be another guess."""
    marked, status = {}, "Marked."
    for file in student.files:
        if isinstance(outcome := outcomes.get(file, NOT_REACHED), Marked):
            marked[file] = outcome
        else:
            skipped[hand_ins.label(file)] = outcome
            status += f" Not marked: {student.own[file]}: {outcome}"
    best = {marked[file].lesson: file for file in sorted(marked, key=lambda file: marked[file].best_case)}
    for file, each in marked.items():
        if (chosen := best[each.lesson]) == file:
            continue
        why = f"{chosen.name} did as well or better."
        if marked[chosen].total < each.total:  # The student may have meant this one, so the teacher is told.
            why = f"{chosen.name} counts, since only one notebook may guess at a hidden check."
            status += f" {why} {file.name} would score {each.total:g}."
        skipped[hand_ins.label(file)] = f"that student's {why}"
    status = status if best else f"Not marked. {hand_ins.status_of(student, skipped)}"
    return Row(student, [marked[best[lesson]] for lesson in sorted(best)], status)
