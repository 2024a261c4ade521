"""Armada as a PettingZoo parallel environment, and against a level as a Gymnasium one.

An action has a slot for each command point, and each slot has the number of an order.
"""

from collections.abc import Mapping

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from seabattle.armada import Game, View
from seabattle.armada.bots import Bot
from seabattle.armada.kind import ARMADA
from seabattle.armada.rules import MOVES, POINTS, RULES, SQUARES
from seabattle.armada.view import legal_part
from seabattle.envs.policies import (
    METADATA,
    NO_EPISODE,
    ORDERS,
    ArmadaPlanes,
    Frame,
    Info,
    checked_actions,
    checked_mode,
    frame,
    observe,
    space_of,
)
from seabattle.play.kind import play_answer
from seabattle.sea.board import Flags
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, checked_bot, listed, one_of, quote
from seabattle.sea.layout import OPPONENT, PLAYER, Layout

Observations = dict[str, ArmadaPlanes]
Infos = dict[str, Info]
_AGENT = "player_0"
_SEATS = {_AGENT: PLAYER, "player_1": OPPONENT}


def _order_mask(view: View) -> NDArray[np.int8]:
    """1 for each of `ORDERS` that is legal on its own."""
    pings, moves = np.ones(len(SQUARES), dtype=np.bool_), [move in view.legal_moves for move in MOVES]
    return np.concatenate([view.targets.ravel(), pings, moves, [True]], dtype=np.int8)


class ArmadaEnv(ParallelEnv[str, ArmadaPlanes, ArrayLike]):
    """Armada as a PettingZoo `ParallelEnv`. A step is a round. A win is worth 1, a loss −1, and all else 0.

    With no `opponent`, the agents `player_0` and `player_1` play each other. With a level's name or a bot,
    `player_0` plays that. An action is three numbers, each a place in `env.orders`. `render_mode` is
    `"rgb_array"` or `"ansi"`. Refuses an unknown level or mode.

    >>> env = armada_env(opponent="hard")
    >>> observations, infos = env.reset(seed=0)
    >>> observations, rewards, terminated, truncated, infos = env.step({"player_0": [0, 9, 18]})  # A1 B2 C3
    """

    metadata = METADATA | {"name": "armada_v0"}
    orders = ORDERS
    """The order that each number stands for."""

    def __init__(self, *, opponent: str | Bot | None = None, render_mode: str | None = None) -> None:
        if isinstance(opponent, str):
            opponent = ARMADA.bots()[one_of(opponent, "opponent, unless it is a bot,", ARMADA.bots())]
        self._opponent = None if opponent is None else checked_bot(opponent, "opponent")
        self.render_mode = checked_mode(render_mode)
        self.possible_agents, self.agents = list(_SEATS) if opponent is None else [_AGENT], []
        example = Game(RULES, Layout.random(RULES, 0), Layout.random(RULES, 0)).view(PLAYER)
        self.observation_spaces = {agent: space_of(example) for agent in self.possible_agents}
        self.action_spaces = {agent: MultiDiscrete([len(ORDERS)] * POINTS) for agent in self.possible_agents}
        self.state_space = Box(0, 1, (len(_SEATS), *observe(example).shape), np.float32)
        self._game: Game | None = None
        self._seeded_streams: list[np.random.Generator] = []

    @property
    def game(self) -> Game:
        """The episode's game, for `sb.Replay` or `sb.save`. It shows both fleets: no policy should."""
        if self._game is None:
            raise SeaBattleError(NO_EPISODE)
        return self._game

    def observation_space(self, agent: str) -> Space[ArmadaPlanes]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[ArrayLike]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Infos]:
        """Deal both fleets, and return each agent's first observation and info."""
        # Each fleet and the opponent's play have a stream, so a seed deals the same fleets however games go.
        streams = np.random.default_rng(root_seed(seed)).spawn(3)
        # With no seed nothing is kept, or the copies that parallel training makes would all deal alike.
        if seed is not None:
            self._seeded_streams = streams
        dealing, hiding, self._thinking = self._seeded_streams or streams
        hide = getattr(self._opponent, "hide", Layout.random)
        self._game = Game(RULES, Layout.random(RULES, dealing), hide(RULES, hiding))
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: self._info(agent, dropped=0) for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play a round. Refuses a missing or malformed action, and a step outside an episode."""
        if not self.agents:
            raise SeaBattleError(NO_EPISODE)
        if not isinstance(actions, Mapping) or set(actions) != set(self.agents):
            raise SeaBattleError(
                f"Give a dict with an action for {listed(map(repr, self.agents))}, not {quote(actions)}."
            )
        game, agents = self.game, self.agents
        # All that can be refused comes before the first send, so that a refusal changes nothing.
        wanted = {agent: checked_actions(actions[agent], len(ORDERS), POINTS, "slots") for agent in agents}
        if self._opponent is not None:
            answer = self._opponent(game.view(OPPONENT), self._thinking)
            play_answer(lambda orders: game.send(OPPONENT, orders), answer)
        dropped = {}
        for agent in agents:
            orders = [order for number in wanted[agent] if (order := ORDERS[number])]
            playable = legal_part(game.view(_SEATS[agent]), orders)
            dropped[agent] = len(orders) - len(playable)
            game.send(_SEATS[agent], playable)
        if game.over:
            self.agents = []
        rewards = dict.fromkeys(agents, 0.0)
        if game.winner is not None:
            rewards = {agent: 1.0 if game.winner == _SEATS[agent] else -1.0 for agent in agents}
        # Round 30 is a rule with a winner, and not a limit from outside the game.
        terminated, truncated = dict.fromkeys(agents, game.over), dict.fromkeys(agents, False)
        infos = {agent: self._info(agent, dropped[agent]) for agent in agents}
        return self._observations(), rewards, terminated, truncated, infos

    def render(self) -> Frame | None:
        """Return both seas as `player_0` knows them, as `render_mode` asks."""
        return frame(self.game.view(PLAYER), self.render_mode) if self.render_mode else None

    def state(self) -> ArmadaPlanes:
        """Return both seats' observations, for a critic that sees all in training. No policy should."""
        return np.array([observe(self.game.view(seat)) for seat in _SEATS.values()])

    def _observations(self) -> Observations:
        return {agent: observe(self.game.view(_SEATS[agent])) for agent in self.possible_agents}

    def _info(self, agent: str, dropped: int) -> Info:
        view = self.game.view(_SEATS[agent])
        return {
            "action_mask": tuple(np.tile(_order_mask(view), (POINTS, 1))),
            "dropped": dropped,
            "damage_dealt": view.damage_dealt,
            "damage_taken": view.damage_taken,
        }


