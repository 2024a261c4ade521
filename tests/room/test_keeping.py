"""A room after its kernel has gone."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from uuid import uuid4

import nbformat
import pytest

import seabattle as sb
from seabattle.launch.site import prepare_notebooks
from seabattle.store.database import FILE_NAME
from seabattle.widgets.page import CellRun
from tests.support.lab import free_port
from tests.support.pages import click, notices
from tests.support.phone import Phone, student_id
from tests.support.positions import MINE

ROOT = Path(__file__).parents[2]
MOVES = {
    "ask(sb.View(sb.SEA_BATTLE))": [{"do": "give answer", "value": "C3"}],
    "hunt()": [{"do": "fire", "square": "C3"}],
    f"hunt({MINE!r})": [{"do": "fire", "square": "C3"}],
    "hide()": [{"do": "shuffle"}],
    "pair()": [{"do": "shuffle"}, {"do": "start"}, {"do": "fire", "square": "C3"}],
    "pair(sb.armada.RULES)": [{"do": "start"}, {"do": "order", "kind": "fire", "square": "C3"}],
}


def position(phone):
    """What the phone shows, but for who is connected and the time."""
    state = phone.current()
    return {key: state.get(key) for key in ("game", "phase", "own", "enemy", "position", "orders")}


def play(phones, moves):
    for move in moves:
        for phone in phones:
            phone.act(**move)
    return list(map(position, phones))


@pytest.mark.parametrize("activity", MOVES)
def test_a_closed_room_opens_again_at_the_same_link_as_it_was_left(activity, room):
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    eval(f"room.{activity}")
    shown, results = play(phones, MOVES[activity]), room.results
    room.close()
    assert phones[0].closing_code() == 1012
    with pytest.raises(sb.SeaBattleError, match="closed"):
        room.hide()
    again = sb.Room("Maths")
    assert (again.link, again.students) == (room.link, ["Ada", "Bo"]) and again.results.equals(results)
    assert [position(phone.reloaded()) for phone in phones] == shown


@pytest.mark.parametrize("activity", MOVES)
def test_running_a_cell_again_ends_nothing_even_after_a_restart(activity, room, capsys):
    phones = [Phone(room.link, name) for name in ("Ada", "Bo")]
    earlier = "room.ask(text='How many?', answer=3)"
    eval(earlier), eval(f"room.{activity}")
    shown, results = play(phones, MOVES[activity]), room.results
    eval(f"room.{activity}")
    room.close()
    room = sb.Room("Maths")
    eval(earlier), eval(f"room.{activity}")
    assert [position(phone.reloaded()) for phone in phones] == shown and room.results.equals(results)
    assert capsys.readouterr().out.count("goes on") == 3
    room.reveal()
    eval(earlier)
    assert room.state["exhibit"]["question"] == "How many?"


@pytest.fixture
def run(monkeypatch):
    """Runs code as the notebook's cell with this id."""

    def run_cell(cell, code, room, has_id=True):
        this_run = CellRun(cell, uuid4().hex, True, has_id)
        monkeypatch.setattr("seabattle.widgets.room.this_run", lambda: this_run)
        exec(code, {"room": room, "click": click})

    return run_cell


ASK, REVEAL = "room.ask(text='How many?', answer=3)", "room.reveal()"


@pytest.mark.parametrize(
    ("cells", "again"),
    [
        ([ASK, REVEAL, "room.hunt()"], [1]),
        ([ASK, REVEAL, "room.pair()"], [0, 1, 2]),
        ([ASK, REVEAL, "room.pair()"], [0, 1, 1]),
        ([ASK, f"{REVEAL}; room.hide()"], [1]),
        ([f"{ASK}; {REVEAL}; room.pair()"], [0]),
    ],
)
def test_running_a_cell_that_reveals_again_changes_nothing(cells, again, room, phones, desk, run, capsys):
    for number, code in enumerate(cells):
        run(f"cell {number}", code, room)
    before = desk()
    for number in again:
        run(f"cell {number}", cells[number], room)
    assert desk() == before and "goes on" in capsys.readouterr().out


