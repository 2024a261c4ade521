"""The shots that Hard would still need, and the chance of winning if both sides play as Hard does.

`Winning` follows that chance through a whole game, and finds the moments that swung it most.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from textwrap import fill
from typing import Literal, NamedTuple

import numpy as np

from seabattle.sea.board import Floats, Integers
from seabattle.sea.chance import ShotCounts, root_seed, stream
from seabattle.sea.errors import SeaBattleError, counted, instance_of, whole_number
from seabattle.sea.layout import SEATS, checked_seat
from seabattle.sea.slow_imports import Axes
from seabattle.sea.supervision import reported_as
from seabattle.sea_battle import Game, Rules, Shot, View, checked_view
from seabattle.sea_battle.evaluation.batch import HardBatch, hard_shots, play_out
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.odds.placement_counts import best_squares
from seabattle.sea_battle.odds.position import hits_to_make

GAMES, FEWEST_GAMES, MOST_GAMES = 1000, 100, 100_000


class ShotsLeft(ShotCounts):
    """What `shots_left` returns: the shots that Hard took, in each game played out."""

    def __repr__(self) -> str:
        games = counted(len(self.shots), "game")
        return f"<{self.mean:.1f} ± {self.margin:.1f} more shots if Hard plays on from here, over {games}>"


@reported_as("shots_left")
def shots_left(view: View, *, seed: int | None = 0, games: int | None = None) -> ShotsLeft:
    """How many more shots it takes to sink the fleet, assuming Hard's play from here on.

    Hard plays the position out against `games` layouts, drawn evenly from those that fit: by default 1,000,
    and fewer on a board over 10×10. Returns the `.shots` of each, their `.mean`, and its `.margin` of error.
    In Salvo nobody fires back, so each salvo is a whole fleet's. Refuses a position that no layout fits.

    >>> round(sb.shots_left(sb.View(sb.SEA_BATTLE)).mean)
    39
    """
    count = games_for(checked_view(view)) if games is None else whole_number(games, "games", 2, MOST_GAMES)
    rng = stream(root_seed(seed))
    return ShotsLeft(hard_shots(view, sample_layouts(view, count, rng), rng))


def win_chance(game: Game, *, seat: int = 0) -> float:
    """The probability that `seat` wins a game of Sea Battle, assuming Hard's play by both from here on.

    It goes by the two views alone, so it knows nothing of where a ship afloat lies. Each view is played out
    as in `shots_left`, and the two race under the game's rule for turns. It is good to about 0.03.

    >>> game = sb.Game(sb.Rules(rows=3, cols=3, fleet=[2]), "A1-B1", "A1-B1")
    >>> shots = [game.fire(square) for square in ("A1", "A2", "C3")]
    >>> sb.win_chance(game), sb.win_chance(game, seat=1)
    (1.0, 0.0)
    """
    instance_of(game, Game, "For the chance of winning, game", "sb.SeaBattle's game")
    if not game._both_fire:
        raise SeaBattleError("Nobody fires back in a hunt, so there is no chance of winning. Try shots_left.")
    if game.over:
        return float(game.winner == checked_seat(seat))
    return chance_in((game.view(0), game.view(1)), game.turn, checked_seat(seat))


def chance_in(views: tuple[View, ...], turn: int, seat: int) -> float:
    """`views` has each seat's. The side in turn may have aimed already, and then fires there first."""
    if not all(view.afloat for view in views):
        return float(not views[seat].afloat)
    first, second = views[turn], views[1 - turn]
    if first.rules.salvo:
        ahead = _ahead_in_salvos(first, second)
    else:  # Neither side slows the other, so each game of one races each of the other. The first wins a tie.
        others = _turns_needed(second)
        ahead = 1 - float(np.searchsorted(others, _turns_needed(first)).mean()) / len(others)
    return ahead if seat == turn else 1 - ahead


