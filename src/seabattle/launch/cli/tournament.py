"""`seabattle tournament`: ranks a folder of bots."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from seabattle.games import KINDS

_GAME_FLAGS = {id.replace(" ", "-"): kind for id, kind in KINDS.items()}


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "tournament",
        help="rank a folder of bots",
        description=(
            "FOLDER holds .py files and notebooks that define bot(view, rng), loose or in a subfolder for "
            "each student. The files are run, so they must be trusted."
        ),
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--game", type=str.lower, choices=_GAME_FLAGS, default="sea-battle")
    parser.add_argument(
        "--games", type=int, default=1000, help="layouts, or games a pair in Armada (default: 1000)"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="default: one for each core")
    parser.add_argument(
        "--time-limit", type=float, default=1.0, metavar="SECONDS", help="for a move (default: 1)"
    )
    parser.add_argument(
        "--setup-limit",
        type=float,
        default=20.0,
        metavar="SECONDS",
        help="for loading a bot, and extra for its first move (default: 20)",
    )
    parser.add_argument("--levels", action="store_true", help="enter Easy, Medium and Hard too")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table here too")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from seabattle.arena.hand_ins import hand_ins
    from seabattle.arena.tournament import tournament

    kind = _GAME_FLAGS[options.game]
    entries = hand_ins(options.folder)
    if options.levels:
        for level in "easy", "medium", "hard":
            entries.bots[f"{level.title()} (built in)"] = kind.bots()[level]
    result = tournament(
        entries,
        rules=kind.standard_rules,
        games=options.games,
        seed=options.seed,
        workers=options.workers,
        time_limit=options.time_limit,
        setup_limit=options.setup_limit,
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack a letter of a name.
    try:
        if options.csv:
            result.to_csv(options.csv)
    finally:  # Neither copy of the result is lost because the other fails.
        print(result)
    return 0 if result.complete else 1
