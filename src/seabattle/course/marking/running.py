"""Runs a hand-in from top to bottom in a confined kernel, has each answer judged, and writes the feedback."""

import asyncio
import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import msgspec
import nh3
from jupyter_client.manager import AsyncKernelManager
from latex2mathml.converter import convert as mathml
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]

from seabattle.arena.confinement import GIGABYTES_OF_MEMORY, start_confined, why_blocked
from seabattle.course.marking import judging
from seabattle.course.marking.judging import (
    SECONDS_TO_START,
    SLOW_CELL_FACTOR,
    Answer,
    CellToRun,
    Preparation,
)
from seabattle.course.marking.lessons import Lesson, Score
from seabattle.course.verdict import Verdict
from seabattle.notebook_files import NotebookCell
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import write_files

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
_MOST_KERNELS = 20
_SHOWN = "text/html", "text/markdown", "image/png", "image/jpeg", "text/plain"
_TAGS = (
    "b blockquote br code details div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre span strong sub summary sup "
    "table tbody td th thead tr ul "
    "math mfrac mi mn mo mover mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder "
    "munderover"
).split()
_OF_FORMULAS = "display displaystyle linethickness mathvariant stretchy accent columnalign".split()
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_SHELL_COMMAND = re.compile(r"(?m)^\s*(\w+\s*=\s*)?(!|%(pip|conda)\b|%%(bash|sh)\b)")
_LOOP = "Is there a loop that never ends?"
_LESSONS_OWN = "It is one of the lesson's own cells, so it needs the tag slow or a higher time limit."


class Stuck(Exception):
    """The kernel is of no more use. The message says what the code did, as in "ended its kernel"."""


class Ran(NamedTuple):
    outputs: list[NotebookNode]
    error: str
    """What the code did, if it did not reach its end."""


class _Connection(AsyncKernelManager):
    """It connects to a kernel that `start_confined` starts and ends."""

    process: subprocess.Popen[bytes]

    async def _async_is_alive(self) -> bool:
        return self.process.poll() is None


class Kernel(NotebookClient):
    confined: bool

    async def run(self, code: str, seconds: float, *, hidden: bool = False, if_late: str = _LOOP) -> Ran:
        """Raises `Stuck`. Hidden code is left out of the history that a student's cells can see."""
        self.nb.cells.append(cell := new_code_cell(code))
        self.timeout_func = lambda _: seconds  # type: ignore[assignment]
        self._error: dict[str, Any] | None = None
        try:
            await self.async_execute_cell(cell, len(self.nb.cells) - 1, store_history=not hidden)
        except CellTimeoutError:
            raise Stuck(f"was stopped at the limit of {seconds:g} s. {if_late}") from None
        except DeadKernelError:
            raise Stuck("ended its kernel.") from None
        if not self._error:
            return Ran(cell.outputs, "")
        error = _in_words(self._error)
        if self.confined and (reason := why_blocked(error)):
            return Ran([*cell.outputs, new_output("stream", name="stderr", text=reason)], f"{error} {reason}")
        return Ran(cell.outputs, error)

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


def _in_words(error: dict[str, Any]) -> str:
    if error["ename"].endswith("MemoryError"):  # What it took is still held.
        raise Stuck(f"ran out of memory. The limit is {GIGABYTES_OF_MEMORY} GB.")
    if error["ename"] == "StdinNotImplementedError":
        return "waits for input(), and nobody is there to type when it is marked."
    message = _CELL_FILE.sub("", _COLOUR.sub("", error["evalue"]))
    return f"stopped with {error['ename']}: {message[:300].rstrip('.')}."


