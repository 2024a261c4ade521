"""Shift+Tab is where a notebook's user reads, so each public name has a docstring whose example runs."""

import doctest
import inspect
import pkgutil
from importlib import import_module

import numpy as np
import pytest
from matplotlib import pyplot

import seabattle as sb
from seabattle import armada, course, envs

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (sb, sb.bots, armada, armada.bots, envs, course)
    for name in module.__all__
    if callable(getattr(module, name))
}
MODULES = [
    import_module(found.name)
    for found in pkgutil.walk_packages(sb.__path__, "seabattle.")
    if not found.name.endswith("__main__")
]
EXAMPLES = [test for module in MODULES for test in doctest.DocTestFinder().find(module) if test.examples]


def own_members(cls):
    """The methods and properties that this package gives a class."""
    for base in cls.__mro__:
        if base.__module__.startswith("seabattle."):
            for name, member in vars(base).items():
                if not name.startswith("_") and (inspect.isroutine(member) or isinstance(member, property)):
                    yield name


def test_every_public_name_has_an_example():
    assert [name for name, value in PUBLIC.items() if ">>>" not in (value.__doc__ or "")] == []


def test_every_method_and_property_of_a_public_class_has_a_docstring():
    classes = {name: value for name, value in PUBLIC.items() if inspect.isclass(value)}
    members = {
        f"{name}.{each}": getattr(cls, each) for name, cls in classes.items() for each in own_members(cls)
    }
    assert [name for name, member in members.items() if not inspect.getdoc(member)] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name.removeprefix("seabattle."))
def test_the_example_gives_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example.globs |= {"sb": sb, "np": np, "armada": armada}
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example)
    pyplot.close("all")
    assert result.failed == 0
