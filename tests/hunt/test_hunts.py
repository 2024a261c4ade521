"""The Hunt widget: the daily fleet, the one try, and the player's record."""

import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta

import numpy as np
import pytest

import seabattle as sb
from seabattle.sea_battle.kind import daily_fleet
from seabattle.store import games
from seabattle.store.saved_games import from_json
from tests.support.pages import click, hit, notices, press, shown, water

DAY = date(2027, 1, 1)


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    """It is DAY, until a test sets `calendar.day_set`."""

    class Calendar(date):
        day_set = DAY

        @classmethod
        def today(cls):
            return cls.day_set

    monkeypatch.setattr("seabattle.notebook.hunt.date", Calendar)
    return Calendar


def record(hunt):
    """The hunt is then closed, which spares the time to grade it."""
    figures = hunt.state["record"]["figures"]
    hunt.close()
    return {figure["name"]: figure["value"] for figure in figures}


def sink(hunt, misses=0):
    for _ in range(misses):
        click(hunt, "fire", square=water(hunt))
    for ship in hunt.game.layouts[1]:
        for square in ship.squares:
            press(hunt, "fire", square=str(square))
    return hunt


@pytest.mark.parametrize(
    ("day", "fleet"),
    [
        ("2026-12-27", "D1-H1 A7-A10 D5-F5 J5-J7 C9-C10"),
        (datetime(2027, 1, 1, 23, 59), "D4-D8 G5-G8 J8-J10 B2-B4 A8-A9"),
        (date(2028, 2, 29), "I4-I8 E10-H10 E6-G6 B6-B8 C3-D3"),
        (" 2100-06-15 ", "A6-A10 G3-G6 J8-J10 J1-J3 D8-D9"),
    ],
)
def test_no_release_may_change_a_days_fleet(day, fleet):
    assert str(sb.Hunt.daily(day).game.layouts[1]) == fleet


def test_daily_fleets_are_uniform():
    days = 1500
    seen = np.mean([daily_fleet(DAY + timedelta(n)).grid for n in range(days)], axis=0)
    exact = sb.exact_map(sb.View(sb.SEA_BATTLE)).chances
    assert (abs(seen - exact) / np.sqrt(exact * (1 - exact) / days)).max() < 4


@pytest.mark.parametrize("day", ["tomorrow", "2027-02-30", 20270101, ""])
def test_what_is_no_date_is_refused(day):
    with pytest.raises(sb.SeaBattleError, match="must be a date"):
        sb.Hunt.daily(day)


def test_a_reload_goes_on_with_the_first_try_and_the_old_board_cannot_change_it():
    first = sb.Hunt.daily(DAY)
    hit(first)
    second = sb.Hunt.daily(DAY)
    assert second.view == first.view and sb.Hunt.daily(DAY, player="Bob").shots == 0
    click(second, "fire", square=water(second))
    hit(first)
    assert "another board" in notices(first) and record(sink(first)) == {} and sb.Hunt.past() == []
    sink(second).close()
    again = sb.Hunt.daily(DAY)
    assert (again.shots, record(again)) == (18, {"Best": "18", "Streak": "1 day"})
    [past] = sb.Hunt.past()
    assert (past.day, past.shots, past.practice, past.par) == (DAY, 18, False, again.par)
    assert sb.past_games() == []


def test_giving_up_uses_up_the_try():
    hunt = sb.Hunt.daily(DAY)
    assert "no second try" in click(hunt, "resign")["ask"]["text"]
    click(hunt, "resign", sure=True)
    assert len(shown(sb.Hunt.daily(DAY))["enemy"]["ships"]) == 5


@pytest.mark.parametrize("do", [("heatmap", True), ("tips", True), ("menu", "analyse"), "code"])
def test_help_makes_it_practice_which_breaks_the_streak(do, calendar):
    sink(sb.Hunt.daily(DAY), misses=3).close()
    calendar.day_set += timedelta(1)
    assert record(sink(sb.Hunt.daily(DAY + timedelta(1)), misses=2)) == {"Best": "19", "Streak": "2 days"}
    calendar.day_set += timedelta(1)
    helped = sb.Hunt.daily(DAY + timedelta(2))
    if do == "code":
        helped.fire(water(helped))
    else:
        assert "practice" in click(helped, do[0], value=do[1])["ask"]["text"]
        click(helped, do[0], value=do[1], sure=True)
    helped = sink(sb.Hunt.daily(DAY + timedelta(2)))
    assert "practice" in helped.state["record"]["standing"]
    assert record(helped) == {"Best": "19", "Streak": "0 days"}


