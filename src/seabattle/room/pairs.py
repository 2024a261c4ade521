"""Pair: a round of games between students. The computer plays the odd one out, and for anyone who leaves."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from seabattle.armada.page.session import ArmadaSession
from seabattle.games import kind_of_game
from seabattle.play.battle import BattleSession
from seabattle.play.dealer import Preferences
from seabattle.play.kind import GameKind
from seabattle.play.match import Ended, Match, Seat
from seabattle.play.session import Session, Settled, WatchScreen
from seabattle.room import wire
from seabattle.room.activity import COMPUTER_LEVEL, Players, Playing
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.screens.background import Background
from seabattle.screens.screen import Event, Screen, Timer
from seabattle.sea.errors import counted
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea_battle.page.session import SeaBattleSession

SECONDS_UNTIL_REPLACED = 45.0
_SESSIONS: dict[GameKind[Any], type[BattleSession[Any]]] = {
    SeaBattleSession.kind: SeaBattleSession,
    ArmadaSession.kind: ArmadaSession,
}
_SCORES = {"won": 1.0, "drawn": 0.5, "lost": 0.0, "left": 0.0}
_LETTERS = {"miss": "o", "near": "o", "hit": "x", "burning": "x", "wreck": "#"}


class Pairs(Playing):
    def __init__(self, records: Records, task: Task) -> None:
        self._absences: dict[Session[Any], Timer] = {}
        self._small_seas: dict[Players, tuple[int, list[str]]] = {}
        super().__init__(records, task)
        if task.revealed:
            self._drop_unfinished()

    def session_of(self, match: Match[Any]) -> Session[Any]:
        match.any_rules_pay = True  # The whole class plays by the same ones.
        preferences = Preferences(self.rules, list(match.seats))
        return _SESSIONS[match.kind](preferences, self.records.scheduler, match=match)

    def deal(self, students: Sequence[Student]) -> list[Layout]:
        """One more, for the computer or a partner."""
        without_game = sum(not self.has_game(student) for student in students)
        return [Layout.random(self.rules) for _ in range(without_game + 1)] if without_game else []

    def begin(self, present: Sequence[Student], fleets: list[Layout]) -> None:
        entries = _rounds(self.records)
        scores = Counter[int]()
        met = Counter(
            frozenset((entry.student, entry.opponent)) for entry in entries if _first_of_pair(entry)
        )
        for entry in entries:
            scores[entry.student] += round(2 * (entry.score or 0))
        shuffled = random.sample([student.number for student in present], len(present))
        for one, other in paired(sorted(shuffled, key=lambda student: -scores[student]), met):
            # The first seat fires first, so it goes to the one who is behind.
            self._begin_game((one, None) if other is None else (other, one), fleets.pop(), fleets.pop())

    def welcome(self, student: Student, fleets: list[Layout]) -> None:
        """A late arrival, such as a phone that was locked, takes the computer's place in set-up."""
        if self.has_game(student) or self.task.revealed:
            return
        if (alone := self._setting_up_alone(student)) is None:
            self._begin_game((student.number, None), *fleets)
        else:
            arranged = self.drop((alone, None)).match.game.layouts[0]
            self._begin_game((alone, student.number), arranged, fleets[0])

    def _setting_up_alone(self, newcomer: Student) -> int | None:
        """A student who is about to play the computer, and has not yet played the newcomer."""
        met = {entry.opponent for entry in _rounds(self.records) if entry.student == newcomer.number}
        for (student, opponent), session in self.sessions.items():
            away = self.records.students[student].removed or any(not each.present for each in session.guests)
            if opponent is None and not away and session.match.phase == "setup" and student not in met:
                return student
        return None

    def _begin_game(self, players: Players, first: Layout, second: Layout) -> None:
        kind = kind_of_game(self.sample)
        seats = tuple(Seat(self.name_of(each)) if each else Seat(level=COMPUTER_LEVEL) for each in players)
        match = Match(kind, kind.new_game(self.rules, first, second), seats)
        self.add(players, match)
        self._enter(players, match)

    def hear(self, players: Players, session: Session[Any], event: Event) -> None:
        if isinstance(event, Ended):
            self._enter(players, session.match)
        elif isinstance(event, Settled):
            self._stand_in_for_absent(players, session)

    def _enter(self, players: Players, match: Match[Any]) -> None:
        for seat, student in enumerate(players):
            if student:
                result = _result(match, seat)
                points = match.points if result == "won" else 0
                entry = Entry(self.task.number, student, result, _SCORES.get(result), match.game.over)
                entry.opponent, entry.points = players[1 - seat], points
                self.records.enter(entry)

    def _stand_in_for_absent(self, players: Players, session: Session[Any]) -> None:
        """The computer stands in for someone who keeps their partner waiting, until they are back."""
        if session not in self._absences:
            self._absences[session] = Timer(session)
        match, timer = session.match, self._absences[session]
        if None in players or match.game.over:
            timer.cancel()
            return
        here = [bool((who := session.seated(seat)) and who.present) for seat in SEATS]
        for seat in SEATS:
            if here[seat] and match.seats[seat].level:
                match.seat_bot(seat, None)
        if sum(here) != 1 or match.level:
            timer.cancel()
            return
        away = here.index(False)
        stand_in = partial(match.seat_bot, away, COMPUTER_LEVEL)
        if self.records.students[players[away] or 0].removed:
            timer.set(0, stand_in)
        elif not timer.pending:
            timer.set(SECONDS_UNTIL_REPLACED, stand_in)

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

    def scene(self, student: Student, background: Background) -> str:
        return "The round is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def screen_of(self, student: Student) -> Screen:
        place = self.place_of(student)
        return WatchScreen(place[0]) if place else super().screen_of(student)

    def exhibit(self, background: Background, present: Sequence[Student]) -> wire.Exhibit:
        games = [self._small(players, match) for players, match in self.matches.items()]
        number = sum(task.kind == "pair" for task in self.records.tasks)
        finished = f"{len(games) - self.unfinished} of {counted(len(games), 'game')} finished"
        news = f"{finished}. Tap a game to watch it."
        if self.task.revealed:
            news = "the round has ended. A game that was cut short scores nothing."
        status = f"Round {number}, at {kind_of_game(self.sample).title}: {news}"
        return wire.Exhibit(status=status, endable=self.under_way, games=games, table=standings(self.records))

    def _small(self, players: Players, match: Match[Any]) -> wire.SmallGame:
        game = match.game
        moves, seas = self._small_seas.get(players, (-1, []))
        if moves != len(game.moves):
            seas = [_letters(game.view(1 - seat)) for seat in SEATS]
            self._small_seas[players] = len(game.moves), seas
        names = [self.name_of(each) if each else "Computer" for each in players]
        note = "placing fleets" if match.phase == "setup" else ""
        if game.winner is not None:
            note = (
                "the computer finished it"
                if match.seats[game.winner].stood_in
                else f"{names[game.winner]} won"
            )
        elif game.over:
            note = "drawn"
        return wire.SmallGame(players[0], names, seas, note)


