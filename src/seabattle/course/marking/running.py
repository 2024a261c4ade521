"""Runs a notebook from top to bottom in a confined kernel, and has each of its answers judged."""

import ast
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import msgspec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY, start_confined, why_blocked
from seabattle.course.marking.judge import JUDGE, Judge
from seabattle.course.marking.lessons import Exercise, Score, Step
from seabattle.notebook_code import names_bound
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import write_files

_SECONDS_TO_START, _SLOW_CELL_FACTOR, _MOST_KERNELS = 120, 10, 20
_MOST_OUTPUTS, _MOST_PRINTED = 50, 10_000
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CELL_FILE = re.compile(r"(?<=\()\d+\.py, (?=line \d+\)$)")
"""The kernel's own name for a cell, in a SyntaxError."""
# The kernel would open a port for what its forks print, and ZeroMQ aborts when it may not look for a network.
_START = """
import sys
del sys.path[0]  # IPython puts the folder back after the standard library, which under -P it would not.
from ipykernel import iostream, kernelapp
kernelapp.IOPubThread = lambda *given, **named: iostream.IOPubThread(*given, **named | {"pipe": False})
kernelapp.launch_new_instance()
"""
_NO_HISTORY = "--HistoryManager.hist_file=:memory:"
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_SHELL_COMMAND = re.compile(r"(?m)^\s*(\w+\s*=\s*)?(!|%(pip|conda)\b|%%(bash|sh)\b)")
_STUCK = f"{JUDGE}.stuck"
_LOOP = "Is there a loop that never ends?"
_LESSONS_OWN = "It is one of the lesson's own cells, so it needs the tag slow or a higher time limit."


class _Stuck(Exception):
    """The kernel is of no more use. The message says what the code did, as in "ended its kernel"."""


class _Connection(AsyncKernelManager):
    """It connects to a kernel that `start_confined` starts and ends."""

    process: subprocess.Popen[bytes]

    async def _async_is_alive(self) -> bool:
        return self.process.poll() is None


class _Kernel(NotebookClient):
    def run(self, code: str, seconds: float, *, in_history: bool = False) -> str:
        """What the code did, if it did not reach its end. Raises `_Stuck`."""
        self.nb.cells.append(cell := new_code_cell(code))
        self.timeout_func = lambda _: seconds  # type: ignore[assignment]
        self._error: dict[str, str] = {}
        try:
            self.execute_cell(cell, len(self.nb.cells) - 1, store_history=in_history)
        except CellTimeoutError:
            raise _Stuck(f"was stopped at the limit of {seconds:g} s. {_LOOP}") from None
        except DeadKernelError:
            raise _Stuck("ended its kernel.") from None
        return _in_words(self._error) if self._error else ""

    def output(self, outs: list[NotebookNode], msg: dict[str, Any], *where: Any) -> NotebookNode | None:
        """A loop that prints is cut short."""
        content = msg["content"]
        if msg["msg_type"] == "error":
            self._error = content
        elif len(outs) >= _MOST_OUTPUTS and not self.clear_before_next_output:
            outs[_MOST_OUTPUTS:] = [new_output("stream", text="The rest of the output is left out.")]
            return None
        elif len(content.get("text", "")) > _MOST_PRINTED:
            content["text"] = f"{content['text'][:_MOST_PRINTED]} ...\n"
        return super().output(outs, msg, *where)


def _in_words(error: dict[str, str]) -> str:
    if error["ename"].endswith("MemoryError"):  # What it took is still held.
        raise _Stuck(f"ran out of memory. The limit is {GIGABYTES_OF_MEMORY} GB.")
    if error["ename"] == "StdinNotImplementedError":
        return "waits for input(), and nobody is there to type when it is marked."
    message = _CELL_FILE.sub("", _COLOUR.sub("", error["evalue"]))
    return f"stopped with {error['ename']}: {message[:300].rstrip('.')}."


