"""Builds and serves a static JupyterLite site, whose Python runs in the visitor's browser.

It is built in a temporary folder, and moved into place only when it is whole.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import nbformat
from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from seabattle.course.editions import is_a_file_in, read_edition, why_left_behind, why_private
from seabattle.course.handout import stamp_for, students_files
from seabattle.launch.first_games import answer_for
from seabattle.launch.lab import EXTENSIONS
from seabattle.launch.site_python import add_python, is_a_site, is_an_address
from seabattle.link.served import LOOPBACK
from seabattle.notebook_files import (
    FIRST_NOTEBOOK,
    HANDOUT_STAMP,
    cells_of,
    lines_in,
    read_notebook,
    shipped_notebooks,
)
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.files import files_under, write_files, write_text
from seabattle.store.database import home, private_folder

_NOT_ON_THE_LIST = "nothing shows that it is part of your lessons. To publish a file, give it its own --add"
_CACHES = "__pycache__", ".ipynb_checkpoints"
_LINK = re.compile(r"""(?:\]\(|\b(?:src|href)=["'])([^\s"')#]+)""")
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_SITE_STAMP = "seabattle_edition"
# Named one by one, because most other extensions that may be installed need a server.
_HAVE_EXTENSIONS = ["anywidget", "jupyterlab_widgets", "jupyterlite-pyodide-kernel"]
# What a host's new repository may start with, besides hidden files.
_HOSTS_FILES = "cname", "license", "licence", "readme"
_FIRST_PAGE = f"lab/index.html?path={FIRST_NOTEBOOK}"
_RECORD = "seabattle/built.json"


class Source(NamedTuple):
    """A file to publish."""

    path: Path
    with_solutions: bool


def choose_files(added: Mapping[Path, bool]) -> tuple[dict[Path, Source], dict[Path, str]]:
    """Returns what goes, by its path on the site, and why the rest does not.

    `added` has each of the teacher's files and folders, and whether it keeps its solutions.
    """
    own: dict[Path, Source] = {}
    withheld: dict[Path, str] = {}
    for path in sorted(added, key=added.__getitem__, reverse=True):  # A shared file loses its solutions.
        if not path.exists():
            raise SeaBattleError(f"{path} cannot be added: there is no such file or folder.")
        # A file keeps its place in the outermost added folder that holds it.
        top = min(each for each in added if path.is_relative_to(each)).parent
        offered = _lessons_in(path) if path.is_dir() else [path]
        lessons = [file for file in offered if not _why_private(file, path)]
        used = [each for lesson in lessons for each in _used_by(lesson).items()]
        withheld |= {file: why for file, why in used if why}
        for file in [*lessons, *(file for file, why in used if not why)]:
            place = file.relative_to(top)
            if place in own and own[place].path != file:
                raise SeaBattleError(f"{own[place].path} and {file} cannot both go: they have one name.")
            own[place] = Source(file, added.get(file, added[path]))
    chosen = {source.path for source in own.values()}
    left_out = {}
    for path in added:
        for item in _others(path, chosen, added):
            left_out[item] = _why_private(item, path) or _NOT_ON_THE_LIST
    return own, left_out | {file: why for file, why in withheld.items() if file not in chosen}


def _why_private(item: Path, added: Path) -> str | None:
    return why_private(added.parent, item.relative_to(added.parent))


def _lessons_in(folder: Path) -> list[Path]:
    """The notebooks that show they are the teacher's. Of two that are alike, either may be a student's."""
    handed_out, solved = [], []
    for file in sorted(folder.glob("[!.]*.ipynb")):
        whole = read_notebook(file)[1]
        stamps = whole.get("metadata", {})
        if stamps.get(HANDOUT_STAMP) == stamp_for(file.name, whole["cells"]):
            handed_out.append(file)
        elif HANDOUT_STAMP not in stamps and _SITE_STAMP not in stamps and _has_solutions(file):
            solved.append(file)
    lines = {file: _lines(file) for file in [*solved, *shipped_notebooks()]}
    copies = [one for one in solved for other in lines.keys() - {one} if _are_alike(lines[one], lines[other])]
    return [file for file in [*handed_out, *solved] if file not in copies]


def _has_solutions(notebook: Path) -> bool:
    """Only a teacher's markers count. A student may well write `# solution`, or a comment in HTML."""
    with suppress(SeaBattleError):
        edited = [cell for cell, students_text in read_edition(notebook).cells if students_text != cell.text]
        return any("SOLUTION" in cell.text or cell.tagged("solution") for cell in edited)
    return False


def _lines(notebook: Path) -> set[str]:
    """Imports are left out, since every notebook has the same."""
    return {line for line in lines_in(cells_of(notebook)) if not line.startswith(("import ", "from "))}


def _are_alike(lines: set[str], others: set[str]) -> bool:
    return len(lines & others) > min(len(lines), len(others)) / 2


def _used_by(notebook: Path) -> dict[Path, str | None]:
    """Each file that its code uses, or that its text shows or links to, with any reason why it stays."""
    try:
        edition = read_edition(notebook)
    except SeaBattleError:  # It is no notebook, or it can go only with its solutions.
        return {}
    folder = notebook.parent
    links = [unquote(link) for cell in edition.students_cells for link in _LINK.findall(cell.text)]
    linked = {name: why_left_behind(folder, name) for name in links if is_a_file_in(folder, name)}
    # A link does not publish what a hand-out withholds, such as a hidden check's file.
    reasons = linked | edition.withheld | dict.fromkeys(edition.files)
    return {folder / name: why for name, why in reasons.items() if is_a_file_in(folder, name)}


def _others(path: Path, chosen: Collection[Path], added: Collection[Path]) -> list[Path]:
    """What is in `path` besides the chosen files. A subfolder with none of those is listed as one."""
    if path.is_dir() and (path in added or any(path in file.parents for file in chosen)):
        return [item for inner in sorted(path.iterdir()) for item in _others(inner, chosen, added)]
    return [] if path in chosen or path.name in _CACHES else [path]


def prepare_notebooks(site: Path, files: Path) -> None:
    """Rewrite each for JupyterLite, and list their editions, which tell a browser that its copy is old."""
    editions = {}
    for path in sorted(files.rglob("*.ipynb")):
        try:  # This joins each output's lines, as a server does. JupyterLite would put commas between them.
            notebook = nbformat.reads(path.read_bytes(), as_version=4)
        except Exception as error:
            raise SeaBattleError(f"{path.name} cannot be added: it is not a Jupyter notebook.") from error
        if why := notebook["metadata"].get("seabattle_not_on_a_site"):
            notebook["cells"] = [{"cell_type": "markdown", "id": "why", "metadata": {}, "source": str(why)}]
        edition = editions[path.relative_to(files).as_posix()] = _edition_of(notebook)
        notebook["metadata"] |= {"kernelspec": _KERNEL, _SITE_STAMP: edition}
        path.write_text(json.dumps(notebook))
    (site / "seabattle/editions.json").write_text(json.dumps(editions))
    # A site has no server to say which cells start each first game, so a file says it.
    (site / "seabattle/first-games").write_text(json.dumps(answer_for(files) | {"onASite": True}))


def _edition_of(notebook: nbformat.NotebookNode) -> str:
    """A 64-bit FNV-1a hash of its text, as in js/lab/corrections.ts. Running it changes nothing."""
    texts = [cell["source"] for cell in notebook["cells"] if cell["source"].strip()]
    hashed = 0xCBF29CE484222325
    for byte in "\0".join(texts).encode(errors="replace"):
        hashed = (hashed ^ byte) * 0x100000001B3 % 2**64
    return f"{hashed:x}"


class _Options(msgspec.Struct, omit_defaults=True):
    """What is remembered of a build. The site's own copy is public, so it has only `handout` and `made`."""

    handout: bool = False
    """Whether the shipped notebooks go as students' editions."""
    made: list[str] = []
    """The files that the build wrote, which are the only ones that the next may replace or delete."""
    pyodide: str | None = None
    """A folder or an address, and by default the CDN."""
    added: dict[str, bool] = {}
    """The full path of each file or folder of the teacher's, and whether it keeps its solutions."""


def publish(
    folder: Path,
    *,
    add: Sequence[Path] = (),
    with_solutions: bool = False,
    handout: bool = False,
    pyodide: str = "",
    forget: bool = False,
    serve: bool = False,
    port: int = 8000,
) -> None:
    """`seabattle site`, whose options join those of the last build into `folder`."""
    if with_solutions and not add:
        raise SeaBattleError("--with-solutions needs an --add, to say whose solutions to publish.")
    if folder in add:
        raise SeaBattleError(f"{folder} cannot be added: it is the site itself.")
    if folder.exists() and not is_a_site(folder) and not all(map(_is_the_hosts, folder.iterdir())):
        raise SeaBattleError(f"{folder} has other files in it. Name a new or empty folder for the site.")
    private_copy = home() / "sites" / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.json"
    options = _Options() if forget else _Options(handout=_read(folder / _RECORD).handout)
    if is_a_site(folder) and private_copy.is_file() and not forget:
        options = _read(private_copy)
    if gone := [path for path in options.added if not Path(path).exists()]:
        raise SeaBattleError(
            f"The last build added {listed(gone)}, which is gone. Give --forget, and all your options."
        )
    if pyodide:
        options.pyodide = pyodide if is_an_address(pyodide) else str(Path(pyodide).expanduser().resolve())
    if handout:
        options.handout, options.added = True, dict.fromkeys(options.added, False)
    options.added |= dict.fromkeys(map(str, add), with_solutions)

    _build(folder, options)
    private_folder(home(), "sites")
    write_text(private_copy, msgspec.json.encode(options).decode())
    print(f"Built {folder}. Put it on a web host, and give the class its address followed by /{_FIRST_PAGE}")
    if serve:
        with site_server(folder, port) as server, suppress(KeyboardInterrupt):
            print(f"Open http://{LOOPBACK}:{server.server_port}/{_FIRST_PAGE} (Ctrl-C stops it)", flush=True)
            server.serve_forever()


def _is_the_hosts(path: Path) -> bool:
    return path.name.startswith(".") or path.stem.lower() in _HOSTS_FILES


def _read(record: Path) -> _Options:
    try:
        return msgspec.json.decode(record.read_bytes(), type=_Options) if record.is_file() else _Options()
    except msgspec.DecodeError as error:
        raise SeaBattleError(f"{record} is damaged. Delete it, and build with all your options.") from error


def _build(folder: Path, options: _Options) -> None:
    """It prints what went and what did not. A file of the teacher's may replace a shipped notebook."""
    own, left_out = choose_files({Path(path): solutions for path, solutions in options.added.items()})
    sources = {Path(path.name): Source(path, not options.handout) for path in shipped_notebooks()} | own
    edited = students_files([path for path, with_solutions in sources.values() if not with_solutions])
    contents, lists = {}, defaultdict[str, list[object]](list)
    for place, (path, with_solutions) in sources.items():
        contents[str(place)] = path.read_bytes() if with_solutions else edited[path]
        how = "with their solutions" if with_solutions else "as students' editions"
        is_code = place.suffix.lower() in (".ipynb", ".py")
        lists[f"Published {how if is_code else 'as they are'}"].append(place)
    for path, reason in left_out.items():
        lists[f"Each of these is left out, since {reason}"].append(path)
    with TemporaryDirectory(prefix="seabattle-site-") as temporary:
        work = Path(temporary)
        write_files(work / "files", contents)
        kernel_settings = add_python(work / "extra", options.pyodide)
        prepare_notebooks(work / "extra", work / "files")
        _run_jupyterlite(work, kernel_settings)
        (work / "extra/seabattle").rename(work / "_output/seabattle")
        for name in _move_into(folder, work / "_output", options.handout):
            if name.startswith("files/"):
                lists["Taken off the site"].append(name.removeprefix("files/"))
    for heading, paths in lists.items():
        print(f"{heading}:", *paths, sep="\n  ")


def _run_jupyterlite(work: Path, kernel_settings: dict[str, object]) -> None:
    """JupyterLite reads its settings and `files` from the folder that it runs in."""
    page = {"appName": "seabattle", "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel_settings}}
    build = {
        "apps": ["lab"],
        "output_dir": "_output",
        "ignore_contents": [],  # By default it drops such names as Untitled.ipynb, lib and build.
        "ignore_lite_config": ["/files/", "/_output/", "/extra/"],
        "ignore_sys_prefix": True,
        "federated_extensions": [str(path) for path in _extensions()],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    (work / "jupyter-lite.json").write_text(
        json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": page})
    )
    (work / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    run = subprocess.run(command, cwd=work, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode:
        raise SeaBattleError(f"JupyterLite could not build the site. It ended with:\n{run.stdout[-2000:]}")


def _extensions() -> list[Path]:
    installed = [
        Path(path.locate()).parent.resolve()
        for name in _HAVE_EXTENSIONS
        for path in metadata.files(name) or []
        if path.name == "package.json" and "labextensions" in path.parts
    ]
    return [*installed, EXTENSIONS / "seabattle-lab", EXTENSIONS.with_name("seabattle-site")]


def _move_into(folder: Path, built: Path, handout: bool) -> list[str]:
    """Returns the earlier build's files that it deleted. All else, such as a host's .git or CNAME, stays."""
    new, present, made = files_under(built), files_under(folder), set(_read(folder / _RECORD).made)
    for listing in folder.glob("api/contents/**/all.json"):  # JupyterLite's own, for a site with no record.
        made.add(listing.relative_to(folder).as_posix())
        made |= {f"files/{entry['path']}" for entry in json.loads(listing.read_bytes())["content"]}
    if in_the_way := sorted(name for name in (present - made) & new if name.startswith("files/")):
        raise SeaBattleError(f"No build made {listed(in_the_way)} in {folder}. Move it, and build again.")
    stale = sorted((present & made) - new)
    for name in stale:
        (folder / name).unlink()
        with suppress(OSError):  # A folder that is not empty stays.
            os.removedirs((folder / name).parent)
    # The record goes first, so that the build after an interrupted one knows every file.
    write_files(folder, {_RECORD: msgspec.json.encode(_Options(handout, sorted(new)))})
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(built / name, folder / name)
    return stale


class _Files(SimpleHTTPRequestHandler):
    # A browser refuses these under any other type, and Windows may have registered another.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, format: str, *args: object) -> None:
        """A visit makes hundreds of requests, which would bury the link."""


def site_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server that is listening, and answers once its `serve_forever` is called. Port 0 takes a free one."""
    try:
        return ThreadingHTTPServer((LOOPBACK, port), partial(_Files, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise SeaBattleError(f"Port {port} cannot be used ({error}). Choose another with --port.") from error
