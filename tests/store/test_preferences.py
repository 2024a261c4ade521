import errno
import json
import shutil
from pathlib import Path

import pytest

import seabattle as sb
from tests.support.pages import click, notices
from tests.support.positions import prepared

SAMPLES = Path(__file__).parents[1] / "samples"


def test_version_1_opens(home):
    home.mkdir()
    shutil.copy(SAMPLES / "preferences-1.json", home / "preferences.json")
    assert sb.SeaBattle().fire_again is False


@pytest.mark.parametrize("content", [b"{", b"[]", b"\xff\xfe\x00", b'{"version": 2, "fire_again": false}'])
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(home, content):
    home.mkdir()
    (home / "preferences.json").write_bytes(content)
    w = sb.SeaBattle()
    w.fire_again = False
    assert "not remembered" in notices(w)
    assert (w.fire_again, (home / "preferences.json").read_bytes()) == (False, content)


def test_a_folder_that_cannot_be_written_does_not_stop_play(home):
    home.write_text("a file is in the way")
    w = sb.SeaBattle()
    w.fire_again = False
    assert "not remembered" in notices(w)


@pytest.mark.parametrize("player", ["", 7, None, "x" * 31])
def test_a_stored_name_that_is_no_name_is_said_and_play_goes_on(home, player):
    home.mkdir()
    (home / "preferences.json").write_text(json.dumps({"version": 1, "player": player, "fire_again": False}))
    w = sb.SeaBattle()
    assert (w.player, w.fire_again) == ("Player", False) and "damaged" in notices(w)
    click(w, "name", value="Ada")
    assert (notices(w), sb.SeaBattle().player) == ("", "Ada")


def test_read_only_files_are_not_overwritten(home):
    home.mkdir()
    files = [home / "preferences.json", home / "game.json"]
    for file in files:
        file.write_text('{"version": 1}')
        file.chmod(0o444)
    w = sb.SeaBattle()
    w.fire_again = False
    with pytest.raises(sb.SeaBattleError, match="read-only"):
        sb.save(prepared(), files[1])
    assert "read-only" in notices(w) and {file.read_text() for file in files} == {'{"version": 1}'}


def test_a_full_disk_leaves_no_temporary_file(home, monkeypatch):
    def fill_up(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_up)
    w = sb.SeaBattle()
    w.fire_again = False
    with pytest.raises(sb.SeaBattleError, match="No space"):
        sb.save(prepared(), home / "game.json")
    assert "No space" in notices(w) and list(home.iterdir()) == []
