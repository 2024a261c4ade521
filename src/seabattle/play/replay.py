"""The screens that step through positions, in either game: a finished game's replay, and the Inspector."""

import gzip
import json
from abc import abstractmethod
from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import product
from string import Template
from typing import Any, ClassVar, Generic

from seabattle.play.kind import G, GameKind, Level
from seabattle.play.match import Mover
from seabattle.play.wire import InspectorSnapshot
from seabattle.screens.background import Scheduler
from seabattle.screens.drawing import BoardScreen
from seabattle.screens.screen import Connection, Role, Screen, on
from seabattle.screens.wire import ChooseHeatmap, Command, Pending, Reply, Sea, Side, Snapshot, Struct
from seabattle.sea.board import Square
from seabattle.sea.errors import SeaBattleError, flag, listed, one_of, whole_number
from seabattle.sea.layout import SEATS, checked_seat
from seabattle.sea.review import Review

_MOST_RETRIES, _MOST_MARKS_NAMED = 5, 4
_HOW_TO_STEP = "Tap any shot to see the numbers behind it, or step through the game."


class GoTo(Command, tag="go"):
    guest_may = True
    value: int


class GoBy(Command, tag="by"):
    guest_may = True
    value: int


class FindShot(Command, tag="find"):
    """Go to the shot on a square. Asked again, go to the one before."""

    guest_may = True
    sea: Side
    square: str


class TakeSeat(Command, tag="side"):
    guest_may = True
    value: int


class ShowBoth(Command, tag="both"):
    guest_may = True
    value: bool


class Retry(Command, tag="retry"):
    guest_may = True


class SavePage(Command, tag="save"):
    """The page asks again until the reply has the file."""


class Mistake(Struct):
    step: int
    text: str


class ReviewState(Struct):
    luck: list[float]
    skill: list[float]
    numbers: list[int]
    """Of each of the seat's moves, in the whole game."""
    luck_text: str
    skill_text: str
    grades: str
    pencil: str
    worst: list[Mistake]
    caveat: str


class SwingNote(Struct):
    step: int
    end: int
    title: str
    story: str


class WinChart(Struct):
    steps: list[int]
    chances: list[float]
    """For the seat on show, at each of `steps`."""
    swings: list[SwingNote]
    totals: str


class ReplaySnapshot(Snapshot, tag="replay", kw_only=True):
    kind: str
    move_noun: str
    step: int
    steps: int
    seat: int
    names: list[str]
    sides: list[Side]
    both: bool
    heatmap: str | None
    heatmaps: list[str]
    own: Sea
    enemy: Sea
    review: ReviewState | Pending | None
    win_chart: WinChart | Pending | None
    notes: list[str]
    can_save: bool
    saved: bool = False
    """It is in a saved page, which has no kernel."""


class SteppingScreen(BoardScreen):
    """Any screen with a slider, which goes through its `positions`."""

    positions: Sequence[Any]
    step = 0

    @on(GoTo)
    def go_to(self, _: Connection, command: GoTo) -> None:
        self.step = whole_number(command.value, "step", 0, len(self.positions) - 1)
        self.show_step()

    @on(GoBy)
    def go_by(self, who: Connection, command: GoBy) -> None:
        self.go_to(who, GoTo(min(max(self.step + command.value, 0), len(self.positions) - 1)))

    def show_step(self) -> None:
        self.moved()


class InspectorScreen(SteppingScreen):
    levels: Sequence[Level]
    view: Any

    def shown_view(self) -> Any:
        return self.view

    def main_sea(self, shown: InspectorSnapshot) -> Sea:
        return shown.boards[0].sea


