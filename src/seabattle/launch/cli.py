"""The `seabattle` command. A function adds each subcommand's options, and another runs it."""

import io
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from seabattle.games import BATTLES
from seabattle.launch.lab import DEFAULT_FOLDER, open_lab
from seabattle.link.served import LOOPBACK
from seabattle.notebook_files import FIRST_NOTEBOOK
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea_battle.rules import ANNOUNCEMENTS, Rules

if TYPE_CHECKING:
    from seabattle.launch.site import Built, Options

_FROM_THE_EXTRA = [
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "jupyter_server",
    "gymnasium",
    "pettingzoo",
    "pyodide_lock",
]
_FIRST_PAGE = f"lab/index.html?path={FIRST_NOTEBOOK}"

_GAME_FLAGS = {kind.id.replace(" ", "-"): kind for kind in BATTLES}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)
    for add in _add_lab, _add_site, _add_handout, _add_mark, _add_tournament:
        add(commands.add_parser)
    options, others = parser.parse_known_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The console may lack a letter of a name.
    try:
        if options.command == "lab":
            return open_lab(options.dir and options.dir.expanduser().resolve(), others)
        return int(options.run(parser.parse_args(arguments)))
    except (OSError, SeaBattleError) as error:
        parser.exit(1, f"seabattle: {error}\n")


