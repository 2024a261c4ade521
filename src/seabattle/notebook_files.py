"""Finds and opens notebooks: the shipped lessons, a teacher's own, and hand-ins."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.files import checked_path, read_bytes

FIRST_NOTEBOOK = "01-play.ipynb"
HANDOUT_STAMP = "seabattle_handout"
"""A key in the metadata of each notebook that `seabattle handout` writes. Its value is a digest."""
_MOST_MEGABYTES = 50


class NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""
    id: str | None = None
    metadata: dict[str, Any] = {}
    outputs: list[dict[str, Any]] = []

    @property
    def text(self) -> str:
        """Half of an emoji, which JSON can hold, could not be sent to a kernel."""
        return "".join(self.source).replace("\r\n", "\n").encode(errors="replace").decode()

    @property
    def code(self) -> str:
        return self.text if self.cell_type == "code" else ""

    def tagged(self, tag: str) -> bool:
        tags = self.metadata.get("tags")
        return isinstance(tags, list) and tag in tags


class _Notebook(msgspec.Struct):
    cells: list[NotebookCell]
    metadata: dict[str, Any] = {}


def notebook_bytes(path: Path) -> bytes:
    return read_bytes(path, quote(path.name), _MOST_MEGABYTES)


def parse_notebook(content: bytes, name: str) -> tuple[list[NotebookCell], dict[str, Any]]:
    """Its cells, and the whole of it as JSON."""
    try:
        whole = json.loads(content)
        return msgspec.convert(whole, _Notebook).cells, whole
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise SeaBattleError(f"{quote(name)} is damaged, or is not a Jupyter notebook.") from error


def read_notebook(path: Path) -> tuple[list[NotebookCell], dict[str, Any]]:
    """Raises `SeaBattleError` if the file cannot be read as a notebook."""
    return parse_notebook(notebook_bytes(path), path.name)


def cells_of(notebook: Path) -> list[NotebookCell]:
    return read_notebook(notebook)[0]


def lines_in(cells: Iterable[NotebookCell]) -> set[str]:
    return {line.strip() for cell in cells for line in cell.text.splitlines()} - {""}


def shipped_notebooks() -> list[Path]:
    package = Path(__file__).parent
    # An editable install leaves the notebooks at the top of the checkout.
    folder = package / "notebooks" if (package / "notebooks").is_dir() else package.parents[1] / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def lesson_path(lesson: object) -> Path:
    """A notebook's path, or a shipped lesson's number or name."""
    if (path := checked_path(str(lesson) if isinstance(lesson, int) else lesson)).is_file():
        return path
    for shipped in shipped_notebooks():
        if str(lesson).zfill(2) in (shipped.name[:2], shipped.stem, shipped.name):
            return shipped
    raise SeaBattleError(
        f"There is no lesson {quote(str(lesson))}. Give a notebook's path, or a number such as 9."
    )
