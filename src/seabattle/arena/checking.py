"""Tries a bot on awkward positions, and explains each failure."""

from base64 import b64encode
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

import numpy as np

from seabattle import armada
from seabattle.arena.batches import COULD_NOT_HIDE, PackedBot, ask_to_hide, load_bot
from seabattle.arena.confinement import why_not_confinable
from seabattle.arena.entries import Entries
from seabattle.arena.referee import Ejection, Forfeit, Referee, RefereedJob, checked_limits, seed_globals
from seabattle.arena.workers import runner_for
from seabattle.games import AnyView, kind_of_rules
from seabattle.play.kind import bot_map
from seabattle.sea.board import BoardRules
from seabattle.sea.chart import png
from seabattle.sea_battle import SEA_BATTLE

_TRIES = 20
_ADVICE = "These positions are not from its own games: a bot should decide from the view alone."


class Failure(NamedTuple):
    """One `position`, in words, where a bot went wrong, with its `view` and the `reason`."""

    position: str
    view: AnyView
    """Call the bot on this to see it fail."""
    reason: str

    def __str__(self) -> str:
        return f"With {self.position}, the bot {self.reason}"


@dataclass(frozen=True, repr=False)
class Check:
    """What `check_bot` returns. It is true if the bot `passed`, and otherwise it shows the first failure.

    `positions` is how many were tried. Each of `failures` has a `.position`, a `.reason` and the `.view`.
    `notes` says what the check could not guard against, as in a browser.

    >>> check = sb.check_bot(lambda view, rng: "A1")
    >>> check.passed, check.failures[0].position
    (False, 'a shot in the corner A1')
    """

    positions: int
    failures: tuple[Failure, ...]
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _view(self) -> AnyView | None:
        """That of the first failure, unless only the bot's `hide` failed."""
        moves_passed = all(failure.reason.startswith(COULD_NOT_HIDE) for failure in self.failures)
        return None if moves_passed else self.failures[0].view

    @property
    def _verdict(self) -> str:
        if self.passed:
            verdict = f"The bot gave legal moves in all {self.positions} positions."
        elif self._view is None:
            verdict = f"The bot gave legal moves, but {self.failures[0].reason}"
        else:
            share = f"{len(self.failures)} of {self.positions}"
            verdict = f"The bot failed in {share} positions. {self.failures[0]} {_ADVICE}"
        return " ".join([verdict, *self.notes])

    def __repr__(self) -> str:
        return self._verdict if self._view is None else f"{self._verdict}\n{self._view}"

    def _repr_html_(self) -> str:
        if (view := self._view) is None:
            return f"<p>{escape(self._verdict)}</p>"
        own = [view._fleet_chart("Its own fleet")] if isinstance(view, armada.View) else []
        picture = b64encode(png([*own, replace(view._chart(), title="What it saw")])).decode()
        return f'<p>{escape(self._verdict)}</p><img alt="The position" src="data:image/png;base64,{picture}">'


def check_bot(
    bot: object, *, rules: BoardRules = SEA_BATTLE, time_limit: float = 1.0, setup_limit: float = 20.0
) -> Check:
    """Try a bot on awkward positions, to see that its moves are legal and in time. It does not judge skill.

    Returns a `Check`, which is true if the bot passed, and otherwise explains and draws the first failure.

    bot: a function of `(view, rng)`, or the path of a `.py` file or a notebook, run as a tournament would.
        A file runs in a copy of its folder, and is confined if the system can do that. The bot's `heatmap`
        and `hide` are tried too, if it has them.
    rules: a `Rules`, or `armada.RULES`.
    time_limit: the seconds for a move.
    setup_limit: the seconds for loading, and the extra seconds for its first move.

    The bot runs in another process, as in a tournament, so one that never returns is caught too. A browser
    has no other process, and there the result says so. Raises `SeaBattleError` if `bot` is not a bot, or
    holds something that cannot be copied, such as a widget.

    >>> sb.check_bot(lambda view, rng: view.unfired[0])
    The bot gave legal moves in all 11 positions.
    >>> print(sb.check_bot(lambda view, rng: view.unfired[1]).failures[0])
    With one square left, the bot raised IndexError: tuple index out of range (line 1, in <lambda>)
    """
    limits = checked_limits(time_limit, setup_limit)
    positions = [(what, view) for what, view in kind_of_rules(rules).awkward_positions(rules) if view.afloat]
    trust = why_not_confinable() is not None
    with runner_for(1, None) as runner:
        packed = Entries(runner, limits, trust).packed(bot, "bot", beside="*")
        [(_, reasons)] = runner.outcomes([_Trials(limits, packed, [view for _, view in positions])])
    if isinstance(reasons, Ejection):
        reasons = {reasons.turn: reasons.reason}
    failures = tuple(Failure(positions[at][0], positions[at][1], reason) for at, reason in reasons.items())
    return Check(len(positions), failures, runner.notes)


@dataclass(frozen=True)
class _Trials(RefereedJob):
    """The bot is loaded once and timed as in one batch of a tournament, so the two agree on what is slow."""

    bot: PackedBot
    views: list[AnyView]

    def run(self, referee: Referee) -> dict[int, str]:
        """The reason for each position failed."""
        seed_globals(np.random.default_rng(0))
        reasons, rng, bot = {}, np.random.default_rng(0), load_bot(referee, 0, self.bot)
        for at, view in enumerate(self.views):
            try:
                for _ in range(_TRIES):
                    referee.ask(at, bot, view, rng, view.check)
                if referee.load(at, hasattr, bot, "heatmap"):
                    referee.ask(at, bot_map, bot, view, id)
                if at == 0 and (hide := referee.load(at, getattr, bot, "hide", None)):
                    for _ in range(_TRIES):
                        if fault := ask_to_hide(referee, hide, view.rules, rng).fault:
                            raise Forfeit(fault)
            except Forfeit as forfeit:
                reasons[at] = str(forfeit)
                if forfeit.fatal:
                    break
        return reasons
