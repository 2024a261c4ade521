"""A lesson as marking sees it: its exercises, the teacher's check of each, and its predictions."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from seabattle.course.editions import (
    Edition,
    checks_defined,
    files_named,
    files_used,
    is_kept,
    modules_in,
    nbgrader_of,
    read_edition,
)
from seabattle.course.hidden import STAND_IN, hidden_checks_in
from seabattle.course.solutions import has_markers, hidden_tests_in
from seabattle.course.verdict import is_blank
from seabattle.notebook_code import (
    Dependencies,
    Statement,
    names_bound,
    names_in,
    names_read,
    statements_in,
    values_given,
)
from seabattle.notebook_files import NotebookCell
from seabattle.sea.errors import SeaBattleError

_DEFINITION = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Assign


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
    hidden: bool = False
    tests: str = ""
    """For a block of hidden tests, its code. No cell calls its check, so it is judged after `cell`."""


class Score(NamedTuple):
    """How one student did on one exercise."""

    points: float
    share: float
    reason: str

    @property
    def earned(self) -> float:
        return round(self.points * self.share, 4)


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: tuple[NotebookCell, ...]
    """As a student gets them."""
    exercises: tuple[Exercise, ...]
    files: dict[str, bytes]
    files_to_fill: frozenset[str]
    """Those that have gaps, so that a student's own copy takes the place of the lesson's."""
    hidden_files: dict[str, bytes]
    """Those that hidden checks use, as the teacher has them."""
    written: tuple[str, ...]
    """The names of the questions that the teacher marks by hand."""

    def part(self, *, hidden: bool) -> "Lesson":
        """The lesson with only its hidden exercises, or with nothing of them."""
        exercises = tuple(each for each in self.exercises if each.hidden == hidden)
        return replace(self, exercises=exercises, hidden_files=self.hidden_files if hidden else {})

    def predictions(self) -> Iterator[tuple[str, NotebookCell]]:
        """Each question, and the cell that takes the guess."""
        question = ""
        for cell in self.cells:
            if cell.cell_type == "markdown":
                asked = [part for part in cell.text.split("\n\n") if part.startswith(">")] or [cell.text]
                question = " ".join(re.sub(r"(?m)^>|\*\*Predict\.\*\*|[*`]", "", asked[-1]).split())
            elif guess_in(cell) is not None:
                yield question, cell


def guess_in(cell: NotebookCell) -> str | None:
    """What is written in the cell's `predict(...)`, which is not run. None if it has no such line."""
    for statement in statements_in([cell.code] if "predict" in cell.code else []):
        match statement.node:
            case ast.Expr(ast.Call(ast.Name("predict")) as call):
                return ", ".join(map(_as_written, values_given(call)))
    return None


def _as_written(argument: ast.expr) -> str:
    if isinstance(argument, ast.Constant):
        return "" if is_blank(argument.value) else str(argument.value).strip()
    return ast.unparse(argument)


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
    if any(
        STAND_IN in each
        for each in [*(cell.code for cell, _ in edition.cells), *modules_in(edition.teachers_files)]
    ):
        raise SeaBattleError(f"{path.name} is a hand-out, which lacks the hidden checks. Give your own copy.")
    taken, written = {each.name for each in exercises}, []
    for cell, _ in edition.cells:
        if _is_written(cell):
            written.append(_new_name(nbgrader_of(cell).get("grade_id") or "written", taken))
    hidden = hidden_files(edition) if any(each.hidden for each in exercises) else {}
    return Lesson(path.stem, cells, exercises, edition.files, _files_to_fill(edition), hidden, tuple(written))


def _is_written(cell: NotebookCell) -> bool:
    nbgrader = nbgrader_of(cell)
    if cell.cell_type == "markdown":
        return bool(cell.tagged("exercise") or nbgrader.get("solution") or nbgrader.get("task"))
    return bool(nbgrader.get("solution") and nbgrader.get("grade"))


def _files_to_fill(edition: Edition) -> frozenset[str]:
    whole = edition.teachers_files
    edited = [name for name, content in edition.files.items() if content != whole.get(name, content)]
    return frozenset(name for name in edited if has_markers(whole[name].decode(errors="replace")))


def hidden_files(edition: Edition) -> dict[str, bytes]:
    codes = [code for each in exercises_in(edition) if each.hidden for code in (each.setup, each.tests)]
    return files_used(edition.path.parent, codes)


def _new_name(name: str, taken: set[str]) -> str:
    """It is added to those that are `taken`."""
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    if name in ("student", "total"):
        names = (f"{name} {number}" for number in count(1))
    taken.add(free := next(each for each in names if each not in taken))
    return free


