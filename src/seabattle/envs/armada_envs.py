"""Armada as a PettingZoo parallel environment, and against a level as a Gymnasium one.

An action has a slot for each command point, and each slot has the number of an order.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, product
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, MultiDiscrete, Space
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from seabattle import armada
from seabattle.armada.rules import DIRECTIONS, POINTS, RULES, Fire, Move, Order, Sonar, launched
from seabattle.armada.view import View
from seabattle.envs.observations import (
    FRAMES_A_SECOND,
    MODES,
    ArmadaPlanes,
    Frame,
    checked_mode,
    frame,
    observe,
    space_of,
)
from seabattle.play.levels import play_answer
from seabattle.sea.board import all_squares
from seabattle.sea.chance import root_seed
from seabattle.sea.errors import SeaBattleError, as_array, checked_bot, listed, one_of, quote
from seabattle.sea.layout import OPPONENT, PLAYER, Layout
from seabattle.sea.placements import Flags

_SQUARES = all_squares(*RULES.shape)

ORDERS: tuple[Order | None, ...] = (
    *map(Fire, _SQUARES),
    *map(Sonar, _SQUARES),
    *(Move(kind.name, direction) for kind in RULES.fleet for direction in DIRECTIONS),
    None,
)
"""Shots come first, so that a shot's number is its square's. None leaves the slot empty."""

Bot = Callable[[armada.View, np.random.Generator], object]
Observations = dict[str, ArmadaPlanes]
Infos = dict[str, dict[str, Any]]
_LEVELS: dict[str, Bot] = {name: getattr(armada.bots, name) for name in ("easy", "medium", "hard", "expert")}
_SEATS = {"player_0": PLAYER, "player_1": OPPONENT}

_AGENT = "player_0"


def order_mask(view: View) -> NDArray[np.int8]:
    """1 for each of `ORDERS` that is legal on its own."""
    barred = set(map(Fire, view.wreckage))
    legal = [order in view.legal_moves if type(order) is Move else order not in barred for order in ORDERS]
    return np.array(legal, dtype=np.int8)


def read_action(action: object) -> list[Order]:
    """The orders that an action names, legal or not."""
    slots = as_array(action)
    if (
        slots.shape != (POINTS,)
        or slots.dtype.kind not in "iu"
        or not all(0 <= n < len(ORDERS) for n in slots)
    ):
        raise SeaBattleError(
            f"An action is {POINTS} whole numbers from 0 to {len(ORDERS) - 1}, not {quote(action)}."
        )
    return [order for number in slots.tolist() if (order := ORDERS[number]) is not None]


def playable_part(view: View, orders: Sequence[Order]) -> list[Order]:
    """The orders less those that cannot be played. Of two that conflict, the earlier stays."""
    # Whole sets are tried, since a move may be legal only with the one that makes room for it.
    parts = (list(compress(orders, kept)) for kept in product((True, False), repeat=len(orders)))
    return next(part for part in parts if is_legal(view, part))


def is_legal(view: View, orders: Sequence[Order]) -> bool:
    try:
        view.check(orders)
    except SeaBattleError:
        return False
    return True


class ArmadaEnv(ParallelEnv[str, ArmadaPlanes, ArrayLike]):
    """A step is a round. `armada_env` makes one, and says what it takes."""

    metadata = {"name": "armada_v0", "render_modes": MODES, "render_fps": FRAMES_A_SECOND}
    orders = ORDERS
    """The order that each number stands for."""

    def __init__(self, opponent: Bot | None, render_mode: str | None) -> None:
        self.render_mode, self._opponent = render_mode, opponent
        self.possible_agents = list(_SEATS) if opponent is None else ["player_0"]
        self.agents = []
        example = armada.View(launched(Layout.random(RULES, 0)))
        self.observation_spaces = {agent: space_of(example) for agent in self.possible_agents}
        self.action_spaces = {agent: MultiDiscrete([len(ORDERS)] * POINTS) for agent in self.possible_agents}
        self.state_space = Box(0, 1, (len(_SEATS), *observe(example).shape), np.float32)
        self._game: armada.Game | None = None
        self._seeded_streams: list[np.random.Generator] = []

    @property
    def game(self) -> armada.Game:
        """The episode's game, for `sb.Replay` or `sb.save`. It shows both fleets: no policy should."""
        if self._game is None:
            raise SeaBattleError("No episode is under way. Call reset() to start one.")
        return self._game

    def observation_space(self, agent: str) -> Space[ArmadaPlanes]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[ArrayLike]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Deal both fleets, and return each agent's first observation and info."""
        if seed is not None:
            self._seeded_streams = _streams(seed)
        # With no seed nothing is kept, or the copies that parallel training makes would all deal alike.
        dealing, hiding, self._thinking = self._seeded_streams or _streams(None)
        hide = getattr(self._opponent, "hide", Layout.random)
        self._game = armada.Game(RULES, Layout.random(RULES, dealing), hide(RULES, hiding))
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: self._info(agent, dropped=0) for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play a round. Refuses a missing or malformed action, and a step outside an episode."""
        if not self.agents:
            raise SeaBattleError("No episode is under way. Call reset() to start one.")
        if not isinstance(actions, Mapping) or set(actions) != set(self.agents):
            raise SeaBattleError(
                f"Give a dict with an action for {listed(map(repr, self.agents))}, not {quote(actions)}."
            )
        game, agents = self.game, self.agents
        # All that can be refused comes before the first send, so that a refusal changes nothing.
        wanted = {agent: read_action(actions[agent]) for agent in agents}
        if self._opponent is not None:
            answer = self._opponent(game.view(OPPONENT), self._thinking)
            play_answer(lambda orders: game.send(OPPONENT, orders), answer)
        dropped = {}
        for agent in agents:
            orders = playable_part(game.view(_SEATS[agent]), wanted[agent])
            dropped[agent] = len(wanted[agent]) - len(orders)
            game.send(_SEATS[agent], orders)
        if game.over:
            self.agents = []
        return (
            self._observations(),
            {agent: self._reward(agent) for agent in agents},
            dict.fromkeys(agents, game.over),
            # Round 30 is a rule with a winner, and not a limit from outside the game.
            dict.fromkeys(agents, False),
            {agent: self._info(agent, dropped=dropped[agent]) for agent in agents},
        )

    def render(self) -> Frame | None:
        """Return both seas as `player_0` knows them, as `render_mode` asks."""
        return frame(self.game.view(PLAYER), self.render_mode) if self.render_mode else None

    def state(self) -> ArmadaPlanes:
        """Return both seats' observations, for a critic that sees all in training. No policy should."""
        return np.array([observe(self.game.view(seat)) for seat in _SEATS.values()])

    def _observations(self) -> Observations:
        return {agent: observe(self.game.view(_SEATS[agent])) for agent in self.possible_agents}

    def _reward(self, agent: str) -> float:
        if self.game.winner is None:
            return 0.0
        return 1.0 if self.game.winner == _SEATS[agent] else -1.0

    def _info(self, agent: str, *, dropped: int) -> dict[str, Any]:
        view = self.game.view(_SEATS[agent])
        return {
            "action_mask": tuple(np.tile(order_mask(view), (POINTS, 1))),
            "dropped": dropped,
            "damage_dealt": view.damage_dealt,
            "damage_taken": view.damage_taken,
        }


