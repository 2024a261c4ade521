"""Why an admiral gives the orders that it does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seabattle.armada.bots import Admiral, Bot
from seabattle.armada.bots.valuation import Choice, Plan, Valuation, orders_of, worth
from seabattle.armada.odds.tracker import Forecast, forecast
from seabattle.armada.rules import Fire, Move, Order, Orders, Sonar, aims_in, described
from seabattle.armada.view import View, playable
from seabattle.sea.chart import Chart, PlottableBoard
from seabattle.sea.errors import BotError, SeaBattleError

MOST_ALTERNATIVES = 3
_PLAINLY_LIKELIER, _ROUNDING = 0.03, 1e-6
_ORDINALS = "a shot", "a second shot", "a third shot"


class Alternative(NamedTuple):
    """A plan that was turned down."""

    order: Order
    """The best of its orders that the admiral did not give."""
    worth: float
    """This is the worth of that order alone."""
    text: str
    plan: Orders


class OrdersExplanation(PlottableBoard):
    """What `sb.explain` gives in Armada: why a bot took the plan `chosen`, and not one of the `others`."""

    def __init__(self, bot: object, view: View, title: str, chosen: Plan, others: Sequence[Plan]) -> None:
        self.view, given = view, view.check(orders_of(chosen))
        turned_down: dict[Order, Alternative] = {}
        for plan in others:
            if new := [choice for choice in plan if choice.order not in given]:
                best, orders = max(new, key=lambda choice: choice.worth), view.check(orders_of(plan))
                worths = f"worth {worth(plan):.1f} to its own {worth(chosen):.1f}"
                text = f"It turned down a plan {worths}: {described(orders)}."
                turned_down.setdefault(best.order, Alternative(best.order, best.worth, text, orders))
        self.alternatives = tuple(turned_down.values())[:MOST_ALTERNATIVES]

        shots, instead = len(aims_in(given)), ""
        spare = next((each for each in turned_down.values() if isinstance(each.order, Fire)), None)
        if spare and shots < len(_ORDINALS):
            instead = f", and {_ORDINALS[shots]} was worth {spare.worth:.1f}"
        choices = sorted(chosen, key=lambda choice: given.index(choice.order))
        self.orders = tuple(choice._replace(text=_sentence(choice, instead)) for choice in choices)
        """They are in playing order, each with its worth in expected hits and a sentence."""

        sentences = [choice.text for choice in self.orders] or ["It gave no orders."]
        sentences += [each.text for each in self.alternatives[:1]]
        self.text = " ".join([*sentences, *_caveats(bot, view, title, chosen, others)])

    def __repr__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea, orders = forecast(self.view)._chart(), orders_of(self.orders)
        title = described(orders).replace(", ", ",\n", 1)
        return replace(sea, title=title[:1].upper() + title[1:], best=aims_in(orders))


def explain(bot: Bot, view: View, title: str, rng: np.random.Generator) -> OrdersExplanation:
    """With the same `rng`, the orders are exactly those that the bot sends."""
    if isinstance(bot, Admiral):
        chosen, *others = bot.valuation(playable(view)).drawn_plans(rng)
        return OrdersExplanation(bot, view, title, chosen, others)
    answer = bot(playable(view), rng)
    try:
        return explain_orders(bot, view, view.check(answer), title)
    except SeaBattleError as refusal:
        raise BotError(f"The bot gave illegal orders. {refusal}") from None


def explain_orders(bot: object, view: View, orders: Orders, title: str) -> OrdersExplanation:
    """Orders that were really sent, by the bot's own valuation without its noise, if it has one."""
    values = bot.valuation(view) if isinstance(bot, Admiral) else Valuation(view)
    return OrdersExplanation(bot, view, title, values.appraise(orders), values.rivals())


def belief_of(bot: object, view: View) -> Forecast:
    """The map that an admiral aims by or, for one that has none, the forecast."""
    if isinstance(bot, Admiral):
        return Forecast(f"{bot.__name__.capitalize()}'s belief", bot.valuation(view).enemy, view._chart())
    return forecast(view)


def _caveats(bot: object, view: View, title: str, chosen: Plan, others: Sequence[Plan]) -> Iterator[str]:
    """Why the orders may not be those that the numbers suggest."""
    if not isinstance(bot, Admiral):
        yield f"{title} does not weigh its orders, so these numbers come from the forecast."
        return
    chances = belief_of(bot, view).chances
    aims = [chances[square] for square in aims_in(orders_of(chosen))]
    if aims and (chances > min(aims) + _PLAINLY_LIKELIER).sum() >= len(aims):
        yield "It also values what a shot tells it."
    if any(worth(plan) > worth(chosen) + _ROUNDING for plan in others):
        yield "It varies its orders at random, to be harder to read."


def _sentence(choice: Choice, instead: str) -> str:
    order = choice.order
    if isinstance(order, Move):
        return f"Moved the {order}: {choice.text}{instead}."
    if isinstance(order, Sonar):
        return f"Used sonar on {order.square}: {choice.text}{instead}."
    return f"Fired at {order.square}: {choice.text}."
