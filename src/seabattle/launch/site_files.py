"""The files that a site's visitors see. Of a teacher's own, whatever is not on the list stays behind."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import nbformat

from seabattle.course.editions import is_a_file_in, read_edition, why_private
from seabattle.course.handout import stamp_for
from seabattle.launch.first_games import answer_for
from seabattle.notebook_files import HANDOUT_STAMP, cells_of, lines_in, read_notebook, shipped_notebooks
from seabattle.sea.errors import SeaBattleError

_NOT_ON_THE_LIST = "nothing shows that it is your lesson, or part of one. If it is, give it its own --add"
_CACHES = "__pycache__", ".ipynb_checkpoints"
_LINK = re.compile(r"""(?:\]\(|\b(?:src|href)=["'])([^\s"')#]+)""")
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_SITE_STAMP = "seabattle_edition"


class Source(NamedTuple):
    """A file to publish."""

    path: Path
    with_solutions: bool


def choose_files(added: Mapping[Path, bool]) -> tuple[dict[Path, Source], dict[Path, str]]:
    """Returns what goes, by its path on the site, and why the rest does not.

    `added` has each of the teacher's files and folders, and whether it keeps its solutions.
    """
    own: dict[Path, Source] = {}
    for path in sorted(added, key=added.__getitem__, reverse=True):  # A shared file loses its solutions.
        if not path.exists():
            raise SeaBattleError(f"{path} cannot be added: there is no such file or folder.")
        # A file keeps its place in the outermost added folder that holds it.
        top = min(each for each in added if path.is_relative_to(each)).parent
        offered = _lessons_in(path) if path.is_dir() else [path]
        lessons = [file for file in offered if not _why_private(file, path)]
        for file in [*lessons, *(used for lesson in lessons for used in _used_by(lesson))]:
            place = file.relative_to(top)
            if place in own and own[place].path != file:
                raise SeaBattleError(f"{own[place].path} and {file} cannot both go: they have one name.")
            own[place] = Source(file, added.get(file, added[path]))
    chosen = {source.path for source in own.values()}
    left_out = {
        item: _why_private(item, path) or _NOT_ON_THE_LIST for path in added for item in _others(path, chosen)
    }
    return own, left_out


def _why_private(item: Path, added: Path) -> str | None:
    return why_private(added.parent, item.relative_to(added.parent))


def _lessons_in(folder: Path) -> list[Path]:
    """The notebooks that show they are the teacher's. Of two that are alike, either may be a student's."""
    handed_out, solved = [], []
    for file in sorted(folder.glob("[!.]*.ipynb")):
        whole = read_notebook(file)[1]
        metadata = whole.get("metadata", {})
        if metadata.get(HANDOUT_STAMP) == stamp_for(file.name, whole["cells"]):
            handed_out.append(file)
        elif HANDOUT_STAMP not in metadata and _SITE_STAMP not in metadata and _has_solutions(file):
            solved.append(file)
    lines = {file: _lines(file) for file in [*solved, *shipped_notebooks()]}
    copies = [one for one in solved for other in lines.keys() - {one} if _are_alike(lines[one], lines[other])]
    return [file for file in [*handed_out, *solved] if file not in copies]


def _has_solutions(notebook: Path) -> bool:
    """Only a teacher's marks count. A student may well write `# solution`, or a comment in HTML."""
    with suppress(SeaBattleError):
        edited = [cell for cell, students_text in read_edition(notebook).cells if students_text != cell.text]
        return any("SOLUTION" in cell.text or cell.tagged("solution") for cell in edited)
    return False


def _lines(notebook: Path) -> set[str]:
    """Imports are left out, since every notebook has the same."""
    return {line for line in lines_in(cells_of(notebook)) if not line.startswith(("import ", "from "))}


def _are_alike(lines: set[str], others: set[str]) -> bool:
    return len(lines & others) > min(len(lines), len(others)) / 2


def _used_by(notebook: Path) -> list[Path]:
    """The files that would go with it in a hand-out, and those that its text shows or links to."""
    try:
        edition = read_edition(notebook)
    except SeaBattleError:  # It is no notebook, or it can go only with its solutions.
        return []
    links = [unquote(link) for cell in edition.students_cells for link in _LINK.findall(cell.text)]
    files = [
        notebook.parent / name for name in [*edition.files, *links] if is_a_file_in(notebook.parent, name)
    ]
    return [file for file in files if file.suffix.lower() != ".ipynb" and not _why_private(file, notebook)]


def _others(path: Path, chosen: Collection[Path]) -> list[Path]:
    """What is in `path` besides the chosen files. A folder with none of those is listed as one."""
    if any(path in file.parents for file in chosen):
        return [item for inner in sorted(path.iterdir()) for item in _others(inner, chosen)]
    return [] if path in chosen or path.name in _CACHES else [path]


def prepare_notebooks(site: Path, files: Path) -> None:
    """Rewrite each for JupyterLite, and list their editions, which tell a browser that its copy is old."""
    editions = {}
    for path in sorted(files.rglob("*.ipynb")):
        try:  # This joins each output's lines, as a server does. JupyterLite would put commas between them.
            notebook = nbformat.reads(path.read_bytes(), as_version=4)
        except Exception as error:
            raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error
        if why := notebook["metadata"].get("seabattle_not_on_a_site"):
            notebook["cells"] = [{"cell_type": "markdown", "id": "why", "metadata": {}, "source": str(why)}]
        edition = editions[path.relative_to(files).as_posix()] = edition_of(notebook)
        notebook["metadata"] |= {"kernelspec": _KERNEL, _SITE_STAMP: edition}
        path.write_text(json.dumps(notebook))
    (site / "seabattle/editions.json").write_text(json.dumps(editions))
    # A site has no server to say which cells start each first game, so a file says it.
    (site / "seabattle/first-games").write_text(json.dumps(answer_for(files) | {"onASite": True}))


def edition_of(notebook: nbformat.NotebookNode) -> str:
    """A 64-bit FNV-1a hash of its text, as in js/lab/corrections.ts. Running it changes nothing."""
    texts = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    hashed = 0xCBF29CE484222325
    for byte in "\0".join(texts).encode(errors="replace"):
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    return f"{hashed:x}"
