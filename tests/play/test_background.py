"""The queue for slow work: what it does once, first, later and never."""

import gc
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.armada.odds import tracker
from seabattle.screens.background import LATER, Background, ThreadScheduler
from seabattle.screens.dispatcher import dispatch
from seabattle.screens.wire import Pending
from seabattle.sea.supervision import stop_if_cancelled
from seabattle.sea_battle.coaching import review
from seabattle.sea_battle.odds import layout_counts
from tests.support.pages import click, eventually, press, shown
from tests.support.positions import prepared

SMALL = sb.Rules(rows=6, cols=6, fleet=[3, 2])


def spy(monkeypatch, owner, name):
    """A list that fills with the arguments of each call."""
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_screens_share_a_job_until_the_last_lets_go(scheduler):
    calls, (first, second, third) = [], [Background(scheduler, dispatch) for _ in range(3)]

    def double(number):
        calls.append(number)
        return 2 * number

    assert first.get("a", double, 4) == second.get("b", double, 4) == Pending()
    first.close()
    scheduler.advance()
    assert (second.get("b", double, 4), third.get("c", double, 4), calls) == (8, 8, [4])
    second.close(), third.close()
    gc.collect()
    assert first.get("a", double, 4) == Pending()


def test_a_job_that_failed_for_one_screen_is_tried_again_for_the_next(scheduler):
    errors = []

    def publish(action):
        try:
            action()
        except ZeroDivisionError as error:
            errors.append(error)

    def work():
        return 1 / len(errors)

    first, second = Background(scheduler, publish), Background(scheduler, publish)
    for screen in first, second:
        screen.get("slot", work)
        scheduler.advance()
    assert (first.get("slot", work), second.get("slot", work), len(errors)) == (None, 1, 1)


def test_a_board_goes_before_a_review_and_a_long_job_lets_a_new_one_begin(scheduler):
    turns, screen = [], Background(scheduler, dispatch)

    def long(name):
        for turn in range(3):
            turns.append(f"{name}{turn}")
            if turns == ["a0"]:
                screen.get("map", turns.append, "map")
                screen.get("other map", turns.append, "other map")
            yield turn

    for name in "ab":
        screen.get(name, long, name, queue=LATER)
    scheduler.advance()
    assert turns == ["a0", "map", "other map", "b0", "a1", "a2", "b1", "b2"]


def test_a_job_that_is_replaced_stops_and_publishes_nothing(scheduler):
    turns, published = [], []
    screen = Background(scheduler, lambda action: published.append(action()))

    def overtaken():
        for turn in range(5):
            turns.append(turn)
            screen.get("slot", str, "newer")
            yield turn

    screen.get("slot", overtaken)
    scheduler.advance()
    assert (turns, len(published), screen.get("slot", str, "newer")) == ([0], 1, "newer")


def test_a_job_that_is_interrupted_starts_again_and_is_not_taken_for_done(scheduler):
    interrupts, screen = [KeyboardInterrupt], Background(scheduler, dispatch)

    def work():
        yield "part"
        if interrupts:
            raise interrupts.pop()
        yield "whole"

    screen.get("slot", work)
    with pytest.raises(KeyboardInterrupt):
        screen.wait_until(lambda: False)
    scheduler.advance()
    assert screen.get("slot", work) == "whole"


def test_a_hunt_and_its_review_grade_each_shot_once(monkeypatch):
    grades, hunt = spy(monkeypatch, review, "graded"), sb.Hunt(layout=sb.Layout.parse("A1-C1 A3-B3", SMALL))
    for square in "F6", "A1", "B1", "C1", "A3", "B3":
        click(hunt, "fire", square=square)
    replay = sb.Replay(hunt.game)
    assert shown(replay)["review"]["skillText"].startswith("Skill") and len(grades) == 6


