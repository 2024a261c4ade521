"""The fleets and random streams of a seed. Under one seed, simulations and tournaments meet the same."""

from typing import NamedTuple

import numpy as np

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.chance import stream
from seabattle.sea.layout import Layout, layout_under

FLEET_STREAM, BOT_STREAM, GLOBALS_STREAM, SEARCH_STREAM = range(4)


class OwnFleet(NamedTuple):
    """What a bot's `hide` gave: a legal layout as text, or else the fault."""

    text: str | None
    fault: str | None = None


def numbered_fleet(rules: BoardRules, root: np.random.SeedSequence, number: int) -> Layout:
    return Layout.random(rules, stream(root, number, FLEET_STREAM))


def own_or_dealt(
    own: OwnFleet | None, rules: BoardRules, root: np.random.SeedSequence, number: int
) -> Layout:
    return Layout.parse(own.text, rules) if own and own.text else numbered_fleet(rules, root, number)


def checked_text(rules: BoardRules, answer: object) -> str:
    """Read back, since the text is all that leaves the bot's process."""
    return str(Layout.parse(str(layout_under(rules, answer)), rules))
