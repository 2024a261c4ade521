import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"
SCREENS = """
import numpy as np
from IPython.display import display
from seabattle import armada
rng = np.random.default_rng(0)
setup, classic, ended = (sb.SeaBattle(heatmap=True, tips=True, seed=4, level="hard") for _ in range(3))
duel = sb.Armada(heatmap=True, tips=True, seed=5)
for w in classic, ended, duel:
    w.start()
for _ in range(9):
    classic.fire(sb.bots.medium(classic.view, rng))
for _ in range(4):
    duel.send_orders(armada.bots.medium(duel.view, rng))
while not ended.game.over:
    ended.fire(sb.bots.easy(ended.view, rng))
replays = sb.Replay(ended.game), sb.watch(armada.bots.medium, armada.bots.hard, rules=armada.RULES, seed=1)
replays[0].step, replays[1].step = 20, 5
invited = sb.SeaBattle()
invited.invite()
display(setup, classic, ended, duel, *replays)
display(sb.Analyser(classic.view), sb.Drill(seed=1), sb.Leaderboard())
display(sb.Inspector(sb.bots.hard, sb.bots.Expert(), game=ended.game))
hunts = sb.Hunt.daily(), sb.Hunt(rules=sb.Rules(rows=2, cols=2, fleet=[2]), layout="A1-B1")
hunts[1].fire("A1"), hunts[1].fire("B1")
given_up = sb.Hunt()
for square in given_up.view.unfired[:25]:
    given_up._connection.send({"do": "fire", "square": str(square), "tick": given_up.state["tick"]})
given_up._connection.send({"do": "resign", "sure": True, "tick": given_up.state["tick"]})
progress = sb.Progress()
assert progress.level
display(*hunts, progress, invited)
"""
COUNT = 14
SERIOUS = """async () => (await axe.run(".seabattle")).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html.slice(0, 120)}`))"""
SPILLING = """roots => roots.flatMap(root => {
    const edge = root.getBoundingClientRect();
    const cut = [...root.querySelectorAll(".sb-status")].filter(p => p.scrollHeight > p.clientHeight + 1);
    const wide = [...root.querySelectorAll(".sb-side")].filter(p => p.scrollWidth > p.clientWidth + 1);
    return [...root.querySelectorAll("button:not(.sb-chip), .sb-board, .sb-legend > *, .sb-tally")]
        .filter(part => part.offsetParent && part.getBoundingClientRect().right > edge.right)
        .concat(cut, wide)
        .map(part => part.outerHTML.slice(0, 150));
})"""


def test_every_screen_fits_and_axe_finds_nothing_serious(notebook):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "axe-core is not installed: run `npm ci` in js/."
        )
    nb = notebook(SCREENS, reduced_motion="reduce")
    widgets = nb.page.locator(".seabattle")
    expect(widgets).to_have_count(COUNT)
    nb.page.evaluate(AXE.read_text(encoding="utf-8"))
    nb.widget(0).button("Settings").click()
    nb.widget(COUNT - 1).button("Invite a friend").click()
    room = nb.page.locator(".jp-Notebook").bounding_box()["height"]
    assert max(each.bounding_box()["height"] for each in widgets.all()) <= room
    for theme in "Dark", "Light":
        nb.theme(theme)
        assert nb.page.evaluate(SERIOUS) == []
    assert widgets.evaluate_all(SPILLING) == []
    nb.command("application:toggle-left-area")
    nb.page.set_viewport_size(PHONE)
    nb.page.wait_for_function("document.querySelector('.seabattle').offsetWidth < 390")
    assert widgets.evaluate_all(SPILLING) == []
    assert nb.page.evaluate(SERIOUS) == []
