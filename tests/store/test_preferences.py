import shutil
from pathlib import Path

import pytest

import seabattle as sb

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
    assert "not remembered" in w.state["notice"]
    assert (w.fire_again, (home / "preferences.json").read_bytes()) == (False, content)


def test_a_folder_that_cannot_be_written_does_not_stop_play(home):
    home.write_text("a file is in the way")
    w = sb.SeaBattle()
    w.fire_again = False
    assert "not remembered" in w.state["notice"]
