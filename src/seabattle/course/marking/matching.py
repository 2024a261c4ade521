"""Finds a hand-in's lesson, its answers and its predictions, however its cells were moved or edited."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from seabattle.course.marking.judge import Score
from seabattle.course.marking.lessons import Exercise, Lesson, needed_for
from seabattle.course.verdict import is_blank
from seabattle.notebook_code import Statement, names_bound, names_read, statements_in, values_given
from seabattle.notebook_files import NotebookCell, lines_in

_NOT_CODE = "was turned from code into Markdown or raw text, so it was not run."


@dataclass(eq=False)
class Step:
    """One cell of a notebook that is being marked, and what comes of running it."""

    cell: NotebookCell
    statements: list[Statement]
    slow: bool
    answers: dict[Exercise, str] = field(default_factory=dict)
    """The exercises that are judged after it, each with the arguments for its check."""
    given: bool = False
    """Whether it is the lesson's own cell, unchanged, and uses no answer."""
    outputs: list[dict[str, Any]] = field(default_factory=list)
    scores: dict[Exercise, Score] = field(default_factory=dict)
    error: str = ""
    """What it did, if it did not reach its end."""
    left_out: str = ""
    """Why it is not run, if it is not."""
    stuck_checks: list[str] = field(default_factory=list)
    blocked: str = ""
    """Why a shell command in it was refused. That stops no cell."""


def lesson_of(cells: Sequence[NotebookCell], lessons: Sequence[Lesson]) -> Lesson | None:
    """The one with most of its own lines in the hand-in, if that has any of its exercises."""
    lines = [lines_in(lesson.cells) for lesson in lessons]
    uses, given = Counter(line for each in lines for line in each), lines_in(cells)
    shared = [sum(uses[line] == 1 for line in each & given) for each in lines]
    best = lessons[shared.index(max(shared))]
    return best if max(shared) and any(step.answers for step in steps_of(cells, best)) else None


def steps_of(cells: Sequence[NotebookCell], lesson: Lesson) -> list[Step]:
    prose = {each.text for each in lesson.cells if not each.code}
    codes = {each.code for each in lesson.cells}
    steps = []
    for cell in cells:
        slow = any(each.tagged("slow") and _same(cell, each) for each in lesson.cells)
        statements = statements_in([cell.code if cell.text in prose else cell.text])
        steps.append(Step(cell, statements, slow, left_out="" if cell.cell_type == "code" else _NOT_CODE))
    for exercise in lesson.exercises:
        for step in _steps_that_answer(exercise, steps, lesson):
            calls = exercise.calls_in(step.statements) or [exercise.call]
            step.answers[exercise] = exercise.arguments_in(calls[-1])
    for step in steps:
        uses_answers = any(each.answers & names_read(step.statements) for each in lesson.exercises)
        step.given = step.cell.code in codes and not step.answers and not uses_answers
    return steps


def _steps_that_answer(exercise: Exercise, steps: Sequence[Step], lesson: Lesson) -> list[Step]:
    """A hidden check gets only one, or a student could try every number on it."""
    found, sure = [], []  # A cell that only sets the answer's name may be about something else.
    for step in steps:
        cell, calls = step.cell, exercise.calls_in(step.statements)
        is_anothers = any(_same(cell, each) for each in lesson.cells if each is not exercise.cell)
        has_its_id = bool(cell.id) and cell.id == exercise.cell.id
        sets_answer = names_bound(step.statements) & exercise.answers
        if (
            _same(cell, exercise.cell)
            or (has_its_id and step.left_out and step.statements)
            or (sets_answer and (not exercise.reuses_names or (exercise.tests and not is_anothers)))
            or (calls and not is_anothers)
        ):
            found.append(step)
            if calls or has_its_id or (not cell.id and cell.text == exercise.cell.text):
                sure.append(step)
    found = [step for step in found if step.cell.code] or found
    return ([step for step in found if step in sure] or found)[-1:] if exercise.hidden else found


def _same(cell: NotebookCell, original: NotebookCell) -> bool:
    """Ids are checked against tags too, since an older edition may have numbered its cells otherwise."""
    same_id = cell.id == original.id and cell.metadata.get("tags") == original.metadata.get("tags")
    return cell.cell_type == original.cell_type and (bool(cell.id and same_id) or cell.text == original.text)


def is_attempted(exercise: Exercise, steps: Sequence[Step], lesson: Lesson) -> bool:
    """Whether the student edited its cell, or one that its answer comes from, rightly or wrongly."""
    codes = [cell.code for cell in lesson.cells[: lesson.cells.index(exercise.cell) + 1]]
    sources = {codes[each.cell] for each in needed_for(exercise.answers, statements_in(codes))}
    has_edited_a_source = not sources <= {step.cell.code for step in steps}
    answering = [step.cell.code for step in steps if exercise in step.answers]
    return any(has_edited_a_source or code != exercise.cell.code for code in answering)


def guesses_in(cells: Sequence[NotebookCell], lesson: Lesson) -> list[tuple[str, str]]:
    """Each of the lesson's questions, and the student's guess, which may be blank."""
    guessing, found, question = list(filter(_guess_in, cells)), [], ""
    for original in lesson.cells:
        if original.cell_type == "markdown":
            asked = [part for part in original.text.split("\n\n") if part.startswith(">")] or [original.text]
            question = " ".join(re.sub(r"(?m)^>|\*\*Predict\.\*\*|[*`]", "", asked[-1]).split())
        elif _guess_in(original) is not None:
            rest = {line for line in lines_in([original]) if not line.startswith("predict(")}
            own = [each for each in guessing if _same(each, original) or (rest and rest <= lines_in([each]))]
            found.append((question, str(_guess_in(own[0])) if own else ""))
    return found


def _guess_in(cell: NotebookCell) -> str | None:
    """What is written in the cell's `predict(...)`, which is not run. None if it has no such line."""
    for statement in statements_in([cell.code] if "predict" in cell.code else []):
        match statement.node:
            case ast.Expr(ast.Call(ast.Name("predict"), [ast.Constant(value)], [])):
                return "" if is_blank(value) else str(value).strip()
            case ast.Expr(ast.Call(ast.Name("predict")) as call):
                return ", ".join(map(ast.unparse, values_given(call)))
    return None
