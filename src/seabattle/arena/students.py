"""Finds each student's files in a folder or a zip of hand-ins. It opens none of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.files import checked_path

MOST_MEGABYTES_IN_A_ZIP, MOST_FILES_IN_A_ZIP = 500, 20_000
_ARCHIVES = ".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"
_MADE_BY_PROGRAMS = {"__MACOSX", "__pycache__", "site-packages", "venv"}
_NUMBERED_COPY = re.compile(r"(.+?) ?\((\d{1,2})\)")  # A longer number is a student's own.
# What a whole class calls its file. Saved side by side, the copies are different students'.
_NOBODYS_NAME = re.compile(r"bot|untitled\d*|\d\d-[a-z-]+", re.IGNORECASE)
_MOST_PATHS_IN_A_LINE = 12
# How Moodle, Canvas and Blackboard begin the name of a hand-in.
_EXPORTED = (
    re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_"),
    re.compile(r"(?P<name>[^\W\d_]+)_(?:LATE_)?(?P<id>\d+)_\d+_"),
    re.compile(r".+_(?P<id>(?P<name>[^_]+))_attempt_\d{4}(?:-\d\d){5}"),
)


class StudentFiles(NamedTuple):
    name: str
    """No other student has it."""
    path: Path
    """Their own folder, or their one loose file."""
    files: tuple[Path, ...]
    """One or more, of the suffixes asked for."""


@contextmanager
def students_in(
    place: object, *, suffixes: Sequence[str], handed_out: Collection[str] = ()
) -> Iterator["Roster"]:
    """The students in a folder, or in a zip as course sites export it.

    A student is a loose file or a subfolder, and is named after it. Of `work.py` and `work (1).py`, the
    numbered copy is the newer, and the other is skipped. Every file is either a student's or in `.skipped`.

    suffixes: the files wanted, `[".ipynb"]` or `[".py", ".ipynb"]`.
    handed_out: the stems of files that the whole class was given. Loose copies are different students'.

    A zip is unpacked into a temporary folder, so its paths hold only inside the `with`. Raises
    `SeaBattleError` if `place` is neither, or if it unpacks to over 500 MB or 20,000 files.

        with students_in("week 3.zip", suffixes=[".ipynb"]) as roster:
            for student in roster.students:
                print(student.name, [roster.label(file) for file in student.files])
            print(*skipped_in_words(roster.skipped), sep="\\n")
    """
    path = checked_path(place)
    if path.is_dir():
        yield Roster(path, suffixes, {}, handed_out)
    elif path.suffix.lower() == ".zip" and path.is_file():
        with TemporaryDirectory(prefix="seabattle-", ignore_cleanup_errors=True) as folder:
            damaged = _unpack(path, Path(folder))
            root, beside = _inside_wrapping(Path(folder), suffixes)
            outside = {_text(file.name): "beside the folder of hand-ins." for file in beside}
            yield Roster(root, suffixes, damaged | outside, handed_out)
    else:
        raise SeaBattleError(f"{quote(str(place))} is not a folder or a zip of hand-ins.")


class Roster:
    """`students`, in order of name, and `skipped`, the reason for every other file by its `label`."""

    def __init__(
        self, root: Path, suffixes: Sequence[str], skipped: dict[str, str], handed_out: Collection[str]
    ) -> None:
        self._root, self._suffixes, self.skipped = root, suffixes, skipped
        found = {item: files for item in sorted(root.iterdir()) if (files := self._wanted_files(item))}
        named = [item for item in found if not _names_nobody(item, handed_out)]
        for older, newer in _replaced(named).items():
            for file in found.pop(older):
                self._skip_as_older(file, newer)
        names = unique_names([(student_name(item, handed_out), self.label(item)) for item in found])
        self.students = [
            StudentFiles(name, item, found[item]) for name, item in zip(names, found, strict=True)
        ]

    def files_by_person(self) -> dict[str, list[Path]]:
        """A course site exports each of a student's files under a long name, which starts with theirs."""
        people: dict[tuple[str, str], list[Path]] = {}
        for student in self.students:
            people.setdefault(_person(student.name), []).extend(student.files)
        return dict(zip(unique_names(list(people)), people.values(), strict=True))

    def label(self, file: Path) -> str:
        """The path to show: from the top of the folder, with `/` between its parts."""
        return _text(file.relative_to(self._root).as_posix())

    def _wanted_files(self, item: Path) -> tuple[Path, ...]:
        wanted = []
        for file in _files_under(item) if item.is_dir() else [item]:
            if reason := self._why_unwanted(file):
                self.skipped[self.label(file)] = reason
            else:
                wanted.append(file)
        replaced = _replaced(wanted)
        for older, newer in replaced.items():
            self._skip_as_older(older, newer)
        return tuple(file for file in wanted if file not in replaced)

    def _skip_as_older(self, file: Path, newer: Path) -> None:
        self.skipped[self.label(file)] = f"{_text(newer.name)} is a newer copy."

    def _why_unwanted(self, file: Path) -> str | None:
        parts, suffix = file.relative_to(self._root).parts, file.suffix.lower()
        if any(map(_is_clutter, parts)):
            return "hidden, or made by a program."
        if parts[0].startswith("_"):
            return "a name that starts with _ marks a helper, which hand-ins may import."
        if file.is_dir():
            return "a folder that is empty, is a link or cannot be read."
        if suffix in _ARCHIVES:
            return "an archive. Unpack it into a folder with the student's name."
        if suffix not in self._suffixes:
            if (meant := Path(file.stem).suffix.lower()) in self._suffixes and suffix in (".txt", ".json"):
                return f"the name ends in {meant}{suffix}. To use it, take off the {suffix}."
            return "neither a .py file nor a notebook." if ".py" in self._suffixes else "not a notebook."
        return None if file.is_file() else "a broken link, or no ordinary file."


