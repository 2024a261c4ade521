"""The table of rooms. A room is a set of named JSON parts, so a change rewrites one small row."""

import sqlite3
import threading
from functools import partial
from hashlib import sha256
from pathlib import Path

from seabattle.play.match import name_key
from seabattle.screens.scheduler import Action
from seabattle.sea.errors import SeaBattleError
from seabattle.store.database import (
    PATIENTLY,
    StoreError,
    compact,
    home,
    private_folder,
    reading,
    transaction,
)

Parts = dict[str, str]

_held: dict[tuple[Path, str], "StoredRoom"] = {}
"""The rooms that this kernel has open, or has closed and has yet to finish writing."""
_holding = threading.RLock()


class StoredRoom:
    """A room's one writer. The operating system holds a file lock for it, which ends if the kernel dies."""

    def __init__(self, name: str) -> None:
        from filelock import FileLock, Timeout  # Not installed in a browser.

        self._folder, self._key = home(), name_key(name)
        self.in_use = True
        self.cannot_write: StoreError | None = None
        """Why no file lock could be made, if none could. The room is then played but never written."""
        file = self._folder / "rooms" / f"{sha256(self._key.encode()).hexdigest()[:32]}.lock"
        self._file_lock = FileLock(file, thread_local=False)
        try:
            private_folder(self._folder, "rooms")
            self._file_lock.acquire(blocking=False)
        except Timeout:
            raise SeaBattleError(
                f"The room {name} is open in another notebook. Close it there, or shut that kernel down."
            ) from None
        except OSError as error:
            self.cannot_write = StoreError(f"The data folder cannot be used: {error.strerror}.")
        try:
            self.parts = self._written = self._read()
        except BaseException:
            self._file_lock.release()
            raise

    def update(self, changed: Parts) -> None:
        self.parts = self.parts | changed  # A new dict, since another thread may be writing the old one.

    def write(self, store: sqlite3.Connection) -> Action | None:
        """Write what has changed, and return what to do once that is committed."""
        parts = self.parts
        if not self._file_lock.is_locked:
            return None
        [rows] = store.execute("SELECT count(*) FROM room_parts WHERE room = ?", [self._key]).fetchone()
        # Rows are missing if the file has been moved away, and then the new file needs the whole room.
        stored = self._written if rows >= len(self._written) else {}
        store.executemany(
            "INSERT INTO room_parts VALUES (?, ?, ?) "
            "ON CONFLICT (room, part) DO UPDATE SET data = excluded.data",
            [(self._key, part, data) for part, data in parts.items() if data != stored.get(part)],
        )
        return partial(self._note_written, parts)

    def close(self) -> None:
        """Other kernels can open the room as soon as all of it is written."""
        with _holding:
            self.in_use = False
            self._release_if_done()

    def delete(self) -> None:
        """The file is then rebuilt, since SQLite would leave the students' names in its unused pages."""
        if self.cannot_write:
            raise self.cannot_write
        with transaction(writing=True, wait=PATIENTLY) as store:
            store.execute("DELETE FROM room_parts WHERE room = ?", [self._key])
            self.parts = self._written = {}
        compact()

    def _read(self) -> Parts:
        with reading(PATIENTLY) as store:
            rows = store.execute("SELECT * FROM room_parts WHERE room = ? ORDER BY rowid", [self._key])
            return {row["part"]: row["data"] for row in rows}

    def _note_written(self, parts: Parts) -> None:
        with _holding:
            self._written = parts
            self._release_if_done()

    def _release_if_done(self) -> None:
        done = self.cannot_write or self.parts.items() <= self._written.items()
        if done and not self.in_use and _held.get((self._folder, self._key)) is self:
            del _held[self._folder, self._key]
            self._file_lock.release()


def hold(name: str) -> StoredRoom:
    """Become a room's writer. A room whose last changes are still unwritten comes back with them."""
    key = home(), name_key(name)
    with _holding:
        if room := _held.get(key):
            room.in_use = True
            return room
    room = _held[key] = StoredRoom(name)  # Reading waits for the writer's thread, which may need `_holding`.
    return room
