"""Reads the marks that `View.from_marks` is given, and refuses those that contradict each other."""

import re
from collections.abc import Mapping

from seabattle.sea.errors import SeaBattleError, is_iterable, listed, quote
from seabattle.sea.notation import name_spans, read_ship, read_spans
from seabattle.sea.ships import Ship
from seabattle.sea.squares import Square
from seabattle.sea_battle.rules import Rules


def read_squares(marks: object, rules: Rules, what: str) -> list[Square]:
    if isinstance(marks, str):
        marks = re.findall(r"[^\s,;]+", marks)
    if isinstance(marks, Mapping) or not is_iterable(marks):
        raise SeaBattleError(f"{what} must be squares such as ['B7', 'C4'], not {quote(marks)}.")
    return list(map(rules.square, marks))


def read_hits(hits: object, rules: Rules) -> dict[Square, str | None]:
    """Each hit, with the name of its ship if that was given."""
    if not isinstance(hits, Mapping):
        return dict.fromkeys(read_squares(hits, rules, "hits"))
    if not rules.names_hits:
        raise SeaBattleError(
            f"hits must be squares such as ['B7', 'C4'], not the mapping {quote(hits)}. "
            "A shot names its ship only when it sinks it: give such ships in sunk, or use "
            "sb.Rules(announce='hits')."
        )
    return {rules.square(at): None if name is None else ship_name(name, rules) for at, name in hits.items()}


def ship_name(given: object, rules: Rules) -> str:
    names = [kind.name for kind in rules.fleet]
    for name in sorted(names, key=lambda name: name != given):
        if isinstance(given, str) and name.casefold() == given.strip().casefold():
            return name
    raise SeaBattleError(f"{quote(given)} is not a ship of this fleet. Choose {listed(names, 'or')}.")


def read_wrecks(sunk: object, rules: Rules, hits: Mapping[Square, str | None]) -> list[Ship]:
    if isinstance(sunk, Mapping) or not is_iterable(sunk):
        raise SeaBattleError(f"sunk must be ships such as ['A1-B1'], not {quote(sunk)}.")
    spans, names = [], {}
    for given in [sunk] if isinstance(sunk, str) else sunk:
        spans += read_spans(given, rules) if isinstance(given, str) else [read_ship(given, rules)]
        if isinstance(given, Ship) and given.kind in rules.fleet:
            names[given.squares] = given.name
    if spans and rules.hides_sinkings:
        raise SeaBattleError("With silent sinkings no ship is known to be sunk. Mark its squares as hits.")
    wrecks = name_spans(spans, rules)
    if len(set(names.values())) == len(spans):
        wrecks = [Ship(names[span], span) for span in spans]
    for index, ship in enumerate(wrecks):
        rules.check_placement(ship, wrecks[:index])
    return _named_by_hits(wrecks, rules, hits) if any(hits.values()) else wrecks


def _named_by_hits(wrecks: list[Ship], rules: Rules, hits: Mapping[Square, str | None]) -> list[Ship]:
    """A wreck is the ship that its hits name, and never one that was hit somewhere else."""
    named: list[Ship] = []
    for wreck in wrecks:
        told = {hits.get(square) for square in wreck.squares} - {None}
        taken = {name for at, name in hits.items() if at not in wreck.squares} | {ship.name for ship in named}
        free = [
            name
            for name, length in rules.fleet
            if length == wreck.length and name not in taken and told <= {name}
        ]
        if not free:
            raise SeaBattleError(
                f"The wreck at {wreck} does not agree with the ships that the hits name.", wreck.squares
            )
        named.append(Ship(wreck.name if wreck.name in free else free[0], wreck.squares))
    return named
