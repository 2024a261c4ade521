import numpy as np
import pytest

import seabattle as sb
from seabattle import armada
from tests.support.admirals import play, played, start
from tests.support.friend import seated
from tests.support.pages import click, host, numbers, shown, win
from tests.support.positions import prepared


def finished():
    game = prepared("I10", "J10", "I9", "A1", "B2", "J1")
    game.resign(1)
    return game


def test_a_replay_shows_each_move_on_the_map_before_it():
    r = sb.Replay(finished())
    r.step = 2
    assert shown(r)["heatmap"] == "exact" and r.state["enemy"]["noted"][0] in r.state["enemy"]["heat"]["best"]
    click(r, "heatmap", value="hard")
    r.step = 1
    assert r.state["enemy"]["aims"] == [99] and "sank the Destroyer" in r.state["status"]
    assert numbers(r.state["enemy"]["heat"]) == sb.count_map(prepared("I10").view(0)).counts.ravel().tolist()
    click(r, "both", value=False)
    assert r.state["enemy"]["ships"] == []
    click(r, "find", sea="own", square="B2")
    r.seat = 1
    assert (r.step, r.view) == (4, prepared("I10", "J10", "I9", "A1").view(1))
    with pytest.raises(sb.SeaBattleError, match="finished"):
        sb.Replay(prepared("A1"))


def test_an_armada_replay_lays_the_belief_over_the_ships():
    game = played(armada.bots.easy, armada.bots.hard, 0)
    r = sb.Replay(game)
    for step, report in enumerate(game.view(0).reports):
        r.step = step
        own = shown(r)["own"]
        assert np.allclose(numbers(own["heat"]), armada.forecast(r.views[1]).chances.ravel(), atol=1e-4)
        lying = {
            s["row"] * 8 + s["column"] + n * (1 if s["across"] else 8)
            for s in own["ships"]
            for n in range(s["length"])
        }
        assert [aim in lying for aim in own["aims"]] == [
            s.result in ("hit", "burning") for s in report.incoming
        ]


def test_from_the_end_screen_to_the_review_to_a_retry_and_back():
    w = sb.SeaBattle(game=finished())
    click(w, "replay")
    assert (w.state["game"], w.state["phase"], w.state["winner"]) == ("replay", "over", 0)
    assert "worst" in w.state["review"]
    click(w, "retry")
    assert (w.state["game"], w.state["verdict"], w.state["position"]["heat"]) == ("drill", None, None)
    click(w, "choose", square="J9")
    assert "Not quite. J9 is at a corner of the hit on I10" in w.state["status"]
    click(w, "back")
    assert w.state["game"] == "replay"
    w.new_game()
    assert w.state["game"] == "sea battle"


def test_a_retry_has_the_reviews_number_for_the_shot_and_shows_where_it_fell():
    replay = sb.watch(sb.bots.random, sb.bots.random, rules=sb.Rules(rows=4, cols=4, fleet=[3]), seed=0)
    review = shown(replay)["review"]
    worst = review["worst"][0]
    number, shot = worst["step"] + 1, replay.game.moves[worst["step"]]
    assert worst["text"].startswith(f"Shot {number}: {shot.square} ")
    assert review["numbers"].index(number) + 1 < number  # The other side's shots count too.
    click(replay, "retry")
    assert replay.state["status"].startswith(f"At shot {number} of the game you fired at {shot.square},")
    assert replay.state["firstTry"] == [4 * shot.square.row + shot.square.column]


def test_a_friend_gets_a_replay_only_at_the_end():
    w = sb.SeaBattle()
    friend = seated(w)
    assert "finished" in friend.send("replay")["refused"]
    win(w)
    friend.act("replay")
    assert (friend.state["game"], friend.state["seat"], w.state["game"]) == ("replay", 1, "sea battle")


def test_the_tutor_asks_before_a_wasted_shot():
    w = sb.SeaBattle(game=prepared("I10", "J10"), tutor=True, pace="step")
    assert "touches the sunk Destroyer" in click(w, "fire", square="I9")["ask"]["text"]
    assert len(w.game.moves) == 2
    click(w, "fire", square="J1")
    click(w, "fire", square="I9", sure=True)
    assert len(w.game.moves) == 4