class ReplayScreen(SteppingScreen, Generic[G]):
    """Step n shows the position before move n + 1, with that move. The last step is the end."""

    kind: GameKind[G]
    first_map: ClassVar[str]
    """The one that the grades go by."""
    meanings: ClassVar[str]
    """Of luck and skill."""
    sides: ClassVar[tuple[Side, ...]] = "own", "enemy"

    def __init__(
        self,
        game: G,
        seat: int,
        names: Sequence[str],
        levels: Sequence[Level | None],
        scheduler: Scheduler,
    ) -> None:
        super().__init__(scheduler)
        if not game.over:
            raise SeaBattleError("Only a finished game can be replayed, since a replay shows both fleets.")
        self.game, self.seat = game.copy(), checked_seat(seat)
        self.names, self.levels = list(names), levels
        self.movers: Sequence[Sequence[Mover]] = (), ()
        """Who made each move, where that is known."""
        self.pencilled: dict[int, Collection[Square]] = {}
        """By seat, for the viewer's own: the squares that were marked as water."""
        self.positions, self.step = self.views_by_step(), len(game.moves)
        self.both = True
        self.heatmaps, self._map_name, self._heatmap_on = list(self.kind.heatmaps), self.first_map, True
        if any(level and level.has_heatmap for level in levels):
            self.heatmaps.append("bot")

    @abstractmethod
    def views_by_step(self) -> Sequence[tuple[Any, Any]]:
        """Both seats' views before each move, and after the last."""

    @abstractmethod
    def aims(self, step: int, seat: int) -> list[Square]: ...

    @abstractmethod
    def sea(self, shooter: int) -> Sea: ...

    @abstractmethod
    def describe_step(self) -> str: ...

    @abstractmethod
    def graded(self) -> Review[Any] | Pending | None:
        """The review of the seat on show, as far as it has got."""

    @abstractmethod
    def mistake(self, move: Any) -> Mistake: ...

    @abstractmethod
    def own_moves(self) -> list[int]:
        """The numbers, from 1, of the game's moves that the seat on show made."""

    @abstractmethod
    def retry_screen(self, worst: list[Any]) -> Screen: ...

    def view(self, seat: int) -> Any:
        """Before this step's move."""
        return self.positions[self.step][seat]

    def shown_view(self) -> Any:
        return self.view(self.seat)

    def win_chart(self) -> WinChart | Pending | None:
        return None

    def notes(self) -> list[str]:
        return []

    def level_behind(self, seat: int, number: int) -> Level | None:
        """The bot that made a seat's move of this number, if one did."""
        movers = self.movers[seat]
        return movers[number].level if number < len(movers) else self.levels[seat]

    def _review_state(self) -> ReviewState | Pending | None:
        review = self.graded()
        if not isinstance(review, Review):
            return review
        so_far, noun = len(review.moves), self.kind.move_noun
        progress = f"Graded {so_far} of {so_far + review._ungraded} {noun}s…" if review._ungraded else ""
        return ReviewState(
            luck=review.running_luck.round(2).tolist(),
            skill=review.running_skill.round(2).tolist(),
            numbers=self.own_moves(),
            luck_text="" if progress else f"Luck {review.luck:+.1f} hits".replace("-", "−"),
            skill_text=progress or review.skill_text,
            grades=review.grades_text,
            pencil=self._pencil_verdict(),
            worst=list(map(self.mistake, review.worst())),
            caveat=f"{self.meanings} {review.caveat}",
        )

    def _pencil_verdict(self) -> str:
        if not (marked := self.pencilled.get(self.seat)):
            return ""
        wrong = sorted(filter(self.game.layouts[1 - self.seat].ship_at, marked))
        true = f"Pencil marks that were true: {len(marked) - len(wrong)} of {len(marked)}."
        return f"{true} A ship lay on {listed(wrong)}." if 0 < len(wrong) <= _MOST_MARKS_NAMED else true

    @on(Retry)
    def retry(self, who: Connection, _: object) -> None:
        review = self.graded()
        if not (isinstance(review, Review) and review.worst()):
            raise SeaBattleError("There is nothing to retry yet.")
        # A chance that was missed several times running is one question.
        by_answer: dict[object, Any] = {}
        for move in review.worst(len(review.moves)):
            by_answer.setdefault(move.better, move)
        who.open_subscreen(self.retry_screen(list(by_answer.values())[:_MOST_RETRIES]))

    @property
    def heatmap(self) -> str | None:
        return self._map_name if self._heatmap_on else None

    @on(TakeSeat)
    def take_seat(self, _: Connection, command: TakeSeat) -> None:
        self.seat = checked_seat(command.value)
        self.moved()

    def show_bots_map(self) -> None:
        if "bot" in self.heatmaps:
            self._map_name = "bot"

    @on(ShowBoth)
    def show_both(self, _: Connection, command: ShowBoth) -> None:
        self.both = command.value

    @on(ChooseHeatmap)
    def choose_heatmap(self, _: Connection, command: ChooseHeatmap) -> None:
        if isinstance(command.value, str):
            self._map_name = one_of(command.value, "heatmap", self.heatmaps)
        self._heatmap_on = isinstance(command.value, str) or flag(command.value, "heatmap")

    @on(FindShot)
    def find_shot(self, who: Connection, command: FindShot) -> None:
        square = self.game.rules.square(command.square)
        shooter = self.seat if command.sea == "enemy" else 1 - self.seat
        steps = [step for step in range(len(self.game.moves)) if square in self.aims(step, shooter)]
        if not steps:
            raise SeaBattleError(f"{self.names[shooter]} never fired at {square}.")
        self.go_to(who, GoTo(max((step for step in steps if step < self.step), default=steps[-1])))

    def _result(self) -> str:
        game = self.game
        result = "A draw" if game.winner is None else f"{self.names[game.winner]} won"
        how = "" if game.resigned is None else " by resignation"
        return f"{result}{how}."

    def caption(self) -> str:
        """For a picture of this step."""
        if self.step == len(self.game.moves):
            return self._result()
        return f"{self.kind.move_noun.capitalize()} {self.step + 1} of {len(self.game.moves)}"

    def scene(self, who: Connection) -> ReplaySnapshot:
        game = self.game
        return ReplaySnapshot(
            status=f"{self._result()} {_HOW_TO_STEP}"
            if self.step == len(game.moves)
            else self.describe_step(),
            kind=self.kind.id,
            move_noun=self.kind.move_noun,
            step=self.step,
            steps=len(game.moves),
            seat=self.seat,
            names=self.names,
            sides=list(self.sides),
            both=self.both,
            heatmap=self.heatmap,
            heatmaps=self.heatmaps,
            own=self.sea(1 - self.seat),
            enemy=self.sea(self.seat),
            review=self._review_state(),
            win_chart=self.win_chart(),
            notes=self.notes(),
            can_save=who.is_owner,
        )

    # The saved page, which `js/src/saved.ts` reads

    @on(SavePage)
    def save_page(self, *_: object) -> Reply:
        on_show = self.seat, self.heatmap, self.picture
        page = self.background.get("page", self.saved_page, *on_show, queue=id(self))
        if page is None:
            raise SeaBattleError("The page could not be made.")
        return Reply(file=page if isinstance(page, str) else None)

    def saved_page(self, seat: int, heatmap: str | None, picture: object) -> Iterator[str | Pending]:
        """The HTML comes last. A copy of this screen goes through every step, from each seat."""
        copy = type(self)(self.game, seat, self.names, self.levels, self.scheduler)
        copy.movers, copy.pencilled, copy._map_name = self.movers, self.pencilled, heatmap or self.first_map
        copy.picture = picture
        copy.background.held = True  # Its work is done here, and not in the queue.
        values: dict[str, int] = {}
        snapshots = {}
        seats = SEATS if "own" in self.sides else [seat]
        for copy.seat, copy.step, copy.both in product(seats, range(len(self.positions)), (True, False)):
            snapshots[f"{copy.seat} {copy.step} {copy.both:d}"] = _interned(copy._finished_scene(), values)
            yield Pending()
        copy.close()
        choices = {"seat": seat, "step": 0, "both": True, "heatmap": bool(heatmap or picture)}
        replay = {"values": list(map(json.loads, values)), "snapshots": snapshots, "choices": choices}
        yield _html(f"Replay: {' against '.join(self.names[each] for each in seats)}", replay)

    def _finished_scene(self) -> object:
        self.still_scene(visitor := Connection(Role.GUEST))
        self.background.wait_until(lambda: False)
        if self._error:
            raise SeaBattleError(f"The page could not be made. {self._error.summary}")
        return self.still_scene(visitor)


def _interned(value: object, values: dict[str, int]) -> int:
    """Its index in `values`, which holds each distinct part once, since most are in many snapshots."""
    if isinstance(value, dict):
        value = {name: _interned(field, values) for name, field in value.items()}
    return values.setdefault(json.dumps(value), len(values))


def _html(title: str, replay: dict[str, Any]) -> str:
    """All but the title is packed as base 64, so no name in the game can be read as markup."""
    template, script, bundle, styles = (
        (files("seabattle") / "static" / name).read_text(encoding="utf-8")
        for name in ("saved.html", "saved.js", "seabattle.js", "seabattle.css")
    )
    packed = gzip.compress(json.dumps(replay | {"bundle": bundle, "styles": styles}).encode(), mtime=0)
    return Template(template).substitute(
        title=escape(title), script=script, packed=b64encode(packed).decode()
    )
