"""Armada against a level, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from seabattle import armada
from seabattle.armada.rules import POINTS
from seabattle.envs.armada_actions import ORDERS, order_mask
from seabattle.envs.observations import ArmadaPlanes
from seabattle.envs.parallel import ArmadaEnv, Bot, checked_opponent
from seabattle.envs.rendering import FRAMES_A_SECOND, MODES, Frame, checked_mode
from seabattle.sea.board_rules import Flags
from seabattle.sea.duel import PLAYER

_AGENT = "player_0"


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