def standings(records: Records) -> wire.DeskTable:
    """Over all of the room's rounds. A win scores 1 and a draw a half."""
    scores: dict[int, list[float]] = {}
    for entry in _rounds(records):
        scores.setdefault(entry.student, []).extend([] if entry.score is None else [entry.score])
    rows = [
        wire.DeskRow([records.students[student].name, f"{sum(own):g}", str(len(own))])
        for student, own in sorted(scores.items(), key=lambda each: -sum(each[1]))
    ]
    return wire.DeskTable("Standings", ["Student", "Score", "Games"], rows)


def _rounds(records: Records) -> list[Entry]:
    return [entry for task in records.tasks if task.kind == "pair" for entry in records.entries(task)]


def _first_of_pair(entry: Entry) -> bool:
    return entry.opponent is None or entry.student < entry.opponent


def _result(match: Match[Any], seat: int) -> str:
    if not match.game.over:
        return "unfinished"
    if match.seats[seat].level:
        return "left"
    return "drawn" if match.game.winner is None else "won" if match.game.winner == seat else "lost"


def _letters(view: Any) -> str:
    """The shots and wrecks of a view, which are what both players know."""
    chart = view._chart()
    letters = ["."] * (chart.rows * chart.cols)
    for mark, letter in _LETTERS.items():
        for row, column in chart.marks.get(mark, ()):
            letters[row * chart.cols + column] = letter
    return "".join(letters)


Pair = tuple[int, int | None]
"""Two students, or one and None for the computer."""
_MOST_STEPS = 20_000


def paired(ranked: Sequence[int], met: Counter[frozenset[int | None]]) -> list[Pair]:
    """`ranked` has the leader first, and `met` counts the games that each two have had.

    Each gets the nearest opponent below them that leaves the rest a pairing. With an odd number the
    computer is one more, ranked last.
    """
    field: list[int | None] = [*ranked, *[None] * (len(ranked) % 2)]
    attempts = (_search(field, met, allowed, iter(range(_MOST_STEPS))) for allowed in count())
    return next(pairs for pairs in attempts if pairs is not None)


def _search(
    field: list[int | None], met: Counter[frozenset[int | None]], allowed: int, steps: Iterator[int]
) -> list[Pair] | None:
    """None if some pair must have met more than `allowed` times, or the steps run out."""
    if not field:
        return []
    first, *rest = field
    assert first is not None
    for opponent in rest:
        if met[frozenset((first, opponent))] <= allowed and next(steps, None) is not None:
            others = _search([each for each in rest if each != opponent], met, allowed, steps)
            if others is not None:
                return [(first, opponent), *others]
    return None
