import re

from playwright.sync_api import expect

from tests.browser.test_sea_battle import GAME, label

BOT = """
import numpy as np
def reader(view, rng):
    return view.unfired[0] if len(view.history) < 6 else 1 / 0
reader.heatmap = lambda view: np.arange(100, 0, -1).reshape(10, 10) * (view.grid == 0)
"""


def test_tutor_why_review_scrubbing_and_retry(notebook):
    nb = notebook(f"{GAME}w = sb.SeaBattle(game=game, level='hard', tutor=True, pace='instant', seed=1); w")
    w = nb.widget()
    w.enemy("I10").click()
    label(w.enemy("I10"), "hit")
    w.enemy("J9").click()
    expect(w.status).to_contain_text("at a corner of the hit on I10")
    w.button("Fire anyway").click()
    w.button("Why there?").click()
    expect(w.root).to_contain_text(re.compile(r"The runner-up, \w+, counted \d+"))
    w.button("Resign").click()
    w.button("Yes, resign").click()

    w.button("Review").click()
    w.enemy("J9").click()
    expect(w.status).to_contain_text("J9 was wasted")
    w.root.get_by_role("slider").press("ArrowLeft")
    label(w.enemy("I10"), "fired at now")
    w.button("Retry the worst").click()
    w.enemy("H10").click()
    expect(w.status).to_contain_text("Right.")
    w.button("Close").click()
    expect(w.root.get_by_role("slider")).to_be_visible()
    w.button("Close").click()
    expect(w.root).to_contain_text("Defeat")


def test_a_drill_and_a_bot_from_a_cell(notebook):
    nb = notebook(
        "d = sb.Drill(seed=1); d",
        f"{BOT}{GAME}sb.SeaBattle(game=game, level=reader, heatmap='bot', pace='instant')",
    )
    drill, w = nb.widget(), nb.widget(1)
    for square in nb.value(
        "[str(s) for tip in sb.tips(d.view) if tip.kind == 'spacing' for s in tip.squares]"
    ):
        drill.enemy(square).click()
    drill.button("Check").click()
    expect(drill.status).to_contain_text("Right.")
    drill.button("Next").click()
    drill.button("Check").click()
    expect(drill.status).to_contain_text("Not quite. You left out")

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


def test_hards_count_is_drawn_when_asked_for_and_a_long_press_does_not_fire(notebook):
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


def test_a_comparison_opens_as_an_inspector_that_can_be_marked_and_shows_fleets(notebook):
    w = notebook("sb.compare(sb.bots.hard, sb.bots.medium, games=6)").widget()
    expect(w.status).to_contain_text("Here Hard fires at")
    expect(w.named("Medium", "unknown")).not_to_have_count(100)
    w.button("Next").click()
    expect(w.root).to_contain_text("Position 2 of")
    w.button("Clear").click()
    w.button("Hit").click()
    w.square("Hard", "E5").click()
    expect(w.root).to_contain_text("Medium finishes what it has hit")
    w.button("Show possible fleets").click()
    label(w.square("A possible fleet", "E5"), r"hit, \w")
    expect(w.status).to_contain_text(re.compile(r"After \d\d+ fleets"))


def test_a_teachers_drill_takes_typed_guesses_from_the_keyboard(notebook):
    nb = notebook(
        "view = sb.View.from_marks(sb.SEA_BATTLE, hits='A1')\n"
        "d = sb.Drill(positions=[(view, 'B1'), (view, 'J10')], kind='chance'); d"
    )
    w = nb.widget()
    label(w.enemy("B1"), ".*asked about")
    w.root.get_by_label("Probability in percent").fill("48")
    nb.page.keyboard.press("Enter")
    expect(w.status).to_contain_text(re.compile("Right. .* or 50.0%"))
    nb.page.keyboard.press("Enter")
    expect(w.status).to_contain_text("a hit on J10?")
    nb.page.keyboard.type("90\n")
    expect(w.root).to_contain_text("You have answered them all")
    assert nb.value("d.results.right.tolist()") == [True, False]
