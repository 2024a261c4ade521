"""A lesson as its students get it. The notebook and its files are built from lists of what may go."""

import ast
import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from seabattle.course import solutions
from seabattle.course.solutions import Hider, has_hidden_checks
from seabattle.notebook_code import names_read, statements_in, values_given
from seabattle.notebook_files import NotebookCell, read_notebook
from seabattle.sea.errors import SeaBattleError

_NOTEBOOK_METADATA = "kernelspec", "language_info", "title", "authors", "seabattle_not_on_a_site"
_CELL_METADATA = "tags", "editable", "deletable", "jupyter", "slideshow", "format", "raw_mimetype"
_QUESTION_TAGS = "prediction", "reveal", "exercise", "solution"
_ONLY_THE_TEACHERS = "only solutions or hidden checks use it"
_FOR_STUDENTS = re.compile(r"^# *FOR STUDENTS: *(.*\S)", re.M)
_SEND_IT = "If it is data for students, name it in a code cell, on a line such as `# FOR STUDENTS: a.csv`"
_LOOKS_LIKE_MARKS = f"it looks like a table of marks or of students' names. {_SEND_IT}"
_WRITTEN = f"the lesson writes it, so it may hold your results. {_SEND_IT}"
_ONLY_MENTIONED = f"{_ONLY_THE_TEACHERS}, though the lesson's text mentions it. {_SEND_IT}"
_PROSE = ".md", ".txt", ".html", ".tex", ".rst"
_CODE_OR_COMMENT = re.compile(r"(?P<code>```.*?```|~~~.*?~~~|`[^`\n]+`)|<!--.*?-->", re.S)
# How Moodle, Blackboard and Canvas name a hand-in.
_HAND_IN = re.compile(r"_assignsubmission_|_attempt_\d{4}-|^[^\W\d_]+_(LATE_)?\d{3,}_\d{5,}_")
_MARKS_PATH = re.compile(r"(?<![a-z])(marks|grades|gradebook|roster)(?![a-z]).*\.(csv|tsv|json|xlsx?|ods)$")
_FEEDBACK_PATH = re.compile(r"(^|/)feedback(/.*\.html|\b.*\.zip)$")
_MARKS_PAGE = re.compile("<title>(Feedback for |The class&#x27;s marks)")
# Headings of a table's columns, with only their letters.
_PERSON = re.compile("(student|pupil)(id|name)?|(full|first|last|sur|user)name|email(address)?")
# A word of a heading, as in "Quiz 1" or "FinalGrade", but not in "market".
_MARK = re.compile(r"(\b|_|(?=[A-Z]))(?i:(mark|grade|score|total|point|quiz|exam)s?)(?![a-z])")
_WRITERS = re.compile(r"to_(?!datetime|numeric)\w+|save\w*|write\w*|dump")


@dataclass(frozen=True)
class Edition:
    path: Path
    notebook: dict[str, Any]
    """The students' notebook, as JSON."""
    cells: list[tuple[NotebookCell, str]]
    """Each of the teacher's cells, and the text that students get of it."""
    files: dict[str, bytes]
    teachers_files: dict[str, bytes]
    """All that the teacher's notebook uses, with the solutions."""
    withheld: dict[str, str]
    """The files and the names that students might expect but that do not go, each with the reason."""
    hider: Hider
    """It knows which names of the lesson's modules only hidden checks use."""

    @cached_property
    def students_cells(self) -> tuple[NotebookCell, ...]:
        return msgspec.convert(self.notebook["cells"], tuple[NotebookCell, ...])


