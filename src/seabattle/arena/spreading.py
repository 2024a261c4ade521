"""A simulation's games, spread over processes."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

import numpy as np

from seabattle.arena.batches import RunBatch
from seabattle.arena.entrants import pickled
from seabattle.arena.fleets import BOT_STREAM, OwnFleet, own_or_dealt
from seabattle.arena.limits import Limits
from seabattle.arena.referee import Ejection
from seabattle.arena.runners import outcomes_in_order, runner_for
from seabattle.sea.chance import stream
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.layout import Layout
from seabattle.sea_battle.bots import Bot, sink
from seabattle.sea_battle.rules import Rules

_NO_LIMITS = Limits(math.inf, math.inf)


def shots_from_workers(
    bots: Sequence[Bot],
    rules: Rules,
    root: np.random.SeedSequence,
    games: int,
    fleets: Sequence[Layout],
    workers: int | None,
    executor: Executor | None,
) -> Iterator[list[int]]:
    """What `simulation.shots_fired` gives, from batches like a tournament's."""
    loaders = [pickled(bot, "The bot") for bot in bots]

    def batches() -> Iterator[RunBatch]:
        for loader in loaders:
            for first in range(0, games, RunBatch.size):
                layouts = range(first, min(first + RunBatch.size, games))
                given = {number: OwnFleet(str(fleets[number % len(fleets)])) for number in layouts if fleets}
                yield RunBatch(("bot", "fleets"), (loader,), layouts, rules, root, _NO_LIMITS, ({}, given))

    with runner_for(workers, executor) as runner:
        for batch, outcome in outcomes_in_order(runner, batches()):
            if isinstance(outcome, Ejection):
                raise SeaBattleError(f"The bot {outcome.reason}")
            for number, run in outcome.by_layout.items():
                if run.fault:
                    # Played again here, so that the bot's own error arrives with its traceback.
                    fleet = own_or_dealt(batch.own_fleets[1].get(number), rules, root, number)
                    with batch.loaders[0].started(set()) as load:
                        sink(load(), rules, fleet, stream(root, number, BOT_STREAM))
                    raise SeaBattleError(f"The bot {run.fault}")
                yield run.shots
