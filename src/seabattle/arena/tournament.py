"""Packs the bots of a dict or a folder for the workers, and plays every bot against every other."""

from __future__ import annotations

import math
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tqdm.auto import tqdm

from seabattle.arena.batches import Batch, Fixture, Scoresheet, pickled
from seabattle.arena.bot_processes import HandIn
from seabattle.arena.confinement import check_confinable
from seabattle.arena.referee import (
    DOES_NOT_LOAD,
    Ejection,
    Forfeit,
    Limits,
    Loader,
    Referee,
    Status,
    checked_limits,
    numbered_fleet,
)
from seabattle.arena.results import Tournament
from seabattle.arena.scripts import SUFFIXES, Claim, Reading, Script, read_hand_in
from seabattle.arena.students import Entries, entries_of, skipped_in_words, students_in
from seabattle.arena.workers import Runner, outcomes_in_order, runner_for
from seabattle.games import kind_of_rules
from seabattle.sea.board import BoardRules
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, flag, quote, whole_number
from seabattle.sea.files import PathLike, checked_path
from seabattle.sea_battle.rules import SEA_BATTLE

MOST_BOTS = 200
MOST_MEGABYTES_IN_A_FILE = 50
_MOST_FILES_BESIDE, _MOST_MEGABYTES_BESIDE = 2000, 200
MOST_GAMES = 100_000
_SECONDS_BEFORE_A_BAR = 2
_BITS_IN_A_FRESH_SEED = 63  # Too many to search through.


class FolderAndBots(NamedTuple):
    folder: PathLike
    bots: Mapping[str, object]


@dataclass(frozen=True)
class Packer:
    """Hand-ins are read by the runner's workers, under the clock, so that no file can stop the rest."""

    runner: Runner
    limits: Limits
    trust: bool

    @contextmanager
    def entries_in(self, bots: object) -> Iterator[Entries]:
        """A zip's files last as long as the `with`."""
        if isinstance(bots, Mapping):
            yield Entries(dict(bots))
            return
        folder, others = bots if isinstance(bots, FolderAndBots) else (bots, {})
        if not isinstance(folder, str | os.PathLike):
            raise SeaBattleError(f"bots must be a dict of names and bots, or a folder, not {quote(bots)}.")
        with students_in(folder, suffixes=SUFFIXES) as roster:
            entries = entries_of(roster, self._read(file for each in roster.students for file in each.files))
            entries.bots |= others
            entries.folders = (checked_path(folder).resolve(),)
            yield entries

    def loaders_for(self, entries: Entries) -> dict[str, Loader]:
        if not 2 <= len(entries.bots) <= MOST_BOTS:
            refusal = f"A tournament needs 2 to {MOST_BOTS} bots, not {len(entries.bots)}."
            if not entries.bots:
                refusal += " In a folder, a bot is a .py file or a notebook."
            raise SeaBattleError("\n".join([refusal, *skipped_in_words(entries.skipped)]))
        if wrong := [name for name in entries.bots if not isinstance(name, str)]:
            raise SeaBattleError(f"A bot's name must be text, not {quote(wrong[0])}.")
        return {
            name: self.packed(bot, f"The bot {quote(name)}", entries.folders)
            for name, bot in entries.bots.items()
        }

    def packed(self, bot: object, name: str, private: tuple[Path, ...] = (), beside: str = "_*") -> Loader:
        """A bot that is given as a path runs in a copy of the files `beside` it that match that pattern."""
        if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.lower().endswith(SUFFIXES)):
            [(file, reading)] = self._read([checked_path(bot).absolute()]).items()
            bot = replace(reading.script, files=_files_beside(file, beside), place=file.name)
        if not isinstance(bot, Script):
            return pickled(bot, name)
        check_confinable(trust=self.trust)
        files = {place: file.absolute() for place, file in bot.files.items()}
        return HandIn(name, replace(bot, files=files), self.trust, private)

    def _read(self, files: Iterable[Path]) -> dict[Path, Reading]:
        readings: dict[Path, Reading] = {}

        def jobs() -> Iterator[_ReadingJob]:
            for file in files:
                try:
                    yield _ReadingJob(file, _content(file), self.limits)
                except OSError as error:
                    readings[file] = _unread(file, f"{error.strerror}.", Claim.NONE)

        for job, outcome in outcomes_in_order(self.runner, jobs()):
            if isinstance(outcome, Ejection):
                outcome = _unread(job.file, outcome.reason.removeprefix(DOES_NOT_LOAD), Claim.UNREADABLE_CODE)
            readings[job.file] = outcome
        return readings


