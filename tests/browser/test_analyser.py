from playwright.sync_api import expect

from tests.browser.test_sea_battle import label


def paste(w, text):
    w.button("Grid as text").click()
    w.root.get_by_role("textbox", name="The grid as text").fill(text)
    w.button("Use this grid").click()


def say(w, question, meaning):
    w.root.get_by_role("group", name=question).get_by_role("button", name=meaning).click()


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
    expect(w.root).to_contain_text("If C2 misses: 100.0%")
    w.button("Undo").click()
    label(w.square("What if", "C2"), "hit")
    assert nb.value("[list(map(str, a.view.misses)), len(a.view.sunk)]") == [["E5"], 0]

    paste(w, "x" + "." * 9 + ("\n" + "." * 10) * 9)
    expect(w.status).to_contain_text("Likeliest: B1 and A2, at 50.0%")


def test_a_class_is_set_a_pasted_position_and_then_shown_the_answer(notebook):
    nb = notebook(
        "a = sb.Analyser(rules=sb.Rules(rows=4, cols=4, fleet=[2, 1]), heatmap=False); a",
        permissions=["clipboard-read", "clipboard-write"],
    )
    w = nb.widget()
    paste(w, "1 2 3 4\nA ~ * ~ ~\nB ~ ~ ~ ~\nC ~ ~ ~ x\nD ~ ~ ~ ~")
    expect(w.root).to_contain_text("The grid was turned")
    say(w, "'~', as on A1", "Unknown")
    say(w, "'*', as on A2", "Miss")
    label(w.square("Position", "A2"), "miss")
    label(w.square("Position", "C4"), "hit")

    expect(w.status).to_contain_text("Press Show answer")
    expect(w.named("Position", "best on the map")).to_have_count(0)
    w.button("Show answer").click()
    expect(w.status).to_contain_text("Likeliest")
    expect(w.named("Position", "best on the map")).not_to_have_count(0)

    w.button("Grid as text").click()
    w.button("Copy position").click()
    expect(w.status).to_contain_text("copied, with its rules")
    assert nb.page.evaluate("navigator.clipboard.readText()") == "seabattle:4x4;2,1;apart;again;4/o3/4/2x1;;"
    nb.page.keyboard.press("Escape")

    paste(w, nb.value("sb.View.from_marks(sb.Rules(rows=5, cols=6, fleet=[3]), hits='F5').share()"))
    label(w.square("Position", "F5"), "hit")
    expect(w.root).to_contain_text("came with its rules: 5×6")
