"""Runs a notebook from top to bottom in a process of its own, and has each of its answers judged."""

import ast
import os
import pickle
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY, ProcessGroup, start_confined, why_blocked
from seabattle.course.marking.judge import JUDGE, Judge
from seabattle.course.marking.lessons import Exercise, Output, Score, Step
from seabattle.notebook_code import names_bound
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import write_files

SECONDS_TO_START, _SLOW_CELL_FACTOR, _MOST_KERNELS = 120, 10, 20
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"(?<=\()(\d+\.py|<ipython-input-[\w-]+>), (?=line \d+\)$)")
"""The kernel's own name for a cell, in a SyntaxError."""
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_SHELL_COMMAND = re.compile(r"(?m)^\s*(\w+\s*=\s*)?(!|%(pip|conda)\b|%%(bash|sh)\b)")
_STUCK = f"{JUDGE}.stuck"
_LOOP = "Is there a loop that never ends?"
_LESSONS_OWN = "It is one of the lesson's own cells, so it needs the tag slow or a higher time limit."


class _Stuck(Exception):
    """The kernel is of no more use. The message says what the code did, as in "ended its kernel"."""


class Ran(NamedTuple):
    outputs: list[Output]
    error_type: str = ""
    error_message: str = ""


Execute = Callable[[str, float, bool], Ran]
"""Runs code for so many seconds, in the history or not. Raises `TimeoutError`, or `EOFError` if it dies."""
Kernel = Callable[[Callable[..., ProcessGroup], Path], AbstractContextManager[Execute]]
"""It is given a function that starts a command, and a folder for files of its own."""