def test_the_streak_at_stake_is_shown_before_the_first_shot(calendar):
    sink(sb.Hunt.daily(DAY), misses=1).close()
    calendar.day_set += timedelta(1)
    assert record(sb.Hunt.daily(calendar.day_set)) == {"Best": "18", "Streak": "1 day"}
    calendar.day_set += timedelta(1)
    assert record(sb.Hunt.daily(calendar.day_set)) == {"Best": "18", "Streak": "0 days"}


@pytest.mark.parametrize("days", [-1, 1])
def test_a_daily_hunt_on_another_date_is_practice_for_good(days, calendar):
    day = DAY + timedelta(days)
    hunt = sb.Hunt.daily(day)
    assert "only on its own date" in hunt.state["record"]["standing"]
    hit(hunt)
    calendar.day_set = day
    assert record(sink(sb.Hunt.daily(day))) == {"Best": "–", "Streak": "0 days"}
    assert [past.practice for past in sb.Hunt.past()] == [True]


def test_the_result_to_copy_says_nothing_of_where():
    rules = sb.Rules(rows=4, cols=4, fleet=[2])
    one, mirrored = (sink(sb.Hunt(rules=rules, layout=fleet)) for fleet in ("A1-B1", "A4-B4"))
    title, figures, tiles = shown(one)["record"]["shared"].splitlines()
    assert (title, tiles) == ("Sea Battle: Hunt (practice)", "🟧💥")
    assert figures.split(" · ")[2:] == shown(mirrored)["record"]["shared"].splitlines()[1].split(" · ")[2:]


def test_only_random_fleets_are_kept_and_each_sea_has_its_own_best():
    small = sb.Rules(rows=4, cols=4, fleet=[2])
    assert sb.Hunt(seed=1).game.layouts == sb.Hunt(seed=1).game.layouts != sb.Hunt(seed=2).game.layouts
    sink(sb.Hunt(rules=small, seed=1))
    hunt = sink(sb.Hunt(rules=small), misses=1)
    click(hunt, "new")
    assert record(sink(hunt, misses=2)) == {"Best": "3"}
    assert record(sink(sb.Hunt())) == {"Best": "17"}
    assert [past.shots for past in sb.Hunt.past()] == [17, 4, 3]


def test_a_damaged_store_does_not_stop_the_daily_hunt(home):
    home.mkdir()
    (home / "games.sqlite3").write_text("not a database, and long enough to be looked at")
    hunt = sb.Hunt.daily(DAY)
    assert "games.sqlite3" in notices(hunt) and sink(hunt).game.over


def test_the_best_is_found_without_replaying_any_hunt(monkeypatch):
    tiny, small = (sb.Rules(rows=4, cols=4, fleet=[length]) for length in (1, 2))
    for rules, misses in (tiny, 0), (tiny, 0), (small, 2), (small, 1), (small, 3):
        record(sink(sb.Hunt(rules=rules), misses))
    hunt, replayed = sb.Hunt(rules=small), []
    monkeypatch.setattr(games, "from_json", lambda text: replayed.append(text) or from_json(text))
    assert record(sink(hunt, misses=4)) == {"Best": "3"} and replayed == []


def test_a_hunt_whose_moves_are_damaged_is_left_out_of_the_past_ones(home):
    for misses in 1, 2:
        sink(sb.Hunt(rules=sb.Rules(rows=4, cols=4, fleet=[2])), misses).close()
    with closing(sqlite3.connect(home / "games.sqlite3")) as store, store:
        store.execute("UPDATE games SET record = json_set(record, '$.moves[0]', 'Z99') WHERE moves = 3")
    assert [len(past.game.moves) for past in sb.Hunt.past()] == [4]
