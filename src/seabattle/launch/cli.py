"""The `seabattle` command. Each subcommand is a function, whose docstring is its help."""

import io
import sys
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from seabattle.games import BATTLES
from seabattle.launch.lab import DEFAULT_FOLDER, open_lab
from seabattle.notebook_files import lesson_path, shipped_notebooks
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import checked_path
from seabattle.sea_battle.rules import ANNOUNCEMENTS, Rules

_FOR_A_SITE = "jupyterlite_core jupyterlite_pyodide_kernel jupyter_server gymnasium pettingzoo pyodide_lock"
_GAMES = {kind.id.replace(" ", "-"): kind for kind in BATTLES}
_LESSON = "a notebook of your own, or a shipped lesson's number; give it once for each"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack a letter of a name.
    try:
        if "run" not in options:
            return open_lab(options.dir, others)
        given = vars(parser.parse_args(arguments))
        run: Callable[..., int] = given.pop("run")
        return run(**given)
    except (OSError, SeaBattleError) as error:
        parser.exit(1, f"seabattle: {error}\n")


def _site(folder: Path, **options: Any) -> int:
    """Build a web site on which the notebooks run with nothing installed.

    It is a static JupyterLite site. Put FOLDER, which may be new, a fresh clone or an earlier build, on any
    web host, and Python runs in each visitor's browser. Building again remembers the options.
    """
    if not all(map(find_spec, _FOR_A_SITE.split())):
        raise SeaBattleError(
            'Building a site needs the extra `site`. In the checkout, run: pip install ".[site]"'
        )
    from seabattle.launch.site import publish

    publish(folder, **options)
    return 0


def _handout(folder: Path, lesson: Sequence[str] = ()) -> int:
    """Write the lessons without their solutions.

    FOLDER gets the students' editions: no solutions, and no outputs that give an answer away. The shipped
    lessons' solutions are public all the same.
    """
    from seabattle.course.handout import hand_out

    if folder.suffix == ".ipynb":
        raise SeaBattleError(f"Name the folder to write to first: seabattle handout FOLDER --lesson {folder}")
    hand_out(folder, list(map(lesson_path, lesson)) or shipped_notebooks())
    return 0


def _mark(folder: Path, out: Path | None = None, csv: str = "", **options: Any) -> int:
    """Mark a folder of handed-in lessons.

    FOLDER, or a zip, holds notebooks, loose or in a subfolder for each student. Each is run, confined to a
    copy of its own files, and your checks judge its answers.
    """
    from seabattle import mark

    marks = mark(folder, **options)
    print(marks)
    if marks.table.empty:
        return 1
    out = out or folder.parent / f"{folder.name if folder.is_dir() else folder.stem}-marks"
    print(f"The folder for the marks and the feedback is {out}.")
    try:
        marks.save(out)
    finally:  # Neither copy of the marks is lost because the other fails.
        if csv:
            marks.to_csv(csv)
    return 0 if marks.complete and marks.feedback else 1


def _tournament(folder: Path, game: str, levels: bool = False, csv: str = "", **options: Any) -> int:
    """Rank a folder of bots.

    FOLDER, or a zip, holds .py files and notebooks that define bot(view, rng), loose or in a subfolder for
    each student. Each runs confined to a copy of that student's files.
    """
    from seabattle.arena.tournament import FolderAndBots, tournament

    kind = _GAMES[game]
    variant = {name: options.pop(name) for name in ("salvo", "announce") if name in options}
    if variant and game != "sea-battle":
        raise SeaBattleError("--salvo and --announce are ways to play Sea Battle only.")
    rules = Rules(**variant) if variant else kind.standard_rules
    built_in = {f"{level.title()} (built in)": kind.bots()[level] for level in ("easy", "medium", "hard")}
    result = tournament(FolderAndBots(folder, built_in if levels else {}), rules=rules, **options)
    try:
        if csv:
            result.to_csv(csv)
    finally:  # Neither copy of the result is lost because the other fails.
        print(result)
    return 0 if result.complete else 1


