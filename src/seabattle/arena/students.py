"""Finds the students in a folder or a zip of hand-ins, and each student's own files."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from seabattle.arena.scripts import original_stem, stem_and_copy
from seabattle.sea.errors import SeaBattleError, counted, listed, quote
from seabattle.sea.files import checked_path

MOST_MEGABYTES_IN_A_ZIP, MOST_FILES_IN_A_ZIP = 500, 20_000
_ARCHIVES = ".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"
_DATA = ".csv", ".tsv", ".xlsx", ".json", ".npy", ".npz", ".pkl"
_MADE_BY_PROGRAMS = {"__MACOSX", "__pycache__", "site-packages", "venv", "Thumbs.db", "desktop.ini"}
_MOST_PATHS_IN_A_LINE = 12
_DIGITS_IN_A_SURE_ID = 5  # A shorter number may be a week or a year.
_HELPER = "a name that starts with _ marks a helper, which hand-ins may import."
_RECEIPT = "Blackboard's receipt."
_ZIP_FLAG_PASSWORD, _ZIP_FLAG_UTF8 = 0x1, 0x800

# How course sites name a hand-in. `file` is the student's name for it, and `start` a title and a user name.
_BLACKBOARD = re.compile(r"(?P<start>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]*_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<name>\w*?)_?(?P<late>LATE_)?(?P<id>(?<![^_])anon_[a-zA-Z\d]+|(?<=_)\d+)"
    r"_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)


class Student(NamedTuple):
    name: str
    """No other student has it."""
    id: str
    """The course site's ID for them, or "" if no course site named their files."""
    late: bool
    """Whether the course site calls their work late. Only Canvas says so in its names."""
    files: tuple[Path, ...]
    """Their files of the suffixes asked for, with earlier attempts and copies first. There may be none."""
    own: dict[Path, str]
    """All that they handed in, each with the path that it had in their own folder."""
    site: str
    """Canvas, Moodle, Blackboard or ""."""


class _Origin(NamedTuple):
    """What the name of a file or folder at the top of the hand-ins says about it."""

    name: str
    id: str = ""
    late: bool = False
    attempt: str = ""
    """Blackboard's time of handing in."""
    file: str = ""
    """The student's name for a loose file. A Blackboard receipt has none."""
    site: str = ""


@contextmanager
def students_in(
    place: object,
    *,
    suffixes: Sequence[str],
    handed_out: Collection[str] = (),
    user_names: Collection[str] = (),
) -> Iterator["HandIns"]:
    """The students in a folder, or in a zip as course sites export it.

    Two files are one student's only if a course site's ID or their subfolder says so. Any other loose file is
    a student, named after the file. Every file is either in a student's `files` or in `.skipped`.

    suffixes: the files wanted, `[".ipynb"]` or `[".py", ".ipynb"]`.
    handed_out: the stems of files that the whole class was given, which tell nothing of whose they are.
    user_names: those on the class's roster, which tell where the title ends in Blackboard's names.

    A zip is unpacked into a temporary folder, so its paths hold only inside the `with`. Raises
    `SeaBattleError` if `place` is neither, or if it unpacks to over 500 MB or 20,000 files.
    """
    path = checked_path(place)
    if path.is_dir():
        yield HandIns(_origins(sorted(path.iterdir()), user_names), suffixes, {})
    elif path.suffix.lower() == ".zip" and path.is_file():
        with TemporaryDirectory(prefix="seabattle-", ignore_cleanup_errors=True) as temporary:
            folder = Path(temporary, path.stem.strip(".") or "zip")
            folder.mkdir()
            damaged = _unpack(path, folder)
            items = _unwrapped(folder, suffixes, {"bot", *handed_out})
            yield HandIns(_origins(items, user_names), suffixes, damaged)
    else:
        raise SeaBattleError(f"{quote(str(place))} is not a folder or a zip of hand-ins.")


