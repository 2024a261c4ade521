import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import seabattle as sb
from seabattle.store.database import FILE_NAME
from tests.support.pages import click, hit, host, notices, resume, water, win
from tests.support.positions import MINE, prepared

ROOT = Path(__file__).parents[2]


def begun(kind=sb.SeaBattle, **options):
    w = kind(**{"pace": "instant"} | options)
    click(w, "start")
    return w


def points():
    return sum(standing.points for standing in sb.Leaderboard().table)


@pytest.mark.parametrize(
    ("options", "paid"),
    [
        ({"level": "easy"}, 10),
        ({}, 20),
        ({"level": "hard"}, 40),
        ({"level": "expert"}, 60),
        ({"heatmap": True, "tips": True}, 10),
        ({"kind": sb.Armada, "level": "easy"}, 10),
        ({"rules": sb.RUSSIAN}, 0),
    ],
)
def test_a22_what_a_win_pays(options, paid):
    w = begun(**options)
    win(w)
    assert points() == paid == sb.past_games()[0].points
    assert w.state["match"]["ending"]["points"].startswith(f"{paid} points" if paid else "No points")


def test_the_lowest_level_and_any_help_count_even_across_a_restart():
    w = begun(level="hard")
    hit(w)
    for do, value in ("level", "easy"), ("level", "hard"), ("tips", True), ("tips", False):
        click(w, do, value=value)
    again = sb.SeaBattle(level="expert")
    resume(again)
    assert len(again.view.hits) == 1
    win(again)
    assert points() == 5


def test_a_game_that_went_on_in_another_kernel_pays_there_and_the_notice_goes_with_it(home):
    w = begun()
    hit(w)
    code = "import seabattle as sb; from tests.support.pages import *; w = sb.SeaBattle(); resume(w); win(w)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
    win(w)
    assert "another notebook" in notices(w) and w.state["match"]["ending"]["points"].startswith("No points")
    assert (points(), len(sb.past_games()), host(sb.SeaBattle())["offer"]) == (20, 1, None)
    click(w, "new")
    assert notices(w) == ""
    click(w, "start")
    win(w)
    assert points() == 40


def test_seeded_prepared_and_coded_games_pay_nothing_and_are_not_listed():
    win(begun(seed=1))
    win(begun(game=prepared()))
    w = sb.SeaBattle()
    w.start()
    for ship in w.game.layouts[1]:
        for square in ship.squares:
            w.fire(square)
    assert w.game.winner == 0 and (points(), sb.past_games()) == (0, [])


@pytest.mark.parametrize("shooter", [lambda w: w, lambda w: w.game])
def test_one_move_from_code_forfeits_the_points(shooter):
    w = begun()
    shooter(w).fire(w.game.layouts[1][0].squares[0])
    win(w)
    assert points() == 0


def test_a_game_ended_from_code_pays_nothing():
    w = begun()
    hit(w)
    w.game.resign(1)
    click(w, "hello")
    assert (w.state["winner"], points()) == (0, 0)


def test_a_stored_game_resumes_at_its_level_and_lends_its_name_only_to_itself():
    w = begun(player="Ann", level="hard")
    w.level = "easy"
    w.level = "hard"
    hit(w)
    other = sb.SeaBattle(player="Bob")
    other.open_game(sb.past_games()[0])
    assert (other.player, other.level) == ("Ann", "hard")
    other.new_game()
    assert other.player == "Bob"


def test_the_name_is_remembered():
    click(sb.SeaBattle(), "name", value="  Ada  L ")
    assert (sb.Armada().player, sb.SeaBattle(seed=1).player) == ("Ada L", "Player")


def sample(home, version=1):
    home.mkdir()
    return shutil.copy(ROOT / f"tests/samples/games-{version}.sqlite3", home / FILE_NAME)