def armada_env(*, opponent: str | Bot | None = None, render_mode: str | None = None) -> ArmadaEnv:
    """Return Armada as a PettingZoo `ParallelEnv`. A win is worth 1, a loss −1, and all else 0.

    With no `opponent`, the agents `player_0` and `player_1` play each other. With a level's name or a bot,
    `player_0` plays that. An action is three numbers, each a place in `env.orders`. `render_mode` is
    `"rgb_array"` or `"ansi"`. Refuses an unknown level or mode.

    >>> env = armada_env(opponent="hard")
    >>> observations, infos = env.reset(seed=0)
    >>> observations, rewards, terminated, truncated, infos = env.step({"player_0": [0, 9, 18]})  # A1 B2 C3
    """
    return ArmadaEnv(None if opponent is None else checked_opponent(opponent), checked_mode(render_mode))


def _streams(seed: int | None) -> list[np.random.Generator]:
    """For each fleet and for the opponent's play, so that one seed deals the same fleets however games go."""
    return [np.random.default_rng(each) for each in root_seed(seed).spawn(3)]


def checked_opponent(opponent: str | Bot) -> Bot:
    if not isinstance(opponent, str):
        return checked_bot(opponent, "opponent")
    return _LEVELS[one_of(opponent, "opponent, unless it is a bot,", _LEVELS)]


class ArmadaGymEnv(gymnasium.Env[ArmadaPlanes, ArrayLike]):
    """`armada_env(opponent=...)` with its one agent, for learners that take a Gymnasium environment.

    >>> import gymnasium
    >>> env = gymnasium.make("seabattle/Armada-v0", opponent="easy")
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step([0, 9, 18])  # A1 B2 C3
    """

    metadata = {"render_modes": MODES, "render_fps": FRAMES_A_SECOND}
    orders = ORDERS
    """The order that each number stands for."""

    def __init__(self, *, opponent: str | Bot = "medium", render_mode: str | None = None) -> None:
        self.render_mode = checked_mode(render_mode)
        self._duel = ArmadaEnv(checked_opponent(opponent), self.render_mode)
        self.observation_space = self._duel.observation_space(_AGENT)
        self.action_space = self._duel.action_space(_AGENT)

    @property
    def game(self) -> armada.Game:
        """The episode's game, for `sb.Replay` or `sb.save`. It shows both fleets: no policy should."""
        return self._duel.game

    @property
    def view(self) -> armada.View:
        """What the agent knows."""
        return self.game.view(PLAYER)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ArmadaPlanes, dict[str, Any]]:
        """Deal both fleets, and return the first observation and info."""
        super().reset(seed=seed)
        observations, infos = self._duel.reset(int(self.np_random.integers(2**63)), options)
        return observations[_AGENT], infos[_AGENT]

    def step(self, action: ArrayLike) -> tuple[ArmadaPlanes, float, bool, bool, dict[str, Any]]:
        """Play a round. Refuses a malformed action, and a step outside an episode."""
        observations, rewards, ended, cut_short, infos = self._duel.step({_AGENT: action})
        return observations[_AGENT], rewards[_AGENT], ended[_AGENT], cut_short[_AGENT], infos[_AGENT]

    def action_masks(self) -> Flags:
        """Return which orders are legal alone, for one slot after another, as maskable learners expect."""
        return np.tile(order_mask(self.view).astype(np.bool_), POINTS)

    def render(self) -> Frame | None:
        """Return both seas as the agent knows them, as `render_mode` asks."""
        return self._duel.render()
