"""The widgets among other widgets: traits that follow the page, and can be set, linked and observed."""

import base64
import gzip
import json
import re
import threading

import ipywidgets
import numpy as np
import pytest
from matplotlib.figure import Figure

import seabattle as sb
from seabattle.screens.dispatcher import in_step
from tests.support.pages import click, eventually, host, numbers, press, recorded, shown, win

SMALL = sb.Rules(rows=4, cols=4, fleet=[2])


def battle(**options):
    w = sb.SeaBattle(seed=1, pace="instant", **options)
    w.start()
    return w


def replay():
    return sb.watch(sb.bots.hard, sb.bots.easy, rules=SMALL, seed=0)


def hunt():
    return sb.Hunt(seed=1)


def inspector():
    return sb.Inspector(sb.bots.hard, game=replay().game)


def heard(widget, name):
    changes = []
    widget.observe(lambda change: changes.append((change.old, change.new, in_step())), name)
    return changes


SETTINGS = [
    (battle, "level", "level", "medium", "hard"),
    (battle, "heatmap", "heatmap", False, "exact"),
    (battle, "tips", "tips", False, True),
    (battle, "pace", "pace", "instant", "step"),
    (sb.Armada, "level", "level", "medium", "easy"),
    (hunt, "heatmap", "heatmap", False, "hard"),
    (hunt, "tips", "tips", False, True),
    (sb.Analyser, "heatmap", "heatmap", "exact", "hard"),
    (sb.Analyser, "tips", "tips", True, False),
    (replay, "step", "go", 0, 2),
    (replay, "seat", "side", 0, 1),
    (replay, "heatmap", "heatmap", "exact", False),
    (inspector, "step", "go", 0, 1),
]


@pytest.mark.parametrize(("make", "name", "command", "first", "second"), SETTINGS)
def test_a_trait_follows_the_page_and_the_page_follows_the_trait(make, name, command, first, second):
    widget = make()
    changes = heard(widget, name)
    click(widget, command, value=second)
    assert getattr(widget, name) == second
    clicked = widget.state
    setattr(widget, name, first)
    assert widget.state != clicked
    setattr(widget, name, first)
    assert changes == [(first, second, False), (second, first, False)]

    before = widget.state
    for bad in "nonsense", 1.5, None:
        with pytest.raises(sb.SeaBattleError):
            setattr(widget, name, bad)
    widget.set_state({name: second})  # As a browser would try.
    assert (getattr(widget, name), widget.state, len(changes)) == (first, before, 2)
    assert name not in widget.get_state()


def test_a_slider_and_a_replay_drive_each_other():
    r, slider = replay(), ipywidgets.IntSlider(1)
    ipywidgets.link((slider, "value"), (r, "step"))
    assert r.state["step"] == 1
    slider.value = 3
    assert r.state["step"] == 3
    click(r, "by", value=-1)
    assert slider.value == 2


def test_a_link_survives_an_observer_that_moves_it_twice():
    r, slider = replay(), ipywidgets.IntSlider()
    ipywidgets.link((slider, "value"), (r, "step"))
    r.observe(lambda _: [setattr(slider, "value", step) for step in (1, 2)], "seat")
    r.seat = 1
    assert r.step == slider.value == 2


def test_an_analyser_stays_on_a_live_game():
    w, a = battle(), sb.Analyser()
    ipywidgets.dlink((w, "view"), (a, "view"))
    views = heard(w, "view")
    click(w, "fire", square="B7")
    w.fire("E5")
    assert a.view == w.view and a.view.fired_at("B7") and a.view.fired_at("E5")
    assert [len(new.history) for _, new, _ in views] == [1, 2]


@pytest.mark.parametrize("make", [battle, sb.Armada, hunt, replay, sb.Drill])
def test_the_view_of_a_game_cannot_be_set(make):
    widget = make()
    with pytest.raises(sb.SeaBattleError, match="view can be read, but not set"):
        widget.view = widget.view


def test_an_analysers_heatmap_is_false_while_the_answer_is_hidden():
    a = sb.Analyser(rules=SMALL)
    a.heatmap = False
    assert a.state["answerShown"] is False and a.state["position"]["heat"] is None
    changes = heard(a, "heatmap")
    click(a, "answer", value=True)
    a.mark("A1", "miss")
    a.heatmap = "hard"
    assert [new for _, new, _ in changes] == ["exact", False, "hard"]
    assert a.state["position"]["heat"]["name"] == "Hard's count"


