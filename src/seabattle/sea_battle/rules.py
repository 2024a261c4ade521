"""The rules of a game of Sea Battle, and the presets."""

from dataclasses import dataclass, fields
from string import ascii_lowercase
from typing import Any

from seabattle.sea.board import BoardRules, FleetLike
from seabattle.sea.errors import SeaBattleError, flag, instance_of, one_of
from seabattle.sea.layout import Layout, layout_under

ANNOUNCEMENTS = ("sinkings", "hits", "nothing")


@dataclass(frozen=True, init=False, repr=False)
class Rules(BoardRules):
    """The board and fleet of a game of Sea Battle. `sb.SEA_BATTLE`, `sb.HASBRO` and `sb.RUSSIAN` are presets.

    `rows` and `cols` are 2 to 26. `fleet` is 1 to 20 ships, as lengths or (name, length) pairs. `touching`
    lets ships lie side by side, and `fire_again` gives another shot after a hit. With `salvo` a turn is
    one shot for each of the shooter's ships afloat, all chosen before any lands. `announce` says when a shot
    names its ship: at `"sinkings"`, at all `"hits"`, or `"nothing"`, which does not even tell of a sinking.
    Other values are refused.

    >>> rules = sb.Rules(rows=6, cols=6, fleet=[3, ("Tug", 2)])
    >>> [name for name, length in rules.fleet]
    ['Cruiser', 'Tug']
    """

    fire_again: bool
    salvo: bool = False
    announce: str = "sinkings"

    def __init__(
        self,
        *,
        rows: int = 10,
        cols: int = 10,
        fleet: FleetLike = (5, 4, 3, 3, 2),
        touching: bool = False,
        fire_again: bool = True,
        salvo: bool = False,
        announce: str = "sinkings",
    ) -> None:
        super().__init__(rows=rows, cols=cols, fleet=fleet, touching=touching)
        vars(self).update(
            fire_again=flag(fire_again, "fire_again"),
            salvo=flag(salvo, "salvo"),
            announce=one_of(announce, "announce", ANNOUNCEMENTS),
        )
        if self.salvo and self.hides_sinkings:
            raise SeaBattleError(
                "Salvo cannot be played with silent sinkings: the number of shots would tell of each sinking."
            )

    @property
    def names_hits(self) -> bool:
        """Whether every hit tells the name of its ship.

        >>> sb.Rules(announce="hits").names_hits
        True
        """
        return self.announce == "hits"

    @property
    def hides_sinkings(self) -> bool:
        """Whether a shot that sinks a ship is told only as a hit.

        >>> sb.Rules(announce="nothing").hides_sinkings
        True
        """
        return self.announce == "nothing"

    def __repr__(self) -> str:
        return (
            f"Rules({', '.join(f'{name}={value!r}' for name, value in constructor_arguments(self).items())})"
        )


def constructor_arguments(rules: Rules) -> dict[str, Any]:
    """The arguments that make these rules. A variant that is off is left out."""
    return {
        each.name: value for each in fields(rules) if (value := getattr(rules, each.name)) != each.default
    }


def ship_tags(rules: Rules) -> dict[str, str]:
    """Label each ship's named hits with its initial or, if two ships share one, as in 4, 3a, 3b."""
    tags = {name: name[0].upper() for name, _ in rules.fleet}
    if len(set(tags.values())) < len(tags):
        for index, (name, length) in enumerate(rules.fleet):
            letter = ascii_lowercase[rules.lengths[:index].count(length)]
            tags[name] = f"{length}{letter if rules.lengths.count(length) > 1 else ''}"
    return tags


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
