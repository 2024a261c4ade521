"""The `seabattle` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from seabattle.games import KINDS
from seabattle.lab.launch import open_lab
from seabattle.sea.errors import SeaBattleError

_GAME_FLAGS = {id.replace(" ", "-"): kind for id, kind in KINDS.items()}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any that you have edited, and open the "
        "first on a live game. Other options, such as --no-browser or --port=8890, go to JupyterLab.",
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
            return open_lab(options.dir.expanduser().resolve(), others)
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
