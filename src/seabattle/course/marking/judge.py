"""The part of marking that runs inside a hand-in's kernel, where the teacher's checks judge the answers."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from seabattle.course.marking.lessons import Lesson, Score
from seabattle.course.verdict import NOTED, Verdict
from seabattle.sea.files import write_files

JUDGE = "_seabattle_judge"
"""Its name in the kernel."""
Given = dict[int | str, object]
"""The arguments of a check, by their position or their keyword."""


class Judge(ast.NodeTransformer):
    """IPython passes each cell through it, and it puts the teacher's check where the student's is called.

    It replies in a file, so nothing that is printed or displayed can pass for a verdict.
    """

    stuck = Verdict(False, "This check got stuck.")
    tries = 1
    """It may take this many times `seconds` over one answer."""

    def __init__(self, lesson: Lesson, seconds: float) -> None:
        self.lesson, self.seconds = lesson, seconds
        self.exercises = {each.name: each for each in lesson.exercises}
        self.checks: dict[str, Callable[..., object]] = {}
        self.wrong_answers: dict[str, str] = {}
        self.verdicts: dict[str, Verdict] = {}
        self._last_given: dict[str, Given] = {}
        self.watch({}, "")

    def start(self, shell: Any, reply: str) -> None:
        """Load the checks, before any of the student's code runs, and reply with the points of each."""
        self._reply, self._busy = Path(reply), Path(reply).with_name("busy")
        for hidden in sorted({each.hidden for each in self.lesson.exercises}):
            with _in_place(self.lesson.hidden_files if hidden else {}):
                self._load_checks(hidden=hidden)
        points = {name: getattr(check, "points", 1) for name, check in self.checks.items()}
        self._reply.write_bytes(msgspec.json.encode(points))
        # The student imports the checks afresh, so that nothing done to those copies reaches these.
        for name in [each for each in sys.modules if each.startswith("seabattle.course")]:
            del sys.modules[name]
        delattr(sys.modules["seabattle"], "course")
        setattr(builtins, JUDGE, self)
        shell.ast_transformers.append(self)
        shell.events.register("post_run_cell", self._end_cell)
        shell.ask_exit = lambda: None  # `exit()` would end the kernel during the next, blameless, cell.
        # `!command` would open a terminal, which a confined kernel may not.
        shell.system = lambda command: print(shell.getoutput(command, split=False, depth=1), end="")

    def _load_checks(self, *, hidden: bool) -> None:
        """The working folder's modules are then forgotten, so that whoever imports one gets another copy."""
        namespaces: dict[str, dict[str, object]] = {}
        for each in self.lesson.part(hidden=hidden).exercises:
            if each.setup not in namespaces:
                exec(each.setup, namespaces.setdefault(each.setup, {"__name__": "lesson"}))
            self.checks[each.name] = eval(ast.unparse(each.call.func), namespaces[each.setup])
        for name, module in list(sys.modules.items()):
            if Path(getattr(module, "__file__", None) or "/").resolve().is_relative_to(Path.cwd()):
                del sys.modules[name]

    def watch(self, replacements: dict[str, str], ending: str) -> None:
        """Get ready to replace a cell's calls. The statement `ending` is left out, since `judge` follows."""
        self._replacements, self._ending = replacements, ending

    def _end_cell(self, result: Any) -> None:
        if result and result.info.store_history:  # Marking's own code is kept out of the history.
            self.watch({}, "")

    def visit_Module(self, node: ast.Module) -> ast.AST:
        if self._ending and node.body and ast.unparse(node.body[-1]) == self._ending:
            node.body[-1] = ast.copy_location(ast.Pass(), node.body[-1])
        return self.generic_visit(node) if self._replacements else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if code := self._replacements.get(ast.unparse(node)):
            return ast.copy_location(ast.parse(code, mode="eval").body, node)
        return self.generic_visit(node)

    @staticmethod
    def given(*positional: object, **named: object) -> Given:
        return dict([*enumerate(positional), *named.items()])

    def judge_in_passing(self, name: str, arguments: str, answer: Callable[[], Given]) -> Verdict:
        """Judge an answer as it stands now, since its cell goes on. A hidden check tells the cell nothing."""
        self._busy.write_text(name, encoding="utf-8")  # If it gets stuck, the cell is not to blame.
        try:
            verdict = self._attempt(name, arguments, answer)
        except Exception as error:  # A check that fails is no reason to stop the cell. `judge` reports it.
            verdict = Verdict(False, repr(error))
        finally:
            self._busy.unlink()
        return NOTED if self.exercises[name].hidden else verdict

    def judge(self, name: str, arguments: str, answer: Callable[[], Given], ends_with_check: bool) -> None:
        """Reply with the score of the cell that has run."""
        is_new = ends_with_check
        # A hidden check's last answer counts, which a later use of the name must not spoil.
        if not self.exercises[name].hidden:
            is_new = not self.verdicts.get(name) and (is_new or self._is_answered_again(name, answer))
        if is_new or name not in self.verdicts:
            self._attempt(name, arguments, answer)
        verdict, wrong_answer = self.verdicts.pop(name), self.wrong_answers.pop(name, "")
        score = Score(verdict.share, str(verdict.reason), verdict._picture(), wrong_answer)
        self._reply.write_bytes(msgspec.json.encode(score))

    def _is_answered_again(self, name: str, answer: Callable[[], Given]) -> bool:
        """Whether the cell has given another answer since its last check, and not only altered that one."""
        with suppress(Exception):
            return any(each is not self._last_given.get(name, {}).get(at) for at, each in answer().items())
        return False

    def _attempt(self, name: str, arguments: str, answer: Callable[[], Given]) -> Verdict:
        """The best verdict is kept, but a hidden check keeps the last."""
        try:
            given = self._last_given[name] = answer()
        except Exception as error:
            verdict = Verdict(False, f"Your answer, {arguments}, could not be found or worked out: {error}.")
        else:
            files = self.lesson.hidden_files
            with _in_place({file: files[file] for file in files if file not in self.lesson.files}):
                verdict = self.verdict_on(name, given)
        if self.exercises[name].hidden or verdict.share >= self.verdicts.get(name, verdict).share:
            self.verdicts[name] = verdict
        return verdict

    def verdict_on(self, name: str, given: Given) -> Verdict:
        if not isinstance(verdict := call_with(self.checks[name], given), Verdict):
            raise TypeError(f"{name} is not a check that was made with @exercise")
        return verdict


def call_with(check: Callable[..., object], given: Given) -> object:
    named = {at: each for at, each in given.items() if isinstance(at, str)}
    return check(*(each for at, each in given.items() if at not in named), **named)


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
