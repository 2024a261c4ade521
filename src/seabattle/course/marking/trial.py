"""Tries a teacher's lesson: each check must tell the solution from wrong answers, and each answer be marked.

The shipped lessons are tried by the tests, and not each time that they are used.
"""

import ast
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from seabattle.course.editions import Edition, modules_in
from seabattle.course.marking import wrong_answers
from seabattle.course.marking.judging import SECONDS_TO_START, SLOW_CELL_FACTOR
from seabattle.course.marking.lessons import Exercise, are_tests, arguments_of, calls_in, exercises_in
from seabattle.course.marking.wrong_answers import TRY_CHECK, Call, Script, Tried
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
from seabattle.notebook_files import cells_of, shipped_notebooks
from seabattle.sea.errors import SeaBattleError
from seabattle.store.database import home

_PLACEHOLDER = re.compile(
    r"(?m)^\s*(pass|\.\.\.|raise NotImplementedError.*)$|(=|return) \(?(\.\.\.|(None|0|0\.0|''|\[\]|\{\})$)"
)
_HOW_TO_MARK = (
    "Put it between the lines # BEGIN SOLUTION and # END SOLUTION, or write three dots in its place."
)


class _Cell(NamedTuple):
    code: str
    students_code: str
    slow: bool
    only_shows: bool = False
    """Whether its tags say that it shows or measures something, and is no exercise."""


class _Use(NamedTuple):
    """A call of an exercise's check in the teacher's lesson."""

    exercise: Exercise
    statement: Statement
    call: ast.Call
    solved: bool
    """Whether its answer comes from code that students do not get."""
    blank: bool
    """Whether its answer plainly waits to be filled in."""


def require_marked_answers(edition: Edition) -> None:
    """Raises `SeaBattleError` if an exercise seems to be answered for its students. Nothing is run."""
    uses = _uses(edition)[1]
    solved = {use.exercise.cell.text for use in uses if use.solved}
    for use in uses:
        if not (use.blank or use.exercise.cell.text in solved):
            raise _unmarked(edition, use)
    _require_gaps_where_nothing_checks(edition, uses)


def try_lesson(edition: Edition, *, seconds: float = 30, handing_out: bool = False) -> None:
    """Run a lesson that is not a shipped one. Raises `SeaBattleError`, which names the check at fault.

    When `handing_out`, it is also a fault that a check passes an answer which students would get.
    """
    if _is_shipped(edition):
        return
    cells, uses = _uses(edition)
    if handing_out:
        _require_gaps_where_nothing_checks(edition, uses)
    if not uses:
        return
    # A lesson that has passed is not run again until it changes, so marking pays nothing after a hand-out.
    script = msgspec.msgpack.encode(_script(edition, cells, uses, 1))
    passed = home() / "tried" / hashlib.sha256(script).hexdigest()
    if passed.exists() and not handing_out:
        return
    results = list(zip(uses, tried_checks(edition, seconds=seconds), strict=True))
    for use, tried in results:
        check = f"In {edition.path.name}, the check {_name(use)}"
        tries = [each for other, each in results if other.exercise is use.exercise]
        any_passed = any(each.passed for each in tries)
        # Wrong answers that were made from the solution say more than arbitrary ones.
        if tried.wrong_answer and (tried.passed or not any_passed):
            raise SeaBattleError(
                f"{check} passes a wrong answer: {tried.wrong_answer}. A check passes an answer whenever it "
                'returns text or nothing. To turn one down, write: raise NotYet("the reason")'
            )
        if use.solved and not any_passed:
            raise SeaBattleError(f"{check} does not pass the lesson's own solution. {tries[-1].reason}")
        if handing_out and tried.passed and not use.solved:
            raise _unmarked(edition, use)
    with suppress(OSError):
        passed.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        passed.touch()


def _is_shipped(edition: Edition) -> bool:
    code = [cell.code for cell, _ in edition.cells]
    return any(code == [cell.code for cell in cells_of(path)] for path in shipped_notebooks())


def _name(use: _Use) -> str:
    return use.exercise.name if use.exercise.tests else use.exercise.check.split(".")[-1]


def _unmarked(edition: Edition, use: _Use) -> SeaBattleError:
    return SeaBattleError(
        f"In {edition.path.name}, the answer to {_name(use)} was never marked as a solution, so students "
        f"would get it. {_HOW_TO_MARK}"
    )


def _require_gaps_where_nothing_checks(edition: Edition, uses: Sequence[_Use]) -> None:
    checked = {use.exercise.cell.text for use in uses}
    for number, (cell, text) in enumerate(edition.cells, 1):
        code = "\n".join(ast.unparse(each.node) for each in statements_in([cell.code]))
        has_a_gap = text != cell.text or not code or _PLACEHOLDER.search(code)
        if cell.tagged("exercise") and not has_a_gap and text not in checked:
            raise SeaBattleError(
                f"Cell {number} of {edition.path.name} is tagged exercise, but its answer was never marked "
                f"as a solution. {_HOW_TO_MARK}"
            )


def _teachers_cells(edition: Edition, exercises: Sequence[Exercise]) -> Iterator[_Cell]:
    """The lesson's code, with that of its folded solutions. A check is repeated after a solution below it."""
    calls: list[str] = []
    for cell, text in edition.cells:
        code, students_code = (cell.code, text) if cell.code else (solution_code_in(cell.text, text), "")
        code = without_hidden_tests(code) if are_tests(hidden_tests_in(code)) else code
        if students_code.strip():
            own = [exercise for exercise in exercises if exercise.cell.text == text]
            calls = list(map(_code_of, own))
            code = "\n".join([code, *(_code_of(each) for each in own if each.tests)])
            slow = cell.tagged("slow")
            yield _Cell(code, students_code, slow, (slow or cell.tagged("reveal")) and not calls)
        elif code.strip():
            yield _Cell("\n".join([code, *calls]), "", slow=True)


