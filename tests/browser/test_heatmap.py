"""How the heatmap and the tips read, measured on the page itself."""

import itertools

from playwright.sync_api import expect

from tests.browser.test_sea_battle import GAME, label

RAMP = """
import numpy as np
def ramp(view, rng): return view.unfired[0]
ramp.heatmap = lambda view: np.arange(100).reshape(10, 10)
sb.SeaBattle(game=game, level=ramp, heatmap="bot")
"""
# For each square: its colour, and the darkest and lightest pixels of its number.
LUMINANCES = """canvas => {
    const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const side = canvas.width / 10, copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    return Array.from({length: 100}, (_, square) => {
        const [x, y] = [square % 10 * side + 3, Math.floor(square / 10) * side + 3];
        const {data} = copy.getImageData(x, y, side - 6, side - 6), all = [];
        for (let i = 0; i < data.length; i += 4)
            all.push(0.2126 * linear(data[i]) + 0.7152 * linear(data[i + 1]) + 0.0722 * linear(data[i + 2]));
        return [all[0], Math.min(...all), Math.max(...all)];
    });
}"""


def test_the_scale_gets_steadily_lighter_and_every_number_has_contrast(notebook):
    nb = notebook(GAME + RAMP, device_scale_factor=2)
    w = nb.widget()
    expect(w.root).to_contain_text("Ramp's map")
    for theme in "Dark", "Light":
        nb.theme(theme)
        squares = w.root.locator(".sb-enemy canvas").evaluate(LUMINANCES)
        assert all(darker[0] < lighter[0] for darker, lighter in itertools.pairwise(squares))
        assert min((lightest + 0.05) / (darkest + 0.05) for _, darkest, lightest in squares[1:]) >= 4.5
    # The other board is a wash: each square is of one colour, with no number on it.
    assert all(a == b for _, a, b in w.root.locator(".sb-own canvas").evaluate(LUMINANCES))


def test_full_screen_outlasts_a_visit_to_the_leaderboard_and_a_win_gets_a_name(notebook):
    nb = notebook("w = sb.SeaBattle(level='easy'); w")
    w = nb.widget()
    small = w.board("Enemy waters").bounding_box()["width"]
    w.button("Full screen").click()
    w.button("Touching").click()
    expect(w.root).to_contain_text("Five ships that may touch")
    w.button("Standard").click()
    expect(w.root).to_contain_text("Five ships that never touch")
    w.button("Start battle").click()
    for square in nb.value("[str(s) for ship in w.game.layouts[1] for s in ship.squares]"):
        w.enemy(square).click()
        label(w.enemy(square), "hit|sunk")
    w.root.get_by_role("textbox", name="Your name").fill("W" * 30)
    w.button("Save name").click()
    expect(w.button("Save name")).to_be_hidden()
    w.button("See the Leaderboard").click()
    expect(w.status).to_contain_text(f"{'W' * 30} leads")
    expect(w.root.get_by_role("table", name="This month")).to_contain_text("W" * 30)
    w.button("More").click()
    w.button("Sea Battle").click()
    assert w.board("Enemy waters").bounding_box()["width"] > 1.2 * small
