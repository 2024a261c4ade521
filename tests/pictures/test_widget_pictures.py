import subprocess
import sys
from itertools import count
from types import SimpleNamespace

import pytest

import seabattle as sb
from seabattle import armada
from tests.support.pages import press
from tests.support.positions import prepared

VIEW = sb.View.from_marks(sb.SEA_BATTLE, misses=["E5", "C7"], sunk=["A1-C1"])


@pytest.fixture
def run_cell(monkeypatch):
    """From now on, code runs as if JupyterLab had asked for this cell."""
    requests = count()

    def run(cell):
        message = {
            "header": {"msg_type": "execute_request", "msg_id": str(next(requests))},
            "metadata": {"cellId": cell},
            "content": {"code": "", "allow_stdin": True},
        }
        shell = SimpleNamespace(parent_header=message)
        monkeypatch.setattr("seabattle.widgets.page.get_ipython", lambda: shell)

    return run


def test_a_games_still_has_its_map_and_names():
    w = sb.SeaBattle(game=prepared("A1", "J1"), heatmap="exact", level="hard", player="Ada")
    own, enemy = w._charts()
    assert (own.title, enemy.title) == ("Your fleet: Ada", "Enemy waters: Hard")
    assert (own.best, enemy.best) == tuple(sb.exact_map(w.game.view(seat)).best for seat in (1, 0))
    w.heatmap = "difference"
    assert w._charts()[1].heat.values.min() < 0
    w.heatmap = False
    assert [chart.heat for chart in w._charts()] == [None, None]


def test_armadas_still_has_both_forecasts():
    w = sb.Armada(heatmap=True, seed=1)
    w.start()
    w.send_orders([armada.Fire("C4")])
    for chart, own in zip(w._charts(), (True, False), strict=True):
        assert chart.heat.values == pytest.approx(armada.forecast(w.view, own=own).chances, rel=1e-3)


def test_the_analysers_still_frames_the_square_that_its_status_names(scheduler):
    w = sb.Analyser(VIEW)
    assert repr(w) == "<Analyser: 10×10, 5 shots, 4 ships afloat, exact map>"
    position, what_if = w._charts()
    scheduler.advance()
    assert "Likeliest: D6" in w.state["status"]
    assert (list(map(str, position.best)), what_if.title) == (["D6"], "What if: D6 hits")


@pytest.mark.parametrize(
    ("bots", "rules"), [(sb.bots, sb.SEA_BATTLE), (armada.bots, armada.RULES)], ids=["sea battle", "armada"]
)
def test_a_replays_still_is_of_its_step(bots, rules):
    w = sb.watch(bots.easy, bots.medium, rules=rules, seed=2)
    own, enemy = w._charts()
    assert (own.title, enemy.title) == ("Easy's fleet", "Medium's fleet")
    assert enemy.heat and enemy.marks["aim"] and not enemy.marks["hit"]
    assert repr(w).startswith("<Replay: Easy against Medium, after 0 of")


def test_the_inspectors_still_has_the_three_maps_of_its_page():
    view = sb.View.from_marks(sb.Rules(rows=4, cols=4, fleet=[3, 2]), misses="B2")
    hard, exact, difference = charts = sb.Inspector(sb.bots.hard, view=view)._charts()
    assert [chart.title for chart in charts] == ["Hard", "Exact odds", "Difference"]
    odds = sb.exact_map(view).chances
    assert exact.heat.values == pytest.approx(odds / odds.max(), abs=1e-3)
    assert difference.heat.values == pytest.approx(hard.heat.values - exact.heat.values, abs=1e-3)
    assert difference.heat.values.any() and exact.heat.label == "share of the top score"


def test_a_hunts_still_shows_the_fleet_only_once_it_is_sunk():
    hunt = sb.Hunt(rules=sb.Rules(rows=3, cols=3, fleet=[2]), layout="B2-B3")
    hunt.fire("B2")
    assert not hunt._charts()[0].hulls
    hunt.fire("B3")
    assert hunt._charts()[0].hulls == [(((1, 1), (2, 1)), True)]


def test_a_drills_still_keeps_the_map_until_the_answer():
    w = sb.Drill(kind="best", seed=1)
    assert w._charts()[0].heat is None
    w.answer(w.view.unfired[0])
    assert w._charts()[0].heat


def test_a_picture_that_fails_leaves_the_board(monkeypatch):
    monkeypatch.setattr("seabattle.widgets.page.png", lambda *_: 1 / 0)
    bundle, _ = sb.SeaBattle()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    assert "ZeroDivisionError" in bundle["text/plain"]


def test_showing_a_game_does_not_load_matplotlib():
    code = (
        "import seabattle as sb, sys; shown, _ = sb.SeaBattle(heatmap=True)._repr_mimebundle_();"
        "print('image/png' in shown, 'matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


def test_slow_work_waits_until_a_live_board_is_drawn(run_cell, scheduler):
    run_cell("analyser")
    w, unseen = sb.Analyser(VIEW), sb.Analyser(VIEW.before(4))
    scheduler.advance()
    assert w._charts()[0].heat is None
    press(w, "hello")
    scheduler.advance()
    assert w._charts()[0].heat and not unseen._charts()[0].heat
    scheduler.advance(1)
    assert unseen._charts()[0].heat


def test_clicks_are_answered_before_the_picture_is_drawn_and_share_one_drawing(scheduler):
    w, drawn = sb.SeaBattle(game=prepared(), pace="instant"), []
    w.follow(lambda view, ax: drawn.append(len(view.history)))
    press(w, "fire", square="I10")
    press(w, "fire", square="J10")
    assert drawn == [0]
    scheduler.advance(1)
    assert drawn == [0, 2]


def test_a_follower_that_fails_after_a_click_says_so_itself(scheduler):
    w = sb.SeaBattle(game=prepared(), pace="instant")
    picture = w.follow(lambda view, ax: view.history and 1 / 0)
    before = picture.value
    press(w, "fire", square="I10")
    scheduler.advance(1)
    assert picture.value != before and w.state["error"] is None


def test_a_follower_goes_on_with_the_game_that_replaces_its_own(run_cell, scheduler):
    run_cell("games")
    _, old = sb.SeaBattle(game=prepared()), sb.SeaBattle(game=prepared())
    run_cell("picture")
    drawn = []
    old.follow(lambda view, ax: drawn.append(view))
    run_cell("games")
    other, new = sb.SeaBattle(game=prepared()), sb.SeaBattle(game=prepared())
    new.fire("I10")
    other.fire("A1")
    old.fire("A2")
    scheduler.advance(2)
    assert drawn[1:] == [new.view]


def test_closing_a_widget_closes_the_picture_beside_it():
    w = sb.Analyser(heatmap=False)
    row = w.follow(lambda view, ax: None, beside=True)
    parts = [row, *row.children, *(box.children[0] for box in row.children)]
    parts += [part.layout for part in parts]
    assert row._repr_mimebundle_()["image/png"] and all(part.comm for part in parts)
    w.close()
    assert not any(part.comm for part in parts)


def test_a_follower_goes_on_with_a_room_whose_cell_is_run_again(run_cell, scheduler):
    run_cell("room")
    old, drawn = sb.Room(), []
    run_cell("picture")
    old.follow(lambda view, ax: drawn.append(view))
    run_cell("room")
    new = sb.Room("Another")
    new.ask(VIEW)
    scheduler.advance(2)
    assert drawn == [VIEW]
    old.delete(), new.delete()
