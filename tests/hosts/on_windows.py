"""Run by Windows' own Python: `make test-windows` does so under Wine."""

import csv
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from jupyter_client.manager import run_kernel
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import seabattle as sb
from seabattle.arena.confinement import ProcessGroup
from tests.room.test_one_writer import (  # noqa: F401 (They run here too.)
    kernels,
    test_of_two_kernels_that_start_together_one_has_the_room_until_it_dies,
)
from tests.support.friend import seated
from tests.support.hand_ins import BACKWARDS, FORWARDS, notebook, write_files
from tests.support.lessons import save
from tests.support.pages import click, eventually, hit, notices, resume, ship_squares, win
from tests.support.phone import Phone

assert sys.platform == "win32"

NAME = "Ayşe 李"
"""Windows' usual encoding has neither of its last letters."""
CHECK = """
from seabattle.course import exercise, expect_number

@exercise
def squares(answer):
    expect_number(answer, 17)
    return "Right → 17."
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEABATTLE_HOME", str(folder := tmp_path / NAME / "data"))
    return folder


@pytest.fixture
def seabattle(tmp_path, monkeypatch):
    """Runs the command, and checks that it leaves no temporary file behind."""
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "seabattle", *arguments],
            input="",
            capture_output=True,
            text=True,
            env=os.environ | {"TEMP": str(temporary), "TMP": str(temporary), "TMPDIR": str(temporary)},
            timeout=300,
        )
        assert list(temporary.rglob("*")) == []
        return done

    return run


def rows_of(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as opened:
        return {next(iter(row.values())): row for row in csv.DictReader(opened)}


@pytest.mark.parametrize("kind", [sb.SeaBattle, sb.Armada])
def test_a_game_is_stored_resumed_won_and_saved_to_a_file(kind, tmp_path):
    click(first := kind(player=NAME, level="easy"), "start")
    hit(first)
    moves = first.game.moves
    first.close()
    resume(again := kind(player=NAME))
    assert again.game.moves[: len(moves)] == moves
    win(again)
    assert (again.game.winner, notices(again)) == (0, "")
    assert [past.moves for past in sb.past_games()] == [len(again.game.moves)]
    assert [(name, wins) for name, _, wins in sb.Leaderboard().table] == [(NAME, 1)]
    sb.save(again.game, file := tmp_path / f"{NAME}.json")
    assert sb.load(file).moves == again.game.moves


def test_a_store_of_an_older_version_opens_and_takes_a_new_game(home):
    home.mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "samples/games-3.sqlite3", home / "games.sqlite3")
    before = len(sb.past_games())
    click(widget := sb.SeaBattle(), "start")
    hit(widget)
    assert before > 0 and len(sb.past_games()) == before + 1


def test_a_friend_wins_over_a_link(threads):
    friend = seated(host := sb.SeaBattle(), NAME)
    water = next(str(square) for square in host.view.unfired if not host.game.layouts[1].ship_at(square))
    click(host, "fire", square=water)
    for square in ship_squares(host, seat=1):
        assert "refused" not in friend.act("fire", square=square)
    assert host.game.winner == 1


def test_a_room_in_a_kernel_is_asked_a_question_and_is_kept():
    with run_kernel() as kernel:

        def value(expression, after=""):
            reply = kernel.execute(after, user_expressions={"it": expression}, reply=True, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
            return eval(reply["content"]["user_expressions"]["it"]["data"]["text/plain"])

        link = value("room.link", after="import seabattle as sb; room = sb.Room('Maths')")
        phone = Phone(link, NAME)
        value("None", after="room.ask(sb.View(sb.SEA_BATTLE))")
        assert "refused" not in phone.act("give answer", value="E5")
        with pytest.raises(sb.SeaBattleError, match="is open in another notebook"):
            sb.Room("Maths")
        value("None", after="room.reveal(); room.close()")
    room = sb.Room("Maths")
    assert room.link == link
    assert room.results[["student", "answer"]].values.tolist() == [[NAME, "E5"]]
    room.delete()
    assert sb.Room("Maths").students == []


def test_a_room_outlasts_more_connections_than_windows_can_wait_on_at_once():
    room = sb.Room("Maths")
    phone = Phone(room.link, NAME)
    with ExitStack() as stack:
        for _ in range(600):
            last = stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(room.link).port), 5))
        assert last.recv(1) == b""  # It was one too many, so it is closed at once.
        room.ask(sb.View(sb.SEA_BATTLE))
        assert "refused" not in phone.act("give answer", value="E5")


def lesson(answer):
    cells = [new_markdown_cell("How many squares → ?"), new_code_cell(CHECK)]
    cells.append(new_code_cell(f"{answer}\nsquares(total)", metadata={"tags": ["exercise"]}))
    return new_notebook(cells=cells)


def test_handing_out(seabattle):
    done = seabattle("handout", NAME, "--lesson", "9")
    assert (done.returncode, done.stderr) == (0, "")
    [text] = [file.read_text(encoding="utf-8") for file in Path(NAME).glob("*.ipynb")]
    assert "<summary>Hint" in text and "<summary>Solution" not in text


def test_handing_out_a_lesson_of_ones_own_needs_no_trust(seabattle, tmp_path):
    save(lesson("total = 17  # SOLUTION"), tmp_path / "right.ipynb")
    save(lesson("while True: pass\ntotal = 17  # SOLUTION"), tmp_path / "stuck.ipynb")
    done = seabattle("handout", NAME, "--lesson", "right.ipynb")
    assert (done.returncode, done.stderr) == (0, "")
    assert "total = ..." in Path(NAME, "right.ipynb").read_text(encoding="utf-8")
    done = seabattle("mark", NAME, "--lesson", "stuck.ipynb", "--trust", "--time-limit", "2")
    assert "stopped at the limit of 2 s" in done.stderr


@pytest.mark.parametrize("command", ["mark", "tournament"])
def test_without_trust_no_hand_in_runs(command, seabattle, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\n{FORWARDS}"
    write_files(tmp_path / "class", {"ada.ipynb": notebook(code), "bo.ipynb": notebook(code)})
    done = seabattle(command, "class")
    assert done.returncode == 1 and not (tmp_path / "ran").exists()
    [line] = done.stderr.splitlines()
    assert line.startswith("seabattle: No hand-in was run") and "give --trust" in line


def test_marking_with_trust(seabattle, tmp_path):
    save(lesson("total = ..."), tmp_path / "lesson.ipynb")
    answers = {
        NAME: "print('→'); total = int(open('data/total.txt').read())",
        "bo": "total = 16",
        "cy": "while True: pass",
        "di": "import os; os._exit(1)",
    }
    for name, answer in answers.items():
        save(lesson(answer), tmp_path / "class" / name / "lesson.ipynb")
    write_files(tmp_path / "class" / NAME, {"data/total.txt": "17"})
    shutil.make_archive("class", "zip", "class")
    done = seabattle("mark", "class.zip", "--lesson", "lesson.ipynb", "--trust", "--time-limit", "10")
    assert done.returncode == 0, done.stdout + done.stderr
    marks = rows_of("class-marks/marks.csv")
    assert {name: row["total"] for name, row in marks.items()} == {NAME: "1", "bo": "0", "cy": "0", "di": "0"}
    for name, words in {NAME: "Right → 17.", "cy": "limit of 10 s", "di": "ended its kernel"}.items():
        assert words in Path(f"class-marks/feedback/{name}.html").read_text(encoding="utf-8")


def test_a_tournament_with_trust(seabattle, tmp_path):
    files = {
        f"{NAME}.py": FORWARDS.replace("return", "print('→'); return"),
        "bo.ipynb": notebook(BACKWARDS),
        "cy.py": "def bot(view, rng):\n    while view.history: pass\n    return 'A1'",
        "di.py": "import os\ndef bot(view, rng):\n    os._exit(0)",
    }
    write_files(tmp_path / "class", files)
    options = "--games 4 --seed 0 --time-limit 3 --setup-limit 60 --trust --csv table.csv".split()
    done = seabattle("tournament", "class", *options)
    assert done.returncode == 0, done.stderr
    table = rows_of("table.csv")
    for name, end in (NAME, 0), ("bo", -1):
        alone = sb.simulate(lambda view, rng, end=end: view.unfired[end], games=4)
        assert float(table[name]["shots"]) == alone.mean
    assert "longer than the limit" in table["cy"]["reason"] and "ended its process" in table["di"]["reason"]


def test_killing_a_tournament_ends_a_bot_that_never_returns(tmp_path):
    note = tmp_path / "pid"
    stuck = (
        f"import os\ndef bot(view, rng):\n    print(os.getpid(), file=open({str(note)!r}, 'w'), flush=True)"
    )
    write_files(
        tmp_path / "class", {"ada.py": FORWARDS, "bo.py": f"{stuck}\n    __import__('time').sleep(300)"}
    )
    options = "--trust --games 1 --workers 1 --time-limit 3600".split()
    command = [sys.executable, "-m", "seabattle", "tournament", tmp_path / "class", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as teacher:
        try:
            eventually(lambda: note.exists() and note.read_text(), seconds=180)
            bot = psutil.Process(int(note.read_text()))
        finally:
            teacher.kill()
    bot.wait(30)


def test_a_request_that_an_ended_bot_never_read_is_no_error(tmp_path):
    (folder := tmp_path / "copy").mkdir()
    with ProcessGroup([folder]).start([sys.executable, "-c", ""], stdin=subprocess.PIPE) as group:
        group.process.wait()
        group.process.stdin.write(b"move")
    assert not folder.exists()
