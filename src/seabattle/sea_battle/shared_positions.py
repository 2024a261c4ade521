"""A position with its rules, as one line: `seabattle:4x4;2,1;apart;again;1o2/4/3x/4;2=A4;`.

Variants follow `again` or `once`, as in `again,salvo,named`. Among the marks, `a` is an aim. Among the
wrecks, `1@D3` says that the hit on D3 named the first ship.
"""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote as escaped
from urllib.parse import unquote

from seabattle.sea.board import FleetLike, Ship, Square, read_fleet
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.grids import checked_text
from seabattle.sea.notation import Span, read_spans
from seabattle.sea_battle.reading_marks import Marks
from seabattle.sea_battle.rules import HASBRO, RUSSIAN, Rules

_START = re.compile(r"seabattle:(?=[0-9]+x)", re.IGNORECASE)
_LINE = re.compile(
    r"(?P<rows>[0-9]{1,2})x(?P<cols>[0-9]{1,2});(?P<fleet>[^;]+);(?P<touching>apart|touching);"
    r"(?P<again>again|once)(?P<salvo>,salvo)?(?P<announce>,named|,silent)?;(?P<marks>[0-9oxa/]+);"
    r"(?P<wrecks>[^;]*);",
    re.IGNORECASE,
)
_FLEETS = {"hasbro": HASBRO.fleet, "russian": RUSSIAN.fleet}
_ANNOUNCEMENTS = {"sinkings": "", "hits": ",named", "nothing": ",silent"}


def write_line(rules: Rules, symbols: str, sunk: Iterable[Ship], struck: Mapping[Square, str]) -> str:
    """`symbols` has an `o`, an `x`, a `?` for an aim, or anything else for each square, in reading order."""
    rows = [symbols[at : at + rules.cols].replace("?", "a") for at in range(0, len(symbols), rules.cols)]
    numbers = {kind.name: number for number, kind in enumerate(rules.fleet, start=1)}
    ships = [f"{numbers[ship.name]}={ship}" for ship in sunk]
    ships += [f"{numbers[name]}@{square}" for square, name in sorted(struck.items())]
    fields = [
        f"{rules.rows}x{rules.cols}",
        _write_fleet(rules),
        "touching" if rules.touching else "apart",
        ("again" if rules.fire_again else "once") + ",salvo" * rules.salvo + _ANNOUNCEMENTS[rules.announce],
        "/".join(re.sub("[^oxa]+", lambda run: str(len(run[0])), row) for row in rows),
        ",".join(ships),
    ]
    return f"seabattle:{';'.join(fields)};"


def read_line(text: str) -> Marks | None:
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
        fleet=_read_fleet(match["fleet"]),
        touching=match["touching"].lower() == "touching",
        fire_again=match["again"].lower() == "again",
        salvo=bool(match["salvo"]),
        announce={word: name for name, word in _ANNOUNCEMENTS.items()}[(match["announce"] or "").lower()],
    )
    rows = [
        re.sub("[0-9]{1,2}", lambda run: "." * int(run[0]), row) for row in match["marks"].lower().split("/")
    ]
    if [len(row) for row in rows] != [rules.cols] * rules.rows:
        raise _damaged(f"its marks are not {counted(rules.rows, 'row')} of {rules.cols}")
    misses, hits, aimed = (
        [Square(row, at) for row, line in enumerate(rows) for at, found in enumerate(line) if found == symbol]
        for symbol in "oxa"
    )
    if aimed and not rules.salvo:
        raise _damaged("it has aims, but its rules have no salvo")
    ships = [each for each in match["wrecks"].split(",") if each]
    wrecks = [_read_wreck(each, rules) for each in ships if "@" not in each]
    named = dict(_read_named_hit(each, rules, hits) for each in ships if "@" in each)
    return Marks(rules, misses, dict.fromkeys(hits) | named if named else hits, wrecks, aimed)


def in_words(rules: Rules) -> str:
    spacing = "may touch" if rules.touching else "may not touch"
    variants = ["Salvo"] * rules.salvo + {"hits": ["named hits"], "nothing": ["silent sinkings"]}.get(
        rules.announce, []
    )
    played = f", under {listed(variants)}" if variants else ""
    return f"{rules.rows}×{rules.cols}, with ships of {listed(rules.lengths)} that {spacing}{played}"


def _write_fleet(rules: Rules) -> str:
    if rules.fleet == read_fleet(rules.lengths, max(rules.shape)):
        return ",".join(map(str, rules.lengths))
    named = ",".join(f"{escaped(name, safe='')}={length}" for name, length in rules.fleet)
    return next((name for name, fleet in _FLEETS.items() if fleet == rules.fleet), named)


def _read_fleet(text: str) -> FleetLike:
    if text.lower() in _FLEETS:
        return _FLEETS[text.lower()]
    fleet: list[int | tuple[str, int]] = []
    for entry in text.split(","):
        if not (match := re.fullmatch("(?:(.+)=)?([0-9]{1,2})", entry)):
            raise _damaged(f"{quote(entry)} is not a ship's length")
        fleet.append((unquote(match[1]), int(match[2])) if match[1] else int(match[2]))
    return fleet


def _read_wreck(text: str, rules: Rules) -> Ship | Span:
    if match := re.fullmatch("([1-9][0-9]?)=(.+)", text):
        spans, number = read_spans(match[2], rules), int(match[1])
        if len(spans) == 1 and rules.lengths[number - 1 : number] == (len(spans[0]),):
            return Ship(rules.fleet[number - 1].name, spans[0])
    raise _damaged(f"{quote(text)} is not a wreck of its fleet")


def _read_named_hit(text: str, rules: Rules, hits: list[Square]) -> tuple[Square, str]:
    match = re.fullmatch("([1-9][0-9]?)@(.+)", text)
    ships = len(rules.fleet) if rules.names_hits else 0
    if match and int(match[1]) <= ships and (square := rules.square(match[2])) in hits:
        return square, rules.fleet[int(match[1]) - 1].name
    raise _damaged(f"{quote(text)} is not a named hit on its fleet")


def _damaged(cause: str) -> SeaBattleError:
    return SeaBattleError(f"That shared position is damaged: {cause}. Copy the whole line again.")
