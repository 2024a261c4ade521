import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.lab import PANEL
from tests.support.phone import Phone
from tests.support.quiz import phones_of

NAME = "<b>Ada</b>"
CELL = "room = sb.Room('Maths', rules=sb.Rules(rows=4, cols=4, fleet=[2])); room"


@pytest.fixture
def join(browser):
    with phones_of(browser) as phone:
        yield phone


def says(square, words):
    expect(square).to_have_attribute("aria-label", re.compile(words))


def test_the_lessons_code_and_the_desks_notices_show_without_scrolling(lab):
    lesson, name = lab.new_notebook()
    cells = nbformat.read(Path(__file__).parents[2] / "notebooks/11-class-room.ipynb", as_version=4).cells
    cells[1].source = f"{lesson.cells[0].source.splitlines()[0]}\n{cells[1].source}"  # A store of its own.
    lesson.cells = cells
    nb = lab.open_notebook(lesson, name)
    desk = nb.widget()
    expect(desk.button("Next question")).to_be_visible()
    nb.page.evaluate(f"{PANEL}.content.activeCellIndex = 1")
    nb.command("notebook:run-cell-and-select-next")
    code = desk.root.get_by_role("img", name="QR code")
    expect(code).to_be_in_viewport(ratio=0.99)
    nb.run("os.chmod(os.environ['SEABATTLE_HOME'] + '/games.sqlite3', 0o444)")
    Phone(nb.value("room.link"), "Ada")
    expect(desk.root.get_by_text("not being kept")).to_be_in_viewport(ratio=0.99)
    expect(code).to_be_in_viewport(ratio=0.99)
    lab.put_away(nb)


def test_a_desk_and_three_phones_through_every_activity_with_a_reload_and_a_restart(notebook, join):
    nb = notebook(CELL)
    desk, link = nb.widget(), nb.value("room.link")
    expect(desk.root).to_contain_text(link)
    assert desk.root.get_by_role("img", name="QR code").bounding_box()["height"] > 300
    ada, bo = join(link, NAME), join(link, "Bo")
    expect(desk.root.get_by_role("listitem")).to_have_text([NAME, "Bo"])

    nb.run("room.ask('....\\n.x..\\n....\\n....')")
    cy = join(link, "Cy")
    for student, square in (ada, "D4"), (ada, "B1"), (bo, "A1"), (cy, "B3"):
        student.enemy(square).tap()
        says(student.enemy(square), "your answer")
    expect(desk.root).to_contain_text("3 of 3")
    desk.button("Reveal").click()
    expect(desk.root.get_by_role("row").last).to_have_text("BoA10.0%")
    desk.button("Ask a probability").click()
    ada.root.get_by_label("Probability in percent").fill("40")
    ada.button("Answer").tap()
    expect(ada.status).to_contain_text("Your answer is 40%")
    desk.button("Reveal").click()
    expect(desk.root.get_by_role("img", name="The class's guesses")).to_be_visible()

    desk.button("Hide").click()
    ada.named("Your fleet", "Destroyer").first.tap()
    expect(ada.status).to_contain_text("Destroyer picked")
    for student in ada, bo, cy:
        student.button("Hand in").tap()
    expect(desk.root).to_contain_text("3 of 3")
    desk.button("Reveal").click()
    expect(desk.board("Where the class hid")).to_be_visible()

    first, last = nb.value("[str(square) for square in room.fleets['Bo'][0].squares]")
    desk.button("Hunt it: Bo").click()
    ada.enemy(first).tap()
    says(ada.enemy(first), "hit")
    ada.root.page.reload()
    says(ada.enemy(first), "hit")
    expect(desk.root.get_by_role("listitem").first).to_have_text(f"{NAME}1 shot")
    nb.restart_kernel()
    expect(ada.status).to_contain_text("connection is lost")
    nb.run_all()
    expect(ada.status).not_to_contain_text("connection is lost")
    ada.enemy(last).tap()
    expect(ada.status).to_contain_text("You sank the fleet in 2 shots")
    desk.button("Reveal").click()
    desk.button("Yes, reveal").click()
    desk.button(f"Replay: {NAME}").click()
    desk.button("Close").click()

    expect(desk.root.get_by_role("table")).to_contain_text(f"{NAME}2")
    desk.button("Pair at Armada").click()
    for student in ada, bo, cy:
        student.button("Start battle").tap()
    for student in ada, bo, cy:
        student.enemy("C3").tap()
        says(student.enemy("C3"), "aimed at")
        student.button("Send orders").tap()
    expect(ada.status).to_contain_text("Plan round 2")
    desk.root.get_by_role("button", name="Watch").first.click()
    expect(desk.root.get_by_role("gridcell", name=re.compile("^C3, (hit|near|miss)")).first).to_be_visible()
    desk.button("Close").click()
    ada.button("Resign").tap()
    ada.button("Yes, resign").tap()
    expect(desk.status).to_contain_text("1 of 2 games finished")
    expect(ada.button("Rematch")).to_have_count(0)
    desk.button("End round").click()
    desk.button("Yes, end it").click()
    expect(desk.status).to_contain_text("the round has ended")
    desk.button("Results").click()
    with nb.page.expect_download() as download:
        desk.button("Download CSV").click()
    assert f"{NAME},pair,lost,0.0" in download.value.path().read_text(encoding="utf-8-sig")