def read_edition(lesson: Path) -> Edition:
    """Nothing is run. Raises `SeaBattleError` if `lesson` is no notebook, or its markers are not clear."""
    cells, notebook = read_notebook(lesson)
    teachers_code = [cell.code for cell in cells]
    teachers_files = files_used(lesson.parent, teachers_code)
    modules = modules_in(teachers_files)
    hider = Hider(
        {Path(name).parts[0].removesuffix(".py") for name in teachers_files if name.endswith(".py")}
    )
    texts = _students_texts(lesson, cells, checks_defined([*teachers_code, *modules]), hider)
    for module in modules:  # One module may need what another would otherwise lose.
        with suppress(SeaBattleError):
            _module_without_hidden(module, hider)
    not_data, withheld = dict(_not_data([*teachers_code, *modules])), {}
    declared = _declared_in("\n".join(teachers_code))

    def for_students(name: str, content: bytes) -> bytes | None:
        overruled = (_LOOKS_LIKE_MARKS, _WRITTEN) if name in declared else ()
        for reason in not_data.get(name), why_left_behind(lesson.parent, name):
            if reason and reason not in overruled:
                withheld[name] = reason
                return None
        return file_for_students(name, content, hider)

    students_code = [text for cell, text in zip(cells, texts, strict=True) if cell.code]
    files = files_used(lesson.parent, students_code, for_students)
    withheld |= dict.fromkeys(sorted(hider.removed), "only hidden checks use it")
    for name in sorted(teachers_files.keys() - {*files, *withheld}):
        is_data = not name.endswith(".py") and name not in not_data
        mentioned = is_data and any(Path(name).name in text for text in texts)
        withheld[name] = _ONLY_MENTIONED if mentioned else _ONLY_THE_TEACHERS
    # The pictures above the first question show while a kernel starts. Any other output may be an answer.
    asking = any(solutions.has_markers(each) or has_hidden_checks(each) for each in modules)
    kept = []
    for cell, whole, text in zip(cells, notebook["cells"], texts, strict=True):
        asking = asking or text != cell.text or any(map(cell.tagged, _QUESTION_TAGS)) or "..." in cell.code
        if is_kept(cell, text):
            kept.append(_students_cell(cell, text, whole.get("attachments") or {}, pictures=not asking))
    edited = _only(notebook, ["nbformat", "nbformat_minor"])
    edited |= {"cells": kept, "metadata": _only(notebook.get("metadata", {}), _NOTEBOOK_METADATA)}
    return Edition(
        lesson, edited, list(zip(cells, texts, strict=True)), files, teachers_files, withheld, hider
    )


def require_its_data(edition: Edition) -> None:
    """Marking cannot guess: without such a file a right answer may fail, and with it feedback may leak it."""
    for name, reason in edition.withheld.items():
        if reason in (_LOOKS_LIKE_MARKS, _ONLY_MENTIONED):
            raise SeaBattleError(
                f"Students' answers to {edition.path.name} may need {name}, but they would not get it, since "
                f"{reason}. If it is not, take its name out of your copy of the lesson."
            )


def is_kept(cell: NotebookCell, students_text: str) -> bool:
    return bool(students_text.strip()) or not cell.text.strip()


def nbgrader_of(cell: NotebookCell) -> dict[str, Any]:
    settings = cell.metadata.get("nbgrader")
    return settings if isinstance(settings, dict) else {}


def modules_in(files: Mapping[str, bytes]) -> list[str]:
    return [_decoded(content) for name, content in files.items() if name.endswith(".py")]


def checks_defined(codes: Iterable[str]) -> set[str]:
    """The names of the functions that are made into checks with `@exercise`."""
    return {
        statement.node.name
        for statement in statements_in(code for code in codes if "exercise" in code)
        if isinstance(statement.node, ast.FunctionDef)
        for decorator in statement.node.decorator_list
        if re.match(r"(\w+\.)*exercise\b", ast.unparse(decorator))
    }


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except SeaBattleError as fault:
        raise SeaBattleError(f"In {place}, {fault}") from None


def _only(whole: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in whole.items() if key in keys}


def _students_texts(
    lesson: Path, cells: Sequence[NotebookCell], checks: Collection[str], hider: Hider
) -> list[str]:
    prose = {}
    for at, cell in enumerate(cells):
        if cell.cell_type != "code":
            with _blaming(f"cell {at + 1} of {lesson.name}"):
                prose[at] = text = _students_prose(cell)
            hider.public |= set(re.findall(r"\w+", " ".join(re.findall("`([^`]+)`", text))))
            hider.public |= names_read(statements_in([solutions.solution_code_in(cell.text, text)]))
    with _blaming(lesson.name):
        codes = hider.without_hidden([solutions.without_hidden_tests(cell.code) for cell in cells])
    texts, tests = [], statements_in(solutions.hidden_tests_in(cell.code) for cell in cells)
    for at, (cell, code) in enumerate(zip(cells, codes, strict=True)):
        tested = [name for each in tests if each.cell >= at for name in names_read([each])]
        later_code = "\n".join([next(filter(None, codes[at + 1 :]), ""), *tested])
        with _blaming(f"cell {at + 1} of {lesson.name}"):
            texts.append(prose[at] if at in prose else _students_code(cell, code, later_code, checks))
    return texts


