from playwright.sync_api import expect

from tests.browser.test_sea_battle import label


def test_marking_a_position_by_tap_and_by_paste(notebook):
    nb = notebook("a = sb.Analyser(); a")
    w = nb.widget()
    expect(w.status).to_contain_text("1,925,751,392 layouts")
    w.square("Position", "E5").click()
    w.button("Sunk").click()
    w.square("Position", "A1").click()
    w.square("Position", "B1").click()
    label(w.square("Position", "C2"), "proven water")
    w.square("What if", "C2").click()
    expect(w.root).to_contain_text("a hit on C2 is impossible")
    w.button("Undo").click()
    label(w.square("What if", "C2"), "hit")
    assert nb.value("[list(map(str, a.view.misses)), len(a.view.sunk)]") == [["E5"], 0]

    w.button("Grid as text").click()
    w.root.get_by_role("textbox").fill("x" + "." * 9 + ("\n" + "." * 10) * 9)
    w.button("Use this grid").click()
    expect(w.status).to_contain_text("Likeliest: B1 and A2, at 50.0%")
