"""V1 to V3 on the page: set-up, aiming, what is shown and what is kept."""

import json

import pytest

import seabattle as sb
from seabattle.screens.background import use_scheduler
from tests.support.friend import Friend
from tests.support.pages import click, recorded, resume, ship_squares, shown, water
from tests.support.scheduler import FakeScheduler

FLEET = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"
NO_POINTS = "No points: only the standard rules pay."
VARIANTS = [
    {"salvo": True},
    {"announce": "hits"},
    {"salvo": True, "announce": "hits"},
    {"announce": "nothing"},
]


def battle(theirs=FLEET, level="hard", **options):
    w = sb.SeaBattle(game=sb.Game(sb.Rules(**options), FLEET, theirs), level=level, pace="instant", seed=1)
    click(w, "start")
    return w


def aim(w, squares):
    return [click(w, "aim", square=square).get("refused") for square in squares.split()]


def take_turn(w):
    if not w.rules.salvo:
        return click(w, "fire", square=ship_squares(w)[0])
    spare = [str(square) for square in w.view.unfired if not w.game.layouts[1].ship_at(square)]
    aim(w, " ".join((ship_squares(w) + spare)[: w.game.salvo_size]))
    return click(w, "salvo")


def test_set_up_combines_variants_with_a_fleet_and_the_latest_choice_wins():
    w = sb.SeaBattle()
    for variant in "salvo", "named":
        click(w, "switch variant", variant=variant, value=True)
    click(w, "variant", value="russian")
    assert w.rules == sb.Rules(fleet=sb.RUSSIAN.fleet, salvo=True, announce="hits")
    click(w, "switch variant", variant="silent", value=True)
    assert w.state["variants"] == ["silent"]
    click(w, "switch variant", variant="salvo", value=True)
    assert w.state["variants"] == ["salvo"]
    click(w, "start")
    assert "only during set-up" in click(w, "switch variant", variant="salvo", value=False)["refused"]


def test_v1_aims_can_be_taken_back_and_are_fired_together():
    w = battle(salvo=True)
    assert w.state["status"] == "Your turn: aim at 5 squares of Enemy waters."
    assert aim(w, "A9 J1 B9 J1 A1") == [None] * 5
    assert click(w, "salvo")["refused"] == "Aim at 2 more squares of Enemy waters first."
    assert "only 5 shots" in aim(w, "J9 J10 J8")[2]
    assert (w.state["enemy"]["marks"].count("4"), w.game.moves) == (5, ())
    click(w, "salvo")
    assert [str(shot.square) for shot in w.view.history] == ["A9", "B9", "A1", "J9", "J10"]
    assert w.state["status"].startswith("You hit with 3 of 5 shots, sinking the Destroyer. The computer ")
    assert (len(w.state["enemy"]["latest"]), len(w.game.view(1).history)) == (5, 4)


def test_v1_python_aims_one_square_at_a_time_beside_the_page():
    w = battle(salvo=True)
    aim(w, "A1 B1 C1 D1 E1")
    assert [w.fire(square) for square in ("A1", "J1")] == [None, None]
    click(w, "salvo")
    assert [str(shot.square) for shot in w.view.history] == ["A1", "J1", "B1", "C1", "D1"]


def test_v1_why_there_sees_only_the_aims_before_that_shot():
    w = battle(salvo=True)
    take_turn(w)
    click(w, "why", square=str(w.game.view(1).history[2].square))
    assert sorted(w.state["own"]["marks"].replace("0", "")) == ["4", "4"]
    assert "To spread its salvo" in w.state["match"]["host"]["why"]


def test_v1_a_friend_aims_in_secret():
    w = sb.SeaBattle(rules=sb.Rules(salvo=True))
    friend = Friend(w.invite())
    friend.send("name", value="Bob")
    friend.act("start"), click(w, "start")
    before = friend.current()
    assert "not your turn" in friend.act("aim", square="A1")["refused"]
    aim(w, "A1 B2 C3 D4 E5")
    assert friend.current() == before
    click(w, "salvo")
    for square in w.game.view(1).unfired[: w.game.salvo_size]:
        friend.act("aim", square=str(square))
    assert "4" not in shown(w)["own"]["marks"]
    friend.act("salvo")
    assert w.game.view(1).history and w.game.turn == 0


