"""A room has one writer, and its answers stay with the students who gave them."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import seabattle as sb
from seabattle.store.database import FILE_NAME
from tests.support.pages import click, hit, notices
from tests.support.phone import Phone

KERNEL = """
import seabattle as sb
Room = sb.Room
print("ready", flush=True)
while input():
    try:
        print("opened", *Room("MATHS").students, flush=True)
    except sb.SeaBattleError as refusal:
        print(refusal, flush=True)
"""
REFUSED = "is open in another notebook"


@pytest.fixture
def kernels():
    """Starts other processes, each of which tries to open the room whenever it is sent a line."""
    with ExitStack() as stack:

        def start(count):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            command = [sys.executable, "-c", KERNEL]
            started = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(count)]
            for kernel in started:
                stack.callback(kernel.kill)
            assert [kernel.stdout.readline() for kernel in started] == ["ready\n"] * count
            return started

        yield start


def open_in(*kernels):
    for kernel in kernels:
        print("open", file=kernel.stdin, flush=True)
    return [kernel.stdout.readline().strip() for kernel in kernels]


def answers(room):
    return room.results[["student", "answer"]].values.tolist()


def ask(room, **squares):
    room.ask(sb.View(sb.SEA_BATTLE))
    for name, square in squares.items():
        Phone(room.link, name).act("give answer", value=square)


def test_of_two_kernels_that_start_together_one_has_the_room_until_it_dies(kernels):
    both = kernels(2)
    said = open_in(*both)
    holder, other = both if said[0] == "opened" else both[::-1]
    assert said.count("opened") == 1 and REFUSED in "".join(said)
    holder.kill()
    holder.wait()
    assert open_in(other) == ["opened"]


def test_a_room_is_held_until_all_of_it_is_written_and_is_then_left_alone(room, kernels, home, scheduler):
    [other] = kernels(1)
    assert REFUSED in open_in(other)[0]  # Nothing of the room has been stored yet.
    scheduler.advance(1)
    (home / FILE_NAME).chmod(0o444)
    Phone(room.link, "Ada")
    room.close()
    assert REFUSED in open_in(other)[0]
    (home / FILE_NAME).chmod(0o644)
    scheduler.advance(2)
    assert open_in(other) == ["opened Ada"]
    with pytest.raises(sb.SeaBattleError, match=REFUSED):
        room.delete()
    assert room.students == ["Ada"]


def test_a_write_that_is_retried_after_the_room_was_reopened_credits_nobody_else(room, home, scheduler):
    scheduler.advance(1)
    (home / FILE_NAME).chmod(0o444)
    ask(room, Ada="A1")
    room.close()
    again = sb.Room("Maths")
    ask(again, Bo="B2")
    (home / FILE_NAME).chmod(0o644)
    scheduler.advance(2)
    again.close()
    assert answers(sb.Room("Maths")) == [["Ada", "A1"], ["Bo", "B2"]]


@pytest.mark.parametrize("damaged", [True, False])
def test_an_open_room_is_written_whole_to_the_store_that_replaces_one_moved_away(
    damaged, room, phones, home, desk
):
    ask(room, Di="D4")
    desk()
    if damaged:
        (home / FILE_NAME).write_bytes(b"not a database" * 50)
    phones[1].act("give answer", value="B2")
    desk(), desk()
    assert ("not being kept" in notices(room)) == damaged
    (home / FILE_NAME).rename(home / "old")
    phones[0].act("give answer", value="A1")
    room.close()
    again = sb.Room("Maths")
    assert (again.link, again.students) == (room.link, ["Ada", "Bo", "Cy", "Di"])
    assert answers(again) == [["Di", "D4"], ["Bo", "B2"], ["Ada", "A1"]]


@pytest.mark.parametrize("lost", ["student", "task"])
def test_a_room_that_has_lost_rows_opens_and_gives_their_work_to_nobody(lost, room, phones, home):
    room.pair()
    room.close()
    with closing(sqlite3.connect(home / FILE_NAME)) as store, store:
        store.execute("DELETE FROM room_parts WHERE part LIKE ?", [f"{lost} %"])
    again = sb.Room("Maths")
    ask(again, Di="D4")
    again.close()
    kept = sb.Room("Maths").results
    assert kept.query("not removed")[["student", "answer"]].values.tolist() == [["Di", "D4"]]


def test_a_damaged_room_is_refused_untouched_and_opens_once_it_is_mended(room, phones, home):
    room.close()
    with closing(sqlite3.connect(home / FILE_NAME, isolation_level=None)) as store:
        store.execute("INSERT INTO room_parts VALUES ('maths', 'task 1', '{')")
        before = (home / FILE_NAME).read_bytes()
        with pytest.raises(sb.SeaBattleError, match="damaged") as refusal:
            sb.Room("Maths")
        assert "left as it is" in str(refusal.value) and (home / FILE_NAME).read_bytes() == before
        store.execute("DELETE FROM room_parts WHERE part = 'task 1'")
    assert sb.Room("Maths").students == ["Ada", "Bo", "Cy"]


def test_a_room_that_cannot_be_written_costs_no_game_in_the_same_transaction(room, home, desk):
    desk()
    refuse = "CREATE TRIGGER refuse BEFORE INSERT ON room_parts BEGIN SELECT RAISE(ABORT, 'no'); END"
    with closing(sqlite3.connect(home / FILE_NAME)) as store:
        store.execute(refuse)
        Phone(room.link, "Ada")
        click(w := sb.SeaBattle(), "start")
        hit(w)
        desk()
        assert ([past.moves for past in sb.past_games()], notices(w)) == ([1], "")
        assert "not being kept" in notices(room)
        store.execute("DROP TRIGGER refuse")
    room.close()
    assert sb.Room("Maths").students == ["Ada"]


def test_a_room_goes_on_where_there_can_be_no_data_folder(home):
    home.write_text("a file where the folder should be")
    ask(room := sb.Room(), Ada="A1")
    assert "not being kept" in notices(room) and answers(room) == [["Ada", "A1"]]


def open_to_others(home):
    return [path.name for path in (home, *home.glob("*")) if path.stat().st_mode & 0o077]


def test_a_new_store_is_the_users_alone(room, phones, home):
    click(sb.SeaBattle(), "name", value="Ada")
    room.close()
    assert {FILE_NAME, "preferences.json"} <= {path.name for path in home.iterdir()}
    assert open_to_others(home) == []


def test_an_existing_store_becomes_the_users_alone_and_other_files_keep_their_rights(home):
    (home / "drills").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "samples/games-3.sqlite3", home / FILE_NAME)
    (home / "preferences.json").write_text('{"version": 1}')
    (home / "notes.txt").touch()
    for path in home, *home.iterdir():
        path.chmod(0o755)
    assert sb.past_games()
    assert open_to_others(home) == ["home", "notes.txt"]
