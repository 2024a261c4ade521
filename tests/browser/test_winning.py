import re

from playwright.sync_api import expect

GAME = "game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), 'A1-B1', 'A1-B1')\n"


def test_the_bar_follows_the_game_and_a_tap_on_the_chart_goes_there(notebook):
    w = notebook(f"{GAME}sb.SeaBattle(game=game, heatmap=True)").widget()
    bar = w.root.get_by_role("meter", name="Probability of winning")
    expect(bar).to_have_attribute("aria-valuetext", re.compile(r"^[56]\d%"))
    w.enemy("A1").click()
    expect(bar).to_have_attribute("aria-valuetext", re.compile(r"^[89]\d%"))
    w.enemy("B1").click()
    w.button("Review").click()
    w.root.get_by_role("button", name=re.compile(r"Shot 1: .* luck")).click()
    expect(w.status).to_contain_text("fired at A1")
    w.root.get_by_role("img", name="The probability of winning").click()
    expect(w.status).to_contain_text("fired at B1")
    chart = w.root.get_by_role("img", name="The probability of winning").bounding_box()
    left, right = (w.board(name).bounding_box() for name in ("Your fleet", "Enemy waters"))
    assert abs(chart["x"] - left["x"]) < 2 and chart["y"] > left["y"] + left["height"]
    assert abs(chart["x"] + chart["width"] - right["x"] - right["width"]) < 2
    w.root.page.keyboard.press("ArrowLeft")
    expect(w.status).to_contain_text("fired at A1")
    # A ship lies on A1, which 2 of the 12 layouts cover.
    expect(w.root.locator(".sb-enemy .sb-number")).to_have_text(["17"])


def test_the_words_under_a_replays_boards_leave_its_legends_whole(notebook):
    """Hard's map has the longest words, which take three lines on a laptop."""
    w = notebook("w = sb.SeaBattle(seed=1)\nw.start()\nw.fire('A1')\nw.resign()\nsb.Replay(w.game)").widget()
    w.button("Hard's").click()
    words = w.root.locator(".sb-enemy .sb-readout")
    expect(words).to_contain_text("counts the ways")
    legend = w.root.locator(".sb-enemy .sb-legend").bounding_box()
    assert legend["y"] + legend["height"] <= words.bounding_box()["y"] + 1