def skipped_in_words(skipped: Mapping[str, str]) -> list[str]:
    """A line for each reason."""
    by_reason: dict[str, list[str]] = {}
    for path in sorted(skipped):
        by_reason.setdefault(skipped[path], []).append(path)
    lines = []
    for reason, paths in by_reason.items():
        shown, others = paths[:_MOST_PATHS_IN_A_LINE], len(paths) - _MOST_PATHS_IN_A_LINE
        lines.append(f"Skipped {listed([*shown, f'{others:,} more'] if others > 0 else shown)}: {reason}")
    return lines


def student_name(item: Path, handed_out: Collection[str] = ()) -> str:
    return _text(_stem(item) if _names_nobody(item, handed_out) else original_stem(item))


def original_stem(item: Path) -> str:
    """`bot` for `bot (2).py`."""
    return _stem_and_copy(item)[0]


def unique_names(names_and_labels: Sequence[tuple[str, str]]) -> list[str]:
    """Those who would share a name go by their labels."""
    uses = Counter(text for pair in names_and_labels for text in set(pair))
    return [name if uses[name] == 1 else label for name, label in names_and_labels]


def _person(name: str) -> tuple[str, str]:
    """Their name, and what to call them if a classmate has it too."""
    for pattern in _EXPORTED:
        if exported := pattern.match(name):
            return exported["name"], f"{exported['name']} {exported['id']}"
    return name, name


def _stem(item: Path) -> str:
    return item.name if item.is_dir() else item.stem


def _stem_and_copy(item: Path) -> tuple[str, int]:
    numbered = _NUMBERED_COPY.fullmatch(_stem(item))
    return (numbered[1], int(numbered[2])) if numbered else (_stem(item), 0)


def _names_nobody(item: Path, handed_out: Collection[str]) -> bool:
    return original_stem(item) in handed_out or bool(_NOBODYS_NAME.fullmatch(original_stem(item)))


def _replaced(items: Sequence[Path]) -> dict[Path, Path]:
    """Each that has a copy with a higher number beside it, and the highest such copy."""
    copies: dict[tuple[Path, str, str], list[Path]] = {}
    for item in sorted(items, key=_stem_and_copy):
        suffix = item.name.removeprefix(_stem(item)).lower()
        copies.setdefault((item.parent, original_stem(item), suffix), []).append(item)
    return {item: newest for *older, newest in copies.values() for item in older}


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


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _MADE_BY_PROGRAMS


def _unpack(path: Path, folder: Path) -> dict[str, str]:
    """Returns the reason for each file that would not come out. `ZipFile` keeps to the sizes listed."""
    try:
        archive = ZipFile(path)
    except Exception as error:
        raise SeaBattleError(f"{quote(path.name)} cannot be opened as a zip: {error}.") from error
    with archive:
        members, damaged = archive.infolist(), {}
        megabytes = sum(member.file_size for member in members) / 1e6
        if megabytes > MOST_MEGABYTES_IN_A_ZIP or len(members) > MOST_FILES_IN_A_ZIP:
            raise SeaBattleError(
                f"{quote(path.name)} holds {megabytes:,.0f} MB in {counted(len(members), 'file')}. "
                f"The most is {MOST_MEGABYTES_IN_A_ZIP} MB or {MOST_FILES_IN_A_ZIP:,} files. "
                f"Unpack it yourself, and give the folder."
            )
        for member in members:
            try:
                archive.read(member)  # First in memory, so that a damaged file is not left half written.
                archive.extract(member, folder)
            except Exception as error:  # Each method of compression has errors of its own.
                why = "it needs a password" if member.flag_bits & 1 else str(error).rstrip(".")
                damaged[_text(member.filename)] = f"it cannot be unpacked: {why}."
    return damaged


def _inside_wrapping(folder: Path, suffixes: Sequence[str]) -> tuple[Path, list[Path]]:
    """The class's folder, which a zip may hold inside others, and the files that lie beside those."""
    inner, beside = folder, list[Path]()
    while True:
        items = _contents(inner)
        match [item for item in items if item.is_dir() or item.suffix.lower() in suffixes]:
            case [only] if only.is_dir() and "_assignsubmission_" not in only.name:
                inner, beside = only, [*beside, *(item for item in items if item != only)]
            case _:  # A folder with a single file is one student's.
                return (inner, beside) if len(items) > 1 else (folder, [])


def _contents(folder: Path) -> list[Path]:
    return [item for item in folder.iterdir() if not _is_clutter(item.name)]


def _text(name: str) -> str:
    """A name from an archive made on another system may not be valid text."""
    return name.encode(errors="backslashreplace").decode()
