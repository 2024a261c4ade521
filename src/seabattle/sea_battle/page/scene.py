"""What one seat of a game of Sea Battle is shown."""

from seabattle.play.kind import WhyThere
from seabattle.play.screens import drawing
from seabattle.play.screens.connection import Connection
from seabattle.play.screens.wire import Tip
from seabattle.play.session import Session
from seabattle.play.wire import MatchState
from seabattle.sea.board_rules import indices
from seabattle.sea.errors import counted
from seabattle.sea.layout import Layout
from seabattle.sea_battle.expert import Habits, learn_habits
from seabattle.sea_battle.game import Game, is_sunk
from seabattle.sea_battle.page import news
from seabattle.sea_battle.page.heat import heat
from seabattle.sea_battle.page.salvo import planned_view
from seabattle.sea_battle.page.tips import battle_tips, hiding_tip, hiding_verdict
from seabattle.sea_battle.page.variants import fleet_of, variants_of
from seabattle.sea_battle.page.winning import win_bar
from seabattle.sea_battle.page.wire import ClassicSea, NamedHit, SeaBattleSnapshot
from seabattle.sea_battle.rules import ship_tags
from seabattle.sea_battle.view import View, latest_shots


def scene(session: Session[Game], who: Connection, state: MatchState) -> SeaBattleSnapshot:
    match, seat = session.match, state.seat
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
    if isinstance(answer := session.why.answer(seat), WhyThere):
        own = answer.sea
    with_bar = state.heatmap and match.phase == "battle"
    return SeaBattleSnapshot(
        rows=game.rules.rows,
        cols=game.rules.cols,
        status=news.status(
            game, seat, session.foe(seat), state.ending, explain=help.tips, aims=len(mine.aimed)
        ),
        match=state,
        tips=_tips(session, seat) if help.tips and not game.over else None,
        own=own,
        enemy=enemy,
        fire_again=game.rules.fire_again,
        variant=fleet_of(game.rules),
        variants=variants_of(game.rules),
        salvo_size=game.salvo_size if game.rules.salvo and match.started and game.turn == seat else 0,
        win_chance=win_bar(game, seat, session.background) if with_bar else None,
        tutor=help.tutor,
        learnt=_learnt(session) if who.is_owner else "",
    )


def public_sea(game: Game, owner: int) -> ClassicSea:
    return sea(game.view(1 - owner), game.layouts[owner] if game.over else None)


def sea(view: View, fleet: Layout | None = None, *, latest: bool = True) -> ClassicSea:
    """The sea that `view` looks at, with the ships afloat only if `fleet` is given."""
    sunk = {ship.name for ship in fleet or view.sunk if is_sunk(ship, view)}
    tags = ship_tags(view.rules)
    hits = sum(shot.result != "miss" for shot in view.history)
    return ClassicSea(
        ships=drawing.ships(fleet or view.sunk, sunk),
        roster=drawing.roster(view.rules, sunk),
        tally=f"{counted(len(view.history), 'shot')} · {counted(hits, 'hit')}",
        marks="".join(map(str, view.cells)),
        latest=indices([shot.square for shot in latest_shots(view)], view.rules) if latest else [],
        struck=[
            NamedHit(indices([hit], view.rules)[0], name, tags[name]) for hit, name in view.struck.items()
        ],
    )


def _tips(session: Session[Game], seat: int) -> list[Tip]:
    game = session.match.game
    if session.match.phase == "setup":
        layout = game.layouts[seat]
        verdict = session.background.get(f"hiding {seat}", hiding_verdict, game.rules, layout, queue="hiding")
        return [hiding_tip(game.rules, layout, verdict if isinstance(verdict, str) else None)]
    return battle_tips(planned_view(session.match, seat))


def _learnt(session: Session[Game]) -> str:
    rules = session.match.game.rules
    fleets = session.levels["expert"].bot.fleets_seen(rules)
    seen = f"It remembers {counted(len(fleets), 'fleet')} of yours."
    if not fleets:
        return f"{seen} It learns from finished games."
    if session.match.level != "expert":
        return f"{seen} Choose Expert to see what it makes of that."
    habits = session.background.get("habits", learn_habits, rules, fleets)
    if not isinstance(habits, Habits):
        return seen
    return f"{seen} {' '.join(habits.lessons) or 'It has found no habit.'}"
