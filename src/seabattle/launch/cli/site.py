"""`seabattle site`: builds a static web site on which the notebooks run with nothing installed."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from seabattle.link.served import LOOPBACK
from seabattle.notebook_files import FIRST_NOTEBOOK
from seabattle.sea.errors import SeaBattleError, listed

_FROM_THE_EXTRA = [
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "jupyter_server",
    "gymnasium",
    "pettingzoo",
]
_FIRST_PAGE = f"lab/index.html?path={FIRST_NOTEBOOK}"


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser(
        "site",
        help="build a web site on which the notebooks run with nothing installed",
        description="Build a static JupyterLite site with seabattle and its notebooks. Put the folder on any "
        "web host, and Python runs in each visitor's browser.",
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
    parser.add_argument(
        "--handout",
        action="store_true",
        help="publish every notebook as its students' edition, with no solutions",
    )
    parser.add_argument("--serve", action="store_true", help="then show the site, to this computer only")
    parser.add_argument("--port", type=int, default=8000, help="for --serve (default: %(default)s)")
    parser.set_defaults(run=run)


def run(options: Namespace) -> int:
    if not all(map(find_spec, _FROM_THE_EXTRA)):
        raise SeaBattleError(
            'Building a site needs the extra `site`. In the checkout, run: pip install ".[site]"'
        )
    from seabattle.launch.site.build import build_site
    from seabattle.launch.site.serving import site_server

    folder = options.folder.expanduser().resolve()
    added = [path.expanduser().resolve() for path in options.add]
    lacks, left_out = build_site(folder, options.pyodide, added, handout=options.handout)
    if left_out:
        print(f"Left out, as hidden, made by a program or a site: {listed(left_out)}.")
    if lacks:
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