def edit(file, statement):
    with closing(sqlite3.connect(file)) as store, store:
        return store.execute(statement).fetchall()


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_opens_whole_with_its_champions(home, version):
    file = sample(home, version)
    before = file.read_bytes()
    assert [(past.kind, past.result, past.game.over) for past in sb.past_games()[-3:]] == [
        ("Sea Battle", "unfinished", False),
        ("Armada", "won", True),
        ("Sea Battle", "won", True),
    ]
    assert sb.Leaderboard().champions == {"2025-03": [("<i>Bob</i>", 10, 1)], "2025-02": [("Ada", 40, 1)]}
    w = sb.SeaBattle(player="Ada", tips=True)
    resume(w)
    assert len(w.view.hits) == 1 and "remembers 1 fleet" in w.state["learnt"] and file.read_bytes() == before
    win(w)
    assert (points(), edit(file, "PRAGMA user_version")) == (40, [(4,)])
    assert sb.Leaderboard().champions["2025-02"] == [("Ada", 40, 1)]


def test_version_2_keeps_a_friends_round_and_who_fired(home):
    sample(home, 2)
    duel, classic = sb.Armada(player="Cy"), sb.SeaBattle(player="Cy")
    resume(duel)
    resume(classic)
    assert (duel.game.round, duel.game.has_sent(0), duel.state["match"]["clock"]["seconds"]) == (2, True, 35)
    assert (classic.why().name, classic.tips, classic.level) == ("Expert's odds", True, "easy")


def test_version_1_does_not_guess_who_made_a_move(home):
    file = sample(home)
    edit(file, """UPDATE games SET record = replace(record, '["C4"]', '["A1", "A1"]')""")
    w = sb.SeaBattle(player="Ada")
    resume(w)
    click(w, "why")
    assert host(w)["why"].count("It is not known which level made this move.")


@pytest.mark.parametrize("damage", ["updated = 'yesterday'", "updated = 7", "player = ''", "sitting = '{'"])
def test_one_damaged_row_is_said_and_the_rest_still_open(damage, home):
    edit(file := sample(home), f"UPDATE games SET {damage} WHERE result IS NOT NULL AND kind = 'Sea Battle'")
    w = sb.SeaBattle(player="Ada")
    click(w, "games")
    refusals = [click(w, "open", value=game["id"]).get("refused", "") for game in host(w)["games"][::-1]]
    assert "damaged" in notices(w) + "".join(refusals) and refusals[-1] == ""
    win(w)
    assert (points(), edit(file, "SELECT count(*) FROM games")) == (40, [(3,)])


def test_a_read_only_store_is_read_and_left_alone(home):
    file = sample(home)
    file.chmod(0o444)
    before, w = file.read_bytes(), sb.SeaBattle(player="Ada")
    resume(w)
    hit(w)
    assert "read-only" in notices(w) and file.read_bytes() == before
    file.chmod(0o644)
    hit(w)
    assert (notices(w), sb.past_games()[0].moves) == ("", 3)


@pytest.mark.parametrize("damage", ["junk", "page", "newer"])
def test_a_damaged_store_is_said_once_and_never_written(damage, home):
    home.mkdir()
    file, whole = home / FILE_NAME, (ROOT / "tests/samples/games-1.sqlite3").read_bytes()
    file.write_bytes(
        {"junk": b"not a database" * 50, "page": whole[:-4096] + b"\7" * 4096}.get(damage, whole)
    )
    if damage == "newer":
        with closing(sqlite3.connect(file)) as store:
            store.execute("PRAGMA user_version = 99")
    before, w = file.read_bytes(), begun(sb.Armada, level="easy")
    win(w)
    assert (w.game.winner, w.state["error"], file.read_bytes()) == (0, None, before)
    assert notices(w).count(FILE_NAME) == 1


def test_an_unusable_folder_does_not_stop_play(home):
    home.write_text("a file where the folder should be")
    w = begun()
    win(w)
    assert "data folder" in notices(w) and "could not be stored" in w.state["match"]["ending"]["points"]


