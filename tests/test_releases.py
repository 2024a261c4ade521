"""What a release offered is still there, and a program written for it prints the same."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import seabattle as sb
from seabattle import armada
from seabattle.course import NotYet, expect_squares
from tools.list_api import api

SAMPLES = Path(__file__).parent / "samples"
RELEASES = ["9cf8116", "142fcc9"]
BY_POSITION = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
ANY_NUMBER = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD


def parameters(text):
    function = eval(f"lambda {text[1:-1]}: None")
    return inspect.signature(function).parameters


def takes_every_call(then, now):
    """Whether every call that the parameters `then` took means the same to the parameters `now`."""
    if not (then and now):
        return not then
    then, now = parameters(then), parameters(now)
    for position, old in enumerate(then.values()):
        if old.kind in ANY_NUMBER:
            kept = any(new.kind == old.kind for new in now.values())
        elif new := now.get(old.name):
            placed = old.kind not in BY_POSITION or (
                new.kind == old.kind and list(now).index(new.name) == position
            )
            # A default that is not a plain value, such as rules, may give way to None.
            defaults = (new.default,) if new.default is new.empty else (new.default, ...)
            kept = placed and old.default in (old.empty, *defaults)
        else:
            kept = False
        if not kept:
            return False
    added = [new for new in now.values() if new.name not in then and new.kind not in ANY_NUMBER]
    return all(new.default is not new.empty for new in added)


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("(view, rng=None, *, seed=0)", True),
        ("(view=None, rng=None, seed=0, *, prior=None)", True),
        ("(view, rng=None, *, seed=0, prior)", False),
        ("(view, rng=None, *, seed=1)", False),
        ("(view, rng, *, seed=0)", False),
        ("(view, *, rng=None, seed=0)", False),
        ("(view, prior=None, rng=None, *, seed=0)", False),
        ("(position, rng=None, *, seed=0)", False),
        ("(view, rng=None)", False),
        ("", False),
    ],
)
def test_a_change_of_parameters_is_judged_by_the_calls_that_it_breaks(now, expected):
    assert takes_every_call("(view, rng=None, *, seed=0)", now) == expected


@pytest.mark.parametrize("release", RELEASES)
def test_every_released_name_is_there_and_takes_the_same_calls(release):
    today, broken = api(), []
    for line in (SAMPLES / f"api_{release}.txt").read_text().splitlines():
        name, bracket, rest = line.partition("(")
        if name not in today:
            broken.append(f"{name} is gone")
        elif not takes_every_call(bracket + rest, today[name]):
            broken.append(f"{line} is now {today[name]}")
    assert broken == []


def test_a_forecast_still_takes_any_truth_value():
    view = sb.Armada(seed=0).view
    assert [armada.forecast(view, own=own).name for own in (1, 0, None)] == ["Given away", *["Forecast"] * 2]


def test_squares_to_ignore_can_still_be_text():
    expect_squares("A1 B1", "A1", sb.View(sb.SEA_BATTLE), ignore="B1")
    with pytest.raises(NotYet, match="C1 should not"):
        expect_squares("A1 B1 C1", "A1", sb.View(sb.SEA_BATTLE), ignore="B1")


def test_check_berth_still_refuses():
    cruiser, destroyer = sb.Layout.parse("A1-C1 A2-B2", sb.Rules(fleet=[3, 2], touching=True))
    sb.HASBRO.check_berth(cruiser, [destroyer])
    with pytest.raises(sb.SeaBattleError, match="would touch the Destroyer"):
        sb.SEA_BATTLE.check_berth(cruiser, others=[destroyer])


@pytest.mark.parametrize("release", RELEASES)
def test_a_program_written_for_a_release_prints_the_same(release):
    program = SAMPLES / f"program_{release}.py"
    printed = subprocess.check_output([sys.executable, program], text=True, timeout=300)
    assert printed == program.with_suffix(".txt").read_text()
