"""Goes through a folder of hand-ins, and accounts for every file: it is entered, or skipped for a reason."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from seabattle.arena.reading import NO_BOT, SUFFIXES, Claim, read_hand_in
from seabattle.arena.scripts import Script
from seabattle.sea.errors import SeaBattleError, listed, quote
from seabattle.sea.files import checked_path

_ARCHIVES = ".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"
_MADE_BY_PROGRAMS = {"__MACOSX", "__pycache__", "site-packages", "venv"}
_MOST_PATHS_IN_A_LINE = 12


@dataclass
class HandIns:
    """Paths are relative to the folder, with `/` between their parts."""

    bots: dict[str, object] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The path of each entry, by its name."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The reason for each other path."""

    def skipped_in_words(self) -> list[str]:
        """A line for each reason."""
        by_reason: dict[str, list[str]] = {}
        for path, reason in self.skipped.items():
            by_reason.setdefault(reason, []).append(path)
        lines = []
        for reason, paths in by_reason.items():
            shown, others = paths[:_MOST_PATHS_IN_A_LINE], len(paths) - _MOST_PATHS_IN_A_LINE
            lines.append(f"Skipped {listed([*shown, f'{others:,} more'] if others > 0 else shown)}: {reason}")
        return lines


def hand_ins(folder: object) -> HandIns:
    root = checked_path(folder)
    if not root.is_dir():
        raise SeaBattleError(
            f"{quote(str(folder))} is not a folder. Give a folder of hand-ins, or a dict of bots."
        )
    skipped: dict[Path, str] = {}
    entries: list[tuple[str, Path, Script]] = []
    for item in sorted(root.iterdir()):
        code = []
        for file in _files_under(item) if item.is_dir() else [item]:
            if reason := _why_not_code(file, file.relative_to(root).parts):
                skipped[file] = reason
            else:
                code.append(file)
        if code:
            entries += (
                _of_a_student(item, code, skipped) if item.is_dir() else _of_a_loose_file(item, skipped)
            )

    found = HandIns(skipped={_text(file.relative_to(root)): skipped[file] for file in sorted(skipped)})
    paths = [_text(file.relative_to(root)) for _, file, _ in entries]
    uses = Counter([*(name for name, _, _ in entries), *paths])
    for (name, _, script), path in zip(entries, paths, strict=True):
        unique = _text(Path(name)) if uses[name] == 1 else path
        found.bots[unique], found.files[unique] = script, path
    return found


def _files_under(folder: Path) -> Iterator[Path]:
    """A folder that is empty, or cannot be looked into, stands for itself."""
    try:
        items = sorted(folder.iterdir())
    except OSError:
        items = []
    if not items:
        yield folder
    for item in items:
        yield from _files_under(item) if item.is_dir() and not item.is_symlink() else [item]


def _why_not_code(file: Path, parts: tuple[str, ...]) -> str | None:
    if any(part.startswith(".") or part in _MADE_BY_PROGRAMS for part in parts):
        return "hidden, or made by a program."
    if parts[0].startswith("_"):
        return "a name that starts with _ marks a helper, which bots may import."
    if file.is_dir():
        return "a folder that is empty, is a link or cannot be read."
    suffix = file.suffix.lower()
    if suffix in _ARCHIVES:
        return "an archive. Unpack it into a folder with the student's name."
    if suffix not in SUFFIXES:
        if (meant := Path(file.stem).suffix.lower()) in SUFFIXES and suffix in (".txt", ".json"):
            return f"the name ends in {meant}{suffix}. To enter it, take off the {suffix}."
        return "neither a .py file nor a notebook."
    return None if file.is_file() else "a broken link, or no ordinary file."


def _of_a_loose_file(file: Path, skipped: dict[Path, str]) -> list[tuple[str, Path, Script]]:
    """A `.py` file is always entered. A notebook with no bot may well be the teacher's own."""
    script, claim = read_hand_in(file)
    if claim is Claim.NONE and file.suffix.lower() != ".py":
        skipped[file] = script.problem or NO_BOT
        return []
    return [(file.stem, file, script)]


def _of_a_student(folder: Path, code: list[Path], skipped: dict[Path, str]) -> list[tuple[str, Path, Script]]:
    """The file that most plainly holds a bot. Several that tie are all entered, rather than guess."""
    readings = {file: read_hand_in(file) for file in code}
    ranks = {file: (claim, file.stem.lower() == "bot") for file, (_, claim) in readings.items() if claim}
    chosen = [file for file in ranks if ranks[file] == max(ranks.values())]
    entered = [_text(file.relative_to(folder)) for file in chosen]
    for file, (script, _) in readings.items():
        if not chosen:
            skipped[file] = script.problem or NO_BOT
        elif file not in chosen:
            skipped[file] = f"that student's bot is in {listed(entered)}."
    return [
        (
            folder.name if len(chosen) == 1 else f"{folder.name} ({path})",
            file,
            replace(readings[file].script, works_in_folder=True),
        )
        for file, path in zip(chosen, entered, strict=True)
    ]


def _text(path: Path) -> str:
    """A name from an archive made on another system may not be valid text."""
    return path.as_posix().encode(errors="backslashreplace").decode()
