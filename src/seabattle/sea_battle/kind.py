"""Sea Battle's two entries in the registry: the battle, and the hunt, in which nobody fires back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache, reduce
from hashlib import sha256
from itertools import count
from typing import Any, ClassVar, Literal

import msgspec
import numpy as np

from seabattle.play.kind import GameKind, Level, play_each_move
from seabattle.play.match import Match, Seat, prepared_match
from seabattle.sea.board import Ship, Square, SquareLike, all_squares
from seabattle.sea.chance import root_seed, stream
from seabattle.sea.chart import png
from seabattle.sea.errors import SeaBattleError, counted
from seabattle.sea.layout import SEATS, Layout, layout_under
from seabattle.sea_battle import Game, Rules, Shot, View, after_shot, bots, checked_rules
from seabattle.sea_battle.coaching.review import ShotReview, review_of
from seabattle.sea_battle.evaluation.batch import hard_shots
from seabattle.sea_battle.evaluation.winning import Winning, games_for
from seabattle.sea_battle.expert import Expert
from seabattle.sea_battle.explaining import explain
from seabattle.sea_battle.rules import RUSSIAN, constructor_arguments

KIND_ID = "sea battle"
HEATMAPS = ("hard", "exact", "difference", "information")
Variant = Literal["salvo", "named", "silent"]


class _SavedRules(msgspec.Struct, forbid_unknown_fields=True):
    """A rule that is absent takes its default, so a new rule needs no new format."""

    rows: int | msgspec.UnsetType = msgspec.UNSET
    cols: int | msgspec.UnsetType = msgspec.UNSET
    fleet: Any = msgspec.UNSET
    touching: bool | msgspec.UnsetType = msgspec.UNSET
    fire_again: bool | msgspec.UnsetType = msgspec.UNSET
    salvo: bool | msgspec.UnsetType = msgspec.UNSET
    announce: str | msgspec.UnsetType = msgspec.UNSET


class SavedShots(msgspec.Struct):
    rules: _SavedRules
    starter: int
    moves: list[Any]


class SeaBattleKind(GameKind[Game]):
    id, title = KIND_ID, "Sea Battle"
    game_type: ClassVar[type] = Game
    standard_rules, record_type = Rules(), SavedShots
    has_runs, games_a_layout = True, 1
    move_noun = "shot"
    paces, heatmaps = ("normal", "instant", "step"), HEATMAPS

    explain = staticmethod(explain)

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> Game:
        return Game(rules, first, second, starter=starter)

    def awards_points(self, rules: Rules) -> bool:
        return super().awards_points(rules) and not variants_of(rules)

    def bots(self) -> dict[str, Callable[..., Any]]:
        return {"easy": bots.easy, "medium": bots.medium, "hard": bots.hard, "expert": Expert()}

    def with_present_memory(self, level: Level, rules: Rules) -> Level:
        if type(level.bot) is not Expert:
            return level
        return expert_level(level.name, rules, level.bot.fleets_seen(rules))

    def restored_level(self, name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level | None:
        return expert_level(name, rules, memory) if name == "expert" else self.levels().get(name)

    def write_record(self, game: Game) -> SavedShots:
        rules = _SavedRules(**constructor_arguments(game.rules))
        rules.fleet = list(map(list, rules.fleet))
        squares = [*(shot.square for shot in game.moves), *game.view(game.turn).aimed]
        return SavedShots(rules, game.starter, list(map(str, squares)))

    def read_record(self, record: SavedShots, first: Any, second: Any) -> Game:
        game = self.new_game(Rules(**msgspec.to_builtins(record.rules)), first, second, record.starter)
        play_each_move(record.moves, lambda square: game.play(game.turn, square), self.move_noun)
        return game

    def write_plan(self, plan: Sequence[Square]) -> list[str]:
        return list(map(str, plan))

    def read_plan(self, written: list[str], view: View) -> tuple[Square, ...]:
        return tuple(map(view.check, written))

    def needs_battles(self, rules: Rules) -> bool:
        return rules.salvo

    def hits_made(self, view: View) -> int:
        return len(view.history) - len(view.misses)

    def awkward_positions(self, rules: Rules) -> Iterator[tuple[str, View]]:
        rng = np.random.default_rng(0)
        fleets = [Layout.random(rules, rng) for _ in range(60)]
        squares = all_squares(*rules.shape)

        def seen(fleet: Layout, chosen: Callable[[Square], object]) -> View:
            view = View(rules)
            for square in filter(chosen, squares):
                view = after_shot(view, fleet, square, own_ships=1)  # Even in Salvo, each then lands.
            return view

        yield "the first shot", View(rules)
        for corner in squares[0], squares[-1]:
            fleet = next((fleet for fleet in fleets if fleet.ship_at(corner)), fleets[0])
            yield f"a shot in the corner {corner}", seen(fleet, corner.__eq__)
        fleet = fleets[0]
        longest, shortest = (pick(fleet, key=lambda ship: ship.length) for pick in (max, min))
        ends = {longest.squares[0], longest.squares[-1]}
        yield "a ship hit at both ends", seen(fleet, ends.__contains__)
        yield "every ship wounded at once", seen(fleet, {ship.squares[0] for ship in fleet}.__contains__)
        sunk = "a ship sunk, and not told so" if rules.hides_sinkings else "a wreck, and no live hit"
        yield sunk, seen(fleet, shortest.squares.__contains__)
        yield "one ship left", seen(fleet, lambda square: fleet.ship_at(square) not in (None, shortest))
        yield "one colour of the checkerboard used up", seen(fleet, lambda square: sum(square) % 2 == 0)
        yield "the other colour used up", seen(fleet, lambda square: sum(square) % 2 == 1)
        yield "no miss left to make", seen(fleet, lambda square: not fleet.ship_at(square))
        yield "one square left", seen(fleet, longest.squares[-1].__ne__)
        if rules.salvo and len(fleet) > 1:
            yield "one square of a salvo chosen", View(rules).aiming_at(squares[0])
            hit = longest.squares[0]
            aims = list(rules.around(hit))[: len(fleet) - 1]
            yield "a hit's neighbours in this salvo", reduce(View.aiming_at, aims, seen(fleet, hit.__eq__))
            water = [square for square in squares if not fleet.ship_at(square)]
            all_but_one = seen(fleet, lambda square: square != hit and square not in water[:1])
            if water:
                yield "the last ship square in this salvo already", all_but_one.aiming_at(hit)

    def review(self, game: Game, seat: int) -> ShotReview:
        return review_of(game.view(seat), Winning.of(game, seat))

    def aims(self, game: Game, seat: int) -> list[list[Square]]:
        return [[shot.square] for shot in game.view(seat).history]


FLEETS = {"standard": Rules(), "touching": Rules(touching=True), "russian": RUSSIAN}


def fleet_of(rules: Rules) -> str | None:
    """None for a board or fleet of the notebook's own, which the page does not offer to change."""
    return next((name for name, preset in FLEETS.items() if preset.layout_key == rules.layout_key), None)


