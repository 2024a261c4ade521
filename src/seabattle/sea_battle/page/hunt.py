"""The session of a hunt, what its page is sent, and its replay."""

from typing import Any, NamedTuple

from seabattle.play.replay import TakeSeat
from seabattle.play.wire import Ending, GameSnapshot
from seabattle.screens.background import LATER
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Sea, Struct
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.game import Game
from seabattle.sea_battle.hunt import HIDER, HUNT, HUNT_ID, HUNTER, par_of
from seabattle.sea_battle.page.heat import heat
from seabattle.sea_battle.page.replay import SeaBattleReplay
from seabattle.sea_battle.page.scene import battle_tips, public_sea, sea, status_line
from seabattle.sea_battle.page.session import FiringSession
from seabattle.sea_battle.page.wire import SeaBattleSea
from seabattle.sea_battle.view import ShotResult, View


class Figure(Struct):
    """One number of the end screen."""

    name: str
    value: str
    meaning: str


class HuntRecord(Struct):
    """What a notebook adds to a hunt of the owner's own."""

    title: str
    standing: str
    """Whether the hunt counts."""
    figures: list[Figure]
    shared: str
    """The result to copy, once there is one."""


class HuntSnapshot(GameSnapshot, tag=HUNT_ID, kw_only=True):
    enemy: SeaBattleSea
    figures: list[Figure]
    """Empty until the end."""
    record: HuntRecord | None = None


class HuntReplay(SeaBattleReplay):
    kind, sides = HUNT, ("enemy",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        _require_hunter(self.seat)

    def views_by_step(self) -> list[tuple[View, View]]:
        final, unused = self.game.view(HUNTER), self.game.view(HIDER)
        return [(final.before(number), unused) for number in range(len(final.history))] + [(final, unused)]

    def sea(self, shooter: int) -> Sea:
        return super().sea(shooter) if shooter == HUNTER else sea(self.view(HIDER))

    def _result(self) -> str:
        outcome = "sank the fleet in" if self.game.winner == HUNTER else "stopped after"
        return f"{self.names[HUNTER]} {outcome} {counted(len(self.game.moves), 'shot')}."

    def take_seat(self, _: Connection, command: TakeSeat) -> None:
        _require_hunter(command.value)


def _require_hunter(seat: object) -> None:
    if seat != HUNTER:
        raise SeaBattleError("Nobody fires back in a hunt, so it has only the hunter's side: seat 0.")


_WORKING = "…"
_TILES = {ShotResult.MISS: "🟦", ShotResult.HIT: "🟧", ShotResult.SUNK: "💥"}


class HuntResult(NamedTuple):
    """Each part is None while it is being worked out."""

    par: float | None
    review: ShotReview | None


class HuntSession(FiringSession):
    """Nothing shows the fleet before it is sunk."""

    kind, replay_type = HUNT, HuntReplay

    def seat_scene(self, who: Connection) -> HuntSnapshot:
        state = self.match_state(who)
        game, help = self.match.game, self.match.seats[HUNTER].help
        view, enemy, figures = game.view(HUNTER), public_sea(game, HIDER), []
        if game.over:
            outcome = self._outcome()
            state.ending, figures = _ending(game, outcome.par), _figures(game, outcome)
            status = state.ending.reason
        elif view.history:
            status = status_line(game, HUNTER, self.foe(HUNTER), None, explain=help.tips)
        else:
            status = "Sink the hidden fleet in as few shots as you can. Nobody fires back."
        if state.heatmap and not game.over:
            note = "Hard would fire at an orange frame."
            enemy.heat = heat(state.heatmap, view, self.background, "enemy", note, None)
        return HuntSnapshot(
            rows=game.rules.rows,
            cols=game.rules.cols,
            status=status,
            match=state,
            tips=battle_tips(view) if help.tips and not game.over else None,
            enemy=enemy,
            figures=figures,
        )

    def _outcome(self) -> HuntResult:
        """Only for a finished hunt, since par tells something of the fleet."""
        game = self.match.game
        par = self.background.get("par", par_of, game.rules, game.layouts[HIDER], queue=LATER)
        review = self.background.get("review", reviewing, game.view(HUNTER), queue=LATER)
        whole = review if isinstance(review, ShotReview) and not review._ungraded else None
        return HuntResult(par if isinstance(par, float) else None, whole)

    def result_to_share(self, title: str, *, practice: bool) -> str:
        """Each shot's result in order, and never its square. Empty until the fleet is sunk and graded."""
        game = self.match.game
        if game.winner != HUNTER or None in (outcome := self._outcome()):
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
