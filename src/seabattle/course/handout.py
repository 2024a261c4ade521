"""Students' editions of lessons: no solutions, and no outputs that give an answer away."""

import ast
import json
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from seabattle.arena.notebook_code.statements import statements_in
from seabattle.notebook_files import NotebookCell, notebook_bytes, parse_notebook
from seabattle.sea.errors import SeaBattleError, listed

_FOLDED_SOLUTION = re.compile(
    r"<details[^>]*>\s*<summary>(?:\s|<\w+>)*(?!Hint)[\w ]*\b(?:solution|answer)s?\b.*?</details>",
    re.I | re.S,
)
_FOLDED_HINT = re.compile(r"<details[^>]*>\s*<summary>(?:\s|<\w+>)*Hint\b.*?</details>", re.I | re.S)
# The markers of nbgrader and of otter-grader.
_BEGIN, _END = (rf"(?:#+|<!--) *{word} (?:SOLUTION|HIDDEN TESTS)\b" for word in ("BEGIN", "END"))
_MARKED_SOLUTION = re.compile(rf"^([ \t]*){_BEGIN}.*?\n(.*?)^[ \t]*{_END}[^\n]*", re.I | re.S | re.M)
_MARKED_LINE = re.compile(r"^([ \t]*)([^#\s].*?)# *SOLUTION\b.*", re.M)
_MARKER = re.compile(rf"^[ \t]*({_BEGIN}|{_END})", re.I | re.M)
_QUESTION_TAGS = "prediction", "reveal", "exercise", "solution"


def students_edition(lesson: Path) -> dict[str, Any]:
    """The notebook at `lesson` as JSON, for a student. Raises `SeaBattleError` if it is no notebook.

    The only outputs left are the pictures above the first question, which show while a kernel starts.
    """
    cells, notebook = parse_notebook(notebook_bytes(lesson), lesson.name)
    kept, asking = [], False
    for number, (cell, whole) in enumerate(zip(cells, notebook["cells"], strict=True), 1):
        source = _without_solutions(cell, next((each.code for each in cells[number:] if each.code), ""))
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


def _without_solutions(cell: NotebookCell, next_code: str) -> str:
    if cell.cell_type == "code":
        gaps = partial(_gaps, next_code)
        marked = _MARKED_LINE.sub(gaps, _MARKED_SOLUTION.sub(gaps, cell.text))
        return "" if cell.tagged("solution") and marked == cell.text else marked
    if cell.tagged("solution"):
        return "\n\n".join(_FOLDED_HINT.findall(cell.text))
    return _MARKED_SOLUTION.sub("", _FOLDED_SOLUTION.sub("", cell.text))


def _gaps(next_code: str, solution: re.Match[str]) -> str:
    """Three dots for the solution's last statement, and for each other whose name a check below may need."""
    if "HIDDEN TESTS" in solution[0].partition("\n")[0].upper():
        return ""
    try:
        *earlier, last = ast.parse(textwrap.dedent(solution[2])).body
    except (SyntaxError, ValueError):
        return f"{solution[1]}..."
    below = set(
        re.findall(r"\w+", _MARKED_SOLUTION.sub("", f"{solution.string[solution.end() :]}\n{next_code}"))
    )
    gaps = [gap for gap, names in map(_gap, earlier) if names & below]
    return textwrap.indent("\n".join(dict.fromkeys([*gaps, _gap(last)[0]])), solution[1])


def _gap(statement: ast.stmt) -> tuple[str, set[str]]:
    """The statement with three dots for its work, and the names that it then gives a value."""
    match statement:
        case ast.Return():
            return "return ...", set()
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return f"{name} = ...", {name}
        case ast.Assign([ast.Tuple(targets)]):
            names = list(map(ast.unparse, targets))
            return f"{', '.join(names)} = {', '.join('...' for _ in names)}", set(names)
        case ast.FunctionDef(name, arguments):
            return f"def {name}({ast.unparse(arguments)}):\n    return ...", {name}
    return "...", set()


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
            case _ if path := _path_in(node):
                names.append(path)
    return names


def _path_in(node: ast.AST) -> str | None:
    """As in "data/a.csv", `Path("data") / "a.csv"` or `os.path.join("data", "a.csv")`."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.BinOp(left, ast.Div(), right):
            return _joined([left, right])
        case ast.Call(function, parts) if ast.unparse(function).endswith(("Path", "path.join")):
            return _joined(parts)
    return None


def _joined(parts: Sequence[ast.AST]) -> str | None:
    found = [path for part in parts if (path := _path_in(part))]
    return "/".join(found) if len(found) == len(parts) else None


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