BOARDS = [battle, sb.Armada, hunt, replay, sb.Analyser, inspector, sb.Drill]


def main_sea(widget):
    state = shown(widget)
    return state.get("enemy") or state.get("position") or state["boards"][0]["sea"]


@pytest.mark.parametrize("make", BOARDS)
def test_a_page_selects_a_square_without_being_sent_a_snapshot(make):
    widget = make()
    shown(widget)
    changes, states = heard(widget, "selected"), recorded(widget)
    assert press(widget, "select", value="B3") == {"id": "test"}
    assert changes == [(None, (2, 1), False)] and len(states) == 1

    view, widget.selected = widget.view, "C1"
    assert main_sea(widget)["selected"] == 2 and widget.view == view
    with pytest.raises(sb.SeaBattleError):
        widget.selected = "Z26"
    assert str(widget.selected) == "C1"
    press(widget, "select", value="A1")
    assert main_sea(widget)["selected"] is None and str(widget.selected) == "A1"


@pytest.mark.parametrize("make", BOARDS)
def test_an_overlay_is_drawn_and_taken_away(make):
    widget = make()
    before, view = main_sea(widget), widget.view
    values = np.arange(view.targets.size).reshape(view.targets.shape)
    widget.overlay = values
    assert numbers(main_sea(widget)["heat"]) == (values * view.targets).ravel().tolist()
    widget.overlay = lambda view: {"B1": "<b>", (0, 2): 0.25}
    sea = main_sea(widget)
    assert sea["labels"] == [(1, "<b>")] and numbers(sea["heat"])[:4] == [0, 0, 0.25, 0]
    widget.overlay = None
    assert main_sea(widget) == before


def test_a_map_is_drawn_as_in_its_own_picture():
    w = battle()
    w.overlay = sb.count_map
    w.fire("E5")
    counts, heat = sb.count_map(w.view), main_sea(w)["heat"]
    assert numbers(heat) == counts.counts.ravel().tolist()
    assert heat["best"] == [10 * row + column for row, column in counts.best]


def test_an_array_is_copied_and_keeps_its_numbers_for_squares_that_open_again():
    r = replay()
    r.step, values = len(r.game.moves), np.ones(SMALL.shape)
    r.overlay = values
    values[:] = 7
    assert numbers(main_sea(r)["heat"]) == r.view.targets.ravel().tolist() != [1] * 16
    r.step = 0
    assert numbers(main_sea(r)["heat"]) == [1] * 16


@pytest.mark.parametrize(
    "bad", [np.ones((3, 3)), np.full((10, 10), np.nan), {"Z1": 1}, {"A1": None}, {"A1": np.inf}, "B7", 3]
)
def test_a_bad_overlay_is_refused_and_costs_nothing(bad):
    h = sb.Hunt()
    before = h.state
    with pytest.raises(sb.SeaBattleError):
        h.overlay = bad
    assert h.overlay is None and h.state == before


def test_an_overlays_error_is_shown_and_the_game_goes_on():
    w = battle()
    w.overlay = lambda view: {"A1": 1 / len(view.history)}
    assert shown(w)["error"]["summary"] == "ZeroDivisionError: division by zero"
    click(w, "fire", square="E5")
    assert numbers(main_sea(w)["heat"])[0] == 1


def test_a_number_given_by_square_is_shown_even_where_a_shot_fell():
    h = hunt()
    h.fire("A1")
    h.overlay = {"A1": 9, "B1": 2}
    heat = main_sea(h)["heat"]
    assert numbers(heat)[:3] == [9, 2, 0] and heat["best"] == [1]


def test_an_overlay_is_left_off_a_board_of_another_size():
    a = sb.Analyser(rules=SMALL)
    a.overlay = {"D4": "?", "A1": 3}
    a.view = sb.View(sb.Rules(rows=3, cols=3, fleet=[2]))
    assert (main_sea(a)["labels"], main_sea(a)["heat"]["name"]) == ([], "Exact odds")
    a.undo()
    assert main_sea(a)["labels"] == [(15, "?")]


def test_another_overlay_takes_away_the_error_of_the_last():
    w = battle()
    w.overlay = lambda view: 1 / 0
    assert shown(w)["error"]
    w.overlay = None
    assert shown(w)["error"] is None


def test_an_array_of_the_wrong_shape_is_refused_by_its_shape():
    with pytest.raises(sb.SeaBattleError, match=r"10×10 numbers, not an array of shape \(100,\)"):
        hunt().overlay = np.ones(100)


