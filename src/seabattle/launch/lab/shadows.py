"""Finds files that a kernel would import in place of a real module."""

import pkgutil
import sys
from importlib.machinery import PathFinder
from pathlib import Path


def shadowing_modules(folder: Path) -> list[str]:
    """A kernel looks in its notebook's folder, so `import numpy` would run a numpy.py left there."""
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != folder.resolve()]
    return [
        name
        for _, name, _ in pkgutil.iter_modules([str(folder)])
        if name in {"seabattle", *sys.stdlib_module_names} or PathFinder.find_spec(name, elsewhere)
    ]
