"""Progress, and the drill of a player's own mistakes."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

import seabattle as sb
from seabattle.store.database import FILE_NAME, flush
from tests.support.hunts import play_by_clicks
from tests.support.pages import click, host, notices, press, shown, win

SAMPLES = Path(__file__).parents[1] / "samples"


def daily(number, **options):
    """Its fleet is the same in every run."""
    return sb.Hunt.daily(date(2026, 1, 1) + timedelta(number), **options)


def careless(hunt):
    """Sink the longest ship, fire all round its wreck, and give up. Returns how many shots that wasted."""
    wreck = hunt.game.layouts[1][0]
    ring = sorted(hunt.view.rules.ring(wreck))
    for square in [*wreck.squares, *ring]:
        press(hunt, "fire", square=str(square))
    press(hunt, "resign", sure=True)
    return len(ring)


def edit(home, statement):
    flush()
    with closing(sqlite3.connect(home / FILE_NAME, isolation_level=None)) as store:
        return store.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("level", "hunts", "spread"),
    [("easy", 3, 0.06), ("medium", 6, 0.06), ("hard", 6, 0.017), ("expert", 6, 0.03)],
)
def test_a_level_playing_by_clicks_is_placed_at_its_own_line(level, hunts, spread, rng):
    """`spread` is the standard deviation of one hunt's skill."""
    for number in range(hunts):
        play_by_clicks(daily(number), level, rng).close()
    w = sb.Progress()
    # Expert gives up some probability to follow a habit, so its skill is often within Hard's.
    assert w.level in ((level, "hard") if level == "expert" else (level,))
    assert w.skill == pytest.approx(w.state["levels"][level], abs=2.5 * spread / hunts**0.5)
    assert w.skill == pytest.approx(w.table.skill.mean()) == shown(w)["points"][-1]["mean"]
    assert f"{w.level.title()} level" in w.state["status"]


@pytest.mark.parametrize("aid", ["heatmap", "tips", "code", "other rules", "short"])
def test_only_unaided_standard_games_move_anything(aid, rng):
    careless(daily(0))
    w = sb.Progress()
    skill, before = w.skill, shown(w)
    game = sb.SeaBattle(
        pace="instant", level="easy", rules=sb.Rules(announce="hits" if aid == "other rules" else "sinkings")
    )
    press(game, "start")
    if aid == "code":
        game.fire("A1")
    elif aid in ("heatmap", "tips"):
        press(game, aid, value=True, sure=True)
        press(game, aid, value=False)
    play_by_clicks(game, "hard", rng, shots=9 if aid == "short" else 10).close()
    assert (w.skill, w.table.helped.tolist()) == (skill, [False, aid in ("heatmap", "tips", "code")])
    assert all(w.state[part] == before[part] for part in ("points", "mistakes", "level", "certainty"))
    assert "leaves out 1 of yours" in w.state["basis"]


def test_the_table_agrees_with_review_and_has_only_this_players_finished_games():
    careless(hunt := daily(0, player="Ada"))
    careless(daily(1, player="Bob"))
    press(daily(2, player="Ada"), "fire", square="A1")
    press(duel := sb.Armada(player="ada", level="easy"), "start")
    win(duel)
    w, review = sb.Progress("ADA"), sb.review(hunt.game)
    assert w.table.columns.tolist() == ["when", "kind", "shots", "skill", "luck", "helped"]
    assert w.table.kind.tolist() == ["Hunt", "Armada"]
    assert w.table.iloc[0].tolist()[2:] == [hunt.shots, review.skill, review.luck, False]
    assert w.skill == review.skill and "too few to be sure" in w.state["certainty"]
    nobody = sb.Progress("Cy")
    assert (nobody.skill, nobody.level, len(nobody.table)) == (None, None, 0)


def test_the_dearest_mistake_is_a_tap_from_its_drill_whose_results_come_back():
    wasted = careless(daily(0))
    click(w := sb.SeaBattle(), "menu", value="progress")
    dearest = w.state["mistakes"][0]
    assert (w.state["workOn"], dearest["drill"], dearest["cost"]) == ("spacing", "spacing", wasted)
    click(w, "menu", value="drill", drill="spacing")
    assert (w.state["game"], w.state["kind"]) == ("drill", "spacing")
    click(w, "check")
    click(w, "menu", value="progress")
    assert "0 of your last 1 right" in w.state["mistakes"][0]["trend"]
    assert "0 of 1 answers" in sb.Drill().state["progress"]


def copy_the_stored_game(home, copies, summary):
    """Copy `n` is dated `n` days into 2020, and its summary is this SQL."""
    columns = "revision, kind, player, player_key, opponent, moves, result, points, match, record"
    edit(
        home,
        f"""WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n < {copies})
        INSERT INTO games (id, updated, summary, {columns})
        SELECT n, datetime('2020-01-01', n || ' days'), {summary}, {columns} FROM games, copies""",
    )


def test_a_game_is_graded_once_as_it_ends_and_the_figure_follows_the_latest_ten(home, scheduler, monkeypatch):
    careless(daily(0))
    scheduler.advance(10)
    copy_the_stored_game(home, 999, "json_set(summary, '$.skill', 0.5 + n / 2000.0)")
    monkeypatch.setattr("seabattle.store.games.from_json", lambda _: pytest.fail("A game was replayed."))
    w = sb.Progress()
    assert (w.state["graded"], len(w.table)) == ((1000, 1000), 1000)
    assert w.skill == pytest.approx((9 * 0.9975 + w.table.skill.iloc[-1]) / 10)


