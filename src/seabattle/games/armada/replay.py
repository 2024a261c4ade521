"""An Armada game to step through, with each side's belief over where the ships really were."""

from typing import Any

from seabattle.armada.fleet import after_moves
from seabattle.armada.game import Game
from seabattle.armada.odds.forecasting import Forecast, forecast
from seabattle.armada.odds.geometry import index_of
from seabattle.armada.orders import Fire, Move
from seabattle.armada.view import View
from seabattle.games.armada import news
from seabattle.games.armada.scene import enemy_sea, heat, own_map_heat
from seabattle.play.replay import ReplayScreen
from seabattle.screens.wire import Heat, Pending, Sea
from seabattle.sea.squares import Square


class ArmadaReplay(ReplayScreen[Game]):
    first_map = "forecast"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._views = self.game.views_by_round()

    def view(self, seat: int) -> View:
        return self._views[self.step][seat]

    def aims(self, step: int, seat: int) -> list[Square]:
        if step == len(self.game.moves):
            return []
        return [order.square for order in self.game.moves[step][seat] if isinstance(order, Fire)]

    def describe_step(self) -> str:
        told = [
            f"{self.names[seat]}: {news.log_entry(self.game.view(seat).reports[self.step]).own}"
            for seat in (self.seat, 1 - self.seat)
        ]
        return f"Round {self.step + 1}. {' '.join(told)}"

    def sea(self, shooter: int) -> Sea:
        """The ships are where this round's shots found them."""
        ships, in_a_round = self.view(1 - shooter).ships, self.step < len(self.game.moves)
        if in_a_round:
            orders = self.game.moves[self.step][1 - shooter]
            ships = after_moves(ships, [order for order in orders if isinstance(order, Move)])
        drawn = enemy_sea(self.view(shooter), ships if self.both or shooter != self.seat else None)
        drawn.aims = list(map(index_of, self.aims(self.step, shooter)))
        if in_a_round and self.heatmap:
            drawn.heat = self._heat(shooter)
        return drawn

    def _heat(self, shooter: int) -> Heat | Pending | None:
        level = self.levels[shooter]
        if self.heatmap == "bot" and level and level.has_heatmap:
            return self.background.get(
                f"bot {shooter}", own_map_heat, level, self.view(shooter), queue=level.queue
            )
        beliefs = self.background.get(f"beliefs {shooter}", self._beliefs, shooter)
        if not isinstance(beliefs, list):
            return beliefs
        note = f"What {self.names[shooter]} could know before this round, sonar included."
        drawn = heat(beliefs[self.step], note)
        drawn.name = "Belief"
        return drawn

    def _beliefs(self, seat: int) -> list[Forecast]:
        """All at once: going forward costs a round each, where scrubbing back would cost the whole game."""
        return [forecast(views[seat]) for views in self._views[:-1]]
