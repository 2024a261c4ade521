"""Where a drill's questions come from: games played under any rules, or a teacher's own positions."""

from itertools import islice

import numpy as np

from seabattle.sea.chance import pick, stream
from seabattle.sea.errors import SeaBattleError, is_iterable, quote
from seabattle.sea.layout import Layout
from seabattle.sea.squares import Square
from seabattle.sea_battle.bots import levels
from seabattle.sea_battle.bots.solo import sink
from seabattle.sea_battle.coaching.drills import PosedQuestion
from seabattle.sea_battle.odds.exact import exact_map
from seabattle.sea_battle.odds.placement_counts import is_finishing
from seabattle.sea_battle.rules import Rules
from seabattle.sea_battle.view import View, checked_view

# A seed's questions depend on the order of both.
MIXED = ("spacing", "gap", "finish", "best")
KINDS = (*MIXED, "chance")

MOST_POSITIONS = 200
_SHOTS_TO_SEARCH = 4000


def kinds_under(rules: Rules) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if not _why_never(kind, rules))


def generated(kind: str, rules: Rules, root: np.random.SeedSequence, number: int) -> PosedQuestion:
    """The question of that number under a seed, from a game by the Medium level."""
    if reason := _why_never(kind, rules):
        raise SeaBattleError(reason)
    rng, shots = stream(root, KINDS.index(kind), number), 0
    earliest = min(5, rules.rows * rules.cols // 20)
    while shots < _SHOTS_TO_SEARCH:
        history = sink(levels.medium, rules, Layout.random(rules, rng), rng).history
        shots += len(history)
        views = [View(rules, history[:length]) for length in range(earliest, len(history), 2)]
        if fitting := [view for view in views if view.afloat and _worth_asking(PosedQuestion(kind, view))]:
            return _question(kind, pick(fitting, rng), rng)
    raise SeaBattleError(f"No position for a {kind} drill turns up under these rules. Choose another kind.")


def generated_mixed(rules: Rules, root: np.random.SeedSequence, number: int) -> PosedQuestion:
    """The kinds take turns. One that these rules do not offer gives way to "best"."""
    try:
        return generated(MIXED[number % len(MIXED)], rules, root, number)
    except SeaBattleError:
        return generated("best", rules, root, number)


def from_positions(
    positions: object, kind: str, rules: Rules | None, root: np.random.SeedSequence
) -> list[PosedQuestion]:
    """A question for each view, grid or (position, square) pair. A refusal gives the position's number."""
    given = [positions] if isinstance(positions, View | str) else positions
    if not is_iterable(given) or not (entries := list(islice(given, MOST_POSITIONS + 1))):
        raise SeaBattleError(
            f"positions must be a list of one or more views or grids, not {quote(positions)}."
        )
    if len(entries) > MOST_POSITIONS:
        raise SeaBattleError(f"A drill takes at most {MOST_POSITIONS} positions.")
    questions = []
    for number, entry in enumerate(entries, start=1):
        try:
            questions.append(_from_position(entry, kind, rules, stream(root, number)))
        except SeaBattleError as error:
            raise SeaBattleError(f"Position {number}: {error}") from None
    return questions


def _from_position(entry: object, kind: str, rules: Rules | None, rng: np.random.Generator) -> PosedQuestion:
    position, square = entry if isinstance(entry, tuple | list) and len(entry) == 2 else (entry, None)
    view = View.parse(position, rules) if isinstance(position, str) else checked_view(position)
    if not view.afloat:
        raise SeaBattleError("Every ship is sunk, so there is nothing to ask.")
    # An impossible position is refused now, and not when a student gets to it.
    if not exact_map(view).best:
        raise SeaBattleError("Every square that could hold a ship is aimed at, so there is nothing to ask.")
    if square is not None:
        if kind not in ("chance", "mixed"):
            raise SeaBattleError(f"Only a chance question names a square, and this drill's kind is {kind}.")
        return PosedQuestion("chance", view, view.check(square))
    if kind == "mixed":
        kind = "finish" if _wounded(view) else "best"
    if kind == "finish" and not _wounded(view):
        raise SeaBattleError("No ship is wounded, so there is none to finish. Use kind='best'.")
    if reason := _why_never(kind, view.rules):
        raise SeaBattleError(reason)
    return _question(kind, view, rng)


def _question(kind: str, view: View, rng: np.random.Generator) -> PosedQuestion:
    return PosedQuestion(kind, view, _square_to_guess(view, rng) if kind == "chance" else None)


def _square_to_guess(view: View, rng: np.random.Generator) -> Square:
    """Most squares are unlikely, so aim at a random probability: no fixed guess then does well."""
    chances = exact_map(view).chances
    aim = rng.uniform(0, chances.max())
    return min(view.unfired, key=lambda square: abs(chances[square] - aim))


def _why_never(kind: str, rules: Rules) -> str | None:
    if kind == "spacing" and rules.touching:
        return "Ships may touch under these rules, so spacing proves nothing. Choose another kind."
    if kind in ("gap", "finish") and max(rules.lengths) == 1:
        return f"A {kind} drill needs a ship longer than one square. Choose another kind."
    return None


def _wounded(view: View) -> bool:
    """With silent sinkings a hit stays on the board, and matters only while its ship may go on."""
    return is_finishing(view) if view.rules.hides_sinkings else bool(view.hits)


def _worth_asking(asked: PosedQuestion) -> bool:
    view = asked.view
    begun, late = bool(view.sunk) or len(view.rules.fleet) == 1, len(view.afloat) <= 2
    if view.rules.hides_sinkings:
        begun, late = True, 2 * len(view.hits) >= sum(view.rules.lengths) or len(view.rules.fleet) == 1
    match asked.kind:
        case "spacing":
            return 3 <= len(asked.water()) <= 14
        case "gap":
            return not _wounded(view) and 1 <= len(asked.water()) <= 6
        case "finish":
            return _wounded(view) and begun
        case "best":
            return not _wounded(view) and late
        case _:
            return _wounded(view) or late
