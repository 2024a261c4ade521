"""Marks a folder of hand-ins, on all cores or on an executor."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from seabattle.arena.confinement import check_confinable
from seabattle.arena.referee import checked_limits
from seabattle.arena.students import HandIns, Student, students_in
from seabattle.arena.workers import Runner, runner_for
from seabattle.course.editions import read_edition
from seabattle.course.marking.gradebook import Roster
from seabattle.course.marking.job import Marked, MarkingJob
from seabattle.course.marking.lessons import Lesson, read_lesson
from seabattle.course.marking.marks import Marks
from seabattle.course.marking.trial import try_lesson
from seabattle.notebook_files import lesson_path, notebook_bytes, shipped_notebooks
from seabattle.sea.errors import SeaBattleError, flag, listed
from seabattle.sea.files import PathLike, checked_path

_MOST_BYTES_WITH_A_NOTEBOOK = 100_000_000
_FROM_THE_EXTRA = "nbclient", "nbconvert", "nh3", "ipykernel", "latex2mathml"
_NOT_REACHED = "marking stopped before it was done."
_THE_LESSON = "the lesson itself."
Outcomes = dict[Path, Marked | str]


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
    paths, limits = (
        list(dict.fromkeys(lesson_path(each).resolve() for each in named)),
        checked_limits(time_limit, 1),
    )
    class_list = None if roster is None else Roster(roster)
    if executor is None:  # An executor's workers check their own machines.
        check_confinable(trust=trust)
    lessons, place = _lessons(paths, limits.move), checked_path(folder).resolve()
    private = (place, place.parent, *(path.parent for path in paths))
    new_job = partial(MarkingJob, lessons=lessons, limits=limits, trust=trust, private=private)
    with students_in(folder, suffixes=[".ipynb"], handed_out=[each.name for each in lessons]) as hand_ins:
        outcomes: Outcomes = {path: _THE_LESSON for path in _files(hand_ins) if path.resolve() in paths}
        bar = tqdm(total=len(_files(hand_ins)), unit="notebook", delay=1, leave=False)
        with runner_for(workers, executor) as runner, bar, suppress(KeyboardInterrupt, BrokenExecutor):
            for _ in _finished(_jobs(hand_ins, new_job, outcomes), runner, outcomes):
                bar.update(len(outcomes) - bar.n)
        return _marks(hand_ins, outcomes, class_list)


def _lessons(paths: Sequence[Path], seconds: float) -> tuple[Lesson, ...]:
    lessons = tuple(map(read_lesson, paths or shipped_notebooks()))
    if paths and (empty := [each.name for each in lessons if not each.exercises]):
        raise SeaBattleError(
            f"{listed(empty)} has no exercise to mark. Call a check made with @exercise on an answer, "
            "or give the tag exercise to a cell that ends with one."
        )
    for path in paths:
        try_lesson(read_edition(path), seconds=seconds)
    return tuple(each for each in lessons if each.exercises)


def _files(hand_ins: HandIns) -> list[Path]:
    return [file for student in hand_ins.students for file in student.files]


def _jobs(
    hand_ins: HandIns, new_job: Callable[..., MarkingJob], outcomes: Outcomes
) -> Iterator[tuple[Path, MarkingJob]]:
    for student in hand_ins.students:
        for file in [each for each in student.files if each not in outcomes]:
            try:
                name, beside = Path(student.own[file]).name, _files_beside(hand_ins, student, file)
                yield file, new_job(name, notebook_bytes(file), beside)
            except SeaBattleError as refusal:
                outcomes[file] = str(refusal)


def _files_beside(hand_ins: HandIns, student: Student, notebook: Path) -> dict[str, bytes]:
    """The student's files in and below the notebook's folder, and the class's helpers, as many as fit."""
    folder, room, found = Path(student.own[notebook]).parent, _MOST_BYTES_WITH_A_NOTEBOOK, {}
    for name, file in hand_ins.files_for(student, notebook).items():
        with suppress(OSError):
            if file != notebook and Path(name).is_relative_to(folder) and file.stat().st_size <= room:
                found[Path(name).relative_to(folder).as_posix()] = file.read_bytes()
                room -= file.stat().st_size
    return found


def _finished(jobs: Iterator[tuple[Path, MarkingJob]], runner: Runner, outcomes: Outcomes) -> Iterator[None]:
    """Fills in `outcomes`, and yields whenever it has."""
    running: dict[Future[Any], Path] = {}
    try:
        while True:
            while len(running) < runner.ahead and (waiting := next(jobs, None)):
                running[runner.submit(waiting[1])] = waiting[0]
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                outcomes[running.pop(future)] = _outcome(future)
            yield
    finally:
        for future in running:
            future.cancel()


def _outcome(future: Future[Any]) -> Marked | str:
    if isinstance(error := future.exception(), SeaBattleError):
        raise error
    if error:
        return f"marking it failed with {error!r}."
    if isinstance(outcome := future.result(), Marked | str):
        return outcome
    return "it took too long to read, or ended the process that was marking it."


def _marks(hand_ins: HandIns, outcomes: Outcomes, roster: Roster | None) -> Marks:
    work: dict[str, list[Marked]] = {}
    skipped, statuses = dict(hand_ins.skipped), {}
    for student in hand_ins.students:
        marked, unmarked = {}, []
        for file in student.files:
            if isinstance(outcome := outcomes.get(file, _NOT_REACHED), Marked):
                marked[file] = outcome
            else:
                skipped[hand_ins.label(file)] = outcome
                unmarked.append(f" Not marked: {student.own[file]}: {outcome}")
        best = {marked[file].lesson: file for file in sorted(marked, key=lambda file: marked[file].total)}
        for file, each in marked.items():
            if file != best[each.lesson]:
                skipped[hand_ins.label(file)] = (
                    f"that student's {best[each.lesson].name} did as well or better."
                )
        if best:
            work[student.name] = [marked[best[lesson]] for lesson in sorted(best)]
            statuses[student.name] = "".join(["Marked.", *unmarked])
        elif [outcomes.get(file) for file in student.files] != [_THE_LESSON]:
            statuses[student.name] = f"Not marked. {hand_ins.status_of(student, skipped)}"
    notes = []
    if longer := [name for name, own in work.items() if any(each.extra_exercises > 0 for each in own)]:
        notes.append(
            f"There are more exercises than the lesson has in the work of {listed(longer)}. If you set them, "
            "give your own notebook as --lesson."
        )
    students = [each for each in hand_ins.students if each.name in statuses]
    return Marks(students, work, statuses, skipped, notes, _NOT_REACHED not in skipped.values(), roster)