def test_v2_a_hit_is_named_on_the_board_and_in_the_status():
    w = battle(announce="hits")
    click(w, "fire", square="B7")
    assert w.state["status"] == "B7: you hit the Submarine! Fire again."
    assert w.state["enemy"]["struck"] == [{"square": 61, "ship": "Submarine", "tag": "S"}]


def test_v3_no_snapshot_differs_between_a_sinking_and_a_hit():
    seen = []
    for theirs in FLEET, "A1-E1 A3-D3 A5-C5 A7-B7 A9-C9":
        use_scheduler(FakeScheduler())  # Otherwise the second board would find the first one's maps ready.
        w = battle(theirs, announce="nothing")
        w.heatmap, w.tips = "exact", True
        states = recorded(w)
        for square in "A9", "B9", "J10":
            click(w, "fire", square=square)
        seen.append((states[1:], w._repr_mimebundle_()[0]["image/png"]))
    assert seen[0] == seen[1]


def test_v3_your_own_ships_sink_in_sight_and_the_enemys_at_the_end():
    w = battle(level=lambda view, rng: view.unfired[0], announce="nothing")
    click(w, "fire", square=water(w))
    assert [ship["name"] for ship in w.state["own"]["ships"] if ship["sunk"]] == ["Aircraft carrier"]
    while not w.game.over:
        assert w.state["enemy"]["ships"] == []
        take_turn(w)
    assert [ship["sunk"] for ship in w.state["enemy"]["ships"]] == [True] * 5


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_a_game_is_resumed_saved_and_replayed_and_pays_nothing(options, tmp_path):
    rules = sb.Rules(**options)
    first = sb.SeaBattle(rules=rules, level="easy", pace="instant")
    click(first, "start")
    take_turn(first)
    aim(first, water(first) if rules.salvo else "")
    left = shown(first)["enemy"]
    first.close()
    w = sb.SeaBattle(pace="instant")
    resume(w)
    assert (w.rules, w.state["enemy"]) == (rules, left)
    aim(w, water(w) if rules.salvo else "")
    while not w.game.over:
        take_turn(w)
    assert (w.game.winner, w.state["match"]["ending"]["points"]) == (0, NO_POINTS)
    sb.save(w.game, tmp_path / "game.json")
    again = sb.load(tmp_path / "game.json")
    assert (again.rules, again.moves) == (rules, w.game.moves)
    replay = sb.Replay(again)
    replay.step = 2
    assert replay.state["enemy"]["marks"].count("4") == 2 * rules.salvo
    assert f"at {again.moves[2].square}: " in replay.state["status"]


def test_a_saved_game_names_only_the_variants_that_are_on_and_keeps_its_aims(tmp_path):
    game = sb.Game(sb.Rules(salvo=True), FLEET, FLEET)
    game.play(0, "B7")
    sb.save(game, path := tmp_path / "game.json")
    assert list(json.loads(path.read_text())["rules"])[4:] == ["fire_again", "salvo"]
    assert sb.load(path).view(0) == game.view(0)


def test_the_analyser_marks_named_hits_and_offers_each_ship_as_an_outcome():
    a = sb.Analyser(rules=sb.Rules(rows=6, cols=6, fleet=[3, 3, 2], announce="hits"))
    click(a, "suppose", square="C3")
    labels = [outcome["label"].split(":")[0] for outcome in a.state["outcomes"]]
    assert labels == ["If C3 misses", "If C3 hits the Cruiser or Submarine", "If C3 hits the Destroyer"]
    a.mark("A1", "Destroyer")
    a.mark("B1", "miss")
    assert shown(a)["status"].startswith("Likeliest: A2, at 100.0%")
    a.sink("F4-F6")
    assert a.view.struck == {(0, 0): "Destroyer"}
    assert "sunk" not in shown(sb.Analyser(rules=sb.Rules(announce="nothing")))["editor"]["tools"]


def test_v1_a_page_cannot_learn_whether_its_unfinished_salvo_wins():
    replies = []
    for theirs in "A1-B1 A3 A5", "A1-B1 A3 C5":
        rules = sb.Rules(rows=5, cols=5, fleet=[2, 1, 1], salvo=True)
        game = sb.Game(rules, theirs, theirs)
        for square in "A1 B1 E1 E1 E2 A3 A5".split():
            game.play(game.turn, square)
        replies.append(click(sb.SeaBattle(game=game), "fire", square="A1"))
    assert replies[0] == replies[1] and replies[0]["refused"]
