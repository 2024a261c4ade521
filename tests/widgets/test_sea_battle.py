import base64
import gc

import pytest

import seabattle as sb
from tests.support.pages import click, numbers, recorded, shown
from tests.support.positions import LARGEST, MINE, THEIRS_TOO, VARIANTS, prepared


def test_s5_set_up_starts_from_a_random_layout_and_shuffle_deals_another():
    w = sb.SeaBattle(seed=1)
    mine, theirs = w.game.layouts
    assert (w.state["phase"], w.level, w.fire_again, w.heatmap, w.tips) == (
        "setup",
        "medium",
        True,
        False,
        False,
    )
    with pytest.raises(sb.SeaBattleError, match="has not started"):
        w.fire("A1")
    w.shuffle()
    shuffled = w.game.layouts[0]
    w.start()
    assert (w.state["phase"], w.game.layouts) == ("battle", (shuffled, theirs))
    assert shuffled != mine


@pytest.mark.parametrize(
    ("row", "column", "said", "where"),
    [
        (0, 4, "overlap the Aircraft carrier", [[0, 4]]),
        (1, 5, "touch", [[0, 4]]),
        (9, 9, "leave", [[9, 9]]),
        (5, -1, "leave", [[5, 0]]),
    ],
)
def test_s7_a_refused_move_says_why_and_where_and_changes_nothing(row, column, said, where):
    w = sb.SeaBattle(fleet=MINE)
    before = w.state
    reply = click(w, "place", ship="Destroyer", row=row, column=column, across=True)
    assert said in reply["refused"]
    assert (reply["squares"], w.state) == (where, before)


def test_s11_tallies_and_survivors():
    w = sb.SeaBattle(game=prepared("I10", "J10", "A1", "A1", "J1"))
    assert (w.state["enemy"]["tally"], w.state["own"]["tally"]) == ("3 shots · 2 hits", "2 shots · 1 hit")
    assert [ship["name"] for ship in w.state["enemy"]["roster"] if ship["sunk"]] == ["Destroyer"]


def test_s14_fire_again_changes_only_in_set_up_deals_afresh_and_is_remembered():
    w = sb.SeaBattle()
    before = w.game.layouts
    click(w, "fire_again", value=False)
    assert all(old != new for old, new in zip(before, w.game.layouts, strict=True))
    w.start()
    with pytest.raises(sb.SeaBattleError, match="only during set-up"):
        w.fire_again = True
    assert sb.SeaBattle().fire_again is False
    assert all(
        sb.SeaBattle(**how).fire_again for how in ({"seed": 1}, {"rules": sb.Rules()}, {"fire_again": True})
    )
    assert sb.SeaBattle(rules=sb.HASBRO, fire_again=True).fire_again


def test_s15_a_level_applies_from_the_very_next_shot():
    w = sb.SeaBattle(game=prepared("A1"), level="easy", pace="step", seed=3)
    click(w, "level", value="hard")
    click(w, "step")
    assert w.game.moves[-1].square in sb.count_map(prepared().view(1)).best


def test_hidden_fleets_leave_no_trace_in_what_the_page_gets():
    def played(game):
        w = sb.SeaBattle(game=game, level="hard", heatmap=True, tips=True, pace="instant", seed=7)
        states = recorded(w)
        replies = [
            click(w, "fire", square=square) for square in ["I10", "J10", "J10", "H9", "A1", "A2", "A3"]
        ]
        seen = [*states], replies, w.game.moves, w._repr_mimebundle_()[0]["image/png"], repr(w)
        w.close()
        gc.collect()  # Or the next game would find some of its slow work done already.
        return seen

    assert played(prepared()) == played(prepared(theirs=THEIRS_TOO))


def test_s4_resigning_reveals_the_enemy_fleet():
    w = sb.SeaBattle(game=prepared())
    assert w.state["enemy"]["ships"] == []
    w.resign()
    assert (w.state["over"], w.state["winner"], len(w.state["enemy"]["ships"])) == (True, 1, 5)


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_seed_gives_the_same_game_whatever_is_shown(rules):
    def played(helped):
        w = sb.SeaBattle(rules=rules, level="hard", seed=5, heatmap=helped)
        w.start()
        w.tips = helped
        while not w.game.over:
            w.fire(w.view.unfired[0])
        return w.game.layouts, w.game.moves, w.state["error"]

    assert played(True) == played(False)


def test_the_largest_rules_have_a_heatmap_and_tips():
    w = sb.SeaBattle(rules=LARGEST, heatmap=True, tips=True, seed=1)
    assert "Hard needs" in shown(w)["tips"][0]["text"]
    assert len(w.state["own"]["heat"]["parts"]) == 20 + 1


