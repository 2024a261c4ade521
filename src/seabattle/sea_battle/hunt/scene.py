"""What the hunter is shown."""

from typing import NamedTuple

from seabattle.play.screens.connection import Connection
from seabattle.play.session import Session
from seabattle.play.wire import Ending, MatchState
from seabattle.sea.errors import counted
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt.game import HIDER, HUNTER, par_of
from seabattle.sea_battle.hunt.wire import Figure, HuntSnapshot
from seabattle.sea_battle.page import news
from seabattle.sea_battle.page.heat import heat
from seabattle.sea_battle.page.scene import public_sea
from seabattle.sea_battle.page.tips import battle_tips
from seabattle.sea_battle.view import ShotResult

_WORKING = "…"
_TILES = {ShotResult.MISS: "🟦", ShotResult.HIT: "🟧", ShotResult.SUNK: "💥"}


class HuntResult(NamedTuple):
    """Each part is None while it is being worked out."""

    par: float | None
    review: ShotReview | None


def scene(session: Session[Game], who: Connection, state: MatchState) -> HuntSnapshot:
    game, help = session.match.game, session.match.seats[HUNTER].help
    view, enemy, figures = game.view(HUNTER), public_sea(game, HIDER), []
    if game.over:
        outcome = outcome_of(session)
        state.ending, figures = _ending(game, outcome.par), _figures(game, outcome)
        status = state.ending.reason
    elif view.history:
        status = news.status(game, HUNTER, session.foe(HUNTER), None, explain=help.tips)
    else:
        status = "Sink the hidden fleet in as few shots as you can. Nobody fires back."
    if state.heatmap and not game.over:
        note = "Hard would fire at an orange frame."
        enemy.heat = heat(state.heatmap, view, session.background, "enemy", note, None)
    return HuntSnapshot(
        rows=game.rules.rows,
        cols=game.rules.cols,
        status=status,
        match=state,
        tips=battle_tips(view) if help.tips and not game.over else None,
        enemy=enemy,
        figures=figures,
    )


def outcome_of(session: Session[Game]) -> HuntResult:
    """Only for a finished hunt, since par tells something of the fleet."""
    game = session.match.game
    par = session.background.get("par", par_of, game.rules, game.layouts[HIDER])
    review = session.background.get("review", review_of, game.view(HUNTER))
    return HuntResult(
        par if isinstance(par, float) else None, review if isinstance(review, ShotReview) else None
    )


def result_to_share(session: Session[Game], title: str, *, practice: bool) -> str:
    """Each shot's result in order, and never its square. Empty until the fleet is sunk and graded."""
    game = session.match.game
    if game.winner != HUNTER or None in (outcome := outcome_of(session)):
        return ""
    return "\n".join(
        [
            f"Sea Battle: {title}{' (practice)' * practice}",
            " · ".join(f"{figure.name} {figure.value}" for figure in _figures(game, outcome)),
            "".join(_TILES[ShotResult(shot.result)] for shot in game.moves),
        ]
    )


def _against_par(shots: int, par: float) -> str:
    over = round(shots - round(par, 1), 1)
    return f"{abs(over):g} {'over' if over > 0 else 'under'} par" if over else "level with par"


def _ending(game: Game, par: float | None) -> Ending:
    shots = len(game.moves)
    if game.winner != HUNTER:
        return Ending(
            "lost", "Given up", f"You gave up after {counted(shots, 'shot')}. The fleet is revealed."
        )
    verdict = "" if par is None else f", {_against_par(shots, par)}"
    return Ending("won", "Fleet sunk", f"You sank the fleet in {counted(shots, 'shot')}{verdict}.")


def _figures(game: Game, outcome: HuntResult) -> list[Figure]:
    par, review = outcome
    skill = _WORKING if review is None else "–" if review.skill is None else f"{review.skill:.0%}"
    return [
        Figure("Shots", str(len(game.moves)), "The fewer the better."),
        Figure(
            "Par",
            _WORKING if par is None else f"{par:.1f}",
            "The shots that the computer's Hard level takes on this fleet, on average.",
        ),
        Figure(
            "Luck",
            _WORKING if review is None else f"{review.luck:+.1f}".replace("-", "−"),
            "How many more hits you got than your shots' probabilities promised.",
        ),
        Figure("Skill", skill, "It is 100% if you always fired at the likeliest square."),
    ]
