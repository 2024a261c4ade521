"""A lesson as marking sees it: its exercises, the teacher's check of each, and its predictions."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from seabattle.course.editions import Edition, checks_defined, modules_in, read_edition
from seabattle.course.predictions import guess_in
from seabattle.notebook_code import Dependencies, Statement, statements_in
from seabattle.notebook_files import NotebookCell
from seabattle.sea.errors import SeaBattleError


@dataclass(frozen=True)
class Exercise:
    name: str
    cell: NotebookCell
    check: str
    """As the lesson writes it, such as `check.both`."""
    arguments: tuple[str, ...]
    setup: str
    """The lesson's statements that make the check."""
    answers: frozenset[str]
    """The names that the student gives a value."""
    reuses_names: bool
    """Whether another of the lesson's cells sets one of those too."""


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: tuple[NotebookCell, ...]
    """As a student gets them."""
    exercises: tuple[Exercise, ...]
    files: dict[str, bytes]
    files_to_fill: frozenset[str]
    """Those that have gaps, so that a student's own copy takes the place of the lesson's."""

    def predictions(self) -> Iterator[tuple[str, NotebookCell]]:
        """Each question, and the cell that takes the guess."""
        question = ""
        for cell in self.cells:
            if cell.cell_type == "markdown":
                asked = [part for part in cell.text.split("\n\n") if part.startswith(">")] or [cell.text]
                question = " ".join(re.sub(r"(?m)^>|\*\*Predict\.\*\*|[*`]", "", asked[-1]).split())
            elif guess_in(cell) is not None:
                yield question, cell


def read_lesson(path: Path) -> Lesson:
    """Nothing is run. Raises `SeaBattleError` if an exercise is written in a way that cannot be marked."""
    edition = read_edition(path)
    cells, exercises = edition.students_cells, exercises_in(edition)
    for cell in cells:
        if cell.tagged("exercise") and cell.code and not any(each.cell == cell for each in exercises):
            raise SeaBattleError(
                f"In {path.name}, a cell that is tagged exercise does not end with a check, as in "
                f"ship_squares(answer). It starts: {cell.text.splitlines()[0]}"
            )
    to_fill = [name for name, content in edition.files.items() if content != edition.teachers_files.get(name)]
    return Lesson(path.stem, cells, exercises, edition.files, frozenset(to_fill))


def exercises_in(edition: Edition) -> tuple[Exercise, ...]:
    codes = [cell.code for cell in edition.students_cells]
    statements = statements_in(codes)
    own_checks = checks_defined([*codes, *modules_in(edition.files)])
    exercises: list[Exercise] = []
    uses = Counter[str]()
    for number, cell in enumerate(edition.students_cells):
        for index, call in _check_calls(statements, number, cell, own_checks):
            name = ast.unparse(call.func).split(".")[-1]
            uses[name] += 1
            name += f" {uses[name]}" if uses[name] > 1 or name in ("student", "total") else ""
            exercises.append(_exercise(name, cell, call, statements, index))
    return tuple(exercises)


def calls_in(statement: Statement) -> list[ast.Call]:
    """Those that run with it, and not in a function that it defines."""
    calls = (node for node in ast.walk(statement.node) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func) in statement.calls]


def arguments_of(call: ast.Call) -> tuple[str, ...]:
    return tuple(map(ast.unparse, [*call.args, *call.keywords]))


def _check_calls(
    statements: Sequence[Statement], number: int, cell: NotebookCell, own_checks: set[str]
) -> Iterator[tuple[int, ast.Call]]:
    """Calls of the teacher's own checks or else, in a tagged cell, the call that ends it."""
    indices = [index for index, each in enumerate(statements) if each.cell == number]
    own = [
        (index, call)
        for index in indices
        for call in calls_in(statements[index])
        if ast.unparse(call.func).split(".")[-1] in own_checks and not _is_an_example(call)
    ]
    yield from own
    if not own and indices and cell.tagged("exercise"):
        match statements[indices[-1]].node:
            case ast.Expr(ast.Call() as call):
                yield indices[-1], call


def _is_an_example(call: ast.Call) -> bool:
    """As in `ship_squares(14)`, which leaves the student nothing to fill in."""
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    return bool(given) and not names_in(given) and "..." not in map(ast.unparse, given)


def names_in(nodes: Sequence[ast.AST]) -> set[str]:
    return {node.id for each in nodes for node in ast.walk(each) if isinstance(node, ast.Name)}


def _exercise(
    name: str, cell: NotebookCell, call: ast.Call, statements: Sequence[Statement], index: int
) -> Exercise:
    needed = sorted(Dependencies(statements[:index]).of_names(names_in([call.func])))
    setup = "\n".join(ast.unparse(statements[each].node) for each in needed)
    if not arguments_of(call) or re.search(r"(?m)(=|return) \.\.\.$", setup):
        raise SeaBattleError(
            f"The check {name} cannot be marked, since it reads the student's work for itself. Pass it the "
            f"answer, as in {ast.unparse(call.func)}(answer)."
        )
    here, given = statements[index].cell, names_in([*call.args, *call.keywords])
    setters = {
        each: {statement.cell for statement in statements if each in statement.binds} for each in given
    }
    answers = {each for each in given if here in setters[each]} or {each for each in given if setters[each]}
    reused = any(len(setters[each]) > 1 for each in answers)
    return Exercise(name, cell, ast.unparse(call.func), arguments_of(call), setup, frozenset(answers), reused)
