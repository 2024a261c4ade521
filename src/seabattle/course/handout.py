"""Students' editions of lessons: no solutions, and no outputs that give an answer away."""

import ast
import json
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from seabattle.arena.notebook_code.statements import statements_in
from seabattle.course.notebook_files import NotebookCell, notebook_bytes, parse_notebook
from seabattle.sea.errors import SeaBattleError, listed

_FOLDED_SOLUTION = re.compile(r"<details[^>]*>\s*<summary>(?:\s|<\w+>)*Solution\b.*?</details>", re.I | re.S)
_FOLDED_HINT = re.compile(r"<details[^>]*>\s*<summary>(?:\s|<\w+>)*Hint\b.*?</details>", re.I | re.S)
# The markers of nbgrader and of otter-grader.
_MARKED_SOLUTION = re.compile(
    r"^([ \t]*)#+ *BEGIN SOLUTION\b.*?\n(.*?)^[ \t]*#+ *END SOLUTION\b[^\n]*", re.I | re.S | re.M
)
_MARKER = re.compile(r"^[ \t]*#+ *(BEGIN|END) SOLUTION\b", re.I | re.M)
_QUESTION_TAGS = "prediction", "reveal", "exercise", "solution"


def students_edition(lesson: Path) -> dict[str, Any]:
    """The notebook at `lesson` as JSON, for a student. Raises `SeaBattleError` if it is no notebook.

    The only outputs left are the pictures above the first question, which show while a kernel starts.
    """
    cells, notebook = parse_notebook(notebook_bytes(lesson), lesson.name)
    kept, asking = [], False
    for number, (cell, whole) in enumerate(zip(cells, notebook["cells"], strict=True), 1):
        source = _without_solutions(cell)
        if _MARKER.search(source):
            raise SeaBattleError(f"In cell {number} of {lesson.name}, BEGIN and END SOLUTION do not pair up.")
        asking = asking or source != cell.text or any(map(cell.tagged, _QUESTION_TAGS)) or "..." in cell.code
        if cell.text.strip() and not source.strip():
            continue
        # `quotes` holds the figures that the prose quotes. The others fold an output that is now gone.
        metadata = {key: value for key, value in cell.metadata.items() if key not in ("quotes", "collapsed")}
        if cell.tagged("reveal"):
            metadata.pop("jupyter", None)
        edited = whole | {"source": source.splitlines(keepends=True), "metadata": metadata}
        if cell.tagged("solution"):
            edited.pop("attachments", None)
        if cell.cell_type == "code":
            pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
            edited |= {"outputs": [] if asking else pictures, "execution_count": None}
        kept.append(edited)
    metadata = {key: value for key, value in notebook.get("metadata", {}).items() if key != "widgets"}
    return notebook | {"cells": kept, "metadata": metadata}


def students_cells(lesson: Path) -> list[NotebookCell]:
    return msgspec.convert(students_edition(lesson)["cells"], list[NotebookCell])


def _without_solutions(cell: NotebookCell) -> str:
    if cell.cell_type == "code":
        marked = _MARKED_SOLUTION.sub(_gap, cell.text)
        return "" if cell.tagged("solution") and marked == cell.text else marked
    if cell.tagged("solution"):
        return "\n\n".join(_FOLDED_HINT.findall(cell.text))
    return _MARKED_SOLUTION.sub("", _FOLDED_SOLUTION.sub("", cell.text))


def _gap(solution: re.Match[str]) -> str:
    """Three dots, in a statement like the solution's last, so that the check below still finds its name."""
    gap = "..."
    with suppress(SyntaxError, IndexError):
        match ast.parse(textwrap.dedent(solution[2])).body[-1]:
            case ast.Return():
                gap = "return ..."
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                gap = f"{name} = ..."
            case ast.FunctionDef(name, arguments):
                gap = f"def {name}({ast.unparse(arguments)}):\n    return ..."
    return textwrap.indent(gap, solution[1])


def files_used(lesson: Path) -> dict[str, bytes]:
    """The files under the lesson's folder that its students' edition imports, or names in its code."""
    found: dict[str, bytes] = {}
    waiting = [cell.code for cell in students_cells(lesson)]
    while waiting:
        for name in _names_in(waiting.pop()):
            file = lesson.parent / name
            inside = not Path(name).is_absolute() and ".." not in Path(name).parts
            with suppress(OSError, ValueError):  # Most strings are no file's name.
                if inside and name not in found and file.suffix != ".ipynb":
                    found[name] = file.read_bytes()
                    waiting += [found[name].decode()] if file.suffix == ".py" else []
    return found


def _names_in(code: str) -> list[str]:
    names = []
    for node in (node for statement in statements_in([code]) for node in ast.walk(statement.node)):
        match node:
            case ast.alias(module) | ast.ImportFrom(str(module)):
                names.append(f"{module.replace('.', '/')}.py")
            case ast.Constant(str(text)):
                names.append(text)
    return names


def hand_out(folder: Path, lessons: Sequence[Path]) -> list[Path]:
    """Write the students' edition of each lesson, with the files that it uses. Returns what was written.

    Nothing is written if that would replace a different file, such as the lesson itself or a student's work.
    """
    files: dict[Path, bytes] = {}
    for lesson in lessons:
        edition = json.dumps(students_edition(lesson), indent=1, ensure_ascii=False) + "\n"
        for name, content in {lesson.name: edition.encode(), **files_used(lesson)}.items():
            if files.setdefault(folder / name, content) != content:
                raise SeaBattleError(f"Two different files are called {name}. Hand them out in two folders.")
    if in_the_way := [file.name for file in files if file.exists() and file.read_bytes() != files[file]]:
        raise SeaBattleError(
            f"{folder} has another {listed(in_the_way)}, and nothing is written over. Give a new folder."
        )
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return list(files)
