"""What one seat of a game of Sea Battle is shown: the seas, the tips and the news."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import groupby

import numpy as np

from seabattle.play.battle import BattleSession, WhyThere
from seabattle.play.match import Foe, Match
from seabattle.play.scene import battle_state, urgent_status
from seabattle.play.wire import Ending
from seabattle.screens import drawing
from seabattle.screens.background import LATER, Background
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Pending, Tip, TipMark
from seabattle.sea.board import Square
from seabattle.sea.chance import margin
from seabattle.sea.errors import SeaBattleError, counted, listed
from seabattle.sea.layout import Layout
from seabattle.sea.placements import indices
from seabattle.sea_battle.coaching.tips import TITLES, tips
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.evaluation.winning import Race, chance_in, shots_left
from seabattle.sea_battle.expert import lessons_from
from seabattle.sea_battle.game import Game, is_sunk
from seabattle.sea_battle.kind import fleet_of, variants_of
from seabattle.sea_battle.odds.deductions import proven_water
from seabattle.sea_battle.odds.placement_counts import count_map
from seabattle.sea_battle.page.heat import heat
from seabattle.sea_battle.page.wire import NamedHit, SeaBattleSea, SeaBattleSnapshot, WinChance
from seabattle.sea_battle.rules import Rules, ship_tags
from seabattle.sea_battle.view import Shot, ShotResult, View, latest_shots

_SECONDS_TO_DRAW_A_SHOT = 0.04


def scene(session: BattleSession[Game], who: Connection) -> SeaBattleSnapshot:
    match, seat, state = session.match, who.own_seat, battle_state(session, who, ending_reason)
    game, help = match.game, match.seats[seat].help
    mine, theirs = planned_view(match, seat), game.view(1 - seat)
    own, enemy = sea(theirs, game.layouts[seat]), sea(mine, game.layouts[1 - seat] if game.over else None)
    if state.heatmap and not game.over:
        level = session.bot and session.kind.with_present_memory(session.bot, game.rules)
        aiming = "Hard fires next at" if match.level == "hard" else "Hard would fire at"
        note = f"{aiming} an orange frame."
        own.heat = heat(state.heatmap, theirs, session.background, f"own {seat}", note, level)
        note = "Hard would fire at an orange frame."
        enemy.heat = heat(state.heatmap, mine, session.background, f"enemy {seat}", note, level)
    if isinstance(answer := session.why_on_show(seat), WhyThere):
        own = answer.sea
    with_bar = state.heatmap and match.phase == "battle"
    return SeaBattleSnapshot(
        rows=game.rules.rows,
        cols=game.rules.cols,
        status=urgent_status(session, who)
        or status_line(game, seat, session.foe(seat), state.ending, explain=help.tips, aims=len(mine.aimed)),
        match=state,
        tips=_tips(session, seat) if help.tips and not game.over else None,
        own=own,
        enemy=enemy,
        fire_again=game.rules.fire_again,
        variant=fleet_of(game.rules),
        variants=variants_of(game.rules),
        salvo_size=game.salvo_size if game.rules.salvo and match.started and game.turn == seat else 0,
        win_chance=_win_bar(game, seat, session.background) if with_bar else None,
        tutor=help.tutor,
        learnt=_learnt(session) if who.is_owner else "",
    )


def planned(match: Match[Game], seat: int) -> tuple[Square, ...]:
    """Python may have added aims of its own since, and those come first."""
    game, view = match.game, match.game.view(seat)
    aims = [square for square in match.seats[seat].plan or () if not view.fired_at(square)]
    return tuple(aims[: game.salvo_size - len(view.aimed)]) if seat in game.waiting_for else ()


def planned_view(match: Match[Game], seat: int) -> View:
    """What this seat knows, with the squares that it has aimed at so far."""
    return reduce(View.aiming_at, planned(match, seat), match.game.view(seat))


def public_sea(game: Game, owner: int) -> SeaBattleSea:
    return sea(game.view(1 - owner), game.layouts[owner] if game.over else None)


def sea(view: View, fleet: Layout | None = None, *, latest: bool = True) -> SeaBattleSea:
    """The sea that `view` looks at, with the ships afloat only if `fleet` is given."""
    sunk = {ship.name for ship in fleet or view.sunk if is_sunk(ship, view)}
    tags = ship_tags(view.rules)
    hits = sum(shot.result != "miss" for shot in view.history)
    return SeaBattleSea(
        ships=drawing.ships(fleet or view.sunk, sunk),
        roster=drawing.roster(view.rules, sunk),
        tally=f"{counted(len(view.history), 'shot')} · {counted(hits, 'hit')}",
        marks="".join(map(str, view.cells)),
        latest=indices([shot.square for shot in latest_shots(view)], view.rules) if latest else [],
        struck=[
            NamedHit(indices([hit], view.rules)[0], name, tags[name]) for hit, name in view.struck.items()
        ],
    )


def _tips(session: BattleSession[Game], seat: int) -> list[Tip]:
    game = session.match.game
    if session.match.phase == "setup":
        layout = game.layouts[seat]
        verdict = session.background.get(f"hiding {seat}", hiding_verdict, game.rules, layout, queue=LATER)
        return [hiding_tip(game.rules, layout, verdict if isinstance(verdict, str) else None)]
    return battle_tips(planned_view(session.match, seat))


def _learnt(session: BattleSession[Game]) -> str:
    rules = session.match.game.rules
    fleets = session.computer.levels["expert"].bot.fleets_seen(rules)
    seen = f"It remembers {counted(len(fleets), 'fleet')} of yours."
    if not fleets:
        return f"{seen} It learns from finished games."
    if session.match.level != "expert":
        return f"{seen} Choose Expert to see what it makes of that."
    lessons = session.background.get("habits", lessons_from, rules, fleets)
    if not isinstance(lessons, tuple):
        return seen
    return f"{seen} {' '.join(lessons) or 'It has found no habit.'}"


def _win_bar(game: Game, seat: int, background: Background) -> WinChance | Pending | None:
    """No map waits for it, and it lets the page draw the shot first."""
    race = Race((game.view(0), game.view(1)), game.turn)
    chance = background.get(
        f"win chance {seat}", chance_in, race, seat, queue=LATER, delay=_SECONDS_TO_DRAW_A_SHOT
    )
    return WinChance(round(chance, 3)) if isinstance(chance, float) else chance


_MARKS: dict[str, TipMark] = {"grid": "grid", "finish": "aim", "spacing": "water", "gap": "water"}
_STANDARD_TRIALS, _FEWEST_TRIALS = 100, 4


@lru_cache(maxsize=8)
def battle_tips(view: View) -> list[Tip]:
    shown, proofs = [], proven_water(view)
    for tip in tips(view):
        shown.append(Tip(TITLES[tip.kind], tip.text, _MARKS[tip.kind], indices(tip.squares, view.rules)))
        for square in tip.squares if tip.proves_water else ():
            shown[-1].proofs.append(f"{proofs[square]}.")
            shown[-1].evidence.append(" ".join(map(str, indices(proofs[square].evidence, view.rules))))
    return shown


def hiding_tip(rules: Rules, layout: Layout, verdict: str | None) -> Tip:
    opening = count_map(View(rules)).counts
    exposed = max(layout, key=lambda ship: np.mean([opening[square] for square in ship.squares]))
    text = (
        f"{verdict or 'Hard is trying out this layout…'} Hard looks in open water first, and your "
        f"{exposed.name} lies most in the open. Edges and corners last longer, but spreading out "
        "adds nothing more. Any layout can be found quickly."
    )
    return Tip("Hiding", text, "danger", indices(exposed.squares, rules), sea="own")


def hiding_verdict(rules: Rules, layout: Layout) -> str:
    """It plays fewer games where each costs more, so that the tip stays prompt."""
    cost = (rules.rows * rules.cols / 100) ** 2 * max(len(rules.fleet) / 5, 1)
    games = int(np.clip(_STANDARD_TRIALS / cost, _FEWEST_TRIALS, _STANDARD_TRIALS))
    own = hard_shots(View(rules), [layout] * games, np.random.default_rng(0))
    usual = _usual_lifetime(rules, 10 * games)
    return f"Hard needs {own.mean():.0f} ± {np.ceil(margin(own)):.0f} shots to sink this layout{usual}."


@lru_cache(maxsize=16)
def _usual_lifetime(rules: Rules, games: int) -> str:
    try:
        return f", and about {shots_left(View(rules), games=games).mean:.0f} for a random one"
    except SeaBattleError:  # The board is too crowded to draw so many layouts.
        return ""


_MOST_SHOTS_LISTED, _MOST_SALVO_HITS_LISTED = 3, 2


def status_line(
    game: Game, seat: int, foe: Foe, ending: Ending | None, *, explain: bool, aims: int = 0
) -> str:
    """Your latest shot, the answer to it so far, and what happens next. `aims` are those of your salvo."""
    if ending and game.resigned is not None:
        return f"{ending.reason} The enemy fleet is revealed."
    view, salvo = game.view(seat), game.rules.salvo
    turns = [list(shots) for _, shots in groupby(game.moves, key=lambda shot: shot.seat)]
    answer = turns[-1] if turns and turns[-1][0].seat != seat else []
    sentences = []
    if view.history:
        sentences.append(f"You {_salvo(latest_shots(view), 'the')}." if salvo else _own_shot(view, explain))
    if answer:
        sentences.append(f"{foe.opening} {_salvo(answer, 'your') if salvo else _answer(answer)}.")
    if game.over:
        sentences.append("You win!" if game.winner == seat else "You lose.")
    elif game.turn != seat:
        sentences.append(f"{foe.opening} is aiming…")
    elif salvo:
        sentences.append(_aiming(aims, game.salvo_size, first=not view.history))
    elif not view.history:
        sentences.append("Your turn: fire at a square of Enemy waters.")
    else:
        sentences.append("Your turn." if answer else "Fire again.")
    return " ".join(sentences)


def ending_reason(game: Game, seat: int, foe: Foe) -> str:
    if game.winner == seat:
        return f"You sank the whole enemy fleet in {counted(game.moves_made(seat), 'shot')}."
    return f"{foe.opening} sank your fleet in {counted(game.moves_made(1 - seat), 'shot')}."


def _aiming(aims: int, size: int, *, first: bool) -> str:
    if aims == size:
        return "Press Fire salvo, or tap an aim to take it back."
    if aims:
        return f"Aim at {counted(size - aims, 'more square')}."
    return f"Your turn: aim at {counted(size, 'square')}{' of Enemy waters' * first}."


def _own_shot(view: View, explain: bool) -> str:
    shot = view.history[-1]
    if shot.struck:
        return f"{shot.square}: you {'sank' if shot.ship else 'hit'} the {shot.struck}!"
    if shot.result == ShotResult.HIT:
        return f"{shot.square}: hit!"
    reason = explain and proven_water(view.before(len(view.history) - 1)).get(shot.square)
    return f"A wasted miss: {reason}." if reason else f"{shot.square}: miss."


def _answer(shots: Sequence[Shot]) -> str:
    if len(shots) <= _MOST_SHOTS_LISTED:
        return listed(_told(shot, "your") for shot in shots)
    last = f"{'missed at' if shots[-1].result == ShotResult.MISS else 'hit'} {shots[-1].square}"
    return f"hit {counted(len(_hits(shots)), 'time')}{_losses(shots, 'your')}, and last {last}"


def _salvo(shots: Sequence[Shot], whose: str) -> str:
    """The board marks every square of the salvo, so its misses are only counted."""
    hits = _hits(shots)
    if len(shots) == 1:
        return _told(shots[0], whose)
    if not hits:
        return f"missed with {'both' if len(shots) == 2 else f'all {len(shots)}'} shots"
    if len(hits) > _MOST_SALVO_HITS_LISTED:
        return f"hit with {len(hits)} of {len(shots)} shots{_losses(shots, whose)}"
    if not any(shot.ship for shot in hits):
        return f"hit {listed(_told(shot, whose).removeprefix('hit ') for shot in hits)}"
    return listed(_told(shot, whose) for shot in hits)


def _told(shot: Shot, whose: str) -> str:
    if shot.struck:
        return f"{'sank' if shot.ship else 'hit'} {whose} {shot.struck} at {shot.square}"
    return f"{'missed at' if shot.result == ShotResult.MISS else 'hit'} {shot.square}"


def _hits(shots: Sequence[Shot]) -> list[Shot]:
    return [shot for shot in shots if shot.result != ShotResult.MISS]


def _losses(shots: Sequence[Shot], whose: str) -> str:
    sunk = [shot.ship.name for shot in shots if shot.ship]
    return f", sinking {whose} {listed(sunk)}" if sunk else ""
