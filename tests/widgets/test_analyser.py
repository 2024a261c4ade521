"""Pasting into the Analyser, and hiding its answer."""
# ruff: noqa: RUF001 (the Cyrillic letters are meant)

import json
import random

import pytest

import seabattle as sb
from tests.support.grid_styles import STYLES
from tests.support.pages import click, shown
from tests.support.positions import names, positions, view_of

RULES = sb.Rules(rows=4, cols=4, fleet=[2, 1])
WAVES = "~ * ~ ~\n~ ~ ~ ~\n~ ~ ~ H\n~ ~ ~ ~"


def pasted(text):
    analyser = sb.Analyser(rules=RULES)
    assert click(analyser, "paste", value=text.replace("/", "\n")) == {"id": "test"}
    return analyser


def editor(widget):
    return shown(widget)["editor"]


def notes(widget):
    return " ".join(editor(widget)["notes"])


def asked(widget):
    return [question["symbol"] for question in editor(widget)["questions"]]


@pytest.mark.parametrize(
    ("text", "hit", "said"),
    [
        ("1 2 3 4/A . . . ./B . . . ./C . . . x/D . . . .", "C4", "The grid was turned"),
        ("A B C D/0 . . . ./1 . . x ./2 . . . ./3 . . . .", "C2", "Rows count from 1 here"),
        ("4 x.../3 ..../2 ..../1 ....", "A4", "in the order of its labels"),
        ("My game/x.../..../..../....", "A1", "Left out as a title or footer: 'my game'"),
        ("x.../..../..../....", "A1", "read as 4×4, with ships of 2 and 1 that may not touch"),
    ],
)
def test_it_says_how_it_read_a_grid_until_the_next_change(text, hit, said):
    for analyser in pasted(text), sb.Analyser(text.replace("/", "\n"), rules=RULES):
        assert names(analyser.view.hits) == hit
        assert said in notes(analyser)
        analyser.mark("D1", "miss")
        assert notes(analyser) == ""


def test_it_asks_whether_dots_among_empty_cells_are_misses():
    analyser = pasted(";А;Б;В;Г/1;;.;;/2;;;;/3;;;;x/4;;;;")
    assert asked(analyser) == ["."] and "Does a dot mark a miss?" in notes(analyser)
    click(analyser, "symbol", symbol=".", value="miss")
    assert analyser.view == view_of(RULES, misses="B1", hits="D3")
    click(analyser, "symbol", symbol=".", value="unknown")
    assert analyser.view == view_of(RULES, hits="D3")
    click(analyser, "close notes")
    assert (asked(analyser), notes(analyser)) == ([], "")


def test_it_keeps_the_text_until_every_symbol_has_a_meaning_that_fits():
    analyser = pasted(WAVES)
    assert [question["meaning"] for question in editor(analyser)["questions"]] == [None] * 3
    click(analyser, "symbol", symbol="*", value="miss")
    click(analyser, "symbol", symbol="h", value="hit")
    assert "refused" in click(analyser, "symbol", symbol="~", value="sunk")
    assert (analyser.view, editor(analyser)["grid"]) == (sb.View(RULES), WAVES)
    assert "not on the board yet" in notes(analyser)
    click(analyser, "symbol", symbol="~", value="unknown")
    assert analyser.view == view_of(RULES, misses="B1", hits="D3")
    click(analyser, "undo")
    assert "Paste the grid again" in click(analyser, "symbol", symbol="~", value="miss")["refused"]


def test_answering_its_questions_gives_the_position_in_any_style():
    chance, analyser = random.Random(0), sb.Analyser(rules=RULES, heatmap=False)
    views = [view for seed in range(3) for view, _ in positions(RULES, seed)]
    for style in chance.sample([each for each in STYLES if each.symbols in ("waves", "digits", "emoji")], 80):
        view, legend = chance.choice(views), {key.lower()[0]: each for key, each in style.legend.items()}
        if "0" in legend and not view.unfired:
            continue
        click(analyser, "paste", value="\n".join(style.lines(view)))
        for symbol in asked(analyser):
            click(analyser, "symbol", symbol=symbol, value=legend[symbol])
        assert analyser.view.cells == view.cells, style


@pytest.mark.parametrize("page", [sb.Analyser, lambda: sb.Inspector(sb.bots.hard)])
def test_a_copied_position_brings_its_rules_and_can_be_undone(page):
    view, widget = view_of(RULES, misses="B1", sunk="D4"), page()
    click(widget, "paste", value=editor(sb.Analyser(view))["line"])
    assert (widget.view, widget.state["rows"], widget.state["error"]) == (view, 4, None)
    assert "came with its rules: 4×4" in notes(widget)
    click(widget, "undo")
    assert (widget.view.rules, widget.state["rows"]) == (sb.SEA_BATTLE, 10)


