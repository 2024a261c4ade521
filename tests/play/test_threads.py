"""A slow bot, a user's callback or another program never holds up a click."""

import asyncio
import contextvars
import sqlite3
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

import seabattle as sb
from seabattle.play import battle
from seabattle.screens.background import AsyncioScheduler, use_scheduler
from seabattle.screens.dispatcher import in_step
from seabattle.sea import supervision
from seabattle.sea.dealing import deal
from seabattle.sea.supervision import still_wanted
from tests.support.friend import Friend
from tests.support.pages import click, eventually, hit, notices, press, ship_squares, shown, water
from tests.support.positions import MINE, prepared


@pytest.fixture
def stuck_bot():
    thinking, released = threading.Event(), threading.Event()

    def ponder(view, rng):
        thinking.set()
        released.wait(60)
        return view.unfired[-1]

    ponder.thinking, ponder.release = thinking, released.set
    yield ponder
    released.set()


@pytest.mark.parametrize("escape", ["level", "new", "close"])
def test_a_bot_that_never_returns_blocks_nothing(escape, stuck_bot, threads):
    w = sb.SeaBattle(game=prepared(), level=stuck_bot, pace="instant")
    click(w, "fire", square="A1")
    assert stuck_bot.thinking.wait(30)
    if escape == "level":
        eventually(lambda: w.state["status"].startswith("Ponder is still thinking."))
        w.tips = True
        click(w, "level", value="easy")
        eventually(lambda: w.state["turn"] == 0)
    elif escape == "new":
        w.new_game()
    else:
        w.close()
    moves = w.game.moves
    stuck_bot.release()
    eventually(lambda: not any(thread.name == "seabattle-work" for thread in threading.enumerate()))
    assert w.game.moves == moves


def test_an_endless_loop_is_stopped_once_it_is_left_and_the_bot_can_play_again(threads):
    calls = []

    def loops_once(view, rng):
        calls.append(view)
        while len(calls) == 1:
            pass
        return view.unfired[-1]

    w = sb.SeaBattle(game=prepared(), level=loops_once, pace="instant")
    click(w, "fire", square="A1")
    eventually(lambda: calls)
    w.close()
    again = sb.SeaBattle(game=prepared(), level=loops_once, pace="instant")
    click(again, "fire", square="A1")
    eventually(lambda: again.state["turn"] == 0)


def test_a_dropped_decision_does_not_change_a_seeded_game():
    def overtaken(view, rng):
        press(w, "level", value="easy")
        return view.unfired[rng.integers(9)]

    games = []
    for level in "easy", overtaken:
        w = sb.SeaBattle(game=prepared(), level=level, pace="instant", seed=1)
        click(w, "fire", square="A1")
        games.append(w.game.moves)
    assert games[0] == games[1] and len(games[0]) > 1


def test_a_users_bot_gets_one_call_at_a_time(threads):
    inside, overlaps = threading.Lock(), []

    def alone(answer):
        if inside.acquire(blocking=False):
            threading.Event().wait(0.02)
            inside.release()
        else:
            overlaps.append(answer)
        return answer

    def bot(view, rng):
        return alone(view.unfired[-1])

    bot.heatmap = lambda view: alone(np.ones((10, 10)))
    w = sb.SeaBattle(game=prepared(), level=bot, heatmap="bot", pace="instant")
    for square in "A1", "A2", "A3":
        click(w, "fire", square=square)
        eventually(lambda: w.state["turn"] == 0)
    assert (overlaps, len(w.game.moves)) == ([], 6)


def test_a_heatmap_that_exits_holds_up_no_later_map():
    def bot(view, rng):
        return view.unfired[0]

    bot.heatmap = lambda view: sys.exit()
    w = sb.SeaBattle(game=prepared(), level=bot, heatmap="bot")
    assert "SystemExit" in shown(w)["error"]["summary"]
    click(w, "dismiss")
    click(w, "heatmap", value="exact")
    assert (w.state["error"], w.state["enemy"]["heat"]["name"]) == (None, "Exact odds")


def test_forgetting_changes_experts_heatmap():
    w = sb.SeaBattle(level="expert", heatmap="bot", fleet=MINE)
    fresh = shown(w)["own"]["heat"]
    for _ in range(3):
        w.start()
        w.resign()
        w.new_game()
    assert shown(w)["own"]["heat"] != fresh
    w.forget()
    assert shown(w)["own"]["heat"] == fresh


