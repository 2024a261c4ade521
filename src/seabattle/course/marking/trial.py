"""Tries a teacher's lesson, by marking it with its solutions as if it were a hand-in.

Each check must tell the solution from wrong answers, and each answer be marked as a solution.
The shipped lessons are tried by the tests, and not each time that they are used.
"""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from typing import NamedTuple

from seabattle.course.editions import Edition, modules_in
from seabattle.course.marking.lessons import Exercise, Lesson, are_tests, lesson_in, needed_for
from seabattle.course.marking.matching import Step
from seabattle.course.marking.wrong_answers import Examiner
from seabattle.course.solutions import has_markers, hidden_tests_in, solution_code_in, without_hidden_tests
from seabattle.notebook_code import (
    Definition,
    Dependencies,
    Statement,
    names_bound,
    names_in,
    statements_in,
    values_given,
)
from seabattle.notebook_files import NotebookCell, cells_of, shipped_notebooks
from seabattle.sea.errors import SeaBattleError
from seabattle.store.database import home

_PLACEHOLDER = re.compile(
    r"(?m)^\s*(pass|\.\.\.|raise NotImplementedError.*)$|(=|return) \(?(\.\.\.|(None|0|0\.0|''|\[\]|\{\})$)"
)
_FROM_THE_EXTRA = "nbclient", "nbconvert", "nh3", "ipykernel", "latex2mathml"


class _Answer(NamedTuple):
    """One that the teacher's notebook gives."""

    exercise: Exercise
    step: Step
    solved: bool
    """Whether it comes from code that students do not get."""
    blank: bool
    """Whether it plainly waits to be filled in."""


def require_the_extra(what: str) -> None:
    if sys.platform == "emscripten" or not all(map(find_spec, _FROM_THE_EXTRA)):
        raise SeaBattleError(
            f'{what} needs your own computer, and the extra `lab`. In the checkout, run: pip install ".[lab]"'
        )


def require_marked_answers(edition: Edition) -> None:
    """Raises `SeaBattleError` if an exercise seems to be answered for its students. Nothing is run."""
    lesson = lesson_in(edition)
    answers = list(_answers_in(edition, _solved_steps(edition, lesson)))
    solved = {each.exercise.number for each in answers if each.solved}
    for each in answers:
        if not (each.blank or each.exercise.number in solved):
            raise _unmarked(edition, _name(each.exercise))
    _require_gaps_where_nothing_checks(edition, lesson)


def try_lesson(edition: Edition, *, seconds: float = 30, handing_out: bool = False) -> None:
    """Run a lesson that is not a shipped one. Raises `SeaBattleError`, which names the check at fault.

    When `handing_out`, it is also a fault that a check passes an answer which students would get.
    """
    code = [cell.code for cell, _ in edition.cells]
    if any(code == [cell.code for cell in cells_of(path)] for path in shipped_notebooks()):
        return
    lesson = lesson_in(edition)
    if handing_out:
        _require_gaps_where_nothing_checks(edition, lesson)
    # A lesson that has passed is not run again until it changes, so marking pays nothing after a hand-out.
    contents = [(cell.text, cell.metadata) for cell, _ in edition.cells], edition.teachers_files
    passed = home() / "tried" / sha256(repr(contents).encode()).hexdigest()
    if not lesson.exercises or (passed.exists() and not handing_out):
        return
    steps = tried_steps(edition, lesson, seconds)
    for exercise, step, solved, _ in _answers_in(edition, steps):
        check = f"In {edition.path.name}, the check {_name(exercise)}"
        scores = [each.scores[exercise] for each in steps if exercise in each.scores]
        any_passed = any(each.share == 1 for each in scores)
        if score := step.scores.get(exercise):  # Once an answer has passed, no other is judged.
            # Wrong answers that were made from the solution say more than arbitrary ones.
            if score.wrong_answer and (score.share == 1 or not any_passed):
                raise SeaBattleError(
                    f"{check} passes a wrong answer: {score.wrong_answer}. A check passes an answer "
                    'whenever it returns text or nothing. To turn one down, write: raise NotYet("the reason")'
                )
            if solved and not any_passed:
                raise SeaBattleError(f"{check} does not pass the lesson's own solution. {scores[-1].reason}")
            if handing_out and score.share == 1 and not solved:
                raise _unmarked(edition, _name(exercise))
    with suppress(OSError):
        passed.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        passed.touch()