def test_a_function_given_as_the_heatmap_is_told_that_maps_have_names():
    with pytest.raises(sb.SeaBattleError, match="unless it is a map's name"):
        battle().heatmap = sb.count_map


class SlowMapper:
    """Notes whether it was asked to move in the middle of its map."""

    def __init__(self):
        self.mapping, self.moved, self.overlapped = threading.Event(), threading.Event(), None

    def heatmap(self, view):
        if not self.mapping.is_set():
            self.mapping.set()
            self.overlapped = self.moved.wait(0.5)
        return np.full(view.rules.shape, 7)

    def __call__(self, view, rng):
        self.moved.set()
        return view.unfired[0]


@pytest.mark.parametrize("part", [lambda bot: bot, lambda bot: bot.heatmap], ids=["bot", "method"])
def test_a_bot_whose_map_is_the_overlay_gets_one_call_at_a_time(part, threads):
    bot = SlowMapper()
    w = battle(level=bot, rules=SMALL, fire_again=False)
    w.overlay = part(bot)
    assert bot.mapping.wait(30)
    w.fire("A1")
    eventually(lambda: "values" in w.state["enemy"]["heat"])
    assert bot.moved.is_set() and bot.overlapped is False
    assert numbers(w.state["enemy"]["heat"]) == [0] + [7] * 15


@pytest.mark.parametrize("make", [battle, hunt, replay, sb.Analyser])
def test_the_still_picture_has_the_overlay(make):
    widget = make()
    widget.overlay = lambda view: {"B1": 7}
    assert [chart.heat.values[0, 1] for chart in widget._charts() if chart.heat].count(7) == 1


def test_an_overlay_that_never_returns_holds_up_nothing(threads):
    w, calls, end = battle(heatmap="exact", rules=SMALL), [], threading.Event()
    w.overlay = lambda view: calls.append((threading.current_thread(), in_step())) or end.wait(60)
    eventually(lambda: calls)
    w.fire("A1")
    w.overlay = lambda view: {"B1": "new"}
    eventually(lambda: w.state["enemy"]["labels"] == [(1, "new")] and "values" in w.state["own"]["heat"])
    end.set()
    assert calls[0][0] is not threading.current_thread() and not calls[0][1]


def test_an_overlay_halves_the_points_of_each_game_that_it_is_on_in():
    w, points = sb.SeaBattle(level="easy", pace="instant", fire_again=True), []
    w.overlay = {"A1": "x"}
    for keep in True, False, False:
        click(w, "start")
        w.overlay = w.overlay if keep else None
        win(w)
        points.append(sb.past_games()[0].points)
        w.new_game()
    assert points == [5, 5, 10]


def test_an_overlay_makes_a_hunt_practice():
    h = sb.Hunt(rules=SMALL)
    h.overlay = {"A1": "x"}
    h.overlay = None
    win(h)
    assert [each.practice for each in sb.Hunt.past()] == [True]


def test_an_overlay_is_refused_where_help_is_off_and_no_page_can_set_one():
    w = sb.SeaBattle()
    assert click(w, "overlay", value={"A1": "x"})["refused"] == "A page cannot do that."
    w.overlay = {"A1": "x"}
    changes = heard(w, "overlay")
    w.invite()
    assert w.overlay is None and len(changes) == 1 and host(w)["link"]
    with pytest.raises(sb.SeaBattleError, match="Help is off"):
        w.overlay = {"A1": "x"}
    w.invite(aids=True)
    w.overlay = {"A1": "x"}
    friend = w._screen.read(w._screen.seated(1).snapshot)
    assert main_sea(w)["labels"] and not (friend.enemy.labels or friend.own.labels or friend.selectable)


def unpacked(page):
    return json.loads(gzip.decompress(base64.b64decode(re.search('id="replay">(.*?)<', page)[1])))


def saved_snapshots(page):
    packed = unpacked(page)

    def whole(index):
        value = packed["values"][index]
        return {name: whole(field) for name, field in value.items()} if isinstance(value, dict) else value

    return {key: whole(index) for key, index in packed["snapshots"].items()}


def short_armada():
    w = sb.Armada(level="easy", seed=1)
    w.start()
    w.send_orders(["fire C4"])
    w.resign()
    return sb.Replay(w.game)


def short_hunt():
    h = sb.Hunt(rules=SMALL, seed=1)
    win(h)
    return sb.Replay(h.game)


