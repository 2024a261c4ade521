"""Positions as other programs and people write them."""
# ruff: noqa: RUF001 (the Cyrillic letters are meant)

import random

import pytest

import seabattle as sb
from tests.support.grid_styles import FOOTERS, FORMS, STYLES, SYMBOLS, TITLES, labelled
from tests.support.positions import LARGEST, VARIANTS, names, positions, view_of

RULES = sb.Rules(rows=4, cols=4, fleet=[2, 1])
BOARDS = [
    sb.SEA_BATTLE,
    RULES,
    sb.Rules(rows=3, cols=12, fleet=[7, 2, 1]),
    sb.Rules(rows=7, cols=5, fleet=[3, 2, 1]),
    sb.Rules(rows=2, cols=2, fleet=[1]),
]
DOTS_AND_BLANKS = ";А;Б;В;Г/1;;.;;/2;;;;/3;;;;x/4;;;;"


def read(text, rules=RULES, **options):
    view = sb.View.parse(text.replace("/", "\n"), rules, **options)
    assert not view.sunk
    return names(view.misses), names(view.hits)


def some_views(rules):
    return [view for seed in range(3) for view, _ in positions(rules, seed)]


@pytest.mark.parametrize("rules", BOARDS, ids=lambda rules: rules.layout_key)
def test_random_positions_read_back_the_same_in_every_style(rules):
    chance, views = random.Random(0), some_views(rules)
    for style in STYLES:
        view = chance.choice(views)
        # Where "hit" and "miss" are symbols, a footer that uses them could be a row.
        footer = [] if style.symbols == "words" else chance.choice(FOOTERS)
        text = "\n".join([*chance.choice(TITLES), *style.lines(view), *footer])
        assert sb.View.parse(text, rules, legend=style.legend).cells == view.cells, text


@pytest.mark.parametrize("fault", ["unreadable square", "lost row"])
def test_a_damaged_row_is_refused_and_never_dropped_as_a_title_or_footer(fault):
    rules, chance = BOARDS[3], random.Random(0)
    views = some_views(rules)
    for style in STYLES:
        table = [[SYMBOLS[style.symbols][mark] for mark in row] for row in chance.choice(views).grid]
        edge = chance.choice([0, -1])
        if fault == "lost row":
            del table[edge]
        else:
            table[edge][chance.randrange(rules.cols)] = "z"
        text = "\n".join([*chance.choice(TITLES), *FORMS[style.form](labelled(table, style.labels))])
        with pytest.raises(
            sb.SeaBattleError,
            match="'z'" if fault == "unreadable square" else "is missing|unknown symbol|each row once",
        ):
            sb.View.parse(text, rules, legend=style.legend)


@pytest.mark.parametrize(
    ("text", "misses", "hits"),
    [
        ("1 2 3 4/A . o . ./B . . . ./C . . . x/D . . . .", "A2", "C4"),
        ("1 . o . ./2 . . . ./3 . . . x/4 . . . ./A B C D", "B1", "D3"),
        ("+----+/| o  |/|    |/|   x|/|    |/+----+", "B1", "D3"),
        ("┌────┐/│ o  │/│    │/│   x│/│    │/└────┘", "B1", "D3"),
        ("|A|B|C|D|/|-|-|-|-|/| |o| | |/| | | | |/| | | |x|/| | | | |", "B1", "D3"),
        ("4 . . . ./3 . . . x/2 . . . ./1 . o . .", "B1", "D3"),
        ("D,C,B,A,/,,o,,1/,,,,2/x,,,,3/,,,,4", "B1", "D3"),
        (". o . . 1/. . . . 2/. . . x 3/. . . . 4", "B1", "D3"),
        ("12345/A B C D/. o . ./. . . ./. . . x/. . . .", "B1", "D3"),
        ("D C B A/. . o ./. . . ./x . . ./. . . .", "B1", "D3"),
        ("A B C D/0 . . . ./1 . . x ./2 . . . ./3 . . . .", "", "C2"),
        (". . . ./. \u0445 . ./. . . ./. . . .", "", "B2"),
        (".o../…./…x/.…", "B1", "D3"),
        (".o../..../...x\ufe0f/....", "B1", "D3"),
    ],
)
def test_each_square_keeps_the_name_that_its_writer_gave_it(text, misses, hits):
    assert read(text) == (misses, hits)


