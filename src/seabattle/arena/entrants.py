"""Bots packed for another process: from a dict, or from a folder of students' files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from seabattle.arena.bot_processes import HandIn
from seabattle.arena.confinement import check_confinable
from seabattle.arena.limits import DOES_NOT_LOAD, Limits
from seabattle.arena.reading import SUFFIXES, Claim, Reading, read_hand_in
from seabattle.arena.referee import Ejection, Forfeit, Loader, Referee
from seabattle.arena.runners import Runner, outcomes_in_order
from seabattle.arena.scripts import Script
from seabattle.arena.status import Status
from seabattle.arena.students import Entries, entries_of, skipped_in_words, students_in
from seabattle.sea.errors import SeaBattleError, checked_bot, quote
from seabattle.sea.files import PathLike, checked_path

MOST_BOTS = 200
MOST_MEGABYTES_IN_A_FILE = 50
_MOST_FILES_BESIDE, _MOST_MEGABYTES_BESIDE = 2000, 200


class FolderAndBots(NamedTuple):
    folder: PathLike
    bots: Mapping[str, object]


@dataclass(frozen=True)
class Pickled:
    """Each job unpacks a fresh copy, so what a bot remembers cannot depend on which worker ran what."""

    data: bytes

    def started(self, calls: set[str]) -> AbstractContextManager[Callable[[], Any]]:
        return nullcontext(partial(cloudpickle.loads, self.data))


def pickled(bot: object, name: str) -> Pickled:
    checked_bot(bot, name)
    try:
        return Pickled(cloudpickle.dumps(bot))
    except Exception as error:
        raise SeaBattleError(
            f"{name} cannot be sent to another process ({error}). "
            f"It may not use a widget, an open file or a lock."
        ) from error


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
