"""The session of a game for two sides: set-up, the computer, the clock, and going on to another game."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, NamedTuple

from seabattle.play import wire
from seabattle.play.computer import Computer
from seabattle.play.kind import G, Level
from seabattle.play.match import FRIEND, By, Foe, Match, Mover, Seat, Unpaid, checked_name, name_key
from seabattle.play.session import Notice, Session, Settled
from seabattle.screens.background import NOW, Scheduler
from seabattle.screens.screen import Closed, Connection, Event, Timer, on
from seabattle.screens.wire import Pending, Question
from seabattle.sea.board import LONGEST_SIDE, BoardRules, Floats, Ship
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import PlottableMap
from seabattle.sea.dealing import deal
from seabattle.sea.errors import SeaBattleError, flag, one_of, whole_number
from seabattle.sea.layout import SEATS, Layout

_UNPAID = {
    Unpaid.FROM_CODE: "it was played from code",
    Unpaid.SEEDED: "this game is dealt the same way every time",
    Unpaid.PREPARED: "this game was set up in advance",
    Unpaid.OTHER_RULES: "only the standard rules pay",
    Unpaid.OWN_BOT: "only the built-in levels and friends pay",
    Unpaid.NO_MOVE: "no move was played",
    Unpaid.NOT_STORED: "the game could not be stored",
    Unpaid.PLAYED_ELSEWHERE: "the game went on in another notebook",
}
_ARRANGE = "Arrange your fleet, then press Start battle."
_STOOD_IN = "The computer finished this game while you were away, so it earns you no points."
_HALVED = ", halved since you used the heatmap, tips, tutor, Analyser or an overlay"
_BOT_TROUBLE = {
    "slow": "is still thinking. You can wait, choose another level, or start a new game.",
    "failed": "could not move. Press Try again, or choose another level.",
}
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


class WhyThere(NamedTuple):
    """The answer to "why did it fire there?"."""

    heatmap: Callable[[], PlottableMap | Floats]
    """For Python."""
    sea: Any
    """The sea that was fired at, as it stood, with the map and the shots on it."""
    text: str
    view: Any = None
    """What the shooter saw, if the other side knows it too."""


class _WhyAsked(NamedTuple):
    seat: int
    number: int
    answer: Callable[[], WhyThere]
    """This is slow."""
    queue: Hashable


class Replacement(NamedTuple, Generic[G]):
    """A newly dealt match. It is dropped if the old one has been replaced while it was being dealt."""

    old: Match[G]
    new: Match[G]


class BattleSession(Session[G]):
    """A battle between `preferences.seats`, each a person or a bot. With no `match`, it deals one."""

    def __init__(
        self,
        preferences: Preferences,
        scheduler: Scheduler,
        *,
        seed: int | None = None,
        match: Match[G] | None = None,
    ) -> None:
        self.preferences, self.seeded, root = preferences, seed is not None, root_seed(seed)
        # Each fleet and the computer have their own stream, so drawing from one never moves another.
        self._fleet_streams = [stream(root, seat) for seat in SEATS]
        super().__init__(match or self.deal_preferred(), scheduler, seeded=self.seeded)
        self._why: _WhyAsked | None = None
        self._clock_timer = Timer(self)
        self._deadline: float | None = None
        self.subscribe(self._run_clock)
        self.computer = Computer(self, self._fleet_streams, stream(root, _BOT_STREAM))

    @abstractmethod
    def explain_move(self, game: G, seat: int, number: int, mover: Mover) -> WhyThere:
        """Why this seat made its move of this number, as far as the other may know."""

    @abstractmethod
    def ending_reason(self, game: G, seat: int, foe: Foe) -> str:
        """Tells this seat how a game that was played out ended."""

    # Dealing, which can be slow

    def deal_preferred(self) -> Match[G]:
        chosen = self.preferences
        return self.deal(chosen.rules, chosen.seats, chosen.fleets)

    def deal_again(self, old: Match[G], rules: BoardRules, fleets: Fleets, starter: int) -> Replacement[G]:
        """Between the people of `old` or, if that was against the computer, as preferred."""
        if old.level:
            return Replacement(old, self.deal(rules, self.preferences.seats, fleets, starter))
        new = self.deal(rules, [Seat(seat.name, help=seat.help) for seat in old.seats], fleets, starter)
        new.help_allowed = old.help_allowed
        return Replacement(old, new)

    def deal(self, rules: BoardRules, seats: Sequence[Seat], fleets: Fleets, starter: int = 0) -> Match[G]:
        first, second = (fleets[seat] or self._random_fleet(rules, seat) for seat in SEATS)
        seated = tuple(replace(seats[seat], arranged=fleets[seat] is not None) for seat in SEATS)
        game = self.kind.new_game(rules, first, second, starter)
        return Match(self.kind, game, seated, is_saved=not self.seeded)

    def _random_fleet(self, rules: BoardRules, seat: int) -> Layout:
        return Layout(rules, tuple(deal(rules, self._fleet_streams[seat])))

    # Set-up

    @on(wire.Place)
    def place(self, who: Connection, command: wire.Place) -> None:
        self.match.require_placing(who.own_seat)
        self.match.lay(who.own_seat, with_ship_placed(self.match.game.layouts[who.own_seat], command))

    def _deal_fleet(self, who: Connection, _: object) -> Layout:
        self.match.require_placing(who.own_seat)
        return self._random_fleet(self.match.game.rules, who.own_seat)

    @on(wire.Shuffle, prepare=_deal_fleet)
    def shuffle(self, who: Connection, _: object, layout: Layout) -> None:
        self.match.lay(who.own_seat, layout)

    @on(wire.Start)
    def start(self, who: Connection, _: object) -> None:
        self.match.start(who.own_seat, on_page=who.page)

    @on(wire.SetName)
    def set_name(self, who: Connection, command: wire.SetName) -> None:
        if self.in_a_room:
            raise SeaBattleError("Only your teacher can change your name.")
        match, seat, name = self.match, who.own_seat, checked_name(command.value)
        first_win = who.is_owner and match.needs_name(seat)
        if match.phase != "setup" and who.name and not first_win:
            raise SeaBattleError("A name can change only during set-up.")
        other = match.seats[1 - seat].name
        if name_key(name) == name_key(other):
            raise SeaBattleError(f"The other player is called {other}. Choose another name.")
        who.name = name
        if who.is_owner:
            self.preferences.choose(seat, name=name)
        if first_win or not match.game.over:  # Someone who joins after the end did not play that game.
            match.rename(seat, name)

    # The computer, and help

    @property
    def bot(self) -> Level | None:
        """The computer's level, or None between two people."""
        return self.computer.levels[self.match.level] if self.match.level else None

    @on(wire.SetLevel)
    def set_level(self, _: Connection, command: wire.SetLevel) -> None:
        level = self.computer.level_name(command.value)
        for seat in SEATS:
            if self.match.seats[seat].level:
                self.match.seat_bot(seat, level)
            if self.preferences.seats[seat].level:
                self.preferences.choose(seat, level=level)
        self.notify(Notice.BOT_MISSING, None)

    @on(wire.SetPace)
    def set_pace(self, _: Connection, command: wire.SetPace) -> None:
        self.computer.pace = one_of(command.value, "pace", self.kind.paces)

    @on(wire.Step)
    def step_computer(self, *_: object) -> None:
        self.computer.step()

    @property
    def heatmaps(self) -> tuple[str, ...]:
        return (*self.kind.heatmaps, "bot") if self.bot and self.bot.has_heatmap else self.kind.heatmaps

    def set_help(self, who: Connection, **changes: Any) -> None:
        super().set_help(who, **changes)
        if who.is_owner:
            preferred = self.preferences.seats[who.own_seat].help
            self.preferences.choose(who.own_seat, help=replace(preferred, **changes))

    @on(wire.AllowHelp)
    def allow_help(self, _: Connection, command: wire.AllowHelp) -> None:
        if not self.bot:
            self.match.allow_help(command.value)

    # Why did it fire there?

    def why(self, seat: int, square: object) -> _WhyAsked:
        """About the latest move that fired at this seat's square, or at any."""
        game, shooter = self.match.game, 1 - seat
        wanted = None if square is None else game.rules.square(square)
        aims = self.kind.aims(game, shooter)
        numbers = [number for number, each in enumerate(aims) if (wanted in each if wanted else each)]
        if not numbers:
            raise SeaBattleError(
                f"{self.foe(seat).opening} has not fired {f'at {wanted}' if wanted else 'yet'}."
            )
        mover = self.match.seats[shooter].movers[numbers[-1]]
        answer = partial(self.explain_move, game.copy(), shooter, numbers[-1], mover)
        return _WhyAsked(seat, numbers[-1], answer, mover.level.queue if mover.level else NOW)

    @on(wire.AskWhy)
    def ask_why(self, who: Connection, command: wire.AskWhy) -> None:
        """The answer is on show until the next move. Asking the same again puts it away."""
        asked = self.why(who.own_seat, command.square)
        again = self._why and (command.square is None or self._why.number == asked.number)
        self._why = None if again else asked

    def why_on_show(self, seat: int) -> WhyThere | Pending | None:
        if not self._why or self._why.seat != seat:
            return None
        return self.background.get("why", self._why.answer, queue=self._why.queue)

    def moved(self) -> None:
        self._why = None
        super().moved()

    # The clock between two people (A9)

    def _run_clock(self, event: Event) -> None:
        """It runs in battle, once both players have joined, while either of them is there."""
        if not isinstance(event, Settled | Closed):
            return
        match, now = self.match, self.scheduler.now()
        players = [each for each in map(self.seated, SEATS) if each and each.name]
        attended = len(players) == len(SEATS) and any(each.present for each in players)
        match.run_clock(match.phase == "battle" and attended and not self.closed, now)
        deadline = match.clock.deadline if match.clock else None
        if deadline is None:
            self._clock_timer.cancel()
        elif deadline != self._deadline or not self._clock_timer.pending:
            self._clock_timer.set(max(deadline - now, 0), self._send_plans)
        self._deadline = deadline

    def _send_plans(self) -> None:
        for seat in self.match.waiting_for:
            self.match.play(seat, self.match.seats[seat].plan or (), Mover(By.CLOCK))

    # Ending, and another game

    def _before_resigning(self, *_: object) -> Question | None:
        in_battle = self.match.phase == "battle"
        return Question("Resign this game?", "Yes, resign", "Keep playing") if in_battle else None

    @on(wire.Resign, ask=_before_resigning)
    def resign(self, who: Connection, _: object) -> None:
        self.match.resign(who.own_seat)

    def _before_new_game(self, *_: object) -> Question | None:
        in_battle = self.match.phase == "battle"
        return Question("Leave this game unfinished?", "Yes, new game", "Keep playing") if in_battle else None

    def _deal_new_game(self, *_: object) -> Replacement[G]:
        """With the same guests, if there are any, and otherwise as the owner prefers."""
        old, chosen = self.match, self.preferences
        if not self.guests:
            return Replacement(old, self.deal_preferred())
        starter = 1 - old.game.starter if old.started else 0
        rules = old.game.rules  # The guests agreed to these, whatever the owner's own are.
        fleets = chosen.fleets if rules.layout_key == chosen.rules.layout_key else (None, None)
        return self.deal_again(old, rules, fleets, starter)

    @on(wire.NewGame, ask=_before_new_game, prepare=_deal_new_game)
    def new_game(self, who: Connection, _: object, dealt: Replacement[G]) -> None:
        if self.match is dealt.old:
            self.open(dealt.new)

    @on(wire.Rematch)
    def rematch(self, who: Connection, _: object) -> None:
        """It begins once everyone who is connected to a seat has asked for it."""
        if self.in_a_room:
            raise SeaBattleError("Only your teacher can begin another game.")
        match = self.match
        if match.game.over:
            match.set_ready(who.own_seat, True)
            if all(match.seats[each].ready or not self.seated(each) for each in SEATS):
                self.afterwards(partial(self.act, wire.NewGame()))

    def fit_to_match(self) -> None:
        """Guests keep their seats if the match has them free, and otherwise lose them."""
        for seat in SEATS:
            if (level := self.match.seats[seat].level) and level not in self.computer.levels:
                self.match.seat_bot(seat, self.preferences.level)
                if not self.match.game.over:
                    gone = f"This game was against the bot {level!r}, which is not here. Choose a level."
                    self.notify(Notice.BOT_MISSING, gone)
        if not self.has_room_for_guests(self.match):
            for guest in self.guests:
                self.send_away(guest)
        super().fit_to_match()

    def has_room_for_guests(self, match: Match[G]) -> bool:
        return not match.game.over and not any(match.seats[guest.own_seat].level for guest in self.guests)

    @property
    def joined_guest(self) -> Connection | None:
        """Whoever would lose their seat if the link closed."""
        return next((guest for guest in self.guests if guest.name or guest.present), None)

    # What a player is shown

    def match_state(self, who: Connection) -> wire.MatchState:
        state, clock = super().match_state(who), self.match.clock
        state.pace, state.rematch = self.computer.pace, not self.in_a_room
        state.friend = self._friend_state(1 - who.own_seat)
        if self.match.game.over:
            state.ending = self._ending(who)
        elif clock:
            state.clock = wire.ClockState(round(clock.left(self.scheduler.now()), 1), clock.running)
        return state

    def urgent_status(self, who: Connection) -> str | None:
        """Words that matter more than the news of the game, if there are any."""
        match, foe = self.match, self.foe(who.own_seat)
        if not who.name:
            return f"{foe.opening} has invited you to a game. Give your name to join."
        if self.bot and self.computer.trouble and who.is_owner:
            return f"{self.bot.title} {_BOT_TROUBLE[self.computer.trouble]}"
        if match.phase == "setup":
            return self.set_up_status(who)
        if match.phase == "over" and match.seats[who.own_seat].stood_in:
            return _STOOD_IN
        if match.phase == "over" or self.bot:
            return None
        other = self.seated(1 - who.own_seat)
        if other is None and who.is_owner:
            return f"To go on with {foe}, press Invite a friend and send the new link."
        if who.seat in match.waiting_for:
            return None
        if other and not other.name:
            return f"Waiting for {foe} to open the new link…"
        if not other or not (other.present or other.is_owner):
            return f"Waiting for {foe}, who is not connected. The same link leads back to the game."
        return None

    def set_up_status(self, who: Connection) -> str:
        match, foe = self.match, self.foe(who.own_seat)
        if match.seats[who.own_seat].ready:
            return f"Your fleet is placed. Waiting for {foe}…"
        if self.bot and not who.is_owner:
            return f"You are playing the computer. {_ARRANGE}"
        if match.rules_changed and not who.is_owner:
            return f"{foe.opening} changed a rule, so both fleets were dealt afresh. {_ARRANGE}"
        if match.clock:
            return f"{_ARRANGE} You will then have {match.clock.seconds:.0f} seconds to plan each round."
        return _ARRANGE

    def _friend_state(self, seat: int) -> wire.FriendState | None:
        match, friend = self.match, self.seated(seat)
        if match.seats[seat].level:
            name = match.seats[seat].name
            return wire.FriendState(name, False, True, "away, so the computer is playing") if name else None
        present = bool(friend and friend.present)
        notes = ["connected" if present else "not connected"]
        if match.seats[seat].ready:
            notes.append("fleet placed" if match.phase == "setup" else "wants a rematch")
        if match.phase == "battle" and match.kind.simultaneous and seat not in match.waiting_for:
            notes.append("orders sent")
        joined = friend.name if friend else ""
        return wire.FriendState(joined or match.seats[seat].name, present, bool(joined), ", ".join(notes))

    def _ending(self, who: Connection) -> wire.Ending:
        match, seat = self.match, who.own_seat
        game, foe, winner = match.game, self.foe(seat), match.seats[seat].name
        if match.seats[seat].stood_in:
            return wire.Ending("drawn", "Game over", _STOOD_IN)
        if game.resigned is None:
            reason = self.ending_reason(game, seat, foe)
        else:
            reason = f"{'You' if game.resigned == seat else foe.opening} resigned."
        if game.winner is None:
            return wire.Ending("drawn", "Draw", reason)
        if game.winner != seat:
            return wire.Ending("lost", "Defeat", reason)
        if name_key(who.name) != name_key(winner):
            return wire.Ending("won", "Victory", f"{winner} won this game, before you joined.")
        return wire.Ending("won", "Victory", reason, _points(match, seat), match.needs_name(seat))