def test_row_numbers_of_a_ragged_sheet_are_not_wrecks():
    assert read(",A,B,C,D,E,F,G/1/2,,,,,o", sb.Rules(rows=2, cols=7, fleet=[1, 1], touching=True)) == (
        "E2",
        "",
    )
    assert read(",A,B,C,D,E,F,G,H,I,J/1/2/3,,x/4/5/6/7/8/9/10", sb.SEA_BATTLE) == ("", "B3")


@pytest.mark.parametrize("printed", [str, repr])
def test_a_printed_grid_array_reads_back(printed):
    view = view_of(misses="E5", hits="B7", sunk="A1-B1 J1-J3")
    assert sb.View.parse(printed(view.grid), legend={0: "unknown", 1: "miss", 2: "hit"}) == view


def test_dots_among_empty_cells_are_ambiguous_until_a_legend_settles_them():
    with pytest.raises(sb.SeaBattleError, match="both dots and empty cells"):
        read(DOTS_AND_BLANKS)
    assert read(DOTS_AND_BLANKS, legend={".": "miss"}) == ("B1", "D3")
    assert read(DOTS_AND_BLANKS, legend={".": "unknown"}) == ("", "D3")


def test_the_error_for_an_unknown_symbol_does_not_guess_its_meaning():
    with pytest.raises(sb.SeaBattleError, match=r"'\*'.*'unknown', 'miss', 'hit' or 'sunk'") as refusal:
        read("..../.*../..../....")
    assert str(refusal.value).count("miss") == 1


def test_a_character_that_is_not_utf8_matters_only_in_the_grid(tmp_path):
    path, sheet = tmp_path / "excel.csv", "Partie d'été;;;;\n;A;B;C;D\n1;;o;;\n2;;;;\n3;;;;{}\n4;;;;"
    path.write_bytes(sheet.format("x").encode("cp1252"))
    assert sb.read_view(path, RULES) == view_of(RULES, misses="B1", hits="D3")
    path.write_bytes(sheet.format("×").encode("cp1252"))
    with pytest.raises(sb.SeaBattleError, match=r"'3;;;;.' has a character that is not UTF-8"):
        sb.read_view(path, RULES)


ODD_NAMES = sb.Rules(rows=5, cols=5, fleet=[("Şile; a=b, c", 2), ("100%", 2)], fire_again=False)


@pytest.mark.parametrize("rules", [*VARIANTS, LARGEST, ODD_NAMES], ids=lambda rules: rules.layout_key)
def test_a_shared_line_brings_its_rules_and_the_names_of_its_wrecks(rules):
    views = [view for view, _ in positions(rules, 0)]
    for view in views[:: len(views) // 12 + 1] + views[-1:]:
        line = view.share()
        again = sb.View.parse(f"Try this one: {line[:20]}\n{line[20:]} Good luck!")
        assert (again.rules, again.cells, set(again.sunk)) == (rules, view.cells, set(view.sunk))


def test_a_shared_line_is_refused_if_cut_short_or_under_other_rules():
    line = view_of(sb.RUSSIAN, misses="E5", sunk="A1 C1-D1").share()
    assert line == "seabattle:10x10;russian;apart;again;10/10/10/10/4o5/10/10/10/10/10;7=A1,4=C1-D1;"
    for end in range(len("seabattle:10x"), len(line)):
        with pytest.raises(sb.SeaBattleError, match="cut short"):
            sb.View.parse(line[:end])
    with pytest.raises(sb.SeaBattleError, match="is for 10×10, with ships of 4, 3, 3, 2"):
        sb.View.parse(line, sb.SEA_BATTLE)
