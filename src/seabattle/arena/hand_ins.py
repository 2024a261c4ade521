"""Chooses each student's bot, and accounts for every file: it is entered, or skipped for a reason."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from seabattle.arena.reading import NO_BOT, Claim, Reading
from seabattle.arena.students import Roster, Student, original_stem, stem_and_copy
from seabattle.sea.errors import listed


@dataclass
class Entries:
    """Paths are relative to the folder, with `/` between their parts."""

    bots: dict[str, object] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The path of each entry, by its name."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason for each other path."""
    without_a_bot: dict[str, str] = field(default_factory=dict)
    """Why each other student has no entry."""
    folders: tuple[Path, ...] = ()
    """Where the hand-ins lie."""


def entries_of(roster: Roster, readings: Mapping[Path, Reading]) -> Entries:
    found = Entries(skipped=dict(roster.skipped))
    for student in roster.students:
        chosen = _chosen(roster, student, readings)
        for file in student.files:
            script, label = readings[file].script, roster.label(file)
            if file in chosen:
                name = student.name if len(chosen) == 1 else f"{student.name} ({label.split('/', 1)[-1]})"
                while name in found.bots:
                    name += " (another)"
                found.bots[name] = replace(
                    script, files=roster.files_for(student, file), place=student.own[file]
                )
                found.files[name] = label
            elif chosen:
                found.skipped[label] = f"that student's bot is in {listed(map(roster.label, chosen))}."
            else:
                found.skipped[label] = script.problem or NO_BOT
        if not chosen:
            found.without_a_bot[student.name] = roster.status_of(student, found.skipped)
    return found


def _chosen(roster: Roster, student: Student, readings: Mapping[Path, Reading]) -> list[Path]:
    """The file that most plainly holds a bot, or its latest copy. Several that tie are all entered."""
    named = {file: Path(student.own[file]) for file in student.files}
    ranks = {
        file: (readings[file].claim, original_stem(named[file]).lower() == "bot")
        for file in student.files
        if readings[file].claim is not Claim.NONE
    }
    if not ranks:  # A loose `.py` file can only be meant as a bot, and running it tells best what is wrong.
        loose = [file for file in named if "/" not in roster.label(file) and file.suffix.lower() == ".py"]
        return loose[-1:]
    plainest = [file for file in ranks if ranks[file] == max(ranks.values())]
    latest = {
        named[file].with_stem(original_stem(named[file])): file
        for file in sorted(plainest, key=lambda file: stem_and_copy(named[file])[1])
    }
    return list(latest.values())
