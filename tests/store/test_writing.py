"""When a game is written, and what happens if that fails."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

import seabattle as sb
from seabattle.store import games
from seabattle.store.database import FILE_NAME
from tests.support.pages import click, hit, host, notices, press, resume, ship_squares, win
from tests.support.positions import MINE, prepared


def stored(home, columns):
    """What another kernel would find now."""
    if not (home / FILE_NAME).exists():
        return []
    with closing(sqlite3.connect(home / FILE_NAME)) as store:
        return store.execute(f"SELECT {columns} FROM games ORDER BY updated").fetchall()


def won(**options):
    w = sb.SeaBattle(**options)
    click(w, "start")
    win(w)
    return w


def test_the_reply_comes_first_and_many_moves_are_one_write_within_a_second(home, scheduler):
    w = sb.SeaBattle()
    press(w, "start")
    for square in ship_squares(w)[:3]:
        press(w, "fire", square=square)
    assert stored(home, "moves") == []
    scheduler.advance(0.5)
    assert stored(home, "moves, revision") == [(3, 1)]


def test_a_clean_exit_loses_nothing():
    code = (
        "import seabattle as sb; from tests.support.pages import press, ship_squares; w = sb.SeaBattle();"
        "press(w, 'start'); press(w, 'fire', square=ship_squares(w)[0])"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
    assert [past.moves for past in sb.past_games()] == [1]


def test_a_win_whose_write_fails_is_written_when_it_can_be(home, scheduler):
    w = sb.SeaBattle()
    click(w, "start")
    while len(ship_squares(w)) > 1:
        hit(w)
    (home / FILE_NAME).chmod(0o444)
    hit(w)
    assert w.state["match"]["ending"]["points"].startswith("No points yet")
    scheduler.advance(5)
    (home / FILE_NAME).chmod(0o644)
    scheduler.advance(1)
    assert stored(home, "result, points") == [("won", 20)]
    assert (w.state["match"]["ending"]["points"], notices(w)) == ("20 points for beating Medium.", "")


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada])
def test_a_battle_with_no_move_is_kept_with_its_arranged_fleet(make):
    w = make()
    click(w, "shuffle")
    click(w, "start")
    w.close()
    resume(again := make())
    assert (again.state["phase"], again.game.layouts) == ("battle", w.game.layouts)


def test_points_stay_in_their_month_when_the_game_is_written_again(monkeypatch):
    class InMarch(datetime):
        @classmethod
        def now(cls):
            return cls(2025, 3, 31, 23, 59)

    with monkeypatch.context() as patch:
        patch.setattr(games, "datetime", InMarch)
        w = won()
    click(w, "name", value="Ada")
    assert (sb.Leaderboard().table, sb.Leaderboard().champions) == ([], {"2025-03": [("Ada", 20, 1)]})


def test_expert_learns_nothing_from_a_prepared_game():
    w = sb.SeaBattle(game=prepared())
    win(w)
    assert w.expert.fleets_seen(w.rules) == () and "remembers 0" in sb.SeaBattle().state["learnt"]
    assert won(fleet=MINE).expert.fleets_seen(w.rules) == (w.game.layouts[0],)


def test_the_offer_to_resume_names_the_level_that_is_chosen_now():
    w = sb.SeaBattle(level="easy")
    click(w, "start")
    hit(w)
    click(w, "level", value="hard")
    assert "against Hard" in host(sb.SeaBattle())["offer"]["text"]


@pytest.mark.parametrize("names", [("İrem", "irem"), ("IŞIK", "\u0131ş\u0131k"), ("Zoë", "ZOE\u0308")])
def test_one_name_in_two_letter_cases_is_one_player(names):
    for name in names:
        won(player=name)
    assert [(row.points, row.wins) for row in sb.Leaderboard().table] == [(40, 2)]


@pytest.mark.parametrize(("move", "table"), [(True, [("Ada", 40, 2)]), (False, [("Player", 40, 2)])])
def test_giving_a_name_offers_to_move_the_earlier_wins(move, table):
    won(), won()
    w = sb.SeaBattle()
    click(w, "name", value="Ada")
    assert "2 earlier wins" in host(w)["earlierWins"]
    click(w, "move wins", value=move)
    assert (sb.Leaderboard().table, host(w)["earlierWins"]) == (table, None)
    assert f"remembers {2 * move} fleets" in w.state["learnt"]


def test_a_daily_hunt_follows_the_name_so_that_there_is_no_second_first_try():
    w = sb.SeaBattle()
    click(w, "menu", value="hunt")
    click(w, "fire", square="A1")
    click(w, "resign", sure=True)
    click(w, "menu", value="sea battle")
    click(w, "name", value="Ada")
    assert "has 1 hunt under" in host(w)["earlierWins"]
    click(w, "move wins", value=True)
    click(w, "menu", value="hunt")
    assert sb.Hunt.daily(player="Ada").shots == 1 and w.state["match"]["ending"]["title"] == "Given up"
