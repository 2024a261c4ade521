"""Tells which ships lie on a set of marked squares."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.notation import Span, span_of
from seabattle.sea.ships import Ship, ShipKind
from seabattle.sea.squares import Square

_MOST_STEPS = 20_000
_ADVICE = "Write each ship with a number of its own."


def ships_on(marked: Mapping[str, set[Square]], lengths: Counter[int], waters: BoardRules) -> list[Span]:
    """The one way that ships of these lengths cover the marked squares. None, or more than one, is refused.

    A ship has one symbol all along. The ships come in the order of their symbols.
    """
    symbols = sorted(marked, key=lambda symbol: (len(symbol), symbol))
    groups = [marked[symbol] for symbol in symbols]
    if not waters.touching:
        return [span_of(cluster, waters) for group in groups for cluster in _clusters(group, waters)]
    if len(groups) > 1 and (spans := _one_ship_each(groups, lengths)):
        return spans
    steps, squares, symbol = iter(range(_MOST_STEPS)), set[Square]().union(*groups), listed(symbols or "#")
    ways = list(islice(_tilings(groups, lengths, steps), 2))
    if len(ways) < 2 and next(steps, None) is None:
        raise SeaBattleError(f"The {symbol} squares are too tangled. {_ADVICE}")
    if len(ways) == 1:
        return ways[0]
    if not ways:
        raise SeaBattleError(
            f"The {symbol} squares from {min(squares)} to {max(squares)} do not make up ships of this fleet. "
            f"{_ADVICE}",
            squares,
        )
    readings = [[span for span in one if span not in other] for one, other in (ways, ways[::-1])]
    first, second = (listed(Ship("", span) for span in reading) for reading in readings)
    raise SeaBattleError(
        f"The {symbol} squares are ambiguous: they could be {first}, or {second}. {_ADVICE}",
        [square for span in readings[0] for square in span],
    )


def _one_ship_each(groups: Iterable[set[Square]], lengths: Counter[int]) -> list[Span]:
    """Empty unless each group is a whole ship, of one of these lengths."""
    spans = [tuple(sorted(group)) for group in groups]
    straight = all(span in _starting_at(span[0], len(span)) for span in spans)
    return spans if straight and Counter(map(len, spans)) <= lengths else []


def _clusters(squares: set[Square], waters: BoardRules) -> Iterator[list[Square]]:
    while squares:
        cluster = [min(squares)]
        for square in cluster:
            cluster += [near for near in waters.around(square) if near in squares and near not in cluster]
        squares = squares.difference(cluster)
        yield sorted(cluster)


def _tilings(groups: list[set[Square]], lengths: Counter[int], steps: Iterator[int]) -> Iterator[list[Span]]:
    """It stops early when the steps run out."""
    if next(steps, None) is None:
        return
    if not any(groups):
        yield []
        return
    squares, *others = filter(None, groups)
    for length in +lengths:
        for span in _starting_at(min(squares), length):
            if squares.issuperset(span):
                for rest in _tilings([squares.difference(span), *others], lengths - Counter([length]), steps):
                    yield [span, *rest]


def _starting_at(square: Square, length: int) -> list[Span]:
    return list(dict.fromkeys(Ship.lying(ShipKind("", length), square, way).squares for way in (True, False)))
