"""A hunt with no widget or store, as a guest plays it."""

import msgspec
import numpy as np
import pytest

import seabattle as sb
from seabattle.screens.screen import Connection, Role
from seabattle.sea_battle.kind import HUNT, HuntGame, par_of, practice_hunt
from seabattle.sea_battle.page.session import HuntSession
from seabattle.store.saved_games import from_json, read_match, to_json, write_match

FLEET = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9"
SHIP_SQUARES = [str(square) for ship in sb.Layout.parse(FLEET, sb.SEA_BATTLE) for square in ship.squares]


class Student(Connection):
    def __init__(self, scheduler, rules=sb.SEA_BATTLE, fleet=FLEET):
        super().__init__(Role.GUEST, 0, "Ada")
        self.session = HuntSession(practice_hunt(HuntGame(rules, fleet), "Ada"), scheduler)
        self.session.connect(self)

    def do(self, do, **details):
        return self.send({"do": do, "tick": self.snapshot().tick, **details}).refused

    def fire(self, *squares):
        for square in squares:
            assert self.do("fire", square=square) is None


@pytest.mark.parametrize("announce", ["sinkings", "hits", "nothing"])
@pytest.mark.parametrize("fire_again", [True, False])
def test_nobody_fires_back_and_the_last_hit_ends_it(scheduler, announce, fire_again):
    student = Student(scheduler, sb.Rules(announce=announce, fire_again=fire_again))
    student.fire("J10", "J8", *SHIP_SQUARES[:-1])
    scheduler.advance(60)
    game = student.session.match.game
    assert (game.over, len(game.view(0).history), game.view(1).history) == (False, 18, ())
    student.fire(SHIP_SQUARES[-1])
    assert student.snapshot().match.ending.reason == "You sank the fleet in 19 shots."
    assert student.session.match.points == 0


def test_two_fleets_that_answer_alike_look_alike_to_the_hunter(scheduler):
    students = [Student(scheduler, fleet=fleet) for fleet in (FLEET, "A1-E1 J1-J4 H3-H5 E7-G7 D9-E9")]
    for student in students:
        assert student.do("heatmap", value="exact") is student.do("tips", value=True) is None
        student.fire("A1", "J10", "B1")
        assert student.do("resign", sure=True) and not student.session.match.game.over
        assert "finished game" in student.do("replay")
        student.snapshot()
    scheduler.advance()
    first, second = (msgspec.to_builtins(student.snapshot()) for student in students)
    assert first == second and first["enemy"]["heat"]["values"] and first["figures"] == []


def test_a_stored_hunt_goes_on(scheduler):
    student = Student(scheduler)
    student.fire("J10", "J8", "A1")
    match = student.session.match
    stored = read_match(
        write_match(match, 0), HUNT, from_json(to_json(match.game)), match.names, started=True
    )
    later = Student(scheduler)
    stored.allow_help(False)
    later.session.change(lambda: later.session.open(stored))
    assert stored.game.view(0) == match.game.view(0)
    assert "Help is off" in later.do("heatmap", value=True)
    later.fire(*SHIP_SQUARES[1:])
    assert from_json(to_json(stored.game)).sunk


def test_a_finished_hunt_is_reviewed_and_replayed(scheduler):
    student = Student(scheduler)
    student.fire("J10", *SHIP_SQUARES)
    game = student.session.match.game
    student.snapshot()
    scheduler.advance()
    figures = {figure.name: figure.value for figure in student.snapshot().figures}
    assert (figures["Shots"], figures["Luck"]) == ("18", f"{sb.review(game).luck:+.1f}")
    replay = sb.Replay(game)
    replay.step = 2
    assert [str(shot.square) for shot in replay.view.history] == ["J10", "A1"]
    assert student.do("replay") is None and student.snapshot().own.ships == []
    assert "only the hunter's side" in student.do("side", value=1)


def test_par_is_hards_mean_on_that_fleet():
    rules, rng, shots = sb.Rules(rows=6, cols=6, fleet=[3, 2]), np.random.default_rng(0), []
    for _ in range(150):
        game = HuntGame(rules, "A1-C1 F5-F6")
        while not game.over:
            game.fire(sb.bots.hard(game.view(0), rng))
        shots.append(len(game.moves))
    assert par_of(rules, game.layout) == pytest.approx(np.mean(shots), abs=4 * np.std(shots) / 150**0.5)
    assert par_of(rules, sb.Layout.parse("B3-D3 D5-E5", rules)) < np.mean(shots) - 2


def test_salvo_is_refused(scheduler):
    with pytest.raises(sb.SeaBattleError, match="Salvo"):
        Student(scheduler, sb.Rules(salvo=True))