@asynccontextmanager
async def kernel_in(
    folder: Path, notebook: Path, trust: bool, private: Sequence[Path]
) -> AsyncIterator[Kernel]:
    """It works beside `notebook`, and keeps its connection and stored games in `folder`.

    Whatever kernel a notebook names, such as a browser's, it needs the Python that has seabattle.
    """
    manager = _Connection(connection_file=str(folder / "kernel.json"))
    if sys.platform != "win32":  # A confined kernel can open no port.
        manager.transport, manager.ip = "ipc", str(folder / "k")
    manager.write_connection_file()
    command = [sys.executable, "-c", _START, "-f", manager.connection_file]
    command.append("--HistoryManager.hist_file=:memory:")
    variables = {
        "SEABATTLE_HOME": str(folder / "home"),
        "IPYTHONDIR": str(folder / "ipython"),
        "JPY_SESSION_NAME": str(notebook),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
    if trust:
        variables["PYTHONPATH"] = os.pathsep.join(sys.path)
    with (
        (folder / "errors").open("w+", errors="replace") as errors,
        start_confined(
            command,
            folder,
            trust=trust,
            private=private,
            variables=variables,
            cwd=notebook.parent,
            stderr=errors,
        ) as group,
    ):
        manager.process = group.process
        kernel = Kernel(new_notebook(), manager, allow_errors=True, record_timing=False)
        kernel.confined = not trust
        kernel.kc = client = manager.client()
        client.start_channels(hb=False)
        client.allow_stdin = False
        try:
            try:
                await client.wait_for_ready(timeout=SECONDS_TO_START)
            except RuntimeError as error:
                errors.seek(0)
                raise RuntimeError(f"No kernel started. {errors.read()[-300:]}") from error
            yield kernel
        finally:
            client.stop_channels()


class Judged(NamedTuple):
    share: Annotated[float, msgspec.Meta(ge=0, le=1)]
    reason: str
    html: str


def turned_down(reason: str) -> Judged:
    return Judged(0.0, reason, Verdict(False, reason)._repr_html_())


def _explained(verdict: Judged, cause: str) -> Judged:
    if verdict.share == 1 or cause in verdict.reason:
        return verdict
    return Judged(verdict.share, f"{verdict.reason} {cause}", f"{verdict.html}<p>{escape(cause)}</p>")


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
    points: dict[str, float] = field(default_factory=dict)
    _stuck: dict[int, str] = field(default_factory=dict)
    """Why each of these cells is left out."""
    _stuck_checks: set[tuple[int, str]] = field(default_factory=set)
    _errors: dict[int, str] = field(default_factory=dict)
    _blocked: dict[int, str] = field(default_factory=dict)
    """Why a shell command in each of these cells was refused. That stops no cell."""

    def scores(self) -> dict[str, Score]:
        """Run it. Of an exercise's answers in several cells, the best counts, and the last among equals."""
        self._stuck = {
            index: "was turned from code into Markdown or raw text, so it was not run."
            for index, step in enumerate(self.steps)
            if not step.runs
        }
        finished = any(asyncio.run(self._in_a_new_kernel()) for _ in range(_MOST_KERNELS))
        missing = "Its cell is not in the notebook." if finished else "Too many cells above it got stuck."
        best = {name: each for (_, name), each in sorted(self.judged.items(), key=lambda pair: pair[1].share)}
        found = {name: best.get(name) or turned_down(missing) for name in self.points}
        return {name: Score(self.points[name], each.share, each.reason) for name, each in found.items()}

    async def _in_a_new_kernel(self) -> bool:
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary).resolve()
            work = folder / "work"
            work.mkdir()
            write_files(work, self.lesson.files)
            self.allow(2 * SECONDS_TO_START)
            async with kernel_in(folder, work / self.notebook_name, self.trust, self.private) as kernel:
                await self._load_checks(kernel, folder / "checks")
                self._add_students_files(work)
                try:
                    for index, step in enumerate(self.steps):
                        error = self._stuck.get(index) or await self._run_cell(kernel, index, folder / "busy")
                        self._errors[index] = error
                        for answer in step.answers:
                            await self._judge(kernel, index, answer, error, folder / "verdict")
                except Stuck:
                    return False
        return True

    def _add_students_files(self, work: Path) -> None:
        """The teacher's checks outrank a student's copy of them, so only a file with gaps is replaced."""
        for name, content in self.students_files.items():
            if name in self.lesson.files_to_fill or not (work / name).exists():
                write_files(work, {name: content})

    async def _load_checks(self, kernel: Kernel, exchange: Path) -> None:
        lesson = self.lesson
        checks = {each.name: (each.setup, each.check) for each in lesson.exercises}
        secret = {name: each for name, each in lesson.hidden_files.items() if name not in lesson.files}
        hidden = any(each.hidden for each in lesson.exercises)
        exchange.write_bytes(msgspec.msgpack.encode(Preparation(checks, hidden, lesson.hidden_files, secret)))
        module = f"__import__('importlib').import_module({judging.__name__!r})"
        code = f"{module}.prepare(get_ipython(), {str(exchange)!r})"
        try:
            error = (await kernel.run(code, SECONDS_TO_START, hidden=True)).error
        except Stuck as stuck:
            error = str(stuck)
        if error:
            raise SeaBattleError(f"The checks of {self.lesson.name} cannot be loaded: their code {error}")
        self.points = msgspec.json.decode(exchange.read_bytes(), type=dict[str, float])

    def _start_clock(self, step: CellToRun, parts: int = 1) -> float:
        self.allow(seconds := parts * self.seconds * (SLOW_CELL_FACTOR if step.slow else 1))
        return seconds

    async def _run_cell(self, kernel: Kernel, index: int, busy: Path) -> str:
        """The checks in the middle of a cell run with it, so each adds its own time."""
        step = self.steps[index]
        stuck_checks = [name for at, name in self._stuck_checks if at == index]
        watch = judging.code_to_call(
            "watch", list(map(tuple, step.calls)), step.ending, stuck_checks, str(busy)
        )
        seconds = self._start_clock(step, 1 + len(step.calls))
        try:
            if step.answers:
                await kernel.run(watch, seconds, hidden=True)
            self.outputs[index], error = await kernel.run(
                step.code, seconds, if_late=_LESSONS_OWN if step.given else _LOOP
            )
        except Stuck as stuck:
            if busy.exists():
                self._stuck_checks.add(key := (index, busy.read_text(encoding="utf-8")))
                self.judged[key] = turned_down(f"Your answer {stuck}")
            else:
                self._stuck[index] = str(stuck)
                self.outputs[index] = [new_output("stream", name="stderr", text=f"This cell {stuck}")]
            raise
        printed = " ".join(each.get("text", "") for each in self.outputs[index])
        if kernel.confined and _SHELL_COMMAND.search(step.code) and (reason := why_blocked(printed)):
            self._blocked[index] = reason
        return error

    def _with_first_cause(self, verdict: Judged, index: int) -> Judged:
        """A name may be missing because an earlier cell failed, and a file because a command was refused."""
        reason, at = verdict.reason, index
        while missing := _UNDEFINED.search(reason):
            failed = [
                each
                for each in range(at)
                if self._errors[each] and {missing[1], "*"} & self.steps[each].binds
            ]
            if not failed:
                break
            at, name = failed[-1], missing[1]
            reason = self._errors[at]
        if at != index and not verdict.share:
            verdict = turned_down(f"An earlier cell, which should have given {name} a value, {reason}")
        for blocked, why in self._blocked.items():
            lost = "No module named" + ("" if " install " in self.steps[blocked].code else "|No such file")
            if blocked in (at, index) or (blocked < at and re.search(lost, reason)):
                return _explained(verdict, f"A shell command or an installation was blocked. {why}")
        return verdict

    async def _judge(self, kernel: Kernel, index: int, answer: Answer, error: str, reply: Path) -> None:
        name = answer.exercise.name
        if (index, name) in self.judged or any(
            key[1] == name and each.share == 1 for key, each in self.judged.items()
        ):
            return
        blaming_the_cell = self._with_first_cause(turned_down(f"Its cell {error}"), index)
        if index in self._stuck or (error and answer.exercise.reuses_names):  # The value may be an older one.
            self.judged[index, name] = blaming_the_cell
            return
        reply.unlink(missing_ok=True)
        call = judging.code_to_call("judge", name, ", ".join(answer.arguments), str(reply))
        try:
            ran = await kernel.run(call, self._start_clock(self.steps[index]), hidden=True)
        except Stuck as stuck:
            self.judged[index, name] = turned_down(f"Your answer {stuck}")
            raise
        if reply.exists():
            verdict = msgspec.convert(msgspec.json.decode(reply.read_bytes()), Judged)
            if kernel.confined and (reason := why_blocked(verdict.reason)):
                verdict = _explained(verdict, reason)
        else:
            verdict = turned_down(f"The check of your answer {ran.error or 'did not finish.'}")
        self.judged[index, name] = (
            blaming_the_cell if error and not verdict.share else self._with_first_cause(verdict, index)
        )


