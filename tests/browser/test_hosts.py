import re
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.test_sea_battle import GAME, label
from tests.support.browser import LAPTOP
from tests.support.lab import Notebook, Widget, free_port, serving

CELLS = [
    f"import seabattle as sb\n{GAME}sb.SeaBattle(game=game, heatmap=True, tips=True, seed=1)",
    "sb.Armada(seed=1)",
]
MARIMO = f"""
import marimo
app = marimo.App(width="full")

@app.cell
def _():
    {CELLS[0].replace(chr(10), "; ")}
    return (sb,)

@app.cell
def _(sb):
    {CELLS[1]}
    return
"""
HOSTS = {
    "notebook": "notebook --no-browser --allow-root --ip=127.0.0.1 --IdentityProvider.token= "
    "--LabApp.news_url=None --JupyterNotebookApp.expose_app_in_browser=True",
    "voila": "voila game.ipynb --no-browser --Voila.ip=127.0.0.1",
    "marimo": "marimo run game.py --headless --host=127.0.0.1 --no-token",
}


@pytest.mark.slow
@pytest.mark.parametrize("host", HOSTS)
def test_a_few_moves_of_each_game(host, browser, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, tmp_path / "game.ipynb")
    (tmp_path / "game.py").write_text(MARIMO)
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [sys.executable, "-m", *HOSTS[host].split(), f"--port={port}"]
    with serving(command, tmp_path, f"{url}/api"), browser.new_context(viewport=LAPTOP) as context:
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{url}/notebooks/game.ipynb" if host == "notebook" else url)
        if host == "notebook":
            opened = Notebook(page)
            opened.wait_until_idle()
            opened.run_all()
        classic, armada = (Widget(page.locator(".seabattle").nth(index)) for index in range(2))
        classic.enemy("J1").click(timeout=60_000)
        label(classic.enemy("J1"), "hit")
        classic.enemy("A1").press("Enter")
        expect(classic.status).to_contain_text(re.compile("The computer .* Your turn"))
        assert classic.board("Enemy waters").bounding_box()["width"] > 200
        armada.button("Start battle").click()
        armada.enemy("C4").click()
        armada.button("Send orders").click()
        expect(armada.status).to_contain_text("Plan round 2")
