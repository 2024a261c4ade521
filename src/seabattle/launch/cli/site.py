"""`seabattle site`: builds a static web site on which the notebooks run with nothing installed."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from seabattle.link.served import LOOPBACK
from seabattle.notebook_files import FIRST_NOTEBOOK
from seabattle.sea.errors import SeaBattleError, listed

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


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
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
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    if not all(map(find_spec, _FROM_THE_EXTRA)):
        raise SeaBattleError(
            'Building a site needs the extra `site`. In the checkout, run: pip install ".[site]"'
        )
    from seabattle.launch.site import Options, build_site, remembered_options, site_server

    folder = options.folder.expanduser().resolve()
    recipe = Options() if options.forget else remembered_options(folder)
    _apply(options, recipe)
    built = build_site(folder, recipe)
    _print_files(built)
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


def _apply(given: Namespace, recipe: "Options") -> None:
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


def _print_files(built: "Built") -> None:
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
