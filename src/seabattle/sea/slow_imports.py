"""matplotlib and pandas are slow to load, so only a plot or a table loads them. These are their types."""

from typing import TYPE_CHECKING, Any, NewType

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from pandas import DataFrame
else:
    Axes, Colormap, DataFrame = (NewType(name, object) for name in ("Axes", "Colormap", "DataFrame"))

__all__ = ["Axes", "Colormap", "DataFrame", "data_frame"]


def data_frame(data: Any, columns: list[str] | None = None, *, index: Any = None) -> DataFrame:
    import pandas as pd

    return pd.DataFrame(data, index, columns)