@dataclass
class Run:
    """A cell that gets stuck is left out, and a new kernel runs the others again. Verdicts so far stand."""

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
        lesson, self._folder = self.judge.lesson, Path(mkdtemp()).resolve()
        (work := self._folder / "work").mkdir()
        write_files(work, lesson.files)
        with ExitStack() as ending, suppress(_Stuck):
            self._start_kernel(work, ending)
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

    def _start_kernel(self, work: Path, ending: ExitStack) -> None:
        """Whatever kernel a notebook names, such as a browser's, it needs the Python that has seabattle."""
        self.allow(2 * _SECONDS_TO_START)
        folder, log = self._folder, self._folder / "errors"
        manager = _Connection(connection_file=str(folder / "kernel.json"))
        if sys.platform != "win32":  # A confined kernel can open no port.
            manager.transport, manager.ip = "ipc", str(folder / "k")
        manager.write_connection_file()
        variables = {
            "SEABATTLE_HOME": str(folder / "home"),
            "IPYTHONDIR": str(folder / "ipython"),
            "JPY_SESSION_NAME": str(work / self.notebook_name),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        }
        if self.trust:
            variables["PYTHONPATH"] = os.pathsep.join(sys.path)
        command = [sys.executable, "-c", _START, "-f", manager.connection_file, _NO_HISTORY]
        with log.open("wb") as errors:
            options: dict[str, Any] = {"variables": variables, "cwd": work, "stderr": errors}
            group = start_confined(command, folder, trust=self.trust, private=self.private, **options)
        manager.process = ending.enter_context(group).process
        self._kernel = _Kernel(new_notebook(), manager, allow_errors=True, record_timing=False)
        self._kernel.kc = client = manager.client()
        client.start_channels(stdin=False, hb=False)
        ending.callback(client.stop_channels)
        try:
            run_sync(client.wait_for_ready)(timeout=_SECONDS_TO_START)
        except RuntimeError as error:
            raise RuntimeError(f"No kernel started. {log.read_text(errors='replace')[-300:]}") from error

    def _load_checks(self) -> None:
        """The judge is pickled to a file, which its first reply then replaces."""
        (reply := self._folder / "reply").write_bytes(pickle.dumps(self.judge))
        judge = f"__import__('pickle').loads(__import__('pathlib').Path({str(reply)!r}).read_bytes())"
        try:
            error = self._kernel.run(f"{judge}.start(get_ipython(), {str(reply)!r})", _SECONDS_TO_START)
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
                self._kernel.run(f"{JUDGE}.watch({dict(calls)}, {ending!r})", seconds)
            error = self._kernel.run(step.cell.code, seconds, in_history=True)
        except _Stuck as stuck:
            if (busy := self._folder / "busy").exists():
                step.stuck_checks.append(name := busy.read_text(encoding="utf-8"))
                step.scores[self.judge.exercises[name]] = Score(0, f"Your answer {stuck}")
            else:
                step.left_out = str(stuck).replace(_LOOP, _LESSONS_OWN) if step.given else str(stuck)
                step.outputs = [new_output("stream", name="stderr", text=f"This cell {step.left_out}")]
            raise
        step.outputs = self._kernel.nb.cells[-1].outputs
        if _SHELL_COMMAND.search(step.cell.code):
            step.blocked = self._why_blocked(" ".join(each.get("text", "") for each in step.outputs))
        if reason := self._why_blocked(error):
            step.outputs.append(new_output("stream", name="stderr", text=reason))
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
                error = self._kernel.run(call, self._start_clock(step, self.judge.tries))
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


def _as_arguments(exercise: Exercise, arguments: str) -> str:
    return f"{exercise.name!r}, {arguments!r}, lambda: {JUDGE}.given({arguments})"


def _ends_with_check(step: Step, exercise: Exercise) -> bool:
    """Whether the cell's last statement only shows the exercise's verdict."""
    return bool(exercise.calls_in(last := step.statements[-1:])) and isinstance(last[0].node, ast.Expr)
