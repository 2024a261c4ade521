"""The files that a site's visitors see. Of a teacher's own, whatever is not on the list stays behind."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import nbformat

from seabattle.course.editions import read_edition
from seabattle.course.handout import files_for_marking, students_edition, students_files
from seabattle.launch.first_games import first_games, shadowing_modules
from seabattle.notebook_files import NotebookCell, cells_of, lines_in, shipped_notebooks
from seabattle.sea.errors import SeaBattleError

MARKS = "Marks, feedback and hand-ins never go"
HIDDEN = "A site shows no hidden file"
MAYBE_A_HAND_IN = "These may be students' work. If one is yours, give it its own --add"
UNUSED = "No notebook uses these, or they are subfolders. To publish one, give it its own --add"

FOR_MARKING = "Only hidden checks use these"

_CACHES = "__pycache__", ".ipynb_checkpoints"
# How Moodle, Blackboard and Canvas name a hand-in.
_EXPORTED = re.compile(r"_assignsubmission_|_attempt_\d{4}-|^[^\W\d_]+_(LATE_)?\d{3,}_\d{3,}_")
_MARKS_NAME = re.compile(
    r"(?<![a-z])(marks|grades|gradebook)(?![a-z]).*\.(csv|tsv|xlsx?|ods)$|^feedback\b.*\.zip$", re.I
)
# How the tables and the pages that marking writes begin, whatever they have been renamed.
_MARKS_TEXT = re.compile(
    rb"\A(\xef\xbb\xbf)?\"?student\"?[,;\t]|<title>(Feedback for |The class&#x27;s marks)"
)
_BOT = re.compile(rb"^(def bot\(|bot *=)", re.M)
_LINK = re.compile(r"""(?:\]\(|\b(?:src|href)=["'])([^\s"')#]+)""")

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}


def choose_files(added: Sequence[Path]) -> tuple[dict[Path, Path], dict[Path, str]]:
    """Returns each file that may go, with the added path that brings it, and why each other may not."""
    chosen: dict[Path, Path] = {}
    reasons: dict[Path, str] = {}
    for path in sorted(added):  # A folder comes before what is in it, so the closest --add decides.
        if not path.exists():
            raise SeaBattleError(f"{path} cannot be added: there is no such file or folder.")
        for file in _offered_by(path, reasons) if path.is_dir() else [path]:
            if why := _why_never(file, path):
                reasons[file] = why
            else:
                chosen[file] = path
    for file in files_for_marking([each for each in chosen if each.suffix.lower() == ".ipynb"]) - set(added):
        if chosen.pop(file, None):
            reasons[file] = FOR_MARKING
    left_out = {
        item: reasons.get(item) or _why_never(item, path) or UNUSED
        for path in added
        for item in _contents(path, [*chosen, *reasons])
        if item not in chosen
    }
    return chosen, left_out


def place_of(file: Path, added: Sequence[Path]) -> Path:
    """Its path on the site, where it keeps its place in the outermost added folder that holds it."""
    return file.relative_to(min(path for path in added if file.is_relative_to(path)).parent)


def _offered_by(folder: Path, reasons: dict[Path, str]) -> Iterator[Path]:
    """Its own notebooks and .py files, and what the notebooks use. Hand-ins are noted in `reasons`."""
    files = [item for item in sorted(folder.iterdir()) if item.is_file() and not _why_never(item, folder)]
    notebooks = {file: _lines(cells_of(file)) for file in files if file.suffix.lower() == ".ipynb"}
    for file in files:
        if _may_be_a_hand_in(file, notebooks):
            reasons[file] = MAYBE_A_HAND_IN
        elif file in notebooks:
            yield from (file, *_used_by(file))
        elif file.suffix.lower() == ".py":
            yield file


def _used_by(notebook: Path) -> list[Path]:
    """The files that would go with it in a hand-out, and those that its text shows or links to."""
    names: list[str] = []
    with suppress(SeaBattleError):  # A notebook with no students' edition can go with --with-solutions.
        names += read_edition(notebook).files
        cells = students_edition(notebook).students_cells
        names += [unquote(link) for cell in cells for link in _LINK.findall(cell.text)]
    inside = {file.relative_to(notebook.parent): file for file in notebook.parent.rglob("*")} if names else {}
    files = [inside[Path(name)] for name in names if Path(name) in inside]
    return [file for file in files if file.is_file() and file.suffix.lower() != ".ipynb"]


def _may_be_a_hand_in(file: Path, notebooks: dict[Path, set[str]]) -> bool:
    """A bot, a copy of a shipped lesson, or a copy with no solutions of a notebook beside it."""
    if file not in notebooks:
        return file.suffix.lower() == ".py" and bool(_BOT.search(file.read_bytes()))
    lines = notebooks[file]
    for shipped in shipped_notebooks():
        if _are_alike(lines, _lines(cells_of(shipped))):
            return file.name != shipped.name or lines != _lines(students_edition(shipped).students_cells)
    if not any(_are_alike(lines, theirs) for other, theirs in notebooks.items() if other != file):
        return False
    try:
        return lines == _lines(students_edition(file).students_cells)
    except SeaBattleError:  # Its exercises are answered, and no answer is marked as a solution.
        return True


def _lines(cells: Sequence[NotebookCell]) -> set[str]:
    """Imports are left out, since every notebook has the same."""
    return {line for line in lines_in(cells) if not line.startswith(("import ", "from "))}


def _are_alike(lines: set[str], others: set[str]) -> bool:
    return len(lines & others) > min(len(lines), len(others)) / 2


def _why_never(item: Path, added: Path) -> str | None:
    """Why this file or folder may not go, even if `added` names it or a notebook uses it."""
    names = item.relative_to(added.parent).parts
    if any(name.startswith(".") for name in names):
        return HIDDEN
    if any(map(_EXPORTED.search, [added.parent.name, *names])) or _MARKS_NAME.search(item.name):
        return MARKS
    # Marking writes FOLDER-marks beside a folder of hand-ins, where the lesson itself may lie too.
    if added.is_dir() and any(Path(f"{folder}-marks").is_dir() for folder in [item, *item.parents]):
        return MAYBE_A_HAND_IN
    if item.is_file() and item.suffix.lower() not in (".ipynb", ".py"):
        with item.open("rb") as opened:
            return MARKS if _MARKS_TEXT.search(opened.read(1000)) else None
    return None


def _contents(path: Path, judged: Sequence[Path]) -> list[Path]:
    """The files in `path`. A folder with none of the `judged` files stands for all that it holds."""
    if not any(path in file.parents for file in judged):
        return [] if path.name in _CACHES else [path]
    return [item for inner in sorted(path.iterdir()) for item in _contents(inner, judged)]


class Source(NamedTuple):
    """A file to publish."""

    path: Path
    with_solutions: bool


def write_files(folder: Path, sources: Mapping[Path, Source]) -> None:
    """Write each source at its place in `folder`, as its students' edition unless it keeps its solutions."""
    edited = students_files([path for path, with_solutions in sources.values() if not with_solutions])
    for place, (path, with_solutions) in sources.items():
        content = path.read_bytes() if with_solutions else edited[path]
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def prepare_notebooks(site: Path, files: Path) -> None:
    """Rewrite each for JupyterLite, and list their editions, which tell a browser that its copy is old."""
    editions = {}
    for path in sorted(files.rglob("*.ipynb")):
        notebook = _read(path)
        if why := notebook["metadata"].get("seabattle_not_on_a_site"):
            notebook["cells"] = [{"cell_type": "markdown", "id": "why", "metadata": {}, "source": str(why)}]
        edition = editions[path.relative_to(files).as_posix()] = edition_of(notebook)
        notebook["metadata"] |= {"kernelspec": _KERNEL, "seabattle_edition": edition}
        path.write_text(json.dumps(notebook))
    (site / "seabattle/editions.json").write_text(json.dumps(editions))


def edition_of(notebook: Any) -> str:
    """A 64-bit FNV-1a hash of its text, as in js/lab/corrections.ts. Running it changes nothing."""
    texts = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    hashed = 0xCBF29CE484222325
    for byte in "\0".join(texts).encode(errors="replace"):
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    return f"{hashed:x}"


def _read(path: Path) -> Any:
    """`nbformat` joins each output's lines, as a server does. JupyterLite would put commas between them."""
    try:
        return nbformat.reads(path.read_bytes(), as_version=4)
    except Exception as error:
        raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error


def write_first_games(site: Path, files: Path) -> None:
    """What `seabattle lab`'s server tells its extension, as a file: which cells start each first game."""
    (site / "seabattle/first-games").write_text(
        json.dumps({"cells": first_games(), "shadows": shadowing_modules(files), "onASite": True})
    )
