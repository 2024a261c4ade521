import os
import sys
from pathlib import Path

import pytest

import seabattle as sb
from seabattle import armada
from seabattle.course import bot_writing
from tests.support.hand_ins import (
    BACKWARDS,
    FORWARDS,
    class_of_forty,
    code_cell,
    notebook,
    notebook_7_filled_in,
    write_files,
)

GAMES = 4
SHOTS = {
    "forwards": sb.simulate(lambda view, rng: view.unfired[0], games=GAMES).mean,
    "backwards": sb.simulate(lambda view, rng: view.unfired[-1], games=GAMES).mean,
}
BY_END = "def bot(view, rng):\n    return view.unfired[END[0]]"


@pytest.fixture
def ranked(tmp_path, here):
    tournament = sb.tournament  # A test may take it away from the bots.
    return lambda files, **options: here(
        tournament, write_files(tmp_path / "class", files), games=GAMES, **options
    )


def test_the_two_ways_of_firing_can_be_told_apart():
    assert SHOTS["forwards"] != SHOTS["backwards"]


@pytest.mark.slow
@pytest.mark.parametrize("place", ["workers", "dask"])
def test_forty_mixed_hand_ins_are_ranked_with_every_file_accounted_for(tmp_path, request, place):
    fates = class_of_forty(tmp_path)
    where = {"executor": request.getfixturevalue("cluster")} if place == "dask" else {}
    result = sb.tournament(tmp_path, games=GAMES, seed=0, **where)
    on_disk = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()]
    accounted_for = [*result.files.values(), *result.skipped]
    for path in [*on_disk, "s36"]:  # A folder of clutter may be skipped whole.
        assert sum(each == path or path.startswith(f"{each}/") for each in accounted_for) >= 1, path
    assert len(set(accounted_for)) == len(accounted_for)
    assert len(fates) == 40 and result.complete and set(result.files) < set(result.table.index) == set(fates)
    for name, fate in fates.items():
        if fate in SHOTS:
            assert (name, result.table.shots[name], result.table.reason[name]) == (name, SHOTS[fate], "")
        elif name in result.files:
            assert fate in result.table.reason[name] and result.table.score[name] == 0
        else:
            [path] = [path for path in result.skipped if path.startswith(name)]
            assert fate in result.skipped[path] and path in repr(result)
            assert fate in result.table.reason[name] and result.table.score.isna()[name]


def test_notebook_7_enters_the_students_own_work(tmp_path, here):
    write_files(tmp_path, {"ada/07-write-a-bot.ipynb": notebook(*notebook_7_filled_in()), "bob.py": FORWARDS})
    table = sb.tournament(tmp_path, games=GAMES, seed=0, workers=1).table
    assert table.reason["ada"] == "" and table.shots["ada"] == SHOTS["backwards"]
    assert here(sb.check_bot, str(tmp_path / "ada/07-write-a-bot.ipynb"))


def test_none_of_notebook_7s_checks_widgets_or_experiments_is_run(ranked, monkeypatch):
    run = []
    for name in "check_bot", "simulate", "watch", "Inspector", "tournament":
        monkeypatch.setattr(sb, name, lambda *_, name=name, **__: run.append(name))
    for name in "wanderer", "hunter", "water", "searcher", "counts":
        monkeypatch.setattr(bot_writing, name, run.append)
    result = ranked({"ada.ipynb": notebook(*notebook_7_filled_in()), "bob.py": FORWARDS})
    assert (result.table.reason["ada"], run) == ("", [])


