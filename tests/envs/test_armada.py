import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import seabattle as sb
from seabattle import armada
from seabattle.armada import Fire, Move, Sonar
from seabattle.envs import armada_env, observe

FLEET = "A1-D1 A2-C2 A5-B5 G7-H7"
GYMNASIUM = "seabattle/Armada-v0"
ORDERS = armada_env().orders


def is_legal(view, orders):
    try:
        view.check(orders)
    except sb.SeaBattleError:
        return False
    return True


def action(orders):
    return [ORDERS.index(order) for order in [*orders, None, None, None][:3]]


@pytest.mark.parametrize("opponent", [None, "easy", "hard", armada.bots.medium])
@pytest.mark.filterwarnings("error", "ignore:Action space for each agent", "ignore:Action mask is not a")
def test_pettingzoos_checkers_pass(opponent):
    parallel_api_test(armada_env(opponent=opponent))
    parallel_seed_test(lambda: armada_env(opponent=opponent))
    api_test(parallel_to_aec(armada_env(opponent=opponent)), num_cycles=40)


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_game_round_for_round(seed, rng):
    env = armada_env()
    env.reset(seed=seed)
    game = armada.Game(armada.RULES, *env.game.layouts)
    while env.agents:
        orders = [armada.bots.medium(game.view(0), rng), armada.bots.easy(game.view(1), rng)]
        observations, rewards, terminated, truncated, infos = env.step(
            {f"player_{seat}": action(orders[seat]) for seat in (0, 1)}
        )
        for seat in 0, 1:
            game.send(seat, orders[seat])
        for seat, agent in enumerate(env.possible_agents):
            view = game.view(seat)
            assert observations[agent] in env.observation_space(agent)
            assert (observations[agent] == observe(view)).all()
            assert (terminated[agent], truncated[agent], infos[agent]["dropped"]) == (game.over, False, 0)
            assert rewards[agent] == {None: 0, seat: 1, 1 - seat: -1}[game.winner]
            legal = [order is None or is_legal(view, [order]) for order in ORDERS]
            assert [mask.tolist() for mask in infos[agent]["action_mask"]] == [legal] * 3
    assert env.game.moves == game.moves


def test_the_enemys_moves_and_sonar_leave_no_trace():
    seen = []
    for hidden in lambda view: view.legal_moves[:1], lambda view: [Sonar("D4")], lambda view: []:
        env = armada_env(opponent=lambda view, rng, hidden=hidden: hidden(view), render_mode="rgb_array")
        env.reset(seed=0)
        seen.append((env.step({"player_0": action([])}), env.render()))
    assert data_equivalence(seen[0], seen[1]) and data_equivalence(seen[0], seen[2])


def test_the_planes_are_as_documented():
    game = armada.Game(armada.RULES, FLEET, FLEET)
    for mine, theirs in [
        ([Fire("A5"), Fire("B5"), Fire("E1")], [Fire("G7")]),
        ([Sonar("A1"), Move("Submarine", "up")], [Fire("E4")]),
    ]:
        game.send(0, mine)
        game.send(1, theirs)
    planes = observe(game.view(0))
    sums = [1, 0, 0.5, 0, 2, 4, 4, 64, 64, 0, 64, 4, 3, 2, 2, 1, 2, 0.5, 0, 0, 1, 64 * 2 / 30, 64]
    assert planes.sum(axis=(1, 2)) == pytest.approx(sums)
    assert planes[15, 5, 6] == 1


@pytest.mark.parametrize(
    ("wanted", "kept"),
    [
        ([Fire("A1"), Fire("A1"), Fire("B1")], [0, 2]),
        ([Sonar("A1"), Fire("A1"), Fire("B1")], [0, 1]),
        ([Fire("A1"), Fire("B1"), Sonar("A1")], [0, 1]),
        ([Move("Battleship", "down"), Fire("A1")], [1]),
        ([Move("Battleship", "down"), Move("Cruiser", "down"), Move("Cruiser", "right")], [0, 1]),
    ],
)
def test_orders_that_cannot_be_played_are_dropped(wanted, kept):
    env = armada_env()
    env.reset(seed=0)  # The Battleship is on A1-D1, and the Cruiser is below it on C2-C4.
    infos = env.step({"player_0": action(wanted), "player_1": action([])})[4]
    assert set(env.game.moves[0][0]) == {wanted[at] for at in kept}
    assert infos["player_0"]["dropped"] == len(wanted) - len(kept)