@pytest.mark.parametrize("make", [replay, short_armada, short_hunt])
def test_a_saved_page_holds_each_step_as_the_live_replay_shows_it(make, tmp_path):
    r = make()
    changes = heard(r, "step")
    r.save_html(tmp_path / "game.html")
    assert changes == []
    saved = saved_snapshots((tmp_path / "game.html").read_text())
    assert '"pending"' not in json.dumps(saved)
    for seat in range(len(r.state["sides"])):
        for step in range(len(r.game.moves) + 1):
            r.seat, r.step = seat, step
            live, kept = json.loads(json.dumps(shown(r))), saved[f"{r.seat} {r.step} 1"]
            for part in "status", "own", "enemy", "review", "winChart", "notes":
                assert kept[part] == live[part]


def test_a_saved_page_has_the_overlay_that_is_on_show():
    r = replay()
    r.heatmap = False
    for overlay, number in (np.full(SMALL.shape, 7), 7), (lambda view: {"A1": len(view.history) + 2}, 2):
        r.overlay = overlay
        click(r, "save")
        page = press(r, "save")["file"]
        first = saved_snapshots(page)["0 0 1"]
        assert numbers(first["enemy"]["heat"])[0] == number and not first.get("selectable")
        assert unpacked(page)["choices"]["heatmap"]


def test_a_saved_page_has_the_chosen_map_and_names_as_text(tmp_path):
    game = replay().game
    game.names = "</title><i>", "Bo"
    r = sb.Replay(game)
    r.heatmap = "hard"
    r.save_html(tmp_path / "game.html")
    page = (tmp_path / "game.html").read_text()
    assert "<title>Replay: &lt;/title&gt;&lt;i&gt; against Bo</title>" in page
    assert saved_snapshots(page)["0 0 1"]["enemy"]["heat"]["name"] == "Hard's count"


def test_a_page_is_not_saved_with_maps_missing(tmp_path):
    r = replay()
    r.overlay = lambda view: {"A1": 1 / (len(view.history) - 1)}
    with pytest.raises(sb.SeaBattleError, match="ZeroDivisionError"):
        r.save_html(tmp_path / "game.html")
    assert not (tmp_path / "game.html").exists()


def test_the_button_gets_the_page_in_a_reply_and_never_in_the_state(tmp_path):
    r = replay()
    states = recorded(r)
    assert "file" not in click(r, "save")
    r.save_html(tmp_path / "game.html")
    assert press(r, "save")["file"] == (tmp_path / "game.html").read_text()
    assert "doctype" not in "".join(states)


@pytest.mark.parametrize("name", ["lesson.ipynb", "missing/game.html"])
def test_a_page_is_not_saved_under_a_wrong_name(name, tmp_path):
    with pytest.raises(sb.SeaBattleError, match=r"must end in \.html|cannot be written"):
        replay().save_html(tmp_path / name)
    assert not (tmp_path / name).exists()


def test_a_comparison_sinks_the_fleets_that_it_is_given():
    layouts = [sb.Layout.parse(text, SMALL) for text in ("A1-B1", "D3-D4", "B2-B3")]
    both = sb.compare(sb.bots.hard, sb.bots.random, layouts=layouts)
    alone = [sb.simulate(bot, layouts=layouts).shots.tolist() for bot in (sb.bots.hard, sb.bots.random)]
    assert both.shots.tolist() == alone
    one = sb.compare(sb.bots.hard, sb.bots.random, layouts="A1-B1", rules=SMALL, games=20)
    assert {str(hit) for each in one.disagreements for hit in each.view.hits} in (
        {"A1"},
        {"B1"},
        {"A1", "B1"},
    )


@pytest.mark.parametrize("make", [sb.count_map, sb.exact_map])
def test_a_map_is_plotted_in_any_colours_with_or_without_its_legend(make):
    ax = make(sb.View(SMALL)).plot(Figure().add_subplot(), cmap="Greys", colorbar=False)
    image = ax.images[0]
    assert image.to_rgba(image.get_array())[1, 1].tolist() == [0, 0, 0, 1]
    assert {text.get_color() for text in ax.texts if text.get_position() == (1, 1)} == {"white"}
    assert ax.figure.axes == [ax]
    assert len(make(sb.View(SMALL)).plot(Figure().add_subplot(), cmap="Greys").figure.axes) == 2
    with pytest.raises(sb.SeaBattleError, match="cmap"):
        make(sb.View(SMALL)).plot(ax, cmap="sea green")