def _full_path(text: str) -> Path:
    return checked_path(text).resolve()


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: Callable[..., int]) -> ArgumentParser:
        """An option that is not given is not passed on, so it keeps the default that it has in Python."""
        words = run.__doc__ or ""
        summary = words.split("\n")[0]
        added = commands.add_parser(name, help=summary, description=words, argument_default=SUPPRESS)
        added.set_defaults(run=run)
        added.add_argument("folder", type=_full_path, metavar="FOLDER")
        return added

    lab = commands.add_parser(
        "lab",
        help="Open the notebooks in JupyterLab.",
        description="Copy the notebooks to a working folder, keeping any that you have edited, and open the "
        "first on a live game. Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "--dir", type=_full_path, help=f"default: {DEFAULT_FOLDER}, or the current folder if it is a hand-out"
    )

    site = command("site", _site)
    site.add_argument(
        "--pyodide",
        metavar="COPY",
        help="a folder of Pyodide to copy into the site, which then needs no internet, or the address of a "
        "mirror (default: visitors get Pyodide from its CDN)",
    )
    site.add_argument(
        "--add",
        type=_full_path,
        action="append",
        metavar="PATH",
        help="a notebook, file or folder of your own to include; give it once for each",
    )
    editions = site.add_mutually_exclusive_group()
    editions.add_argument(
        "--handout", action="store_true", help="take the solutions out of the shipped lessons too"
    )
    editions.add_argument(
        "--with-solutions", action="store_true", help="keep the solutions in what this command adds"
    )
    site.add_argument("--forget", action="store_true", help="do not use the last build's options")
    site.add_argument("--serve", action="store_true", help="then show the site, to this computer only")
    site.add_argument("--port", type=int, help="for --serve (default: 8000)")

    handout = command("handout", _handout)
    handout.add_argument("--lesson", action="append", help=f"{_LESSON} (default: all the shipped lessons)")

    mark = command("mark", _mark)
    mark.add_argument("--lesson", action="append", help=f"{_LESSON} (default: any shipped lesson)")
    mark.add_argument(
        "--roster",
        metavar="FILE",
        help="the class's export from Canvas, Moodle or Blackboard, to add the marks to",
    )
    mark.add_argument("--out", type=_full_path, help="for the results (default: FOLDER-marks, beside it)")
    mark.add_argument("--time-limit", type=float, metavar="SECONDS", help="for a cell (default: 30)")

    tournament = command("tournament", _tournament)
    tournament.add_argument("--game", type=str.lower, choices=_GAMES, default="sea-battle")
    tournament.add_argument(
        "--salvo", action="store_true", help="a shot for each ship afloat, chosen together"
    )
    tournament.add_argument(
        "--announce",
        type=str.lower,
        choices=ANNOUNCEMENTS,
        help="which shots name their ship (default: sinkings)",
    )
    tournament.add_argument("--games", type=int, help="layouts, or games a pair in Armada (default: 1000)")
    tournament.add_argument("--seed", type=int, help="to play the same games again (default: a fresh one)")
    tournament.add_argument("--time-limit", type=float, metavar="SECONDS", help="for a move (default: 1)")
    tournament.add_argument(
        "--setup-limit",
        type=float,
        metavar="SECONDS",
        help="for loading a bot, and extra for its first move (default: 20)",
    )
    tournament.add_argument("--levels", action="store_true", help="enter Easy, Medium and Hard too")
    tournament.add_argument(
        "--hiding", action="store_true", help="a hand-in with hide(rules, rng) plays from its own fleets"
    )

    for each in mark, tournament:
        each.add_argument("--csv", metavar="FILE", help="write the table here too")
        each.add_argument("--workers", type=int, help="default: one for each core")
        each.add_argument(
            "--trust", action="store_true", help="run the hand-ins unconfined, with all your rights"
        )
    return parser
