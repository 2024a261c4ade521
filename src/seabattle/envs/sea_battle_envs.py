"""Sinking a fleet as a Gymnasium environment, on one board or on many at once.

In a batch, a fleet is a row of placements, one for each ship in order.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from seabattle.envs.policies import (
    MARKS,
    METADATA,
    NO_EPISODE,
    Frame,
    Info,
    Planes,
    checked_actions,
    checked_mode,
    frame,
    observe,
    space_of,
)
from seabattle.sea.board import Flags, Floats, Integers, Square, placements
from seabattle.sea.errors import SeaBattleError, as_array, instance_of, is_whole, one_of, quote, whole_number
from seabattle.sea.layout import Layout, layout_under
from seabattle.sea_battle import SEA_BATTLE, Rules, after_shot
from seabattle.sea_battle.odds.layout_counts import draw_layouts
from seabattle.sea_battle.odds.layout_samples import Thrower
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.view import HIT, MISS, SUNK, UNFIRED, View

_WATER = -1

_THROWS, _WALKS = 32_768, 2_048


class Boards:
    """Squares are numbered in reading order. A shot changes only the entries that it touches."""

    def __init__(self, rules: Rules, count: int) -> None:
        squares, ships = rules.rows * rules.cols, len(rules.fleet)
        self._rules, self._covers = rules, placements(rules).covers  # placements × squares
        self._blank = observe(View(rules)).reshape(-1, squares)
        self.planes = np.tile(self._blank, (count, 1, 1))
        """boards × planes × squares: each board's observation."""
        self._fleets = np.zeros((count, ships), dtype=np.int64)
        self._ship_at = np.full((count, squares), _WATER, dtype=np.int8)
        self._unhit = np.zeros((count, ships), dtype=np.int8)
        self._aims = np.zeros((count, squares), dtype=np.int16)  # In the order chosen, less repeats.
        self._aimed = np.zeros(count, dtype=np.int64)

    def start(self, boards: Integers, fleets: Integers) -> None:
        """Clear these boards and hide `fleets` (boards × ships) on them."""
        ship_at = np.full((len(boards), self._covers.shape[1]), _WATER, dtype=np.int8)
        for ship, placement in enumerate(fleets.T):
            ship_at[self._covers[placement]] = ship
        self._fleets[boards], self._ship_at[boards] = fleets, ship_at
        self.planes[boards], self._unhit[boards] = self._blank, self._rules.lengths
        self._aimed[boards] = 0

    def fire(self, boards: Integers, aims: Integers) -> tuple[Integers, Flags]:
        """Choose one square on each of these boards. By board: the hits that landed, and if it is won."""
        # Every board passes through here, and flat indices are much faster than tuples of them.
        planes, squares = self.planes.reshape(-1), self._covers.shape[1]
        unfired = boards * self._blank.size + UNFIRED * squares + aims
        fresh = planes[unfired] == 1
        planes[unfired] = 0
        boards, aims = boards[fresh], aims[fresh]
        self._aims.reshape(-1)[boards * squares + self._aimed[boards]] = aims
        self._aimed[boards] += 1
        hits, won = np.zeros(len(self.planes), dtype=np.int64), np.zeros(len(self.planes), dtype=np.bool_)
        for landing in self._salvos(boards) if self._rules.salvo else [(boards, aims)]:
            struck = self._land(*landing)
            hits[struck] += 1
            won[struck] = ~self._unhit[struck].any(axis=1)
        self.planes[won, len(MARKS) :] = 0  # Even silent sinkings tell of the last.
        return hits, won

    def _salvos(self, boards: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Of the salvos that are now full: every first shot, then every second, and so on."""
        size, aimed = len(self._rules.fleet), self._aimed[boards]
        full, first = (aimed % size == 0) | (aimed == self._covers.shape[1]), (aimed - 1) // size * size
        for place in range(size):
            firing = full & (first + place < aimed)
            yield boards[firing], self._aims[boards[firing], first[firing] + place].astype(np.int64)

    def _land(self, boards: Integers, aims: Integers) -> Integers:
        """One shot on each of these boards. Returns those that were hit."""
        squares = self._covers.shape[1]
        ships = self._ship_at.take(boards * squares + aims)
        hit = ships != _WATER
        self.planes.reshape(-1)[boards * self._blank.size + np.where(hit, HIT, MISS) * squares + aims] = 1
        struck, ships, aims = boards.compress(hit), ships[hit], aims[hit]
        self._unhit[struck, ships] -= 1
        if self._rules.names_hits:
            self.planes[struck, len(MARKS) :, aims] = ships[:, None] == np.arange(len(self._rules.fleet))
        if not self._rules.hides_sinkings:
            sank = self._unhit[struck, ships] == 0
            self._sink(struck[sank], ships[sank])
        return struck

    def _sink(self, boards: Integers, ships: NDArray[np.int8]) -> None:
        wrecks: Flags = self._covers[self._fleets[boards, ships]]  # boards × squares
        self.planes[boards, HIT] -= wrecks
        self.planes[boards, SUNK] += wrecks
        self.planes[boards, len(MARKS) + ships] = 0
        if self._rules.names_hits:
            self.planes[boards, len(MARKS) :] |= (self._unhit[boards, :, None] > 0) & wrecks[:, None]

    def view(self, board: int) -> View:
        rules, view = self._rules, View(self._rules)
        target = Layout(rules, tuple(map(placements(rules).ship, rules.fleet, self._fleets[board].tolist())))
        for aim in self._aims[board, : self._aimed[board]].tolist():
            view = after_shot(view, target, divmod(aim, self._rules.cols))
        return view


class FleetSupply:
    """Deals ahead, because a step needs only a few fleets and numpy is fast only on many."""

    def __init__(self, rules: Rules, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._position = position_of(View(rules))
        self._thrower = Thrower(self._position)
        self._countable = True
        self._stock = np.empty((0, len(rules.fleet)), dtype=np.int64)

    def take(self, count: int) -> Integers:
        """count × ships. Refuses a fleet that cannot be dealt."""
        while len(self._stock) < count:
            self._stock = np.concatenate([self._stock, self._more()])
        taken, self._stock = self._stock[:count], self._stock[count:]
        return taken

    def _more(self) -> Integers:
        """One fleet or more, by the quickest way that works. Each way is uniform, so any mix of them is."""
        if len(thrown := self._thrower.throw(_THROWS, self._rng)):
            return self._named(thrown)
        # The ordinary deal comes before the count, because it is quick to refuse a fleet that cannot fit.
        dealt = np.array([fleet_of(Layout.random(self._rules, self._rng))])
        walked = draw_layouts(self._position, _WALKS, self._rng) if self._countable else None
        self._countable = walked is not None
        return dealt if walked is None else np.concatenate([dealt, self._named(walked)])

    def _named(self, longest_first: Integers) -> Integers:
        """In the fleet's order. Ships of one length are shuffled, or a name could tell where a ship lies."""
        lengths, fleets = np.array(self._rules.lengths), np.empty_like(longest_first)
        for length in dict.fromkeys(self._position.lengths):
            drawn = longest_first[:, np.equal(self._position.lengths, length)]
            fleets[:, lengths == length] = self._rng.permuted(drawn, axis=1)
        return fleets


def fleet_of(layout: Layout) -> list[int]:
    return [placements(layout.rules).index(ship) for ship in layout]


Action = int | np.integer[Any] | Integers
"""The number of a square. Learners often give it as an array with no dimensions."""
_AUTORESET_MODES = {name.lower(): mode for mode in AutoresetMode for name in (mode.value, mode.name)}


class SeaBattleEnv(gymnasium.Env[Planes, Action]):
    """An action is the square `row * cols + column`. Each step's reward is −1, until the fleet is sunk.

    >>> import gymnasium
    >>> env = gymnasium.make("seabattle/SeaBattle-v0", rules=sb.RUSSIAN)
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step(61)  # B7
    """

    metadata = METADATA

    def __init__(self, *, rules: Rules = SEA_BATTLE, render_mode: str | None = None) -> None:
        self.view = View(rules)
        self.rules, self.render_mode = rules, checked_mode(render_mode)
        self.observation_space = space_of(self.view)
        self.action_space = Discrete(rules.rows * rules.cols)
        self._target: Layout | None = None
        self._steps = 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        """Return the first observation and info. The fleet is uniform, or else `options["layout"]`."""
        super().reset(seed=seed)
        given = checked_options(options).get("layout")
        given = Layout.random(self.rules, self.np_random) if given is None else given
        self._target, self.view, self._steps = layout_under(self.rules, given), View(self.rules), 0
        return observe(self.view), self._info(0)

    def step(self, action: Action) -> tuple[Planes, float, bool, bool, Info]:
        """Fire. Refuses a number that is not a square, and a step outside an episode."""
        if self._target is None:
            raise SeaBattleError(NO_EPISODE)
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

    def _info(self, hits: int) -> Info:
        mask = self.action_masks().astype(np.int8)
        return {"action_mask": mask, "hit": hits if self.rules.salvo else bool(hits)}


def checked_options(options: object) -> Info:
    return {} if options is None else instance_of(options, dict, "options", "{'layout': layout}")


class SeaBattleBatch(VectorEnv[Planes, ArrayLike, Floats | Flags]):
    """`SeaBattleEnv` on `num_envs` boards, held in one set of arrays.

    It takes the `max_episode_steps`, `autoreset_mode`, seeds and `reset_mask` that Gymnasium's own do.

    >>> import gymnasium
    >>> batch = gymnasium.make_vec("seabattle/SeaBattle-v0", num_envs=3)
    >>> observations, info = batch.reset(seed=0)
    >>> observations, rewards, terminated, truncated, info = batch.step([0, 44, 99])
    """

    def __init__(
        self,
        num_envs: int,
        *,
        rules: Rules = SEA_BATTLE,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = _AUTORESET_MODES[one_of(autoreset_mode, "autoreset_mode", _AUTORESET_MODES)]
        self.autoreset_mode = autoreset_mode
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        no_limit = max_episode_steps is None or (is_whole(max_episode_steps) and max_episode_steps == -1)
        self._most_steps = np.inf if no_limit else whole_number(max_episode_steps, "max_episode_steps", 1)
        self.single_observation_space = space_of(View(rules))
        self.rules, self.render_mode = rules, checked_mode(render_mode)
        self._squares = rules.rows * rules.cols
        self.single_action_space = Discrete(self._squares)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._boards = Boards(rules, self.num_envs)
        self._supply: FleetSupply | None = None
        self._own_streams: dict[int, np.random.Generator] = {}
        """For the boards that were given a seed of their own."""
        self._steps = np.zeros(self.num_envs, dtype=np.int64)
        self._ended = np.zeros(self.num_envs, dtype=np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Planes, Info]:
        """Start every board, or those in `options["reset_mask"]`, and return all the observations and info.

        Fleets are uniform, or start as `options["layout"]`. With a list of seeds, each board is dealt the
        fleets that a single board with its seed would be.
        """
        options = checked_options(options)
        mask, given = options.get("reset_mask"), options.get("layout")
        boards = np.arange(self.num_envs) if mask is None else self._masked(mask)
        fleets = None if given is None else self._given_fleets(given)[boards]
        if mask is None and is_whole(seed):
            super().reset(seed=whole_number(seed, "seed", 0))
            self._own_streams = {}
        elif seed is not None:
            seeds = self._seeds(seed)
            seeded = [board for board in boards.tolist() if seeds[board] is not None]
            self._own_streams |= {board: np.random.default_rng(seeds[board]) for board in seeded}
        supply = FleetSupply(self.rules, self.np_random) if mask is None else self._started()
        self._start(boards, supply, fleets)
        return self._observations(), self._info(np.zeros(self.num_envs, dtype=np.int64))

    def step(self, actions: ArrayLike) -> tuple[Planes, Floats, Flags, Flags, Info]:
        """Fire once on each board. Refuses anything but one square's number for each."""
        supply, playing = self._started(), np.flatnonzero(~self._ended)
        aims = checked_actions(actions, self._squares, self.num_envs, "boards")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise SeaBattleError(
                f"The episode on board {self._ended.argmax()} has ended. Start it again with "
                "reset(options={'reset_mask': terminated | truncated})."
            )
        rewards = np.where(self._ended, 0.0, -1.0)
        self._steps += 1
        self._start(np.flatnonzero(self._ended), supply)
        hits, terminated = self._boards.fire(playing, aims[playing])
        truncated = ((self._steps == self._squares) & ~terminated) | (self._steps >= self._most_steps)
        self._ended, last = terminated | truncated, {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            last, hits = self._last_of_episodes(hits), hits * ~self._ended
            self._start(np.flatnonzero(self._ended), supply)
        return self._observations(), rewards, terminated, truncated, self._info(hits) | last

    def action_masks(self) -> Flags:
        """Return which squares are unfired, as boards × squares."""
        return self._boards.planes[:, UNFIRED].astype(np.bool_)

    def view(self, board: int) -> View:
        """Return one board's `sb.View`, to draw it or to ask a bot. Refuses a board that is not there."""
        self._started()
        return self._boards.view(whole_number(board, "board", 0, self.num_envs - 1))

    def call(self, name: str) -> tuple[object, ...]:
        """Return, for each board, what a single board's method or attribute of that name gives."""
        boards = range(self.num_envs)
        answers: dict[str, Callable[[], Iterable[object]]] = {
            "action_masks": self.action_masks,
            "view": lambda: map(self.view, boards),
            "render": lambda: self.render() or [None for _ in boards],
            "rules": lambda: [self.rules for _ in boards],
            "render_mode": lambda: [self.render_mode for _ in boards],
            "observation_space": lambda: [self.single_observation_space for _ in boards],
            "action_space": lambda: [self.single_action_space for _ in boards],
        }
        return tuple(answers[one_of(name, "The name to ask each board for", answers)]())

    get_attr = call

    def render(self) -> tuple[Frame, ...] | None:
        """Return a frame for each board, as `render_mode` asks."""
        if self.render_mode is None:
            return None
        return tuple(frame(self.view(board), self.render_mode) for board in range(self.num_envs))

    def _started(self) -> FleetSupply:
        if self._supply is None:
            raise SeaBattleError(NO_EPISODE)
        return self._supply

    def _start(self, boards: Integers, supply: FleetSupply, fleets: Integers | None = None) -> None:
        """Begin an episode on these boards, with the fleets given or else with new ones."""
        if len(boards):
            self._boards.start(boards, self._dealt(boards, supply) if fleets is None else fleets)
            self._supply, self._steps[boards], self._ended[boards] = supply, 0, False

    def _dealt(self, boards: Integers, supply: FleetSupply) -> Integers:
        if not self._own_streams:
            return supply.take(len(boards))
        own = map(self._own_streams.get, boards.tolist())
        return np.array(
            [fleet_of(Layout.random(self.rules, rng)) if rng else supply.take(1)[0] for rng in own]
        )

    def _seeds(self, seed: object) -> list[int | None]:
        seeds = range(seed, seed + self.num_envs) if is_whole(seed) else seed
        if not (isinstance(seeds, list | tuple | range | np.ndarray) and np.iterable(seeds)):
            seeds = []
        if len(seeds) != self.num_envs:
            raise SeaBattleError(
                f"seed must be a whole number, or a list with one for each of the {self.num_envs} boards, "
                f"not {quote(seed)}."
            )
        return [None if each is None else whole_number(each, "A seed", 0) for each in seeds]

    def _masked(self, mask: object) -> Integers:
        flags = as_array(mask)
        if flags.shape != (self.num_envs,) or flags.dtype != np.bool_:
            raise SeaBattleError(
                f"reset_mask must be True or False for each of the {self.num_envs} boards, not {quote(mask)}."
            )
        return np.flatnonzero(flags)

    def _given_fleets(self, given: object) -> Integers:
        layouts = given if isinstance(given, list | tuple) else [given] * self.num_envs
        if len(layouts) != self.num_envs:
            raise SeaBattleError(f"Give one layout, or one for each of the {self.num_envs} boards.")
        return np.array([fleet_of(layout_under(self.rules, layout)) for layout in layouts])

    def _observations(self) -> Planes:
        # A copy, because learners keep what they are given.
        return self._boards.planes.reshape(self.num_envs, -1, *self.rules.shape).copy()

    def _info(self, hits: Integers, holders: Flags | bool = True) -> Info:
        masks = self._boards.planes[:, UNFIRED].copy()
        return self._held_by({"action_mask": masks, "hit": hits if self.rules.salvo else hits > 0}, holders)

    def _last_of_episodes(self, hits: Integers) -> Info:
        """What the boards that have just ended showed, before they are dealt again."""
        observations = np.full(self.num_envs, None)
        for board in np.flatnonzero(self._ended):
            observations[board] = self._boards.planes[board].reshape(-1, *self.rules.shape).copy()
        info = self._info(hits * self._ended, self._ended)
        info["action_mask"][~self._ended] = 0
        return self._held_by({"final_obs": observations, "final_info": info}, self._ended)

    def _held_by(self, info: Info, boards: Flags | bool) -> Info:
        # Gymnasium's wrappers read "_key" to learn which boards have a "key".
        return info | {f"_{key}": np.full(self.num_envs, boards) for key in info}
