"""Armada's board, fleet and limits."""

from dataclasses import dataclass

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.errors import SeaBattleError, quote

POINTS = 3
ROUNDS = 30


@dataclass(frozen=True, init=False, repr=False)
class ArmadaRules(BoardRules):
    def __init__(self) -> None:
        fleet = ("Battleship", 4), ("Cruiser", 3), ("Destroyer", 2), ("Submarine", 2)
        super().__init__(rows=8, cols=8, fleet=fleet, touching=True)

    def __repr__(self) -> str:
        return "armada.RULES"


RULES = ArmadaRules()
FLEET_SQUARES = sum(RULES.lengths)


def checked_rules(rules: object) -> ArmadaRules:
    if isinstance(rules, ArmadaRules):
        return rules
    raise SeaBattleError(f"Armada is played by armada.RULES, not {quote(rules)}.")
