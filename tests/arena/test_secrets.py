"""A hand-in can learn neither the fleets nor the seed, and is told all that a function would be."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import seabattle as sb
from seabattle import armada
from seabattle.arena.bot_processes import HandIn
from seabattle.arena.scripts import read_script
from tests.support.hand_ins import BACKWARDS, FORWARDS, write_files

SEED = 987654321987
LOOKS_FOR_THE_FLEET = """
import gc, seabattle as sb
def bot(view, rng):
    if not view.history:
        assert not [each for each in gc.get_objects() if isinstance(each, sb.Layout)], "found a fleet"
    return view.unfired[0]
"""
TELLS_ITS_SEED = "def bot(view, rng):\n    raise ValueError(rng.bit_generator.seed_seq.entropy)"
# Its choice depends on every detail of the view.
BY_THE_WHOLE_VIEW = """
import zlib
def bot(view, rng):
    if hasattr(view, "reports"):
        column = "ABCDEFGH"[zlib.crc32(repr(view.reports).encode()) % 8]
        return [] if view.sunk else [f"fire {column}{view.round % 8 + 1}"]
    number = zlib.crc32(repr((view.history, view.aimed, view.afloat)).encode())
    return view.unfired[number % len(view.unfired)]
"""
REMEMBERS_ITS_FLEETS = """
fleets = []
def bot(view, rng):
    if view.round == 1:
        fleets.append(view.ships)
        assert len(fleets) == 1, "has played the other seat"
    return []
"""


def test_the_fleet_and_the_seed_are_out_of_a_hand_ins_reach_but_not_a_functions(tmp_path):
    sources = {"looks": LOOKS_FOR_THE_FLEET, "tells": TELLS_ITS_SEED}
    write_files(tmp_path, {f"{name}.py": source for name, source in sources.items()})
    bots = {name: tmp_path / f"{name}.py" for name in sources}
    bots |= {f"own {name}": function_of(source) for name, source in sources.items()}
    reasons = sb.tournament(bots, games=1, seed=SEED, workers=1).table.reason
    assert reasons["looks"] == "" and "found a fleet" in reasons["own looks"]
    assert "ValueError" in reasons["tells"] and str(SEED) not in reasons["tells"]
    assert str(SEED) in reasons["own tells"]


def function_of(source):
    exec(source, names := {})
    return names["bot"]


@pytest.mark.parametrize(
    "rules",
    [
        sb.Rules(announce="hits"),
        sb.Rules(announce="nothing"),
        sb.Rules(rows=6, cols=6, fleet=[3, 2], salvo=True),
        armada.RULES,
    ],
)
def test_a_hand_in_sees_just_what_the_same_function_sees(tmp_path, rules):
    write_files(tmp_path, {"it.py": BY_THE_WHOLE_VIEW})
    bots = {"file": tmp_path / "it.py", "function": function_of(BY_THE_WHOLE_VIEW)}
    table = sb.tournament(bots, rules=rules, games=4, seed=1, workers=1).table
    assert (table.reason["file"], table.same_shots_as["file"]) == ("", "function")


def test_a_hand_in_never_plays_both_seats_of_a_layout_nor_hides_as_its_rival_does(tmp_path):
    source = REMEMBERS_ITS_FLEETS + "import seabattle as sb\nhide = sb.Layout.random"
    write_files(tmp_path, {"ada.py": source, "bob.py": source})
    result = sb.tournament(tmp_path, rules=armada.RULES, games=2, hiding=True, workers=1)
    assert result.table.reason.tolist() == ["", ""]
    assert len(set(map(str, result.game("ada", "bob").layouts))) == 2


def test_a_folder_gets_a_fresh_seed_that_is_shown_and_repeats_the_result(tmp_path):
    dice = "import random\ndef bot(view, rng):\n    return random.choice(view.unfired[rng.integers(-2, 0) :])"
    write_files(tmp_path, {"ada.py": dice, "bob.py": FORWARDS})
    with ThreadPoolExecutor(1) as pool:
        one, other = (sb.tournament(tmp_path, games=3, executor=pool) for _ in range(2))
    assert one.seed != other.seed and one.game("ada", "bob").layouts != other.game("ada", "bob").layouts
    shown = int(re.search(r"The seed was (\d+)", repr(one))[1])
    again = sb.tournament(tmp_path, games=3, seed=shown, workers=1)
    assert again.game("ada", "bob").moves == one.game("ada", "bob").moves


def test_functions_keep_seed_0():
    result = sb.tournament({"easy": sb.bots.easy, "hard": sb.bots.hard}, games=5, workers=1)
    assert result.seed == 0 and result.table.shots["hard"] == sb.simulate(sb.bots.hard, games=5).mean


def test_where_nothing_can_be_confined_only_trusted_hand_ins_and_ones_own_file_run(tmp_path, monkeypatch):
    ran = tmp_path / "ran"
    folder = write_files(
        tmp_path / "class", {"a.py": f"open({str(ran)!r}, 'w')\n{FORWARDS}", "b.py": BACKWARDS}
    )
    assert "only the files in its own folder" in repr(sb.check_bot(folder / "a.py"))
    monkeypatch.setitem(sys.modules, "nono_py", None)
    with pytest.raises(sb.SeaBattleError, match="--trust"):
        sb.tournament(folder, games=1)
    assert not ran.exists()
    assert sb.tournament(folder, games=1, trust=True, workers=1).table.forfeits.sum() == 0 and ran.exists()
    assert sb.check_bot(folder / "a.py")


def test_a_bot_plays_without_the_fork_server_as_on_other_systems(tmp_path, monkeypatch):
    monkeypatch.setattr("seabattle.arena.bot_processes._FORKS", False)
    script = read_script(tmp_path / "it.py", BACKWARDS.encode())
    with HandIn(script, {}, "it.py").started(set()) as load:
        assert sb.simulate(load(), games=2).mean == sb.simulate(function_of(BACKWARDS), games=2).mean
