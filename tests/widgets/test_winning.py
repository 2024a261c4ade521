"""The value of a position on the page: the bar, Review's chart, the solver's map, and a replay as a GIF."""

import pytest
from PIL import Image, ImageChops

import seabattle as sb
from seabattle import armada
from tests.support.pages import click, numbers, press, shown

TINY = sb.Rules(rows=3, cols=3, fleet=[2])


def finished():
    game = sb.Game(TINY, "A1-B1", "A1-B1")
    for square in "A1", "C3", "B2", "B1":
        game.fire(square)
    return game


def test_the_bar_comes_with_the_heatmap_and_no_click_waits_for_it(scheduler):
    w = sb.SeaBattle(rules=TINY, level="easy", heatmap=True, pace="step", seed=1)
    assert shown(w)["winChance"] is None
    w.start()
    press(w, "fire", square="A1")
    assert shown(w)["winChance"] == {"pending": True}
    scheduler.advance(0.1)
    assert shown(w)["winChance"]["chance"] == pytest.approx(sb.win_chance(w.game), abs=0.001)
    click(w, "heatmap", value=False)
    assert shown(w)["winChance"] is None


def test_a_replay_charts_the_chance_from_either_seat():
    replay = sb.Replay(finished())
    assert replay.state["winChart"] == {"pending": True}
    click(replay, "hello")
    chart = shown(replay)["winChart"]
    assert chart["steps"] == [0, 1, 2, 3, 4] and chart["chances"][-1] == 1
    assert chart["swings"][0]["story"] == "First player hit at A1."
    replay.seat = 1
    assert shown(replay)["winChart"]["chances"] == pytest.approx([1 - p for p in chart["chances"]], abs=0.002)


def test_a_hunt_has_no_chance_of_winning():
    hunt = sb.Hunt(rules=TINY, layout="A1-B1").game
    hunt.fire("A1")
    hunt.fire("B1")
    assert sb.review(hunt).winning is None and shown(sb.Replay(hunt))["winChart"] is None
    with pytest.raises(sb.SeaBattleError, match="Nobody fires back"):
        sb.win_chance(hunt)


def test_the_analyser_maps_the_shots_saved_or_says_why_it_cannot():
    view = sb.View.from_marks(sb.Rules(rows=4, cols=4, fleet=[3]), misses="B2")
    state = shown(sb.Analyser(view, heatmap="perfect"))
    values, shades = sb.solve(view).values, numbers(state["position"]["heat"])
    assert shades == pytest.approx(((values.max() - values) * view.targets).ravel(), abs=0.001)
    assert [at for at, each in enumerate(shades) if each == max(shades)] == state["position"]["heat"]["best"]
    assert state["status"].startswith("Perfect play: C1, A3, D3 and C4, for 5.167 more shots")
    state = shown(sb.Analyser(rules=sb.Rules(rows=5, cols=5, fleet=[3, 2]), heatmap="perfect"))
    assert "524 layouts left" in state["status"] and state["position"]["heat"]["name"] == "Exact odds"


def test_a_replay_is_saved_as_a_gif_with_its_map(tmp_path):
    replay = sb.Replay(finished())
    replay.step = 2
    replay.save_gif(tmp_path / "map.gif", fps=4)
    click(replay, "heatmap", value=False)
    replay.save_gif(str(tmp_path / "bare.gif"))
    with Image.open(tmp_path / "map.gif") as mapped, Image.open(tmp_path / "bare.gif") as bare:
        assert (mapped.n_frames, mapped.info["duration"], replay.step) == (5, 250, 2)
        assert ImageChops.difference(mapped.convert("RGB"), bare.convert("RGB")).getbbox()
    for name, cause in ("game.png", "end in .gif"), ("nowhere/game.gif", "cannot be written"):
        with pytest.raises(sb.SeaBattleError, match=cause):
            replay.save_gif(tmp_path / name)


def test_a_gif_that_is_interrupted_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    path = tmp_path / "gifs" / "game.gif"
    path.parent.mkdir()
    path.write_bytes(b"an earlier game")
    monkeypatch.setattr(Image.Image, "getpalette", interrupt)  # Pillow has opened its file by then.
    with pytest.raises(KeyboardInterrupt):
        sb.Replay(finished()).save_gif(path)
    assert path.read_bytes() == b"an earlier game" and list(path.parent.iterdir()) == [path]


def test_an_armada_replay_has_no_chart_and_makes_a_gif(tmp_path):
    game = armada.Game(armada.RULES, *[sb.Layout.random(armada.RULES, 0)] * 2)
    for seat in 0, 1:
        game.play(seat, [armada.Fire("A1")])
    game.resign(0)
    replay = sb.Replay(game)
    replay.save_gif(tmp_path / "game.gif")
    with Image.open(tmp_path / "game.gif") as saved:
        assert saved.n_frames == 2 and shown(replay)["winChart"] is None


def test_a_chart_says_who_started_gives_totals_and_is_certain_only_at_the_end():
    game = sb.Game(TINY, "A1-B1", "A1-B1")
    for square in "C3", "A2", "A1", "A2", "C3", "B1":  # The last shot is sure to hit.
        game.fire(square)
    replay = sb.Replay(game)
    click(replay, "hello")
    chart = shown(replay)["winChart"]
    own, opponents, luck = (round(100 * total) for total in sb.review(game).winning.totals.values())
    assert own < 0 < opponents and luck > 0
    assert chart["totals"] == (
        "First player fired first. "
        f"First player's probability of winning began at {chart['chances'][0]:.0%}. "
        "Summed over the game, First player's choices of shot lowered the probability of winning "
        f"by about {-own} percentage points. The opponent's choices raised it by about {opponents} "
        f"percentage points, and luck raised it by about {luck} percentage points."
    )
    early = [swing["title"] for swing in chart["swings"] if swing["end"] < len(game.moves)]
    assert any("over 99%" in title for title in early) and not any("100%" in title for title in early)