def _code_of(exercise: Exercise) -> str:
    return f"{exercise.check}({', '.join(exercise.arguments)})"


def _uses(edition: Edition) -> tuple[list[_Cell], list[_Use]]:
    exercises = exercises_in(edition)
    cells = list(_teachers_cells(edition, exercises))
    statements = statements_in(cell.code for cell in cells)
    students = {(each.cell, ast.dump(each.node)) for each in statements_in(c.students_code for c in cells)}
    solved_modules = set(modules_in(edition.teachers_files)) - set(modules_in(edition.files))
    solved_names = names_bound(statements_in(filter(has_markers, solved_modules)))
    uses: list[_Use] = []
    asked: dict[int, Exercise] = {}  # For each statement, the first exercise whose answer needs it.
    for index, statement in enumerate(statements):
        for call in calls_in(statement):
            alike = [each for each in exercises if _code_of(each) == ast.unparse(call)]
            if students_code := cells[statement.cell].students_code:
                exercise = next((each for each in alike if each.cell.text == students_code), None)
            else:  # A solution cell belongs to the exercise above it.
                exercise = next((use.exercise for use in reversed(uses) if use.exercise in alike), None)
            if not exercise:
                continue
            given = names_in(values_given(call))
            needed = {at: statements[at] for at in Dependencies(statements[:index]).of_names(given)}
            # An earlier exercise's answer is this one's too only if it is checked again, or called as it is.
            functions = names_bound(each for each in needed.values() if isinstance(each.node, Definition))
            own = [
                each
                for at, each in needed.items()
                if asked.setdefault(at, exercise) is exercise
                or each.binds & given
                or (isinstance(each.node, Definition) and not functions & given)
            ]
            code = "\n".join([*(ast.unparse(each.node) for each in own), *arguments_of(call)])
            solved = any((each.cell, ast.dump(each.node)) not in students for each in own)
            solved = solved or bool(solved_names.intersection(re.findall(r"\w+", code)))
            blank = (not (own or exercise.answers) and bool(given)) or bool(_PLACEHOLDER.search(code))
            uses.append(_Use(exercise, statement, call, solved, blank))
    return cells, uses


def _script(edition: Edition, cells: Sequence[_Cell], uses: Sequence[_Use], seconds: float) -> Script:
    """The cells down to the last check, with `TRY_CHECK` in place of each."""
    codes = _code_to_run(cells[: uses[-1].statement.cell + 1])
    for number in {use.statement.cell for use in uses}:
        parts = [ast.unparse(each.node) for each in statements_in([codes[number]])]
        for at, use in enumerate(uses):
            if use.statement.cell == number and (place := use.statement.place) is not None:
                call = f"{TRY_CHECK}({at}, {', '.join(use.exercise.arguments)})"
                parts[place] = parts[place].replace(_code_of(use.exercise), call, 1)
        codes[number] = "\n".join(parts)
    limits = [float(seconds * (SLOW_CELL_FACTOR if cell.slow else 1)) for cell in cells]
    calls = [
        Call(use.exercise.setup, use.exercise.check, use.exercise.hidden, _answers_among(use)) for use in uses
    ]
    return Script(list(zip(codes, limits, strict=False)), calls, edition.files, edition.teachers_files)


def _code_to_run(cells: Sequence[_Cell]) -> list[str]:
    """A cell that only shows or measures something is left empty, unless another cell needs its names."""
    wanted = {number for number, cell in enumerate(cells) if not cell.only_shows}
    running = Dependencies(statements_in(cell.code for cell in cells)).of_cells(wanted)
    return [cell.code if number in running else "" for number, cell in enumerate(cells)]


def _answers_among(use: _Use) -> list[int]:
    arguments = values_given(use.call)
    return [at for at, each in enumerate(arguments) if names_in([each]) & use.exercise.answers] or [0]


def tried_checks(edition: Edition, *, seconds: float = 30) -> list[Tried]:
    """What comes of each call of a check, when the lesson runs with its solutions and `seconds` for a cell.

    It runs in a temporary folder, so that it changes none of the teacher's files or stored games.
    """
    cells, uses = _uses(edition)
    if not uses:
        return []
    script, lesson = _script(edition, cells, uses, seconds), edition.path.stem
    limit = SECONDS_TO_START + 2 * sum(seconds for _, seconds in script.cells)
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        (folder / "work").mkdir()
        (folder / "script").write_bytes(msgspec.msgpack.encode(script))
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "SEABATTLE_HOME": str(folder / "home"),
            "IPYTHONDIR": str(folder / "ipython"),
            "JPY_SESSION_NAME": "",
            "MPLBACKEND": "agg",
        }
        command = [sys.executable, "-P", "-m", wrong_answers.__name__, folder / "script", folder / "reply"]
        silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, cwd=folder / "work", env=environment, timeout=limit, **silent)  # type: ignore[call-overload]
        if not (folder / "reply").exists():
            raise SeaBattleError(f"The checks of {lesson} cannot be tried: the lesson never ran to its end.")
        reply = msgspec.json.decode((folder / "reply").read_bytes())
    if isinstance(reply, str):
        raise SeaBattleError(f"The checks of {lesson} cannot be loaded: their code stopped with {reply}.")
    return msgspec.convert(reply, list[Tried])
