"""Finds a lesson's exercises, and their answers in a hand-in, however its cells were moved or edited."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Annotated, Any, NamedTuple

import msgspec

from seabattle.course.editions import (
    Edition,
    checks_defined,
    files_named,
    files_used,
    is_kept,
    modules_in,
    nbgrader_of,
)
from seabattle.course.solutions import has_markers, hidden_checks_in, hidden_tests_in
from seabattle.course.verdict import is_blank
from seabattle.notebook_code import (
    Dependencies,
    Statement,
    calls_in,
    names_bound,
    names_in,
    names_read,
    statements_in,
    values_given,
)
from seabattle.notebook_files import NotebookCell, lines_in
from seabattle.sea.errors import SeaBattleError

_DEFINITION = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.Assign
Output = dict[str, Any]
"""A cell's, as a notebook stores it."""
_NOT_CODE = "was turned from code into Markdown or raw text, so it was not run."


@dataclass(eq=False)
class Exercise:
    name: str
    cell: NotebookCell
    number: int
    """The index of that cell in the teacher's notebook."""
    call: ast.Call
    """As the lesson writes it, such as `check.both(both)`."""
    setup: str
    """The lesson's statements that make the check."""
    answers: set[str]
    """The names that the student gives a value."""
    reuses_names: bool
    """Whether another of the lesson's cells sets one of those too."""
    hidden: bool
    tests: str
    """For a block of hidden tests, its code. No cell calls its check, so it is judged after `cell`."""
    shares_check: bool = False

    def calls_in(self, statements: Iterable[Statement]) -> list[ast.Call]:
        """The calls of its check. Exercises that share a check are told apart by its arguments."""
        calls = [call for each in statements for call in calls_in(each.node)]
        if self.shares_check:
            return [call for call in calls if ast.dump(call) == ast.dump(self.call)]
        return [call for call in calls if ast.dump(call.func) == ast.dump(self.call.func)]

    def arguments_in(self, call: ast.Call) -> str:
        """A student may rename a lone answer, or write it between the brackets. Others are the teacher's."""
        judged = call if len(values_given(call)) == len(values_given(self.call)) == 1 else self.call
        return ", ".join(map(ast.unparse, [*judged.args, *judged.keywords]))


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: Sequence[NotebookCell]
    """As a student gets them."""
    exercises: list[Exercise]
    files: dict[str, bytes]
    files_to_fill: set[str]
    """Those that have gaps, so that a student's own copy takes the place of the lesson's."""
    hidden_files: dict[str, bytes]
    """Those that hidden checks use, as the teacher has them."""
    written: list[str]
    """The names of the questions that the teacher marks by hand."""

    def part(self, *, hidden: bool) -> "Lesson":
        """The lesson with only its hidden exercises, or with nothing of them."""
        exercises = [each for each in self.exercises if each.hidden == hidden]
        return replace(self, exercises=exercises, hidden_files=self.hidden_files if hidden else {})


def lesson_in(edition: Edition) -> Lesson:
    """Nothing is run. Raises `SeaBattleError` if an exercise is written in a way that cannot be marked."""
    return _Reader(edition).lesson()


def _is_written(cell: NotebookCell) -> bool:
    nbgrader = nbgrader_of(cell)
    if cell.cell_type == "markdown":
        return bool(cell.tagged("exercise") or nbgrader.get("solution") or nbgrader.get("task"))
    return bool(nbgrader.get("solution") and nbgrader.get("grade"))


def are_tests(code: str) -> bool:
    """Otherwise a hidden block only holds helpers, for hidden checks or for later blocks."""
    return not all(isinstance(each.node, _DEFINITION) for each in statements_in([code]))