def test_a_hidden_answer_does_not_reach_the_page_until_it_is_asked_for():
    view = view_of(RULES, hits="A1", misses="B1")
    analyser = sb.Analyser(view, heatmap=False)
    states = [json.dumps(analyser.state)]
    analyser.observe(lambda change: states.append(json.dumps(change.new)), "state")
    shown(analyser)
    click(analyser, "suppose", square="C3")
    click(analyser, "heatmap", value="hard")
    click(analyser, "heatmap", value="exact")
    assert click(analyser, "count", board="position", square="A2") == {"id": "test"}
    for secret in "A2", "layouts", "%", '"values"':
        assert secret not in "".join(states)

    click(analyser, "answer", value=True)
    assert analyser.state["status"] == shown(sb.Analyser(view))["status"]
    assert "Likeliest: A2" in analyser.state["status"]
    assert analyser.state["tips"] and analyser.state["position"]["heat"]["best"] == [4]
    analyser.mark("D4", "miss")
    assert "Press Show answer" in shown(analyser)["status"]


def test_the_still_picture_hides_the_answer_too():
    def still(analyser):
        shown(analyser)
        return analyser._repr_mimebundle_()[0]["image/png"]

    view = view_of(RULES, hits="A1")
    hidden = sb.Analyser(view, heatmap=False)
    same_marks = view_of(sb.Rules(rows=4, cols=4, fleet=[3, 2]), hits="A1")
    assert still(hidden) == still(sb.Analyser(same_marks, heatmap=False)) != still(sb.Analyser(view))
    click(hidden, "answer", value=True)
    assert still(hidden) == still(sb.Analyser(view))


def test_impossible_marks_are_named_while_the_answer_is_hidden():
    analyser = sb.Analyser(view_of(RULES, hits="A1 B2"), heatmap=False)
    assert "B2" in shown(analyser)["status"] and editor(analyser)["faults"]


@pytest.mark.parametrize(
    ("hits", "words", "count"),
    # By hand, for a ship of 3 through C1: A1-C1, B1-D1, C1-E1 and C1-C3.
    [("", "there.", 4), ("B1", "there and on the hit.", 2), ("A1 B1", "once for each hit under it.", 2)],
)
def test_the_caption_of_hards_map_says_what_its_numbers_count(hits, words, count):
    view = sb.View.from_marks(sb.Rules(rows=5, cols=5, fleet=[3]), hits=hits)
    heat = shown(sb.Analyser(view, heatmap="hard"))["position"]["heat"]
    assert words in heat["note"] and heat["values"].split()[2] == str(count)


def test_a_change_of_rules_keeps_the_marks_or_is_refused():
    analyser = sb.Analyser(view_of(RULES, misses="B1", sunk="D4"), heatmap=False)
    assert not editor(analyser)["canUndo"]
    refusal = click(analyser, "switch variant", variant="silent", value=True)["refused"]
    assert refusal.startswith("These marks do not suit those rules.") and analyser.view.rules == RULES
    click(analyser, "switch variant", variant="named", value=True)
    assert (
        analyser.view.rules.names_hits and analyser.view.cells == view_of(RULES, misses="B1", sunk="D4").cells
    )


def test_the_inspectors_fleets_go_by_until_they_are_stepped_and_begin_again_after_a_mark(scheduler):
    inspector = sb.Inspector(sb.bots.hard, view=sb.View(RULES))

    def number():
        return int(shown(inspector)["boards"][1]["sea"]["tally"].split()[1])

    click(inspector, "fleets", value=True)
    scheduler.advance(1)
    assert number() == 3
    click(inspector, "next")
    scheduler.advance(5)
    assert number() == 4 and inspector.state["fleetsPaused"]
    click(inspector, "fleets", value=True, paused=False)
    scheduler.advance(0.5)
    assert number() == 5
    inspector.mark("A1", "miss")
    assert number() == 1


def test_the_names_of_hits_outlast_a_change_of_rules_that_still_names_them():
    analyser = sb.Analyser(rules=sb.Rules(rows=4, cols=4, fleet=[3, 2], announce="hits"), heatmap=False)
    name = analyser.view.afloat[0].name
    analyser.mark("B2", name)
    click(analyser, "switch variant", variant="salvo", value=True)
    assert analyser.view.rules.salvo and list(analyser.view.struck.values()) == [name]
    click(analyser, "switch variant", variant="named", value=False)
    assert "B2" in analyser.view.hits and not analyser.view.struck


def test_sinking_the_last_ship_in_the_inspector_is_no_error():
    inspector = sb.Inspector(sb.bots.hard, view=sb.View(sb.Rules(rows=3, cols=3, fleet=[2])))
    inspector.sink("A1-B1")
    assert (shown(inspector)["status"], inspector.state["error"]) == ("The whole fleet is sunk.", None)


def test_the_inspector_draws_nothing_where_every_ship_left_is_under_an_aim():
    rules = sb.Rules(rows=3, cols=3, fleet=[2, 1], salvo=True)
    view = sb.View.from_marks(rules, hits="A1", misses="A2", sunk="C3").aiming_at("B1")
    exact = shown(sb.Inspector(sb.bots.hard, view=view))["boards"][1]["sea"]["heat"]
    assert {*exact["values"].split(), *exact["parts"][0]["values"].split()} == {"0"}
