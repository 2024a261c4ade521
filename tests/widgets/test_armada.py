import pytest

import seabattle as sb
from seabattle.armada import Fire, Move, Sonar
from seabattle.screens.background import use_scheduler
from tests.support.admirals import play, start
from tests.support.pages import click, recorded, shown
from tests.support.scheduler import FakeScheduler


def labels(w):
    return [order["label"] for order in w.state["orders"]["plan"]]


def test_a_tap_aims_and_another_takes_it_back():
    w = sb.Armada(game=start())
    for square in "A1", "B2", "A1":
        click(w, "order", kind="fire", square=square)
    click(w, "order", kind="sonar", square="D4")
    assert (labels(w), w.state["orders"]["pointsLeft"]) == (["Fire at B2", "Sonar on D4"], 0)
    assert "none left" in click(w, "order", kind="fire", square="H8")["refused"]
    assert "No points are left" in w.state["orders"]["helm"]["Cruiser"]["held"]
    assert w.send_orders().orders == (Sonar("D4"), Fire("B2"))
    assert labels(w) == []


def test_taking_back_a_leaders_move_takes_back_its_followers():
    w = sb.Armada(fleet="A1-D1 A2-C2 A6-B6 G8-H8")
    w.start()
    assert w.state["orders"]["helm"]["Battleship"]["slides"] == ["down", "right"]
    click(w, "order", kind="move", ship="Cruiser", direction="down")
    click(w, "order", kind="move", ship="Battleship", direction="down")
    click(w, "order", kind="fire", square="A1")
    click(w, "unorder", kind="move", ship="Cruiser", direction="down")
    assert labels(w) == ["Fire at A1"]


def test_a_ship_that_cannot_move_says_why():
    w = sb.Armada(game=play(start(), [Move("Cruiser", "right")], [Fire("B3"), Fire("A6"), Fire("B6")]))
    assert "moved last round" in w.state["orders"]["helm"]["Cruiser"]["held"]
    assert "sunk" in w.state["orders"]["helm"]["Destroyer"]["held"]


def test_orders_for_a_past_round_do_nothing():
    w = sb.Armada(game=start())
    tick = w.state["tick"]
    for _ in range(5):
        click(w, "send", tick=tick, sure=True)
    assert w.view.round == 2


def test_nothing_hidden_reaches_the_page():
    states = []
    for fleet, orders in (
        ("A1-D1 A3-C3 A6-B6 G8-H8", [Sonar("D4")]),
        ("A1-D1 A3-C3 H4-H5 E6-E7", [Move("Submarine", "up")]),
    ):
        use_scheduler(FakeScheduler())  # Otherwise the second board would find the first one's maps ready.
        game = start(theirs=fleet)
        game.send(1, [Fire("A1"), *orders])
        w = sb.Armada(game=game, heatmap=True, tips=True, level="hard")
        states.append(recorded(w))
        w.send_orders([Fire("A1"), Sonar("B2")])
        assert shown(w)["enemy"]["heat"]["name"] == "Forecast"
        states[-1].append(w._repr_mimebundle_()[0]["image/png"])
    assert states[0] == states[1]


def test_a_seed_repeats_whatever_overlays_are_on_and_levels_switch_mid_game(rng):
    games = []
    for overlays in False, True:
        w = sb.Armada(seed=3, level="hard", heatmap=overlays, tips=overlays)
        w.start()
        while not w.game.over:
            w.level = ("easy", "medium", "hard")[w.view.round % 3]
            w.send_orders([])
        games.append(w.game.moves)
        assert w.state["error"] is None and len(w.state["enemy"]["ships"]) == 4
    assert games[0] == games[1]


def test_a_draw_says_why():
    game = start()
    while not game.over:
        play(game, [])
    assert sb.Armada(game=game).state["match"]["ending"]["title"] == "Draw"
    assert "each side had 0 squares hit" in sb.Armada(game=game).state["status"]


def test_illegal_orders_leave_the_round_open():
    w = sb.Armada(game=start())
    with pytest.raises(sb.SeaBattleError, match="leave the board"):
        w.send_orders([Move("Battleship", "up")])
    assert not w.game.has_sent(0) and not w.game.has_sent(1)


def test_why_there_keeps_the_enemys_sonar_back_until_the_end():
    def listener(view, rng):
        return [Sonar("B2"), Fire("B2")]

    w = sb.Armada(level=listener, fleet="A1-D1 A2-C2 A3-B3 G8-H8", seed=0)
    w.start()
    w.send_orders([])
    w.send_orders([])
    click(w, "why")
    during, why = w.state["own"]["heat"], w.state["match"]["host"]["why"]
    assert why.startswith("Going by the enemy's earlier shots") and "Listener does not aim by this map" in why
    assert "without any sonar" in during["note"] and w.state["own"]["aims"] == [9]
    w.resign()
    click(w, "why")
    assert w.state["match"]["host"]["why"].startswith("Going by all that the enemy knew")
    assert w.state["own"]["heat"]["values"] != during["values"]


def test_a_retry_takes_one_answer_and_back_leaves_one_screen_at_a_time():
    w = sb.Armada(level="easy", seed=0)
    w.start()
    w.send_orders([])
    w.resign()
    for do in "replay", "retry", "send":
        assert click(w, do) == {"id": "test"}
    assert "answered" in click(w, "order", kind="fire", square="D4")["refused"]
    click(w, "next")
    assert "for practice" in w.state["status"] and w.state["heading"] == "Position 1 of 1 · 0 of 1 right"
    for screen in "replay", "armada":
        click(w, "back")
        assert w.state["game"] == screen
    assert click(w, "back")["refused"] == "There is no screen to go back to."
