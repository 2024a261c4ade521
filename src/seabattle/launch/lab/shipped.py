"""The notebooks as this release ships them."""

import json
from pathlib import Path
from typing import NamedTuple

from seabattle.course.notebook_files import shipped_notebooks as shipped_notebooks

FIRST_NOTEBOOK = "01-play.ipynb"


class Cell(NamedTuple):
    kind: str
    source: str


def cells_of(notebook: Path) -> list[Cell]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return [Cell(cell["cell_type"], "".join(cell["source"])) for cell in cells]