armada_env = ArmadaEnv  # PettingZoo's environments are made by a name in lower case.


class ArmadaGymEnv(gymnasium.Env[ArmadaPlanes, ArrayLike]):
    """`armada_env(opponent=...)` with its one agent, for learners that take a Gymnasium environment.

    >>> import gymnasium
    >>> env = gymnasium.make("seabattle/Armada-v0", opponent="easy")
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step([0, 9, 18])  # A1 B2 C3
    """

    metadata = METADATA
    orders = ORDERS
    """The order that each number stands for."""

    def __init__(self, *, opponent: str | Bot = "medium", render_mode: str | None = None) -> None:
        level = opponent if isinstance(opponent, str) else checked_bot(opponent, "opponent")
        self._duel = ArmadaEnv(opponent=level, render_mode=render_mode)
        self.render_mode = self._duel.render_mode
        self.observation_space = self._duel.observation_space(_AGENT)
        self.action_space = self._duel.action_space(_AGENT)

    @property
    def game(self) -> Game:
        """The episode's game, for `sb.Replay` or `sb.save`. It shows both fleets: no policy should."""
        return self._duel.game

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[ArmadaPlanes, Info]:
        """Deal both fleets, and return the first observation and info."""
        super().reset(seed=seed)
        observations, infos = self._duel.reset(int(self.np_random.integers(2**63)), options)
        return observations[_AGENT], infos[_AGENT]

    def step(self, action: ArrayLike) -> tuple[ArmadaPlanes, float, bool, bool, Info]:
        """Play a round. Refuses a malformed action, and a step outside an episode."""
        observations, rewards, ended, cut_short, infos = self._duel.step({_AGENT: action})
        return observations[_AGENT], rewards[_AGENT], ended[_AGENT], cut_short[_AGENT], infos[_AGENT]

    def action_masks(self) -> Flags:
        """Return which orders are legal alone, for one slot after another, as maskable learners expect."""
        return np.tile(_order_mask(self.game.view(PLAYER)).astype(np.bool_), POINTS)

    def render(self) -> Frame | None:
        """Return both seas as the agent knows them, as `render_mode` asks."""
        return self._duel.render()
