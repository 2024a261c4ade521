"""The `seabattle` command."""

import argparse
import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from seabattle.games import KINDS
from seabattle.sea.errors import SeaBattleError

FIRST_NOTEBOOK = "01-play.ipynb"
_GAME_FLAGS = {id.replace(" ", "-"): kind for id, kind in KINDS.items()}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any already there, and open the first. "
        "Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument("--dir", type=Path, default=Path("seabattle-notebooks"), help="default: %(default)s")
    contest = commands.add_parser(
        "tournament",
        help="rank a folder of bots",
        description=(
            "Each .py file in FOLDER defines bot(view, rng). The files are run, so they must be trusted."
        ),
    )
    contest.add_argument("folder", type=Path, metavar="FOLDER")
    contest.add_argument("--game", type=str.lower, choices=_GAME_FLAGS, default="sea-battle")
    contest.add_argument(
        "--games", type=int, default=1000, help="layouts, or games a pair in Armada (default: 1000)"
    )
    contest.add_argument("--seed", type=int, default=0)
    contest.add_argument("--workers", type=int, help="default: one for each core")
    contest.add_argument(
        "--time-limit", type=float, default=1.0, metavar="SECONDS", help="for a move (default: 1)"
    )
    contest.add_argument("--levels", action="store_true", help="enter Easy, Medium and Hard too")
    contest.add_argument("--csv", type=Path, metavar="FILE", help="write the table here too")
    options, others = parser.parse_known_args(arguments)
    try:
        if options.command == "lab":
            return _open_lab(options.dir.expanduser().resolve(), others)
        return _run_tournament(parser.parse_args(arguments))
    except (OSError, SeaBattleError) as error:
        parser.exit(1, f"seabattle: {error}\n")


def _run_tournament(options: argparse.Namespace) -> int:
    from seabattle.arena.entrants import files_in
    from seabattle.arena.tournament import tournament

    kind = _GAME_FLAGS[options.game]
    entered: dict[str, object] = {**files_in(options.folder)}
    if options.levels:
        entered |= {f"{name.title()} (built in)": kind.bots()[name] for name in ("easy", "medium", "hard")}
    result = tournament(
        entered if options.levels else options.folder,
        rules=kind.standard_rules,
        games=options.games,
        seed=options.seed,
        workers=options.workers,
        time_limit=options.time_limit,
    )
    print(result)
    if options.csv:
        result.to_csv(options.csv)
    return 0 if result.complete else 1


def copy_notebooks(folder: Path) -> None:
    package = Path(__file__).parent
    # An editable install leaves the notebooks at the top of the checkout.
    shipped = package / "notebooks" if (package / "notebooks").is_dir() else package.parents[1] / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in shipped.glob("*.ipynb"):
        if not (folder / notebook.name).exists():
            (folder / notebook.name).write_bytes(notebook.read_bytes())


def _open_lab(folder: Path, for_jupyter: list[str]) -> int:
    if importlib.util.find_spec("jupyterlab") is None:
        sys.exit('seabattle: JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    copy_notebooks(folder)
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}",
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)
