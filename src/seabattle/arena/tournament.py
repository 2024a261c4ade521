"""Runs every bot against every other, on all cores or on an executor."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from typing import Any

from tqdm.auto import tqdm

from seabattle.arena.entrants import Loader, entries_in, loaders_for
from seabattle.arena.hand_ins import HandIns
from seabattle.arena.jobs import Job
from seabattle.arena.limits import Limits, checked_limits
from seabattle.arena.referee import Ejection
from seabattle.arena.results import Tournament
from seabattle.arena.runners import Runner, runner_for
from seabattle.arena.scores import Scoresheet
from seabattle.arena.simulation import numbered_fleet
from seabattle.games import kind_of_rules
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, whole_number
from seabattle.sea.files import PathLike
from seabattle.sea.waters import Waters
from seabattle.sea_battle.rules import SEA_BATTLE

MOST_GAMES = 100_000
_RUNS_IN_A_JOB, _BATTLES_IN_A_JOB = 50, 10
_SECONDS_BEFORE_A_BAR = 2


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # No thread, which a browser could not start.


def tournament(
    bots: Mapping[str, Any] | PathLike | HandIns,
    *,
    rules: Waters = SEA_BATTLE,
    games: int = 1000,
    seed: int | None = 0,
    workers: int | None = None,
    time_limit: float = 1.0,
    setup_limit: float = 20.0,
    executor: Executor | None = None,
) -> Tournament:
    """Rank bots by playing each against every other, on the same fleets.

    Returns a `Tournament`, which shows itself as a table. An interrupt ends it early, with the games that
    every bot has finished. A bot that fails or is too slow forfeits, and the table says why.

    bots: a dict of 2 to 200 names and bots, or a folder of hand-ins. Those are `.py` files and notebooks
        that define `bot(view, rng)`, loose or in a subfolder for each student. `.skipped` lists the rest.
    rules: a `Rules`, or `armada.RULES`.
    games: in Sea Battle the number of layouts, and in Armada the games for each pair.
    seed: one seed gives one result, however many workers there are. None gives new fleets each time.
    workers: how many processes to use. By default, one for each core. A browser has only its own.
    time_limit: the seconds for a move.
    setup_limit: the seconds for loading a bot, and the extra seconds for its first move.
    executor: in place of `workers`, any `concurrent.futures` executor, such as Dask's.

    This is no sandbox: the bots run with your rights. Raises `SeaBattleError` for a wrong argument, a folder
    with fewer than two bots, or a fleet that cannot be dealt.

    >>> result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=20)
    >>> result
    2 bots, 20 layouts.
    bot   score    95% interval  shots  95% interval  forfeits
    hard  0.950  0.739 to 1.000   42.2  37.9 to 48.0         0
    easy  0.050  0.000 to 0.261   64.7  56.1 to 72.6         0
    """
    entries = entries_in(bots)
    loaders, root = loaders_for(entries), root_seed(seed)
    kind_of_rules(rules)
    sheet = Scoresheet(tuple(loaders), rules, root, whole_number(games, "games", 1, MOST_GAMES))
    limits = checked_limits(time_limit, setup_limit)
    numbered_fleet(rules, root, 0)  # A fleet that cannot be dealt is refused before any bot runs.
    total = len(sheet.groups) * sheet.games
    with (
        runner_for(workers, executor) as runner,
        _Bar(total=total, unit="game", delay=_SECONDS_BEFORE_A_BAR, leave=False) as bar,
        suppress(KeyboardInterrupt),
    ):
        _play(_jobs(loaders, sheet, limits), runner, sheet, bar.update)
    return Tournament(sheet, entries, runner.notes)


def _jobs(loaders: dict[str, Loader], sheet: Scoresheet, limits: Limits) -> Iterator[Job]:
    """All the bots advance together, so that an interrupt leaves them level."""
    size = _RUNS_IN_A_JOB if sheet.solo else _BATTLES_IN_A_JOB
    for first in range(0, sheet.games, size):
        for names in sheet.groups:
            games = range(first, min(first + size, sheet.games))
            yield Job(names, tuple(loaders[name] for name in names), games, sheet.rules, sheet.root, limits)


def _play(jobs: Iterator[Job], runner: Runner, sheet: Scoresheet, progress: Callable[[int], object]) -> None:
    running: dict[Future[Any], Job] = {}
    try:
        for job in jobs:
            if sheet.out.keys().isdisjoint(job.names):
                running[runner.submit(job)] = job
            else:
                progress(len(job.games))
            while len(running) >= runner.ahead:
                _collect(running, sheet, progress)
        while running:
            _collect(running, sheet, progress)
    except BrokenExecutor as error:
        sheet.trouble = f"The executor broke: {error}"
    except SeaBattleError as error:
        sheet.trouble = f"No bot is to blame. {error}"
    finally:
        for future in running:
            future.cancel()


def _collect(running: dict[Future[Any], Job], sheet: Scoresheet, progress: Callable[[int], object]) -> None:
    """Wait for a job to end, and note how it went. `running` is in the order of submission."""
    future = wait(running, return_when=FIRST_COMPLETED).done.pop()
    job, error = running[future], future.exception()
    if isinstance(error, BrokenExecutor | SeaBattleError):
        raise error
    over = [future]
    if error:  # Bots run in processes of their own, so none can have caused this.
        sheet.trouble = f"A batch of games of {' and '.join(job.names)} was lost: {error!r}"
    elif isinstance(outcome := future.result(), Ejection):
        name = job.names[outcome.turn]
        sheet.eject(name, job.games.start, outcome.reason)
        # Each of its later jobs would wait for the time limit all over again.
        later = list(running)[list(running).index(future) + 1 :]
        over += [each for each in later if name in running[each].names and each.cancel()]
    else:
        sheet.played[job.names].update(zip(job.games, outcome, strict=True))
    for each in over:
        progress(len(running.pop(each).games))