def marked_notebook(cells: Sequence[NotebookCell], run: Run, scores: Mapping[str, Score]) -> str:
    """A table of the scores, and then the notebook with the verdicts of `run`, which has no hidden check."""
    rows = "".join(
        f"<tr><th>{escape(name)}</th><td nowrap>{each.earned:g} of {each.points:g}</td>"
        f"<td>{escape(each.reason) if name in run.points else 'This check is hidden.'}</td></tr>"
        for name, each in scores.items()
    )
    rows += "".join(
        f"<tr><th>{escape(name)}</th><td></td><td>Your teacher marks this one by hand.</td></tr>"
        for name in run.lesson.written
    )
    total, most = sum(each.earned for each in scores.values()), sum(each.points for each in scores.values())
    return (
        f"<style>{HtmlFormatter().get_style_defs('.highlight')}</style>"
        f"<h2>{escape(run.lesson.name)}: {total:g} of {most:g}</h2>"
        f"<table><tr><th>Exercise</th><th>Mark</th><th>Verdict</th></tr>{rows}</table>"
        "<p>Below is your notebook, run again from the top, with each verdict under your answer.</p><hr>"
        f"{_as_html(cells, run)}"
    )


def _as_html(cells: Sequence[NotebookCell], run: Run) -> str:
    try:
        return _exporter().from_notebook_node(_with_verdicts(cells, run))[0]
    except Exception as error:  # The marks stand, whatever the notebook's text does to nbconvert.
        return f"<p>The notebook could not be drawn: {escape(repr(error))}</p>"


