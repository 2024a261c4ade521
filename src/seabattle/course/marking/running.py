"""Runs a hand-in from top to bottom, and has each answer judged just after the cell that gives it."""

import asyncio
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
from nbformat import NotebookNode
from nbformat.v4 import new_output

from seabattle.arena.confinement import why_blocked
from seabattle.course.marking import judge
from seabattle.course.marking.kernel import SECONDS_TO_START, Kernel, Stuck, kernel_in
from seabattle.course.marking.lessons import Lesson
from seabattle.course.marking.matching import Answer, CellToRun
from seabattle.course.verdict import Verdict
from seabattle.sea.errors import SeaBattleError

_SLOW_CELL_FACTOR, _MOST_KERNELS = 10, 20


class Judged(NamedTuple):
    passed: bool
    reason: str
    html: str


def turned_down(reason: str) -> Judged:
    return Judged(False, reason, Verdict(False, reason)._repr_html_())


@dataclass
class Run:
    """A cell that gets stuck is dropped, and a new kernel runs the others again. Verdicts so far stand."""

    lesson: Lesson
    steps: Sequence[CellToRun]
    notebook_name: str
    students_files: Mapping[str, bytes]
    seconds: float
    trust: bool
    private: Sequence[Path]
    allow: Callable[[float], None]
    """Is told how long each thing may take, before it begins."""
    outputs: dict[int, list[NotebookNode]] = field(default_factory=dict)
    judged: dict[tuple[int, str], Judged] = field(default_factory=dict)
    """By the index of the cell and the name of the exercise."""
    _stuck: dict[int, str] = field(default_factory=dict)
    _stuck_checks: set[tuple[int, str]] = field(default_factory=set)

    def verdicts(self) -> dict[str, Judged]:
        """Run it. An exercise that has answers in several cells gets its first pass, or its last verdict."""
        finished = any(asyncio.run(self._in_a_new_kernel()) for _ in range(_MOST_KERNELS))
        missing = "Its cell is not in the notebook." if finished else "Too many cells above it got stuck."
        found = {name: verdict for (_, name), verdict in self.judged.items()}
        return {each.name: found.get(each.name) or turned_down(missing) for each in self.lesson.exercises}

    async def _in_a_new_kernel(self) -> bool:
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            work = folder / "work"
            work.mkdir()
            _add_files(work, self.lesson.files)
            self.allow(2 * SECONDS_TO_START)
            async with kernel_in(folder, work / self.notebook_name, self.trust, self.private) as kernel:
                await self._load_checks(kernel)
                _add_files(work, self.students_files, replacing=self.lesson.files_to_fill)
                try:
                    for index, step in enumerate(self.steps):
                        error = self._stuck.get(index) or await self._run_cell(kernel, index, folder / "busy")
                        for answer in step.answers:
                            await self._judge(kernel, index, answer, error, folder / "verdict")
                except Stuck:
                    return False
        return True

    async def _load_checks(self, kernel: Kernel) -> None:
        checks = [(each.name, each.setup, each.check) for each in self.lesson.exercises]
        module = f"__import__('importlib').import_module({judge.__name__!r})"
        code = f"{module}.prepare(get_ipython(), {checks!r})"
        try:
            error = (await kernel.run(code, SECONDS_TO_START, hidden=True)).error
        except Stuck as stuck:
            error = str(stuck)
        if error:
            raise SeaBattleError(f"The checks of {self.lesson.name} cannot be loaded: their code {error}")

    def _start_clock(self, step: CellToRun, parts: int = 1) -> float:
        self.allow(seconds := parts * self.seconds * (_SLOW_CELL_FACTOR if step.slow else 1))
        return seconds

    async def _run_cell(self, kernel: Kernel, index: int, busy: Path) -> str:
        """The checks in the middle of a cell run with it, so each adds its own time."""
        step = self.steps[index]
        stuck_checks = [name for at, name in self._stuck_checks if at == index]
        watch = judge.code_to_call(
            "watch", list(map(tuple, step.calls)), step.ending, stuck_checks, str(busy)
        )
        seconds = self._start_clock(step, 1 + len(step.calls))
        try:
            if step.answers:
                await kernel.run(watch, seconds, hidden=True)
            self.outputs[index], error = await kernel.run(step.code, seconds)
        except Stuck as stuck:
            if busy.exists():
                self._stuck_checks.add(key := (index, busy.read_text(encoding="utf-8")))
                self.judged[key] = turned_down(f"Your answer {stuck}")
            else:
                self._stuck[index] = str(stuck)
                self.outputs[index] = [new_output("stream", name="stderr", text=f"This cell {stuck}")]
            raise
        return error

    async def _judge(self, kernel: Kernel, index: int, answer: Answer, error: str, reply: Path) -> None:
        name = answer.exercise.name
        if (index, name) in self.judged or any(
            key[1] == name and each.passed for key, each in self.judged.items()
        ):
            return
        blaming_the_cell = turned_down(f"Its cell {error}")
        if index in self._stuck or (error and answer.exercise.reuses_names):  # The value may be an older one.
            self.judged[index, name] = blaming_the_cell
            return
        reply.unlink(missing_ok=True)
        call = judge.code_to_call("judge", name, ", ".join(answer.arguments), str(reply))
        seconds = self._start_clock(self.steps[index])
        try:
            ran = await kernel.run(call, seconds, hidden=True)
        except Stuck as stuck:
            self.judged[index, name] = turned_down(f"Your answer {stuck}")
            raise
        if reply.exists():
            verdict = msgspec.convert(msgspec.json.decode(reply.read_bytes()), Judged)
            if kernel.confined and not verdict.passed and (reason := why_blocked(verdict.reason)):
                verdict = Judged(False, f"{verdict.reason} {reason}", f"{verdict.html}<p>{reason}</p>")
        else:
            verdict = turned_down(f"The check of your answer {ran.error or 'did not finish.'}")
        self.judged[index, name] = blaming_the_cell if error and not verdict.passed else verdict


def _add_files(folder: Path, files: Mapping[str, bytes], replacing: Collection[str] = ()) -> None:
    """Any other that is there already stays, so the teacher's checks outrank a student's copy of them."""
    for name, content in files.items():
        if not (file := folder / name).exists() or name in replacing:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
