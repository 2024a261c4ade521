import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import seabattle as sb
from seabattle.envs import observe, sea_battle_envs
from seabattle.envs.sea_battle_envs import FleetSupply
from seabattle.sea.board import placements
from tests.support.oracles import all_layouts

NAME = "seabattle/SeaBattle-v0"
FULL = sb.Rules(rows=2, cols=3, fleet=(2, 2, 2), touching=True)
RULES = [
    sb.SEA_BATTLE,
    sb.HASBRO,
    sb.RUSSIAN,
    FULL,
    sb.Rules(rows=3, cols=7, fleet=(1, 5, 2), touching=True),
    sb.Rules(rows=26, cols=26, fleet=(26, *[2] * 19)),
]
each_rules = pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.layout_key[:24])
FLEET = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"


def layout_of(rules, fleet):
    return sb.Layout(rules, tuple(map(placements(rules).ship, rules.fleet, fleet.tolist())))


def open_squares(info, rng):
    return (info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=-1)


@each_rules
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes(rules):
    check_env(gymnasium.make(NAME, rules=rules).unwrapped, skip_render_check=rules != sb.SEA_BATTLE)


@each_rules
def test_the_batch_agrees_with_game_move_for_move(rules, rng):
    layouts = [sb.Layout.random(rules, rng) for _ in range(6)]
    games = [sb.Game(rules, layout, layout) for layout in layouts]
    batch = gymnasium.make_vec(NAME, num_envs=len(games), rules=rules)
    _, info = batch.reset(seed=0, options={"layout": layouts})
    while not all(game.over for game in games):
        actions = open_squares(info, rng)
        observations, rewards, terminated, truncated, info = batch.step(actions)
        assert observations in batch.observation_space
        for board, game in enumerate(games):
            if game.over:
                continue
            game.turn = 0
            shot = game.fire(divmod(actions[board], rules.cols))
            view = game.view(0)
            assert (observations[board] == observe(view)).all()
            assert (info["action_mask"][board] == (view.grid.ravel() == 0)).all()
            assert info["hit"][board] == (shot.result != "miss")
            assert (rewards[board], terminated[board], truncated[board]) == (-1, game.over, False)
            assert not game.over or batch.view(board) == view


@pytest.mark.parametrize("rules", [FULL, sb.Rules(rows=3, cols=4, fleet=(2, 1))], ids=["full", "open"])
def test_the_batch_agrees_with_single_boards_through_repeats_and_new_episodes(rules, rng):
    batch = gymnasium.make_vec(NAME, num_envs=5, rules=rules)
    batch.reset(seed=0)
    singles = [gymnasium.make(NAME, rules=rules) for _ in range(5)]

    def deal_alike(board):
        return singles[board].reset(options={"layout": layout_of(rules, batch._boards._fleets[board])})

    ended, endings = np.zeros(5, dtype=bool), Counter()
    for board in range(5):
        deal_alike(board)
    for _ in range(600):
        actions = rng.integers(rules.rows * rules.cols, size=5)
        *together, infos = batch.step(actions)
        for board, single in enumerate(singles):
            if ended[board]:
                observation, info = deal_alike(board)
                alone = [observation, 0, False, False]
            else:
                *alone, info = single.step(actions[board])
            assert all(np.array_equal(a[board], b) for a, b in zip(together, alone, strict=True))
            assert all(np.array_equal(infos[key][board], info[key]) for key in info)
            assert batch.view(board) == single.unwrapped.view
        ended = together[2] | together[3]
        endings.update(terminated=together[2].sum(), truncated=together[3].sum())
    assert endings["terminated"] and endings["truncated"]


def assert_uniform(dealt, rules):
    counts = Counter(frozenset(frozenset(ship.squares) for ship in ships) for ships in dealt)
    assert set(counts) == all_layouts(rules)
    expected, freedom = len(dealt) / len(counts), len(counts) - 1
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < freedom + 4 * np.sqrt(2 * freedom)


@pytest.mark.parametrize(
    "rules",
    [sb.Rules(rows=4, cols=4, fleet=(2, 3, 2)), sb.Rules(rows=3, cols=3, fleet=(1, 3, 2), touching=True)],
    ids=["apart", "touching"],
)
def test_first_and_later_deals_are_uniform(rules):
    batch = gymnasium.make_vec(NAME, num_envs=1000, rules=rules)
    _, info = batch.reset(seed=0)
    dealt, counted = [], np.zeros(1000, dtype=int)
    # Three from every board: stopping at a fixed step would favour the fleets that sink soonest.
    while counted.min() < 3:
        _, _, terminated, _, info = batch.step(info["action_mask"].argmax(axis=1))
        dealt += [batch.view(board).sunk for board in np.flatnonzero(terminated & (counted < 3))]
        counted += terminated
    assert_uniform(dealt, rules)


