"""Reads ships written by their ends, such as `A1-E1 A3-D3`."""

import re
from collections.abc import Iterable
from itertools import islice

from seabattle.sea.board_rules import LONGEST_SIDE, BoardRules
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, is_whole, listed, quote
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square

LONGEST_TEXT = 2000

# Letters of any script match here, so that reading the square can name a look-alike.
_SQUARE = r"(?:[^\W\d_] *(?:[-–] *)?\d+|\d+ *(?:[-–] *)?[^\W\d_])"
_SHIP = re.compile(rf"({_SQUARE})(?: *(?:[-–—:]|\.\.|to) *({_SQUARE}))?(?![^\s,;|/])", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;|/]*")

Span = tuple[Square, ...]


def read_spans(text: str, waters: BoardRules) -> list[Span]:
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
        spans.append(_span(waters.square(match[1]), waters.square(match[2] or match[1])))
        text = text[match.end() :]
    return spans


def read_ship(ship: object, waters: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as its two ends, as all its squares, or as its only one."""
    if isinstance(ship, Ship) or not is_iterable(ship):
        return span_of(ship, waters)
    parts = list(islice(ship, LONGEST_SIDE + 1))
    if len(parts) != 2:
        return span_of(parts, waters)
    return (waters.square(parts),) if is_whole(parts[0]) else _span(*map(waters.square, parts))


def span_of(ship: object, waters: BoardRules) -> Span:
    """The squares of a `Ship`, or of a ship given as all its squares."""
    given = ship.squares if isinstance(ship, Ship) else ship
    if is_iterable(given) and (squares := tuple(sorted(map(waters.square, given)))):
        if squares == _span(squares[0], squares[-1]):
            return squares
        raise SeaBattleError(
            f"{quote(ship)} is not an unbroken line. Give every square, or text like 'A1-C1'."
        )
    raise SeaBattleError(f"{quote(ship)} is not a ship. Write it by its ends, as in 'A1-C1'.")


def name_spans(spans: Iterable[Span], waters: BoardRules) -> list[Ship]:
    """Match each span to a ship of the fleet by length, in the fleet's order where lengths tie."""
    unused = list(waters.fleet)
    ships = []
    for span in spans:
        kind = next((kind for kind in unused if kind.length == len(span)), None)
        if kind is None:
            advice = " Write each ship by its two ends, as in 'A1-E1'." if len(span) == 1 else ""
            raise SeaBattleError(
                f"{Ship('', span)} is {counted(len(span), 'square')} long, and the fleet has no "
                f"{'more ships' if len(span) in waters.lengths else 'ship'} of that length: "
                f"its lengths are {listed(waters.lengths)}.{advice}",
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