def _points(match: Match[Any], winner: int) -> str:
    scoring = match.scoring
    if scoring.unpaid:
        return f"No points: {_UNPAID[scoring.unpaid]}."
    if match.write_failed:
        return f"No points yet: {_UNPAID[Unpaid.NOT_STORED]}. It is being tried again."
    beaten = "a friend" if scoring.weakest == FRIEND else scoring.weakest.title()
    halved = _HALVED if scoring.helped[winner] else ""
    return f"{scoring.points(winner)} points for beating {beaten}{halved}."


def with_ship_placed(layout: Layout, command: wire.Place) -> Layout:
    # A dragged ship can hang over any edge, and should then be told so like any other.
    row = whole_number(command.row, "row", -LONGEST_SIDE, 2 * LONGEST_SIDE)
    column = whole_number(command.column, "column", -LONGEST_SIDE, 2 * LONGEST_SIDE)
    kinds = {kind.name.lower(): kind for kind in layout.rules.fleet}
    exact = next((kind for kind in layout.rules.fleet if kind.name == command.ship), None)
    kind = exact or kinds[one_of(command.ship, "The ship", kinds)]
    return layout.replacing(Ship.lying(kind, (row, column), flag(command.across, "across")))


def unknown_mover(mover: Mover) -> str:
    """Why a move's own bot cannot be asked."""
    if mover.level_name:
        return f"{mover.level_name.capitalize()} made this move, and that bot is not here now."
    return "It is not known which level made this move."
