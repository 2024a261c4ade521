"""The store as a browser uses it, on an ordinary folder."""

import sqlite3
from contextlib import closing

import pytest

from seabattle.store.database import FILE_NAME, StoreError, transaction


@pytest.fixture(autouse=True)
def in_browser(monkeypatch):
    monkeypatch.setattr("seabattle.store.database.IN_BROWSER", True)


def test_a_write_makes_an_ordinary_file_and_a_read_or_a_failed_write_changes_nothing(home):
    with transaction():
        pass
    assert not home.exists()
    with transaction(writing=True) as store:
        store.execute("CREATE TABLE kept AS SELECT 7")
    written = (home / FILE_NAME).read_bytes()
    with pytest.raises(ZeroDivisionError), transaction(writing=True) as store:
        store.execute("UPDATE kept SET '7' = ?", [8])
        raise ZeroDivisionError
    with transaction() as store:
        assert store.execute("SELECT * FROM kept").fetchone()[0] == 7
    assert (home / FILE_NAME).read_bytes() == written
    with closing(sqlite3.connect(home / FILE_NAME)) as plain:
        assert plain.execute("SELECT * FROM kept").fetchall() == [(7,)]


def test_a_damaged_file_is_left_as_it_is(home):
    home.mkdir()
    (home / FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(StoreError, match="left as it is"), transaction(writing=True):
        pass
    assert (home / FILE_NAME).read_text() == "not a database" * 100


def test_with_no_drive_a_write_says_why_games_are_not_kept(home, monkeypatch):
    monkeypatch.setattr("seabattle.store.database.BROWSER_DRIVE", home)
    monkeypatch.setattr("seabattle.store.database._MOUNTED", False)
    with pytest.raises(StoreError, match="https"), transaction(writing=True):
        pass
    assert not home.exists()
