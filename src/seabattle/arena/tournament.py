"""Runs every bot against every other, on all cores or on an executor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, suppress
from typing import Any

from loky import cpu_count
from tqdm.auto import tqdm

from seabattle.arena.entrants import Loader, entrants
from seabattle.arena.jobs import Ejection, Job
from seabattle.arena.referee import cause_of, checked_time_limit
from seabattle.arena.results import Tournament
from seabattle.arena.scores import Scoresheet
from seabattle.arena.workers import Death, Workers
from seabattle.classic.rules import SEA_BATTLE
from seabattle.games import kind_of_rules
from seabattle.records.files import PathLike
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, instance_of, whole_number
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters

MOST_GAMES = 100_000
_RUNS_IN_A_JOB, _BATTLES_IN_A_JOB = 50, 10
_JOBS_AHEAD_ON_AN_EXECUTOR = 500
_SECONDS_BEFORE_A_BAR = 2


def tournament(
    bots: Mapping[str, Any] | PathLike,
    *,
    rules: Waters = SEA_BATTLE,
    games: int = 1000,
    seed: int | None = 0,
    workers: int | None = None,
    time_limit: float = 1.0,
    executor: Executor | None = None,
) -> Tournament:
    """Rank a dict of bots, or a folder of `.py` files. `rules` picks the game.

    In Sea Battle `games` is the number of layouts, and in Armada the games for each pair. `time_limit` is in
    seconds for a move. An interrupt ends it early, with the games that every bot has finished.
    """
    loaders, root = entrants(bots), root_seed(seed)
    kind_of_rules(rules)
    sheet = Scoresheet(tuple(loaders), rules, root, whole_number(games, "games", 1, MOST_GAMES))
    time_limit = checked_time_limit(time_limit)
    Layout.random(rules, 0)  # A fleet that cannot be dealt is refused here, and blamed on no bot.
    if executor is not None and workers is not None:
        raise SeaBattleError("Give workers or executor, not both: an executor has its own workers.")
    submit: Callable[[Job], Future[Any]]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if executor is None:
            count = cpu_count() if workers is None else whole_number(workers, "workers", 1, 256)
            submit, ahead = stack.enter_context(Workers(count)).submit, 2 * count
        else:
            example = "ThreadPoolExecutor() or a Dask client.get_executor()"
            submit, ahead = (
                instance_of(executor, Executor, "executor", example).submit,
                _JOBS_AHEAD_ON_AN_EXECUTOR,
            )
        total = len(sheet.groups) * sheet.games
        bar = stack.enter_context(tqdm(total=total, unit="game", delay=_SECONDS_BEFORE_A_BAR, leave=False))
        _play(_jobs(loaders, sheet, time_limit), submit, ahead, sheet, bar.update)
    return Tournament(sheet)


def _jobs(loaders: dict[str, Loader], sheet: Scoresheet, time_limit: float) -> Iterator[Job]:
    """All the bots advance together, so that an interrupt leaves them level."""
    size = _RUNS_IN_A_JOB if sheet.solo else _BATTLES_IN_A_JOB
    for first in range(0, sheet.games, size):
        for names in sheet.groups:
            games = range(first, min(first + size, sheet.games))
            yield Job(
                names, tuple(loaders[name] for name in names), games, sheet.rules, sheet.root, time_limit
            )


def _play(
    jobs: Iterator[Job],
    submit: Callable[[Job], Future[Any]],
    ahead: int,
    sheet: Scoresheet,
    progress: Callable[[int], object],
) -> None:
    running: dict[Future[Any], Job] = {}
    try:
        for job in jobs:
            if sheet.out.keys().isdisjoint(job.names):
                running[submit(job)] = job
            else:
                progress(len(job.games))
            while len(running) >= ahead:
                _collect(running, sheet, progress)
        while running:
            _collect(running, sheet, progress)
    except BrokenExecutor as error:
        sheet.trouble = f"The executor broke: {error}"
    finally:
        for future in running:
            future.cancel()


def _collect(running: dict[Future[Any], Job], sheet: Scoresheet, progress: Callable[[int], object]) -> None:
    for future in wait(running, return_when=FIRST_COMPLETED).done:
        job = running.pop(future)
        if isinstance(error := future.exception(), BrokenExecutor):
            raise error
        if error:  # A cluster gave up on the job, and cannot say whose fault that was.
            for name in job.names if sheet.solo else ():
                sheet.eject(
                    name, job.games.start, f"was lost by the executor: {type(error).__name__}: {error}"
                )
            sheet.trouble = f"The executor lost a job of {' and '.join(job.names)}: {error}"
        elif isinstance(outcome := future.result(), Death):
            sheet.eject(job.names[outcome.turn], job.games.start, cause_of(outcome.hung, job.time_limit))
        elif isinstance(outcome, Ejection):
            sheet.eject(job.names[outcome.seat], job.games.start, outcome.reason)
        else:
            sheet.played[job.names].update(zip(job.games, outcome, strict=True))
        progress(len(job.games))