@pytest.mark.parametrize(("latest", "work_on"), [(0.4, None), (0.6, "gap")])
def test_advice_goes_by_the_latest_ten_games_and_ignores_a_trifle(latest, work_on, home, scheduler):
    careless(daily(0))
    scheduler.advance(10)
    costs = f"json_object('gap', iif(n > 15, {latest}, iif(n > 5, 3, 9)))"
    copy_the_stored_game(home, 25, f"json_set(summary, '$.costs', {costs})")
    edit(home, "DELETE FROM games WHERE id LIKE 'daily%'")
    state = shown(sb.Progress())
    dearest = state["mistakes"][0]
    assert (dearest["cost"], dearest["trend"]) == (pytest.approx(latest), "It used to cost 3.0.")
    assert state["workOn"] == work_on


@pytest.mark.parametrize(
    ("skills", "words"),
    [([0.77, 0.79, 0.81], "fairly certain"), ([0.95, 0.965, 0.975], "could also be like Expert")],
)
def test_it_says_how_sure_it_is(skills, words, home):
    for number, skill in enumerate(skills):
        careless(daily(number))
        assert sb.Progress().skill
        latest = "updated = (SELECT max(updated) FROM games)"
        edit(home, f"UPDATE games SET summary = json_set(summary, '$.skill', {skill}) WHERE {latest}")
    assert words in sb.Progress().state["certainty"]


@pytest.mark.parametrize(("version", "player"), [(1, "Ada"), (2, "Ada"), (3, "Player")])
def test_an_older_store_is_graded_in_view_and_upgraded_whole(version, player, home):
    home.mkdir()
    shutil.copy(SAMPLES / f"games-{version}.sqlite3", home / FILE_NAME)
    before, w = [(past.id, past.game.moves) for past in sb.past_games()], sb.Progress(player)
    assert "0 of 1" in w.state["status"]
    assert len(shown(w)["points"]) == 1 and w.state["level"]
    assert edit(home, "PRAGMA user_version") == [(4,)]
    assert [(past.id, past.game.moves) for past in sb.past_games()] == before
    assert sb.Progress(player).state["points"] == w.state["points"]


def test_version_4_keeps_summaries_and_answers(home):
    home.mkdir()
    shutil.copy(SAMPLES / "games-4.sqlite3", home / FILE_NAME)
    assert sb.Progress("Ada").state["workOn"] == "spacing"
    assert "1 of 2 answers" in sb.Drill("mine", player="Ada").state["progress"]


def test_damage_costs_only_the_damaged_game(home):
    for number in range(2):
        careless(daily(number))
    edit(home, "UPDATE games SET summary = '{', record = iif(id LIKE '%01-01%', '{', record)")
    assert len(sb.Progress().table) == 1
    flush()
    (home / FILE_NAME).write_text("not a database, and long enough to be looked at")
    w, drill = sb.Progress(), sb.Drill("mine")
    assert FILE_NAME in notices(w) and FILE_NAME in notices(drill)
    with pytest.raises(sb.SeaBattleError, match=FILE_NAME):
        _ = w.skill


def images(view):
    """The position's grid under each of the eight turns and mirrorings."""
    return frozenset(
        np.rot90(grid, turns).tobytes() for grid in (view.grid, view.grid.T) for turns in range(4)
    )


def answer(drill, right):
    chances = sb.exact_map(drill.view).chances
    assert drill.answer((max if right else min)(drill.view.unfired, key=lambda at: chances[at])) == right
    return images(drill.view)


def test_own_mistakes_come_back_turned_and_sooner_after_a_wrong_answer():
    careless(hunt := daily(0))
    views = [shot.view for shot in sb.review(hunt.game).worst()]
    asked = []
    for number in range(7):
        drill = sb.Drill(kind="mine", seed=number)  # A new widget each time, so the order is the store's.
        assert drill.kind == "mine" and drill.view.grid.tobytes() not in [
            view.grid.tobytes() for view in views
        ]
        asked.append(list(map(images, views)).index(answer(drill, right=number != 1)))
    assert asked == [0, 1, 2, 3, 1, 4, 0]
    drill.next()
    skipped = images(drill.view)
    drill.next()
    assert images(drill.view) != skipped


def test_with_no_mistakes_of_ones_own_it_says_so_and_asks_another_kind():
    careless(daily(0, player="Bob"))
    drill = sb.Drill(kind="mine", player="Ada")
    assert drill.kind == "spacing" and "no mistakes" in drill.state["progress"]
    with pytest.raises(sb.SeaBattleError, match="your own games"):
        sb.Drill(kind="mine", name="week 3")


def test_a_new_name_takes_progress_and_drills_along():
    careless(daily(0))
    answer(sb.Drill(kind="mine"), right=True)
    skill, w = sb.Progress().skill, sb.SeaBattle()
    click(w, "name", value="Ada")
    click(w, "move wins", value=True)
    assert (sb.Progress("Player").skill, sb.Progress().skill) == (None, skill)
    assert "1 of 1 answers" in sb.Drill().state["progress"]
    assert "answers" not in sb.Drill(player="Player").state["progress"]


def test_a_board_says_why_its_game_is_not_kept():
    w, seeded, hunt = sb.SeaBattle(), sb.Armada(seed=1), sb.Hunt()
    assert host(w)["unkept"] == ""
    w.start(), seeded.start(), hunt.fire("A1"), w.fire("A1")
    assert "only from code" in host(w)["unkept"] and "same way every time" in host(seeded)["unkept"]
    assert "not kept" in hunt.state["record"]["standing"] and sb.past_games() == []
    click(w, "fire", square="A2")
    assert (host(w)["unkept"], len(sb.past_games())) == ("", 1)
