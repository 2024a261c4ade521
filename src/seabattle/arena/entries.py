"""Chooses the file that holds each student's bot, and packs every bot for the workers."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from seabattle.arena.batches import PackedBot, pickled
from seabattle.arena.bot_processes import HandIn
from seabattle.arena.confinement import check_confinable
from seabattle.arena.referee import DOES_NOT_LOAD, Ejection, Limits, Referee, RefereedJob
from seabattle.arena.scripts import NO_BOT, SUFFIXES, Claim, Script, original_stem, read_script
from seabattle.arena.students import HandIns, Student, skipped_in_words
from seabattle.arena.workers import Runner
from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.files import checked_path, read_bytes

MOST_BOTS = 200
MOST_MEGABYTES_IN_A_FILE = 50
_MOST_FILES_BESIDE, _MOST_MEGABYTES_BESIDE = 2000, 200


class Entries:
    """The paths in it are relative to the class's folder, with `/` between their parts."""

    def __init__(self, runner: Runner, limits: Limits, trust: bool) -> None:
        self._runner, self._limits, self._trust = runner, limits, trust
        self._hand_ins: dict[str, HandIn] = {}
        self.files: dict[str, str] = {}
        """The path of each entry, by its name."""
        self.skipped: dict[str, str] = {}
        """The reason for each other path."""
        self.without_a_bot: dict[str, str] = {}
        """Why each other student has no entry."""

    def add_class(self, hand_ins: HandIns, folder: Path) -> None:
        scripts = self._read(file for student in hand_ins.students for file in student.files)
        self.skipped |= hand_ins.skipped
        for student in hand_ins.students:
            chosen = _chosen(hand_ins, student, scripts)
            for file in student.files:
                label = hand_ins.label(file)
                if file in chosen:
                    name = student.name if len(chosen) == 1 else f"{student.name} ({label.split('/', 1)[-1]})"
                    while name in self.files:
                        name += " (another)"
                    self.files[name], own = label, hand_ins.files_for(student, file)
                    self._hand_ins[name] = HandIn(scripts[file], own, student.own[file], (folder,))
                elif chosen:
                    self.skipped[label] = f"that student's bot is in {listed(map(hand_ins.label, chosen))}."
                else:
                    self.skipped[label] = scripts[file].problem or NO_BOT
            if not chosen:
                self.without_a_bot[student.name] = hand_ins.status_of(student, self.skipped)

    def packed_with(self, others: Mapping[str, object]) -> dict[str, PackedBot]:
        """The class's bots, and these."""
        bots = {**self._hand_ins, **others}
        if not 2 <= len(bots) <= MOST_BOTS:
            refusal = f"A tournament needs 2 to {MOST_BOTS} bots, not {len(bots)}."
            if not bots:
                refusal += " In a folder, a bot is a .py file or a notebook."
            raise SeaBattleError("\n".join([refusal, *skipped_in_words(self.skipped)]))
        if wrong := [name for name in bots if not isinstance(name, str)]:
            raise SeaBattleError(f"A bot's name must be text, not {quote(wrong[0])}.")
        return {name: self.packed(bot, f"The bot {quote(name)}", beside="_*") for name, bot in bots.items()}

    def packed(self, bot: object, name: str, *, beside: str) -> PackedBot:
        """A bot that is given as a path runs in a copy of the files `beside` it that match that pattern."""
        if isinstance(bot, os.PathLike) or (isinstance(bot, str) and bot.lower().endswith(SUFFIXES)):
            file = checked_path(bot).absolute()
            bot = HandIn(self._read([file])[file], _files_beside(file, beside), file.name)
        if not isinstance(bot, HandIn):
            return pickled(bot, name)
        check_confinable(trust=self._trust)
        files = {place: file.absolute() for place, file in bot.files.items()}
        return bot._replace(files=files, name=name, trust=self._trust)

    def _read(self, files: Iterable[Path]) -> dict[Path, Script]:
        """The workers read them, under the clock, so that no file can stop the rest."""
        scripts = {}

        def jobs() -> Iterator[_Reading]:
            for file in files:
                try:
                    yield _Reading(self._limits, file, read_bytes(file, "it", MOST_MEGABYTES_IN_A_FILE))
                except SeaBattleError as refusal:
                    scripts[file] = Script(file, Claim.NONE, problem=str(refusal))

        for job, outcome in self._runner.outcomes(jobs()):
            if isinstance(outcome, Ejection):
                why = outcome.reason.removeprefix(DOES_NOT_LOAD)
                outcome = Script(job.file, Claim.UNREADABLE_CODE, problem=f"cannot be read: {why}")
            scripts[job.file] = outcome
        return scripts


@dataclass(frozen=True)
class _Reading(RefereedJob):
    file: Path
    content: bytes

    def run(self, referee: Referee) -> Script:
        return referee.load(0, read_script, self.file, self.content)


def _chosen(hand_ins: HandIns, student: Student, scripts: Mapping[Path, Script]) -> list[Path]:
    """The file that most plainly holds a bot, or its latest copy. Several that tie are all entered."""
    named = {file: Path(student.own[file]) for file in student.files}
    ranks = {
        file: (scripts[file].claim, original_stem(named[file]).lower() == "bot")
        for file in student.files
        if scripts[file].claim is not Claim.NONE
    }
    if not ranks:  # A loose `.py` file can only be meant as a bot, and running it tells best what is wrong.
        loose = [file for file in named if "/" not in hand_ins.label(file) and file.suffix.lower() == ".py"]
        return loose[-1:]
    plainest = [file for file in ranks if ranks[file] == max(ranks.values())]
    # A student's files are in order, so each later attempt or copy replaces the one before.
    latest = {named[file].with_stem(original_stem(named[file])): file for file in plainest}
    return list(latest.values())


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
