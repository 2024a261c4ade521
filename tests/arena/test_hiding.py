from itertools import permutations

import pytest

import seabattle as sb
from seabattle import armada
from tests.support.hand_ins import FORWARDS, notebook, write_files

SMALL = sb.Rules(rows=4, cols=4, fleet=[3, 2])
EARLY, LATE = "A1-C1 A3-B3", "B4-D4 C2-D2"  # A reader sinks them in 10 shots, and in 16.


def reader(hide=None):
    def bot(view, rng):
        return view.unfired[0]

    if hide:
        bot.hide = hide if callable(hide) else lambda rules, rng: hide
    return bot


def sometimes_illegal(rules, rng):
    return "A1-C1 A2-B2" if rng.random() < 0.5 else LATE


def test_hiding_alone_decides_between_equal_shooters_but_only_if_asked_for(here):
    bots = {"early": reader(EARLY), "late": reader(LATE)}
    assert here(sb.tournament, bots, rules=SMALL, games=3).table.score.tolist() == [0.5, 0.5]
    result = here(sb.tournament, bots, rules=SMALL, games=3, hiding=True)
    figures = result.table[["score", "seeking", "hiding"]]
    assert figures.T.to_dict("list") == {"late": [1, 10, 16], "early": [0, 16, 10]}
    assert result.game("early", "late").layouts == tuple(
        sb.Layout.parse(each, SMALL) for each in (EARLY, LATE)
    )
    assert "seeking" in repr(result) and "early and late fired exactly the same" in repr(result)


def test_bots_that_do_not_hide_score_as_they_would_without_hiding(here):
    bots = {"easy": sb.bots.easy, "hard": sb.bots.hard, "dealer": reader(sb.Layout.random)}
    plain, hidden = (here(sb.tournament, bots, rules=SMALL, games=8, hiding=on).table for on in (False, True))
    assert hidden[plain.columns].equals(plain) and hidden.seeking.equals(plain.shots)
    assert hidden.hiding["dealer"] == pytest.approx(plain.shots[["easy", "hard"]].mean())


def test_every_game_bears_out_the_grid_on_any_number_of_workers(here):
    bots = {"hard": sb.bots.hard, "late": reader(LATE), "careless": reader(sometimes_illegal)}
    bots["crashes"] = lambda view, rng: view.unfired[5]
    result = here(sb.tournament, bots, rules=SMALL, games=52, hiding=True)
    assert sb.tournament(bots, rules=SMALL, games=52, hiding=True, workers=2).table.equals(result.table)
    for one, other in permutations(["hard", "late", "careless"], 2):
        wins = sum(result.game(one, other, number).winner == 0 for number in range(52))
        wins += sum(result.game(other, one, number).winner == 1 for number in range(52))
        assert result.head_to_head.loc[one, other] == pytest.approx(wins / 104)
    resigned = [result.game("hard", "careless", number).resigned for number in range(52)]
    assert 10 < resigned.count(1) == result.table.forfeits["careless"] < 42
    assert "careless could not hide its fleet: it returned 'A1-C1 A2-B2'" in result.table.reason["careless"]


def test_a_hand_ins_function_hide_is_used_and_never_taken_for_its_bot(tmp_path, here):
    hide = "def hide(rules, rng):\n    return FLEET\n"
    files = {
        "ada.ipynb": notebook(f"FLEET = {LATE!r}", hide, "def aim(seen, dice):\n    return seen.unfired[0]"),
        "bob.py": f"FLEET = {EARLY!r}\n{hide}def aim(seen, dice):\n    return seen.unfired[0]",
        "cy.ipynb": notebook("FLEET = 1 / 0", hide, FORWARDS),
    }
    write_files(tmp_path, files)
    assert here(sb.tournament, tmp_path, rules=SMALL, games=1).table.forfeits.sum() == 0
    table = here(sb.tournament, tmp_path, rules=SMALL, games=1, hiding=True).table
    assert table.hiding[["ada", "bob"]].tolist() == [16, 10] and "ZeroDivisionError" in table.reason["cy"]
    assert here(sb.check_bot, tmp_path / "ada.ipynb", rules=SMALL)
    assert "could not hide its fleet" in repr(here(sb.check_bot, tmp_path / "ada.ipynb"))


def test_the_check_finds_a_fleet_that_is_only_sometimes_illegal(here):
    assert not here(sb.check_bot, reader(sometimes_illegal), rules=SMALL)


def test_admirals_play_from_their_own_fleets(here):
    def admiral(orders, fleet):
        def bot(view, rng):
            return orders

        bot.hide = lambda rules, rng: fleet
        return bot

    top, bottom = "A1-D1 A2-C2 A3-B3 A4-B4", "A8-D8 A7-C7 A6-B6 A5-B5"
    fire = [armada.Fire("A8"), armada.Fire("B8")]
    bots = {"top": admiral(fire, top), "bottom": admiral(fire, bottom), "none": admiral([], "A1")}
    result = here(sb.tournament, bots, rules=armada.RULES, games=2, hiding=True)
    assert result.table[["score", "seeking", "hiding", "forfeits"]].T.to_dict("list") == {
        "top": [1, 9, 11, 0],
        "bottom": [0.5, 11, 9, 0],
        "none": [0, 11, 0, 4],
    }
    assert result.game("bottom", "top").layouts[0] == sb.Layout.parse(bottom, armada.RULES)
