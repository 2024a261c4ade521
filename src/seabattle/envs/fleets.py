"""Uniform fleets by the thousand. A fleet here is a row of placements, one for each ship in order."""

import numpy as np

from seabattle.sea.board_rules import Integers, placements
from seabattle.sea.layout import Layout
from seabattle.sea_battle.odds.layout_counts import draw_layouts
from seabattle.sea_battle.odds.layout_samples import Thrower
from seabattle.sea_battle.odds.position import position_of
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View

_THROWS, _WALKS = 32_768, 2_048


class FleetSupply:
    """Deals ahead, because a step needs only a few fleets and numpy is fast only on many."""

    def __init__(self, rules: Rules, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._position = position_of(View(rules))
        self._thrower = Thrower(self._position)
        self._countable = True
        self._stock = np.empty((0, len(rules.fleet)), dtype=np.int64)

    def take(self, count: int) -> Integers:
        """count × ships. Refuses a fleet that cannot be dealt."""
        while len(self._stock) < count:
            self._stock = np.concatenate([self._stock, self._more()])
        taken, self._stock = self._stock[:count], self._stock[count:]
        return taken

    def _more(self) -> Integers:
        """One fleet or more, by the quickest way that works. Each way is uniform, so any mix of them is."""
        if len(thrown := self._thrower.throw(_THROWS, self._rng)):
            return self._named(thrown)
        # The ordinary deal comes before the count, because it is quick to refuse a fleet that cannot fit.
        dealt = np.array([fleet_of(Layout.random(self._rules, self._rng))])
        walked = draw_layouts(self._position, _WALKS, self._rng) if self._countable else None
        self._countable = walked is not None
        return dealt if walked is None else np.concatenate([dealt, self._named(walked)])

    def _named(self, longest_first: Integers) -> Integers:
        """In the fleet's order. Ships of one length are shuffled, or a name could tell where a ship lies."""
        lengths, fleets = np.array(self._rules.lengths), np.empty_like(longest_first)
        for length in dict.fromkeys(self._position.lengths):
            drawn = longest_first[:, np.equal(self._position.lengths, length)]
            fleets[:, lengths == length] = self._rng.permuted(drawn, axis=1)
        return fleets


def fleet_of(layout: Layout) -> list[int]:
    return [placements(layout.rules).index(ship) for ship in layout]


def layout_of(rules: Rules, fleet: Integers) -> Layout:
    return Layout(rules, tuple(map(placements(rules).ship, rules.fleet, fleet.tolist())))
