"""Every public function, method and setter, with one bad argument at a time, refuses in our own words.

New names are found by themselves. The other arguments come from `good_values`, by the parameter's name.
"""

import inspect
import random
import re
import warnings

import numpy as np
import pytest
from matplotlib import pyplot

import seabattle as sb
from seabattle import armada, course, envs
from seabattle.course import NotYet
from seabattle.widgets.page import ScreenTrait

TRIES = 8
"""Of the bad values, how many each parameter gets."""
RULES = sb.Rules(rows=4, cols=4, fleet=[2, 1])
FLEET, ARMADA_FLEET = sb.Layout.random(RULES, 0), sb.Layout.random(armada.RULES, 0)
VIEW = sb.View.from_marks(RULES, hits="B2")
ARMADA_VIEW = armada.Game(armada.RULES, ARMADA_FLEET, ARMADA_FLEET).view(0)
# Each value is bad, except for a parameter whose annotation has one of the words beside it.
MANY = "Iterable|Sequence|Collection|Mapping|tuple|list|FleetForm|FleetLike|ArrayLike"
BAD = [
    *((value, "") for value in (float("nan"), b"A1", object(), [None], [[1], [1, 2]], ("a", "b"))),
    *((value, "") for value in (-1, np.array(-3))),
    (None, "None|Generator"),
    (True, "bool|float|ArrayLike"),
    (2.5, "float|ArrayLike"),
    ("", f"str|{MANY}"),
    ("zzz", "str"),
    ([], MANY),
    ({}, MANY),
    ({"a": 1}, "FleetLike|tuple.str, int"),
    ((99, 99), "tuple.int, int|SquareLike|Sequence.int"),
    (np.zeros((2, 2)), "tuple.int, int"),
    *((view, "View|Any$|object") for view in (VIEW, ARMADA_VIEW)),
    *((rules, "Rules") for rules in (RULES, armada.RULES)),
    (FLEET, "Layout|Ship|FleetForm"),
]
TAKES = {"view": "View", "selected": "None", "overlay": "None | Mapping"} | dict.fromkeys(
    ["heatmap", "tips", "tutor", "fire_again"], "bool"
)
# These hold or print whatever they are given, so they need only not crash.
TAKE_ANYTHING = ("SeaBattleError", "NotYet", "Verdict", "armada.View", "predict")
# The values here cannot make these succeed: each needs a played game, a folder of work, or a position.
NEED_MORE = ("why", "open_game", "mark", "tournament", "attempt", "Leaderboard.follow", "Progress.follow")


def finished_game():
    game = sb.Game(RULES, FLEET, FLEET)
    while not game.over:
        game.fire(game.view(game.turn).unfired[0])
    return game


def good_values(name):
    """Small and quick ones. Those for `name`'s own game and class come last, and win."""
    values = {
        **dict.fromkeys(["square", "squares", "value"], "A1"),
        **dict.fromkeys(["first", "second", "bot"], sb.bots.easy),
        **dict.fromkeys(["layout", "text"], str(FLEET)),
        **dict.fromkeys(["callback", "draw", "check", "function", "policy"], lambda *_: None),
        **dict.fromkeys(["seat", "rng", "row", "column", "seed"], 0),
        **dict.fromkeys(["games", "count", "answer", "truth"], 2),
        **{"rules": RULES, "view": VIEW, "game": finished_game(), "shot": VIEW.history[0], "path": "saved"},
        **{"ship": FLEET[0], "ships": FLEET.ships, "others": [], "layouts": [FLEET] * 2, "move": "A1"},
        **{"values": np.ones(RULES.shape), "bots": {"easy": sb.bots.easy}, "workers": 1, "mark": "miss"},
        **{"orders": [], "direction": "up", "reason": "No.", "folder": "hand-ins", "lesson": 1},
        **dict.fromkeys(["heatmap", "tips", "tutor", "fire_again"], False),
        **{"level": "easy", "pace": "instant", "step": 0, "number": 0, "selected": "A1", "overlay": {}},
    }
    if "armada" in name.lower():
        values |= {"rules": armada.RULES, "view": ARMADA_VIEW, "ships": ARMADA_VIEW.ships, "move": []}
    fleet = ARMADA_FLEET if "armada" in name else FLEET
    particular = {
        "Game": {"first": fleet, "second": fleet},
        "Move": {"ship": "Cruiser"},
        "View.parse": {"text": str(VIEW)},
        "SeaBattle": {"game": None},
        "Armada": {"game": None},
        "Inspector": {"game": None},
        "read_view": {"path": "position.txt"},
        "save_gif": {"path": "game.gif"},
        "save_html": {"path": "game.html"},
        "Square": {"row": "A1"},
        "Inspector.sink": {"ship": "I10-J10"},
        "sink": {"ship": "D4"},
        "Armada.place": {"ship": "Destroyer", "square": "A7"},
        "place": {"ship": "Destroyer", "square": "C4"},
        "Room.prepare": {"questions": [{"view": VIEW}]},
        "Drill.answer": {"squares": "B1"},
        "simulate": {"layouts": None},
        "expect_array": dict.fromkeys(["answer", "truth"], np.ones(RULES.shape)),
        "expect_squares": dict.fromkeys(["answer", "truth"], VIEW.hits),
    }
    return values | next((each for end, each in particular.items() if name.endswith(f".{end}")), {})


