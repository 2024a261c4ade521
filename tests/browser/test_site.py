"""A site built from the installed wheel, with every outside request blocked. The tests share a visit."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

import seabattle as sb
from seabattle.launch.site import prepare_notebooks
from tests.support.admirals import FLEET
from tests.support.hand_ins import FORWARDS
from tests.support.lab import PANEL, Notebook
from tests.support.pyodide import local_pyodide, require_runtime
from tests.support.saving import check_both_are_kept, save_at_once, stored, type_into
from tests.support.site import expose_app, hosted, visiting

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ENEMY_SHIPS = "[str(square) for ship in w.game.layouts[1] for square in ship.squares]"
# Python in a browser is several times slower, and does one thing at a time.
PATIENCE_MS = 90_000


def says(element, text):
    expect(element).to_contain_text(text, timeout=PATIENCE_MS)


def has(widget, board, words, count):
    expect(widget.named(board, words)).to_have_count(count, timeout=PATIENCE_MS)


def write_quiz(path, question):
    lines = nbformat.v4.new_output("execute_result", {"text/plain": "first\nsecond"})
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f"# {question}", outputs=[lines])])
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require_runtime()
    work = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", work], cwd=ROOT, check=True
    )
    [wheel] = work.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(work / "installed")
    (work / "week 1").mkdir()
    for name in "read", "edited":
        write_quiz(work / f"week 1/{name}.ipynb", f"Ayşe's question, to be {name}")
    command = [
        sys.executable,
        "-m",
        "seabattle",
        "site",
        "course",
        *(f"--add=week 1/{name}" for name in ("", "read.ipynb", "edited.ipynb")),
        "--with-solutions",
        "--pyodide",
        local_pyodide(work / "pyodide"),
    ]
    environment = {"PYTHONPATH": str(work / "installed"), "SEABATTLE_HOME": str(work / "home")}
    subprocess.run(command, cwd=work, env=os.environ | environment, check=True)
    expose_app(work / "course")
    return work / "course"


@pytest.fixture(scope="module")
def visit(browser, site):
    with hosted(site) as address, visiting(browser, address) as visit:
        visit.page.set_default_timeout(PATIENCE_MS)
        visit.page.get_by_text("Python is starting").wait_for()
        visit.first_game()
        yield visit
        assert [error for error in visit.script_errors if "blob:" in error] == []


def test_two_tabs_of_one_lesson_each_keep_their_typing(browser, site):
    path = "week 1/read.ipynb"
    with hosted(site) as address, browser.new_context(viewport={"width": 1366, "height": 650}) as context:
        context.set_default_timeout(PATIENCE_MS)
        older, newer = Notebook(context.new_page()), Notebook(context.new_page())
        for number, tab in enumerate([older, newer]):
            tab.page.goto(f"{address}/lab/index.html?workspace=tab{number}")
            tab.page.wait_for_function("window.jupyterapp")
            tab.page.evaluate("jupyterapp.restored.then(() => true)")
            with tab.page.expect_response("**/first-games"):
                tab.command("docmanager:open", path=path, kernelPreference={"shouldStart": False})
        type_into(newer, " # newer")
        newer.page.wait_for_function(f"!{PANEL}.context.model.dirty")
        save_at_once(newer)
        type_into(older, " # older")
        check_both_are_kept(older, path)

        # Renaming changes a file's time, and is no other tab's work.
        newer.page.evaluate(f"{PANEL}.context.rename('mine.ipynb')")
        type_into(newer, " again")
        save_at_once(newer)
        assert "# newer again" in stored(newer, "week 1/mine.ipynb")[0]


def test_a_whole_game_against_expert_with_a_reload_and_a_review(visit):
    w = visit.first_game()
    says(w.root, "Hard needs")
    expect(w.button("Games")).to_be_visible()
    expect(w.button("Invite a friend")).to_be_hidden()
    w.button("Start battle").click()
    has(w, "Enemy waters", "on the search grid", 50)
    first, *rest = ships = visit.value(ENEMY_SHIPS)
    w.enemy(first).click()
    has(w, "Enemy waters", f"{first}, hit", 1)

    visit.page.reload()  # At once, since a shot is stored before it shows.
    says(visit.page.locator(".jp-Notebook"), "The game is starting.")
    assert "model not found" not in visit.page.locator(".jp-Notebook").inner_text()
    w = visit.first_game()
    assert visit.value("len(sb.past_games())") == 1
    w.button("Resume").click()
    has(w, "Enemy waters", f"{first}, hit", 1)
    assert visit.value(ENEMY_SHIPS) == ships

    w.button("Expert").click()
    w.enemy(next(f"A{row}" for row in range(1, 11) if f"A{row}" not in ships)).click()
    has(w, "Your fleet", ", miss", 1)
    says(w.status, "Your turn.")
    for square in rest:
        w.enemy(square).click()
        expect(w.enemy(square)).to_have_attribute("aria-label", re.compile("hit|sunk"), timeout=PATIENCE_MS)
    says(
        w.root,
        "10 points for beating Medium, halved since you used the heatmap, "
        "tips, tutor, Analyser or an overlay.",
    )
    w.button("Review").click()
    w.button("Retry the worst").wait_for()


def test_a_round_of_armada(visit):
    w = visit.show(f"w = sb.Armada(seed=2, level='expert', fleet={FLEET!r}, heatmap=True, tips=True); w")
    w.button("Start battle").click()
    says(w.root, "Open in the middle")
    w.enemy("H1").click()
    has(w, "Enemy waters", "aimed at", 1)
    w.button("Sonar").click()
    w.enemy("D4").click()
    says(w.root, "0 points left")
    w.button("Send orders").click()
    says(w.status, "Plan round 2.")
    has(w, "Enemy waters", "sonar heard", 1)


def test_the_exact_count(visit):
    says(visit.show("sb.Analyser()").status, "1,925,751,392 layouts")


def test_a_drill_and_the_inspector(visit):
    drill = visit.show("sb.Drill(seed=1)")
    drill.button("Check").click()
    says(drill.status, "Not quite. You left out")
    inspector = visit.show("sb.Inspector(sb.bots.hard, sb.bots.medium)")
    inspector.button("Hit").click()
    inspector.square("Hard", "E5").click()
    says(inspector.root, "Medium finishes what it has hit")


def test_a_tournament_runs_and_says_what_it_cannot_guard_against(visit):
    bots = "{'Easy': sb.bots.easy, 'Hard': sb.bots.hard}"
    printed = visit.run(f"import seabattle as sb; print(sb.tournament({bots}, games=6))")
    assert printed.index("Hard") < printed.index("Easy")
    assert "browser" in printed


def test_invite_says_why_not(visit):
    with pytest.raises(AssertionError, match=r"SeaBattleError.*Python runs inside your browser"):
        visit.run("import seabattle as sb; sb.SeaBattle().invite()")


def test_the_engines_answer_as_they_do_on_a_computer(visit):
    program = ROOT / "tests/samples/program_for_browser.py"
    assert visit.run(program.read_text()) == subprocess.check_output([sys.executable, program], text=True)


def test_nothing_was_asked_of_another_host_and_the_kernel_could_not_have_reached_one(visit):
    assert visit.outside_requests() == []
    visit.run("import js; await js.eval(\"fetch('http://elsewhere.invalid/', {mode: 'no-cors'})\")")
    assert visit.outside_requests() == ["http://elsewhere.invalid/"]


def test_a_notebook_downloaded_after_running_a_cell_is_a_whole_hand_in(visit, tmp_path):
    visit.show(FORWARDS + "print('all', 'done')")
    says(visit.page.locator(".jp-CodeCell").last, "all done")
    visit.command("filebrowser:activate")
    visit.page.locator(".jp-DirListing-item", has_text="01-play").click(button="right")
    with visit.page.expect_download() as download:
        visit.page.get_by_role("menuitem", name="Download", exact=True).click()
    download.value.save_as(tmp_path / "ada.ipynb")
    assert sb.check_bot(tmp_path / "ada.ipynb")


def test_the_stop_button_offers_the_restart_that_ends_an_endless_loop(visit):
    endless = "print('going', 'round')\nwhile True: pass"
    visit.page.evaluate(
        f"""source => {{
            {PANEL}.content.activeCell.model.sharedModel.setSource(source);
            jupyterapp.commands.execute("notebook:run-cell");
        }}""",
        endless,
    )
    says(visit.page.locator(".jp-CodeCell").last, "going round")
    visit.page.locator("[data-command='notebook:interrupt-kernel']").click()
    python = visit.page.workers[-1]
    with python.expect_event("close", timeout=PATIENCE_MS):  # Its successor is too slow to wait for.
        visit.page.get_by_role("button", name="Restart Python").click()
    assert endless in stored(visit, "01-play.ipynb")


def test_a_correction_replaces_an_untouched_copy_and_goes_beside_an_edited_one(visit, site):
    visit.page.wait_for_function(f"!{PANEL}.context.model.dirty")  # Closing it unsaved would raise a dialog.
    visit.command("application:close-all")
    for name in "read", "edited":  # With no kernel, which is slow to start and is not needed.
        visit.command("docmanager:open", path=f"week 1/{name}.ipynb", kernelPreference={"shouldStart": False})
        expect(visit.page.locator(".jp-OutputArea-output:visible")).to_have_text("first\nsecond")
        if name == "read":
            visit.command("docmanager:save")
    visit.page.locator(".cm-content:visible").fill("my answer")
    visit.page.wait_for_function(f"!{PANEL}.context.model.dirty")
    assert stored(visit, "week 1/edited.ipynb") == ["my answer"]

    for question in "Corrected", "Corrected again":
        for name in "read", "edited":
            write_quiz(site / f"files/week 1/{name}.ipynb", question)
        prepare_notebooks(site, site / "files")
        visit.page.reload()
        visit.page.get_by_role("button", name="Open the new edition").wait_for()
        assert stored(visit, "week 1/edited.ipynb") == ["my answer"]
        assert (
            stored(visit, "week 1/read.ipynb")
            == stored(visit, "week 1/edited (new).ipynb")
            == [f"# {question}"]
        )
    visit.page.get_by_role("button", name="Open the new edition").click()
    visit.page.wait_for_function(f"{PANEL}.context?.path === 'week 1/edited (new).ipynb'")