def _is_all_answer(cell: NotebookCell) -> bool:
    """nbgrader takes the whole of such a cell for the answer, unless a block in it says which part is."""
    return bool(nbgrader_of(cell).get("solution")) and not solutions.has_solution_block(cell.text)


def _students_prose(cell: NotebookCell) -> str:
    """HTML comments go too, since a teacher who reads the page does not see them."""
    edit = solutions.hints_in if cell.tagged("solution") else solutions.prose_without_solutions
    text = _CODE_OR_COMMENT.sub(r"\g<code>", edit(cell.text))
    is_blank = _is_all_answer(cell) or (cell.tagged("exercise") and not text.strip())
    return "Write your answer here." if is_blank and not cell.tagged("solution") else text


def _students_code(cell: NotebookCell, code: str, later_code: str, checks: Collection[str]) -> str:
    if _is_all_answer(cell) or (cell.tagged("solution") and solutions.has_markers(cell.text)):
        return solutions.only_gaps(code, later_code, checks)
    return "" if cell.tagged("solution") else solutions.code_with_gaps(code, later_code)


def _students_cell(
    cell: NotebookCell, text: str, attachments: Mapping[str, Any], *, pictures: bool
) -> dict[str, Any]:
    metadata = _only(cell.metadata, _CELL_METADATA)
    if cell.tagged("reveal") or text != cell.text:  # What was folded away is gone, and a gap must show.
        metadata.pop("jupyter", None)
    if cell.code and cell.tagged("solution"):  # It now takes the student's own work.
        metadata["tags"] = [tag for tag in metadata["tags"] if tag != "solution"]
    edited: dict[str, Any] = {"cell_type": cell.cell_type, **({"id": cell.id} if cell.id else {})}
    edited |= {"metadata": metadata, "source": text.splitlines(keepends=True)}
    if cell.cell_type == "code":
        shown = [_picture(each) for each in cell.outputs if pictures and "image/png" in each.get("data", {})]
        return edited | {"outputs": shown, "execution_count": None}
    named = [name for name in attachments if f"attachment:{name}" in unquote(text)]
    return edited | ({"attachments": _only(attachments, named)} if named else {})


def _picture(output: Mapping[str, Any]) -> dict[str, Any]:
    parts = {part: _only(output.get(part, {}), ["image/png"]) for part in ("data", "metadata")}
    return {"output_type": "display_data", **parts}


def files_used(
    folder: Path, codes: Iterable[str], edit: Callable[[str, bytes], bytes | None] = lambda _, whole: whole
) -> dict[str, bytes]:
    """The files under `folder` that the code imports or names, but for those for which `edit` gives None."""
    found: dict[str, bytes] = {}
    waiting = list(codes)
    while waiting:
        for name in files_named(waiting.pop()):
            if name not in found and is_a_file_in(folder, name):
                with suppress(OSError):
                    if (content := edit(name, (folder / name).read_bytes())) is not None:
                        found[name] = content
                        waiting += modules_in({name: content})
    return found


def is_a_file_in(folder: Path, name: str) -> bool:
    """Most strings are no file's name, and some cannot be one."""
    return not Path(name).anchor and ".." not in Path(name).parts and os.path.isfile(folder / name)  # noqa: PTH113


def why_private(folder: Path, name: Path) -> str | None:
    """Why the file or subfolder `name` never goes to students, in a hand-out or on a site."""
    if any(part.startswith(".") or part == "__pycache__" for part in name.parts):
        return "it is a hidden file, a checkpoint or a cache"
    # Marking writes FOLDER-marks beside a folder of hand-ins.
    was_marked = any(Path(f"{folder / part}-marks").is_dir() for part in [name, *name.parents][:-1])
    if was_marked or any(map(_HAND_IN.search, [folder.name, *name.parts])):
        return "it was handed in by a student"
    path, start = name.as_posix().lower(), _start_of(folder / name)
    if _FEEDBACK_PATH.search(path) or _MARKS_PAGE.search(start):
        return "it holds marks or feedback"
    first_line = start.partition("\n")[0]
    headings = re.split("[,;\t]", re.sub("[^a-z,;\t]", "", first_line.lower()))
    names_with_marks = not {"name", "id"}.isdisjoint(headings) and _MARK.search(first_line)
    if _MARKS_PATH.search(path) or names_with_marks or any(map(_PERSON.fullmatch, headings)):
        return _LOOKS_LIKE_MARKS
    return None


