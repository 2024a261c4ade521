from io import StringIO

import numpy as np
import pandas as pd
import pytest

import seabattle as sb
from seabattle import armada

TINY = sb.Rules(rows=3, cols=3, fleet=[2])


def test_every_layout_once_is_just_what_chance_gives():
    across = [f"{a}{row}-{b}{row}" for a, b in ("AB", "BC") for row in "123"]
    down = [f"{column}{a}-{column}{b}" for a, b in ("12", "23") for column in "ABC"]
    found = sb.occupancy(across + down, rules=TINY)
    assert found.shares * 12 == pytest.approx(np.array([[2, 3, 2], [3, 4, 3], [2, 3, 2]]))
    assert found.shares == pytest.approx(found.expected)
    assert (found.rim, found.expected_rim) == pytest.approx((20 / 24, 20 / 24))


def test_a_spreadsheets_column_is_read_with_its_gaps_and_a_bad_fleet_is_named():
    sheet = pd.read_csv(StringIO("name,fleet\nAnn,a1-b1\nBo,\nCy,A1 A2\nDi,A1-C1\n"), index_col="name")
    assert sb.occupancy(sheet.fleet[:3], rules=TINY).fleets == 2
    assert sb.occupancy("A1-B1\n\nA1-A2\n", rules=TINY).shares[0].tolist() == [1, 0.5, 0]
    with pytest.raises(sb.SeaBattleError, match="Fleet 'Di'"):
        sb.occupancy(sheet.fleet, rules=TINY)


@pytest.mark.parametrize("rules", [sb.SEA_BATTLE, armada.RULES], ids=["sea battle", "armada"])
def test_random_fleets_lie_on_the_rim_as_often_as_expected(rules, rng):
    found = sb.occupancy([sb.Layout.random(rules, rng) for _ in range(300)])
    assert abs(found.rim - found.expected_rim) < 1.5 * found.rim_margin < 0.04
    assert found._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("layouts", [[], 5, [sb.Layout.random(TINY, 0), sb.Layout.random(sb.SEA_BATTLE, 0)]])
def test_no_fleets_or_fleets_of_two_boards_are_refused(layouts):
    with pytest.raises(sb.SeaBattleError):
        sb.occupancy(layouts)


def test_every_bad_fleet_is_named_at_once_and_a_full_stop_is_no_fault():
    fleets = {"Ann": "A1 B1 C1, A3 B3", "Bo": "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9.", "Cy": "A1-B2"}
    with pytest.raises(sb.SeaBattleError, match=r"^Fleet 'Ann'.*its two ends.*\nFleet 'Cy'.*not straight"):
        sb.occupancy(fleets)
    with pytest.raises(sb.SeaBattleError, match="one column"):
        sb.occupancy(pd.DataFrame({"name": list(fleets), "fleet": list(fleets.values())}))


@pytest.mark.parametrize("gap", [pd.NA, pd.NaT, np.float32("nan"), None, " "])
def test_an_empty_entry_of_any_type_is_left_out(gap):
    found = sb.occupancy({"Ann": "A1-B1", "Bo": gap}, rules=TINY)
    assert (found.fleets, found.skipped) == (1, {})


def test_a_class_can_go_on_without_its_bad_fleets():
    bad = {f"student {number}": "A1-C1" for number in range(40)}
    with pytest.raises(sb.SeaBattleError, match="other 1 fleet, add skip_bad=True") as refusal:
        sb.occupancy(bad | {"Ann": "A1-B1"}, rules=TINY)
    found = sb.occupancy(bad | {"Ann": "A1-B1"}, rules=TINY, skip_bad=True)
    assert found.fleets == 1 and list(found.skipped) == list(bad)
    assert all(repr(name) in str(refusal.value) and repr(name) in repr(found) for name in bad)
    with pytest.raises(sb.SeaBattleError, match="Fleet 'student 0'"):
        sb.occupancy(bad, rules=TINY, skip_bad=True)


def test_a_few_fleets_have_students_margin():
    found = sb.occupancy(["A1-B1", "B1-B2", "A1-A2"], rules=TINY)
    assert found.rim_margin == pytest.approx(4.303 * np.std([1, 0.5, 1], ddof=1) / 3**0.5)