def tried_steps(edition: Edition, lesson: Lesson, seconds: float) -> list[Step]:
    """Run the lesson down to its last check. It is the teacher's own code, so it is not confined."""
    require_the_extra("Trying a lesson's checks")
    from seabattle.course.marking.running import Run

    steps = _solved_steps(edition, lesson)
    steps = steps[: max(number for number, step in enumerate(steps) if step.answers) + 1]
    # A cell that only shows or measures something is left out, unless another cell needs its names.
    shows = [cell.tagged("slow") or cell.tagged("reveal") for cell, _ in edition.cells]
    wanted = {number for number, step in enumerate(steps) if step.answers or not shows[number]}
    needed = Dependencies(statements_in(step.cell.code for step in steps)).of_cells(wanted)
    examiner = Examiner(replace(lesson, files_to_fill=set(edition.files)), seconds)
    running = [steps[number] for number in sorted(needed)]
    Run(examiner, running, edition.path.name, edition.teachers_files, trust=True).scores()
    return steps


def _solved_steps(edition: Edition, lesson: Lesson) -> list[Step]:
    """The lesson's code, with that of its folded solutions. An exercise is judged again after a solution."""
    steps, asked = [], {}
    for number, (cell, text) in enumerate(edition.cells):
        code = cell.code or solution_code_in(cell.text, text)
        code = without_hidden_tests(code) if are_tests(hidden_tests_in(code)) else code
        if students_get_it := bool(cell.code and text.strip()):
            asked = {each: each.arguments_in(each.call) for each in lesson.exercises if each.number == number}
        slow, answers = cell.tagged("slow") or not students_get_it, asked if code.strip() else {}
        steps.append(Step(NotebookCell("code", code), statements_in([code]), slow, answers))
    return steps


def _answers_in(edition: Edition, steps: list[Step]) -> Iterator[_Answer]:
    solved_modules = set(modules_in(edition.teachers_files)) - set(modules_in(edition.files))
    solved_names = names_bound(statements_in(filter(has_markers, solved_modules)))
    above, solutions = list[Statement](), set[ast.stmt]()
    first_asked: dict[ast.stmt, Exercise] = {}  # The first exercise whose answer needs each statement.
    for step, (cell, text) in zip(steps, edition.cells, strict=False):
        handed_out = {ast.dump(each.node) for each in statements_in([cell.code and text])}
        solutions |= {each.node for each in step.statements if ast.dump(each.node) not in handed_out}
        for exercise in step.answers:
            checking = [at for at, each in enumerate(step.statements) if exercise.calls_in([each])]
            given = names_in(values_given(exercise.call))
            needed = needed_for(given, above + step.statements[: min(checking, default=None)])
            # An earlier exercise's answer is this one's too only if it is checked again, or called as it is.
            functions = names_bound(each for each in needed if isinstance(each.node, Definition))
            own = [
                each.node
                for each in needed
                if first_asked.setdefault(each.node, exercise) is exercise
                or each.binds & given
                or (isinstance(each.node, Definition) and not functions & given)
            ]
            code = "\n".join(map(ast.unparse, [*own, *values_given(exercise.call)]))
            solved = solutions.intersection(own) or solved_names.intersection(re.findall(r"\w+", code))
            blank = (given and not own and not exercise.answers) or _PLACEHOLDER.search(code)
            yield _Answer(exercise, step, bool(solved), bool(blank))
        above += step.statements


def _require_gaps_where_nothing_checks(edition: Edition, lesson: Lesson) -> None:
    checked = {each.number for each in lesson.exercises}
    for number, (cell, text) in enumerate(edition.cells):
        code = "\n".join(ast.unparse(each.node) for each in statements_in([cell.code]))
        has_a_gap = text != cell.text or not code or _PLACEHOLDER.search(code)
        if cell.tagged("exercise") and not has_a_gap and number not in checked:
            raise _unmarked(edition, f"cell {number + 1}, which is tagged exercise,")


def _name(exercise: Exercise) -> str:
    return exercise.name if exercise.tests else ast.unparse(exercise.call.func).split(".")[-1]


def _unmarked(edition: Edition, exercise: str) -> SeaBattleError:
    return SeaBattleError(
        f"In {edition.path.name}, the answer to {exercise} was never marked as a solution, so students would "
        "get it. Put it between the lines # BEGIN SOLUTION and # END SOLUTION, or write three dots in its "
        "place."
    )
