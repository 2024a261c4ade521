"""Why an admiral gives the orders that it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from seabattle.armada.bots.admirals import Admiral, ExpertAdmiral
from seabattle.armada.bots.valuation import Choice, Plan, orders_of, valuation, worth
from seabattle.armada.odds.tracker import Forecast, forecast
from seabattle.armada.rules import Fire, Move, Order, Sonar, described, in_playing_order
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
    plan: tuple[Order, ...]


@dataclass(frozen=True, eq=False, repr=False)
class OrdersExplanation(PlottableBoard):
    """What `sb.explain` gives in Armada."""

    view: View
    orders: tuple[Choice, ...]
    """They are in playing order, each with its worth in expected hits and a sentence."""
    alternatives: tuple[Alternative, ...]
    caveat: str = ""

    @property
    def text(self) -> str:
        sentences = [choice.text for choice in self.orders] or ["It gave no orders."]
        return " ".join([*sentences, *(each.text for each in self.alternatives[:1]), self.caveat]).strip()

    def __repr__(self) -> str:
        return self.text

    def _chart(self) -> Chart:
        sea, aims = (
            forecast(self.view)._chart(),
            [c.order.square for c in self.orders if isinstance(c.order, Fire)],
        )
        title = described(orders_of(self.orders)).replace(", ", ",\n", 1)
        return replace(sea, title=title[:1].upper() + title[1:], best=aims)


def explain(bot: Any, view: View, title: str, rng: np.random.Generator) -> OrdersExplanation:
    """With the same `rng`, the orders are exactly those that the bot sends."""
    if hasattr(bot, "plans"):
        chosen, *others = bot.plans(playable(view), rng)
        return _explanation(view, chosen, others, _why_not_best(bot, view, chosen, others))
    answer = bot(playable(view), rng)
    try:
        return explain_orders(bot, view, view.check(answer), title)
    except SeaBattleError as refusal:
        raise BotError(f"The bot gave illegal orders. {refusal}") from None


def explain_orders(bot: Any, view: View, orders: Sequence[Order], title: str) -> OrdersExplanation:
    """Orders that were really sent, by the bot's own valuation without its noise, if it has one."""
    if isinstance(bot, Admiral):
        weighed = [bot.appraise(view, orders_of(plan)) for plan in bot.plans(view, np.random.default_rng(0))]
        chosen, others = bot.appraise(view, orders), sorted(weighed, key=worth, reverse=True)
    else:
        values = bot.valuation(view) if isinstance(bot, ExpertAdmiral) else valuation(view)
        chosen, others = values.appraise(view.check(orders)), [values.best_plan()]
    caveat = f"{title} does not weigh its orders, so these numbers come from the forecast."
    if isinstance(bot, Admiral | ExpertAdmiral):
        caveat = _why_not_best(bot, view, chosen, others)
    return _explanation(view, chosen, others, caveat)


def belief_of(bot: object, view: View) -> Forecast:
    """The map that an admiral aims by or, for one that has none, the forecast."""
    return bot.belief(view) if isinstance(bot, Admiral | ExpertAdmiral) else forecast(view)


def _why_not_best(bot: object, view: View, chosen: Plan, others: Sequence[Plan]) -> str:
    reasons, chances = [], belief_of(bot, view).chances
    aims = [chances[order.square] for order in orders_of(chosen) if isinstance(order, Fire)]
    if aims and (chances > min(aims) + _PLAINLY_LIKELIER).sum() >= len(aims):
        reasons.append("It also values what a shot tells it.")
    if any(worth(plan) > worth(chosen) + _ROUNDING for plan in others):
        reasons.append("It varies its orders at random, to be harder to read.")
    return " ".join(reasons)


def _explanation(view: View, chosen: Plan, others: Sequence[Plan], caveat: str = "") -> OrdersExplanation:
    given = in_playing_order(orders_of(chosen))
    alternatives: dict[Order, Alternative] = {}
    for plan in others:
        if new := [choice for choice in plan if choice.order not in given]:
            best, orders = max(new, key=lambda choice: choice.worth), in_playing_order(orders_of(plan))
            worths = f"worth {worth(plan):.1f} to its own {worth(chosen):.1f}"
            text = f"It turned down a plan {worths}: {described(orders)}."
            alternatives.setdefault(best.order, Alternative(best.order, best.worth, text, orders))
    shots = sum(isinstance(order, Fire) for order in given)
    spare = next((each for each in alternatives.values() if isinstance(each.order, Fire)), None)
    instead = (
        f", and {_ORDINALS[shots]} was worth {spare.worth:.1f}" if spare and shots < len(_ORDINALS) else ""
    )
    choices = sorted(chosen, key=lambda choice: given.index(choice.order))
    return OrdersExplanation(
        view,
        tuple(choice._replace(text=_sentence(choice, instead)) for choice in choices),
        tuple(alternatives.values())[:MOST_ALTERNATIVES],
        caveat,
    )


def _sentence(choice: Choice, instead: str) -> str:
    order = choice.order
    if isinstance(order, Move):
        return f"Moved the {order}: {choice.text}{instead}."
    if isinstance(order, Sonar):
        return f"Used sonar on {order.square}: {choice.text}{instead}."
    return f"Fired at {order.square}: {choice.text}."
