"""The activities in which students play: Hide, Hunt and Pair."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from typing import Any

from seabattle.armada.page.session import ArmadaSession
from seabattle.games import kind_of_rules
from seabattle.play.battle import BattleSession, Preferences, with_ship_placed
from seabattle.play.kind import GameKind
from seabattle.play.match import Ended, Match, Moved, Seat
from seabattle.play.session import Settled, WatchScreen
from seabattle.play.wire import Place, Start
from seabattle.room import wire
from seabattle.room.activity import Activity, AnyMatch, AnySession, Players, Playing
from seabattle.room.records import Entry, Records, Student, Task, Total
from seabattle.screens import drawing
from seabattle.screens.background import LATER, Background
from seabattle.screens.screen import Event, Screen, Timer
from seabattle.screens.wire import Command
from seabattle.sea.board import BoardRules, Floats
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import SEATS, Layout
from seabattle.sea_battle import Rules, checked_rules
from seabattle.sea_battle.coaching.occupancy import Occupancy, occupancy
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.kind import HIDER, HUNTER, HuntGame, par_of, practice_hunt
from seabattle.sea_battle.page.scene import sea
from seabattle.sea_battle.page.session import HuntReplay, HuntSession, SeaBattleSession
from seabattle.sea_battle.view import HIT, SUNK, View
from seabattle.store.saved_games import AnyGame, to_json

FEWEST_TO_MAP = 3
"""A map of fewer fleets would give them away."""
_TASK = "Hide your fleet where the computer will be slow to find it, then press Hand in."


def hiding_task(rules: Rules) -> Task:
    Layout.random(rules)  # A fleet that does not fit is refused now, and not on each phone.
    return Task(0, "hide", View(rules).share())


class Hiding(Activity):
    """No fleet is ever shown, since it may be hunted.

    A fleet counts once it is changed or handed in. As it was dealt, it says nothing of how people hide.
    """

    rules: Rules

    def __init__(self, records: Records, task: Task) -> None:
        super().__init__(records, task)
        self.rules = View.parse(task.subject).rules
        self._layouts = _fleets(task, records.entries(task, with_removed=True))  # They may be readmitted.

    def newcomers(self, students: list[Student]) -> list[Student]:
        return [] if self.task.revealed else [each for each in students if each.number not in self._layouts]

    def deal(self, newcomers: int) -> list[Layout]:
        return [Layout.random(self.rules) for _ in range(newcomers)]

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:
        self._layouts |= {student.number: fleets.pop() for student in newcomers}

    def carry_out(self, student: Student, command: Command, fleet: Layout | None) -> None:
        if not (layout := fleet or self._layouts.get(student.number)):
            raise SeaBattleError("Your fleet is still being dealt. Try again in a moment.")
        if isinstance(command, Place):
            layout = with_ship_placed(layout, command)
        entry = self.records.entry(self.task, student)
        done = isinstance(command, Start) or bool(entry and entry.done)
        self._layouts[student.number] = layout
        self.records.enter(Entry(self.task.number, student.number, str(layout), done=done))

    def scene(self, student: Student) -> wire.HidingSnapshot | str:
        entry, revealed = self.records.entry(self.task, student), self.task.revealed
        if revealed and not entry:
            return "The fleets are in. Look at the teacher's screen."
        if not (layout := self._layouts.get(student.number)):
            return "One moment…"
        done, status = bool(entry and entry.done), _TASK
        if entry and revealed:
            status = "The computer is trying your fleet…"
            if entry.score is not None:
                status = f"The computer's Hard level takes {entry.score:.1f} shots on average to sink it."
        elif done:
            status = "Your fleet is handed in. You can still move ships until the results are revealed."
        return wire.HidingSnapshot(
            rows=self.rules.rows,
            cols=self.rules.cols,
            status=status,
            room=self.records.name,
            name=student.name,
            own=sea(View(self.rules), layout),
            open=not revealed,
            done=done,
        )

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        entries = self.records.entries(self.task)
        if not self.task.revealed:
            done = sum(entry.done for entry in entries)
            count = f"{done} of {self.taking_part(present)}\nhave handed in a fleet"
            return wire.Exhibit(status=_TASK, count=count, revealable=True)
        rows = list(map(self._row, sorted(entries, key=lambda entry: -(entry.score or 0))))
        table = wire.DeskTable("Shots that the computer needs", ["Fleet of", "On average"], rows)
        if len(entries) < FEWEST_TO_MAP:
            why = f"Where the class hid is shown for {FEWEST_TO_MAP} fleets or more, to keep each secret."
            return wire.Exhibit(status=why, table=table)
        found = background.get("hid", occupancy, tuple(self._layouts[entry.student] for entry in entries))
        if not isinstance(found, Occupancy):
            return wire.Exhibit(status="Counting…", table=table)
        maps = {"Where the class hid": found.shares, "Fleets placed at random": found.expected}
        top = float(max(shares.max() for shares in maps.values()))
        boards = [self._board(title, shares, top) for title, shares in maps.items()]
        return wire.Exhibit(status=repr(found), table=table, boards=boards)

    def _row(self, entry: Entry) -> wire.DeskRow:
        shots = "…" if entry.score is None else f"{entry.score:.1f}"
        cells = [self.records.name_of(entry.student), shots]
        return wire.DeskRow(cells, action="hunt", student=entry.student)

    def _board(self, title: str, shares: Floats, top: float) -> wire.DeskBoard:
        board, note = sea(View(self.rules)), "The share of the fleets with a ship on each square."
        board.heat = drawing.heat("Fleets", note, shares, "share")
        board.heat.top, board.tally = top, ""
        return wire.DeskBoard(title, board)


def _fleets(task: Task, entries: list[Entry]) -> dict[int, Layout]:
    """By student."""
    rules = View.parse(task.subject).rules
    return {entry.student: Layout.parse(entry.answer, rules) for entry in entries}


def latest_fleets(records: Records) -> dict[int, Layout]:
    """By student, from the latest time that the class hid."""
    hides = records.tasks_of("hide")
    return _fleets(hides[-1], records.entries(hides[-1])) if hides else {}


def unscored(records: Records) -> list[tuple[Task, Entry]]:
    """The fleets that Hard has yet to try, the latest first."""
    hides = reversed(records.tasks_of("hide"))
    return [(task, entry) for task in hides for entry in records.entries(task) if entry.score is None]


def score_fleet(records: Records, task: Task, entry: Entry) -> None:
    """Its score is the shots that Hard takes on average. This is slow."""
    rules = View.parse(task.subject).rules
    records.give_score(entry, round(par_of(rules, Layout.parse(entry.answer, rules)), 2))


def hunt_task(records: Records, rules: Rules, layout: Layout | str | None) -> Task:
    """A `Layout` keeps its own rules. Salvo is left out, since it needs someone to fire back."""
    rules = replace(checked_rules(layout.rules) if isinstance(layout, Layout) else rules, salvo=False)
    game = HuntGame(rules, Layout.random(rules) if layout is None else layout)
    hiders = (hider for hider, fleet in latest_fleets(records).items() if fleet.ships == game.layout.ships)
    return Task(0, "hunt", to_json(game), hider=next(hiders, None))


class Hunting(Playing):
    rules: Rules

    def session_of(self, players: Players, match: AnyMatch) -> HuntSession:
        def enter(event: Event) -> None:
            if isinstance(event, Moved):
                squares = " ".join(str(shot.square) for shot in match.game.moves)
                shots = len(match.game.moves) if match.game.over else None
                self.records.enter(Entry(self.task.number, players[0], squares, shots, done=match.game.over))

        session = HuntSession(match, self.records.scheduler)
        session.subscribe(enter)
        return session

    def welcome(self, newcomers: list[Student], fleets: list[Layout]) -> None:
        for student in newcomers:
            game = HuntGame(self.rules, self.sample.layouts[HIDER])
            self.add((student.number, None), practice_hunt(game, student.name))

    def place_of(self, student: Student) -> tuple[AnySession, int] | None:
        """Once the fleet is on the projector, an unfinished hunt cannot go on."""
        place = super().place_of(student)
        return None if place and self.task.revealed and not place[0].match.game.over else place

    def scene(self, student: Student) -> str:
        return "The hunt is over. Look at the teacher's screen." if self.task.revealed else "One moment…"

    def screen_of(self, student: Student) -> Screen:
        if not (self.task.revealed and student.number in self.places):
            raise SeaBattleError("A hunt can be shown only after Reveal, since it gives the fleet away.")
        game = self.sessions[student.number, None].match.game.copy()
        if not game.over:
            game.resign(HUNTER)
        return HuntReplay(game, HUNTER, [student.name, "The fleet"], [None, None], self.records.scheduler)

    def exhibit(self, background: Background, present: list[Student]) -> wire.Exhibit:
        views = {student: match.game.view(HUNTER) for (student, _), match in self.matches.items()}
        hunters = sorted(views.items(), key=lambda hunter: self._rank(*hunter))
        whose = f"{self.records.name_of(self.task.hider)}'s" if self.task.hider else "the hidden"
        if not self.task.revealed:
            done = len(hunters) - self.unfinished
            return wire.Exhibit(
                status=f"Sink {whose} fleet in as few shots as you can. {done} of {len(hunters)} are done.",
                revealable=True,
                progress=[self._progress(student, view) for student, view in hunters],
            )
        fleet, hard = self.sample.layouts[HIDER], ""
        if isinstance(par := background.get("par", par_of, self.rules, fleet, queue=LATER), float):
            hard = f"The computer's Hard level takes {par:.1f} shots on average. "
        board = sea(View(self.rules), fleet)
        board.tally = ""
        rows = [self._result(student, view, par, background) for student, view in hunters]
        return wire.Exhibit(
            status=f"{hard}Luck is hits beyond those expected. Skill is 100% if each shot was the likeliest.",
            boards=[wire.DeskBoard(f"{whose[0].upper()}{whose[1:]} fleet", board)],
            table=wire.DeskTable("The hunt", ["Student", "Shots", "Against Hard", "Luck", "Skill"], rows),
        )

    def _rank(self, student: int, view: View) -> tuple[float, ...]:
        """The leader first, and last whoever hid the fleet, since they know where it is."""
        return student == self.task.hider, -_share_hit(view), not view.history, len(view.history)

    def _progress(self, student: int, view: View) -> wire.DeskRow:
        shots = counted(len(view.history), "shot")
        return wire.DeskRow([self._called(student), shots], round(_share_hit(view), 2))

    def _result(self, student: int, view: View, par: object, background: Background) -> wire.DeskRow:
        shots, luck, skill = len(view.history), "…", "…"
        against = f"{shots - par:+.1f}" if isinstance(par, float) else "…"
        review = background.get(f"review {student}", reviewing, view, queue=LATER)
        if isinstance(review, ShotReview) and not review._ungraded:
            luck, skill = f"{review.luck:+.1f}", "–" if review.skill is None else f"{review.skill:.0%}"
        figures = [str(shots), against if _share_hit(view) == 1 else "unfinished", luck, skill]
        cells = [self._called(student), *(figure.replace("-", "−") for figure in figures)]
        return wire.DeskRow(cells, action="replay" if shots else None, student=student)

    def _called(self, student: int) -> str:
        return self.records.name_of(student) + (" (who hid it)" if student == self.task.hider else "")


def _share_hit(view: View) -> float:
    """Of the fleet's squares."""
    return (view.cells.count(HIT) + view.cells.count(SUNK)) / sum(view.rules.lengths)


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
