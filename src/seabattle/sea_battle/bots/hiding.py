"""Expert's mixed strategy for laying its fleet.

A layout is as likely as the product of its ships' weights. A ship's weight depends on its length and on how
far its side and its end are from the rim. `tools/find_hiding.py` found the numbers.
"""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from seabattle.sea.board_rules import BoardRules
from seabattle.sea.placements import Floats, Integers, placements

LENGTHS, GAPS = range(2, 6), range(3)
CLASSES = len(LENGTHS), len(GAPS), len(GAPS)


def placement_classes(rules: BoardRules) -> Integers:
    """Each placement's (length, side gap, end gap), as a flat index. The last of each covers all above."""
    table = placements(rules)
    return np.ravel_multi_index(
        (table.length - LENGTHS[0], table.side_gap, table.end_gap), CLASSES, mode="clip"
    )


@cache
def _log_weights() -> Floats:
    return np.ravel(json.loads((files("seabattle.sea_battle.bots") / "hiding.json").read_bytes()))


def hiding_weights(rules: BoardRules) -> Floats:
    return np.exp(_log_weights()[placement_classes(rules)])
