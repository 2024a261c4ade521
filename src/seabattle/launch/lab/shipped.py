"""The notebooks as this release ships them."""

import json
from pathlib import Path
from typing import NamedTuple

FIRST_NOTEBOOK = "01-play.ipynb"


class Cell(NamedTuple):
    kind: str
    source: str


def shipped_notebooks() -> list[Path]:
    package = Path(__file__).parents[2]
    # An editable install leaves the notebooks at the top of the checkout.
    folder = package / "notebooks" if (package / "notebooks").is_dir() else package.parents[1] / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def cells_of(notebook: Path) -> list[Cell]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return [Cell(cell["cell_type"], "".join(cell["source"])) for cell in cells]
