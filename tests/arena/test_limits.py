"""What counts as thinking time. The referee's clock is one that only the bots move."""

import sys
from types import SimpleNamespace

import pytest

import seabattle as sb
from seabattle.arena import referee
from seabattle.sea.layout_graph import layout_graph
from seabattle.sea_battle.odds import layout_counts

HEADER = (
    "from seabattle.arena.referee import time\nfrom seabattle.sea.supervision import untimed\ncalls = []\n"
)
BOT = """
{on_loading}
def bot(view, rng):
    calls.append(view)
    {on_a_move}
    return view.unfired[0]
"""
ON_TABLES = "with untimed(): time.sleep({} * (len(calls) % 20 == 5))"


@pytest.fixture
def reasons(tmp_path, monkeypatch):
    """What a tournament and the check each have against a bot."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(referee, "time", clock)
    tournament, check_bot = sb.tournament, sb.check_bot

    def reasons(on_loading, on_a_move, **limits):
        (file := tmp_path / "it.py").write_text(
            HEADER + BOT.format(on_loading=on_loading, on_a_move=on_a_move)
        )
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "emscripten")  # In this process, where the clock is ours.
            result = tournament({"it": file, "easy": sb.bots.easy}, games=2, trust=True, **limits)
            check = check_bot(file, **limits)
        return result.table.reason["it"].removeprefix("it "), "".join(each.reason for each in check.failures)

    return reasons


@pytest.mark.parametrize(
    ("on_loading", "on_a_move", "reason"),
    [
        ("time.sleep(19)", "time.sleep(19 if len(calls) == 1 else 0.9)", ""),
        ("", "time.sleep(2.9 * (len(calls) == 9))", ""),
        ("", ON_TABLES.format(15), ""),
        ("time.sleep(23)", "", "does not load: it took longer than the limit of 20 s for setting up."),
        (
            "",
            "time.sleep(24)",
            "took longer than the limit of 1 s for a move, even with 20 s more to set up before its first.",
        ),
        ("", "time.sleep(1.5)", "took longer than the limit of 1 s for a move."),
        ("", "time.sleep(3.1 * (len(calls) == 9))", "took longer than the limit of 1 s for a move."),
        ("", "if len(calls) > 1: time.sleep(5); 1 / 0", "took longer than the limit of 1 s for a move."),
        ("", ON_TABLES.format(30), "took longer than the limit of 1 s for a move."),
    ],
)
def test_the_tournament_and_the_check_agree_on_what_is_too_slow(reasons, on_loading, on_a_move, reason):
    assert reasons(on_loading, on_a_move) == (reason, reason)


def test_building_the_graph_for_exact_odds_is_not_thinking(reasons, monkeypatch):
    def slowly(*arguments):
        built.append(arguments)
        referee.time.sleep(15)
        return layout_graph(*arguments)

    built = []
    monkeypatch.setattr(layout_counts, "layout_graph", slowly)
    on_a_new_board = "sb.exact_map(sb.View.from_marks(sb.Rules(rows=3, cols=19, fleet=[3, 2])))"
    assert reasons("import seabattle as sb", f"if len(calls) == 9: {on_a_new_board}") == ("", "")
    assert built


def test_the_limits_can_be_raised(reasons):
    assert reasons("time.sleep(50)", "time.sleep(4)", time_limit=5, setup_limit=60) == ("", "")


def test_a_limit_must_be_a_number_of_seconds():
    with pytest.raises(sb.SeaBattleError, match="setup_limit must be more than 0"):
        sb.check_bot(sb.bots.easy, setup_limit="20")