def test_a_seed_gives_a_class_the_same_drills():
    one, other = sb.Drill(seed=5), sb.Drill(seed=5)
    for kind in "spacing", "gap", "finish", "best":
        assert (one.view, one.kind, one.state["verdict"]) == (other.view, kind, None)
        tips = {tip.kind: tip.squares for tip in sb.tips(one.view)}
        assert one.answer(*(tips[kind] if kind in ("spacing", "gap") else sb.exact_map(one.view).best[:1]))
        one.next()
        other.next()
    assert (one.score, other.score) == ((4, 4), (0, 0))


def reader(view, rng):
    return view.unfired[0]


reader.heatmap = lambda view: np.arange(view.grid.size)[::-1].reshape(view.grid.shape) * view.targets


def test_a_users_bot_plays_shows_its_map_and_pays_nothing():
    w = sb.SeaBattle(level=reader, heatmap="bot")
    assert (
        shown(w)["own"]["heat"]["best"] == [0]
        and w.state["own"]["heat"]["parts"][0]["name"] == "Hard's estimate"
    )
    click(w, "start")
    win(w)
    assert sb.past_games()[0].points == 0
    w.level = "hard"
    assert w.heatmap == "hard"
    replay = sb.watch(reader, sb.bots.hard, rules=sb.Rules(rows=3, cols=3, fleet=[2]), seed=0)
    assert shown(replay)["enemy"]["heat"]["name"] == "Reader's map"


@pytest.mark.parametrize("bot", [lambda view, rng: 1 / 0, lambda view, rng: "Z99", lambda view, rng: exit()])
def test_a_bots_failure_is_shown_and_leaves_the_game_whole(bot):
    w, a = sb.SeaBattle(game=prepared(), level=bot, pace="instant"), sb.Armada(game=start(), level=bot)
    click(w, "fire", square="A1")
    click(a, "order", kind="fire", square="A1")
    click(a, "send")
    assert all("Traceback" in each.state["error"]["traceback"] for each in (w, a))
    click(w, "level", value="easy")
    click(a, "level", value="easy")
    assert (w.game.turn, a.view.reports[0].orders) == (0, (armada.Fire("A1"),))


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_why_gives_the_very_numbers_behind_each_shot(level):
    w = sb.SeaBattle(game=prepared(), level=level)
    for square in "A1", "A2", "A3":
        w.fire(square)
    for shot in w.game.view(1).history:
        assert shot.square in w.why(shot.square).best
    click(w, "why")
    bot, history = sb.bots.hard if level == "hard" else w.expert, w.game.view(1).history
    assert np.allclose(
        numbers(w.state["own"]["heat"]), sb.explain(bot, w.why().view).scores.ravel(), rtol=1e-3
    )
    click(w, "why", square=str(history[0].square))
    assert set(w.state["own"]["marks"]) == {"0"} and "The runner-up" in host(w)["why"]
    w.fire("A4")
    assert host(w)["why"] is None


def test_why_keeps_the_admirals_sonar_back_until_the_end():
    game = play(play(start(), [], [armada.Sonar("B2")]), [], [armada.Fire("A1")])
    w = sb.Armada(game=game)
    assert w.why().chances[0, 0] < 0.2
    w.resign()
    assert w.why("A1").chances[0, 0] > 0.4


@pytest.mark.parametrize(
    "bot", [lambda view, rng: {}[view.ships[0]], lambda view, rng: [armada.Fire(view.ships[0].squares)]]
)
def test_an_admirals_error_does_not_place_its_ships(bot):
    errors = []
    for theirs in "A1-D1 A3-C3 A6-B6 G8-H8", "E5-H5 A3-C3 A6-B6 G8-H8":
        w = sb.Armada(game=start(theirs), level=bot)
        click(w, "send", sure=True)
        errors.append(w.state["error"])
    assert errors[0] == errors[1] and "<lambda>" in errors[0]["traceback"]


def test_a_bots_class_is_refused_with_the_remedy():
    for call in (
        lambda bot: sb.SeaBattle(level=bot),
        lambda bot: sb.watch(bot, bot),
        sb.simulate,
        sb.check_bot,
    ):
        with pytest.raises(sb.SeaBattleError, match=r"Expert\(\)"):
            call(sb.bots.Expert)