def _with_verdicts(cells: Sequence[NotebookCell], run: Run) -> NotebookNode:
    notebook: NotebookNode = new_notebook(metadata={"language_info": {"name": "python"}})
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            notebook.cells.append(new_markdown_cell(cell.text))
        elif cell.text.strip():
            notebook.cells.append(new_code_cell(cell.text))
            judged = [each.html for (at, _), each in run.judged.items() if at == index]
            notebook.cells[-1].outputs = [
                *filter(None, map(_shown, run.outputs.get(index, []))),
                *(new_output("display_data", {"text/html": html}) for html in judged),
            ]
    return notebook


def _shown(output: NotebookNode) -> NotebookNode | None:
    if "data" not in output:
        return output
    data = {kind: output.data[kind] for kind in _SHOWN if isinstance(output.data.get(kind), str)}
    return new_output("display_data", data) if data else None


class _WithFormulas(IPythonRenderer):
    """A browser draws MathML itself, so the page needs no script."""

    def inline_math(self, body: str) -> str:
        return _formula(body, "inline")

    def block_math(self, body: str) -> str:
        return _formula(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _formula(f"\\begin{{{name}}}{body}\\end{{{name}}}", "block")


def _formula(latex: str, display: str) -> str:
    try:
        return mathml(latex, display=display)
    except Exception:  # It has an error of its own for each slip in LaTeX.
        return f"<code>{escape(latex)}</code>"


def _markdown(text: str) -> str:
    return MarkdownWithMath(renderer=_WithFormulas(escape=False, exclude_anchor_links=True)).render(text)


@cache
def _exporter() -> HTMLExporter:
    # nbconvert's own list of safe tags lacks headings, paragraphs and pictures.
    filters = {"clean_html": _clean, "markdown2html": _markdown}
    return HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic", sanitize_html=True, exclude_anchor_links=True, filters=filters
    )


def _clean(html: object) -> str:
    """Only text, its structure, formulas, and pictures that are part of the page."""
    return nh3.clean(
        str(html),
        tags=set(_TAGS),
        attributes={"*": {"class", "style", *_OF_FORMULAS}, "img": {"alt", "src"}},
        attribute_filter=_unless_it_loads,
        filter_style_properties={"border-left", "padding"},  # A verdict has these.
        url_schemes={"data"},
    )


def _unless_it_loads(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "src" and not value.startswith("data:image/") else value
