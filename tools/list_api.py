"""Prints every public name of the seabattle that Python imports, one a line, with its parameters.

tests/test_releases.py holds today's code to the list of each release. To make one:

    git worktree add ../release COMMIT
    PYTHONPATH=../release/src python tools/list_api.py > tests/samples/api_COMMIT.txt
"""

import inspect
import os
import tempfile
from importlib import import_module
from importlib.util import find_spec

import seabattle as sb
from seabattle import armada

MODULES = [f"seabattle{part}" for part in ("", ".bots", ".armada", ".armada.bots", ".envs", ".course")]


def exported():
    """Each exported value, by its full name."""
    modules = [import_module(name) for name in MODULES if find_spec(name)]
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}


def examples():
    """Objects to list the attributes of, made by calls that every release takes."""
    game = sb.watch(sb.bots.easy, sb.bots.medium, seed=0).game
    duel = armada.Game(armada.RULES, *(sb.Layout.random(armada.RULES, seed) for seed in (0, 1)))
    for seat in 0, 1:
        duel.send(seat, [armada.Fire("C4"), armada.Sonar("D4")])
    view, report = sb.View.from_marks(sb.SEA_BATTLE, hits=["E5"]), duel.view(0).reports[0]
    of_exported_classes = [
        *(game, view, game.rules, game.layouts[0], sb.count_map(view), sb.SeaBattleError("")),
        *(duel, duel.view(0), *report.orders, armada.Move("Cruiser", "up"), sb.bots.Expert()),
        *(sb.SeaBattle(), sb.Armada(), sb.Analyser(), sb.Drill(), sb.Leaderboard(), sb.Replay(game)),
        *([sb.Inspector(sb.bots.easy)] if hasattr(sb, "Inspector") else []),
    ]
    returned = {
        "ship": game.layouts[0][0],
        "shot": game.moves[0],
        "tip": sb.tips(view)[0],
        "count map": sb.count_map(view),
        "exact map": sb.exact_map(view),
        "simulation": sb.simulate(sb.bots.easy, games=2),
        "armada ship": duel.view(0).ships[0],
        "armada report": report,
        "armada shot": report.shots[0],
        "armada ping": report.pings[0],
        "armada forecast": armada.forecast(duel.view(0)),
    }
    return {type(value): value for value in of_exported_classes}, returned


def members(value):
    """The names without an underscore that this package, and not a library, gives a class or an object."""
    bases = (value if inspect.isclass(value) else type(value)).__mro__
    ours = [base for base in bases if base.__module__.startswith("seabattle")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    if ours and not inspect.isclass(value):
        names |= set(getattr(value, "__dict__", ()))
    theirs = {name for base in bases if base not in ours for name in vars(base)}
    return sorted(name for name in names - theirs if not name.startswith("_"))


def parameters(function):
    """As in "(view, rng=None, *, seed=0)". A default that is no plain value is written as "..."."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # An exception that adds no constructor has no signature.
        return "(*args)"
    bare = [
        each.replace(annotation=each.empty, default=_plain(each.default))
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def _plain(default):
    is_plain = default is inspect.Parameter.empty or isinstance(default, int | float | str | None)
    return default if is_plain else ...


def described(name, value):
    """Each member with its parameters, or with "" if it is not called. " =" marks a property's setter."""
    found = {}
    for member in members(value):
        held = getattr(value if inspect.isclass(value) else type(value), member, None)
        is_method = inspect.isfunction(held) or inspect.ismethod(held)
        found[f"{name}.{member}"] = parameters(held) if is_method else ""
        if isinstance(held, property) and held.fset:
            found[f"{name}.{member} ="] = ""
    return found


def api():
    """Every public name and its parameters. What a function returns is named in angle brackets."""
    found, (instances, returned) = {}, examples()
    for name, value in exported().items():
        found[name] = parameters(value) if callable(value) else ""
        found |= described(name, instances.get(value, value))
    for label, value in returned.items():
        found |= described(f"<{label}>", value)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SEABATTLE_HOME"]:
        for name, signature in api().items():
            print(name + signature)
