import random
from collections import Counter
from contextlib import suppress

import hypothesis
import hypothesis.strategies as st
import pytest

import seabattle as sb
from tests.support.grid_styles import with_a_slip
from tests.support.positions import LARGEST, VARIANTS, positions, view_of

RULES = sb.Rules(rows=4, cols=5, fleet=[3, 2, 1])
VIEW = view_of(RULES, misses="B1 E4", hits="D3", sunk="A3-A4")
ROWS = [".o...", ".....", "#..x.", "#...o"]
TOUCHING = sb.Rules(rows=3, cols=5, fleet=[5, 3, 2, 2], touching=True)


def written(separator, *, headers, empty="."):
    rows = [[cell.replace(".", empty) for cell in row] for row in ROWS]
    if headers:
        rows = [["", *"ABCDE"], *([str(number), *row] for number, row in enumerate(rows, start=1))]
    return [separator.join(row) for row in rows]


@pytest.mark.parametrize("headers", [False, True])
@pytest.mark.parametrize("title", [[], ["My game, move 5", ""], ["Round 2"]])
@pytest.mark.parametrize(
    ("separator", "empty"),
    [(" ", "."), ("  ", "."), (", ", "."), *((s, e) for s in ",;\t|" for e in (".", ""))],
)
def test_every_way_of_writing_a_grid_gives_the_same_view(separator, empty, headers, title, tmp_path):
    lines = [*title, *written(separator, headers=headers, empty=empty), ""]
    assert sb.View.parse("\n".join(lines), RULES) == VIEW
    (tmp_path / "grid.csv").write_bytes("\r\n\r\n".join(lines).upper().encode("utf-8-sig"))
    assert sb.read_view(tmp_path / "grid.csv", RULES) == VIEW


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "  ABCDE\n" + "\n".join(f"{n} {row}" for n, row in enumerate(ROWS, start=1)),
        "| |A|B|C|D|E|\n|---|---|---|---|---|---|\n|1| |o| | | |\n|2| | | | | |\n|3|#| | |x| |\n|4|#| | "
        "| |o|",
        "|.|o|.|.|.|\n|.|.|.|.|.|\n|#|.|.|x|.|\n|#|.|.|.|o|",
        "Title,,,,,\n,,,,,\n,A,B,C,D,E\n1,,o,,,\n2,,,,,\n,,,,,\n3,#,,,x,\n4,#,,,,o\n,,,,,\n",
        'A,B,C,D,E,\n"","o","","","",\n,,,,,\n#,,,x,,\n#,,,,o,\n,,,,,',
        ",A,B,C,D,E\n,,o,,,\n,,,,,\n,#,,,x,\n,#,,,,o",
        ",0,1,2,3,4\n0,,o,,,\n1,,,,,\n2,#,,,x,\n3,#,,,,o",
        "1 . o . . .\n2 . . . . .\n3 # . . x .\n4 # . . . o",
        "  A B C D E\n1|. o . . .\n2|. . . . .\n3|# . . x .\n4|# . . . o",
        "# Game 1\n```\n. o . . .\n. . . . .\n# . . x .\n# . . . o\n```\nx = hit, o = miss",
        "2026-12-25\n.o...\n.....\n#..x.\n#...o",
        ",A,B,C,D,E\n1,,o\n2\n3,#,,,x\n4,#,,,,o",
        ",A,B,C,D,E\n1,,o,,,\n2,,,,,\n3,#,,,x,\n4,#,,,,o\nHit,,,,,",
        "Hit,,,,\n.,o,.,.,.\n.,.,.,.,.\n#,.,.,x,.\n#,.,.,.,o",
        "sep=;\n;o;;;\n;;;;\n#;;;x;\n#;;;;o",
    ],
)
def test_grids_as_other_programs_write_them(text):
    assert sb.View.parse(text, RULES) == VIEW


def test_a_short_row_is_refused_where_the_legend_has_a_symbol_for_unknown():
    with pytest.raises(sb.SeaBattleError, match="Row 2 has 4 squares"):
        sb.View.parse("A,B,C,D,E\n~,~,~,~,~\n~,x,~,~\n~,~,~,~,~\n~,~,~,~,~", RULES, legend={"~": "unknown"})


