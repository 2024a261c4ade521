"""The fleet of the day. Every release must deal the same one, so this file shares no dealing code."""

from datetime import date
from hashlib import sha256
from itertools import count

from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle.rules import Rules

_SIDE, _LENGTHS = 10, (5, 4, 3, 3, 2)
DAILY_RULES = Rules(rows=_SIDE, cols=_SIDE, fleet=_LENGTHS, touching=False)


def daily_fleet(day: date) -> Layout:
    """Each legal layout is as likely as the next: whole fleets are thrown down until no two ships touch."""
    throws = (_thrown(f"seabattle hunt {day.isoformat()} {attempt}") for attempt in count())
    ships = next(filter(_apart, throws))
    return Layout.parse(" ".join(f"{ship[0]}-{ship[-1]}" for ship in ships), DAILY_RULES)


def _thrown(words: str) -> list[list[Square]]:
    """The digits of the words' hash say where each ship lies."""
    number, ships = int.from_bytes(sha256(words.encode()).digest(), "big"), []
    for length in _LENGTHS:
        number, across = divmod(number, 2)
        number, line = divmod(number, _SIDE)
        number, start = divmod(number, _SIDE - length + 1)
        ships.append(
            [Square(line, at) if across else Square(at, line) for at in range(start, start + length)]
        )
    return ships


def _apart(ships: list[list[Square]]) -> bool:
    return all(
        abs(one.row - other.row) > 1 or abs(one.column - other.column) > 1
        for number, ship in enumerate(ships)
        for earlier in ships[:number]
        for one in ship
        for other in earlier
    )