@lru_cache(maxsize=512)
def _turns_needed(view: View) -> Integers:
    """List each game's turns, sorted. They are cached, because a shot changes only one of the two views."""
    shots = np.sort(shots_left(view).shots)
    return shots - hits_to_make(view) + 1 if view.rules.fire_again else shots


@lru_cache(maxsize=128)
def _ahead_in_salvos(first: View, second: View) -> float:
    """A sinking costs the other side a shot in every turn, so the two are played out together."""
    rng, games = stream(root_seed(0)), games_for(first)
    own, other = (HardBatch(view, sample_layouts(view, games, rng)) for view in (first, second))
    return float(play_out(own, other, rng)[1].mean())


def games_for(view: View) -> int:
    """A game on a larger board has more shots, and each costs more."""
    return int(np.clip(GAMES * (100 / len(view.cells)) ** 2, FEWEST_GAMES, GAMES))


_MOST_SWINGS = 3
# Less than this could be the error of the estimates.
_LEAST_SWING = 0.05


class Swing(NamedTuple):
    step: int
    """How many shots, by both sides, came before it."""
    shots: tuple[Shot, ...]
    """A swing is one shot, a salvo, or one side's wasted shots in a row."""
    before: float
    chosen: float
    """The chance once the squares were chosen, with their results not yet known."""
    after: float
    end: int
    """How many shots, by both sides, had been fired when it was over."""
    wasted: bool = False
    """They all fell on proven water."""
    ends_game: bool = False

    @property
    def cause(self) -> Literal["luck", "choice"]:
        """Which moved the chance more: choosing these squares over Hard's, or how they turned out."""
        return "choice" if abs(self.chosen - self.before) > abs(self.after - self.chosen) else "luck"