def test_a_notebook_has_ipythons_commands_and_its_students_files(tmp_path):
    cells = [
        "%matplotlib inline\n!echo -1 > made.txt\nfiles = !ls",
        "here = %pwd\ndisplay(here)\nassert files == ['made.txt', 'one.txt', 'work.ipynb']",
        "END = [int(open(here + '/' + files[0]).read()) * int(open(files[1]).read())]",
        BY_END,
    ]
    write_files(tmp_path, {"ada/work.ipynb": notebook(*cells), "ada/one.txt": "1", "bob.py": FORWARDS})
    table = sb.tournament(tmp_path, games=GAMES, seed=0, workers=1).table
    assert (table.reason["ada"], table.shots["ada"]) == ("", SHOTS["backwards"])
    assert sb.check_bot(tmp_path / "ada/work.ipynb") and not (tmp_path / "ada/made.txt").exists()


@pytest.mark.parametrize(
    "cells",
    [
        [BY_END, "END = [0]", "END = [-1]"],
        ["END = [0]", BY_END, "END[0] = -1"],
        ["END = []", "for n in [-1]:\n    END.append(n)", BY_END],
        ["END = [0]\ndef train():\n    END[0] = -1", "history = train()", BY_END],
        ["def train():\n    global END\n    END = [-1]", "train()", BY_END],
        ["def fill(table):\n    table[0] = -1", "END = [0]\nfill(END)", BY_END],
        ["ROWS = [[0]]\nfor row in ROWS:\n    row[0] = -1\nEND = ROWS[0]", BY_END],
        ["END = [-1]\nif False:\n    END = [0]", BY_END],
        ["from math import *\nEND = [floor(-0.5)]", BY_END],
        ["import os.path\nimport xml.dom\nimport xml.sax\nEND = [-xml.dom.INDEX_SIZE_ERR]", BY_END],
        ["%pip install x\n%time END = [-1]\nlen?", "%%bash\nEND=0", "%%time\n" + BY_END],
        ["END = [0]\nother = END\nother[0] = -1", BY_END],
        ["END = [0]", "exec('END[0] = -1')", BY_END],
        [
            "import seabattle as sb\nshots = []",
            "for n in [1]:\n    shots.append(sb.simulate(sb.bots.easy, games=n).mean)",
            "END = [-len(shots)]",
            BY_END,
        ],
        [
            "import seabattle as sb\nEND = [0]\ndef learn(result):\n    END[0] = -len(result.shots)",
            "learn(sb.simulate(sb.bots.easy, games=1))",
            BY_END,
        ],
        ["from __future__ import annotations", BACKWARDS.replace("view,", "view: Unknown,")],
        ["END = [(6\n% 7) - 7]", BY_END],
        [BACKWARDS, "import seabattle as sb\nfor bot in [bot, sb.bots.hard]:\n    print(bot)"],
        [BACKWARDS, "import seabattle as sb\nall_bots = [bot for bot in [sb.bots.hard]]\nraise SystemExit"],
        ["END = [-1]", code_cell("END = [0]", "solution"), BY_END, code_cell(FORWARDS, "solution")],
        ["import not_installed\nEND = [-1]\nprint(END, 1 / 0)", BY_END, "not_installed.show(END, bot)"],
        [
            "class Bot:\n    end = 0\n    def aim(self, view, rng):\n        return view.unfired[self.end]",
            "mine = Bot()\nbot = mine.aim",
            "mine.end = -1",
        ],
        [
            "def pick(squares, rng):\n    return squares[-1]",
            "def aim(view, rng):\n    return pick(view.unfired, rng)",
        ],
    ],
)
def test_a_notebook_runs_from_the_top_and_past_its_errors(ranked, cells):
    table = ranked({"ada.ipynb": notebook(*cells), "bob.py": FORWARDS}).table
    assert (table.reason["ada"], table.shots["ada"]) == ("", SHOTS["backwards"])


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([FORWARDS, "def bot(view, rng)\n    pass"], "SyntaxError: expected ':' (cell 2, line 1)"),
        ([BY_END, code_cell("END = [0]", "solution")], "'END' is not defined, since it comes from a folded"),
        (["END = [1 // 0]", BY_END], "since its definition raised ZeroDivisionError"),
        ([FORWARDS, "bot = [][0]"], "bot is missing, since its definition raised IndexError"),
        (
            [FORWARDS.replace("bot", name) for name in "ab"],
            "It has a and b: choose with a line such as bot = b",
        ),
    ],
)
def test_a_notebook_whose_bot_cannot_be_had_forfeits_with_the_reason(ranked, cells, reason):
    assert reason in ranked({"ada.ipynb": notebook(*cells), "bob.py": FORWARDS}).table.reason["ada"]


