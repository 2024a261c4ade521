"""The hunt, pencil marks and the menu, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE

SHIPS = "[str(square) for ship in sb.Hunt.daily().game.layouts[1] for square in ship.squares]"
WATER = "[str(s) for s in sb.View(sb.SEA_BATTLE).unfired if not sb.Hunt.daily().game.layouts[1].ship_at(s)]"


def centre(square):
    box = square.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_from_a_game_to_todays_hunt_with_pencil_marks_and_back(notebook):
    opened = notebook("w = sb.SeaBattle()\nw", permissions=["clipboard-read", "clipboard-write"])
    w, page = opened.widget(), opened.page
    ships, water = opened.value(SHIPS), opened.value(WATER)
    marked = w.named("Enemy waters", "marked as water")
    w.button("More").click()
    w.button("Today's hunt").click()
    expect(w.status).to_contain_text("Nobody fires back")

    page.mouse.move(*centre(w.enemy("A1")))
    page.mouse.down(button="right")
    page.mouse.move(*centre(w.enemy("E1")))
    page.mouse.up(button="right")
    expect(marked).to_have_count(5)
    w.enemy("E1").drag_to(w.enemy("A1"))
    expect(marked).to_have_count(0)
    w.enemy(water[0]).click(button="right")
    w.enemy(ships[0]).press("w")
    expect(marked).to_have_count(2)
    expect(page.locator(".lm-Menu")).to_have_count(0)

    w.enemy(ships[0]).click()
    expect(w.status).to_contain_text(f"You marked {ships[0]} as water")
    w.button("Fire anyway").click()
    for done, square in enumerate(ships[1:], start=1):
        expect(w.root.locator(".sb-tally")).to_contain_text(f"{done} hit")
        w.enemy(square).click()
    expect(w.root.locator(".sb-ending .sb-figures")).to_contain_text("Streak1 day")
    w.button("Copy result").click()
    expect(w.status).to_contain_text("copied")
    assert "Shots 17 · Par" in page.evaluate("navigator.clipboard.readText()")

    w.button("Review").click()
    expect(w.root).to_contain_text(f"Pencil marks that were true: 1 of 2. A ship lay on {ships[0]}.")
    expect(w.board("Your fleet")).to_have_count(0)
    w.button("Close").click()
    expect(w.button("New hunt")).to_be_visible()
    w.button("More").click()
    w.button("Sea Battle").click()
    expect(w.button("Start battle")).to_be_visible()

    opened.command("application:toggle-left-area")
    page.set_viewport_size(PHONE)
    page.wait_for_function("document.querySelector('.seabattle').offsetWidth < 390")
    w.button("Full screen").click()
    assert centre(w.button("Full screen"))[1] == pytest.approx(centre(w.button("Games"))[1], abs=5)
