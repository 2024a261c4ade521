"""Works out which lesson a hand-in is, and where its answers are, however its cells were moved or edited."""

import ast
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seabattle.course.marking.lessons import Exercise, Lesson, arguments_of, calls_in
from seabattle.course.predictions import guess_in
from seabattle.notebook_code import Statement, statements_in
from seabattle.notebook_files import NotebookCell


class Answer(NamedTuple):
    exercise: Exercise
    arguments: tuple[str, ...]


class CheckCall(NamedTuple):
    """A student's call of a check, which the teacher's copy of the check replaces."""

    code: str
    exercise: str
    arguments: str
    """What is judged there."""


class CellToRun(NamedTuple):
    """One of a hand-in's cells, as it will be run."""

    code: str
    answers: tuple[Answer, ...]
    calls: tuple[CheckCall, ...]
    """Those after which the cell goes on."""
    ending: str
    """The cell's last statement, if that only shows a check's verdict."""
    slow: bool


def lesson_of(cells: Sequence[NotebookCell], lessons: Sequence[Lesson]) -> Lesson | None:
    """The one with most of its own lines in the hand-in, if that has any of its exercises."""
    lines = [_lines(lesson.cells) for lesson in lessons]
    uses, given = Counter(line for each in lines for line in each), _lines(cells)
    shared = [sum(uses[line] == 1 for line in each & given) for each in lines]
    best = lessons[shared.index(max(shared))]
    return best if max(shared) and any(step.answers for step in steps_of(cells, best)) else None


def _lines(cells: Iterable[NotebookCell]) -> set[str]:
    return {line.strip() for cell in cells for line in cell.text.splitlines()} - {""}


def steps_of(cells: Sequence[NotebookCell], lesson: Lesson) -> list[CellToRun]:
    slow = [each for each in lesson.cells if each.tagged("slow")]
    steps = []
    for cell in cells:
        statements = statements_in([cell.code])
        found = (_answer_in(cell, statements, exercise, lesson) for exercise in lesson.exercises)
        answers = tuple(filter(None, found))
        ending = _ending(statements, answers)
        calls = _check_calls(statements[:-1] if ending else statements, answers, lesson)
        steps.append(CellToRun(cell.code, answers, calls, ending, any(_same(cell, each) for each in slow)))
    return steps


def _same(cell: NotebookCell, original: NotebookCell) -> bool:
    """Ids are checked against tags too, since an older edition may have numbered its cells otherwise."""
    same_id = (
        cell.id and cell.id == original.id and cell.metadata.get("tags") == original.metadata.get("tags")
    )
    return cell.cell_type == original.cell_type and bool(same_id or cell.text == original.text)


def _answer_in(
    cell: NotebookCell, statements: Sequence[Statement], exercise: Exercise, lesson: Lesson
) -> Answer | None:
    calls = [arguments_of(call) for call in _calls_for(exercise, statements, lesson)]
    sets_answer = any(statement.binds & exercise.answers for statement in statements)
    is_anothers = any(_same(cell, each) for each in lesson.cells if each is not exercise.cell)
    if not (
        _same(cell, exercise.cell)
        or (sets_answer and not exercise.reuses_names)
        or (calls and not is_anothers)
    ):
        return None
    return Answer(exercise, _arguments_to_judge(exercise, calls[-1] if calls else ()))


def _arguments_to_judge(exercise: Exercise, given: tuple[str, ...]) -> tuple[str, ...]:
    """A student may rename a lone answer, or write it between the brackets. Others are the teacher's."""
    return given if len(given) == len(exercise.arguments) == 1 else exercise.arguments


def _calls_for(exercise: Exercise, statements: Sequence[Statement], lesson: Lesson) -> list[ast.Call]:
    """Exercises that share a check are told apart by its arguments."""
    shared = sum(each.check == exercise.check for each in lesson.exercises) > 1
    return [
        call
        for statement in statements
        for call in calls_in(statement)
        if ast.unparse(call.func) == exercise.check
        and (not shared or arguments_of(call) == exercise.arguments)
    ]


def _ending(statements: Sequence[Statement], answers: Sequence[Answer]) -> str:
    checks = {answer.exercise.check for answer in answers}
    if statements and isinstance(statements[-1].node, ast.Expr) and statements[-1].calls & checks:
        return ast.unparse(statements[-1].node)
    return ""


def _check_calls(
    statements: Sequence[Statement], answers: Sequence[Answer], lesson: Lesson
) -> tuple[CheckCall, ...]:
    return tuple(
        CheckCall(
            ast.unparse(call), exercise.name, ", ".join(_arguments_to_judge(exercise, arguments_of(call)))
        )
        for exercise, _ in answers
        for call in _calls_for(exercise, statements, lesson)
    )


def guesses_in(cells: Sequence[NotebookCell], lesson: Lesson) -> list[tuple[str, str]]:
    """Each of the lesson's questions, and the student's guess, which may be blank."""
    guesses = [(cell, guess) for cell in cells if (guess := guess_in(cell))]
    return [
        (question, next((guess for cell, guess in guesses if _same_but_for_guess(cell, original)), ""))
        for question, original in lesson.predictions()
    ]


def _same_but_for_guess(cell: NotebookCell, original: NotebookCell) -> bool:
    rest = {line for line in _lines([original]) if not line.startswith("predict(")}
    return _same(cell, original) or (bool(rest) and rest <= _lines([cell]))
