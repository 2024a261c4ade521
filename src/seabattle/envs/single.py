"""Sinking one fleet, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from seabattle.envs.observations import Planes, observe, space_of
from seabattle.envs.rendering import FRAMES_A_SECOND, MODES, Frame, checked_mode, frame
from seabattle.sea.board_rules import Flags, Integers
from seabattle.sea.errors import SeaBattleError, instance_of, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea.squares import Square
from seabattle.sea_battle.game import after_shot
from seabattle.sea_battle.rules import SEA_BATTLE, Rules
from seabattle.sea_battle.view import View

Action = int | np.integer[Any] | Integers
"""The number of a square. Learners often give it as an array with no dimensions."""


class SeaBattleEnv(gymnasium.Env[Planes, Action]):
    """An action is the square `row * cols + column`. Each step's reward is −1, until the fleet is sunk.

    >>> import gymnasium
    >>> env = gymnasium.make("seabattle/SeaBattle-v0", rules=sb.RUSSIAN)
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step(61)  # B7
    """

    metadata = {"render_modes": MODES, "render_fps": FRAMES_A_SECOND}

    def __init__(self, *, rules: Rules = SEA_BATTLE, render_mode: str | None = None) -> None:
        self.view = View(rules)
        self.rules, self.render_mode = rules, checked_mode(render_mode)
        self.observation_space = space_of(self.view)
        self.action_space = gymnasium.spaces.Discrete(rules.rows * rules.cols)
        self._target: Layout | None = None
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        """Return the first observation and info. The fleet is uniform, or else `options["layout"]`."""
        super().reset(seed=seed)
        given = checked_options(options).get("layout")
        self._target = (
            Layout.random(self.rules, self.np_random) if given is None else layout_under(self.rules, given)
        )
        self.view, self._steps = View(self.rules), 0
        return observe(self.view), self._info(0)

    def step(self, action: Action) -> tuple[Planes, float, bool, bool, dict[str, Any]]:
        """Fire. Refuses a number that is not a square, and a step outside an episode."""
        if self._target is None:
            raise SeaBattleError("No episode is under way. Call reset() to start one.")
        squares = self.rules.rows * self.rules.cols
        number = action[()] if isinstance(action, np.ndarray) else action
        aim = Square(*divmod(whole_number(number, "An action", 0, squares - 1), self.rules.cols))
        before = len(self.view.history)
        # A repeat wastes the step and is not refused, because many learners cannot use a mask.
        if not self.view.fired_at(aim):
            self.view = after_shot(self.view, self._target, aim)
        hits = sum(shot.result != "miss" for shot in self.view.history[before:])
        self._steps += 1
        terminated = not self.view.afloat
        truncated = self._steps == squares and not terminated
        if terminated or truncated:
            self._target = None
        return observe(self.view), -1.0, terminated, truncated, self._info(hits)

    def action_masks(self) -> Flags:
        """Return which squares are unfired, under the name that maskable learners look for."""
        return self.view.targets.ravel()

    def render(self) -> Frame | None:
        """Return the view as `render_mode` asks. Ships afloat stay hidden."""
        return frame(self.view, self.render_mode) if self.render_mode else None

    def _info(self, hits: int) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "hit": hits if self.rules.salvo else bool(hits),
        }


def checked_options(options: object) -> dict[str, Any]:
    return {} if options is None else instance_of(options, dict, "options", "{'layout': layout}")
