import re

from playwright.sync_api import expect

from tests.browser.test_sea_battle import GAME, label

PRESS = "cell => { cell.click(); return getComputedStyle(cell).backgroundColor }"
BOT = """
import numpy as np
def reader(view, rng):
    return view.unfired[0] if len(view.history) < 6 else 1 / 0
reader.heatmap = lambda view: np.arange(100, 0, -1).reshape(10, 10) * (view.grid == 0)
"""


def test_a_bot_from_a_cell_is_played_ranked_and_compared(notebook):
    nb = notebook(
        f"{BOT}{GAME}sb.SeaBattle(game=game, level=reader, heatmap='bot', pace='instant')",
        "sb.compare(sb.bots.hard, sb.bots.medium, games=2, rules=sb.Rules(rows=6, cols=6, fleet=[3, 2]))",
    )
    w = nb.widget()
    expect(nb.widget(1).status).to_contain_text("Here Hard fires at")
    w.own("B1").hover()
    expect(w.root).to_contain_text("B1: value 99. Hard's estimate")
    w.enemy("A1").click()
    label(w.own("F1"), "miss")
    w.enemy("A2").click()
    expect(w.root.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    w.button("Easy").click()
    expect(w.status).to_contain_text("Your turn")
    ranked = "sb.tournament({'mine': reader, 'hard': sb.bots.hard}, games=4).table.forfeits.to_dict()"
    assert nb.value(ranked) == {"hard": 0, "mine": 4}


def test_a_long_press_shows_hards_count_and_does_not_fire_and_a_press_shows_at_once(notebook):
    shots = "for square in 'A2 J1 B1 J2'.split(): game.fire(square)\n"
    nb = notebook(f"{GAME}{shots}w = sb.SeaBattle(game=game, heatmap=True); w", has_touch=True)
    w = nb.widget()
    w.button("Show the ways").click()
    w.enemy("E5").hover()
    expect(w.root.locator(".sb-placement")).to_have_count(34)
    expect(w.root).to_contain_text("Submarine 6 + Destroyer 4 = 34")
    w.enemy("F8").focus()
    expect(w.root).to_contain_text(re.compile(r"F8: Aircraft carrier \d+ \+"))
    box, touch = w.enemy("C3").bounding_box(), nb.page.context.new_cdp_session(nb.page)
    finger = {"x": box["x"] + 9, "y": box["y"] + 9}
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(w.root).to_contain_text(re.compile(r"C3: Aircraft carrier \d+ \+"))
    nb.page.wait_for_timeout(600)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    w.button("Tips").click()
    expect(w.button("Tips")).to_have_attribute("aria-pressed", "true")
    assert nb.value("len(w.game.moves)") == 4
    assert w.enemy("A1").evaluate(PRESS) != "rgba(0, 0, 0, 0)"