def test_a_cell_that_has_revealed_leaves_what_the_desk_began_later(room, phones, run):
    click(room, "begin", value="hide")
    run("first", REVEAL, room)
    click(room, "begin", value="hunt")
    run("first", REVEAL, room)
    assert room.state["exhibit"]["revealable"]
    run("second", REVEAL, room)
    assert not room.state["exhibit"]["revealable"]


def test_running_all_cells_after_a_restart_ends_nothing(room, phones, run):
    for _ in range(2):
        room = sb.Room("Maths")
        for cell, code in enumerate([ASK, REVEAL, "room.pair()"]):
            run(f"cell {cell}", code, room)
        assert "Round 1" in room.state["status"] and room.state["exhibit"]["endable"]
        room.close()


@pytest.mark.parametrize("has_id", [True, False])
def test_one_cell_reveals_each_question_that_is_typed_into_another(has_id, room, phones, run):
    for answer in 1, 2:
        code = f"room.ask(text='How many?', answer={answer})"
        run("asks" if has_id else code, code, room, has_id)
        run(REVEAL, REVEAL, room, has_id)
        assert f"The answer is {answer}." in room.state["status"]


@pytest.mark.parametrize("in_a_notebook", [True, False])
@pytest.mark.parametrize(
    "code",
    [
        "room.reveal(); room.ask(text='And now?', answer=2); room.reveal()",
        "for n in 1, 2: room.reveal(); room.ask(text='And now?', answer=n)\nroom.reveal()",
        "for n in 1, 2: room.ask(text='And now?', answer=n); room.reveal()",
        "for n in 1, 2: click(room, 'begin', value='next'); room.reveal()",
    ],
)
def test_a_program_that_is_run_once_reveals_every_time(code, in_a_notebook, room, phones, run, capsys):
    room.prepare([{"text": "And now?", "answer": n} for n in (1, 2)])
    for cell in ASK, code:
        run(cell if in_a_notebook else "", cell, room, in_a_notebook)
    assert "The answer is 2." in room.state["status"] and not capsys.readouterr().out


def test_a_cell_that_is_rewritten_reveals_what_it_has_just_asked(room, phones, run):
    run("asks", ASK, room), run("scratch", REVEAL, room)
    run("scratch", "room.ask(text='And now?', answer=2); room.reveal()", room)
    assert "The answer is 2." in room.state["status"]


def test_a_new_cell_ends_a_round_after_the_notebook_was_run_again(room, phones, run):
    for cell, code in [*enumerate([ASK, REVEAL, "room.pair()"]), (0, ASK), (1, REVEAL), ("new", REVEAL)]:
        run(f"cell {cell}", code, room)
    assert "round has ended" in room.state["status"]


def test_a_cell_that_reveals_and_pairs_begins_each_round_once_the_last_is_played_out(room, run, capsys):
    ada = Phone(room.link, "Ada")
    run("asks", ASK, room)
    for _ in range(2):
        run("next round", "room.reveal(); room.pair()", room)
        ada.act("start"), ada.act("resign", sure=True)
    assert "Round 2" in room.state["status"] and not capsys.readouterr().out


def test_a_student_who_is_readmitted_after_a_restart_has_the_fleet_that_they_hid(room, phones):
    room.hide()
    hidden = play(phones, MOVES["hide()"])
    click(room, "student", value="remove", student=student_id(room, 0))
    room.close()
    again = sb.Room("Maths")
    click(again, "student", value="readmit", student=student_id(again, 0))
    assert position(phones[0].reloaded()) == hidden[0]


def test_a_student_who_was_waiting_for_their_partner_still_is(room):
    ada, bo = (Phone(room.link, name) for name in ("Ada", "Bo"))
    room.pair()
    ada.act("start")
    room.close()
    sb.Room("Maths")
    ada, bo = ada.reloaded(), bo.reloaded()
    assert "Waiting for Bo" in ada.current()["status"]
    bo.act("start")
    assert ada.current()["phase"] == "battle"


