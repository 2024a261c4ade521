import pytest

import seabattle as sb
from tests.support.pages import click, numbers, press, shown
from tests.support.positions import MINE, names, prepared


def test_the_exact_map_states_its_count_and_its_assumption():
    w = sb.SeaBattle(heatmap="exact")
    assert (
        "1,925,751,392 layouts still possible, taking every layout as equally"
        in shown(w)["enemy"]["heat"]["note"]
    )
    w.heatmap = "difference"
    gaps = numbers(shown(w)["enemy"]["heat"])
    assert gaps[4] > 0 > gaps[44]
    click(w, "heatmap", value=False)
    click(w, "heatmap", value=True)
    assert w.heatmap == "difference"


def test_clicks_do_not_wait_for_a_slow_map():
    w = sb.SeaBattle(game=prepared(), heatmap="exact")
    for square in "J1", "J2":
        press(w, "fire", square=square)
    assert (len(w.view.hits), w.state["enemy"]["heat"]) == (2, {"pending": True})
    assert numbers(shown(w)["enemy"]["heat"])[29] == 1


def test_experts_fleet_is_laid_at_the_start_and_then_stays():
    w = sb.SeaBattle(level="expert", seed=1)
    w.start()
    laid = w.game.layouts[1]
    w.level = "easy"
    w.fire("A1")
    assert w.game.layouts[1] == laid != sb.SeaBattle(seed=1).game.layouts[1]


def test_expert_learns_only_from_finished_games_of_this_player_and_can_be_erased():
    w = sb.SeaBattle(fleet=MINE, player="Ada", level="expert")
    for _ in range(3):
        w.start()
        w.resign()
        w.new_game()
    w.start()
    again = sb.SeaBattle(player="ada", level="expert")
    assert "remembers 3 fleets" in again.state["learnt"] and "hidden one before" in shown(again)["learnt"]
    assert sb.SeaBattle(player="Ada", seed=1).expert.lessons() == sb.SeaBattle().expert.lessons() == ()
    click(again, "forget", sure=True)
    assert again.expert.lessons() == sb.SeaBattle(player="Ada").expert.lessons() == ()


def test_the_analyser_marks_undoes_and_stays_live():
    a, seen = sb.Analyser(), []
    a.on_change(seen.append)
    click(a, "mark", square="B2", value="hit")
    click(a, "mark", square="E5", value="miss")
    click(a, "sink", start="C2", end="B2")
    assert (names(a.view.misses), names(a.view.hits), str(a.view.sunk[0])) == ("E5", "", "B2-C2")
    assert "both as a miss and as a ship" in click(a, "sink", start="E4", end="E6")["refused"]
    a.undo()
    assert a.view == seen[1] and len(seen) == 4


def test_the_analyser_keeps_impossible_marks_and_points_at_them():
    a = sb.Analyser(sb.View.from_marks(sb.SEA_BATTLE, hits="A1 B2"))
    assert ("touching at a corner" in shown(a)["status"], a.state["editor"]["faults"], a.state["error"]) == (
        True,
        [0, 11],
        None,
    )
    with pytest.raises(sb.SeaBattleError, match="row 2 is missing"):
        a.view = "." * 10
    assert len(a.view.hits) == 2