@dataclass(frozen=True)
class _ReadingJob:
    file: Path
    content: bytes
    limits: Limits

    def __call__(self, status: Status | None) -> Reading | Ejection:
        read = partial(read_hand_in, self.file, self.content)
        try:
            return Referee(self.limits, status).load(0, read)
        except Forfeit as forfeit:
            return Ejection(0, str(forfeit))


def _files_beside(file: Path, pattern: str) -> dict[str, Path]:
    """The nearest come first, up to a limit, since the folder may be someone's whole home."""
    found, room, waiting = {file.name: file}, _MOST_MEGABYTES_BESIDE * 1e6, sorted(file.parent.glob(pattern))
    for path in islice(waiting, _MOST_FILES_BESIDE):
        with suppress(OSError):
            if path.name.startswith(".") or (path / "pyvenv.cfg").exists():
                continue
            if path.is_dir():
                waiting += sorted(path.iterdir())
            elif path.is_file() and path.stat().st_size <= room:
                found[path.relative_to(file.parent).as_posix()] = path
                room -= path.stat().st_size
    return found


def _content(file: Path) -> bytes:
    if file.stat().st_size > MOST_MEGABYTES_IN_A_FILE * 1e6:
        raise OSError(0, f"it is over the limit of {MOST_MEGABYTES_IN_A_FILE} MB")
    return file.read_bytes()


def _unread(file: Path, why: str, claim: Claim) -> Reading:
    return Reading(Script(file, problem=f"cannot be read: {why}"), claim)


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # No thread, which a browser could not start.


def tournament(
    bots: Mapping[str, Any] | PathLike | FolderAndBots,
    *,
    rules: BoardRules = SEA_BATTLE,
    games: int = 1000,
    seed: int | Literal["auto"] | None = "auto",
    workers: int | None = None,
    time_limit: float = 1.0,
    setup_limit: float = 20.0,
    executor: Executor | None = None,
    hiding: bool = False,
    trust: bool = False,
) -> Tournament:
    """Rank bots by playing each against every other, on the same fleets.

    Returns a `Tournament`, which shows itself as a table. An interrupt ends it early, with the games that
    every bot has finished. A bot that fails or is too slow forfeits, and the table says why.

    bots: a dict of 2 to 200 names and bots, or a folder or zip of hand-ins: `.py` files and notebooks that
        define `bot(view, rng)`, loose or in a subfolder for each student. `.skipped` lists the rest.
    rules: a `Rules`, or `armada.RULES`. In Salvo and Armada each pair plays its own games, which is slower.
    games: in Sea Battle the number of layouts, and in Armada the games for each pair.
    seed: one seed gives one result, however many workers there are. None draws a fresh seed, which the result
        shows and keeps. By default hand-ins get a fresh seed, which nobody can rehearse. Functions get 0.
    workers: how many processes to use. By default, one for each core. A browser has only its own.
    time_limit: the seconds for a move.
    setup_limit: the seconds for loading a bot, and the extra seconds for its first move.
    executor: in place of `workers`, any `concurrent.futures` executor, such as Dask's.
    hiding: a bot with `.hide(rules, rng)`, or a hand-in with a function `hide`, plays from its own fleets.
        The table then gives seeking and hiding apart.
    trust: run hand-ins with all your rights. Otherwise each is confined to a copy of its student's files.

    Functions are your own code, and are never confined. Raises `SeaBattleError` for a wrong argument, a
    folder with fewer than two bots, a fleet that cannot be dealt, or hand-ins that cannot be confined.

    >>> result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=20)
    >>> result
    2 bots, 20 layouts.
    bot   score    95% interval  shots  95% interval  forfeits      calls
    hard  0.950  0.739 to 1.000   42.2  37.9 to 48.0         0  bots.hard
    easy  0.050  0.000 to 0.261   64.7  56.1 to 72.6         0  bots.easy
    """
    kind_of_rules(rules)
    automatic = isinstance(seed, str) and seed == "auto"
    chosen = None if automatic or seed is None else whole_number(seed, "seed", 0)
    games, trust = whole_number(games, "games", 1, MOST_GAMES), flag(trust, "trust")
    limits, hiding = checked_limits(time_limit, setup_limit), flag(hiding, "hiding")
    numbered_fleet(rules, root_seed(chosen or 0), 0)  # An impossible fleet is refused before any bot runs.
    with ExitStack() as unpacked, runner_for(workers, executor) as runner:
        packer = Packer(runner, limits, trust)
        entries = unpacked.enter_context(packer.entries_in(bots))
        loaders = packer.loaders_for(entries)
        has_hand_ins = any(isinstance(loader, HandIn) for loader in loaders.values())
        if chosen is None:
            chosen = 0 if automatic and not has_hand_ins else secrets.randbits(_BITS_IN_A_FRESH_SEED)
        sheet = Scoresheet(tuple(loaders), rules, root_seed(chosen), games, hiding=hiding)
        with suppress(KeyboardInterrupt):
            _play_all(sheet.hiding_fixtures(), loaders, limits, runner, sheet)
            if not sheet.trouble:
                _play_all(sheet.game_fixtures(), loaders, limits, runner, sheet)
    shows_seed = has_hand_ins or seed is None
    return Tournament(sheet, entries, runner.notes, chosen, shows_seed=shows_seed)