PLAYER = """
import sys, seabattle as sb
from seabattle.screens.background import use_scheduler
from tests.support.pages import click
from tests.support.scheduler import FakeScheduler
use_scheduler(clock := FakeScheduler())
w = sb.SeaBattle(player=sys.argv[1], pace="instant", level="easy")
while True:
    click(w, "start")
    while not w.game.over:
        click(w, "fire", square=str(w.view.unfired[0]))
        print(str(w.game.layouts).replace(" ", ""), len(w.game.moves), len(w.state["notices"]), flush=True)
        clock.advance(1)
    click(w, "new")
"""


def test_two_writers_killed_at_random_moments_lose_no_finished_move(rng, home):
    told = {}
    for attempt in range(3):
        command = [sys.executable, "-c", PLAYER]
        writers = [
            subprocess.Popen([*command, f"{n}{attempt}"], cwd=ROOT, stdout=subprocess.PIPE, text=True)
            for n in "AB"
        ]
        lines = [writer.stdout.readline() for writer in writers]
        for writer in writers:
            time.sleep(rng.uniform(0.05, 0.4))
            writer.kill()
            lines += writer.communicate()[0].splitlines(keepends=True)
        for game, moves, warnings in (line.split() for line in lines if line.endswith("\n")):
            if warnings == "0":  # Otherwise the page has said that the move is not stored yet.
                told[game] = int(moves)
    stored = {str(past.game.layouts).replace(" ", ""): len(past.game.moves) for past in sb.past_games()}
    assert len(told) >= 6 and all(stored[game] >= moves for game, moves in told.items())
    with closing(sqlite3.connect(home / FILE_NAME)) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_first_win_can_be_given_a_name_once():
    w = begun()
    win(w)
    assert w.state["match"]["ending"]["needsName"]
    click(w, "name", value="Ada")
    assert "refused" in click(w, "name", value="Eve")
    assert (sb.Leaderboard().table, sb.Armada().player) == ([("Ada", 20, 1)], "Ada")
    assert "remembers 1 fleet" in sb.SeaBattle().state["learnt"]
    assert "remembers 0 fleets" in sb.SeaBattle(player="Player").state["learnt"]


def test_the_list_of_games_counts_shots_as_the_end_screen_does():
    w = begun(level="hard")
    while not w.game.over:
        click(w, "fire", square=water(w))
    shots = len(w.game.view(1).history)
    assert f"in {shots} shots" in w.state["match"]["ending"]["reason"]
    assert str(sb.past_games()[0]).endswith(f"lost, sunk in {shots} shots")
    assert (sb.past_games()[0].points, points()) == (0, 0)


def test_rules_chosen_in_set_up_are_played_and_resumed():
    w = sb.SeaBattle(fleet=MINE)
    assert "ask" in click(w, "variant", value="russian")
    click(w, "variant", value="russian", sure=True)
    w.new_game()
    click(w, "start")
    hit(w)
    resume(again := sb.SeaBattle())
    assert w.rules == again.rules == sb.RUSSIAN


def test_version_2s_keys_for_turkish_names_are_joined(home):
    file = sample(home, 2)
    edit(file, "UPDATE games SET player = '\u0130rem', player_key = 'i\u0307rem' WHERE player = 'Ada'")
    edit(file, "UPDATE fleets SET player = 'i\u0307rem' WHERE player = 'ada'")
    w = sb.SeaBattle(player="irem")
    assert host(w)["offer"] and "remembers 1 fleet" in w.state["learnt"]


def test_version_3_keeps_a_salvo_a_hunt_and_a_room(home):
    sample(home, 3)
    resume(w := sb.SeaBattle(player="Cy"))
    assert (w.rules.salvo, w.game.moves, w.state["enemy"]["marks"].count("4")) == (True, (), 2)
    assert [hunt.shots for hunt in sb.Hunt.past()] == [17]
    room = sb.Room("Maths")
    assert room.results.activity.tolist() == ["ask", "hide", "hunt", "pair", "pair"]
    assert room.students == ["Ada", "Bo"] and room.state["exhibit"]["games"][0]["seas"][1][0] in "ox"
