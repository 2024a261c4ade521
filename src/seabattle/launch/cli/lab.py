"""`seabattle lab`: opens the notebooks in JupyterLab."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from seabattle.launch.lab import DEFAULT_FOLDER, open_lab


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any that you have edited, and open the "
        "first on a live game. Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("--dir", type=Path, help=f"default: {DEFAULT_FOLDER}, or here in a hand-out's folder")


def run(options: Namespace, for_jupyter: list[str]) -> int:
    return open_lab(options.dir and options.dir.expanduser().resolve(), for_jupyter)
