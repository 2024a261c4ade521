"""Finds a hand-in's answers, however its cells were moved or edited, and judges them by the teacher's checks.

The finding is done in a worker. Everything from `_Seen` down runs inside the hand-in's kernel, where the
teacher's checks are loaded before any of the student's code.
"""

import ast
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY
from seabattle.course.marking.lessons import Exercise, Lesson, arguments_of, calls_in, guess_in
from seabattle.course.verdict import NOTED, Verdict
from seabattle.notebook_code import Statement, names_bound, names_read, statements_in
from seabattle.notebook_files import NotebookCell, lines_in
from seabattle.sea.files import write_files

SECONDS_TO_START, SLOW_CELL_FACTOR = 120, 10
_MODULE = "_seabattle_judge"
"""Its name in the kernel's `sys.modules`."""
_ITSELF = f"__import__('sys').modules[{_MODULE!r}]"

Given = tuple[tuple[Any, ...], dict[str, Any]]
"""The positional and the named arguments of a check."""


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
    binds: frozenset[str]
    runs: bool
    """Whether it is a code cell. A student may have turned an answer into Markdown."""
    given: bool
    """Whether it is the lesson's own cell, unchanged, and uses no answer."""


def lesson_of(cells: Sequence[NotebookCell], lessons: Sequence[Lesson]) -> Lesson | None:
    """The one with most of its own lines in the hand-in, if that has any of its exercises."""
    lines = [lines_in(lesson.cells) for lesson in lessons]
    uses, given = Counter(line for each in lines for line in each), lines_in(cells)
    shared = [sum(uses[line] == 1 for line in each & given) for each in lines]
    best = lessons[shared.index(max(shared))]
    return best if max(shared) and any(step.answers for step in steps_of(cells, best)) else None


def steps_of(cells: Sequence[NotebookCell], lesson: Lesson) -> list[CellToRun]:
    slow = [each for each in lesson.cells if each.tagged("slow")]
    texts = {(each.cell_type, each.text) for each in lesson.cells}
    prose = {text for kind, text in texts if kind != "code"}
    contents = [statements_in([cell.code if cell.text in prose else cell.text]) for cell in cells]
    places = [_answers_to(each, cells, contents, lesson) for each in lesson.exercises]
    steps = []
    for at, (cell, statements) in enumerate(zip(cells, contents, strict=True)):
        answers = tuple(found[at] for found in places if at in found)
        ending = _ending(statements, answers)
        calls = _check_calls(statements[:-1] if ending else statements, answers, lesson)
        uses_answers = answers or any(each.answers & names_read(statements) for each in lesson.exercises)
        steps.append(
            CellToRun(
                cell.code,
                answers,
                calls,
                ending,
                slow=any(_same(cell, each) for each in slow),
                binds=frozenset(names_bound(statements)),
                runs=cell.cell_type == "code",
                given=("code", cell.text) in texts and not uses_answers,
            )
        )
    return steps