class _Reader:
    """A check that students can see is made from their edition, and a hidden one from the teacher's."""

    def __init__(self, edition: Edition) -> None:
        self._edition, self._exercises, self._taken = edition, list[Exercise](), set[str]()
        kept = [number for number, (cell, text) in enumerate(edition.cells) if is_kept(cell, text)]
        self._cells = dict(zip(kept, edition.students_cells, strict=True))
        codes, modules = [cell.code and text for cell, text in edition.cells], modules_in(edition.files)
        self._students, self._teachers = statements_in(codes), list[Statement]()
        self._checks = checks_defined([*codes, *modules])
        self._hidden = hidden_checks_in([*self._students, *statements_in(modules)])
        whole = edition.teachers_files
        edited = [name for name, content in edition.files.items() if content != whole.get(name, content)]
        self._to_fill = {name for name in edited if has_markers(whole[name].decode(errors="replace"))}

    def lesson(self) -> Lesson:
        edition, exercises, written = self._edition, self._exercises, []
        for number, (cell, _) in enumerate(edition.cells):
            above, self._teachers = self._teachers, self._teachers + statements_in([cell.code])
            for index, call in (calls := self._check_calls(number, cell)):
                hidden = _name_of(call) in self._hidden
                setup = _setup(self._teachers if hidden else self._students[:index], names_in([call.func]))
                self._add(_name_of(call), number, call, setup, hidden)
            nbgrader, tests = nbgrader_of(cell), hidden_tests_in(cell.code)
            if nbgrader.get("grade") and not nbgrader.get("solution") and not calls:
                tests = cell.code  # As in nbgrader, the tests that students see count too.
            if are_tests(tests):
                self._add_tests(number, statements_in([tests]), above)
            if _is_written(cell):
                written.append(self._new_name(nbgrader.get("grade_id") or "written"))
        codes = [code for each in exercises if each.hidden for code in (each.setup, each.tests)]
        cells, secret = edition.students_cells, files_used(edition.path.parent, codes)
        return Lesson(edition.path.stem, cells, exercises, edition.files, self._to_fill, secret, written)

    def _new_name(self, name: str) -> str:
        """The table of marks has its own columns called student and total."""
        names = (f"{name} {n}" if n > 1 or name in ("student", "total") else name for n in count(1))
        free = next(each for each in names if each not in self._taken)
        self._taken.add(free)
        return free

    def _check_calls(self, number: int, cell: NotebookCell) -> list[tuple[int, ast.Call]]:
        """Calls of the teacher's own checks or else, in a tagged cell, the call that ends it."""
        nodes = [(index, each.node) for index, each in enumerate(self._students) if each.cell == number]
        calls = [(index, call) for index, node in nodes for call in calls_in(node)]
        own = [(index, call) for index, call in calls if _name_of(call) in self._checks and _asks(call)]
        match nodes:
            case [*_, (index, ast.Expr(ast.Call() as call))] if cell.tagged("exercise") and not own:
                return [(index, call)]
        return own

    def _add_tests(self, number: int, block: list[Statement], above: list[Statement]) -> None:
        """The tests become a check, which is given each name of the student's that they use."""
        students, trusted = [each for each in self._students if each.cell <= number], set(self._checks)
        for each in self._teachers:
            if each.imports and self._to_fill.isdisjoint(files_named(ast.unparse(each.node))):
                trusted |= each.imports
        theirs, own = names_bound(students) - trusted, {ast.dump(each.node) for each in block}
        others = above + [each for each in self._teachers[len(above) :] if ast.dump(each.node) not in own]
        helpers = [each for each in others if not each.binds & (theirs | trusted)]
        block = [*needed_for(names_read(block) - theirs - trusted, helpers), *block]
        given, bound = set[str](), set[str]()
        for each in block:
            given |= names_read([each]) & theirs - bound
            bound |= each.binds
        if not given:
            raise SeaBattleError(
                f"The tests in cell {number + 1} of {self._edition.path.name} cannot be marked. They must be "
                "Python at the left margin, and use a name that students give a value."
            )
        check, code = f"_tests_in_cell_{number + 1}", "\n".join(ast.unparse(each.node) for each in block)
        nbgrader = nbgrader_of(self._edition.cells[number][0])
        setup = (
            f"{_setup(self._teachers, names_read(block) & trusted)}\n"
            "from seabattle.course.verdict import hidden_tests\n"
            f"{check} = hidden_tests({code!r}, globals(), {nbgrader.get('points', 1)!r})"
        )
        call = ast.Call(ast.Name(check), [], [ast.keyword(name, ast.Name(name)) for name in sorted(given)])
        self._add(nbgrader.get("grade_id") or "hidden tests", students[-1].cell, call, setup, True, code)

    def _add(self, name: str, number: int, call: ast.Call, setup: str, hidden: bool, tests: str = "") -> None:
        name = self._new_name(name)
        if not values_given(call) or re.search(r"(?m)(=|return) \.\.\.$", setup):
            raise SeaBattleError(
                f"The check {name} cannot be marked, since it reads the student's work for itself. Pass it "
                f"the answer, as in {ast.unparse(call.func)}(answer)."
            )
        given = names_in(values_given(call))
        answers = given & names_bound(each for each in self._students if each.cell == number)
        answers = answers or given & names_bound(self._students)
        reused = any(len({each.cell for each in self._students if one in each.binds}) > 1 for one in answers)
        added = Exercise(name, self._cells[number], number, call, setup, answers, reused, hidden, tests)
        for each in self._exercises:
            if ast.dump(each.call.func) == ast.dump(call.func):
                each.shares_check = added.shares_check = True
        self._exercises.append(added)


def _name_of(call: ast.Call) -> str:
    return ast.unparse(call.func).split(".")[-1]


def _asks(call: ast.Call) -> bool:
    """Otherwise it is an example, as in `ship_squares(14)`, which leaves the student nothing to fill in."""
    given = values_given(call)
    return not given or bool(names_in(given)) or "..." in map(ast.unparse, given)


def needed_for(names: set[str], statements: Sequence[Statement]) -> list[Statement]:
    return [statements[index] for index in sorted(Dependencies(statements).of_names(names))]


def _setup(statements: Sequence[Statement], names: set[str]) -> str:
    return "\n".join(ast.unparse(each.node) for each in needed_for(names, statements))


class Score(NamedTuple):
    """How one student did on one exercise."""

    share: Annotated[float, msgspec.Meta(ge=0, le=1)]
    reason: str
    picture: str = ""
    """The position where the answer went wrong, as HTML."""
    wrong_answer: str = ""
    """When a lesson is tried, one that shows that the check cannot be trusted."""
    points: float = 1
    """What the exercise is worth."""

    @property
    def earned(self) -> float:
        return round(self.points * self.share, 4)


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
    outputs: list[Output] = field(default_factory=list)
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
    """Whether its answer, right or wrong, comes from any Python that is not the hand-out's."""
    handed_out = {ast.dump(each.node) for each in statements_in(cell.code for cell in lesson.cells)}
    above = list[Statement]()
    for step in steps:
        above += step.statements if step.cell.code else []
        if exercise in step.answers:
            checking = [each for each in step.statements if exercise.calls_in([each])]
            given = names_in([value for call in exercise.calls_in(checking) for value in values_given(call)])
            sources = checking + needed_for(exercise.answers | given, above)
            return any(each.place is not None and ast.dump(each.node) not in handed_out for each in sources)
    return False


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
