"""Positions to try a student's function on, and games to try a bot in. All run in this process."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count as count_from
from itertools import islice
from typing import Any

import numpy as np

from seabattle.arena.edge_cases import sea_battle_positions
from seabattle.arena.simulation import Simulation, simulate
from seabattle.course.answers import attempt
from seabattle.course.reading_answers import reading, shown
from seabattle.course.verdict import NotYet
from seabattle.sea.errors import SeaBattleError, quote, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import easy, sink
from seabattle.sea_battle.rules import SEA_BATTLE, Rules, checked_rules
from seabattle.sea_battle.view import View

_POSITIONS_PER_GAME = 5


def positions(count: int = 40, *, rules: Rules = SEA_BATTLE) -> list[View]:
    """`count` unfinished positions from Easy's games, always the same ones.

    Those with the fewest shots come first, so the first that an answer fails on is a simple one.

    >>> len(positions(10))
    10
    """
    return list(_positions(whole_number(count, "count", 0), checked_rules(rules)))


@lru_cache(maxsize=8)
def _positions(count: int, rules: Rules) -> tuple[View, ...]:
    return tuple(sorted(islice(_from_games(rules), count), key=lambda view: len(view.history)))


def _from_games(rules: Rules) -> Iterator[View]:
    for seed in count_from():
        rng = np.random.default_rng(seed)
        shots = sink(easy, rules, Layout.random(rules, rng), rng).history
        for taken in rng.permutation(len(shots))[:_POSITIONS_PER_GAME]:
            yield View(rules, shots[:taken])


def expect_bot(
    bot: Any,
    *,
    games: int = 60,
    rules: Rules = SEA_BATTLE,
    each_shot: Callable[[View, Square], None] | None = None,
) -> Simulation:
    """How `bot` did on the fleets that `simulate` deals. Raises `NotYet`, with the position, if it fails.

    It must also make a legal move in each of `check_bot`'s awkward positions. `each_shot(view, square)`
    sees every shot of the games, and may raise `NotYet` too.

    >>> expect_bot(sb.bots.hard, games=5).mean < 60
    True
    """

    if not (each_shot is None or callable(each_shot)):
        raise SeaBattleError(f"each_shot must be a function of (view, square), not {quote(each_shot)}.")

    def watched(view: View, rng: np.random.Generator) -> Square:
        square = _legal_shot(bot, view, rng)
        if each_shot:
            each_shot(view, square)
        return square

    result = simulate(watched, games=games, rules=rules)
    rng = np.random.default_rng(0)
    for _, view in sea_battle_positions(rules):
        if view.afloat:
            _legal_shot(bot, view, rng)
    return result


def _legal_shot(bot: Any, view: View, rng: np.random.Generator) -> Square:
    answer = attempt(bot, view, rng)
    with reading(answer, "Your bot should return one square", view):
        try:
            return view.check(answer)
        except SeaBattleError as refusal:
            words = f"In this position your bot returned {shown(answer)}. {refusal}"
            raise NotYet(words, view, refusal.squares) from refusal
