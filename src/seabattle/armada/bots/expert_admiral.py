"""The Expert admiral: it plays by the valuation, and mixes its dodges so that reading it gains little."""

from dataclasses import dataclass

import numpy as np

from seabattle.armada.bots.hiding import ships_apart
from seabattle.armada.bots.plans import Choice, Plan, orders_of
from seabattle.armada.bots.valuation import PRICES, Prices, Valuation, valuation
from seabattle.armada.odds import mixing
from seabattle.armada.odds.geometry import SQUARES
from seabattle.armada.orders import Order
from seabattle.armada.view import View
from seabattle.sea.chance import generator
from seabattle.sea.layout import Layout
from seabattle.sea.waters import Waters


@dataclass(frozen=True, repr=False)
class Expert:
    prices: Prices = PRICES
    shot_noise: float = 0.02
    move_noise: float = mixing.SPREAD

    __name__ = "expert"

    def __call__(self, view: View, rng: np.random.Generator) -> list[Order]:
        return orders_of(self.plans(view, rng)[0])

    def plans(self, view: View, rng: np.random.Generator) -> list[Plan]:
        """The plans that it weighs, the best first. Each worth includes the noise that varies its play."""
        values, rng = self.valuation(view), generator(rng)
        shots, pings = (
            worths + self.shot_noise * (rng.gumbel(size=len(SQUARES)) - np.euler_gamma)
            for worths in (values.shots, values.pings)
        )
        return list(values.plans(self._dodges(view, values, rng), shots, pings))

    def valuation(self, view: View) -> Valuation:
        return valuation(view, self.prices)

    def _dodges(self, view: View, values: Valuation, rng: np.random.Generator) -> list[Choice]:
        """One useful slide for each ship that has any. Gumbel noise gives the odds in `by_mixing`."""
        dodges = []
        for ship in view.ships:
            staying = rng.gumbel(0, self.move_noise)
            slides = [move for move in view.legal_moves if move.ship == ship.name]
            options = [
                choice._replace(worth=choice.worth + rng.gumbel(0, self.move_noise) - staying)
                for move in slides
                if (choice := values.moves[move]).worth > 0
            ]
            if options:
                dodges.append(max(options, key=lambda option: option.worth))
        return dodges

    def hide(self, rules: Waters, rng: np.random.Generator) -> Layout:
        return ships_apart(rules, rng)

    def __repr__(self) -> str:
        return "<The Expert admiral>"
