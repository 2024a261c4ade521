"""The shots that Hard would still need, and the race between two sides that both play as Hard does."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seabattle.sea.calls import reported_as
from seabattle.sea.chance import margin, root_seed, stream
from seabattle.sea.duel import checked_seat
from seabattle.sea.errors import SeaBattleError, counted, instance_of, whole_number
from seabattle.sea.placements import Integers
from seabattle.sea_battle.evaluation.batch import HardBatch, hard_shots, worth_dropping
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.odds.layout_samples import sample_layouts
from seabattle.sea_battle.odds.position import hits_to_make
from seabattle.sea_battle.view import View, checked_view

GAMES, FEWEST_GAMES, MOST_GAMES = 1000, 100, 100_000


@dataclass(frozen=True, eq=False, repr=False)
class ShotsLeft:
    """What `shots_left` returns."""

    shots: Integers
    """The shots that Hard took, in each game played out."""

    @property
    def mean(self) -> float:
        """The mean number of shots."""
        return float(self.shots.mean())

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% confidence interval."""
        return margin(self.shots)

    def __repr__(self) -> str:
        games = counted(len(self.shots), "game")
        return f"<{self.mean:.1f} ± {self.margin:.1f} more shots if Hard plays on from here, over {games}>"


class Race(NamedTuple):
    """All that both sides know of an unfinished game."""

    views: tuple[View, View]
    turn: int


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
    return chance_in(Race((game.view(0), game.view(1)), game.turn), checked_seat(seat))


def chance_in(race: Race, seat: int) -> float:
    """The side in turn may have aimed already, and then fires there first."""
    views = race.views[race.turn], race.views[1 - race.turn]
    ahead = _ahead_in_salvos(*views) if views[0].rules.salvo else _ahead_in_turns(*views)
    return ahead if seat == race.turn else 1 - ahead


def _ahead_in_turns(first: View, second: View) -> float:
    """Neither side slows the other, so each game of one races each of the other. The first wins a tie."""
    others = _turns_needed(second)
    return 1 - float(np.searchsorted(others, _turns_needed(first)).mean()) / len(others)


@lru_cache(maxsize=512)
def _turns_needed(view: View) -> Integers:
    """In order. Kept, because a shot changes only one of the two views."""
    shots = np.sort(shots_left(view).shots)
    if not view.rules.fire_again:
        return shots
    return shots - hits_to_make(view) + 1


@lru_cache(maxsize=128)
def _ahead_in_salvos(first: View, second: View) -> float:
    """A sinking costs the other side a shot in every turn, so the two are played out together."""
    rng, games = stream(root_seed(0)), games_for(first)
    shooter, target = batches = [
        HardBatch(view, sample_layouts(view, games, rng)) for view in (first, second)
    ]
    playing, wins = np.ones(games, dtype=np.bool_), 0
    while playing.any():
        shooter.fire_salvo(target.afloat * playing, rng)
        won = playing & (shooter.afloat == 0)
        wins, playing = wins + int(won.sum()) * (shooter is batches[0]), playing & ~won
        if worth_dropping(playing):
            shooter.keep(playing)
            target.keep(playing)
            playing = playing[playing]
        shooter, target = target, shooter
    return wins / games


def games_for(view: View) -> int:
    """A game on a larger board has more shots, and each costs more."""
    return int(np.clip(GAMES * (100 / len(view.cells)) ** 2, FEWEST_GAMES, GAMES))
