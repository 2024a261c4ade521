"""Armada's orders as numbers. An action has a slot for each command point, and each slot names an order."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np
from numpy.typing import NDArray

from seabattle.armada.rules import DIRECTIONS, POINTS, RULES, Fire, Move, Order, Sonar
from seabattle.armada.view import View
from seabattle.sea.errors import SeaBattleError, as_array, quote
from seabattle.sea.squares import all_squares

_SQUARES = all_squares(*RULES.shape)

ORDERS: tuple[Order | None, ...] = (
    *map(Fire, _SQUARES),
    *map(Sonar, _SQUARES),
    *(Move(kind.name, direction) for kind in RULES.fleet for direction in DIRECTIONS),
    None,
)
"""Shots come first, so that a shot's number is its square's. None leaves the slot empty."""


def order_mask(view: View) -> NDArray[np.int8]:
    """1 for each of `ORDERS` that is legal on its own."""
    barred = set(map(Fire, view.wreckage))
    legal = [order in view.legal_moves if type(order) is Move else order not in barred for order in ORDERS]
    return np.array(legal, dtype=np.int8)


def read_action(action: object) -> list[Order]:
    """The orders that an action names, legal or not."""
    slots = as_array(action)
    if (
        slots.shape != (POINTS,)
        or slots.dtype.kind not in "iu"
        or not all(0 <= n < len(ORDERS) for n in slots)
    ):
        raise SeaBattleError(
            f"An action is {POINTS} whole numbers from 0 to {len(ORDERS) - 1}, not {quote(action)}."
        )
    return [order for number in slots.tolist() if (order := ORDERS[number]) is not None]


def playable_part(view: View, orders: Sequence[Order]) -> list[Order]:
    """The orders less those that cannot be played. Of two that conflict, the earlier stays."""
    # Whole sets are tried, since a move may be legal only with the one that makes room for it.
    parts = (list(compress(orders, kept)) for kept in product((True, False), repeat=len(orders)))
    return next(part for part in parts if is_legal(view, part))


def is_legal(view: View, orders: Sequence[Order]) -> bool:
    try:
        view.check(orders)
    except SeaBattleError:
        return False
    return True
