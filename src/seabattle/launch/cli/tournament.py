"""`seabattle tournament`: ranks a folder of bots."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from seabattle.games import BATTLES
from seabattle.sea.errors import SeaBattleError
from seabattle.sea_battle.rules import ANNOUNCEMENTS, Rules

_GAME_FLAGS = {kind.id.replace(" ", "-"): kind for kind in BATTLES}


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "tournament",
        help="rank a folder of bots",
        description=(
            "FOLDER, or a zip, holds .py files and notebooks that define bot(view, rng), loose or in a "
            "subfolder for each student. Each runs confined to a copy of that student's files."
        ),
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--game", type=str.lower, choices=_GAME_FLAGS, default="sea-battle")
    parser.add_argument("--salvo", action="store_true", help="a shot for each ship afloat, chosen together")
    parser.add_argument(
        "--announce",
        type=str.lower,
        choices=ANNOUNCEMENTS,
        help="which shots name their ship (default: sinkings)",
    )
    parser.add_argument(
        "--games", type=int, default=1000, help="layouts, or games a pair in Armada (default: 1000)"
    )
    parser.add_argument("--seed", type=int, help="to play the same games again (default: a fresh one)")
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
    parser.add_argument(
        "--hiding", action="store_true", help="a hand-in with hide(rules, rng) plays from its own fleets"
    )
    parser.add_argument(
        "--trust", action="store_true", help="run the hand-ins unconfined, with all your rights"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table here too")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    from seabattle.arena.tournament import FolderAndBots, tournament

    kind = _GAME_FLAGS[options.game]
    rules = kind.standard_rules
    if options.salvo or options.announce:
        if options.game != "sea-battle":
            raise SeaBattleError("--salvo and --announce are ways to play Sea Battle only.")
        rules = Rules(salvo=options.salvo, announce=options.announce or "sinkings")
    levels = ("easy", "medium", "hard") if options.levels else ()
    result = tournament(
        FolderAndBots(
            options.folder, {f"{level.title()} (built in)": kind.bots()[level] for level in levels}
        ),
        rules=rules,
        games=options.games,
        seed=options.seed,
        workers=options.workers,
        time_limit=options.time_limit,
        setup_limit=options.setup_limit,
        hiding=options.hiding,
        trust=options.trust,
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack a letter of a name.
    try:
        if options.csv:
            result.to_csv(options.csv)
    finally:  # Neither copy of the result is lost because the other fails.
        print(result)
    return 0 if result.complete else 1
