"""The rules of a game of Sea Battle, and the presets."""

from dataclasses import dataclass

from seabattle.sea.errors import flag, instance_of
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.ships import FleetLike
from seabattle.sea.waters import Waters


@dataclass(frozen=True, init=False)
class Rules(Waters):
    """The board and fleet of a game of Sea Battle. `sb.SEA_BATTLE`, `sb.HASBRO` and `sb.RUSSIAN` are presets.

    `rows` and `cols` are 2 to 26. `fleet` is 1 to 20 ships, as lengths or (name, length) pairs. `touching`
    lets ships lie side by side, and `fire_again` gives another shot after a hit. Other values are refused.

    >>> rules = sb.Rules(rows=6, cols=6, fleet=[3, ("Tug", 2)])
    >>> [name for name, length in rules.fleet]
    ['Cruiser', 'Tug']
    """

    fire_again: bool

    def __init__(
        self,
        *,
        rows: int = 10,
        cols: int = 10,
        fleet: FleetLike = (5, 4, 3, 3, 2),
        touching: bool = False,
        fire_again: bool = True,
    ) -> None:
        super().__init__(rows=rows, cols=cols, fleet=fleet, touching=touching)
        vars(self).update(fire_again=flag(fire_again, "fire_again"))


def checked_rules(rules: object) -> Rules:
    return instance_of(rules, Rules, "rules", "sb.Rules() or sb.RUSSIAN")


def given_layout(fleet: object, rules: Rules | None) -> Layout:
    """A layout under `rules`. Without them a `Layout` keeps its own, and text takes the standard."""
    if rules is None and isinstance(fleet, Layout):
        return fleet
    return layout_under(SEA_BATTLE if rules is None else checked_rules(rules), fleet)


SEA_BATTLE = Rules()
HASBRO = Rules(
    fleet=[("Carrier", 5), ("Battleship", 4), ("Cruiser", 3), ("Submarine", 3), ("Destroyer", 2)],
    touching=True,
    fire_again=False,
)
RUSSIAN = Rules(fleet=[("Battleship", 4), *[("Cruiser", 3)] * 2, *[("Destroyer", 2)] * 3, *[("Boat", 1)] * 4])
