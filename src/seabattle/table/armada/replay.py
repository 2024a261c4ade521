"""An Armada game to step through, with each side's belief over where the ships really were."""

from collections.abc import Sequence
from functools import partial

from seabattle.armada.fleet import after_moves
from seabattle.armada.game import Game
from seabattle.armada.odds.forecasting import forecast
from seabattle.armada.odds.geometry import index_of
from seabattle.armada.orders import Fire, Move
from seabattle.armada.view import View
from seabattle.sea.duel import SEATS
from seabattle.sea.squares import Square
from seabattle.table.armada import news
from seabattle.table.armada.scene import enemy_sea, heat
from seabattle.table.host import Json
from seabattle.table.own_bot import bot_heat
from seabattle.table.replay import Playback


class ArmadaPlayback(Playback[Game]):
    kind = "armada"
    built_in_maps = ("forecast",)

    def __init__(
        self, game: Game, seat: int, names: Sequence[str], bots: Sequence[object] = (None, None)
    ) -> None:
        super().__init__(game, seat, names, bots)
        self._views = game.views_by_round()
        # Going forward costs a round each; scrubbing back would cost the whole game each time.
        self._forecasts = [[forecast(views[seat]) for seat in SEATS] for views in self._views[:-1]]

    def view(self, seat: int) -> View:
        return self._views[self.step][seat]

    def _aims(self, step: int, seat: int) -> list[Square]:
        orders = [order for sent in self.game.moves[step : step + 1] for order in sent[seat]]
        return [order.square for order in orders if isinstance(order, Fire)]

    def _position(self) -> Json:
        told = [
            f"{self.names[seat]}: {news.log_entry(report)['own']}"
            for seat in (self.seat, 1 - self.seat)
            for report in self.game.view(seat).reports[self.step : self.step + 1]
        ]
        seas = {"own": self._sea(1 - self.seat), "enemy": self._sea(self.seat)}
        return seas | {"status": f"Round {self.step + 1}. {' '.join(told)}", "review": None}

    def _sea(self, shooter: int) -> Json:
        """The ships are where this round's shots found them."""
        view, ships = self.view(shooter), self.view(1 - shooter).ships
        for sent in self.game.moves[self.step : self.step + 1]:
            ships = after_moves(ships, [order for order in sent[1 - shooter] if isinstance(order, Move)])
        drawn = enemy_sea(view, ships if self.both or shooter != self.seat else None)
        drawn["aims"] = list(map(index_of, self._aims(self.step, shooter)))
        for forecasts in self._forecasts[self.step : self.step + 1] if self.heatmap else ():
            belief, bot = forecasts[shooter], self.bots[shooter]
            note = f"What {self.names[shooter]} could know before this round, sonar included."
            drawn["heat"] = heat(belief, note) | {"name": "Belief"}
            if self.heatmap == "bot" and hasattr(bot, "heatmap"):
                drawn["heat"] = self.guarded(partial(bot_heat, bot, view, belief))
        return drawn
