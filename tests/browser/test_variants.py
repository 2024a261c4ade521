from playwright.sync_api import expect


def test_a_salvo_with_named_hits_from_set_up_to_the_answer(notebook):
    nb = notebook("w = sb.SeaBattle(seed=1, pace='instant'); w")
    w = nb.widget()
    for variant in "Salvo", "Named hits":
        w.button(variant).click()
        expect(w.root).to_contain_text(f"{variant}: ")
    w.button("Start battle").click()
    expect(w.status).to_contain_text("aim at 5 squares")
    cruiser = nb.value("str(w.game.layouts[1][2].squares[0])")
    water = nb.value("[str(s) for s in w.view.unfired if not w.game.layouts[1].ship_at(s)][:5]")
    for square in water:
        w.enemy(square).click()
    expect(w.named("Enemy waters", "aimed at")).to_have_count(5)
    w.enemy(water[0]).click()
    expect(w.button("Fire salvo")).to_be_disabled()
    w.enemy(cruiser).click()
    w.button("Fire salvo").click()
    expect(w.status).to_contain_text(f"You hit the Cruiser at {cruiser}. The computer")
    expect(w.enemy(cruiser)).to_have_attribute("aria-label", f"{cruiser}, hit, Cruiser")
    expect(w.named("Enemy waters", "miss")).to_have_count(4)
