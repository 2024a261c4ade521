"""The session of a hunt, what its page is sent, and its replay."""

from typing import Any

from seabattle.play.replay import TakeSeat
from seabattle.play.wire import Ending, GameSnapshot
from seabattle.screens.background import LATER
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Pending, Sea, Struct
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea_battle import Game
from seabattle.sea_battle.coaching.review import ShotReview, reviewing
from seabattle.sea_battle.hunt import HIDER, HUNT, HUNT_ID, HUNTER, par_of
from seabattle.sea_battle.page.scene import battle_tips, sea
from seabattle.sea_battle.page.session import FiringSession
from seabattle.sea_battle.page.study import SeaBattleReplay
from seabattle.sea_battle.page.wire import SeaBattleSea

WORKING = "…"
"""The value of a figure that is being worked out."""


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


class HuntSession(FiringSession):
    """Nothing shows the fleet before it is sunk."""

    kind, replay_type = HUNT, HuntReplay

    def seat_scene(self, who: Connection) -> HuntSnapshot:
        state, game = self.match_state(who), self.match.game
        view, enemy, figures = game.view(HUNTER), self.public_sea(HIDER), []
        status = "Sink the hidden fleet in as few shots as you can. Nobody fires back."
        if game.over:  # Not before, since par tells something of the fleet.
            par = self.background.get("par", par_of, game.rules, game.layouts[HIDER], queue=LATER)
            review = self.background.get("review", reviewing, view, queue=LATER)
            state.ending, figures = _ending(game, par), _figures(game, par, review)
            status = state.ending.reason
        elif view.history:
            status = self.news(HUNTER, None)
        if state.heatmap and not game.over:
            enemy.heat = self.heat("enemy", state.heatmap, view)
        return HuntSnapshot(
            status=status,
            match=state,
            tips=battle_tips(view) if state.tips and not game.over else None,
            enemy=enemy,
            figures=figures,
        )


def _ending(game: Game, par: float | Pending | None) -> Ending:
    shots, verdict = counted(len(game.moves), "shot"), ""
    if game.winner != HUNTER:
        return Ending("lost", "Given up", f"You gave up after {shots}. The fleet is revealed.")
    if isinstance(par, float):
        over = round(len(game.moves) - round(par, 1), 1)
        verdict = f", {abs(over):g} {'over' if over > 0 else 'under'} par" if over else ", level with par"
    return Ending("won", "Fleet sunk", f"You sank the fleet in {shots}{verdict}.")


def _figures(game: Game, par: float | Pending | None, review: ShotReview | Pending | None) -> list[Figure]:
    luck = skill = WORKING
    if isinstance(review, ShotReview) and not review._ungraded:
        luck = f"{review.luck:+.1f}".replace("-", "−")
        skill = "–" if review.skill is None else f"{review.skill:.0%}"
    hards = f"{par:.1f}" if isinstance(par, float) else WORKING
    return [
        Figure("Shots", str(len(game.moves)), "The fewer the better."),
        Figure("Par", hards, "The shots that the computer's Hard level takes on this fleet, on average."),
        Figure("Luck", luck, "How many more hits you got than your shots' probabilities promised."),
        Figure("Skill", skill, "It is 100% if you always fired at the likeliest square."),
    ]