def _start_of(file: Path) -> str:
    """Of a file that is not code. Only ASCII matters, so UTF-8 and UTF-16 are read alike."""
    if not file.is_file() or file.suffix.lower() in (".ipynb", ".py"):
        return ""
    with file.open(encoding="latin-1") as opened:
        return opened.read(2000).replace("\0", "")


def why_left_behind(folder: Path, name: str) -> str | None:
    """Why a file that a lesson in `folder` names does not go along with it."""
    if name.lower().endswith(".ipynb"):
        return "it is another notebook"
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(folder / name) as archive:
        if any(each.endswith((".ipynb", ".py")) for each in archive.namelist()):
            return "it may hold hand-ins or solutions"
    return why_private(folder, Path(name))


def file_for_students(name: str, content: bytes, hider: Hider) -> bytes:
    """A file with nothing marked in it keeps its very bytes."""
    text = _decoded(content)
    with _blaming(name):
        if name.endswith(".py"):
            edited = solutions.module_with_gaps(_module_without_hidden(text, hider))
        else:
            edited = solutions.prose_without_solutions(text) if name.endswith(_PROSE) else text
    return content if edited == text else edited.encode(errors="surrogateescape")


def _module_without_hidden(code: str, hider: Hider) -> str:
    return hider.without_hidden([solutions.without_hidden_tests(code)])[0]


def _decoded(content: bytes) -> str:
    return content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _nodes_in(codes: Iterable[str]) -> list[ast.AST]:
    return [node for statement in statements_in(codes) for node in ast.walk(statement.node)]


def _declared_in(code: str) -> list[str]:
    """The files that the teacher says are data for students."""
    return [Path(name).as_posix() for name in _FOR_STUDENTS.findall(code)]


def files_named(code: str) -> Iterator[str]:
    """Every path that the code may mean, by an import, a string or a FOR STUDENTS line."""
    yield from _declared_in(code)
    for node in _nodes_in([code]):
        match node:
            case ast.Import(aliases):
                modules = [alias.name for alias in aliases]
            case ast.ImportFrom(str(module), aliases):
                modules = [module, *(f"{module}.{alias.name}" for alias in aliases)]
            case _:
                modules = []
        for module in modules:
            yield from (module.replace(".", "/") + ending for ending in (".py", "/__init__.py"))
        if path := _path_in(node, {}):
            yield path


def _not_data(codes: list[str]) -> Iterator[tuple[str, str]]:
    """The files that the code writes, which would hold the teacher's results, and those that it marks."""
    nodes = _nodes_in(codes)
    variables: dict[str, str] = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if path := _path_in(value, variables):
                variables[name] = path
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        function = ast.unparse(call.func).split(".")[-1]
        owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        texts = [text for each in [*owner, *values_given(call)] if (text := _path_in(each, variables))]
        opens_to_write = function == "open" and any(re.fullmatch("[wx][bt+]*", text) for text in texts)
        if function in ("mark", "tournament"):
            yield from ((text, "it holds students' work or names") for text in texts)
        elif opens_to_write or _WRITERS.fullmatch(function):
            yield from ((text, _WRITTEN) for text in texts)


def _path_in(node: ast.AST, variables: Mapping[str, str]) -> str | None:
    """As in "data/a.csv", `Path("data") / "a.csv"` or `os.path.join("data", "a.csv")`."""
    parts: list[ast.expr]
    match node:
        case ast.Constant(str(text)):
            return Path(text).as_posix()
        case ast.Name(name):
            return variables.get(name)
        case ast.BinOp(left, ast.Div(), right):
            parts = [left, right]
        case ast.Call(function, parts) if ast.unparse(function).endswith(("Path", "path.join")):
            pass
        case _:
            return None
    found = [path for part in parts if (path := _path_in(part, variables))]
    return Path(*found).as_posix() if len(found) == len(parts) else None
