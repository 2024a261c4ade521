"""The widgets in boxes, linked to other widgets, and saved as a page."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import LAPTOP
from tests.support.lab import Widget

EXAMPLES = re.findall(
    r"```python\n(.*?)```",
    (Path(__file__).parents[2] / "docs/widgets.md").read_text(encoding="utf-8"),
    re.DOTALL,
)
BOXES = """
from ipywidgets import *
def game():
    return sb.SeaBattle(seed=1)
grid = GridspecLayout(1, 3)
grid[0, :2], grid[0, 2] = game(), game()
display(game(), HBox([game()]), HBox([game(), game()]), HBox([VBox([game()]), Button()]), Tab([game()]), grid)
display(AppLayout(left_sidebar=Button(), center=game(), pane_widths=[1, 3, 0]))
"""
OVERFLOWING = """() => [...document.querySelectorAll(".seabattle, .widget-box, .widget-gridbox")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className)"""


def test_a_widget_fills_its_share_of_each_kind_of_box(notebook):
    nb = notebook(BOXES)
    roots = nb.page.locator(".seabattle")
    expect(roots).to_have_count(9)
    whole, *widths = (root.bounding_box()["width"] for root in roots.all())
    for width, share in zip(widths, [1, 1 / 2, 1 / 2, 0.86, 1, 2 / 3, 1 / 3, 3 / 4], strict=True):
        assert abs(width / whole - share) < 0.06, widths
    assert nb.page.evaluate(OVERFLOWING) == []
    own, enemy = (nb.widget(0).board(name).bounding_box() for name in ("Your fleet", "Enemy waters"))
    assert own["y"] == enemy["y"] and nb.widget(7).board("Your fleet").bounding_box()["width"] > whole / 4


def test_the_docs_dashboards_work_by_click_and_by_keyboard(notebook):
    nb = notebook(*EXAMPLES[:3])
    replay, game, analyser = map(nb.widget, range(3))
    replay.button("Next").click()
    expect(nb.page.locator(".widget-readout")).to_have_text("1")
    nb.page.get_by_label("Level", exact=True).select_option("hard")
    expect(game.button("Hard")).to_have_attribute("aria-pressed", "true")

    nb.run("game.start(); game.overlay = {'A1': '<b>&', 'B1': 2}")
    expect(game.enemy("A1")).to_have_accessible_name("A1, unfired, labelled <b>&")
    expect(game.root.locator("svg text", has_text="<b>&")).to_be_visible()

    plot = nb.page.locator(".widget-output img")
    analyser.square("What if", "C3").click()
    clicked = plot.get_attribute("src")
    assert nb.value("str(analyser.selected)") == "C3"
    nb.page.keyboard.press("ArrowRight")
    expect(plot).not_to_have_attribute("src", clicked)
    assert nb.value("str(analyser.selected)") == "D3"


def test_a_saved_replay_steps_through_the_game_offline(notebook, browser, tmp_path):
    name = "</title><script>x()</script>$a"
    nb = notebook(
        "rules = sb.Rules(rows=5, cols=5, fleet=[3])\n"
        "game = sb.watch(sb.bots.hard, sb.bots.easy, rules=rules, seed=0).game\n"
        f"game.names = {name!r}, 'Zoë'\nsb.Replay(game)"
    )
    with nb.page.expect_download(timeout=60_000) as download:
        nb.widget().button("Save as a page").click()
    download.value.save_as(tmp_path / "game.html")
    first, second = nb.value("[str(shot.square) for shot in game.moves[:2]]")

    with browser.new_context(offline=True, viewport=LAPTOP) as context:
        page, asked, errors = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url.split(":")[0]))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "game.html").as_uri())
        saved = Widget(page.locator(".seabattle"))
        expect(saved.status).to_contain_text(f"{name} fired at {first}")
        expect(page).to_have_title(f"Replay: {name} against Zoë")
        expect(saved.root).to_contain_text("Skill")
        expect(saved.named("Enemy waters", "best on the map")).not_to_have_count(0)
        saved.button("Next").click()
        expect(saved.status).to_contain_text(f"fired at {second}")
        saved.button("Zoë").click()
        saved.own(first).click()
        expect(saved.status).to_contain_text(f"{name} fired at {first}")
        saved.button("Heatmap").click()
        expect(saved.named("Enemy waters", "best on the map")).to_have_count(0)
        saved.button("End").click()
        expect(saved.status).to_contain_text("won")
        expect(saved.root.get_by_role("button", name=re.compile("Retry|Save|Analyse"))).to_have_count(0)
        assert set(asked) <= {"file", "blob"} and errors == []
