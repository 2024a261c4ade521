"""Makes each new match from the preferences, and holds a session's random numbers."""

from typing import Generic

from seabattle.play.clock import Clock
from seabattle.play.kind import GameKind
from seabattle.play.match import By, G, Match
from seabattle.play.preferences import Help, Preferences
from seabattle.play.scoring import Unpaid
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.duel import PLAYER, SEATS
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters

_BOT_STREAM = 2


class Dealer(Generic[G]):
    """Each fleet and the computer have their own stream, so drawing from one never moves another."""

    def __init__(self, kind: GameKind[G], preferences: Preferences, seed: int | None) -> None:
        self._kind, self._preferences = kind, preferences
        root = root_seed(seed)
        self.seeded = seed is not None
        self.fleet_streams = [stream(root, seat) for seat in SEATS]
        self.bot_stream = stream(root, _BOT_STREAM)

    def deal(self, fleet: Layout | None, starter: int = PLAYER, rules: Waters | None = None) -> Match[G]:
        """A match against the computer, in set-up. With no `fleet`, the player's is dealt too."""
        rules, (mine, theirs) = rules or self._preferences.rules, self.fleet_streams
        layouts = fleet or Layout.random(rules, mine), Layout.random(rules, theirs)
        match = self._match_of(self._kind.new_game(rules, *layouts, starter))
        match.arranged[PLAYER] = fleet is not None
        return match

    def deal_for_friend(self, old: Match[G]) -> Match[G]:
        """The first match against a friend. A fleet that is still being arranged stays as it is."""
        match = self.deal(self._preferences.fleet if old.started else old.game.layouts[PLAYER])
        if not old.started:
            match.arranged[PLAYER] = old.arranged[PLAYER]
        match.against_friend, match.clock = True, self.clock()
        return match

    def deal_again(self, old: Match[G], fleet: Layout | None, starter: int, rules: Waters) -> Match[G]:
        """A match against the same opponent as `old`."""
        match = self.deal(fleet, starter, rules)
        if old.against_friend:
            match.against_friend, match.clock = True, self.clock()
            match.names[PLAYER] = old.names[PLAYER]
            match.help, match.help_allowed = list(old.help), old.help_allowed
        return match

    def prepare(self, game: G) -> Match[G]:
        """A match that goes on with a copy of the user's game."""
        match = self._match_of(game.copy())
        match.started, match.prepared, match.kept = True, True, False
        match.scoring.void(Unpaid.PREPARED)
        match.account_for_moves(By.UNKNOWN)
        return match

    def clock(self) -> Clock | None:
        seconds = self._kind.seconds_a_move
        return Clock(seconds) if seconds else None

    def _match_of(self, game: G) -> Match[G]:
        chosen = self._preferences
        return Match(game, [chosen.name, ""], chosen.level, [chosen.help, Help()], kept=not self.seeded)
