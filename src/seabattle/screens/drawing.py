"""What a page draws on a board: ships, heatmaps, and the overlay and selection of a notebook's user."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seabattle.screens import wire
from seabattle.screens.background import lock_of
from seabattle.screens.screen import Connection, Screen, on
from seabattle.sea.board import BoardRules, Floats, Integers, Ship, ShipKind, Square, SquareLike, indices
from seabattle.sea.chart import Chart, Hull, PlottableBoard, PlottableMap, Shading, Unit
from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.heatmap import Heatmap, board_numbers, top_squares, worth_framing
from seabattle.sea.layout import BaseView


def ships(shown: Iterable[Ship], sunk: Collection[str]) -> list[wire.PlacedShip]:
    return [
        wire.PlacedShip(ship.name, ship.length, ship.name in sunk, *ship.squares[0], ship.across)
        for ship in shown
    ]


def roster(waters: BoardRules, sunk: Collection[str]) -> list[wire.RosterShip]:
    return [wire.RosterShip(name, length, name in sunk) for name, length in waters.fleet]


def heat(name: str, note: str, values: NDArray[Any], value_name: str, best: Iterable[int] = ()) -> wire.Heat:
    """`values` is rows × cols: counts if they are integers, and otherwise probabilities."""
    whole = np.issubdtype(values.dtype, np.integer)
    return wire.Heat(
        name=name,
        note=note,
        values=joined(values, "{}" if whole else "{:.4g}"),
        format="count" if whole else "percent",
        value_name=value_name,
        best=list(best),
    )


def heatmap(shown: Heatmap, note: str) -> wire.Heat:
    drawn = heat(
        shown.name, note, shown.values, shown._label, indices(worth_framing(shown.best), shown.view.rules)
    )
    drawn.format = shown._unit
    return drawn


def plain(arrays: Mapping[str, NDArray[Any]]) -> list[wire.HeatPart]:
    return [wire.HeatPart(name, joined(own, "{:.4g}")) for name, own in arrays.items()]


def percentages(chances: Mapping[str, Floats | Integers]) -> list[wire.HeatPart]:
    return [wire.HeatPart(name, joined(100 * own, "{:.1f}"), "%") for name, own in chances.items()]


def joined(numbers: ArrayLike, form: str = "{}") -> str:
    return " ".join(map(form.format, np.ravel(numbers).tolist()))


def is_pending(state: object) -> bool:
    """Whether any sea of a snapshot is still waiting for its map."""
    if isinstance(state, dict):
        return bool((state.get("heat") or {}).get("pending")) or any(map(is_pending, state.values()))
    return isinstance(state, list) and any(map(is_pending, state))


def has_map(sea: dict[str, Any]) -> bool:
    return "values" in (sea["heat"] or {})


def with_map(chart: Chart, sea: dict[str, Any]) -> Chart:
    """`chart` over the map of this sea of a snapshot, or bare if that has none."""
    if not has_map(sea):
        return chart
    sent = sea["heat"]
    values = np.array(sent["values"].split(), dtype=float).reshape(chart.rows, chart.cols)
    unit: Unit = "percent" if sent["format"] == "points" else sent["format"]
    label = f"{sent['name']}: {sent['valueName']}".removeprefix(": ")
    return replace(chart, heat=Shading(values, label, unit), best=_squares(sent["best"], chart))


def sea_chart(view: PlottableBoard, sea: dict[str, Any], title: str) -> Chart:
    """A picture of this sea of a snapshot: the view's marks, with the sea's ships, aims and map."""
    chart, hulls = view._chart(), []
    for ship in sea["ships"]:
        kind, start = ShipKind(ship["name"], ship["length"]), (ship["row"], ship["column"])
        hulls.append(Hull(Ship.lying(kind, start, ship["across"]).squares, ship["sunk"]))
    marks = {**chart.marks, "aim": (*chart.marks.get("aim", ()), *_squares(sea["aims"], chart))}
    return with_map(replace(chart, title=title, hulls=hulls, marks=marks), sea)


def _squares(sent: list[int], chart: Chart) -> tuple[Square, ...]:
    return tuple(Square(*divmod(index, chart.cols)) for index in sent)


Overlay = ArrayLike | PlottableMap | Mapping[SquareLike, float | str] | Callable[..., object]
_NAME, _NOTE = "Your overlay", "These numbers come from your notebook."


class Select(wire.Command, tag="select"):
    value: str | None


class SetOverlay(wire.Command, tag="overlay"):
    kernel_only = True
    value: Any


@dataclass(frozen=True, eq=False)
class _Picture:
    """A checked copy of what the user gave."""

    shape: tuple[int, int]
    heat: Shading | None = None
    name: str = ""
    best: tuple[Square, ...] | None = None
    """A map says which squares are best. Otherwise they are the highest."""
    labels: Mapping[Square, str] = field(default_factory=dict)
    by_square: bool = False
    """The user named each square, so a number is shown even where no shot can be fired."""

    def draw(self, sea: wire.Sea, view: BaseView) -> None:
        if self.shape != view.rules.shape:  # The rules have changed since it was given.
            return
        sea.labels = list(zip(indices(self.labels, view.rules), self.labels.values(), strict=True))
        if shading := self.heat:
            values = np.where(view.targets | self.by_square, shading.values, 0)
            best = top_squares(values, view.targets & (values != 0)) if self.best is None else self.best
            framed = indices([each for each in worth_framing(best) if view.targets[each]], view.rules)
            sea.heat = heat(self.name or _NAME, _NOTE, values, shading.label, framed)
            sea.heat.format = shading.unit


def _picture_of(given: Any, view: BaseView) -> _Picture:
    shape = view.rules.shape
    if given is None:
        return _Picture(shape)
    if isinstance(given, PlottableMap) and (chart := given._chart()).heat:
        board_numbers(view, chart.heat.values, "An overlay")
        return _Picture(shape, chart.heat, chart.title, tuple(Square(*each) for each in chart.best))
    if not isinstance(given, Mapping):
        values = board_numbers(view, given, "An overlay")
        with suppress(TypeError, ValueError):  # Squares that have been fired at are open in the next game.
            values = np.nan_to_num(np.array(given, dtype=float), posinf=0, neginf=0)
        return _Picture(shape, Shading(values, "value", "plain"))
    values, labels = np.zeros(shape), {}
    for square, value in given.items():
        if isinstance(value, str):
            labels[view.rules.square(square)] = value
        elif isinstance(value, Real) and np.isfinite(float(value)):
            values[view.rules.square(square)] = value
        else:
            raise SeaBattleError(f"An overlay gives a square a finite number or text, not {quote(value)}.")
    shading = Shading(values, "value", "plain") if len(labels) < len(given) else None
    return _Picture(shape, shading, labels=labels, by_square=True)


def _picture_by(maker: Any, view: BaseView) -> _Picture:
    """`maker` is a function of the view, a bot that has a `heatmap`, or a method of such a bot."""
    with lock_of(getattr(maker, "__self__", maker)):
        return _picture_of(getattr(maker, "heatmap", maker)(view), view)


class BoardScreen(Screen):
    """A screen with a position on show. Only its owner can select a square there, or see the overlay."""

    overlay: Overlay | None = None
    selected: Square | None = None
    picture: Any = None
    """The overlay as a `_Picture`, or the function of the view that makes one."""
    _selected_by_code = False

    @abstractmethod
    def shown_view(self) -> BaseView:
        """The position that the owner is working on."""

    def main_sea(self, shown: Any) -> wire.Sea | None:
        """The sea of this snapshot that shows that position."""
        return getattr(shown, "enemy", None) or getattr(shown, "position", None)

    @on(Select, read_only=True)
    def select(self, who: Connection, command: Select) -> None:
        """A page shows its own focus. So it is sent no snapshot, unless a frame from Python must go."""
        square = None if command.value is None else self.read(self.shown_view).rules.square(command.value)

        def note() -> None:
            self.selected, self._selected_by_code = square, not who.page
            self.on_changed()

        (self.read if who.page and not self._selected_by_code else self.change)(note)

    def _check_overlay(self, _: Connection, command: SetOverlay) -> object:
        if callable(given := command.value):
            return partial(_picture_by, given)
        return None if given is None else _picture_of(given, self.read(self.shown_view))

    @on(SetOverlay, prepare=_check_overlay)
    def set_overlay(self, _: Connection, command: SetOverlay, picture: object) -> None:
        self.overlay, self.picture = command.value, picture
        self.clear_error()

    def complete(self, shown: wire.Snapshot, who: Connection) -> None:
        shown.rows, shown.cols = self.shown_view().rules.shape

    def annotate(self, shown: wire.Snapshot) -> None:
        if (sea := self.main_sea(shown)) is None:
            return
        shown.selectable, view = True, self.shown_view()
        if self._selected_by_code and self.selected and view.rules.holds(self.selected):
            sea.selected = indices([self.selected], view.rules)[0]
        if callable(picture := self.picture):  # It may never return, so it has a lane of its own.
            picture = self.background.get("overlay", picture, view, queue=picture)
        if isinstance(picture, wire.Pending):
            sea.heat = sea.labels = picture
        elif picture:
            picture.draw(sea, view)
