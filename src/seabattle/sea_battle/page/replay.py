"""A Sea Battle game to step through, with its review."""

from collections.abc import Iterator, Sequence

from seabattle.play.kind import GameKind
from seabattle.play.replay import Mistake, ReplayScreen, SwingNote, WinChart
from seabattle.screens.background import LATER
from seabattle.screens.screen import Connection
from seabattle.screens.wire import Pending, Sea
from seabattle.sea.board import Square, indices
from seabattle.sea.errors import counted, listed
from seabattle.sea_battle import Game
from seabattle.sea_battle.coaching.drills import PosedQuestion
from seabattle.sea_battle.coaching.review import GradedShot, ShotReview, graded, reviewing, view_for_grading
from seabattle.sea_battle.evaluation.winning import Swing, Winning
from seabattle.sea_battle.kind import SEA_BATTLE
from seabattle.sea_battle.page.drill import DrillScreen
from seabattle.sea_battle.page.scene import HeatmapScreen, sea
from seabattle.sea_battle.view import ShotResult, View


class SeaBattleReplay(ReplayScreen[Game], HeatmapScreen):
    kind: GameKind[Game] = SEA_BATTLE
    positions: Sequence[tuple[View, View]]
    first_map = "exact"
    meanings = (
        "Luck is how many more hits you got than your shots' probabilities promised. "
        "Skill is 100% if you always fired at the likeliest square."
    )

    def counted_view(self, who: Connection, board: str) -> View:
        return self.positions[self.step][self.seat if board == "enemy" else 1 - self.seat]

    def views_by_step(self) -> list[tuple[View, View]]:
        again = self.kind.game_after(self.game, 0)
        views = [(again.view(0), again.view(1))]
        for shot in self.game.moves:
            again.play(shot.seat, shot.square)
            views.append((again.view(0), again.view(1)))
        return views

    def aims(self, step: int, seat: int) -> list[Square]:
        return [shot.square for shot in self.game.moves[step : step + 1] if shot.seat == seat]

    def describe_step(self) -> str:
        shot = self.game.moves[self.step]
        result = f"{'sank' if shot.ship else 'hit'} the {shot.struck}" if shot.struck else shot.result
        fired = f"aimed shot {shot.place_in_salvo + 1} of a salvo" if self.game.rules.salvo else "fired"
        _, verdict = self._grade() or (None, "")
        return f"{self.names[shot.seat]} {fired} at {shot.square}: {result}. {verdict}"

    def sea(self, shooter: int) -> Sea:
        view, shown = self.view(shooter), self.both or shooter != self.seat
        drawn = sea(view, self.game.layouts[1 - shooter] if shown else None, latest=False)
        drawn.aims = indices(self.aims(self.step, shooter), view.rules)
        if drawn.aims and (grade := self._grade()) and (better := grade[0].better):
            drawn.noted = indices([better], view.rules)
        if view.afloat and self.heatmap:
            level = self.level_behind(shooter, self._chosen(shooter))
            drawn.heat = self.heat(f"heat {shooter}", self.heatmap, view, level)
        return drawn

    def graded(self) -> ShotReview | Pending | None:
        return self.background.get(f"review {self.seat}", reviewing, self.game.view(self.seat), queue=LATER)

    def win_chart(self) -> WinChart | Pending | None:
        if not (winning := Winning.of(self.game, self.seat)):
            return None
        return self.background.get(f"winning {self.seat}", _chart, winning, tuple(self.names), queue=LATER)

    def mistake(self, move: GradedShot) -> Mistake:
        number = self._number(move)
        return Mistake(number - 1, f"Shot {number}: {move.square} {move.grade}")

    def _number(self, move: GradedShot) -> int:
        """Shots are numbered from 1 through the whole game, both sides' together."""
        return 1 + [(shot.seat, shot.square) for shot in self.game.moves].index((self.seat, move.square))

    def own_moves(self) -> list[int]:
        return [number for number, shot in enumerate(self.game.moves, 1) if shot.seat == self.seat]

    def _chosen(self, seat: int) -> int:
        """The seat's shots before this step, landed or only aimed."""
        return len(self.view(seat).history) + len(self.view(seat).aimed)

    def retry_screen(self, worst: list[GradedShot]) -> DrillScreen:
        asked = [
            PosedQuestion("retry", each.view, fired=each.square, shot=self._number(each)) for each in worst
        ]
        return DrillScreen(self.scheduler, given=asked)

    def _grade(self) -> tuple[GradedShot, str] | None:
        """Of this step's shot alone, so that it need not wait for the whole review."""
        shot = self.game.moves[self.step]
        view = view_for_grading(self.game.view(shot.seat), self._chosen(shot.seat))
        grade = self.background.get("grade", _graded_in_words, view, shot.square)
        return grade if isinstance(grade, tuple) else None


def _graded_in_words(view: View, square: Square) -> tuple[GradedShot, str]:
    """The words may need the solver, which is too slow for the lock."""
    shot = graded(view, square)
    return shot, str(shot)


def _chart(winning: Winning, names: Sequence[str]) -> Iterator[WinChart | Pending]:
    """The chart comes before its totals, which take up to as long again."""
    for number in range(len(winning.steps)):
        winning.chance_at(number)
        yield Pending()
    notes = [SwingNote(each.step, each.end, _title(each), _story(each, names)) for each in winning.swings]
    chances = winning.chances.round(3).tolist()
    start = f"{names[winning.moves[0].seat]} fired first." if winning.moves else ""
    for turn in range(len(chances) - 1):
        yield WinChart(winning.steps, chances, notes, start)
        winning.choice_at(turn)
    name = names[winning.seat]
    began = f"{name}'s probability of winning began at {_in_percent(chances[0])}."
    yield WinChart(winning.steps, chances, notes, f"{start} {began} {winning.totals_text(name)}")


def _in_percent(chance: float) -> str:
    """It is an estimate, so a game that is still going on is never shown as certain."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _title(swing: Swing) -> str:
    cause = "luck" if swing.cause == "luck" else "a choice"
    when = f"Shots {swing.step + 1} to {swing.end}" if len(swing.shots) > 1 else f"Shot {swing.end}"
    after = f"{swing.after:.0%}" if swing.ends_game else _in_percent(swing.after)
    return f"{when}: {_in_percent(swing.before)} to {after}, {cause}"


def _story(swing: Swing, names: Sequence[str]) -> str:
    first, hits = swing.shots[0], sum(shot.result != ShotResult.MISS for shot in swing.shots)
    if swing.wasted:
        return f"{names[first.seat]} wasted {counted(len(swing.shots), 'shot')} where no ship could be."
    if len(swing.shots) > 1:
        deed = f"made {counted(hits, 'hit')} with a salvo at {listed(shot.square for shot in swing.shots)}"
    else:
        result = f"sank the {first.ship.name}" if first.ship else "hit" if hits else "missed"
        deed = f"{result} at {first.square}"
    aiming = (
        f" Aiming there had already made it {_in_percent(swing.chosen)}." if swing.cause == "choice" else ""
    )
    return f"{names[first.seat]} {deed}.{aiming}"
