"""Random commands from every connection, in every registered game and seating, with no widget."""

from functools import partial

import msgspec
import numpy as np
import pytest

import seabattle as sb
from seabattle.armada.page.session import ArmadaSession
from seabattle.games import BATTLES, KINDS
from seabattle.play.battle import Preferences
from seabattle.play.match import Seat
from seabattle.screens.screen import Connection, Role
from seabattle.sea_battle.kind import HUNT, SEA_BATTLE, HuntGame, practice_hunt
from seabattle.sea_battle.page.session import HuntSession, SeaBattleSession
from seabattle.store.saved_games import from_json, read_match, to_json, write_match

SMALL = {"rows": 6, "cols": 6, "fleet": [3, 2, 2]}
VARIANTS = {"salvo": {"salvo": True}, "named": {"announce": "hits"}, "silent": {"announce": "nothing"}}
GAMES = [
    *(pytest.param(kind, kind.standard_rules, id=kind.id) for kind in BATTLES),
    *(pytest.param(SEA_BATTLE, sb.Rules(**SMALL, **rule), id=name) for name, rule in VARIANTS.items()),
]
SEATINGS = {
    "owner and bot": (Role.OWNER, "easy"),
    "bot and guest": ("medium", Role.GUEST),
    "guest and owner": (Role.GUEST, Role.OWNER),
    "two guests": (Role.GUEST, Role.GUEST),
    "two bots": ("easy", "medium"),
}


def seat_everyone(kind, rules, seating, scheduler, seed=0):
    seats = [Seat(level=each) if isinstance(each, str) else Seat(f"P{n}") for n, each in enumerate(seating)]
    session_type = SeaBattleSession if kind is SEA_BATTLE else ArmadaSession
    session = session_type(Preferences(rules, seats), scheduler, seed=seed)
    people = [Connection(role, n, f"P{n}") for n, role in enumerate(seating) if isinstance(role, Role)]
    for who in *people, Connection(Role.GUEST):
        who.present = True
        session.change(partial(session.connect, who))
    return session, people, session.connections[-1]


def random_message(session, rng):
    """Any game's moves, so that most are refused."""
    rules, pick = session.match.game.rules, lambda *options: options[rng.integers(len(options))]
    row, column = int(rng.integers(rules.rows)), int(rng.integers(rules.cols))
    square, ship = str(rules.square((row, column))), pick(*rules.fleet).name
    message = pick(
        *[{"do": "fire", "square": square}] * 6,
        *[{"do": "order", "kind": "fire", "square": square}] * 3,
        *[{"do": "aim", "square": square}] * 3,
        {"do": "pencil", "squares": [square], "value": pick(True, False)},
        {"do": "order", "kind": "sonar", "square": square},
        {"do": "order", "kind": "move", "ship": ship, "direction": pick("up", "down", "left", "right")},
        {"do": "place", "ship": ship, "row": row, "column": column, "across": pick(True, False)},
        *({"do": do} for do in ("send", "salvo", "start", "shuffle", "replay", "rematch")),
    )
    return message | {"tick": session.tick, "sure": True}


def shown(who):
    return msgspec.to_builtins(who.snapshot())


def assert_nothing_hidden_is_shown(people, spectator):
    for who in people:
        assert all(ship["sunk"] for ship in shown(who)["enemy"]["ships"]) and shown(who)["error"] is None
    for sea in shown(spectator)["seas"]:
        assert all(ship["sunk"] for ship in sea["ships"]) and not sea.get("pings") and not sea["heat"]


def assert_it_would_come_back(match):
    game = from_json(to_json(match.game))
    again = read_match(write_match(match, 0), match.kind, game, [seat.name for seat in match.seats])
    assert [game.view(seat) for seat in (0, 1)] == [match.game.view(seat) for seat in (0, 1)]
    for was, now in zip(match.seats, again.seats, strict=True):
        assert (was.name, was.level, was.plan or None) == (now.name, now.level, now.plan)
        assert [mover.by for mover in was.movers] == [mover.by for mover in now.movers]


@pytest.mark.parametrize("seating", SEATINGS.values(), ids=SEATINGS)
@pytest.mark.parametrize(("kind", "rules"), GAMES)
def test_random_play_reaches_the_end_and_shows_nothing_hidden(kind, rules, seating, scheduler):
    play_at_random(*seat_everyone(kind, rules, seating, scheduler))


def test_the_one_game_for_one_side_is_played_at_random_too(scheduler):
    assert set(KINDS.values()) - set(BATTLES) == {HUNT}
    session = HuntSession(
        practice_hunt(HuntGame(sb.SEA_BATTLE, sb.Layout.random(sb.SEA_BATTLE, 0)), "P0"), scheduler
    )
    hunter = Connection(Role.GUEST, 0, "P0")
    session.connect(hunter)
    session.connect(spectator := Connection(Role.GUEST))
    play_at_random(session, [hunter], spectator)


def play_at_random(session, people, spectator):
    rng, match, scheduler = np.random.default_rng(1), session.match, session.scheduler
    for step in range(20_000):
        if match.game.over:
            break
        who = session.connections[rng.integers(len(session.connections))]
        before = match.game.moves, match.seats
        reply = who.send(random_message(session, rng))
        if reply.refused or who is spectator:
            assert (match.game.moves, match.seats) == before
        if step % 40 == 0 and not match.game.over:
            assert_nothing_hidden_is_shown(people, spectator)
            assert_it_would_come_back(match)
        scheduler.advance(0.5)
    assert match.game.over and [len(seat.movers) for seat in match.seats] == list(
        map(match.game.moves_made, (0, 1))
    )
    assert [len(sea["ships"]) for sea in shown(spectator)["seas"]] == [len(match.game.rules.fleet)] * 2
    assert_it_would_come_back(match)


@pytest.mark.parametrize(("kind", "rules"), GAMES)
def test_two_guests_agree_a_rematch_and_keep_their_names(kind, rules, scheduler):
    session, (first, second), _ = seat_everyone(kind, rules, SEATINGS["two guests"], scheduler)
    for who, do in (first, "start"), (second, "start"), (second, "resign"), (first, "rematch"):
        assert not who.send({"do": do, "tick": session.tick, "sure": True}).refused
    assert (session.match.game.winner, shown(first)["match"]["host"]) == (0, None)
    second.send({"do": "rematch", "tick": session.tick})
    assert (session.match.phase, session.match.names) == ("setup", ("P0", "P1"))


def test_a_plan_is_published_to_nobody_else(scheduler):
    kind = KINDS["armada"]
    session, people, _ = seat_everyone(kind, kind.standard_rules, SEATINGS["two guests"], scheduler)
    for who in people:
        who.send({"do": "start", "tick": session.tick})
    told = []
    for who in session.connections:
        who.on_publish = lambda who=who: told.append(who.seat)
    people[1].send({"do": "order", "kind": "fire", "square": "A1", "tick": session.tick})
    assert told == [1]