class HandIns:
    """`students`, in order of name, and `skipped`, the reason for every unwanted file by its `label`."""

    def __init__(
        self, origins: dict[Path, _Origin], suffixes: Sequence[str], damaged: dict[Path, str]
    ) -> None:
        """`origins` has the files and folders at the top of the hand-ins."""
        self._item_of = {file: item for item in origins for file in _files_under(item)}
        self._origin = {file: origins[item] for file, item in self._item_of.items()}
        self._damaged = damaged
        self._helpers: list[Path] = []
        self.skipped: dict[str, str] = {}
        people: dict[object, list[Path]] = {}
        for file, item in self._item_of.items():
            label, origin = self.label(file), origins[item]
            if any(map(_is_clutter, label.split("/"))):
                self.skipped[label] = "hidden, or made by a program."
            elif label.startswith("_") and not origin.id:
                self.skipped[label] = damaged.get(file, _HELPER)
                self._helpers.append(file)
            else:
                if why := damaged.get(file) or _why_unwanted(file, origin, suffixes):
                    self.skipped[label] = why
                if origin.id or file != item or not _is_data(file):  # A loose table is nobody's.
                    people.setdefault((origin.name, origin.id) if origin.id else item, []).append(file)
        self.students = sorted(self._named_apart([self._student(files) for files in people.values()]))

    def label(self, file: Path) -> str:
        """The path to show: from the top of the folder, with `/` between its parts."""
        return _text(file.relative_to(self._item_of[file].parent).as_posix())

    def files_for(self, student: Student, hand_in: Path) -> dict[str, Path]:
        """What to copy to run one of a student's `files`, by the relative path that each copy should have.

        These are the student's own files, with the hand-in at `student.own[hand_in]`, and beside it the
        class's helpers, whose names start with `_`. Of files with one name, the hand-in's own attempt's is
        taken, or else the latest.
        """
        folder = PurePosixPath(student.own[hand_in]).parent
        found = {(folder / self.label(file)).as_posix(): file for file in self._helpers if file.is_file()}
        attempt = self._origin[hand_in].attempt
        for file in sorted(student.own, key=lambda file: self._origin[file].attempt == attempt):
            leads_elsewhere = not file.resolve().is_relative_to(self._item_of[file].resolve())
            if file.is_file() and not leads_elsewhere and file not in self._damaged:
                found[student.own[file]] = file
        return found | {student.own[hand_in]: hand_in}

    def status_of(self, student: Student, skipped: Mapping[str, str]) -> str:
        """Why a student has no result, from the reasons why their files were skipped."""
        reasons = [
            f"{_text(student.own[file])}: {skipped[self.label(file)]}"
            for file in student.files or student.own
            if skipped[self.label(file)] != _RECEIPT
        ]
        return " ".join(list(dict.fromkeys(reasons))[:3]) or "There is a receipt, but no file."

    def _student(self, files: list[Path]) -> Student:
        files = sorted(files, key=lambda file: (self._origin[file].attempt, stem_and_copy(file)[1]))
        origins, own = [self._origin[file] for file in files], {}
        for file, origin in zip(files, origins, strict=True):
            item = self._item_of[file]
            own[file] = (origin.file or file.name) if file == item else file.relative_to(item).as_posix()
        wanted = tuple(file for file in files if self.label(file) not in self.skipped)
        first, late = origins[0], any(each.late for each in origins)
        return Student(_text(first.name), first.id, late, wanted, own, first.site)

    def _named_apart(self, students: list[Student]) -> Iterator[Student]:
        """Namesakes go by their IDs or their files. One who alone has work to show keeps the name."""
        everyone = Counter(each.name for each in students)
        with_work = Counter(each.name for each in students if each.files or each.id)
        taken = set[str]()
        for student in sorted(students, key=lambda each: everyone[each.name]):
            name, item = student.name, self._item_of[next(iter(student.own))]
            if (with_work if student.files or student.id else everyone)[name] > 1:
                name = f"{name} {student.id}" if student.id else _text(item.name)
            while name in taken:
                name += " (another)"
            taken.add(name)
            yield student._replace(name=name)