def test_an_opponent_hides_its_own_fleet_and_dropped_orders_are_counted():
    def bot(view, rng):
        return []

    bot.hide = lambda rules, rng: FLEET
    env = armada_env(opponent=bot)
    env.reset()
    assert str(env.game.layouts[1]) == FLEET
    info = env.step({"player_0": [0, 0, 0]})[4]["player_0"]
    assert (info["dropped"], info["damage_dealt"], info["damage_taken"]) == (2, 1, 0)


@pytest.mark.parametrize("bad", [[0, 1], [0, 1, 145], [0, 1, -1], [0.0, 1.0, 2.0], None, "A1"])
def test_a_refused_step_changes_nothing(bad):
    env = armada_env()
    env.reset(seed=0)
    for actions in {"player_0": [0, 1, 2], "player_1": bad}, {"player_0": [0, 1, 2]}, bad:
        with pytest.raises(sb.SeaBattleError):
            env.step(actions)
    assert env.game.waiting_for == (0, 1)


def test_other_refusals_say_what_would_work():
    with pytest.raises(sb.SeaBattleError, match="'easy', 'medium'"):
        armada_env(opponent="nelson")
    with pytest.raises(sb.SeaBattleError, match="'rgb_array' or 'ansi'"):
        armada_env(render_mode="film")
    env = armada_env(opponent=lambda view, rng: "A1")
    with pytest.raises(sb.SeaBattleError, match="Call reset"):
        env.step({})
    env.reset()
    with pytest.raises(sb.SeaBattleError, match="The bot returned 'A1'"):
        env.step({"player_0": np.arange(3)})


def first_fleets(env):
    env.reset()
    return str(env.unwrapped.game.layouts)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copies_deal_alike_only_if_seeded(duplicate):
    env = armada_env()
    for unseeded in env, gymnasium.make(GYMNASIUM):
        assert len({first_fleets(duplicate(unseeded)) for _ in range(4)}) == 4
    env.reset()
    assert len({first_fleets(duplicate(env)) for _ in range(4)}) == 4
    env.reset(seed=0)
    assert str(env.game.layouts[0]) == "A1-D1 C2-C4 G6-G7 D3-E3"
    assert len({str(env.game.layouts), *(first_fleets(duplicate(env)) for _ in range(4))}) == 2


def test_the_state_is_both_observations():
    env = armada_env()
    observations, _ = env.reset(seed=0)
    assert env.state() in env.state_space
    assert np.array_equal(env.state(), [observations["player_0"], observations["player_1"]])


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes_on_armada():
    check_env(gymnasium.make(GYMNASIUM, opponent="easy").unwrapped, skip_render_check=True)


def test_the_gymnasium_armada_is_a_game_against_the_level_with_flat_masks(rng):
    asked = []
    env = gymnasium.make(GYMNASIUM, opponent=lambda view, rng: asked.append(view) or [], render_mode="ansi")
    env.reset(seed=0)
    game, terminated = env.unwrapped.game, False
    while not terminated:
        observation, reward, terminated, _, info = env.step(action(armada.bots.medium(game.view(0), rng)))
        masks = env.get_wrapper_attr("action_masks")()
        assert masks.dtype == bool
        assert masks.tolist() == [order is None or is_legal(game.view(0), [order]) for order in ORDERS] * 3
        assert env.action_space.sample(info["action_mask"]) in env.action_space
        assert (observation == observe(game.view(0))).all()
    assert (reward, game.winner, env.render()) == (1, 0, str(game.view(0)))
    assert asked == [views[1] for views in game.views_by_round()[:-1]]


def test_gymnasium_runs_several_armadas_at_once():
    batch = gymnasium.make_vec(GYMNASIUM, num_envs=2, opponent="easy")
    batch.reset(seed=0)
    assert batch.step(batch.action_space.sample())[0] in batch.observation_space
    assert np.shape(batch.call("action_masks")) == (2, 3 * 145)
    assert len({str(game.layouts) for game in batch.get_attr("game")}) == 2