def call(function, name, bad):
    """With good values for what is required, and for options that would be slow or large by default."""
    good, positional, named = good_values(name) | bad, [], {}
    if name.endswith("Room.ask"):  # No one of its arguments is required, but it needs some.
        named["view"] = VIEW
    for each in inspect.signature(function).parameters.values():
        if each.kind == each.VAR_POSITIONAL:
            positional = [*named.values(), good.get(each.name)]
            named = {}
        elif each.default is each.empty or each.name in (*bad, "games", "rules", "workers", "lesson", "seed"):
            named[each.name] = good.get(each.name)
    return function(*positional, **named)


def examples(name, value):
    """Objects whose methods to call: a game both before and after its start."""
    if value is sb.View:
        return [VIEW]
    if not inspect.isclass(value):
        return [value]
    made = [call(value, name, {}) for _ in range(1 + hasattr(value, "start"))]
    for each in made[1:]:
        each.start()
    return made


def members(value):
    """The names without an underscore that this package, and not a library, gives a class or an object."""
    bases = (value if inspect.isclass(value) else type(value)).__mro__
    ours = {name for base in bases if base.__module__.startswith("seabattle") for name in vars(base)}
    theirs = {name for base in bases if not base.__module__.startswith("seabattle") for name in vars(base)}
    return sorted(name for name in ours - theirs if not name.startswith("_"))


def ways_in(name, value):
    """Each function that `value` offers, with its full name."""
    if callable(value):
        yield name, value
    for member in members(value):
        held = getattr(value if inspect.isclass(value) else type(value), member, None)
        is_method = inspect.isfunction(held) or inspect.ismethod(held)
        if is_method and inspect.signature(held).parameters.keys() - {"self"}:
            yield from ((f"{name}.{member}", getattr(each, member)) for each in examples(name, value))
        elif isinstance(held, property) and held.fset:
            yield from ((f"{name}.{member}", held.fset.__get__(each)) for each in examples(name, value))
        elif isinstance(held, ScreenTrait) and not held.read_only:
            yield from ((f"{name}.{member}", setter(each, member)) for each in examples(name, value))


def setter(widget, member):
    """Its parameter has the trait's name, and the annotation of what the trait takes."""

    def set_trait(**given):
        setattr(widget, member, given[member])

    kind = inspect.Parameter.KEYWORD_ONLY
    set_trait.__signature__ = inspect.Signature(
        [inspect.Parameter(member, kind, annotation=TAKES.get(member, ""))]
    )
    return set_trait


def outcome(function, name, bad):
    """The word "accepted" or "refused", or else the raw error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if hasattr(result := call(function, name, bad), "close"):
                result.close()
    except (sb.SeaBattleError, NotYet):
        return "refused"
    except Exception as error:
        return repr(error)
    return "accepted"


def faults(name, function):
    for parameter in inspect.signature(function).parameters.values():
        for bad, fits in random.Random(f"{name} {parameter.name}").sample(BAD, TRIES):
            # That is no bad value, and it would open a port to the network.
            if parameter.name.startswith("_") or (parameter.name == "network" and bad is True):
                continue
            may_be_good = bad is parameter.default or (fits and re.search(fits, str(parameter.annotation)))
            found = outcome(function, name, {parameter.name: bad})
            if found != "refused" and not (
                found == "accepted" and (may_be_good or name.endswith(TAKE_ANYTHING))
            ):
                yield f"{name}({parameter.name}={bad!r}): {found}"


def all_faults(ways):
    """A function that refuses its good values too would prove nothing by refusing the bad ones."""
    works = {}
    for name, function in ways:
        works[name] = outcome(function, name, {}) == "accepted" or works.get(name) or name.endswith(NEED_MORE)
        yield from faults(name, function)
    yield from (f"{name} refuses good values" for name in works if not works[name])


EXPORTED = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (sb, sb.bots, armada, armada.bots, envs, course)
    for name in module.__all__
    if not inspect.ismodule(getattr(module, name))
}


@pytest.mark.parametrize("name", EXPORTED, ids=lambda name: name.removeprefix("seabattle."))
def test_a_bad_argument_is_refused_in_our_own_words(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hand-ins").mkdir()
    (tmp_path / "position.txt").write_text(str(VIEW))
    sb.save(finished_game(), "saved")
    found = list(all_faults(ways_in(name, EXPORTED[name])))
    pyplot.close("all")
    assert not found, "\n".join(found)


def refuse(count: int):
    raise sb.SeaBattleError("No.")


@pytest.mark.parametrize(
    ("function", "fault"),
    [(lambda count: count + 1, "TypeError"), (lambda count: 0, "accepted"), (refuse, "refuses good values")],
)
def test_the_sweep_finds_a_careless_function(function, fault):
    assert any(fault in found for found in all_faults([("careless", function)]))
