"""Pair: a round of games between students. The computer plays the odd one out, and for anyone who leaves."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any

from seabattle.armada.page.session import ArmadaSession
from seabattle.games import kind_of_rules
from seabattle.play.battle import BattleSession, Preferences
from seabattle.play.kind import GameKind
from seabattle.play.match import Ended, Match, Seat
from seabattle.play.session import Settled, WatchScreen
from seabattle.room import wire
from seabattle.room.activity import AnyMatch, AnySession, Players, Playing
from seabattle.room.records import Entry, Records, Student, Task, Total
from seabattle.screens.background import Background
from seabattle.screens.screen import Event, Screen, Timer
from seabattle.sea.board import BoardRules
from seabattle.sea.errors import counted
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea_battle.page.session import SeaBattleSession
from seabattle.store.saved_games import AnyGame, to_json

COMPUTER_LEVEL = "medium"
SECONDS_UNTIL_REPLACED = 45.0
_SESSIONS: dict[GameKind[Any], type[BattleSession[Any]]] = {
    SeaBattleSession.kind: SeaBattleSession,
    ArmadaSession.kind: ArmadaSession,
}
_SCORES = {"won": 1.0, "drawn": 0.5, "lost": 0.0, "left": 0.0}
_MOST_STEPS = 20_000
_LETTERS = {"miss": "o", "near": "o", "hit": "x", "burning": "x", "wreck": "#"}


def round_task(rules: BoardRules) -> Task:
    kind, fleet = kind_of_rules(rules), Layout.random(rules)
    return Task(0, "pair", to_json(kind.new_game(rules, fleet, fleet)))


class Pairs(Playing):
    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        if task.revealed:
            self._drop_unfinished()

    def session_of(self, players: Players, match: AnyMatch) -> AnySession:
        def hear(event: Event) -> None:
            if isinstance(event, Ended):
                self._enter(players, match)
            elif isinstance(event, Settled):
                self._stand_in_for_absent(players, session, absence)

        match.any_rules_pay = True  # The whole class plays by the same ones.
        preferences = Preferences(self.rules, list(match.seats))
        session = _SESSIONS[self.kind](preferences, self.records.scheduler, match=match)
        absence = Timer(session)
        session.subscribe(hear)
        return session

    def deal(self, newcomers: int) -> list[Layout]:
        """One more, for the computer."""
        return [Layout.random(self.rules) for _ in range(newcomers + 1)]

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:
        """A late arrival, such as a phone that was locked, takes the computer's place in set-up."""
        entries = self._all_rounds()
        met = Counter((entry.student, entry.opponent) for entry in entries)
        ranked = self.records.totals(random.sample(newcomers, len(newcomers)), entries)
        for one, other in paired([student.number for student, _, _ in ranked], met):
            if other:  # The first seat fires first, so it goes to the one who is behind.
                self._begin_game((other, one), fleets.pop(), fleets.pop())
            elif alone := next((each for each in self._setting_up_alone() if not met[one, each]), None):
                self._begin_game((alone, one), self.drop((alone, None)).game.layouts[0], fleets.pop())
            else:
                self._begin_game((one, None), fleets.pop(), fleets.pop())

    def _all_rounds(self) -> list[Entry]:
        return self.records.entries(*self.records.tasks_of("pair"))

    def _setting_up_alone(self) -> Iterator[int]:
        """The students who are here, and are about to play the computer."""
        for (student, opponent), match in self.matches.items():
            here = all(each.present for each in self.sessions[student, opponent].guests)
            if here and opponent is None and match.phase == "setup":
                yield student

    def _begin_game(self, players: Players, first: Layout, second: Layout) -> None:
        seats = tuple(Seat(self.records.name_of(each), None if each else COMPUTER_LEVEL) for each in players)
        match = Match(self.kind, self.kind.new_game(self.rules, first, second), seats)
        self.add(players, match)
        self._enter(players, match)

    def _enter(self, players: Players, match: AnyMatch) -> None:
        for seat, student in enumerate(players):
            if student:
                result = _result(match, seat)
                entry = Entry(self.task.number, student, result, _SCORES.get(result), match.game.over)
                entry.opponent, entry.points = players[1 - seat], match.points if result == "won" else 0
                self.records.enter(entry)

    def _stand_in_for_absent(self, players: Players, session: AnySession, timer: Timer) -> None:
        """The computer stands in for someone who keeps their partner waiting, until they are back."""
        match = session.match
        if None in players or match.game.over:
            timer.cancel()
            return
        away = [seat for seat in SEATS if not ((who := session.seated(seat)) and who.present)]
        for seat in SEATS:
            if seat not in away and match.seats[seat].level:
                match.seat_bot(seat, None)
        if len(away) != 1 or match.level:
            timer.cancel()
        elif self.records.student(players[away[0]] or 0).removed:
            timer.set(0, partial(match.seat_bot, away[0], COMPUTER_LEVEL))
        elif not timer.pending:
            timer.set(SECONDS_UNTIL_REPLACED, partial(match.seat_bot, away[0], COMPUTER_LEVEL))

    @property
    def under_way(self) -> bool:
        return self.unfinished > 0

    def reveal(self) -> None:
        """End the round. A game that is cut short scores nothing."""
        super().reveal()
        self._drop_unfinished()

    def _drop_unfinished(self) -> None:
        for players in [players for players, each in self.sessions.items() if not each.match.game.over]:
            self.drop(players)

    def scene(self, student: Student) -> str:
        return "The round is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def screen_of(self, student: Student) -> Screen:
        place = self.place_of(student)
        return WatchScreen(place[0]) if place else super().screen_of(student)

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        games = [self._small(players, match) for players, match in self.matches.items()]
        finished = len(games) - self.unfinished
        news = f"{finished} of {counted(len(games), 'game')} finished. Tap a game to watch it."
        if self.task.revealed:
            news = "the round has ended. A game that was cut short scores nothing."
        status = f"Round {len(self.records.tasks_of('pair'))}, at {self.kind.title}: {news}"
        entries = self._all_rounds()
        students = map(self.records.student, dict.fromkeys(entry.student for entry in entries))
        totals = self.records.totals(students, (entry for entry in entries if entry.done))
        standings = score_table("Standings", "Games", totals)
        return wire.Exhibit(status=status, endable=self.under_way, games=games, table=standings)

    def _small(self, players: Players, match: AnyMatch) -> wire.SmallGame:
        game, names = match.game, [self.records.name_of(each, "Computer") for each in players]
        if not game.over:
            note = "placing fleets" if match.phase == "setup" else ""
        elif game.winner is None:
            note = "drawn"
        elif match.seats[game.winner].stood_in:
            note = "the computer finished it"
        else:
            note = f"{names[game.winner]} won"
        seas = [_letters(game, seat, len(game.moves)) for seat in SEATS]
        return wire.SmallGame(players[0], names, seas, note)


