"""The numbers behind one round of the admiral's shots."""

from seabattle.armada import bots
from seabattle.armada.odds.forecasting import forecast
from seabattle.sea.errors import listed
from seabattle.sea.squares import Square
from seabattle.table.armada.scene import heat
from seabattle.table.armada.table import ArmadaTable
from seabattle.table.seat import OPPONENT, PLAYER
from seabattle.table.why import Answer, Why


class ArmadaWhy(Why[ArmadaTable]):
    def _aims(self) -> dict[int, list[Square]]:
        reports = self.table.game.view(PLAYER).reports
        return {move: [shot.square for shot in report.incoming] for move, report in enumerate(reports)}

    def _answer(self, move: int) -> Answer:
        """The admiral's own belief holds its sonar answers, so it is kept back until the end."""
        game = self.table.game
        views = game.views_by_round()[move]
        belief = forecast(views[OPPONENT]) if game.over else forecast(views[PLAYER], own=True)
        chances = listed(f"{square} {belief.chances[square]:.0%}" for square in self._aims()[move])
        by_it = self.table.shooters.get(move) is bots.hard
        use = "Hard also values what a shot tells it." if by_it else "Only Hard aims by this map."
        note = f"Before round {move + 1}, {'with' if game.over else 'without'} any sonar of the enemy's."
        return Answer(belief, heat(belief, note), f"{chances}. {use}")
