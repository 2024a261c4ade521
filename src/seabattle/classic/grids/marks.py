"""Turns the symbols of a grid into misses, hits and wrecks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from seabattle.classic.grids.cells import board_cells
from seabattle.classic.rules import Rules
from seabattle.sea.errors import SeaBattleError, instance_of, listed, one_of, quote
from seabattle.sea.notation import Span, span_of
from seabattle.sea.ships import Ship, ShipKind
from seabattle.sea.squares import Square, all_squares

LONGEST_GRID = 100_000
_MEANINGS = {"": "unknown", ".": "unknown", "o": "miss", "x": "hit", "#": "sunk"}
_MOST_STEPS = 20_000


def read_marks(
    text: str, rules: Rules, legend: object
) -> tuple[list[Square], list[Square], list[Ship | Span]]:
    if len(instance_of(text, str, "A grid", "str(view)")) > LONGEST_GRID:
        raise SeaBattleError(f"That grid is too long: the limit is {LONGEST_GRID:,} characters.")
    numbers = {str(number): str(number) for number in range(1, max(len(rules.fleet), 9) + 1)}
    meanings = numbers | _MEANINGS | _read_legend(legend)
    cells = board_cells(text, *rules.shape, is_symbol=meanings.__contains__)
    found: dict[str, list[Square]] = {"unknown": [], "miss": [], "hit": [], "sunk": []}
    for square in all_squares(*rules.shape):
        if (symbol := cells[square.row][square.column]) not in meanings:
            raise SeaBattleError(
                f"Row {square.row + 1}, column {str(square)[0]} ({square}) has the unknown symbol "
                f"{quote(symbol)}. "
                f"Use . o x or #, or give it a meaning, as in legend={{{quote(symbol)}: 'miss'}}.",
                [square],
            )
        found.setdefault(meanings[symbol], []).append(square)
    numbered = [_numbered(found[number], int(number), rules) for number in numbers if number in found]
    left = Counter(rules.lengths) - Counter(len(found.get(number, ())) for number in numbers)
    return found["miss"], found["hit"], [*numbered, *_wrecks(set(found["sunk"]), left, rules)]


def _read_legend(legend: object) -> dict[str, str]:
    if not isinstance(legend, Mapping | None):
        raise SeaBattleError(f"legend must be like {{'~': 'miss', '*': 'hit'}}, not {quote(legend)}.")
    meanings = {}
    for symbol, meaning in (legend or {}).items():
        named = _MEANINGS.get(meaning.lower(), meaning) if isinstance(meaning, str) else meaning
        kinds = dict.fromkeys(_MEANINGS.values())
        meanings[str(symbol).strip().lower()] = one_of(
            named, f"In a legend, the meaning of {quote(symbol)}", kinds
        )
    return meanings


def _numbered(squares: list[Square], number: int, rules: Rules) -> Ship | Span:
    """A number names that ship of the fleet, if the length is right."""
    span = span_of(squares, rules)
    kinds = [kind for kind in rules.fleet[number - 1 : number] if kind.length == len(span)]
    return Ship(kinds[0].name, span) if kinds else span


def _wrecks(squares: set[Square], lengths: Counter[int], rules: Rules) -> list[Span]:
    if not rules.touching:
        return [span_of(cluster, rules) for cluster in _clusters(squares, rules)]
    ways = list(islice(_tilings(squares, lengths, iter(range(_MOST_STEPS))), 2))
    if len(ways) == 1:
        return ways[0]
    if not ways:
        raise SeaBattleError(
            f"The # squares from {min(squares)} to {max(squares)} do not make up ships of this fleet. "
            "Write each sunk ship with a digit of its own.",
            squares,
        )
    readings = [[span for span in one if span not in other] for one, other in (ways, ways[::-1])]
    first, second = (listed(Ship("", span) for span in reading) for reading in readings)
    raise SeaBattleError(
        f"The # squares are ambiguous: they could be {first}, or {second}. "
        f"Write each sunk ship with a digit of its own.",
        [square for span in readings[0] for square in span],
    )


def _clusters(squares: set[Square], rules: Rules) -> Iterator[list[Square]]:
    while squares:
        cluster = [min(squares)]
        for square in cluster:
            cluster += [near for near in rules.around(square) if near in squares and near not in cluster]
        squares = squares.difference(cluster)
        yield sorted(cluster)


def _tilings(squares: set[Square], lengths: Counter[int], steps: Iterator[int]) -> Iterator[list[Span]]:
    if next(steps, None) is None:
        raise SeaBattleError("The # squares are too tangled. Write each sunk ship with a digit of its own.")
    if not squares:
        yield []
        return
    for length in +lengths:
        for span in dict.fromkeys(
            Ship.lying(ShipKind("", length), min(squares), way).squares for way in (True, False)
        ):
            if squares.issuperset(span):
                for rest in _tilings(squares.difference(span), lengths - Counter([length]), steps):
                    yield [span, *rest]