def score_table(title: str, counted_as: str, totals: list[Total]) -> wire.DeskTable:
    rows = [wire.DeskRow([each.name, f"{round(total, 2):g}", str(count)]) for each, total, count in totals]
    return wire.DeskTable(title, ["Student", "Score", counted_as], rows)


def _result(match: AnyMatch, seat: int) -> str:
    if not match.game.over:
        return "unfinished"
    if match.seats[seat].level:
        return "left"
    return "drawn" if match.game.winner is None else "won" if match.game.winner == seat else "lost"


@lru_cache(maxsize=512)  # Twice the seas of a full room.
def _letters(game: AnyGame, owner: int, moves: int) -> str:
    """The shots and wrecks in this seat's sea after so many moves, which are what both players know."""
    chart = game.view(1 - owner)._chart()
    letters = ["."] * (chart.rows * chart.cols)
    for mark, letter in _LETTERS.items():
        for row, column in chart.marks.get(mark, ()):
            letters[row * chart.cols + column] = letter
    return "".join(letters)


def paired(ranked: Sequence[int], met: Counter[Players]) -> list[Players]:
    """`ranked` has the leader first, and `met` counts the games that a student has had with an opponent.

    Each gets the nearest opponent below them that leaves the rest a pairing. With an odd number the
    computer is one more, ranked last.
    """
    field: list[int | None] = [*ranked, *[None] * (len(ranked) % 2)]
    attempts = (_search(field, met, allowed, iter(range(_MOST_STEPS))) for allowed in count())
    return next(pairs for pairs in attempts if pairs is not None)


def _search(
    field: list[int | None], met: Counter[Players], allowed: int, steps: Iterator[int]
) -> list[Players] | None:
    """None if some pair must have met more than `allowed` times, or the steps run out."""
    if not field:
        return []
    first, *rest = field
    assert first is not None
    for opponent in rest:
        if met[first, opponent] <= allowed and next(steps, None) is not None:
            others = _search([each for each in rest if each != opponent], met, allowed, steps)
            if others is not None:
                return [(first, opponent), *others]
    return None
