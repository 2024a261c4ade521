"""Tries a bot on awkward positions, and explains each failure."""

from base64 import b64encode
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seabattle import armada
from seabattle.arena.edge_cases import armada_positions, sea_battle_positions
from seabattle.arena.entrants import Loader, packed
from seabattle.arena.referee import Forfeit, Referee, cause_of, checked_time_limit
from seabattle.arena.workers import Death, Workers
from seabattle.classic.rules import SEA_BATTLE, Rules
from seabattle.classic.view import View
from seabattle.games import kind_of_rules
from seabattle.pictures.chart import png
from seabattle.play.levels import bot_map
from seabattle.sea.layout import layout_under
from seabattle.sea.waters import Waters

_TRIES = 20
_ADVICE = "These positions are not from its own games: a bot should decide from the view alone."
AnyView = View | armada.View


class Failure(NamedTuple):
    position: str
    view: AnyView
    """Call the bot on this to see it fail."""
    reason: str

    def __str__(self) -> str:
        return f"With {self.position}, the bot {self.reason}"


@dataclass(frozen=True, repr=False)
class Check:
    positions: int
    failures: tuple[Failure, ...]

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _verdict(self) -> str:
        if self.passed:
            return f"The bot gave legal moves in all {self.positions} positions."
        return (
            f"The bot failed in {len(self.failures)} of {self.positions} positions. "
            f"{self.failures[0]} {_ADVICE}"
        )

    def __repr__(self) -> str:
        if self.passed:
            return self._verdict
        view = self.failures[0].view
        return f"{self._verdict}\n{view}"

    def _repr_html_(self) -> str:
        if self.passed:
            return f"<p>{self._verdict}</p>"
        view = self.failures[0].view
        own = [view._fleet_chart("Its own fleet")] if isinstance(view, armada.View) else []
        picture = b64encode(png([*own, replace(view._chart(), title="What it saw")])).decode()
        return f'<p>{escape(self._verdict)}</p><img alt="The position" src="data:image/png;base64,{picture}">'


def check_bot(bot: object, *, rules: Waters = SEA_BATTLE, time_limit: float = 1.0) -> Check:
    """The bot runs in another process, as in a tournament, so one that never returns is caught too."""
    loader, limit = packed(bot, "bot"), checked_time_limit(time_limit)
    kind_of_rules(rules)
    positions: list[tuple[str, AnyView]] = [
        *(sea_battle_positions(rules) if isinstance(rules, Rules) else armada_positions())
    ]
    positions = [(what, view) for what, view in positions if view.afloat]
    with Workers(1) as worker:
        reasons = worker.submit(partial(_trials, loader, [view for _, view in positions], limit)).result()
    if isinstance(reasons, Death):
        reasons = {reasons.turn: cause_of(reasons.hung, limit)}
    return Check(
        len(positions),
        tuple(Failure(positions[at][0], positions[at][1], reason) for at, reason in reasons.items()),
    )


def _trials(loader: Loader, views: list[AnyView], time_limit: float, folder: Path) -> dict[int, str]:
    reasons, rng = {}, np.random.default_rng(0)
    with Referee(time_limit, folder) as referee:
        for at, view in enumerate(views):
            try:
                bot = referee.load(at, loader)
                for _ in range(_TRIES):
                    referee.ask(at, bot, view, rng, view.check)
                if hasattr(bot, "heatmap"):
                    referee.ask(at, bot_map, bot, view, id)
                if hasattr(bot, "hide") and at == 0:
                    referee.ask(at, bot.hide, view.rules, rng, partial(layout_under, view.rules))
            except Forfeit as forfeit:
                reasons[at] = str(forfeit)
                if forfeit.fatal:
                    break
    return reasons
