"""Draws stills and GIFs with Pillow. It takes milliseconds, and no matplotlib style can reach it."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase
from textwrap import fill

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin  # noqa: F401  # Or the first save loads it.

from seabattle.sea.chart import Chart, Shading
from seabattle.sea.files import PathLike, saving
from seabattle.sea.pictures.shapes import GRID, INK, SEA, numbers, shapes

_BOARD, _SMALLEST_SQUARE = 330, 24
_LEFT, _TOP, _RIGHT, _LEGEND, _CAPTION = 34, 70, 22, 52, 26
_OVERSAMPLING = 2  # Pillow does not smooth the edges of a shape.


def charts_png(charts: Sequence[Chart], caption: str = "") -> bytes:
    return _png(_row([_panel(chart) for chart in charts], caption))


def joined_png(pictures: Sequence[bytes]) -> bytes:
    """These PNGs side by side."""
    return _png(_row([Image.open(BytesIO(picture)) for picture in pictures]))


def notice_png(text: str) -> bytes:
    """Words in the place of a picture."""
    image = Image.new("RGB", (414, 360), "white")
    ImageDraw.Draw(image).text((16, 16), fill(text, 44, max_lines=16), INK, _font(15))
    return _png(image)


def save_gif(path: PathLike, frames: Iterable[tuple[Sequence[Chart], str]], fps: int) -> None:
    """Each frame is charts side by side, and a caption."""
    with saving(path, ".gif") as draft:
        first, *rest = (_row([_panel(sea, steady=True) for sea in seas], words) for seas, words in frames)
        first.save(draft, "gif", save_all=True, append_images=rest, duration=1000 // fps, loop=0)


def _png(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "png", compress_level=3)
    return buffer.getvalue()


def _row(panels: Sequence[Image.Image], caption: str = "") -> Image.Image:
    height = max(panel.height for panel in panels) + (_CAPTION if caption else 0)
    image, left = Image.new("RGB", (sum(panel.width for panel in panels), height), "white"), 0
    for panel in panels:
        image.paste(panel, (left, 0))
        left += panel.width
    ImageDraw.Draw(image).text((image.width / 2, height - _CAPTION / 2), caption, INK, _font(13), "mm")
    return image


def _panel(chart: Chart, *, steady: bool = False) -> Image.Image:
    """A `steady` panel leaves room for a legend even if it has none, so that frames are all one size."""
    square = max(_BOARD // max(chart.rows, chart.cols), _SMALLEST_SQUARE)
    sea = _sea(chart, square * _OVERSAMPLING).reduce(_OVERSAMPLING)
    width, bottom = max(sea.width, _BOARD), _TOP + sea.height
    legend = _LEGEND if chart.heat or steady else 0
    image = Image.new("RGB", (_LEFT + width + _RIGHT, bottom + legend + 8), "white")
    left, pen = _LEFT + (width - sea.width) // 2, ImageDraw.Draw(image)
    image.paste(sea, (left, _TOP))
    title = fill(chart.title, 44, max_lines=3)
    pen.text((_LEFT + width / 2, _TOP - 22), title, INK, _font(14), "md", spacing=2, align="center")
    for column in range(chart.cols):
        pen.text((left + (column + 0.5) * square, _TOP - 9), ascii_uppercase[column], INK, _font(12), "mm")
    for row in range(chart.rows):
        pen.text((left - 5, _TOP + (row + 0.5) * square), str(row + 1), INK, _font(12), "rm")
    for x, y, text, ink, size in numbers(chart):
        at = left + (x + 0.5) * square, _TOP + (y + 0.5) * square
        pen.text(at, text, ink, _font(min(round(size * square), 20)), "mm")
    if chart.heat:
        _add_legend(image, chart.heat, bottom + 8, width)
    return image


def _sea(chart: Chart, square: int) -> Image.Image:
    heat, size = chart.heat, (chart.cols * square, chart.rows * square)
    image = _pixels(heat.colours(heat.values), size) if heat else Image.new("RGB", size, SEA)
    pen = ImageDraw.Draw(image)
    for x in range(square, image.width, square):
        pen.line([(x, 0), (x, image.height)], GRID)
    for y in range(square, image.height, square):
        pen.line([(0, y), (image.width, y)], GRID)
    for shape in shapes(chart):
        points = [(x, y) for x, y in ((shape.points + 0.5) * square).tolist()]
        if shape.fill:
            pen.polygon(points, shape.fill)
        pen.line(points + points[:2], shape.edge, max(round(shape.width * square), 1), joint="curve")
    return image


def _add_legend(image: Image.Image, heat: Shading, top: int, width: int) -> None:
    (low, high), pen = heat.limits, ImageDraw.Draw(image)
    image.paste(_pixels(heat.colours([np.linspace(low, high, width)]), (width, 10)), (_LEFT, top))
    pen.rectangle((_LEFT, top, _LEFT + width - 1, top + 10), outline=GRID)
    for value, label in heat.ticks().items():
        pen.text((_LEFT + width * (value - low) / (high - low), top + 19), label, INK, _font(11), "mm")
    pen.text((_LEFT + width / 2, top + 36), heat.label, INK, _font(12), "mm")


def _pixels(colours: NDArray[np.float64], size: tuple[int, int]) -> Image.Image:
    return Image.fromarray((255 * colours).round().astype(np.uint8)).resize(size, Image.Resampling.NEAREST)


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """matplotlib's font, found without importing it. Some distributions strip it out."""
    spec = find_spec("matplotlib")
    path = Path(str(spec and spec.origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    if path.exists():
        return ImageFont.truetype(str(path), pixels, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(pixels)