@pytest.mark.parametrize("countable", [True, False])
def test_deals_stay_uniform_when_throwing_mostly_finds_nothing(countable, monkeypatch, rng):
    monkeypatch.setattr(sea_battle_envs, "_THROWS", 8)
    if not countable:
        monkeypatch.setattr(sea_battle_envs, "draw_layouts", lambda *_: None)
    rules = sb.Rules(rows=4, cols=4, fleet=(2, 3, 2))
    dealt = FleetSupply(rules, rng).take(1500)
    assert_uniform([layout_of(rules, fleet) for fleet in dealt], rules)
    # A ship's name says nothing of where it lies.
    assert (dealt[:, 0] < dealt[:, 2]).mean() == pytest.approx(0.5, abs=0.05)


def test_a_seed_repeats_and_what_was_returned_is_left_alone():
    batch = gymnasium.make_vec(NAME, num_envs=8)

    def run(seed):
        batch.reset(seed=seed)
        return [batch.step(np.full(8, step % 100)) for step in range(250)]

    first = run(1)
    assert not data_equivalence(first, run(2))
    assert data_equivalence(first, run(1))
    assert first[0][0][:, 0].sum() == first[0][4]["action_mask"].sum() == 8 * 99


def test_gymnasiums_vector_wrappers_count_the_shots(rng):
    batch = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(NAME, num_envs=4))
    _, info = batch.reset(seed=0)
    for _ in range(310):
        *_, info = batch.step(open_squares(info, rng))
    assert len(batch.length_queue) >= 12
    assert list(batch.length_queue) == [-total for total in batch.return_queue]


def test_two_fleets_that_answer_alike_look_alike():
    seen = []
    for layout in FLEET, "A1-D1 J1-J5 F5-H5 F7-H7 A9-B9":
        env = gymnasium.make(NAME, render_mode="rgb_array")
        env.reset(options={"layout": layout})
        seen.append(([env.step(np.array(action)) for action in (0, 1, 99, 80, 81)], env.render()))
    assert data_equivalence(*seen)


def test_an_observation_shows_the_marks_and_the_ships_afloat():
    planes = observe(sb.View.from_marks(sb.SEA_BATTLE, misses=["J1"], hits=["B7"], sunk=["A1-B1"]))
    assert planes.sum(axis=(1, 2)).tolist() == [96, 1, 1, 2, 100, 100, 100, 100, 0]
    assert planes[1, 0, 9] == planes[2, 6, 1] == planes[3, 0, 1] == 1


def test_the_batch_renders_each_board():
    batch = gymnasium.make_vec(NAME, num_envs=2, render_mode="ansi")
    batch.reset(options={"layout": FLEET})
    batch.step([0, 9])
    marks = {"hits": ["A1"]}, {"misses": ["J1"]}
    assert batch.render() == tuple(str(sb.View.from_marks(sb.SEA_BATTLE, **each)) for each in marks)


@pytest.mark.parametrize("action", [-1, 100, 1.5, "B7", None, True])
def test_an_action_that_is_no_square_is_refused(action):
    env, batch = gymnasium.make(NAME).unwrapped, gymnasium.make_vec(NAME, num_envs=2)
    for each, given in (env, action), (batch, [action] * 2), (batch, [0]):
        each.reset()
        with pytest.raises(sb.SeaBattleError, match="from 0 to 99"):
            each.step(given)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_other_refusals_say_what_would_work(make):
    with pytest.raises(sb.SeaBattleError, match="rules must be"):
        make(NAME, rules=sb.armada.RULES)
    with pytest.raises(sb.SeaBattleError, match="does not fit"):
        make(NAME, rules=sb.Rules(rows=5, cols=5)).reset()
    with pytest.raises(sb.SeaBattleError, match="Call reset"):
        make(NAME).unwrapped.step([0])


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_without_the_extra_the_error_names_it(missing):
    code = f"import sys; sys.modules[{missing!r}] = None; import seabattle; print(1); import seabattle.envs"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "1\n"
    assert f"needs {missing}" in run.stderr and "seabattle[rl]" in run.stderr
