"""`seabattle lab`: opens the notebooks in JupyterLab."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from seabattle.launch.lab.launch import open_lab


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any that you have edited, and open the "
        "first on a live game. Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("--dir", type=Path, default=Path("seabattle-notebooks"), help="default: %(default)s")


def run(options: Namespace, for_jupyter: list[str]) -> int:
    return open_lab(options.dir.expanduser().resolve(), for_jupyter)