def test_the_map_on_your_fleet_is_the_one_that_hard_aims_by():
    w = sb.SeaBattle(game=prepared("A1", "B1"), level="hard", heatmap=True, pace="step", seed=1)
    heat = w.state["own"]["heat"]
    assert numbers(heat) == sb.count_map(w.game.view(1)).counts.ravel().tolist()
    click(w, "step")
    assert w.state["own"]["latest"][0] in heat["best"]
    w.level = "easy"
    assert "Hard would fire" in w.state["own"]["heat"]["note"]


def test_a_shot_at_proven_water_is_explained():
    w = sb.SeaBattle(game=prepared("I10", "J10"), tips=True)
    w.fire("H9")
    assert w.state["status"].startswith("A wasted miss: H9 touches the sunk Destroyer")


def test_a_stale_or_doubled_command_does_nothing():
    w = sb.SeaBattle(game=prepared())
    tick = w.state["tick"]
    replies = [click(w, "fire", square=square, tick=tick) for square in ("J1", "J1", "J2")]
    assert [reply.get("stale") for reply in replies] == [None, True, True]
    assert len(w.game.moves) == 1


@pytest.mark.parametrize("command", [{"do": "peek"}, {"do": []}, {"do": "fire"}, {"do": "level", "value": 3}])
def test_nonsense_commands_are_refused(command):
    w = sb.SeaBattle(game=prepared())
    before = w.state
    assert "refused" in click(w, **command)
    assert w.state == before


def test_the_page_cannot_write_the_state():
    w = sb.SeaBattle()
    w.set_state({"state": {"phase": "over"}})
    assert w.state["phase"] == "setup"


def test_at_normal_pace_each_computer_shot_is_shown_by_itself(scheduler):
    w = sb.SeaBattle(game=prepared("A1", "B1", "C1", "J1"), level="hard", seed=1)
    click(w, "fire", square="A2")
    fired = [len(w.game.view(1).history)]
    while w.state["turn"] == 1:
        scheduler.advance(0.71)
        fired.append(100 - w.state["own"]["marks"].count("0"))
    assert fired == list(range(3, len(w.game.view(1).history) + 1))
    assert len(fired) > 2


def test_closing_stops_the_computer(scheduler):
    w = sb.SeaBattle(game=prepared())
    click(w, "fire", square="A1")
    w.close()
    assert scheduler.calls == []


def test_a_click_does_not_wait_for_the_hiding_tip():
    w = sb.SeaBattle(tips=True, seed=1)
    states = recorded(w)
    click(w, "shuffle")
    assert "trying out this layout" in states[1]
    assert "Hard needs" in w.state["tips"][0]["text"] and "about 39 for a" in w.state["tips"][0]["text"]


def test_a_prepared_game_is_copied_and_the_computer_takes_its_turn():
    game = prepared("A1")
    w = sb.SeaBattle(game=game)
    assert (w.state["phase"], w.state["turn"], len(game.moves)) == ("battle", 0, 1)


def test_callbacks_hear_every_move_and_their_errors_are_shown():
    w = sb.SeaBattle(game=prepared(), pace="instant")
    heard = []
    w.on_change(lambda view: 1 / 0)
    w.on_change(heard.append)
    click(w, "fire", square="A1")
    assert heard == [w.view] * len(w.game.moves)
    assert w.state["error"]["summary"] == "ZeroDivisionError: division by zero"
    with pytest.raises(ZeroDivisionError):
        w.fire("A2")
    assert w.game.turn == 0


def test_a_follower_and_the_widget_both_carry_a_picture():
    w = sb.SeaBattle(game=prepared())
    picture = w.follow(lambda view, ax: sb.count_map(view).plot(ax))
    before = picture.value
    w.fire("J1")
    assert picture.value != before
    for bundle in picture._repr_mimebundle_(), w._repr_mimebundle_()[0]:
        assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"level": "brutal"}, "must be 'easy', 'medium'"),
        ({"pace": "fast"}, "pace must be"),
        ({"heatmap": "warm"}, "heatmap, unless True or False, must be 'hard'"),
        ({"seed": -1}, "seed must be"),
        ({"game": "mine"}, "game must be a Game"),
        ({"game": prepared(), "fleet": MINE}, "not both"),
        ({"game": prepared(), "fire_again": False}, "keeps its own rules"),
        ({"player": " "}, "name is text"),
        ({"rules": sb.Rules(rows=6, cols=6)}, "does not fit"),
    ],
)
def test_bad_arguments_say_what_would_work(options, said):
    with pytest.raises(sb.SeaBattleError, match=said):
        sb.SeaBattle(**options)


def test_place_reads_names_in_any_case_and_refuses_a_doubtful_direction():
    w = sb.SeaBattle(fleet=MINE)
    w.place("destroyer", "G7", across=False)
    with pytest.raises(sb.SeaBattleError, match="True or False"):
        w.place("Destroyer", "G7", across="down")
    assert str(w.game.layouts[0][-1]) == "G7-G8"
