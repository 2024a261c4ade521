"""Makes each new match, and holds a session's random numbers. Dealing can be slow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from seabattle.play.kind import G, GameKind
from seabattle.play.match import Match, Seat, Unpaid
from seabattle.sea.board import BoardRules
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.dealing import deal
from seabattle.sea.layout import SEATS, Layout

_BOT_STREAM = 2
Fleets = Sequence[Layout | None]
"""For each seat: the layout that set-up starts from, or None for a random one."""


@dataclass
class Preferences:
    """What a session's owner has chosen. A new match starts from these."""

    rules: BoardRules
    seats: list[Seat]
    fleets: Fleets = (None, None)

    @property
    def level(self) -> str:
        return next((seat.level for seat in self.seats if seat.level), "medium")

    def choose(self, seat: int, **changes: Any) -> None:
        self.seats[seat] = replace(self.seats[seat], **changes)


class Dealer(Generic[G]):
    """Each fleet and the computer have their own stream, so drawing from one never moves another."""

    def __init__(self, kind: GameKind[G], preferences: Preferences, seed: int | None) -> None:
        self._kind, self._preferences = kind, preferences
        root = root_seed(seed)
        self.seeded = seed is not None
        self.fleet_streams = [stream(root, seat) for seat in SEATS]
        self.bot_stream = stream(root, _BOT_STREAM)

    def deal_preferred(self) -> Match[G]:
        chosen = self._preferences
        return self.deal(chosen.rules, chosen.seats, chosen.fleets)

    def deal_again(
        self, old: Match[G], rules: BoardRules, fleets: Fleets, starter: int, **options: Any
    ) -> Match[G]:
        """Between the people of `old` or, if that was against the computer, as preferred."""
        if old.level:
            return self.deal(rules, self._preferences.seats, fleets, starter, **options)
        seats = [Seat(seat.name, seat.level, seat.help) for seat in old.seats]
        return self.deal(rules, seats, fleets, starter, help_allowed=old.help_allowed, **options)

    def deal(
        self, rules: BoardRules, seats: Sequence[Seat], fleets: Fleets, starter: int = 0, **options: Any
    ) -> Match[G]:
        first, second = (fleets[seat] or self.fleet(rules, seat) for seat in SEATS)
        seated = tuple(replace(seats[seat], arranged=fleets[seat] is not None) for seat in SEATS)
        game = self._kind.new_game(rules, first, second, starter)
        return Match(self._kind, game, seated, is_saved=not self.seeded, **options)

    def fleet(self, rules: BoardRules, seat: int) -> Layout:
        return Layout(rules, tuple(deal(rules, self.fleet_streams[seat])))


def prepared_match(kind: GameKind[G], game: G, seats: Sequence[Seat]) -> Match[G]:
    """A match that goes on with a copy of a game that was set up in advance."""
    match = Match(kind, game.copy(), tuple(seats), started=True, prepared=True, is_saved=False)
    match.cancel_points(Unpaid.PREPARED)
    return match
