"""Reads ships: by their ends, such as `A1-E1 A3-D3`, or from the squares that they cover on a grid."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from seabattle.sea.board_rules import LONGEST_SIDE, BoardRules
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, is_whole, listed, quote
from seabattle.sea.ships import Ship, ShipKind
from seabattle.sea.squares import CORNERS, SIDES, Square

LONGEST_TEXT = 2000
_MOST_STEPS = 20_000
_ADVICE = "Write each ship with a number of its own."

# Letters of any script match here, so that reading the square can name a look-alike.
_SQUARE = r"(?:[^\W\d_] *(?:[-–] *)?\d+|\d+ *(?:[-–] *)?[^\W\d_])"
_SHIP = re.compile(rf"({_SQUARE})(?: *(?:[-–—:]|\.\.|to) *({_SQUARE}))?(?![^\s,;|/])", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;|/]*")

Span = tuple[Square, ...]


def read_spans(text: str, rules: BoardRules) -> list[Span]:
    """The squares of each ship in `text`."""
    if len(text) > LONGEST_TEXT:
        raise SeaBattleError(
            f"{quote(text)} is too long for a fleet: the limit is {LONGEST_TEXT:,} characters."
        )
    spans, text = [], text.rstrip().removesuffix(".")
    while text := _SEPARATORS.sub("", text, count=1):
        match = _SHIP.match(text)
        if not match:
            raise SeaBattleError(
                f"{quote(text.split()[0])} is not a ship. Write each ship by its ends, as in 'A1-E1 A3-D3'."
            )
        spans.append(_span(rules.square(match[1]), rules.square(match[2] or match[1])))
        text = text[match.end() :]
    return spans


def read_ship(ship: object, rules: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as its two ends, as all its squares, or as its only one."""
    if isinstance(ship, Ship) or not is_iterable(ship):
        return span_of(ship, rules)
    parts = list(islice(ship, LONGEST_SIDE + 1))
    if len(parts) != 2:
        return span_of(parts, rules)
    return (rules.square(parts),) if is_whole(parts[0]) else _span(*map(rules.square, parts))


def span_of(ship: object, rules: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as all its squares."""
    given = ship.squares if isinstance(ship, Ship) else ship
    if is_iterable(given) and (squares := tuple(sorted(map(rules.square, given)))):
        if squares == _span(squares[0], squares[-1]):
            return squares
        raise SeaBattleError(
            f"{quote(ship)} is not an unbroken line. Give every square, or text like 'A1-C1'."
        )
    raise SeaBattleError(f"{quote(ship)} is not a ship. Write it by its ends, as in 'A1-C1'.")


def name_spans(spans: Iterable[Span], rules: BoardRules) -> list[Ship]:
    """Match each span to a ship of the fleet by length, in the fleet's order where lengths tie."""
    unused = list(rules.fleet)
    ships = []
    for span in spans:
        kind = next((kind for kind in unused if kind.length == len(span)), None)
        if kind is None:
            advice = " Write each ship by its two ends, as in 'A1-E1'." if len(span) == 1 else ""
            raise SeaBattleError(
                f"{Ship('', span)} is {counted(len(span), 'square')} long, and the fleet has no "
                f"{'more ships' if len(span) in rules.lengths else 'ship'} of that length: "
                f"its lengths are {listed(rules.lengths)}.{advice}",
                span,
            )
        unused.remove(kind)
        ships.append(Ship(kind.name, span))
    return ships


def _span(one_end: Square, other_end: Square) -> Span:
    start, end = sorted((one_end, other_end))
    if start.row != end.row and start.column != end.column:
        raise SeaBattleError(f"{one_end}-{other_end} is not straight. A ship's ends share a row or a column.")
    return tuple(
        Square(row, column)
        for row in range(start.row, end.row + 1)
        for column in range(start.column, end.column + 1)
    )


def ships_on(marked: Mapping[str, set[Square]], lengths: Counter[int], rules: BoardRules) -> list[Span]:
    """The one way that ships of these lengths cover the marked squares. None, or more than one, is refused.

    A ship has one symbol all along. The ships come in the order of their symbols.
    """
    symbols = sorted(marked, key=lambda symbol: (len(symbol), symbol))
    groups = [marked[symbol] for symbol in symbols]
    if not rules.touching:
        return [span for group in groups for span in ships_apart(group, rules)]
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


def ships_apart(squares: set[Square], rules: BoardRules) -> list[Span]:
    """The ships on these squares, where ships may not touch. Squares that touch must make one ship."""
    spans = []
    while squares:
        cluster = [min(squares)]
        for square in cluster:
            cluster += squares.intersection(rules.around(square, SIDES + CORNERS)).difference(cluster)
        squares, span = squares.difference(cluster), tuple(sorted(cluster))
        if span not in _starting_at(span[0], len(span)) or len(span) > max(rules.lengths):
            raise SeaBattleError(
                f"Ships touch between {span[0]} and {span[-1]}: those squares are not an unbroken line that "
                "one ship could fill. If ships may touch in your game, use rules that allow it, such as "
                "sb.HASBRO or sb.Rules(touching=True).",
                span,
            )
        spans.append(span)
    return spans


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