def _play_all(
    fixtures: list[Fixture], loaders: dict[str, Loader], limits: Limits, runner: Runner, sheet: Scoresheet
) -> None:
    total = sheet.layouts * sum(fixture.batch.players for fixture in fixtures)
    with _Bar(total=total, unit="game", delay=_SECONDS_BEFORE_A_BAR, leave=False) as bar:
        batches = _batches(fixtures, loaders, limits, sheet)
        _play(batches, runner, sheet, lambda batch: bar.update(len(batch.layouts) * batch.players))


def _batches(
    fixtures: list[Fixture], loaders: dict[str, Loader], limits: Limits, sheet: Scoresheet
) -> Iterator[Batch]:
    """All the bots advance together, so that an interrupt leaves them level."""
    step = math.gcd(*(fixture.batch.size for fixture in fixtures))
    for first in range(0, sheet.layouts, step) if fixtures else ():
        for batch, names in fixtures:
            if first % batch.size == 0:
                layouts = range(first, min(first + batch.size, sheet.layouts))
                players = tuple(loaders[name] for name in names[: batch.players])
                own = tuple(
                    {n: each[n] for n in layouts if n in each} for each in map(sheet.own_fleets, names)
                )
                yield batch(names, players, layouts, sheet.rules, sheet.root, limits, own)


def _play(
    jobs: Iterator[Batch], runner: Runner, sheet: Scoresheet, progress: Callable[[Batch], object]
) -> None:
    running: dict[Future[Any], Batch] = {}
    try:
        for job in jobs:
            if sheet.all_in(*job.names):
                running[runner.submit(job)] = job
            else:
                progress(job)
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


def _collect(
    running: dict[Future[Any], Batch], sheet: Scoresheet, progress: Callable[[Batch], object]
) -> None:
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
        sheet.eject(name, job.layouts.start, outcome.reason)
        # Each of its later jobs would wait for the time limit all over again.
        later = list(running)[list(running).index(future) + 1 :]
        over += [each for each in later if name in running[each].names and each.cancel()]
    else:
        sheet.note(job, outcome)
    for each in over:
        progress(running.pop(each))