def _answers_to(
    exercise: Exercise, cells: Sequence[NotebookCell], contents: Sequence[list[Statement]], lesson: Lesson
) -> dict[int, Answer]:
    """By the index of the cell. A hidden check gets only one, or a student could try every number on it."""
    answers = (_answer_in(cell, each, exercise, lesson) for cell, each in zip(cells, contents, strict=True))
    found = {at: answer for at, answer in enumerate(answers) if answer}
    found = {at: answer for at, answer in found.items() if cells[at].code} or found

    def rank(at: int) -> tuple[bool, int]:
        """A cell that only sets the answer's name may be about something else."""
        own = cells[at].id == exercise.cell.id if cells[at].id else cells[at].text == exercise.cell.text
        return own or bool(_calls_for(exercise, contents[at], lesson)), at

    return {at: found[at] for at in sorted(found, key=rank)[-1:]} if exercise.hidden else found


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
    sets_answer = names_bound(statements) & exercise.answers
    is_anothers = any(_same(cell, each) for each in lesson.cells if each is not exercise.cell)
    turned = cell.cell_type != "code" and statements and cell.id and cell.id == exercise.cell.id
    if not (
        _same(cell, exercise.cell)
        or turned
        or (sets_answer and (not exercise.reuses_names or (exercise.tests and not is_anothers)))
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
    rest = {line for line in lines_in([original]) if not line.startswith("predict(")}
    return _same(cell, original) or (bool(rest) and rest <= lines_in([cell]))


class _Seen(NamedTuple):
    given: Given
    verdict: object


class _TeachersChecks(ast.NodeTransformer):
    """IPython passes each cell through this, which puts the teacher's check where the student's is called."""

    def __init__(self) -> None:
        self.replacements: dict[str, str] = {}
        self.ending = ""

    def end_cell(self, result: Any) -> None:
        if result and result.info.store_history:  # Marking's own code is kept out of the history.
            self.replacements, self.ending = {}, ""

    def visit_Module(self, node: ast.Module) -> ast.AST:
        if self.ending and node.body and ast.unparse(node.body[-1]) == self.ending:
            node.body[-1] = ast.copy_location(ast.Pass(), node.body[-1])
        return self.generic_visit(node) if self.replacements else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if not (code := self.replacements.get(ast.unparse(node))):
            return self.generic_visit(node)
        replacement = ast.parse(code, mode="eval").body
        for part in ast.walk(replacement):
            ast.copy_location(part, node)
        return replacement


class Preparation(msgspec.Struct):
    """What a kernel is told before the student's first cell."""

    checks: dict[str, tuple[str, str]]
    """For each exercise, the code that makes its check, and what that code calls it."""
    hidden: bool
    teachers_files: dict[str, bytes]
    """They are there while the checks load."""
    secret_files: dict[str, bytes]
    """Those of them that students do not have, which are there too while a check runs."""


_checks: dict[str, Callable[..., object]] = {}
_seen: dict[str, _Seen] = {}
_transformer = _TeachersChecks()
_preparation = Preparation({}, False, {}, {})


@contextmanager
def _in_place(files: Mapping[str, bytes]) -> Iterator[None]:
    displaced = {name: Path(name).read_bytes() for name in files if Path(name).is_file()}
    write_files(Path(), files)
    try:
        yield
    finally:
        for name in files:
            Path(name).unlink(missing_ok=True)
        write_files(Path(), displaced)


def loaded_checks(checks: Iterable[tuple[str, str]]) -> list[Callable[..., object]]:
    """The modules of the working folder are then forgotten, so that whoever imports one gets another copy."""
    sys.dont_write_bytecode = True  # It could outlast the file that it was made from.
    namespaces: dict[str, dict[str, Any]] = {}
    loaded = []
    for setup, check in checks:
        if setup not in namespaces:
            exec(setup, namespaces.setdefault(setup, {"__name__": "lesson"}))
        loaded.append(eval(check, namespaces[setup]))
    for name, module in list(sys.modules.items()):
        if Path(getattr(module, "__file__", None) or "/").resolve().is_relative_to(Path.cwd()):
            del sys.modules[name]
    return loaded


def prepare(shell: Any, exchange: str) -> None:
    """The file `exchange` holds a `Preparation`, and is left with the points of each exercise."""
    global _preparation
    _preparation = msgspec.msgpack.decode(Path(exchange).read_bytes(), type=Preparation)
    with _in_place(_preparation.teachers_files):
        _checks.update(zip(_preparation.checks, loaded_checks(_preparation.checks.values()), strict=True))
    Path(exchange).write_text(
        json.dumps({name: getattr(each, "points", 1) for name, each in _checks.items()})
    )
    sys.modules[_MODULE] = sys.modules[__name__]
    # The student imports the checks afresh, so that nothing done to those copies reaches these.
    for name in [each for each in sys.modules if each.startswith("seabattle.course")]:
        del sys.modules[name]
    delattr(sys.modules["seabattle"], "course")
    shell.ast_transformers.append(_transformer)
    shell.events.register("post_run_cell", _transformer.end_cell)
    shell.ask_exit = lambda: None  # `exit()` would end the kernel during the next cell, which is blameless.
    # `!command` would open a terminal, which a confined kernel may not.
    shell.system = lambda command: print(shell.getoutput(command, split=False, depth=1), end="")
    if sys.platform == "linux":  # A trusted hand-in has this limit too.
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES_OF_MEMORY << 30,) * 2)


