import json
from pathlib import Path

import hypothesis
import hypothesis.strategies as st
import pytest

import seabattle as sb
from seabattle import armada
from seabattle.store.saved_games import from_json, to_json
from tests.support.admirals import erratic, played, start
from tests.support.positions import VARIANTS, prepared

SAMPLES = Path(__file__).parents[1] / "samples"


def facts(game):
    return (
        game.rules,
        game.layouts,
        game.moves,
        game.view(0),
        game.view(1),
        game.over,
        game.winner,
        game.resigned,
    )


@pytest.mark.parametrize("rules", VARIANTS)
def test_sea_battle_comes_back_whole(rules, rng, tmp_path):
    game = sb.Game(rules, sb.Layout.random(rules, rng), sb.Layout.random(rules, rng), starter=1)
    while not game.over:
        game.fire(sb.bots.medium(game.view(game.turn), rng))
        if game.over or len(game.moves) == 3:
            sb.save(game, tmp_path / "game.json")
            assert facts(sb.load(tmp_path / "game.json")) == facts(game)


def test_armada_comes_back_whole_with_orders_already_sent():
    game = played(erratic, erratic, 0)
    assert facts(from_json(to_json(game))) == facts(game)
    game = start()
    game.send(1, [armada.Sonar("B2")])
    again = from_json(to_json(game))
    again.send(0, [])
    assert again.view(1).reports[0].pings[0].count == 6


def test_a_saved_rule_that_is_absent_takes_its_default():
    record = json.loads(to_json(prepared("A1"))) | {"rules": {"fire_again": False}}
    assert from_json(json.dumps(record)).rules == sb.Rules(fire_again=False)


@pytest.mark.parametrize("name", ["sea-battle", "armada"])
def test_a_standard_game_is_written_as_its_sample_is(name):
    text = (SAMPLES / f"{name}-1.json").read_text().strip()
    assert to_json(from_json(text)) == text


def test_version_1_opens():
    classic, duel = (sb.load(SAMPLES / f"{name}-1.json") for name in ("sea-battle", "armada"))
    assert (str(classic.view(0).sunk[0]), len(classic.moves), classic.resigned) == ("I10-J10", 4, 1)
    assert (duel.round, duel.view(0).damage_dealt, duel.has_sent(1)) == (2, 1, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer release"),
        ({"format": "chess"}, "not a saved game: its 'format' is 'chess'"),
        ({"moves": ["A1", "B1", "B1"]}, "Shot 3 is illegal. B1 has already"),
        ({"layouts": ["A1-E1", "A1-E1"]}, "leaves out"),
        ({"winner": 0}, "do not lead to the result"),
        ({"rules": {"rows": "10"}}, "Expected `int`, got `str` - at `..rules.rows`"),
        ({"rules": {"mines": 3}}, "unknown field `mines`"),
        ({"padding": "x" * 300_000}, "too large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_names_its_fault(change, cause, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(to_json(prepared("A1"))) | change))
    with pytest.raises(sb.SeaBattleError, match=cause):
        sb.load(tmp_path / "game.json")


@pytest.mark.parametrize("text", ["", '{"format": "seabattle game", "vers', "[" * 100_000], ids=len)
def test_a_damaged_file_is_called_so(text):
    with pytest.raises(sb.SeaBattleError, match="damaged"):
        from_json(text)


anything = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(["", "A1", "fire A1"]), st.lists
)


@hypothesis.given(st.sampled_from(["sea-battle", "armada"]), st.data(), anything)
@hypothesis.settings(max_examples=250)
def test_any_field_may_be_wrong_without_a_crash(name, data, value):
    record = json.loads((SAMPLES / f"{name}-1.json").read_text())
    record[data.draw(st.sampled_from(sorted(record)))] = value
    try:
        game = from_json(json.dumps(record))
    except sb.SeaBattleError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert facts(from_json(to_json(game))) == facts(game)


def test_a_saved_file_is_an_ordinary_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plain").touch()
    sb.save(prepared(), "~$game.json")
    assert Path("~$game.json").stat().st_mode == Path("plain").stat().st_mode
    assert len(list(tmp_path.iterdir())) == 2