@dataclass
class Run:
    """A cell that gets stuck is left out, and a new kernel runs the others again. Verdicts so far stand."""

    kernel: Kernel
    judge: Judge
    steps: Sequence[Step]
    notebook_name: str
    students_files: Mapping[str, bytes]
    trust: bool
    private: Sequence[Path] = ()
    allow: Callable[[float], None] = lambda seconds: None
    """Is told how long each thing may take, before it begins."""

    def scores(self) -> dict[str, Score]:
        """Run it. Of an exercise's answers in several cells, the best counts, and the last among equals."""
        finished = any(self._in_a_new_kernel() for _ in range(_MOST_KERNELS))
        missing = "Its cell is not in the notebook." if finished else "Too many cells above it got stuck."
        best = {}
        for each in self.judge.lesson.exercises:
            scores = [step.scores[each] for step in reversed(self.steps) if each in step.scores]
            score = max(scores, key=lambda score: score.share, default=Score(0, missing))
            best[each.name] = score._replace(points=self._points[each.name])
        return best

    def _in_a_new_kernel(self) -> bool:
        """Whether it got to the end of the notebook."""
        self.allow(2 * SECONDS_TO_START)
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary, suppress(_Stuck):
            lesson, self._folder = self.judge.lesson, Path(temporary).resolve()
            (work := self._folder / "work").mkdir()
            write_files(work, lesson.files)
            with self.kernel(self._starter(work), self._folder) as self._execute:
                self._load_checks()
                for name, content in self.students_files.items():
                    # The teacher's checks outrank a student's copy of them.
                    if name in lesson.files_to_fill or not (work / name).exists():
                        write_files(work, {name: content})
                for step in self.steps:
                    step.error = step.left_out or self._run_cell(step)
                    for exercise in step.answers:
                        self._judge(step, exercise)
            return True
        return False

    def _starter(self, work: Path) -> Callable[..., ProcessGroup]:
        variables = {
            "SEABATTLE_HOME": str(self._folder / "home"),
            "IPYTHONDIR": str(self._folder / "ipython"),
            "JPY_SESSION_NAME": str(work / self.notebook_name),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        }
        if self.trust:
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        start = partial(start_confined, folder=self._folder, trust=self.trust, private=self.private)
        return partial(start, variables=variables, cwd=work)

    def _run(self, code: str, seconds: float, *, in_history: bool = False) -> tuple[list[Output], str]:
        """The code's outputs, and what it did if it did not reach its end. Raises `_Stuck`."""
        try:
            outputs, error, message = self._execute(code, seconds, in_history)
        except TimeoutError:
            raise _Stuck(f"was stopped at the limit of {seconds:g} s. {_LOOP}") from None
        except (EOFError, BrokenPipeError):
            raise _Stuck("ended its kernel.") from None
        if error.endswith("MemoryError"):  # What it took is still held.
            raise _Stuck(f"ran out of memory. The limit is {GIGABYTES_OF_MEMORY} GB.")
        if error == "StdinNotImplementedError":
            return outputs, "waits for input(), and nobody is there to type when it is marked."
        message = _CELL_FILE.sub("", _COLOUR.sub("", message))
        return outputs, error and f"stopped with {error}: {message[:300].rstrip('.')}."

    def _load_checks(self) -> None:
        """The judge is pickled to a file, which its first reply then replaces."""
        (reply := self._folder / "reply").write_bytes(pickle.dumps(self.judge))
        judge = f"__import__('pickle').loads(__import__('pathlib').Path({str(reply)!r}).read_bytes())"
        try:
            _, error = self._run(f"{judge}.start(get_ipython(), {str(reply)!r})", SECONDS_TO_START)
        except _Stuck as stuck:
            error = str(stuck)
        if error:
            name = self.judge.lesson.name
            raise SeaBattleError(f"The checks of {name} cannot be loaded: their code {error}")
        self._points = msgspec.json.decode(reply.read_bytes(), type=dict[str, float])

    def _start_clock(self, step: Step, parts: int) -> float:
        self.allow(seconds := parts * self.judge.seconds * (_SLOW_CELL_FACTOR if step.slow else 1))
        return seconds

    def _why_blocked(self, error: str) -> str:
        return "" if self.trust else why_blocked(error)

    def _run_cell(self, step: Step) -> str:
        """Returns its error. The checks in the middle of a cell run with it, so each adds its own time."""
        middle, ending, calls = step.statements, "", []
        if any(_ends_with_check(step, each) for each in step.answers):
            middle, ending = middle[:-1], ast.unparse(middle[-1].node)
        for each in step.answers:
            for call in each.calls_in(middle):
                judging = f"{JUDGE}.judge_in_passing({_as_arguments(each, each.arguments_in(call))})"
                calls.append((ast.unparse(call), _STUCK if each.name in step.stuck_checks else judging))
        seconds = self._start_clock(step, 1 + self.judge.tries * len(calls))
        try:
            if step.answers:
                self._run(f"{JUDGE}.watch({dict(calls)}, {ending!r})", seconds)
            step.outputs, error = self._run(step.cell.code, seconds, in_history=True)
        except _Stuck as stuck:
            if (busy := self._folder / "busy").exists():
                step.stuck_checks.append(name := busy.read_text(encoding="utf-8"))
                step.scores[self.judge.exercises[name]] = Score(0, f"Your answer {stuck}")
            else:
                step.left_out = str(stuck).replace(_LOOP, _LESSONS_OWN) if step.given else str(stuck)
                step.outputs = [_warning(f"This cell {step.left_out}")]
            raise
        if _SHELL_COMMAND.search(step.cell.code):
            step.blocked = self._why_blocked(" ".join(each.get("text", "") for each in step.outputs))
        if reason := self._why_blocked(error):
            step.outputs.append(_warning(reason))
        return error

    def _judge(self, step: Step, exercise: Exercise) -> None:
        has_passed = any(each.scores[exercise].share == 1 for each in self.steps if exercise in each.scores)
        if has_passed or exercise in step.scores:
            return
        score = Score(0, "")
        if not (step.left_out or (step.error and exercise.reuses_names)):  # The value may be an older one.
            (reply := self._folder / "reply").unlink(missing_ok=True)
            answer = _as_arguments(exercise, step.answers[exercise])
            call = f"{JUDGE}.judge({answer}, {_ends_with_check(step, exercise)})"
            try:
                _, error = self._run(call, self._start_clock(step, self.judge.tries))
            except _Stuck as stuck:
                step.scores[exercise] = Score(0, f"Your answer {stuck}")
                raise
            score = Score(0, f"The check of your answer {error or 'did not finish.'}")
            if reply.exists():
                score = msgspec.json.decode(reply.read_bytes(), type=Score)
        if step.error and not score.share:
            score = Score(0, f"Its cell {step.error}")
        step.scores[exercise] = score if score.share == 1 else self._with_first_cause(score, step)

    def _with_first_cause(self, score: Score, step: Step) -> Score:
        """A name may be missing because an earlier cell failed, and a file because a command was refused."""
        culprit, reason = step, score.reason
        for each in reversed(self.steps[: self.steps.index(step)]):
            missing = _UNDEFINED.search(reason)
            if missing and each.error and {missing[1], "*"} & names_bound(each.statements):
                culprit, reason, name = each, each.error, missing[1]
        if culprit is not step and not score.share:
            score = Score(0, f"An earlier cell, which should have given {name} a value, {reason}")
        cause = self._why_blocked(score.reason)
        for each in [*self.steps[: self.steps.index(culprit) + 1], step]:
            lost = "No module named" + ("" if " install " in each.cell.code else "|No such file")
            if each.blocked and (each in (culprit, step) or re.search(lost, reason)):
                cause = f"A shell command or an installation was blocked. {each.blocked}"
        return score._replace(reason=f"{score.reason} {cause}") if cause else score


def _warning(text: str) -> Output:
    return {"output_type": "stream", "name": "stderr", "text": text}


def _as_arguments(exercise: Exercise, arguments: str) -> str:
    return f"{exercise.name!r}, {arguments!r}, lambda: {JUDGE}.given({arguments})"


def _ends_with_check(step: Step, exercise: Exercise) -> bool:
    """Whether the cell's last statement only shows the exercise's verdict."""
    return bool(exercise.calls_in(last := step.statements[-1:])) and isinstance(last[0].node, ast.Expr)