def test_a_plain_file_runs_whole(ranked):
    source = "END = [0]\nexec('END[0] = -1')\n" + BY_END
    assert ranked({"ada.py": source, "bob.py": FORWARDS}).table.shots["ada"] == SHOTS["backwards"]


def test_no_entry_hides_another_of_the_same_name(ranked):
    paths = "ada.py", "ada/bot.py", "bob/one.py", "bob/two.py", os.fsdecode(b"caf\xe9.py")
    result = ranked(dict.fromkeys(paths, FORWARDS) | {"ada.ipynb": notebook(FORWARDS)})
    assert set(result.files) == {
        "ada.py",
        "ada.ipynb",
        "ada",
        "bob (one.py)",
        "bob (two.py)",
        "caf\\udce9",
    }
    assert result.table.forfeits.sum() == 0 and repr(result).encode()


def test_every_student_has_a_row_and_their_latest_bot_is_entered(ranked):
    first, second = (f"Week_3_{{}}_attempt_2027-01-0{day}-10-00-00".format for day in "12")
    files = {f"{first('j_smith')}_bot.py": FORWARDS, f"{second('j_smith')}_bot.py": BACKWARDS}
    files |= {f"{first('k_smith')}_report.pdf": "", f"{first('lee')}.txt": "Name: Al Lee (lee)"}
    files |= {"ada/bot.py": FORWARDS, "ada/bot (2).py": BACKWARDS, "ada/bot (10).py": ""}
    result = ranked(files)
    assert result.table.shots.dropna().to_dict() == dict.fromkeys(["ada", "j_smith"], SHOTS["backwards"])
    assert result.table.reason[2:].to_dict() == {
        "k_smith": "Not entered. report.pdf: neither a .py file nor a notebook.",
        "lee": "Not entered. There is a receipt, but no file.",
    }
    assert result.table.score.sum() == 1 and "lee is not entered" in repr(result)


def test_a_later_attempt_counts_before_the_number_of_a_copy(ranked):
    attempt = "Week 3_ada_attempt_2027-01-0{}-10-00-00_{}.py".format
    result = ranked({attempt(1, "bot (2)"): FORWARDS, attempt(2, "bot"): BACKWARDS, "bob.py": FORWARDS})
    assert result.files["ada"] == attempt(2, "bot") and result.table.shots["ada"] == SHOTS["backwards"]


def test_two_admirals_each_import_their_own_helpers_and_none_is_left_behind(ranked):
    admiral = (
        "def bot(view, rng):\n    from parts.helpers import OWNER\n    assert OWNER == {!r}\n    return []"
    )
    files = {f"{name}/bot.py": admiral.format(name) for name in ("ada", "bob")}
    files |= {f"{name}/parts/helpers.py": f"OWNER = {name!r}" for name in ("ada", "bob")}
    before = list(sys.path), Path.cwd()
    assert ranked(files, rules=armada.RULES).table.reason.tolist() == ["", ""]
    assert (sys.path, Path.cwd()) == before and "parts" not in sys.modules


def test_too_few_bots_are_refused_with_what_was_skipped(ranked):
    with pytest.raises(sb.SeaBattleError, match=r"not 1\.\nSkipped class.zip: an archive"):
        ranked({"ada.py": FORWARDS, "class.zip": b""})


def test_names_stay_text_on_the_page(ranked):
    page = ranked({"<b>.py": "", "bob.py": FORWARDS, "<i>.txt": ""})._repr_html_()
    assert "&lt;b&gt;" in page and "&lt;i&gt;.txt" in page and "<b>" not in page and "<i>" not in page