@pytest.mark.parametrize("listen", [lambda w, act: w.on_change(act), lambda w, act: w.observe(act, "state")])
def test_widgets_whose_callbacks_set_each_other_do_not_deadlock(listen, threads):
    widgets, both_inside = [sb.SeaBattle(game=prepared()) for _ in range(2)], threading.Barrier(2)

    def set_the_other(other):
        first = iter([True])

        def act(_):
            if next(first, False):
                both_inside.wait(30)
                other.tips = True

        return act

    for w, other in widgets, widgets[::-1]:
        listen(w, set_the_other(other))
    shooters = [threading.Thread(target=w.fire, args=["J1"], daemon=True) for w in widgets]
    for shooter in shooters:
        shooter.start()
    eventually(lambda: all(w.tips for w in widgets))


def test_a_locked_store_delays_the_write_and_not_the_game(home, scheduler):
    w = sb.SeaBattle()
    click(w, "start")
    hit(w)
    with closing(sqlite3.connect(home / "games.sqlite3")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        hit(w)
        hit(w)
        assert "Another program" in notices(w) and len(w.game.moves) == 3
        assert sb.past_games()[0].moves == 1
    scheduler.advance(1)
    assert (notices(w), sb.past_games()[0].moves) == ("", 3)


def test_every_state_is_sent_in_the_kernels_context(threads):
    """ipykernel 7.0 looks up a context variable that has no default, whenever a widget sends."""
    shell_parent, found = contextvars.ContextVar("shell_parent"), []
    shell_parent.set("the cell")
    w = sb.SeaBattle(game=prepared(), heatmap="exact")
    w.observe(lambda _: found.append(shell_parent.get(None)), "state")
    click(w, "fire", square="A1")
    eventually(lambda: w.state["turn"] == 0)
    Friend(w.invite()).socket.close()
    eventually(lambda: not w.state["match"]["friend"]["present"])
    assert set(found) == {"the cell"}


@pytest.mark.parametrize("make", [sb.SeaBattle, sb.Armada])
def test_both_games_play_on_asyncio_with_threads_forbidden(make, monkeypatch):
    async def until(condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.01)

    async def play():
        classic = make is sb.SeaBattle
        w = make(level="expert" if classic else "hard", heatmap="exact" if classic else True, tips=True)
        click(w, "start")
        await until(lambda: w.state["phase"] == "battle")
        if classic:
            click(w, "fire", square=water(w))
        while not w.game.over:
            await until(lambda: w.game.over or (w.state["turn"] == 0 and "name" in w.state["enemy"]["heat"]))
            if not w.game.over and ship_squares(w):
                hit(w)
        assert w.state["error"] is None and w.game.moves_made(1) > 0
        assert sb.past_games()[0].game.moves == w.game.moves

    eventually(lambda: not any(thread.name.startswith("seabattle") for thread in threading.enumerate()))
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("A thread was started."))
    use_scheduler(AsyncioScheduler())
    asyncio.run(play())


@pytest.mark.parametrize("rules", [sb.SEA_BATTLE, sb.armada.RULES])
def test_closing_a_replay_stops_its_work_at_the_next_map(rules, scheduler, monkeypatch):
    bots = sb.bots if rules is sb.SEA_BATTLE else sb.armada.bots
    replay, checks = sb.watch(bots.easy, bots.easy, rules=rules, seed=12), []

    def close_at_the_fifth_check():
        checks.append(wanted())
        if len(checks) == 5:
            replay.close()
        return checks[-1]

    def wanted():
        return still_wanted.get()()

    monkeypatch.setattr(supervision, "still_wanted", SimpleNamespace(get=lambda: close_at_the_fifth_check))
    shown(replay)
    assert checks[:5] == [True] * 5 and not any(checks[5:])


@pytest.mark.parametrize("do", ["shuffle", "new", "fire_again", "invite"])
def test_no_deal_runs_under_the_lock(do, monkeypatch):
    w, held = sb.SeaBattle(), []
    monkeypatch.setattr(battle, "deal", lambda *a, **k: held.append(in_step()) or deal(*a, **k))
    click(w, do, value=False, sure=True)
    assert held and not any(held)