def test_a_legend_adds_symbols():
    text = "\n".join(ROWS).translate(str.maketrans(".ox#", "-~*S"))
    assert sb.View.parse(text, RULES, legend={"-": "unknown", "~": "Miss", "*": "x", "S": "sunk"}) == VIEW


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".o...\n..?..\n.....\n.....", r"Row 2, column C \(C2\) has the unknown symbol '\?'"),
        ("0,,,,\n,,,,\n,,,,\n,,,,", "Row 1, column A"),
        (".o...\n....\n.....\n.....", "Row 2 has 4 squares.*column E is missing"),
        (".o...\n.....x\n.....\n.....", "Row 2 has 'x' in column 6"),
        (".o...\n.....", "row 3 is missing"),
        ("  1 2 3 4 5\nA .....\nB ..x..\nC .....\nD .....", "letters down the side"),
        ("A B B D E\nx....\n.....\n.....\n.....", "a b b d e"),
        ("1 x....\n2 .....\n2 .....\n4 .....", "name each row once.*'1 2 2 4'"),
        ("1 x....\n2 .....\n3 .....\n4 .....\n5 ..?..", "row 5 is one too many"),
        ("Game 1\n. . oops . oh\n.....\n.....\n.....\nYour move?", "oops"),
        (",A,B,C,D,E\n1e0,,,,,\n2e0,,,,,\n3e0,,,,,\n4e0,,,,,o", "name each row once.*1e0"),
        ("1 2 3\nA . . .\nB . . .\nC . . .\nD . . .\nE . . .", "line for A has 3 squares"),
        (",A,B,C,D,E", "No grid was found"),
        ("1...1\n.....\n.....\n.....", "squares marked 1, from A1 to E1, are not an unbroken line"),
        ("0 1 0 0 0\n0 0 2 0 0\n0 0 0 0 0\n0 0 0 0 0", "unknown symbol '0'. The grid also has '1' and '2'"),
        ("--x--\n-----\n-----\n-----", "unknown symbol '-'"),
        (",A,B,C,D,E\n1,,,,,\n2,,,,,\n3,,,,,\n4,o,miss,,,", "Row 4, column B"),
        ("", "No grid was found"),
        (",,,,\n,,,,\n,o,,,\n,,,,\n,,,,", "not clear which is row 1"),
        (",,o,,,\n,,,,,\n,,,,,\n,,,,,", "not clear which is column A"),
        ("##...\n#....\n.....\n.....", "Ships touch between A1 and A2.*not an unbroken line.*touching=True"),
        ("##...\n..#..\n.....\n.....", "Ships touch between A1 and C2.*touching=True"),
        ("#####\n.....\n.....\n.....", "Ships touch between A1 and E1.*touching=True"),
        ("111..\n22...\n.....\n.....", "Ships touch between A1 and B2.*touching=True"),
        (".....\n" * 1001, "1,000 lines"),
        ("." * 200_000, "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_grid_names_its_fault(text, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.View.parse(text, RULES)


def test_touching_wrecks_need_digits_only_when_ambiguous():
    with pytest.raises(sb.SeaBattleError, match="ambiguous"):
        sb.View.parse("#####\n.....\n.....", TOUCHING)
    assert list(map(str, sb.View.parse("77788\n.....\n.....", TOUCHING).sunk)) == ["A1-C1", "D1-E1"]
    assert list(map(str, sb.View.parse("####.\n.....\n.....", TOUCHING).sunk)) == ["A1-B1", "C1-D1"]


@pytest.mark.parametrize(
    "rules", [*VARIANTS, sb.Rules(rows=8, cols=16, fleet=[2, 1] * 7, touching=True), LARGEST]
)
def test_str_parses_back(rules):
    views = [view for view, _ in positions(rules, 0)]
    for view in views[:: len(views) // 12 + 1] + views[-1:]:
        again = sb.View.parse(str(view), rules)
        assert again.cells == view.cells
        assert {ship.squares for ship in again.sunk} == {ship.squares for ship in view.sunk}


def test_str_parses_back_in_the_middle_of_a_salvo():
    rules = sb.Rules(rows=4, cols=5, fleet=[3, 2, 1], salvo=True)
    view = view_of(rules, misses="B1", hits="D3").aiming_at("A1").aiming_at("E4")
    assert sb.View.parse(str(view), rules) == view
    assert sb.View.parse(str(view.grid), rules, legend={0: "unknown", 1: "miss", 2: "hit"}) == view
    assert not sb.View.parse(str(view), rules, legend={"?": "unknown"}).aimed
    with pytest.raises(sb.SeaBattleError, match=r"unknown symbol '\?'"):
        sb.View.parse(str(view).replace(".", "?"), rules)


def test_a_deep_indent_changes_nothing():
    assert sb.View.parse("\n".join(" " * 24_000 + row for row in ROWS), RULES) == VIEW


def test_any_text_is_a_view_or_a_clear_refusal():
    """One slip in a labelled grid may change the square that it falls on, and no other."""
    chance, outcomes = random.Random(0), Counter()
    for _ in range(600):
        clean = "\n".join(written(chance.choice(" ,;\t|"), headers=True))
        text = with_a_slip(clean, '.ox#12ab ,;|\t\n"\0-', chance)
        try:
            view = sb.View.parse(text, RULES, legend={".": "unknown"})
        except sb.SeaBattleError as refusal:
            assert str(refusal).endswith("."), text
            outcomes["refused"] += 1
        else:
            assert (view.grid != VIEW.grid).sum() <= 1, text
            outcomes["read"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 100


@hypothesis.given(st.text(alphabet='.ox#12ab ,;|\t\n"\0-', max_size=60))
@hypothesis.settings(max_examples=200)
def test_noise_never_gives_a_raw_error(text):
    with suppress(sb.SeaBattleError):
        sb.View.parse(text, sb.Rules(rows=2, cols=2, fleet=[1]))


def test_a_file_that_is_missing_or_not_utf8_is_named(tmp_path):
    with pytest.raises(sb.SeaBattleError, match="cannot be read"):
        sb.read_view(tmp_path / "none.csv")
    (tmp_path / "wide.txt").write_bytes("\n".join(ROWS).encode("utf-16"))
    with pytest.raises(sb.SeaBattleError, match="not UTF-8"):
        sb.read_view(tmp_path / "wide.txt", RULES)