def code_to_call(function: str, *arguments: object) -> str:
    """The code by which a kernel calls `watch` or `judge`."""
    return f"{_ITSELF}.{function}(*{arguments!r})"


def watch(calls: Sequence[tuple[str, str, str]], ending: str, stuck: Sequence[str], busy: str) -> None:
    """Get ready for a cell. Each of its `calls` is a call's code, an exercise's name, and what to judge.

    The statement `ending` is left out, since `judge` follows it. The exercises in `stuck` are not judged
    again. While a check runs, the file `busy` holds its name, so that the cell is not blamed for it.
    """
    _seen.clear()
    _transformer.ending = ending
    _transformer.replacements = {
        code: f"{_ITSELF}.Verdict(False, 'This check got stuck.')"
        if name in stuck
        else f"{_ITSELF}.judge_in_passing({name!r}, {arguments!r}, lambda: {_given(arguments)}, {busy!r})"
        for code, name, arguments in calls
    }


def judge_in_passing(name: str, arguments: str, answer: Callable[[], Given], busy: str) -> object:
    """Judge an answer as it stands now, since its cell goes on and may change it.

    The best is kept. A hidden check keeps the last, and tells the cell nothing.
    """
    Path(busy).write_text(name, encoding="utf-8")
    try:
        seen = _judged(name, arguments, answer)
    except Exception as error:  # A check that fails is no reason to stop the cell. `judge` reports it.
        return NOTED if _preparation.hidden else Verdict(False, repr(error))
    finally:
        Path(busy).unlink()
    if _preparation.hidden or name not in _seen or _share(seen) >= _share(_seen[name]):
        _seen[name] = seen
    return NOTED if _preparation.hidden else seen.verdict


def _share(seen: _Seen) -> float:
    return getattr(seen.verdict, "share", 0.0)


def judge(name: str, arguments: str, reply: str) -> None:
    """The verdict goes to the file `reply`, so nothing that is printed or displayed can pass for it."""

    def answer() -> Any:
        return eval(_given(arguments), vars(sys.modules["__main__"]))

    seen = _seen.pop(name, None)
    if seen is None or (_preparation.hidden and not _is_the_same_object(seen.given, answer)):
        seen = _judged(name, arguments, answer)
    elif not (seen.verdict or _is_the_same_object(seen.given, answer)):
        seen = max(_judged(name, arguments, answer), seen, key=_share)
    if not isinstance(verdict := seen.verdict, Verdict):
        raise TypeError(f"{name} is not a check that was made with @exercise")
    Path(reply).write_text(json.dumps([verdict.share, str(verdict.reason), verdict._repr_html_()]))


def _judged(name: str, arguments: str, answer: Callable[[], Given]) -> _Seen:
    try:
        given, named = answer()
    except Exception as error:
        lost = Verdict(False, f"Your answer, {arguments}, could not be found or worked out: {error}.")
        return _Seen(((), {}), lost)
    with _in_place(_preparation.secret_files):
        return _Seen((given, named), _checks[name](*given, **named))


def _is_the_same_object(before: Given, answer: Callable[[], Given]) -> bool:
    """If it is not, the cell has given a new answer since its check, and that one counts."""
    with suppress(Exception):
        old, new = ([id(each) for each in (*given, *named.values())] for given, named in (before, answer()))
        return old == new
    return True


def _given(arguments: str) -> str:
    return f"(lambda *given, **named: (given, named))({arguments})"
