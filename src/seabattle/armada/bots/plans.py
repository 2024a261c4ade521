"""Orders with their worth and their reasons: what an admiral that weighs its choices decides by."""

from typing import NamedTuple

from seabattle.armada.orders import Order


class Choice(NamedTuple):
    order: Order
    worth: float
    """In expected hits: those made, those avoided, and the price put on what is learnt."""
    text: str
    """The reason, as a clause for a player: "that avoids 0.9 expected hits"."""


Plan = tuple[Choice, ...]


def worth(plan: Plan) -> float:
    return sum(choice.worth for choice in plan)


def orders_of(plan: Plan) -> list[Order]:
    return [choice.order for choice in plan]
