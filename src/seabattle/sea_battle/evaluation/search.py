"""Finds the fewest misses that sink a fleet on average, by branch and bound over sets of layouts.

Every ship square has to be hit, so only the misses are at stake. They are summed over the layouts by weight.
A set of squares is the bits of one integer, and so is a set of layouts. A set of layouts is written once for
each symmetry of the problem, side by side, so one AND keeps all its mirror images up to date.

A *sweep* is a run of shots that goes on until one hits. Where no square can hit layouts of two pockets of
sea, a sweep of both takes the shots that find most first. This is Smith's rule for scheduling chains of
jobs. It saves trying every order of the shots.

With only a ship of 2 left, and layouts alike in weight, two shots in a row can be swapped at no loss if the
second finds more. So some best sweep never finds more than it did before, and its end needs no search.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from operator import ge
from typing import NamedTuple

from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.supervision import stop_if_cancelled
from seabattle.sea_battle import Rules


class Sweep(NamedTuple):
    misses: float
    """This sums the misses before and after the first hit over the layouts, with no other pocket."""
    finds: tuple[float, ...]
    """The weight that each shot finds, falling. A shot is averaged with the better ones that it leads to."""

    def led_by(self, found: float, misses_after_hit: float) -> "Sweep":
        """This sweep with one more shot before it."""
        pooled, shots = found, 1
        for later in self.finds:
            if later * shots <= pooled:
                break
            pooled, shots = pooled + later, shots + 1
        finds = (pooled / shots,) * shots + self.finds[shots - 1 :]
        return Sweep(self.misses + sum(self.finds) + misses_after_hit, finds)

    def interleaved(self, other: "Sweep") -> "Sweep":
        finds = tuple(sorted(self.finds + other.finds, reverse=True))
        delay = _waiting(finds) - _waiting(self.finds) - _waiting(other.finds)
        return Sweep(self.misses + other.misses + delay, finds)


NO_SWEEP = Sweep(0, ())


def undominated(sweeps: Iterable[Sweep]) -> list[Sweep]:
    """The fewest misses first. A sweep with more is kept only if it is at some point further on."""
    kept: list[tuple[Sweep, list[float]]] = []
    for sweep in sorted(set(sweeps), key=lambda sweep: (sweep.misses, [-found for found in sweep.finds])):
        progress = list(accumulate(sweep.finds))
        # The totals differ only by rounding, so the last shots are compared by when they come.
        if not any(len(ahead) <= len(progress) and all(map(ge, ahead[:-1], progress)) for _, ahead in kept):
            kept.append((sweep, progress))
    return [sweep for sweep, _ in kept]


def _waiting(finds: tuple[float, ...]) -> float:
    return sum([misses * found for misses, found in enumerate(finds)])


_WORK_FOR_A_SHOT = 4
# A sweep tries every shot in a pocket with no bound, which pays only among several small pockets.
_FEWEST_POCKETS, LARGEST_POCKET = 3, 24


class Problem(NamedTuple):
    rules: Rules
    fleets: Sequence[tuple[int, ...]]
    """The squares of each ship afloat in each layout, the lightest layout first."""
    weights: Sequence[float] | None
    symmetries: Sequence[Sequence[int]]
    """Each lists the layout that each layout turns into. The first changes nothing."""
    hits: int
    naming: int
    """The squares on which a hit names its ship."""


class OutOfReachError(SeaBattleError):
    """The position is too large to solve."""

    def __init__(self, layouts: int | None) -> None:
        left = f"{counted(layouts, 'layout')} left" if layouts else "more layouts left than can be counted"
        super().__init__(
            f"This position is too large to solve: it has {left}. Perfect play can be worked out on a small "
            "board, or for the last few shots of a game."
        )


@dataclass(slots=True)
class _Node:
    """The layouts that still fit. `bound` never exceeds their fewest misses, and rises as the search goes."""

    layouts: int
    hits: int
    targets: list[int]
    bound: float = 0
    solved: bool = False
    parts: Sequence["_Node"] = ()
    """A node has parts where firing at the sure hits tells the layouts apart."""


class Search:
    """Work is counted in squares looked at, so a problem is solved or refused alike on any machine."""

    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self.budget, self.work = problem, budget, 0
        count, self._sinkings_told = len(problem.fleets), not problem.rules.hides_sinkings
        self._first_image = (1 << count) - 1
        self._shifts = range(0, count * len(problem.symmetries), count)
        using: dict[int, int] = defaultdict(int)
        for shift, images in zip(self._shifts, problem.symmetries, strict=True):
            for fleet, image in zip(problem.fleets, images, strict=True):
                for ship in fleet:
                    using[ship] |= 1 << shift + image
        self._covering: dict[int, int] = defaultdict(int)
        self._ships_over: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for ship, layouts in using.items():
            for square in bits_of(ship & ~problem.hits):
                self._covering[square] |= layouts
                self._ships_over[square].append((ship, layouts))
        self._lone_ship_of_two = not problem.weights and [*map(int.bit_count, problem.fleets[0])] == [2]
        self._nodes: dict[int, _Node] = {}
        self._swept: dict[tuple[int, int], list[Sweep]] = {}
        self._root = _Node((1 << self._shifts.stop) - 1, problem.hits, sorted(self._covering))

    def mean_misses(self, square: int, limit: float = math.inf) -> float:
        """The fewest misses on average if the next shot is here, or a lower bound once it reaches `limit`."""
        weight = self._weight(self._first_image)
        return self._after_shot(self._root, square, limit * weight) / weight

    def _fewest(self, node: _Node, limit: float) -> float:
        """The fewest misses if that is under `limit`, and otherwise a lower bound of `limit` or more."""
        if node.solved or node.bound >= limit:
            return node.bound
        if node.parts:
            best = self._total(0, node.parts, limit)
        elif (self._lone_ship_of_two and not node.hits) or self._scattered(node):
            best, limit = self._sweeps(node.layouts, node.hits, node.targets)[0].misses, math.inf
        else:
            best = math.inf
            for square in self._worth_trying(node.layouts, node.targets):
                best = min(best, self._after_shot(node, square, min(best, limit)))
                if best <= node.bound:
                    break
        node.bound, node.solved = best, best < limit
        return best

    def _after_shot(self, node: _Node, square: int, limit: float) -> float:
        """Work out `_fewest` once the next shot is chosen."""
        self.work += _WORK_FOR_A_SHOT
        struck, hits = node.layouts & self._covering[square], node.hits | 1 << square
        missed = node.layouts ^ struck
        misses = self._weight(missed & self._first_image)
        if misses >= limit:
            return misses
        outcomes = [self._node(part, hits, node.targets) for part in self._told_apart(struck, hits, square)]
        if missed:
            outcomes.append(self._node(missed, node.hits, node.targets))
        return self._total(misses, outcomes, limit)

    def _total(self, misses: float, nodes: Sequence[_Node], limit: float) -> float:
        """Work out `_fewest` for these misses and those of all the nodes."""
        bounds = [node.bound for node in nodes]
        total = misses + sum(bounds)
        for node, bound in zip(nodes, bounds, strict=True):
            if total >= limit:
                break
            total += self._fewest(node, limit - total + bound) - bound
            if not node.solved:
                return max(total, limit)  # Rounding must not pass a mere bound off as a value.
        return total

    def _scattered(self, node: _Node) -> bool:
        sizes = [(own & self._first_image).bit_count() for own in self._pockets(node.layouts, node.targets)]
        return len(sizes) >= _FEWEST_POCKETS and max(sizes) <= LARGEST_POCKET

    def _pockets(self, layouts: int, targets: list[int]) -> list[int]:
        """The layouts in as many groups as can be, such that no target hits in two of them."""
        self.work += len(targets)
        pockets: list[int] = []
        for square in targets:
            if joined := layouts & self._covering[square]:
                apart = []
                for pocket in pockets:
                    if pocket & joined:
                        joined |= pocket
                    else:
                        apart.append(pocket)
                pockets = [*apart, joined]
        return pockets

    def _sweeps(self, layouts: int, hits: int, targets: list[int]) -> list[Sweep]:
        """Every way to search these layouts that could be the best, beside some other pocket or alone."""
        if not layouts:
            return [NO_SWEEP]
        key = layouts & self._first_image, hits
        if known := self._swept.get(key):
            return known
        self._check_budget()
        targets = [square for square in targets if layouts & self._covering[square]]
        *others, last = self._pockets(layouts, targets)
        if others:
            firsts, seconds = self._sweeps(last, hits, targets), self._sweeps(layouts ^ last, hits, targets)
            sweeps = [first.interleaved(second) for first in firsts for second in seconds]
        else:
            sweeps, openings = self._by_twos(layouts, targets) if self._lone_ship_of_two else ([], targets)
            for square in self._worth_trying(layouts, openings):
                struck = layouts & self._covering[square]
                after = self._fewest(self._node(struck, hits, targets), math.inf)
                found = self._weight(struck & self._first_image)
                for rest in self._sweeps(layouts ^ struck, hits, targets):
                    sweeps.append(rest.led_by(found, after))
        self.work += _WORK_FOR_A_SHOT * len(sweeps)
        self._swept[key] = undominated(sweeps)
        return self._swept[key]

    def _by_twos(self, layouts: int, targets: list[int]) -> tuple[list[Sweep], list[int]]:
        """For a ship of 2: the best sweep that finds two at most, and the squares that find more."""
        own = layouts & self._first_image
        found = {square: (own & self._covering[square]).bit_count() for square in targets}
        chains = self._pockets(own, [square for square in targets if found[square] == 2])
        twos = sum(chain.bit_count() // 2 for chain in chains)  # Every other square of each chain.
        finds = (2,) * twos + (1,) * (own.bit_count() - 2 * twos)
        return [Sweep(_waiting(finds) + twos, finds)], [square for square in targets if found[square] > 2]

    def _worth_trying(self, layouts: int, targets: list[int]) -> Iterator[int]:
        """The likeliest first. A square is passed over if an earlier one hits in every layout that it does.

        Firing at the earlier one first then costs no miss that the later one would have saved.
        """
        self.work += len(targets)
        layouts, tried = layouts & self._first_image, list[int]()
        struck = {layouts & self._covering[square]: square for square in targets}
        for own in sorted(struck, key=self._weight, reverse=True):
            for other in tried:
                if own & other == own:
                    break
            else:
                tried.append(own)
                yield struck[own]

    def _told_apart(self, struck: int, hits: int, square: int) -> Iterable[int]:
        """The layouts with a ship on the square, grouped by what a shot there would tell."""
        groups: dict[object, int] = {}
        for ship, layouts in self._ships_over[square]:
            if own := struck & layouts:
                answer: object = None
                if self._sinkings_told and not ship & ~hits:
                    answer = ship
                elif named := ship & hits & self._problem.naming:
                    # A name gives away the ship's length, and which of the other hits are on it.
                    answer = ship.bit_count(), named
                groups[answer] = groups.get(answer, 0) | own
        return groups.values()

    def _node(self, layouts: int, hits: int, targets: list[int]) -> _Node:
        """The hits are no part of the key: they are in every layout, and a sure hit is fired at for free."""
        own = layouts & self._first_image
        if node := self._nodes.get(own):
            return node
        self.work += len(targets)
        self._check_budget()
        count, covering = own.bit_count(), self._covering
        covers = [(own & covering[square]).bit_count() for square in targets]
        parts, unsure = [layouts], []
        for square, cover in zip(targets, covers, strict=True):
            if 0 < cover < count:
                unsure.append(square)
            elif cover and not hits >> square & 1:
                hits |= 1 << square
                parts = [part for whole in parts for part in self._told_apart(whole, hits, square)]
        node = _Node(layouts, hits, unsure, solved=not unsure)
        if unsure and len(parts) > 1:
            node.parts = [self._node(part, hits, unsure) for part in parts]
            node.bound = sum(part.bound for part in node.parts)
        elif unsure:
            ranked = tuple(sorted([cover for cover in covers if 0 < cover < count], reverse=True))
            unfinished = _still_afloat(count, ranked, *self._hits_and_stories(own, hits))
            node.bound = self._lightest(own, unfinished)
        for shift in self._shifts:
            self._nodes[layouts >> shift & self._first_image] = node
        return node

    def _hits_and_stories(self, layouts: int, hits: int) -> tuple[int, int]:
        """The hits still to make, and at most how many ways the answers to them can run."""
        problem = self._problem
        fleet = problem.fleets[layouts.bit_length() - 1]
        unhit = [squares for ship in fleet if (squares := (ship & ~hits).bit_count())]
        if len(unhit if self._sinkings_told else fleet) == 1:
            return unhit[0], 1
        if problem.rules.touching or problem.naming:
            return sum(unhit), len(problem.fleets)
        # Where ships lie apart, the hits show which wreck is meant, so only the moments of sinking differ.
        return sum(unhit), math.comb(sum(unhit) - 1, len(unhit) - 1) if self._sinkings_told else 1

    def _check_budget(self) -> None:
        stop_if_cancelled()
        if self.work > self.budget:
            raise OutOfReachError(len(self._problem.fleets))

    def _weight(self, layouts: int) -> float:
        weights = self._problem.weights
        return sum([weights[each] for each in bits_of(layouts)]) if weights else layouts.bit_count()

    def _lightest(self, layouts: int, counts: Sequence[int]) -> float:
        """For each count, weigh that many of the lightest layouts, and add it all up."""
        if not (weights := self._problem.weights):
            return sum(counts)
        ladder = [0, *accumulate(weights[each] for each in bits_of(layouts))]
        return sum(ladder[count] for count in counts)


@lru_cache(maxsize=50_000)
def _still_afloat(layouts: int, covers: tuple[int, ...], hits: int, stories: int) -> tuple[int, ...]:
    """At least how many of the layouts cost a first miss, a second, and so on.

    After i misses, the first hit finds no more layouts than the square that is ith by `covers`. From there,
    no two layouts give the same answers, and there are few ways to mix the other hits with a few misses.
    """
    counts, within = list[int](), list[int]()
    while True:
        within.insert(0, stories * math.comb(hits - 1 + len(counts), len(counts)))
        if (left := layouts - sum(map(min, covers, within))) <= 0:
            return tuple(counts)
        counts.append(left)


def bits_of(chosen: int) -> Iterator[int]:
    """The places of the bits that are set, the lowest first."""
    while chosen:
        lowest = chosen & -chosen
        yield lowest.bit_length() - 1
        chosen ^= lowest