@dataclass(frozen=True, repr=False)
class Winning:
    """One seat's chance of winning, assuming Hard's play by both sides from each moment on.

    It takes a few seconds to work out, on first use.
    """

    rules: Rules
    moves: tuple[Shot, ...]
    turn: int
    """This seat has the turn after the last move."""
    seat: int
    _known: dict[int, float] = field(default_factory=dict, compare=False, init=False)

    @classmethod
    def of(cls, game: Game, seat: int) -> "Winning | None":
        """It keeps the shots and their results, and neither fleet. None if nobody fires back."""
        return cls(game.rules, game.moves, game.turn, seat) if game._both_fire else None

    @cached_property
    def steps(self) -> list[int]:
        """For each of `chances`, the shots fired so far by both sides."""
        return [*(step for step, shot in enumerate(self.moves) if not shot.place_in_salvo), len(self.moves)]

    @cached_property
    def chances(self) -> Floats:
        """There is one before each shot or salvo, and one after the last. A resignation changes none."""
        return np.array([self.chance_at(number) for number in range(len(self.steps))])

    def chance_at(self, number: int) -> float:
        """One of `chances`, without working out the rest."""
        if number not in self._known:
            self._known[number] = chance_in(self._views[number], self._shooters[number], self.seat)
        return self._known[number]

    def choice_at(self, turn: int) -> float:
        """How far a turn's squares moved the chance before their results were known. Hard's move it by 0."""
        if self._wasted(turn):  # They were sure to miss, so none of their cost was luck.
            return self.chance_at(turn + 1) - self.chance_at(turn)
        aimed, shooter, like_hard = list(self._views[turn]), self._shooters[turn], True
        for shot in self._shots(turn):
            like_hard &= shot.square in best_squares(aimed[shooter])
            aimed[shooter] = aimed[shooter].aiming_at(shot.square)
        return 0 if like_hard else chance_in(tuple(aimed), shooter, self.seat) - self.chance_at(turn)

    @cached_property
    def totals(self) -> dict[str, float]:
        """What moved the chance, over all turns. They add up to the last of `chances` less the first."""
        choices = [0.0, 0.0]
        for turn, shooter in enumerate(self._shooters[:-1]):
            choices[shooter != self.seat] += self.choice_at(turn)
        luck = float(self.chances[-1] - self.chances[0]) - sum(choices)
        return {"own choices": choices[0], "the opponent's choices": choices[1], "luck": luck}

    def totals_text(self, player: str = "the player") -> str:
        """`totals` in words. `player` is the name of this seat."""

        def effect(total: float, on: str) -> str:
            points = round(100 * total)
            amount = f"by about {counted(abs(points), 'percentage point')}"
            return (
                f"{'raised' if points > 0 else 'lowered'} {on} {amount}" if points else f"hardly changed {on}"
            )

        own, opponents, luck = self.totals.values()
        return (
            f"Summed over the game, {player}'s choices of shot {effect(own, 'the probability of winning')}. "
            f"The opponent's choices {effect(opponents, 'it')}, and luck {effect(luck, 'it')}."
        )

    @cached_property
    def swings(self) -> list[Swing]:
        """There are up to three swings, in the order of play."""
        changes, found = np.diff(self.chances), list[list[int]]()
        # One wasted shot costs little, but many lose a game. So one side's run of them is a candidate too.
        runs = [[turn] for turn in range(len(changes))]
        for seat in SEATS:
            own = [turn for turn in range(len(changes)) if self._shooters[turn] == seat]
            runs += [list(run) for wasted, run in groupby(own, self._wasted) if wasted]
        for run in sorted(runs, key=lambda run: -abs(changes[run].sum())):
            overlaps = any(run[0] <= other[-1] and other[0] <= run[-1] for other in found)
            if abs(changes[run].sum()) >= _LEAST_SWING and not overlaps:
                found.append(run)
        return [self._swing(run) for run in sorted(found[:_MOST_SWINGS])]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the chance and its swings on `ax`, or on a new pyplot figure, and return the axes."""
        from seabattle.sea.pictures.plots import axes_for

        ax = axes_for(ax)
        ax.axhline(50, color="grey", linewidth=0.8)
        ax.plot(self.steps, 100 * self.chances)
        for swing in self.swings:
            before, after = 100 * swing.before, 100 * swing.after
            ax.plot([swing.step, swing.end], [before, after], color="#d88400", linewidth=3)
            ax.annotate(swing.cause, (swing.end, after + (2 if after > before else -8)))
        ax.set(xlabel="shots by both sides", ylabel="probability of winning, in percent", ylim=(-2, 102))
        ax.set_title(
            f"If both played as Hard does from there on.\n{fill(self.totals_text(), 54)}", fontsize=9
        )
        return ax

    def __repr__(self) -> str:
        return f"<Seat {self.seat}'s chance of winning, if both played as Hard does from each shot on>"

    def _repr_png_(self) -> bytes:
        from seabattle.sea.pictures.plots import plain_png

        return plain_png(self.plot)

    @cached_property
    def _shooters(self) -> list[int]:
        return [*(shot.seat for shot in self.moves if not shot.place_in_salvo), self.turn]

    @cached_property
    def _views(self) -> list[tuple[View, ...]]:
        """For each of `steps`, both seats' views."""
        views = [View(self.rules)] * 2
        found = [tuple(views)]
        for turn, shooter in enumerate(self._shooters[:-1]):
            views[shooter] = reduce(View.after, self._shots(turn), views[shooter])
            found.append(tuple(views))
        return found

    def _shots(self, turn: int) -> tuple[Shot, ...]:
        return self.moves[self.steps[turn] : self.steps[turn + 1]]

    def _wasted(self, turn: int) -> bool:
        return all(shot.square in proven_water(self._views[turn][shot.seat]) for shot in self._shots(turn))

    def _swing(self, turns: list[int]) -> Swing:
        start, stop = turns[0], turns[-1] + 1
        shots = tuple(shot for turn in turns for shot in self._shots(turn))
        before, after = self.chances[[start, stop]].tolist()
        chosen = float(np.clip(before + sum(map(self.choice_at, turns)), 0, 1))
        wasted, last = self._wasted(start), not all(view.afloat for view in self._views[stop])
        return Swing(self.steps[start], shots, before, chosen, after, self.steps[stop], wasted, last)
