"""Chooses each student's bot, and accounts for every file: it is entered, or skipped for a reason."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from seabattle.arena.reading import NO_BOT, Claim, Reading
from seabattle.arena.scripts import Script
from seabattle.arena.students import Roster, StudentFiles, original_stem, student_name, unique_names
from seabattle.sea.errors import listed


@dataclass
class Entries:
    """Paths are relative to the folder, with `/` between their parts."""

    bots: dict[str, object] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The path of each entry, by its name."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason for each other path."""


class _Entry(NamedTuple):
    name: str
    path: str
    script: Script


def entries_of(roster: Roster, readings: Mapping[Path, Reading]) -> Entries:
    skipped, entries = dict(roster.skipped), list[_Entry]()
    for student in roster.students:
        chosen = _chosen(student, readings)
        within = {file: roster.label(file).partition("/")[2] for file in chosen}
        for file in student.files:
            script, name = readings[file].script, student_name(student.path)
            if file in chosen:
                script = script if file == student.path else replace(script, works_in_folder=True)
                name = name if len(chosen) == 1 else f"{name} ({within[file]})"
                entries.append(_Entry(name, roster.label(file), script))
            elif chosen:
                skipped[roster.label(file)] = f"that student's bot is in {listed(within.values())}."
            else:
                skipped[roster.label(file)] = script.problem or NO_BOT
    found = Entries(skipped=dict(sorted(skipped.items())))
    for name, entry in zip(unique_names([(each.name, each.path) for each in entries]), entries, strict=True):
        found.bots[name], found.files[name] = entry.script, entry.path
    return found


def _chosen(student: StudentFiles, readings: Mapping[Path, Reading]) -> list[Path]:
    """The file that most plainly holds a bot. Several that tie are all entered, rather than guess.

    A loose `.py` file is always entered. A loose notebook with no bot may well be the teacher's own.
    """
    if student.files == (student.path,) and student.path.suffix.lower() == ".py":
        return [student.path]
    ranks = {
        file: (readings[file].claim, original_stem(file).lower() == "bot")
        for file in student.files
        if readings[file].claim is not Claim.NONE
    }
    return [file for file in ranks if ranks[file] == max(ranks.values())]
