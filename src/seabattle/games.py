"""The registry of games. It finds the kind of a game, a view or rules."""

from typing import Any, overload

import numpy as np

from seabattle import armada
from seabattle.armada.coaching import RoundReview
from seabattle.armada.explaining import OrdersExplanation
from seabattle.armada.kind import ARMADA
from seabattle.play.kind import GameKind, name_of
from seabattle.sea.chance import generator
from seabattle.sea.errors import SeaBattleError, checked_bot, quote
from seabattle.sea.layout import BaseView, checked_seat
from seabattle.sea_battle import Game, View
from seabattle.sea_battle.coaching.review import ShotReview
from seabattle.sea_battle.explaining import Explanation
from seabattle.sea_battle.kind import HUNT, SEA_BATTLE

AnyView = View | armada.View
BATTLES: tuple[GameKind[Any], ...] = SEA_BATTLE, ARMADA
"""The games for two sides. Each has rules of its own type."""
KINDS: dict[str, GameKind[Any]] = {kind.id: kind for kind in (HUNT, *BATTLES)}
"""A hunt is a special case of Sea Battle, so it comes first."""


def kind_of_game(game: object) -> GameKind[Any]:
    for kind in KINDS.values():
        if isinstance(game, kind.game_type):
            return kind
    raise SeaBattleError(f"game must be a Game of either kind, such as widget.game, not {quote(game)}.")


def kind_of_rules(rules: object) -> GameKind[Any]:
    for kind in BATTLES:
        if isinstance(rules, type(kind.standard_rules)):
            return kind
    raise SeaBattleError(f"rules must be sb.Rules() or armada.RULES, not {quote(rules)}.")


def kind_of_view(view: object) -> GameKind[Any]:
    if not isinstance(view, BaseView):
        raise SeaBattleError(f"view must be a position, such as game.view(0), not {quote(view)}.")
    return kind_of_rules(view.rules)


@overload
def explain(bot: object, view: View, *, rng: np.random.Generator | int | None = 0) -> Explanation: ...
@overload
def explain(
    bot: object, view: armada.View, *, rng: np.random.Generator | int | None = 0
) -> OrdersExplanation: ...
def explain(bot: object, view: object, *, rng: np.random.Generator | int | None = 0) -> object:
    """The numbers that `bot` decides by in the position `view`. The result has `.text`, and draws itself.

    In Sea Battle, `.scores` is the array that the bot aims by, `.best` holds every square that it may fire
    at, and `.terms` has the named arrays behind the scores. A bot of your own is explained by its `heatmap`
    or, with none, by how often it picks each square, drawing from `rng`.

    In Armada, `.orders` are those that the admiral sends with this `rng`, and `.alternatives` the best plans
    that it turned down. Each has `.order`, `.worth` and `.text`. A finished position is refused.

    >>> why = sb.explain(sb.bots.hard, sb.View(sb.SEA_BATTLE))
    >>> why.best, int(why.terms["Destroyer"][4, 4])
    ((E5, F5, E6, F6), 4)
    """
    return kind_of_view(view).explain(bot, view, name_of(checked_bot(bot)).capitalize(), generator(rng))


@overload
def review(game: Game, *, seat: int = 0) -> ShotReview: ...
@overload
def review(game: armada.Game, *, seat: int = 0) -> RoundReview: ...
def review(game: object, *, seat: int = 0) -> object:
    """Grade one seat's moves on what it could know, so no hidden fleet shows. The game may be unfinished.

    The result has `.luck` in hits, `.skill` as a share of the best, `.grades`, `.worst(count)` and `.plot()`.
    The graded moves are `.shots` in Sea Battle and `.rounds` in Armada. Anything but a game is refused.

    >>> game = sb.watch(sb.bots.hard, sb.bots.easy, seed=1).game
    >>> sb.review(game).skill > sb.review(game, seat=1).skill
    True
    """
    return kind_of_game(game).review(game, checked_seat(seat))
