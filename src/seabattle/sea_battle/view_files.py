"""Positions in files."""

from collections.abc import Mapping

from seabattle.sea.files import PathLike, read_text
from seabattle.sea.grids.cells import LONGEST_GRID
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, read_view_text


def read_view(path: PathLike, rules: Rules | None = None, *, legend: Mapping[str, str] | None = None) -> View:
    """The position in a text or CSV file, read as by `View.parse`, with the same `rules` and `legend`.

    A file that cannot be read is refused. So is a character that is not UTF-8, if it lies in the grid.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "position.csv")
    ...     _ = path.write_text(",A,B,C\\n1,o,,\\n2,,x,")
    ...     sb.read_view(path, sb.Rules(rows=2, cols=3, fleet=[2]))
    <View after 2 shots, 1 ship afloat>
    """
    return read_view_text(read_text(path, LONGEST_GRID, errors="replace"), rules, legend)
