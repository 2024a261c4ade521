"""Reads and writes small text files."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import invalidate_caches
from itertools import count
from pathlib import Path
from uuid import uuid4

from seabattle.sea.errors import SeaBattleError, quote
from seabattle.sea.slow_imports import DataFrame

PathLike = str | os.PathLike[str]


def checked_path(path: object) -> Path:
    if isinstance(path, str | os.PathLike):
        return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like "~$grid.csv")
    raise SeaBattleError(f"path must be a file's path, not {quote(path)}.")


def read_text(path: PathLike, longest: int, errors: str = "strict") -> str:
    file = checked_path(path)
    try:
        with file.open(encoding="utf-8-sig", errors=errors) as opened:
            text = opened.read(longest + 1)
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be read: {error.strerror}.") from error
    except ValueError:
        text = None
    if text is None or "\0" in text:
        raise SeaBattleError(f"{quote(str(path))} is not UTF-8 text. Save it as UTF-8, or as CSV UTF-8.")
    if len(text) > longest:
        raise SeaBattleError(f"{quote(str(path))} is too large: the limit is {longest:,} characters.")
    return text


def read_bytes(file: Path, name: str, most_megabytes: int) -> bytes:
    """`name` is what an error's message calls the file."""
    try:
        if file.stat().st_size > most_megabytes * 10**6:
            raise SeaBattleError(f"{name} is too large: the limit is {most_megabytes} MB.")
        return file.read_bytes()
    except OSError as error:
        raise SeaBattleError(f"{name} cannot be read: {error.strerror}.") from error


def require_writable(file: Path) -> None:
    """Replacing a file, or being root, would get round its being read-only. Raises `PermissionError`."""
    if file.exists() and not (os.access(file, os.W_OK) and file.stat().st_mode & stat.S_IWUSR):
        raise PermissionError(errno.EACCES, "the file is read-only")


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A new file, which takes the place of `path` only if the block ends well."""
    file = path.resolve()
    require_writable(file)
    draft = file.parent / f".{uuid4().hex}.tmp"
    try:
        yield draft
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """A failure raises `OSError`, and leaves any old file whole and nothing else behind."""
    with _draft_of(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def saving(path: PathLike, *suffixes: str) -> Iterator[Path]:
    """A draft of the file that a user has named. A failure is refused, and leaves any old file whole."""
    file = checked_path(path)
    if suffixes and file.suffix.lower() not in suffixes:
        raise SeaBattleError(f"The file's name must end in {suffixes[0]}, and {quote(file.name)} does not.")
    try:
        with _draft_of(file) as draft:
            yield draft
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be written: {error.strerror}.") from error


def files_under(folder: Path) -> set[str]:
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Each goes at its path under `folder`. A module among them can be imported at once."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    invalidate_caches()


def csv_text(table: DataFrame) -> str:
    """For a spreadsheet. Text that it would take for a formula gets a leading apostrophe."""
    return table.astype(object).map(as_text).rename(columns=as_text).to_csv(index=False)  # 5 stays 5, not 5.0


def csv_bytes(table: DataFrame) -> bytes:
    return csv_text(table).encode("utf-8-sig", "backslashreplace")


def write_csv(table: DataFrame, path: PathLike, *, complete: bool) -> None:
    """Loses no file that is there: it is copied first, or left alone if the table is not `complete`."""
    file, content = checked_path(path), csv_bytes(table)
    try:
        if file.is_file() and file.read_bytes() not in (content, b""):
            if complete:
                require_writable(file)
                keep_a_copy(file)
            else:
                file = unused_name(file, "unfinished")
                print(f"This result is unfinished, so it is in {file}, and {path} is left as it was.")
        file.write_bytes(content)
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be written: {error}.") from error


def keep_a_copy(file: Path) -> None:
    copy = shutil.copy2(file, unused_name(file, "earlier"))
    print(f"What {file.name} held before is kept in {copy}.")


def unused_name(file: Path, word: str) -> Path:
    """The first that is free of `marks (word 1).csv`, `marks (word 2).csv` and so on."""
    names = (file.with_stem(f"{file.stem} ({word} {number})") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def as_text(cell: object) -> object:
    risky = isinstance(cell, str) and (
        cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(tuple("\t\r"))
    )
    return f"'{cell}" if risky else cell
