"""Click to redraw in real JupyterLab, against a bare anywidget's round trip, and the bundle's size."""

import tempfile
from importlib.resources import files
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from tests.support.browser import launch
from tests.support.lab import running_lab

BARE = """
import anywidget, traitlets
class Bare(anywidget.AnyWidget):
    _esm = '''export default {render({model, el}) {
        const button = el.appendChild(document.createElement("button"));
        button.id = "bare";
        button.onclick = () => model.send({});
        model.on("change:count", () => button.ariaLabel = button.textContent = model.get("count"));
    }}'''
    count = traitlets.Int().tag(sync=True)
bare = Bare()
bare.on_msg(lambda *_: setattr(bare, "count", bare.count + 1))
bare
"""
# From the click until the element has changed and the page has been laid out again.
ROUND_TRIP = """element => new Promise(done => {
    const watcher = new MutationObserver(() => {
        watcher.disconnect();
        element.getBoundingClientRect();
        done(performance.now() - start);
    });
    watcher.observe(element, {attributeFilter: ["aria-label"]});
    const start = window.clicked = performance.now();
    element.click();
})"""
# From the same click until the bar has the new probability of winning.
BAR = """async bar => {
    while (bar.ariaBusy === "true") await new Promise(done => setTimeout(done, 10));
    return performance.now() - window.clicked;
}"""

with (
    tempfile.TemporaryDirectory() as folder,
    sync_playwright() as playwright,
    running_lab(Path(folder), launch(playwright)) as lab,
):
    nb = lab.open("w = sb.SeaBattle(level='hard', heatmap=True, tips=True, pace='instant'); w", BARE)
    bare, ours, bars = [], [], []
    while len(ours) < 80:
        nb.run("if w.game.over: w.new_game()\nw.start()")
        square = nb.widget().enemy(nb.value("str(sb.count_map(w.view).best[0])"))
        for times, element in (ours, square), (bare, nb.page.locator("#bare")):
            target = element.element_handle()
            target.focus()  # As pressing the mouse does, before the click.
            nb.page.wait_for_timeout(400)
            times.append(target.evaluate(ROUND_TRIP))
            if times is ours and (bar := nb.page.locator(".sb-win-track")).is_visible():
                bars.append(bar.evaluate(BAR))
    nb.close()

redraw, round_trip = median(ours), median(bare)
print(f"click to redraw: {redraw:.1f} ms, {redraw / round_trip:.2f} times a bare {round_trip:.1f} ms")
print(f"click to the bar: {median(bars):.0f} ms, and {quantiles(bars, n=20)[-1]:.0f} at the 95th percentile")
size = sum(len(file.read_bytes()) for file in (files("seabattle") / "static").iterdir() if file.is_file())
print(f"bundle: {size / 1000:.0f} kB")