@pytest.mark.parametrize(("bots", "rules"), [(sb.bots, SMALL), (armada.bots, armada.RULES)])
def test_a_review_shows_its_grades_as_they_come(bots, rules):
    replay, seen = sb.watch(bots.medium, bots.medium, rules=rules, seed=1), []
    replay.observe(lambda change: seen.append(change.new["review"]), "state")
    last, whole = shown(replay)["review"], sb.review(replay.game)
    first = next(each for each in seen if "grades" in each)
    assert first["skillText"] == f"Graded 1 of {len(whole.moves)} {whole.move_noun}s…"
    assert f"1 {whole.moves[0].grade}" in first["grades"] and first["luck"] == last["luck"][:2]
    assert (last["skillText"], last["grades"]) == (whole.skill_text, whole.grades_text)


def test_a_replay_starts_nothing_until_it_is_shown(scheduler):
    replay = sb.watch(sb.bots.hard, sb.bots.easy, rules=SMALL, seed=0)
    replay.step = 3
    assert scheduler.calls == []
    press(replay, "hello")
    scheduler.advance()
    assert "grades" in replay.state["review"]


def test_an_observer_that_raises_stops_no_maps():
    w = sb.Analyser(rules=SMALL)
    w.observe(lambda _: 1 / 0, "state")
    assert "ZeroDivisionError" in shown(w)["error"]["summary"]
    press(w, "heatmap", value="information")
    assert "bits" in shown(w)["position"]["heat"]["note"]


@pytest.mark.parametrize("stuck_in", ["heatmap", "observer"])
def test_a_users_code_that_never_returns_holds_up_no_other_map(stuck_in, threads):
    inside, released = threading.Event(), threading.Event()

    def stick(_):
        if threading.current_thread() is not threading.main_thread():
            inside.set()
            released.wait(60)
        return np.ones((10, 10))

    def bot(view, rng):
        return view.unfired[0]

    bot.heatmap = stick
    stuck = sb.SeaBattle(game=prepared(), level=bot)
    if stuck_in == "observer":
        stuck.observe(stick, "state")
    press(stuck, "heatmap", value="bot" if stuck_in == "heatmap" else "exact")
    try:
        assert inside.wait(30)
        other = sb.Analyser(rules=SMALL)
        eventually(lambda: "values" in other.state["position"]["heat"])
    finally:
        released.set()


def test_two_threads_build_one_graph(monkeypatch):
    view, built, real = sb.View(sb.Rules(rows=5, cols=9, fleet=[4, 2])), [], layout_counts.layout_graph

    def build(*given):
        built.append(given)
        threading.Event().wait(0.1)  # This gives the other thread time to ask.
        return real(*given)

    monkeypatch.setattr(layout_counts, "layout_graph", build)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(sb.exact_map, [view, view])
    assert len(built) == 1 and first.layouts == second.layouts


def test_each_of_many_games_of_armada_pays_for_one_round_at_a_time(monkeypatch):
    rng = np.random.default_rng(7)
    games = [
        armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, rng) for _ in "ab")) for _ in range(15)
    ]
    rounds = spy(monkeypatch, tracker.BasicTracker, "after")
    for _ in range(3):
        for game in games:
            for seat in 0, 1:
                game.send(seat, map(armada.Fire, rng.permutation(["A1", "C3", "E5", "G7", "B6", "F2"])[:3]))
            armada.bots.hard(game.view(0), rng)
    assert 2 * 15 * 2 <= len(rounds) <= 2 * 15 * 3


def test_a_thread_starts_once_its_step_is_over_even_if_the_step_fails():
    switch_interval, ran = sys.getswitchinterval(), threading.Event()

    def step():
        ThreadScheduler().submit(ran.set)
        assert not ran.wait(0.05)
        raise LookupError

    with pytest.raises(LookupError):
        dispatch(step)
    eventually(lambda: ran.is_set() and sys.getswitchinterval() >= switch_interval)


def test_a_step_that_waits_for_a_worker_is_not_deadlocked_by_its_giving_way():
    begun, in_a_step, done = (threading.Event() for _ in range(3))

    def work():
        begun.set()
        in_a_step.wait(30)
        for _ in range(10_000):
            stop_if_cancelled()
        done.set()

    Background(ThreadScheduler(), dispatch).get("slot", work)
    assert begun.wait(30) and dispatch(lambda: in_a_step.set() or done.wait(30))
