"""Tries a teacher's lesson, by marking it with its solutions as if it were a hand-in.

Each check must tell the solution from wrong answers, and each answer be marked as a solution.
The shipped lessons are tried by the tests, and not each time that they are used.
"""

import _thread
import ast
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from hashlib import sha256
from inspect import unwrap
from numbers import Real
from string import ascii_lowercase, ascii_uppercase
from threading import Timer
from typing import Any, NamedTuple

import numpy as np

from seabattle.course.answers import shown
from seabattle.course.editions import Edition, modules_in
from seabattle.course.marking.judge import Given, Judge, call_with
from seabattle.course.marking.lessons import Exercise, Lesson, Step, are_tests, lesson_in, needed_for
from seabattle.course.marking.running import Run
from seabattle.course.marking.shell import ipython_shell
from seabattle.course.solutions import has_markers, hidden_tests_in, solution_code_in, without_hidden_tests
from seabattle.course.verdict import Verdict, is_blank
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
_NUMBERS = [99, 0, -7, 1, 12345.678]
_ARBITRARY = _NUMBERS, ["xyz", "A1", ""], [lambda *_, number=each, **__: number for each in _NUMBERS]
"""Some answers of each kind, for when the kind that a check wants is not known."""
_NEXT_CHARACTER = str.maketrans(
    f"{ascii_lowercase}{ascii_uppercase}0123456789",
    f"{ascii_lowercase[1:]}a{ascii_uppercase[1:]}A0234567891",
)
_Wrong = tuple[int | str, object]
_REFUSAL = re.compile(r"\b(wrong|incorrect|not (yet|right|quite|correct)|try again|too (high|low))\b", re.I)


class _Answer(NamedTuple):
    """One that the teacher's notebook gives."""

    exercise: Exercise
    step: Step
    solved: bool
    """Whether it comes from code that students do not get."""
    blank: bool
    """Whether it plainly waits to be filled in."""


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
    if not lesson.exercises:
        return
    # A lesson that has passed is not run again until it changes, so marking pays nothing after a hand-out.
    contents = [(cell.text, cell.metadata) for cell, _ in edition.cells], edition.teachers_files
    passed = home() / "tried" / sha256(repr(contents).encode()).hexdigest()
    if passed.exists() and not handing_out:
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
    if not lesson.exercises:
        return []
    steps = _solved_steps(edition, lesson)
    steps = steps[: max(number for number, step in enumerate(steps) if step.answers) + 1]
    # A cell that only shows or measures something is left out, unless another cell needs its names.
    shows = [cell.tagged("slow") or cell.tagged("reveal") for cell, _ in edition.cells]
    wanted = {number for number, step in enumerate(steps) if step.answers or not shows[number]}
    needed = Dependencies(statements_in(step.cell.code for step in steps)).of_cells(wanted)
    examiner = Examiner(replace(lesson, files_to_fill=set(edition.files)), seconds)
    running = [steps[number] for number in sorted(needed)]
    Run(ipython_shell, examiner, running, edition.path.name, edition.teachers_files, trust=True).scores()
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


class Examiner(Judge):
    """A judge that also puts wrong answers to each check, allowing `seconds` for each."""

    tries = 10

    def verdict_on(self, name: str, given: Given) -> Verdict:
        exercise = self.exercises[name]
        arguments = zip(given, values_given(exercise.call), strict=False)
        places = [at for at, each in arguments if names_in([each]) & exercise.answers] or list(given)[:1]
        alike = [(at, each) for at in places for each in changed(given[at])]  # Before the check alters it.
        verdict = super().verdict_on(name, given)
        if self.verdicts.get(name):  # The call is in a loop, and has passed before.
            return verdict
        if verdict and alike:
            self._try_out(name, given, verdict, alike)
        else:  # A gap in any other argument would be turned down before the check saw the answer.
            given = {at: 1 if is_blank(each) else each for at, each in given.items()}
            for kind in _ARBITRARY:
                self._try_out(name, given, verdict, [(at, each) for at in places for each in kind])
        return verdict

    def _try_out(self, name: str, given: Given, own: Verdict, answers: list[_Wrong]) -> None:
        """Each wrong answer has its place among the arguments. `own` is the verdict on the lesson's."""
        check = self.checks[name]
        results = [(at, answer, self._tried(check, given | {at: answer})) for at, answer in answers]
        passed = [(at, answer, each) for at, answer, each in results if isinstance(each, Verdict) and each]
        errors = sum(isinstance(each, BaseException) for *_, each in results)
        # A question may have many right answers, so it is enough that the check turns some down.
        never_fails = len(passed) + errors == len(answers) and len(passed) > errors
        for at, answer, verdict in passed:
            # It has words for the solution, and for this answer either none or those of a refusal.
            unmeant = verdict.reason != own.reason and (
                _REFUSAL.search(verdict.reason)
                or (own and self._tried(unwrap(check), given | {at: answer}) is None)
            )
            if never_fails or unmeant:
                words = "a function that returns the wrong thing" if callable(answer) else shown(answer)
                self.wrong_answers.setdefault(name, words)

    def _tried(self, check: Callable[..., object], given: Given) -> object:
        """What the check returns, or the error that it stops with."""
        (clock := Timer(self.seconds, _thread.interrupt_main)).start()
        try:
            return call_with(check, given)
        except AssertionError:
            return Verdict(False, "An assertion failed.")
        except (Exception, KeyboardInterrupt) as error:
            return error
        finally:
            clock.cancel()


def changed(value: Any) -> list[Any]:
    """Values of the same kind as `value` that differ from it. There are none for a kind that is not known."""
    found: list[Any] = []
    if isinstance(value, bool | np.bool_):
        found = [not value]
    elif isinstance(value, Real):
        number: Any = value
        found = [number + 1, number - 1, number * 1000 + 99, -abs(number) * 1000 - 99, number * 0]
    elif isinstance(value, str):
        found = [value.translate(_NEXT_CHARACTER), value[::-1], value[:-1], ""]
    elif getattr(value, "ndim", 0):  # An array or a table.
        with suppress(TypeError):
            found = [~value] if np.asarray(value).dtype == bool else [value + 1, value * 1000 + 99, value * 0]
        found += [value[::-1].copy(), value[:-1].copy()]
    elif isinstance(value, Mapping):
        found = [dict(zip(value, items, strict=False)) for items in _changed_items(list(value.values()))]
    elif isinstance(value, tuple) and hasattr(value, "_make"):  # Such as a square.
        found = [value._make(items) for items in _changed_items(list(value)) if len(items) == len(value)]
    elif type(value) in (list, tuple, set, frozenset):
        found = [type(value)(items) for items in _changed_items(list(value))]
    elif callable(value) and not isinstance(value, type):
        return [_with_changed_result(value, way) for way in range(5)]
    return [each for each in found if not _are_equal(each, value)]


def _changed_items(items: list[Any]) -> list[list[Any]]:
    choices = [changed(item) or [item] for item in items]
    every_item = [[each[way % len(each)] for each in choices] for way in range(3)]
    return [*every_item, items[:-1], []] if items else [[99]]


def _are_equal(first: Any, second: Any) -> bool:
    with suppress(ValueError):  # Arrays have no single truth.
        return bool(first == second)
    return np.array_equal(first, second) if hasattr(first, "ndim") else repr(first) == repr(second)


def _with_changed_result(function: Callable[..., object], way: int) -> Callable[..., object]:
    @wraps(function)
    def wrong(*given: object, **named: object) -> object:
        result = function(*given, **named)
        choices = changed(list(result) if isinstance(result, Iterator) else result) or [None]
        return choices[way % len(choices)]

    return wrong