def variants_of(rules: Rules) -> list[Variant]:
    on: dict[Variant, bool] = {
        "salvo": rules.salvo,
        "named": rules.names_hits,
        "silent": rules.hides_sinkings,
    }
    return [variant for variant in on if on[variant]]


@lru_cache(maxsize=16)
def expert_level(name: str, rules: Rules, memory: tuple[Layout, ...]) -> Level:
    """An Expert that knows just these fleets. One memory gives one level, so its maps are reused."""
    expert = Expert()
    for fleet in memory:
        expert.learn(fleet)
    return Level(name, expert, built_in=True, memory=memory)


SEA_BATTLE = SeaBattleKind()


HUNT_ID = "hunt"
HUNTER, HIDER = SEATS
_ENEMY = Seat(level="enemy")
"""Nobody plays in the other seat. This is how a stored hunt says so."""


class HuntGame(Game):
    """A game of Sea Battle in which the turn never passes.

    The hunter has no ships. Both of `layouts` are the hidden fleet, so neither may be shown before the end.
    """

    _both_fire = False

    def __init__(self, rules: Rules, layout: Layout | str) -> None:
        if checked_rules(rules).salvo:
            raise SeaBattleError("A hunt is played one shot at a time, so it cannot be played with Salvo.")
        fleet = layout_under(rules, layout)
        super().__init__(rules, fleet, fleet, starter=HUNTER)

    @property
    def layout(self) -> Layout:
        return self.layouts[HIDER]

    @property
    def sunk(self) -> bool:
        """Whether the whole fleet was sunk. A hunt that was given up is over too."""
        return self.winner == HUNTER

    def _take(self, square: SquareLike) -> tuple[Shot, ...]:
        landed = super()._take(square)
        self.turn = HUNTER
        return landed

    def __repr__(self) -> str:
        standing = "fleet sunk" if self.sunk else "given up" if self.over else "unfinished"
        return f"<Hunt after {counted(len(self.moves), 'shot')}, {standing}>"

    def _repr_png_(self) -> bytes:
        return png([self._sea_chart(HIDER, "Enemy waters")])


class HuntKind(SeaBattleKind):
    id, title, game_type = HUNT_ID, "Hunt", HuntGame

    def new_game(self, rules: Rules, first: Layout, second: Layout, starter: int = 0) -> HuntGame:
        return HuntGame(rules, second)

    def awards_points(self, rules: Rules) -> bool:
        return False


HUNT = HuntKind()


def new_hunt(game: Game, player: str, **fields: Any) -> Match[Game]:
    """A hunt that is ready for its next shot. `fields` are those of the match."""
    return Match(HUNT, game, (Seat(player), _ENEMY), started=True, **fields)


def practice_hunt(game: Game, player: str) -> Match[Game]:
    """A hunt for a fleet that someone has chosen. It counts for nothing."""
    return prepared_match(HUNT, game, (Seat(player), _ENEMY))


@lru_cache(maxsize=64)
def par_of(rules: Rules, layout: Layout) -> float:
    """The mean number of shots that Hard takes to sink this fleet."""
    start = View(rules)
    return float(hard_shots(start, [layout] * games_for(start), stream(root_seed(0))).mean())


# Every release must deal the same fleet of the day, so this shares no code with other dealing.

_SIDE = 10
DAILY_RULES = Rules(rows=_SIDE, cols=_SIDE, fleet=(5, 4, 3, 3, 2), touching=False)


def daily_fleet(day: date) -> Layout:
    """Each legal layout is as likely as the next: whole fleets are thrown down until no two ships touch."""
    attempts = count()
    while True:
        with suppress(SeaBattleError):
            return Layout(DAILY_RULES, _thrown(f"seabattle hunt {day.isoformat()} {next(attempts)}"))


def _thrown(words: str) -> tuple[Ship, ...]:
    """The digits of the words' hash say where each ship lies."""
    number, ships = int.from_bytes(sha256(words.encode()).digest(), "big"), []
    for kind in DAILY_RULES.fleet:
        number, across = divmod(number, 2)
        number, line = divmod(number, _SIDE)
        number, start = divmod(number, _SIDE - kind.length + 1)
        ships.append(Ship.lying(kind, (line, start) if across else (start, line), bool(across)))
    return tuple(ships)
