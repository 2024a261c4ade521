"""Choices that outlast the kernel (S14), in one small JSON file."""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

from seabattle.store.home import StoreError, home

T = TypeVar("T")
VERSION = 1
FILE_NAME = "preferences.json"


def recall() -> dict[str, Any]:
    try:
        stored = json.loads((home() / FILE_NAME).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise StoreError(f"Choices are not remembered, because {FILE_NAME} cannot be read.") from error
    if not isinstance(stored, dict) or stored.get("version") != VERSION:
        raise StoreError(
            f"Choices are not remembered, because {FILE_NAME} is damaged or from a newer release."
        )
    return stored


def remember(**choices: object) -> None:
    """Add to the stored choices. A file that cannot be read is left as it is."""
    stored = {"version": VERSION, **recall(), **choices}
    try:
        home().mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=home(), suffix=".tmp", delete=False, encoding="utf-8") as draft:
            json.dump(stored, draft)
        Path(draft.name).replace(home() / FILE_NAME)
    except OSError as error:
        raise StoreError(f"Choices are not remembered: {error.strerror} in the data folder.") from error


def recalled(name: str, kind: type[T]) -> T | None:
    """One choice. A file that cannot be read has none."""
    with suppress(StoreError):
        if isinstance(value := recall().get(name), kind):
            return value
    return None
