"""The widgets among other widgets: traits that follow the page, and can be set, linked and observed."""

import ipywidgets
import pytest

import seabattle as sb
from seabattle.screens.dispatcher import in_step
from tests.support.pages import click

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