def _why_unwanted(file: Path, origin: _Origin, suffixes: Sequence[str]) -> str | None:
    suffix = file.suffix.lower()
    if origin.attempt and not origin.file and suffix == ".txt":
        return _RECEIPT
    if file.is_dir():
        return "a folder that is empty, is a link or cannot be read."
    if suffix in _ARCHIVES:
        return "an archive. Unpack it into a folder with the student's name."
    if suffix in suffixes:
        return None if file.is_file() else "a broken link, or no ordinary file."
    if (meant := Path(file.stem).suffix.lower()) in suffixes and suffix in (".txt", ".json"):
        return f"the name ends in {meant}{suffix}. To use it, take off the {suffix}."
    return "neither a .py file nor a notebook." if ".py" in suffixes else "not a notebook."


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


def _origins(items: Sequence[Path], user_names: Collection[str] = ()) -> dict[Path, _Origin]:
    plain = {item: _Origin(item.name if item.is_dir() else _bare_stem(item)) for item in items}
    moodle = {
        item: _Origin(named["name"], named["id"], file=named["file"], site="Moodle")
        for item, named in _matches(_MOODLE, items).items()
    }
    return plain | _from_canvas(items) | moodle | _from_blackboard(items, user_names)


def _matches(pattern: re.Pattern[str], items: Sequence[Path]) -> dict[Path, re.Match[str]]:
    visible = [item for item in items if not _is_clutter(item.name)]
    return {item: named for item in visible if (named := pattern.fullmatch(_text(item.name)))}


def _from_canvas(items: Sequence[Path]) -> dict[Path, _Origin]:
    """People name files such as `lab_3_1_ada.py` too, and a class of those must not become student 3."""
    matches = _matches(_CANVAS, [item for item in items if not item.name.startswith("_")])
    uploads = Counter(named.group("name", "upload") for named in matches.values() if named["upload"])
    short_ids = [named["id"] for named in matches.values() if len(named["id"]) < _DIGITS_IN_A_SURE_ID]
    if len({named["name"] for named in matches.values()}) == 1 and len(set(short_ids)) < len(short_ids):
        return {}
    return {
        item: _Origin(
            named["name"] or named["id"], named["id"], bool(named["late"]), file=named["file"], site="Canvas"
        )
        for item, named in matches.items()
        if uploads[named.group("name", "upload")] <= 1  # Canvas numbers each upload anew.
    }


def _from_blackboard(items: Sequence[Path], user_names: Collection[str]) -> dict[Path, _Origin]:
    """A student's receipt has their user name. All the others lose the same title, so no two become one."""
    matches = _matches(_BLACKBOARD, items)
    receipts = {named["start"]: _user_in(item) for item, named in matches.items() if not named["file"]}
    title = _title_of({named["start"] for named in matches.values()}, [*user_names, *receipts.values()])
    origins = {}
    for item, named in matches.items():
        start, user = named["start"], receipts.get(named["start"])
        if not user or not start.endswith(f"_{user}"):
            user = start.removeprefix(title)
        file = named["file"] or ""
        origins[item] = _Origin(user, user, attempt=named["time"], file=file, site="Blackboard")
    return origins


def _title_of(starts: Collection[str], user_names: Collection[str]) -> str:
    """The `TITLE_` of each `TITLE_USER`, where both may hold underscores. It leaves the most known users.

    If none is known, it is what they all start with, less a last `s_` or `uni_cs_`, as user names may have.
    """
    shared = os.path.commonprefix([start[:-1] for start in starts])  # noqa: RUF071 (these are not paths)
    titles = [shared[: underscore.end()] for underscore in re.finditer("_", shared)] or [""]
    # A title that has spaces does not also join its words with underscores.
    users_word = "[a-z]+" if " " in shared else "[a-z]{1,3}"
    guess = re.sub(f"(?<=[^_]_)({users_word}_)+$", "", titles[-1])
    known = {user.casefold() for user in user_names}

    def users_known(title: str) -> int:
        return sum(start.removeprefix(title).casefold() in known for start in starts)

    return max([guess, *titles], key=users_known)


def _user_in(receipt: Path) -> str:
    """Its first line is like `Name: Jo Smith (j_smith)`."""
    with suppress(OSError), receipt.open(encoding="utf-8", errors="replace") as lines:
        return lines.readline(1000).rpartition("(")[2].strip().removesuffix(")")
    return ""


def _bare_stem(file: Path) -> str:
    """`ada` for `ada.py`, and for the `ada.py.txt` that a browser may make of it."""
    return re.sub(r"\.(py|ipynb)$", "", file.stem)