def _add_lab(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Copy the notebooks to a working folder, keeping any that you have edited, and open the "
        "first on a live game. Other options, such as --no-browser or --port=8890, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("--dir", type=Path, help=f"default: {DEFAULT_FOLDER}, or here in a hand-out's folder")


def _add_site(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "site",
        help="build a web site on which the notebooks run with nothing installed",
        description="Build a static JupyterLite site with seabattle and its notebooks. Put the folder on any "
        "web host, and Python runs in each visitor's browser. Building again remembers the options.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="new, a fresh clone, or an earlier build")
    parser.add_argument(
        "--pyodide",
        metavar="COPY",
        help="a folder of Pyodide to copy into the site, which then needs no internet, or the address of a "
        "mirror (default: visitors get Pyodide from its CDN)",
    )
    parser.add_argument(
        "--add",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a notebook, file or folder of your own to include; give it once for each",
    )
    editions = parser.add_mutually_exclusive_group()
    editions.add_argument(
        "--handout",
        action="store_true",
        help="publish the shipped notebooks too as students' editions, with no solutions",
    )
    editions.add_argument(
        "--with-solutions",
        action="store_true",
        help="publish what this command adds as it is (default: as students' editions)",
    )
    parser.add_argument("--forget", action="store_true", help="do not use the last build's options")
    parser.add_argument("--serve", action="store_true", help="then show the site, to this computer only")
    parser.add_argument("--port", type=int, default=8000, help="for --serve (default: %(default)s)")
    parser.set_defaults(run=_run_site)


def _run_site(options: Namespace) -> int:
    if not all(map(find_spec, _FROM_THE_EXTRA)):
        raise SeaBattleError(
            'Building a site needs the extra `site`. In the checkout, run: pip install ".[site]"'
        )
    from seabattle.launch.site import Options, build_site, remembered_options, site_server

    folder = options.folder.expanduser().resolve()
    recipe = Options() if options.forget else remembered_options(folder)
    _change_site_options(options, recipe)
    built = build_site(folder, recipe)
    _print_site_files(built)
    if lacks := built.lacks:
        warning = (
            f"this Pyodide lacks {', '.join(lacks)}. The games will play, but plots or tables will fail."
        )
        print(f"seabattle: {warning}", file=sys.stderr)
    print(f"Built {folder}. Put it on a web host, and give the class its address followed by /{_FIRST_PAGE}")
    if options.serve:
        with site_server(folder, options.port) as server, suppress(KeyboardInterrupt):
            print(f"Open http://{LOOPBACK}:{server.server_port}/{_FIRST_PAGE} (Ctrl-C stops it)", flush=True)
            server.serve_forever()
    return 0


def _change_site_options(given: Namespace, recipe: "Options") -> None:
    """Change the remembered options by those on the command line."""
    if given.with_solutions and not given.add:
        raise SeaBattleError("--with-solutions needs an --add, to say whose solutions to publish.")
    if gone := [path for path in recipe.added if not Path(path).exists()]:
        raise SeaBattleError(
            f"The last build added {listed(gone)}, which is gone. Give --forget, and all your options."
        )
    if given.pyodide:
        is_address = given.pyodide.startswith(("http://", "https://"))
        recipe.pyodide = given.pyodide if is_address else str(Path(given.pyodide).expanduser().resolve())
    if given.handout:
        recipe.handout, recipe.added = True, dict.fromkeys(recipe.added, False)
    recipe.added |= {str(path.expanduser().resolve()): given.with_solutions for path in given.add}


def _print_site_files(built: "Built") -> None:
    lists: dict[str, list[Path]] = defaultdict(list)
    for place, source in built.published.items():
        if place.suffix.lower() not in (".ipynb", ".py"):
            lists["Published as they are"].append(place)
        elif source.with_solutions:
            lists["Published with their solutions"].append(place)
        else:
            lists["Published as students' editions"].append(place)
    for path, reason in built.left_out.items():
        lists[f"Left out. {reason}"].append(path)
    for place in built.withdrawn:
        lists["Taken off the site"].append(place)
    for heading, paths in lists.items():
        print(f"{heading}:", *paths, sep="\n  ")


def _add_handout(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "handout",
        help="write the lessons without their solutions",
        description="Write students' editions of lessons into FOLDER: no solutions, and no outputs that give "
        "an answer away. The shipped lessons' solutions are public all the same.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        help="a notebook of your own, or a shipped lesson's number; give it once for each (default: all the "
        "shipped lessons)",
    )
    parser.set_defaults(run=_run_handout)


def _run_handout(options: Namespace) -> int:
    from seabattle.course.handout import hand_out
    from seabattle.notebook_files import lesson_path, shipped_notebooks

    folder = options.folder.expanduser()
    if folder.suffix == ".ipynb":
        raise SeaBattleError(f"Name the folder to write to first: seabattle handout FOLDER --lesson {folder}")
    written, withheld = hand_out(folder, list(map(lesson_path, options.lesson)) or shipped_notebooks())
    print(f"These files are for students, in {folder}:")
    for file in written:
        print(f"  {file.relative_to(folder)}")
    for name, reason in withheld.items():
        print(f"Left out {name}: {reason}.")
    if others := sorted(set(filter(Path.is_file, folder.rglob("*"))) - set(written)):
        names = listed(file.relative_to(folder) for file in others)
        print(f"The folder also holds {names}. Look at those before you share it.")
    return 0


def _add_mark(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "mark",
        help="mark a folder of handed-in lessons",
        description="FOLDER, or a zip, holds notebooks, loose or in a subfolder for each student. Each is "
        "run, confined to a copy of its own files, and your checks judge its answers.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--lesson",
        action="append",
        default=[],
        help="a notebook of your own, or a shipped lesson's number; give it once for each (default: any "
        "shipped lesson)",
    )
    parser.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the class's export from Canvas, Moodle or Blackboard, to add the marks to",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="OUT",
        help="for the marks and the feedback (default: FOLDER-marks, beside it)",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the table here too")
    parser.add_argument(
        "--time-limit", type=float, default=30.0, metavar="SECONDS", help="for a cell (default: 30)"
    )
    parser.add_argument("--workers", type=int, help="default: one for each core")
    parser.add_argument(
        "--trust", action="store_true", help="run the notebooks unconfined, with all your rights"
    )
    parser.set_defaults(run=_run_mark)


def _run_mark(options: Namespace) -> int:
    from seabattle.course.marking.mark import mark

    folder = options.folder.expanduser().resolve()
    out = options.out or folder.parent / f"{folder.name if folder.is_dir() else folder.stem}-marks"
    marks = mark(
        options.folder,
        lesson=options.lesson,
        roster=options.roster,
        time_limit=options.time_limit,
        workers=options.workers,
        trust=options.trust,
    )
    print(marks)
    if marks.table.empty:
        return 1
    print(f"The folder for the marks and the feedback is {out}.")
    try:
        marks.save(out)
    finally:  # Neither copy of the marks is lost because the other fails.
        if options.csv:
            marks.to_csv(options.csv)
    return 0 if marks.complete and marks.feedback else 1


def _add_tournament(add_parser: Callable[..., ArgumentParser]) -> None:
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
    parser.set_defaults(run=_run_tournament)


def _run_tournament(options: Namespace) -> int:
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
    try:
        if options.csv:
            result.to_csv(options.csv)
    finally:  # Neither copy of the result is lost because the other fails.
        print(result)
    return 0 if result.complete else 1
