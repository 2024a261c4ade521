"""Pair: a round of games between students. The computer plays the odd one out, and for anyone who leaves."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from seabattle.games import kind_of_game
from seabattle.play import events
from seabattle.play.building import new_session
from seabattle.play.dealer import Preferences
from seabattle.play.match import Match
from seabattle.play.screens.background import Background
from seabattle.play.screens.locking import Timer, locked
from seabattle.play.screens.screen import Screen
from seabattle.play.seat import Seat
from seabattle.play.session import Session
from seabattle.play.watching import WatchScreen
from seabattle.room import wire
from seabattle.room.pairing import paired
from seabattle.room.playing import COMPUTER_LEVEL, Players, Playing
from seabattle.room.records import Entry, Records, Student, Task
from seabattle.sea.duel import SEATS
from seabattle.sea.errors import counted

SECONDS_UNTIL_REPLACED = 45.0
_SCORES = {"won": 1.0, "drawn": 0.5, "lost": 0.0, "left": 0.0}
_LETTERS = {"miss": "o", "near": "o", "hit": "x", "burning": "x", "wreck": "#"}


class Pairs(Playing):
    def __init__(self, records: Records, task: Task) -> None:
        self._absences: dict[Players, Timer] = {}
        self._small_seas: dict[Players, tuple[int, list[str]]] = {}
        super().__init__(records, task)

    def begin(self, present: Sequence[Student]) -> None:
        with locked():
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
            players = (one, None) if other is None else (other, one)
            self._begin_game(players, self._dealt(players))

    def prepare_for(self, student: Student) -> None:
        """A late arrival, such as a phone that was locked, takes the computer's place in set-up."""
        while not self.has_game(student):
            alone = self._setting_up_alone(student)
            players = (student.number, None) if alone is None else (alone, student.number)
            session = self._dealt(players)
            with locked():
                if self.has_game(student) or alone != self._setting_up_alone(student):
                    continue  # Someone else arrived, or began, while it was being dealt.
                if alone is not None:
                    session.match.lay(0, self.drop((alone, None)).match.game.layouts[0])
                self._begin_game(players, session)

    def _setting_up_alone(self, newcomer: Student) -> int | None:
        """A student who is about to play the computer, and has not yet played the newcomer."""
        with locked():
            met = {entry.opponent for entry in _rounds(self.records) if entry.student == newcomer.number}
            for (student, opponent), session in self.sessions.items():
                away = any(not guest.present for guest in session.guests)
                if opponent is None and not away and session.match.phase == "setup" and student not in met:
                    return student
        return None

    def _dealt(self, players: Players) -> Session[Any]:
        seats = [Seat(self.name_of(each)) if each else Seat(level=COMPUTER_LEVEL) for each in players]
        preferences = Preferences(self.rules, seats)
        return new_session(kind_of_game(self.sample), preferences, self.records.scheduler)[0]

    def _begin_game(self, players: Players, session: Session[Any]) -> None:
        with locked():
            self.add(players, session)
            if self.sessions.get(players) is session:
                self._enter(players, session.match)

    def add(self, players: Players, session: Session[Any]) -> None:
        session.match.pay_under_any_rules()  # The whole class plays by the same ones.
        super().add(players, session)

    def hear(self, players: Players, session: Session[Any], event: events.Event) -> None:
        if isinstance(event, events.Ended):
            self._enter(players, session.match)
        elif isinstance(event, events.Settled | events.Closed):
            self._mind_the_seats(players, session)

    def _enter(self, players: Players, match: Match[Any]) -> None:
        for seat, student in enumerate(players):
            if student:
                result = _result(match, seat)
                points = match.points if result == "won" else 0
                entry = Entry(self.task.number, student, result, _SCORES.get(result), match.game.over)
                entry.opponent, entry.points = players[1 - seat], points
                self.records.enter(entry)

    def _mind_the_seats(self, players: Players, session: Session[Any]) -> None:
        """The computer stands in for someone who keeps their partner waiting, until they are back."""
        match, timer = session.match, self._absences.setdefault(players, Timer(session.scheduler))
        if None in players or match.game.over or session.closed:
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
        stand_in = partial(session.run_and_publish, partial(match.seat_bot, away, COMPUTER_LEVEL))
        if self.records.students[players[away] or 0].removed:
            timer.set(0, stand_in)
        elif not timer.pending:
            timer.set(SECONDS_UNTIL_REPLACED, stand_in)

    def screen_of(self, student: Student) -> Screen:
        place = self.place_of(student)
        return WatchScreen(place[0]) if place else super().screen_of(student)

    def exhibit(self, background: Background) -> wire.Exhibit:
        games = [self._small(players, each.match) for players, each in self.sessions.items()]
        number = sum(task.kind == "pair" for task in self.records.tasks)
        finished = f"{len(games) - self.unfinished} of {counted(len(games), 'game')} finished"
        status = f"Round {number}, at {kind_of_game(self.sample).title}: {finished}. Tap a game to watch it."
        return wire.Exhibit(status=status, games=games, table=standings(self.records))

    def _small(self, players: Players, match: Match[Any]) -> wire.SmallGame:
        game, students = match.game, self.records.students
        moves, seas = self._small_seas.get(players, (-1, []))
        if moves != len(game.moves):
            seas = [_letters(game.view(1 - seat)) for seat in SEATS]
            self._small_seas[players] = len(game.moves), seas
        names = [
            students[each].name if each and not students[each].removed else "Computer" for each in players
        ]
        note = "placing fleets" if match.phase == "setup" else ""
        if game.over:
            note = "drawn" if game.winner is None else f"{names[game.winner]} won"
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
