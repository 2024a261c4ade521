"""What the table tells a teacher about each entry, and hand-ins that must stop nobody."""

import shutil

import pytest

import seabattle as sb
from seabattle import armada
from seabattle.notebook_files import lesson_path
from tests.support.hand_ins import BACKWARDS, FORWARDS, notebook, write_files

ONE_LINER = "from seabattle import count_map as mine\ndef bot(view, rng):\n    return mine(view).best[0]"


def test_the_table_says_what_each_entry_called_and_which_fire_alike(tmp_path, here):
    files = {
        "ada.py": ONE_LINER,
        "bob/bot.py": "from helper import bot",
        "bob/helper.py": "import seabattle as sb\nbot = lambda v, r: min(sb.count_map(v).best)",
        "cy.py": "import seabattle as sb\nbot = sb.bots.medium",
        "di.py": FORWARDS,
        "ed.py": FORWARDS.replace("[0]", "[len(view.history) == 30]"),
        "fay.py": "def bot(view, rng): pass",
        "gus.py": "def bot(view, rng): pass",
    }
    result = here(sb.tournament, write_files(tmp_path, files), games=2)
    said = {name: (row.calls, row.same_shots_as) for name, row in result.table.iterrows()}
    assert said == dict.fromkeys(["di", "ed", "fay", "gus"], ("", "")) | {
        "ada": ("count_map", "bob"),
        "bob": ("count_map", "ada"),
        "cy": ("bots.medium", ""),
    }
    for shown in repr(result), result._repr_html_():
        assert shown.count("ada and bob fired exactly the same shots.") == 1 and "count_map" in shown


def test_in_armada_each_call_is_put_down_to_the_admiral_that_made_it(here):
    def copy(view, rng):
        return armada.bots.easy(view, rng)

    bots = {"idle": lambda view, rng: [], "easy": armada.bots.easy, "copy": copy}
    table = here(sb.tournament, bots, rules=armada.RULES, games=2).table
    assert table.calls.to_dict() == {"idle": "", "easy": "armada.bots.easy", "copy": "armada.bots.easy"}
    assert table.same_shots_as.to_dict() == {"idle": "", "easy": "copy", "copy": "easy"}


def test_the_resubmission_in_a_zip_is_entered_with_the_files_beside_it(tmp_path, here):
    files = {"ada/bot.py": FORWARDS, "bob.py": BACKWARDS}
    files |= {"ada/_parts.py": BACKWARDS, "ada/bot (1).py": "import _parts\nbot = _parts.bot"}
    archive = shutil.make_archive(tmp_path / "all", "zip", write_files(tmp_path / "class", files))
    result = here(sb.tournament, archive, games=2)
    assert result.files["ada"] == "ada/bot (1).py" and result.table.same_shots_as["ada"] == "bob"
    assert result.skipped["ada/bot.py"] == "that student's bot is in ada/bot (1).py."


def test_no_lesson_is_entered_for_its_helpers(tmp_path, here):
    lab, luck = lesson_path(9), lesson_path(6)
    sums = "def gap(a, b):\n    return a - b\ndef first(cell, n):\n    return cell[0]\n"
    files = {"ada/lab.ipynb": lab.read_bytes(), "bob.ipynb": luck.read_bytes(), "cy.py": FORWARDS}
    files |= {"di.py": sums + "def aim(seen, dice):\n    return seen.unfired[0]"}
    files |= {f"{number}.ipynb": lesson_path(number).read_bytes() for number in (1, 2, 3, 5, 8, 10)}
    result = here(sb.tournament, write_files(tmp_path, files), games=1)
    assert set(result.files) == {"cy", "di"} and result.table.forfeits.sum() == 0
    assert all("no function called bot" in result.skipped[path] for path in ("ada/lab.ipynb", "bob.ipynb"))


def test_a_hand_in_that_cannot_be_read_or_described_costs_only_itself(tmp_path):
    unspeakable = "class Odd(Exception):\n    def __str__(self):\n        raise SystemExit\n"
    files = {
        "good.py": FORWARDS,
        "hex.py": "# coding: hex\n" + FORWARDS,
        "deep.ipynb": '{"other": ' + "[" * 100_000 + "]" * 100_000 + "}",
        "long.ipynb": notebook(FORWARDS, "while True: pass"),
        "mute.py": unspeakable + "def bot(view, rng):\n    raise Odd",
        "muter.py": unspeakable + "raise Odd",
    }
    result = sb.tournament(write_files(tmp_path, files), games=2, setup_limit=0.5, workers=2)
    reasons = result.table.reason
    assert result.complete and reasons["good"] == "" and result.table.score["good"] == 1
    assert "LookupError" in reasons["hex"] and "not a notebook that can be read" in reasons["deep"]
    assert "does not load: it took longer than the limit of 0.5 s" in reasons["long"]
    assert all("Odd: its message cannot be shown" in reasons[name] for name in ("mute", "muter"))


def test_a_file_past_the_limit_is_listed_unread(tmp_path, here):
    write_files(tmp_path, {"ada.py": FORWARDS, "bob.py": FORWARDS})
    with (tmp_path / "cy.ipynb").open("wb") as file:
        file.truncate(51_000_000)
    assert "too large: the limit is 50 MB" in here(sb.tournament, tmp_path, games=1).skipped["cy.ipynb"]


def test_hiding_must_be_true_or_false():
    with pytest.raises(sb.SeaBattleError, match="hiding must be True or False"):
        sb.tournament({"a": sb.bots.easy, "b": sb.bots.easy}, hiding="no")