def exercises_in(edition: Edition) -> tuple[Exercise, ...]:
    """A check that students can see is made from their edition, and a hidden one from the teacher's."""
    cells = edition.students_cells
    statements = statements_in(cell.code for cell in cells)
    teachers = statements_in(cell.code for cell, _ in edition.cells)
    modules = modules_in(edition.files)
    own_checks = checks_defined([*(cell.code for cell in cells), *modules])
    hidden = hidden_checks_in([*statements, *statements_in(modules)])
    exercises: list[Exercise] = []
    taken, number = set[str](), -1
    for at, (original, text) in enumerate(edition.cells):
        number += is_kept(original, text)
        before = len(exercises)
        for index, call in (
            _check_calls(statements, number, cells[number], own_checks) if text.strip() else ()
        ):
            name = ast.unparse(call.func).split(".")[-1]
            source = [each for each in teachers if each.cell <= at] if name in hidden else statements[:index]
            setup = _setup(source, names_in([call.func]))
            exercise = _exercise(_new_name(name, taken), call, setup, cells, statements, index)
            exercises.append(replace(exercise, hidden=name in hidden))
        nbgrader, tests = nbgrader_of(original), hidden_tests_in(original.code)
        if nbgrader.get("grade") and not nbgrader.get("solution") and len(exercises) == before:
            tests = original.code  # As in nbgrader, the tests that students see count too.
        if are_tests(tests):
            name = _new_name(nbgrader.get("grade_id") or "hidden tests", taken)
            earlier = [each for each in teachers if each.cell <= at]
            seen = [each for each in statements if each.cell <= number]
            call, setup, tests = _as_a_check(edition, at, tests, earlier, seen, own_checks)
            exercise = _exercise(name, call, setup, cells, statements, len(seen) - 1)
            exercises.append(replace(exercise, hidden=True, tests=tests))
    return tuple(exercises)


def are_tests(code: str) -> bool:
    """Otherwise a hidden block only holds helpers, for hidden checks or for later blocks."""
    return not all(isinstance(each.node, _DEFINITION) for each in statements_in([code]))


def _as_a_check(
    edition: Edition,
    at: int,
    tests: str,
    teachers: list[Statement],
    students: list[Statement],
    checks: set[str],
) -> tuple[ast.Call, str, str]:
    """A call that gives the student's names to the tests of cell `at`, its setup, and their code."""
    to_fill = _files_to_fill(edition)
    imports = [
        each for each in teachers if each.imports and to_fill.isdisjoint(files_named(ast.unparse(each.node)))
    ]
    trusted = checks.union(*(each.imports for each in imports))
    theirs = names_bound(students) - trusted
    block = statements_in([tests])
    own = {ast.dump(each.node) for each in block}
    helpers = [
        each
        for each in teachers
        if not each.binds & (theirs | trusted) and not (each.cell == at and ast.dump(each.node) in own)
    ]
    needed = Dependencies(helpers).of_names(names_read(block) - theirs - trusted)
    block = [*(helpers[index] for index in sorted(needed)), *block]
    given, bound = set[str](), set[str]()
    for each in block:
        given |= names_read([each]) & theirs - bound
        bound |= each.binds
    if not given:
        raise SeaBattleError(
            f"The tests in cell {at + 1} of {edition.path.name} cannot be marked. They must be Python at the "
            "left margin, and use a name that students give a value."
        )
    check, code = f"_tests_in_cell_{at + 1}", "\n".join(ast.unparse(each.node) for each in block)
    points = nbgrader_of(edition.cells[at][0]).get("points", 1)
    setup = (
        f"{_setup(teachers, names_read(block) & trusted)}\n"
        "from seabattle.course.verdict import hidden_tests\n"
        f"{check} = hidden_tests({code!r}, globals(), {points!r})"
    )
    keywords = [ast.keyword(name, ast.Name(name)) for name in sorted(given)]
    return ast.Call(ast.Name(check), [], keywords), setup, code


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
    given = values_given(call)
    return bool(given) and not names_in(given) and "..." not in map(ast.unparse, given)


def _setup(statements: Sequence[Statement], names: set[str]) -> str:
    return "\n".join(
        ast.unparse(statements[at].node) for at in sorted(Dependencies(statements).of_names(names))
    )


def _exercise(
    name: str,
    call: ast.Call,
    setup: str,
    cells: Sequence[NotebookCell],
    statements: Sequence[Statement],
    index: int,
) -> Exercise:
    """Its answer is complete once the statement at `index` has run."""
    if not arguments_of(call) or re.search(r"(?m)(=|return) \.\.\.$", setup):
        raise SeaBattleError(
            f"The check {name} cannot be marked, since it reads the student's work for itself. Pass it the "
            f"answer, as in {ast.unparse(call.func)}(answer)."
        )
    here, given = statements[index].cell, names_in(values_given(call))
    setters = {
        each: {statement.cell for statement in statements if each in statement.binds} for each in given
    }
    answers = {each for each in given if here in setters[each]} or {each for each in given if setters[each]}
    reused = any(len(setters[each]) > 1 for each in answers)
    return Exercise(
        name, cells[here], ast.unparse(call.func), arguments_of(call), setup, frozenset(answers), reused
    )
