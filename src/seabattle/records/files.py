"""Reads small text files, and refuses the rest with the cause."""

import os
from pathlib import Path

from seabattle.sea.errors import SeaBattleError, quote

PathLike = str | os.PathLike[str]


def checked_path(path: object) -> Path:
    if isinstance(path, str | os.PathLike):
        return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on a name like "~$grid.csv")
    raise SeaBattleError(f"path must be a file's path, not {quote(path)}.")


def read_text(path: PathLike, longest: int) -> str:
    file = checked_path(path)
    try:
        with file.open(encoding="utf-8-sig") as opened:
            text = opened.read(longest + 1)
    except OSError as error:
        raise SeaBattleError(f"{quote(str(path))} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise SeaBattleError(
            f"{quote(str(path))} is not UTF-8 text. Save it as UTF-8, or as CSV UTF-8."
        ) from error
    if len(text) > longest:
        raise SeaBattleError(f"{quote(str(path))} is too large: the limit is {longest:,} characters.")
    return text
