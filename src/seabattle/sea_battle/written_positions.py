"""Positions as people write them: as lists of marks, as a grid, or as one line that is shared with its rules.

Such a line is like `seabattle:4x4;2,1;apart;again;1o2/4/3x/4;2=A4;`. Variants follow `again` or `once`, as in
`again,salvo,named`. Among the marks, `a` is an aim. Among the wrecks, `1@D3` says that the hit on D3 named
the first ship.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from urllib.parse import quote as escaped
from urllib.parse import unquote

from seabattle.sea.board import Ship, Square, all_squares, read_fleet, square_list
from seabattle.sea.errors import SeaBattleError, counted, is_iterable, listed, quote
from seabattle.sea.files import PathLike, read_text
from seabattle.sea.grids import LONGEST_GRID, checked_text, read_grid, read_legend
from seabattle.sea.notation import (
    MOST_NAMED,
    Span,
    is_line,
    name_spans,
    read_ship,
    read_spans,
    ships_apart,
    ships_in_parts,
)
from seabattle.sea_battle.rules import HASBRO, RUSSIAN, SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import Shot, ShotResult, View

MEANINGS = ("unknown", "miss", "hit", "sunk")
_SYMBOLS = {"": "unknown", ".": "unknown", "o": "miss", "x": "hit", "#": "sunk"}
# The Cyrillic o and x, and the multiplication sign, cannot be told from ours by eye.
_LOOK_ALIKES = {"\u043e": "miss", "\u0445": "hit", "×": "hit"}
_GRID_CODES = {"0": "unknown", "1": "miss", "2": "hit"}

_START = re.compile(r"seabattle:(?=[0-9]+x)", re.IGNORECASE)
_LINE = re.compile(
    r"(?P<rows>[0-9]{1,2})x(?P<cols>[0-9]{1,2});(?P<fleet>[^;]+);(?P<touching>apart|touching);"
    r"(?P<again>again|once)(?P<salvo>,salvo)?(?P<announce>,named|,silent|);(?P<marks>[0-9oxa/]+);"
    r"(?P<ships>[^;]*);",
    re.IGNORECASE,
)
_FLEETS = {"hasbro": HASBRO.fleet, "russian": RUSSIAN.fleet}
_ANNOUNCEMENTS = {"sinkings": "", "hits": ",named", "nothing": ",silent"}


def marked_view(
    rules: Rules, misses: object, hits: object, sunk: object, aimed: Iterable[Square] = ()
) -> View:
    """The marks are as `View.from_marks` takes them. Marks that conflict are refused."""
    struck = _read_hits(hits, checked_rules(rules))
    missed, wrecks = set(square_list(misses, rules, "misses")), _read_wrecks(sunk, rules, struck)
    wrecked = {square for ship in wrecks for square in ship.squares}
    if both := sorted(missed & {*struck, *wrecked}):
        raise SeaBattleError(f"{both[0]} is marked both as a miss and as a ship. Keep one of them.", both)
    history = [Shot(square, ShotResult.MISS) for square in sorted(missed)]
    for ship in wrecks:
        name = ship.name if rules.names_hits else None
        history += [Shot(square, ShotResult.HIT, struck=name) for square in ship.squares[:-1]]
        history.append(Shot(ship.squares[-1], ShotResult.SUNK, ship))
    history += [Shot(at, ShotResult.HIT, struck=struck[at]) for at in sorted(struck.keys() - wrecked)]
    return reduce(View.aiming_at, aimed, View(rules, tuple(history)))


def _read_hits(hits: object, rules: Rules) -> dict[Square, str | None]:
    """Each hit, with the name of its ship if that was given."""
    if not isinstance(hits, Mapping):
        return dict.fromkeys(square_list(hits, rules, "hits"))
    if not rules.names_hits:
        raise SeaBattleError(
            f"hits must be squares such as ['B7', 'C4'], not the mapping {quote(hits)}. A shot names its "
            "ship only when it sinks it: give such ships in sunk, or use sb.Rules(announce='hits')."
        )
    return {rules.square(at): None if name is None else ship_name(name, rules) for at, name in hits.items()}


def ship_name(given: object, rules: Rules) -> str:
    names = [kind.name for kind in rules.fleet]
    for name in sorted(names, key=lambda name: name != given):
        if isinstance(given, str) and name.casefold() == given.strip().casefold():
            return name
    raise SeaBattleError(f"{quote(given)} is not a ship of this fleet. Choose {listed(names, 'or')}.")


def _read_wrecks(sunk: object, rules: Rules, hits: Mapping[Square, str | None]) -> list[Ship]:
    if isinstance(sunk, Mapping) or not is_iterable(sunk):
        raise SeaBattleError(f"sunk must be ships such as ['A1-B1'], not {quote(sunk)}.")
    spans, names = [], {}
    for given in [sunk] if isinstance(sunk, str) else sunk:
        spans += read_spans(given, rules) if isinstance(given, str) else [read_ship(given, rules)]
        if isinstance(given, Ship) and given.kind in rules.fleet:
            names[given.squares] = given.name
    if spans and rules.hides_sinkings:
        raise SeaBattleError("With silent sinkings no ship is known to be sunk. Mark its squares as hits.")
    all_named = len(set(names.values())) == len(spans)
    ships = [Ship(names[span], span) for span in spans] if all_named else name_spans(spans, rules)
    wrecks: list[Ship] = []
    for wreck in ships:
        rules.check_placement(wreck, wrecks)
        # A wreck is the ship that its hits name, and never one that was hit somewhere else.
        told = {hits.get(square) for square in wreck.squares} - {None}
        hit_elsewhere = {name for at, name in hits.items() if at not in wreck.squares}
        taken = hit_elsewhere | {ship.name for ship in wrecks}
        alike = [name for name, length in rules.fleet if length == wreck.length]
        free = [name for name in [wreck.name, *alike] if name not in taken and told <= {name}]
        if not free:
            raise SeaBattleError(
                f"The wreck at {wreck} does not agree with the ships that the hits name.", wreck.squares
            )
        wrecks.append(Ship(free[0], wreck.squares))
    return wrecks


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
    return parse_view(read_text(path, LONGEST_GRID, errors="replace"), rules, legend)


def parse_view(text: str, rules: Rules | None, legend: object) -> View:
    board = SEA_BATTLE if rules is None else checked_rules(rules)
    if shared := read_line(text):
        if rules is not None and shared.rules.layout_key != board.layout_key:
            raise SeaBattleError(
                f"That position is for {in_words(shared.rules)}, and these rules are {in_words(board)}. "
                "Leave out rules."
            )
        return shared
    reading = GridReading(text, board, legend)
    view = reading.view()
    if reading.doubtful_dots:
        raise SeaBattleError(
            "This grid has both dots and empty cells, so a dot may be a miss or an unknown square. "
            "Say which with legend={'.': 'miss'} or legend={'.': 'unknown'}."
        )
    return view


class GridReading:
    """A grid as far as it can be read without asking its writer. A text with no such grid is refused."""

    def __init__(self, text: str, rules: Rules, legend: object) -> None:
        given = read_legend(legend, MEANINGS, _SYMBOLS)
        numbers = {str(number): "numbered" for number in range(1, max(len(rules.fleet), 9) + 1)}
        named, aim = _SYMBOLS | _LOOK_ALIKES | given, "?"
        if given.items() >= _GRID_CODES.items():  # As in View.grid.
            named, aim = {"3": "sunk"} | named, "4"
        aims = {aim: "aimed"} if rules.salvo else {}
        grid = read_grid(text, *rules.shape, numbers | aims | named)
        self._rules, self._symbols, self.notes = rules, grid.symbols_by_square(), grid.notes()
        used = Counter(self._symbols.values())
        # No wreck is numbered 0, so beside a 0 the other digits are likely to be codes too.
        self._meanings = named if "0" in used and "0" not in given else numbers | named
        # A salvo has a shot for each ship, so any more question marks mean something else.
        if used[aim] <= len(rules.fleet) and aim not in given:
            self._meanings |= aims
        self.strange = {symbol: self._marked(symbol) for symbol in used if symbol not in self._meanings}
        """By symbol, the squares that have no meaning yet."""
        self.doubtful_dots = used.keys() >= {".", ""} and not given.keys() & {".", ""}
        """Whether it has empty cells as well as dots, which may then be misses."""

    def _marked(self, symbol: str) -> Span:
        return tuple(square for square, found in self._symbols.items() if found == symbol)

    def _meaning(self, meaning: str) -> dict[Square, str]:
        return {at: symbol for at, symbol in self._symbols.items() if self._meanings[symbol] == meaning}

    def view(self) -> View:
        """Refuses a symbol with no meaning, and wrecks that are not ships of the fleet."""
        if self.strange:
            symbol, *others = list(self.strange)[:MOST_NAMED]
            square = self.strange[symbol][0]
            also = f" The grid also has {listed(map(quote, others))}." if others else ""
            raise SeaBattleError(
                f"Row {square.row + 1}, column {str(square)[0]} ({square}) has the unknown symbol "
                f"{quote(symbol)}.{also} Use . o x or #, or pass a legend that gives each symbol its "
                f"meaning: {listed(map(repr, MEANINGS), 'or')}.",
                [square],
            )
        rules, numbered, sunk = self._rules, self._meaning("numbered"), self._meaning("sunk")
        ships = [self._numbered(number) for number in sorted(set(map(int, numbered.values())))]
        if not rules.touching:  # Numbered wrecks that touch get the same advice as any others.
            ships_apart({*numbered, *sunk}, rules)
        wrecks = ships_in_parts(sunk, Counter(rules.lengths) - Counter(ship.length for ship in ships), rules)
        misses, hits, aimed = (list(self._meaning(meaning)) for meaning in ("miss", "hit", "aimed"))
        return marked_view(rules, misses, hits, [*ships, *wrecks], aimed)

    def _numbered(self, number: int) -> Ship:
        """A number names that ship of the fleet, which counts only if the length is right."""
        squares, fleet = self._marked(str(number)), self._rules.fleet
        if not is_line(squares):
            raise SeaBattleError(
                f"A number marks one sunk ship, but the squares marked {number}, from {squares[0]} to "
                f"{squares[-1]}, are not an unbroken line.",
                squares,
            )
        return Ship(fleet[number - 1].name if number <= len(fleet) else "", squares)


def in_words(rules: Rules) -> str:
    spacing = "may touch" if rules.touching else "may not touch"
    variants = {"Salvo": rules.salvo, "named hits": rules.names_hits, "silent sinkings": rules.hides_sinkings}
    in_play = [name for name, is_on in variants.items() if is_on]
    played = f", under {listed(in_play)}" if in_play else ""
    return f"{rules.rows}×{rules.cols}, with ships of {listed(rules.lengths)} that {spacing}{played}"


def write_line(view: View) -> str:
    rules, rows = view.rules, ["".join(".ox.a"[mark] for mark in row) for row in view.grid.tolist()]
    numbers = {kind.name: number for number, kind in enumerate(rules.fleet, start=1)}
    ships = [f"{numbers[ship.name]}={ship}" for ship in view.sunk]
    ships += [f"{numbers[name]}@{square}" for square, name in sorted(view.struck.items())]
    fields = [
        f"{rules.rows}x{rules.cols}",
        _write_fleet(rules),
        "touching" if rules.touching else "apart",
        ("again" if rules.fire_again else "once") + ",salvo" * rules.salvo + _ANNOUNCEMENTS[rules.announce],
        re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows)),
        ",".join(ships),
    ]
    return f"seabattle:{';'.join(fields)};"


def read_line(text: str) -> View | None:
    """None if the text holds no such line. One that is cut short or altered is refused."""
    _, *lines = _START.split(checked_text(text))
    if not lines:
        return None
    if len(lines) > 1:
        raise SeaBattleError(f"The text holds {len(lines)} shared positions. Give one at a time.")
    # Mail and chat programs wrap long lines.
    if not (match := _LINE.match("".join(lines[0].split()))):
        raise _damaged("it is cut short or altered")
    rules = Rules(
        rows=int(match["rows"]),
        cols=int(match["cols"]),
        fleet=_FLEETS.get(match["fleet"].lower()) or [_read_kind(each) for each in match["fleet"].split(",")],
        touching=match["touching"].lower() == "touching",
        fire_again=match["again"].lower() == "again",
        salvo=bool(match["salvo"]),
        announce={word: name for name, word in _ANNOUNCEMENTS.items()}[match["announce"].lower()],
    )
    rows = re.sub("[0-9]{1,2}", lambda run: "." * int(run[0]), match["marks"].lower()).split("/")
    if [len(row) for row in rows] != [rules.cols] * rules.rows:
        raise _damaged(f"its marks are not {counted(rules.rows, 'row')} of {rules.cols}")
    squares = all_squares(*rules.shape)
    misses, hits, aimed = ([at for at in squares if rows[at.row][at.column] == symbol] for symbol in "oxa")
    if aimed and not rules.salvo:
        raise _damaged("it has aims, but its rules have no salvo")
    wrecks, named = [], {}
    kinds = {str(number): kind for number, kind in enumerate(rules.fleet, start=1)}
    for entry in filter(None, match["ships"].split(",")):
        number, _, place = entry.partition("@" if "@" in entry else "=")
        kind, spans = kinds.get(number), read_spans(place, rules)
        if kind and "@" in entry and rules.names_hits and rules.square(place) in hits:
            named[rules.square(place)] = kind.name
        elif kind and "=" in entry and [len(span) for span in spans] == [kind.length]:
            wrecks.append(Ship(kind.name, spans[0]))
        else:
            raise _damaged(f"{quote(entry)} is not a wreck of its fleet, or a named hit")
    return marked_view(rules, misses, dict.fromkeys(hits) | named if named else hits, wrecks, aimed)


def _write_fleet(rules: Rules) -> str:
    if rules.fleet == read_fleet(rules.lengths, max(rules.shape)):
        return ",".join(map(str, rules.lengths))
    named = ",".join(f"{escaped(name, safe='')}={length}" for name, length in rules.fleet)
    return next((name for name, fleet in _FLEETS.items() if fleet == rules.fleet), named)


def _read_kind(entry: str) -> int | tuple[str, int]:
    if not (match := re.fullmatch("(?:(.+)=)?([0-9]{1,2})", entry)):
        raise _damaged(f"{quote(entry)} is not a ship's length")
    return (unquote(match[1]), int(match[2])) if match[1] else int(match[2])


def _damaged(cause: str) -> SeaBattleError:
    return SeaBattleError(f"That shared position is damaged: {cause}. Copy the whole line again.")
