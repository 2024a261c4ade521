"""Sinking many fleets at once, as a Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from seabattle.envs.boards import Boards
from seabattle.envs.fleets import FleetSupply, fleet_of
from seabattle.envs.observations import space_of
from seabattle.envs.rendering import FRAMES_A_SECOND, MODES, Frame, checked_mode, frame
from seabattle.envs.single import Planes
from seabattle.sea.errors import SeaBattleError, quote, whole_number
from seabattle.sea.layout import layout_under
from seabattle.sea.placements import Flags, Floats, Integers
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import UNFIRED, View


class SeaBattleBatch(VectorEnv[Planes, Any, NDArray[Any]]):
    """`SeaBattleEnv` on `num_envs` boards, held in one set of arrays.

    The step after a board's episode ends deals it a new fleet: its action is ignored, and its reward is 0.

    >>> import gymnasium
    >>> batch = gymnasium.make_vec("seabattle/SeaBattle-v0", num_envs=3)
    >>> observations, info = batch.reset(seed=0)
    >>> observations, rewards, terminated, truncated, info = batch.step([0, 44, 99])
    """

    metadata = {
        "render_modes": MODES,
        "render_fps": FRAMES_A_SECOND,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(self, num_envs: int, *, rules: Rules = SEA_BATTLE, render_mode: str | None = None) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        self.single_observation_space = space_of(View(rules))
        self.rules, self.render_mode = rules, checked_mode(render_mode)
        self._squares = rules.rows * rules.cols
        self.single_action_space = Discrete(self._squares)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._boards = Boards(rules, self.num_envs)
        self._supply: FleetSupply | None = None
        self._ended = self._flags()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        """Return the first observations and info. Fleets are uniform, or start as `options["layout"]`."""
        options = options or {}
        if "reset_mask" in options:
            raise SeaBattleError("Boards start again by themselves. Leave out reset_mask to restart all.")
        super().reset(seed=None if seed is None else whole_number(seed, "seed", 0))
        supply, given = FleetSupply(self.rules, self.np_random), options.get("layout")
        fleets = supply.take(self.num_envs) if given is None else self._given_fleets(given)
        self._boards.start(np.arange(self.num_envs), fleets)
        self._supply, self._ended = supply, self._flags()
        return self._observations(), self._info(self._flags())

    def step(self, actions: ArrayLike) -> tuple[Planes, Floats, Flags, Flags, dict[str, Any]]:
        """Fire once on each board. Refuses anything but one square's number for each."""
        supply, aims = self._started(), self._checked(actions)
        playing, ended = np.flatnonzero(~self._ended), np.flatnonzero(self._ended)
        if len(ended):
            self._boards.start(ended, supply.take(len(ended)))
        hit, terminated = map(self._flags, self._boards.fire(playing, aims[playing]))
        truncated = (self._boards.steps == self._squares) & ~terminated
        rewards = np.where(self._ended, 0.0, -1.0)
        self._ended = terminated | truncated
        return self._observations(), rewards, terminated, truncated, self._info(hit)

    def action_masks(self) -> Flags:
        """Return which squares are unfired, as boards × squares."""
        return self._boards.planes[:, UNFIRED].astype(np.bool_)

    def view(self, board: int) -> View:
        """Return one board's `sb.View`, to draw it or to ask a bot. Refuses a board that is not there."""
        self._started()
        return self._boards.view(whole_number(board, "board", 0, self.num_envs - 1))

    def render(self) -> tuple[Frame, ...] | None:
        """Return a frame for each board, as `render_mode` asks."""
        if self.render_mode is None:
            return None
        return tuple(frame(self.view(board), self.render_mode) for board in range(self.num_envs))

    def _started(self) -> FleetSupply:
        if self._supply is None:
            raise SeaBattleError("No episode is under way. Call reset() to start one.")
        return self._supply

    def _given_fleets(self, given: object) -> Integers:
        layouts = given if isinstance(given, list | tuple) else [given] * self.num_envs
        if len(layouts) != self.num_envs:
            raise SeaBattleError(f"Give one layout, or one for each of the {self.num_envs} boards.")
        return np.array([fleet_of(layout_under(self.rules, layout)) for layout in layouts])

    def _checked(self, actions: ArrayLike) -> Integers:
        aims = np.asarray(actions)
        whole = aims.shape == (self.num_envs,) and aims.dtype.kind in "iu"
        if not whole or aims.min() < 0 or aims.max() >= self._squares:
            raise SeaBattleError(
                f"actions must be one whole number from 0 to {self._squares - 1} for each of the "
                f"{self.num_envs} boards, not {quote(actions)}."
            )
        return aims.astype(np.int64, copy=False)

    def _flags(self, boards: Integers | None = None) -> Flags:
        flags = np.zeros(self.num_envs, dtype=np.bool_)
        if boards is not None:
            flags[boards] = True
        return flags

    def _observations(self) -> Planes:
        # A copy, because learners keep what they are given.
        return self._boards.planes.reshape(self.num_envs, -1, *self.rules.shape).copy()

    def _info(self, hit: Flags) -> dict[str, Any]:
        info = {"action_mask": self._boards.planes[:, UNFIRED].copy(), "hit": hit}
        # Gymnasium's wrappers read "_key" to learn which boards have a "key".
        return info | {f"_{key}": np.ones(self.num_envs, dtype=np.bool_) for key in info}