def stored_room(home, sample):
    """It is served at a free port, and not at the one that the sample was made on."""
    home.mkdir()
    shutil.copy(ROOT / "tests/samples" / sample, home / FILE_NAME)
    return sb.Room("Year 10", port=free_port())


def test_a_room_that_the_first_release_stored_opens_whole(home):
    room = stored_room(home, "room-1.sqlite3")
    then = (ROOT / "tests/samples/room-1.csv").read_text(encoding="utf-8")  # Its results, by that release.
    results = room.results
    assert results.query("not removed").iloc[:, :8].to_csv(index=False).splitlines() == then.splitlines()
    assert results.query("removed")[["student", "answer"]].values.tolist() == [["Gone", "C3"]]
    assert results.true_answer.unique().tolist() == ["A2 C2 B3", "33.33%", ""]
    assert room.scores.student.tolist() == ["Ada", "Zoë", "Di", "Bo"] and room.state["locked"]
    assert str(room.fleets["Di"]) == "B1-C1"
    di, ada = (Phone(room.link, secret=f"the-secret-of-{name:-<8}") for name in ("di", "ada"))
    assert di.on("sea battle")["match"]["friend"]["name"] == "Ada"
    [first] = [phone for phone in (di, ada) if phone.current()["match"]["seat"] == 0]
    first.act("fire", square="B1")
    assert first.state["match"]["ending"]["points"] == "30 points for beating a friend."


def test_a_room_that_was_stored_with_a_quiz_opens_whole(home):
    room = stored_room(home, "room-2.sqlite3")
    assert room.results.query("activity == 'ask'")[["answer", "score", "true_answer"]].values.tolist() == [
        ["Heads", 1, "Heads"],
        ["25%", 1, "0.25"],
        ["B2", 1, "B2"],
    ]
    assert "Waiting for Bo" in Phone(room.link, secret="the-secret-of-ada").on("sea battle")["status"]
    click(room, "begin", value="next", sure=True)
    assert room.state["exhibit"]["question"] == "The last?"


def test_a_kill_loses_nothing_that_was_shown_a_second_before():
    code = "import seabattle.link.server as server; server.SECONDS_BETWEEN_PINGS = 600\n"
    code += f"import seabattle as sb\nrooms = [sb.Room(str(n)) for n in range({len(MOVES)})]\n"
    code += "print(*(room.link for room in rooms), flush=True); input()\n"
    code += "".join(f"rooms[{number}].{activity}\n" for number, activity in enumerate(MOVES))
    code += "print(flush=True)\nwhile True: pass"  # A cell that keeps the kernel busy.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as kernel:
        try:
            classes = [[Phone(link, "Ada"), Phone(link, "Bo")] for link in kernel.stdout.readline().split()]
            print(file=kernel.stdin, flush=True)
            kernel.stdout.readline()
            shown = [play(phones, moves) for phones, moves in zip(classes, MOVES.values(), strict=True)]
            time.sleep(3)  # A second, on a machine a third as fast.
        finally:
            kernel.kill()
    for number, phones in enumerate(classes):
        sb.Room(str(number))
        assert [position(phone.reloaded()) for phone in phones] == shown[number]


def test_a_room_that_cannot_be_kept_says_so_and_goes_on(room, phones, home, desk):
    desk()
    (home / FILE_NAME).chmod(0o444)
    room.hunt()
    phones[0].act("fire", square="A1")
    desk(), desk()
    assert "not being kept" in notices(room) and len(room.results) == 1
    (home / FILE_NAME).chmod(0o644)
    desk(), desk(), desk()
    assert notices(room) == ""


def test_a_site_has_only_the_reason_in_place_of_the_rooms_lesson(tmp_path, monkeypatch):
    (tmp_path / "seabattle").mkdir()
    lesson = Path(shutil.copy(ROOT / "notebooks/11-class-room.ipynb", tmp_path))
    prepare_notebooks(tmp_path, tmp_path)
    [cell] = nbformat.read(lesson, as_version=4).cells
    assert "no phone can connect" in cell.source
    monkeypatch.setattr("seabattle.link.served.IN_BROWSER", True)
    with pytest.raises(sb.SeaBattleError, match="inside your browser"):
        sb.Room()
