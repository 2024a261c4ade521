import csv
import os
import random
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import partial
from itertools import count
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
from tqdm import tqdm

import seabattle as sb
from seabattle import armada

SMALL = sb.Rules(rows=4, cols=4, fleet=[3, 2])
LEVELS = {"hard": sb.bots.hard, "medium": sb.bots.medium, "reader": lambda view, rng: view.unfired[0]}
ADMIRALS = {"easy": armada.bots.easy, "medium": armada.bots.medium, "idle": lambda view, rng: []}
FILES = {
    "ada": "def bot(view, rng):\n    print('thinking')\n    return view.unfired[0]",
    "=bob": "\ufeffimport random\r\ndef my_aim(view, rng):\r\n    return random.choice(view.unfired)",
    "crash": "def bot(view, rng):\n    return view.unfired[60]",
    "nonsense": "def bot(view, rng):\n    pass",
    "leave": "import sys\ndef bot(view, rng):\n    sys.exit(3)",
    "die": "import os\ndef bot(view, rng):\n    os._exit(1)",
    "typo": "def bot(view, rng)\n    return 1",
    "empty": "",
    "_helper": "1 / 0",
}


def folder_of(tmp_path, names):
    for name in names:
        (tmp_path / f"{name}.py").write_bytes(FILES[name].encode())
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "rules", "games"), [(LEVELS, sb.SEA_BATTLE, 60), (ADMIRALS, armada.RULES, 12)]
)
def test_one_process_many_and_dask_agree_and_every_game_bears_out_the_grid(bots, rules, games, cluster):
    one, *others = (
        sb.tournament(bots, rules=rules, games=games, time_limit=3600, **where)
        for where in ({"workers": 1}, {"workers": 2}, {"executor": cluster})
    )
    assert all(
        one.table.equals(other.table) and one.head_to_head.equals(other.head_to_head) for other in others
    )
    first, second, _ = bots
    layouts = range(games if rules == sb.SEA_BATTLE else games // 2)
    won = [{0: 1, 1: 0, None: 0.5}[one.game(first, second, n).winner] for n in layouts]
    won += [{1: 1, 0: 0, None: 0.5}[one.game(second, first, n).winner] for n in layouts]
    assert one.head_to_head.loc[first, second] == pytest.approx(sum(won) / len(won))
    assert one.table.index[-1] == list(bots)[-1] and (one.table.score_low <= one.table.score).all()
    assert sb.Replay(one.game(first, second)).state["steps"] > 5 and len(one.plot().lines) >= 2


def test_its_shots_are_those_of_simulate():
    with ThreadPoolExecutor(1) as pool:
        table = sb.tournament(LEVELS, games=20, seed=3, executor=pool).table
    assert table.shots["hard"] == sb.simulate(sb.bots.hard, games=20, seed=3).mean


def test_broken_bots_forfeit_with_their_reasons_and_the_rest_go_on(tmp_path):
    before = psutil.Process().children()
    result = sb.tournament(folder_of(tmp_path, FILES), games=10)
    table = result.table
    assert result.complete and set(table.index[:2]) == {"ada", "=bob"} and len(table) == 8
    for name, reason in {
        "crash": "IndexError: tuple index out of range (line 2, in bot)",
        "nonsense": "returned None",
        "leave": "exited with 3",
        "die": "ended its process",
        "typo": "SyntaxError: expected ':' (typo.py, line 1)",
        "empty": "empty.py needs a function called bot",
    }.items():
        assert reason in table.reason[name] and table.forfeits[name] == 10
    assert result.game("ada", "crash").resigned == 1 and result.game("crash", "ada").resigned == 0
    assert set(psutil.Process().children()) <= set(before)
    result.to_csv(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as written:
        assert "'=bob" in [row["bot"] for row in csv.DictReader(written)]


def test_in_armada_the_right_admiral_is_blamed():
    def die(view, rng):
        return __import__("os")._exit(1) if view.round == 3 else []

    bots = {"easy": armada.bots.easy, "die": die, "greedy": lambda view, rng: [armada.Sonar("A1")] * 2}
    table = sb.tournament(bots, rules=armada.RULES, games=4).table
    assert table.score.to_dict() == {"easy": 1, "greedy": 0.5, "die": 0}
    assert table.reason["easy"] == "" and "cost 4 points" in table.reason["greedy"]


def test_a_bot_that_uses_the_global_generator_repeats():
    bots = {name: lambda view, rng: random.choice(view.unfired) for name in "ab"}
    one, two = (sb.tournament(bots, rules=SMALL, games=60, workers=count).table for count in (1, 2))
    assert one.equals(two)


def test_a_helpers_state_does_not_pass_between_jobs(tmp_path):
    (tmp_path / "_dice.py").write_text("import numpy\nrng = numpy.random.default_rng(1)")
    for name in "ab":
        source = "import _dice\ndef aim(view, rng, greed=1):\n    return _dice.rng.choice(view.unfired)"
        (tmp_path / f"{name}.py").write_text(source)
    assert (
        sb.tournament(tmp_path, games=10, workers=1).table[["score", "forfeits"]].to_numpy().tolist()
        == [[0.5, 0]] * 2
    )


def test_an_interrupt_keeps_what_is_done(monkeypatch):
    def interrupted(pool, *job):
        if next(submitted) == 12:
            raise KeyboardInterrupt
        return submit(pool, *job)

    submit, submitted = ThreadPoolExecutor.submit, count()
    monkeypatch.setattr(ThreadPoolExecutor, "submit", interrupted)
    result = sb.tournament(LEVELS, games=5000, workers=1)
    assert not result.complete and 50 <= result.games < 500 and result.table.index[0] == "hard"


@pytest.mark.parametrize(
    ("error", "note"),
    [(OSError("gone"), "was lost: OSError"), (BrokenExecutor("gone"), "The executor broke")],
)
def test_a_failure_of_the_executor_is_reported_and_a_lost_batch_costs_only_its_layouts(error, note):
    class FailsOnce(ThreadPoolExecutor):
        def submit(self, *job):
            return super().submit(*job) if next(submitted) else super().submit(Mock(side_effect=error))

    submitted = count()
    with FailsOnce(1) as pool:
        result = sb.tournament(LEVELS, rules=SMALL, games=53, executor=pool)
    assert note in repr(result) and not result.complete and result.table.forfeits.sum() == 0
    assert result.games == (3 if isinstance(error, OSError) else 0)


def test_the_progress_bar_ends_full_when_a_bot_is_ejected_late(here, monkeypatch):
    def leaves_on_layout_50(view, rng):
        return sys.exit() if rng.bit_generator.seed_seq.spawn_key[0] == 50 else view.unfired[0]

    ends = []
    monkeypatch.setattr(tqdm, "__exit__", lambda bar, *_: ends.append((bar.n, bar.total)))
    here(sb.tournament, {"late": leaves_on_layout_50, "easy": sb.bots.easy}, rules=SMALL, games=60)
    assert ends == [(110, 110)]


def test_the_command_line(tmp_path):
    folder = folder_of(tmp_path, ["ada", "typo"])
    command = [sys.executable, "-m", "seabattle", "tournament", folder, "--games", "5", "--levels"]
    command.append("--workers=1")
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Hard (built in)" in printed and "typo.py, line 1" in printed and "thinking" not in printed
    missing = subprocess.run([*command[:4], tmp_path / "none"], capture_output=True, text=True)
    assert missing.returncode == 1 and "is not a folder" in missing.stderr


@pytest.mark.parametrize(
    ("bot", "rules"),
    [(sb.bots.medium, sb.RUSSIAN), (sb.bots.Expert(), sb.SEA_BATTLE), (armada.bots.hard, armada.RULES)],
)
def test_the_built_in_bots_pass_the_check(bot, rules, here):
    assert here(sb.check_bot, bot, rules=rules, time_limit=3600).failures == ()


def test_the_check_explains_a_failure_with_the_board(here):
    def off_the_edge(view, rng):
        return next(((row, column + 1) for row, column in view.hits), view.unfired[0])

    check = sb.check_bot(off_the_edge)
    assert (
        not check
        and "corner J10" in repr(check)
        and "off the board" in repr(check)
        and "10 . ." in repr(check)
    )
    assert "image/png" in check._repr_html_()
    restless = here(sb.check_bot, lambda view, rng: [armada.Move("Submarine", "up")], rules=armada.RULES)
    assert "moved last round" in repr(restless)


def test_a_forfeit_earns_nothing_and_does_not_flatter_the_shots(tmp_path, here):
    def gives_up(view, rng):
        return None if len(view.history) == 38 else sb.bots.hard(view, rng)

    (tmp_path / "typo.py").write_text(FILES["typo"])
    broken = {"typo": tmp_path / "typo.py", "twin": tmp_path / "typo.py", "silent": lambda view, rng: None}
    result = here(sb.tournament, {"hard": sb.bots.hard, "gives up": gives_up, **broken}, games=20)
    table, shots = result.table, sb.simulate(sb.bots.hard, games=20).shots
    assert table.score[list(broken)].tolist() == [0, 0, 0] and table.shots[list(broken)].isna().all()
    assert 0 < table.forfeits["gives up"] == (shots > 38).sum() < 20
    assert table.shots["gives up"] == pytest.approx(np.where(shots > 38, 100, shots).mean())
    assert not {"inf", "nan"} & set(repr(result).lower().split())


def test_two_admirals_that_fail_in_the_same_round_both_lose(here):
    bots = dict.fromkeys(["one", "other"], lambda view, rng: 1 / 0)
    table = here(sb.tournament, bots, rules=armada.RULES, games=4).table
    assert table.score.tolist() == [0, 0] and table.forfeits.tolist() == [4, 4]


def test_a_fleet_that_does_not_fit_is_refused():
    for call in partial(sb.tournament, LEVELS), partial(sb.check_bot, sb.bots.hard):
        with pytest.raises(sb.SeaBattleError, match="does not fit"):
            call(rules=sb.Rules(rows=4, cols=4, fleet=[4, 4, 4]))


@pytest.mark.parametrize("place", ["workers", "executor"])
def test_a_later_fleet_that_cannot_be_dealt_is_blamed_on_no_bot(place):
    def spoils_dealing(view, rng):
        def refuse(*_):
            raise sb.SeaBattleError("The fleet is too tight to deal.")

        sb.Layout.random = refuse  # In the worker alone.
        return view.unfired[0]

    with ThreadPoolExecutor(1) as pool:
        where = {"workers": 1} if place == "workers" else {"executor": pool}
        result = sb.tournament({"one": spoils_dealing, "other": sb.bots.easy}, games=3, **where)
    assert not result.complete and result.table.reason.tolist() == ["", ""]
    assert "No bot is to blame. The fleet is too tight to deal." in repr(result)


def test_a_console_that_lacks_a_letter_costs_nothing(tmp_path):
    (tmp_path / "Ayşe.py").write_text(
        "def bot(view, rng):\n    print('→')\n    return view.unfired[0]", "utf-8"
    )
    (tmp_path / "Zoë.py").write_text("def bot(view, rng):\n    raise ValueError('←')", "utf-8")
    command = [
        sys.executable,
        "-m",
        "seabattle",
        "tournament",
        tmp_path,
        "--games=2",
        "--workers=1",
        f"--csv={tmp_path}/t.csv",
    ]
    ran = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "Zoë raised" in ran.stdout.decode("cp1252")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as written:
        assert {row["bot"]: row["forfeits"] for row in csv.DictReader(written)} == {"Ayşe": "0", "Zoë": "2"}
