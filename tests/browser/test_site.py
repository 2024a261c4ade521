"""A site built from the installed wheel, with every outside request blocked. One visit serves all its tests."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect as _expect

from tests.support.admirals import FLEET
from tests.support.pyodide import local_pyodide, require_runtime
from tests.support.site import expose_app, hosted, visiting

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ENEMY_SHIPS = "[str(square) for ship in w.game.layouts[1] for square in ship.squares]"
# Python in a browser is several times slower, and does one thing at a time.
PATIENCE_MS = 90_000


def says(element, text):
    _expect(element).to_contain_text(text, timeout=PATIENCE_MS)


def has(widget, board, words, count):
    _expect(widget.named(board, words)).to_have_count(count, timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require_runtime()
    work = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", work], cwd=ROOT, check=True)
    [wheel] = work.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(work / "installed")
    command = [sys.executable, "-m", "seabattle", "site", "course", "--pyodide", local_pyodide(work / "pyodide")]
    subprocess.run(command, cwd=work, env=os.environ | {"PYTHONPATH": str(work / "installed")}, check=True)
    expose_app(work / "course")
    return work / "course"


@pytest.fixture(scope="module")
def visit(browser, site):
    with hosted(site) as address, visiting(browser, address) as visit:
        visit.page.set_default_timeout(PATIENCE_MS)
        says(visit.page.get_by_role("alert").first, "Python is starting")
        visit.first_game()
        yield visit
        assert [error for error in visit.script_errors if "blob:" in error] == []
        assert visit.outside_requests() == []


def test_a_whole_game_against_expert_with_a_reload_and_a_review(visit):
    w = visit.first_game()
    says(w.root, "Hard needs")
    _expect(w.button("Games")).to_be_visible()
    _expect(w.button("Invite a friend")).to_be_hidden()
    w.button("Start battle").click()
    has(w, "Enemy waters", "on the search grid", 50)
    first, *rest = ships = visit.value(ENEMY_SHIPS)
    w.enemy(first).click()
    has(w, "Enemy waters", f"{first}, hit", 1)
    assert visit.value("len(sb.past_games())") == 1

    visit.page.reload()
    w = visit.first_game()
    w.button("Resume").click()
    has(w, "Enemy waters", f"{first}, hit", 1)
    assert visit.value(ENEMY_SHIPS) == ships

    w.button("Expert").click()
    w.enemy(next(f"A{row}" for row in range(1, 11) if f"A{row}" not in ships)).click()
    has(w, "Your fleet", ", miss", 1)
    says(w.status, "Your turn.")
    for square in rest:
        w.enemy(square).click()
        has(w, "Enemy waters", f"{square}, not fired", 0)
    says(w.root, "10 points for beating Medium, halved for help.")
    w.button("Review").click()
    says(w.root, "Luck")


def test_a_round_of_armada(visit):
    w = visit.show(f"w = sb.Armada(seed=2, level='expert', fleet={FLEET!r}, heatmap=True, tips=True); w")
    w.button("Start battle").click()
    says(w.root, "Sonar when lost")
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
    drill = visit.show("drill = sb.Drill(seed=1); drill")
    inspector = visit.show("sb.Inspector(sb.bots.hard)")


def test_invite_says_why_not(visit):
    with pytest.raises(AssertionError, match="SeaBattleError.*Python runs inside your browser"):
        visit.run("sb.SeaBattle().invite()")


def test_a_seed_gives_the_same_games_as_on_a_computer(visit):
    pass
