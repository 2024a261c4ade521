"""The batch against Gymnasium's own vector environment, which steps single boards one by one."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import seabattle as sb
from seabattle.envs import observe

NAME = "seabattle/SeaBattle-v0"
SEEDS = [7, 0, 7, 123]
VARIANTS = {
    "standard": {},
    "salvo": {"salvo": True},
    "named": {"announce": "hits", "touching": True},
    "silent": {"announce": "nothing"},
    "named salvo": {"salvo": True, "announce": "hits", "touching": True},
}


def small(variant):
    return sb.Rules(rows=4, cols=4, fleet=[3, 2, 1], **VARIANTS[variant])


def both(mode=AutoresetMode.NEXT_STEP, **options):
    ours = gymnasium.make_vec(NAME, len(SEEDS), autoreset_mode=mode, **options)
    return ours, gymnasium.make_vec(NAME, len(SEEDS), "sync", {"autoreset_mode": mode}, **options)


def assert_alike(ours, theirs):
    for mine, other in zip(ours, theirs, strict=True):
        assert data_equivalence(mine, other, exact=True), (mine, other)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("variant", "limit"), [*((variant, None) for variant in VARIANTS), ("standard", 13)])
def test_every_step_is_as_gymnasiums_own(variant, limit, mode, rng):
    ours, theirs = both(mode, rules=small(variant), max_episode_steps=limit)
    assert ours.metadata["autoreset_mode"] == mode
    assert_alike(ours.reset(seed=SEEDS), theirs.reset(seed=SEEDS))
    endings = np.zeros(2)
    for _ in range(80):
        masks = ours.call("action_masks")
        assert_alike(masks, theirs.call("action_masks"))
        # Mostly an unfired square, and now and then a repeat.
        scores = rng.random((len(SEEDS), 16))
        actions = (scores + np.array(masks) * (rng.random((len(SEEDS), 1)) < 0.8)).argmax(axis=1)
        assert_alike(result := ours.step(actions), theirs.step(actions))
        assert ours.get_attr("view") == theirs.get_attr("view")
        endings += result[2].any(), result[3].any()
        if mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            assert_alike(*(each.reset(options={"reset_mask": ended})[:1] for each in (ours, theirs)))
    assert endings.all()


@pytest.mark.parametrize("seed", [None, 5, [1, None, 3, 4]])
def test_a_mask_restarts_and_seeds_only_its_boards(seed):
    seen = []
    for batch in both(rules=small("standard")):
        batch.reset(seed=SEEDS)
        batch.step([0, 1, 2, 3])
        first, _ = batch.reset(seed=seed, options={"reset_mask": np.array([True, True, False, False])})
        assert first[:, 0].sum(axis=(1, 2)).tolist() == [16, 16, 15, 15]
        seen.append([batch.step([step % 16] * 4) for step in range(40)])
    assert_alike(*seen)


def test_one_seed_for_the_batch_keeps_its_fleets():
    batch = gymnasium.make_vec(NAME, 2, rules=small("standard"))
    batch.reset(seed=[1, 2])
    batch.reset(seed=0)
    assert sum(step * batch.step([step % 16] * 2)[4]["hit"] for step in range(60)).tolist() == [698, 636]


@pytest.mark.parametrize(
    ("options", "reset", "cause"),
    [
        ({"max_episode_steps": 0}, {}, "max_episode_steps must be"),
        ({"autoreset_mode": "never"}, {}, "autoreset_mode must be"),
        ({}, {"seed": [1]}, "one for each of the 2 boards"),
        ({}, {"seed": [1, -1]}, "A seed must be"),
        ({}, {"options": {"reset_mask": [1, 0]}}, "True or False for each"),
        ({}, {"options": {"reset_mask": [True, False]}}, "Call reset"),
        ({}, {"options": "A1-E1"}, "options must be"),
    ],
)
def test_a_slip_is_refused_with_its_cause(options, reset, cause):
    with pytest.raises(sb.SeaBattleError, match=cause):
        gymnasium.make_vec(NAME, 2, **options).reset(**reset)


def test_without_autoreset_an_ended_board_takes_no_step():
    batch = gymnasium.make_vec(NAME, 2, autoreset_mode="Disabled", max_episode_steps=1)
    batch.reset()
    batch.step([0, 0])
    with pytest.raises(sb.SeaBattleError, match="reset_mask"):
        batch.step([1, 1])


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_single_board_tells_what_a_game_does(variant, rng):
    rules, env = small(variant), gymnasium.make(NAME, rules=small(variant))
    for _ in range(5):
        layout = sb.Layout.random(rules, rng)
        game, hits = sb.Game(rules, layout, layout), 0
        env.reset(options={"layout": layout})
        for action in rng.permutation(16):
            game.turn = 0
            game.play(0, divmod(action, 4))
            observation, _, terminated, truncated, info = env.step(action)
            hits += info["hit"]
            assert (observation == observe(game.view(0))).all()
            assert (terminated, truncated) == (game.over, False)
            if game.over:
                break
        assert hits == 6


def test_a_named_hit_is_on_its_own_ships_plane_alone_and_an_aim_is_on_no_mark():
    view = sb.View.from_marks(small("named salvo"), hits={"B1": "Destroyer"}).aiming_at("C1")
    assert observe(view)[:, 0, :3].T.tolist() == [
        [1, 0, 0, 0, 1, 1, 1],
        [0, 0, 1, 0, 0, 1, 0],
        [0, 0, 0, 0, 1, 1, 1],
    ]