def _is_data(file: Path) -> bool:
    return file.suffix.lower() in _DATA and _bare_stem(file) == file.stem


def _files_under(item: Path) -> Iterator[Path]:
    """A folder that has no work in it, or cannot be looked into, stands for itself."""
    try:
        inside = sorted(item.iterdir())
    except OSError:
        inside = []
    if all(_is_clutter(each.name) for each in inside):
        yield item
    for each in inside:
        yield from [each] if each.is_symlink() else _files_under(each)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _MADE_BY_PROGRAMS


def _unpack(path: Path, folder: Path) -> dict[Path, str]:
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
        uses = Counter[str]()
        for member in members:
            name = PurePosixPath(_name_in_zip(member))
            if member.is_dir():
                member.filename = f"{name}/"
            else:  # A second file of one name must not replace the first.
                copy = uses[str(name).casefold()]
                uses[str(name).casefold()] += 1
                member.filename = str(name.with_stem(f"{name.stem} ({copy})") if copy else name)
            try:
                archive.extract(member, folder)
            except Exception as error:  # Each method of compression has errors of its own.
                locked = member.flag_bits & _ZIP_FLAG_PASSWORD
                why = "it needs a password" if locked else str(error).rstrip(".")
                damaged[_stand_in(folder, member.filename)] = f"it cannot be unpacked: {why}."
    return damaged


def _name_in_zip(member: ZipInfo) -> str:
    """A Mac writes names in UTF-8 without the flag that says so, and Windows may write backslashes."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _ZIP_FLAG_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _text(name)


def _stand_in(folder: Path, name: str) -> Path:
    """An empty file in place of a damaged one, so that its student is still found."""
    parts = [re.sub(r'[:*?"<>|]', "_", part) for part in name.split("/") if part.strip(".")]
    file = folder.joinpath(*(part.encode()[:240].decode(errors="ignore") for part in parts))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    except OSError as error:
        raise SeaBattleError(
            f"{quote(name)} cannot be unpacked. Unpack the zip, and give the folder."
        ) from error
    return file


def _unwrapped(folder: Path, suffixes: Sequence[str], handed_out: Collection[str]) -> list[Path]:
    """The hand-ins in an unpacked zip, which may hold the class's folder inside others, or one student's."""
    items = sorted(folder.iterdir())
    work = [item for item in _contents(folder) if item.is_dir() or item.suffix.lower() in suffixes]
    if any(origin.id for origin in _origins(items).values()):
        return items
    if len(work) == 1 and work[0].is_dir() and not _is_one_students(work[0], suffixes, handed_out):
        beside = [item for item in items if item != work[0]]
        return [*_unwrapped(work[0], suffixes, handed_out), *beside]
    names_nobody = all(item.is_dir() or original_stem(item) in handed_out for item in work)
    has_loose_work = not all(item.is_dir() for item in work)
    one_student = has_loose_work and names_nobody and _is_one_students(folder, suffixes, handed_out)
    return [folder] if one_student else items


def _is_one_students(folder: Path, suffixes: Sequence[str], handed_out: Collection[str]) -> bool:
    """Whether it holds only what was handed out, each once, or one file of work with its modules and data."""
    files = [
        file for file in _files_under(folder) if not any(map(_is_clutter, file.relative_to(folder).parts))
    ]
    work = [file for file in files if file.suffix.lower() in suffixes]
    if not work or any(each.id for each in _origins([*_contents(folder), *files, work[0].parent]).values()):
        return False
    if all(file.parent == folder and original_stem(file) in handed_out for file in work):
        return len({original_stem(file) for file in work}) == len(work)
    modules = [file for file in work[0].parent.iterdir() if file.suffix == ".py"]
    data = [file for file in files if _is_data(file) and file.is_relative_to(work[0].parent)]
    return len(work) == 1 and set(files) <= {*work, *modules, *data}


def _contents(folder: Path) -> list[Path]:
    return [item for item in folder.iterdir() if not _is_clutter(item.name)]


def _text(name: str) -> str:
    """A name made on another system may not be valid text, and a Mac keeps accents apart from letters."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
