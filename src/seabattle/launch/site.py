"""Builds and serves a static JupyterLite site, whose Python runs in the visitor's browser.

It is built in a temporary folder, and moved into place only when it is whole.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import msgspec
from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from seabattle.launch.lab import EXTENSIONS
from seabattle.launch.site_files import (
    Source,
    choose_files,
    place_of,
    prepare_notebooks,
    write_files,
    write_first_games,
)
from seabattle.launch.site_python import add_python, is_a_site
from seabattle.link.served import LOOPBACK
from seabattle.notebook_files import shipped_notebooks
from seabattle.sea.errors import SeaBattleError, listed
from seabattle.sea.files import write_text
from seabattle.store.database import home, private_folder

# Named one by one, because most other extensions that may be installed need a server.
_HAVE_EXTENSIONS = ["anywidget", "jupyterlab_widgets", "jupyterlite-pyodide-kernel"]
# What a host's new repository may start with, besides hidden files.
_HOSTS_FILES = "cname", "license", "licence", "readme"
_RECORD = Path("seabattle/built.json")
_Stored = TypeVar("_Stored")


class Options(msgspec.Struct):
    """What a site is built from. They name the teacher's folders, so they are kept outside the site."""

    pyodide: str | None = None
    """A folder or an address, and by default the CDN."""
    handout: bool = False
    """Whether the shipped notebooks go as students' editions."""
    added: dict[str, bool] = {}
    """The full path of each file or folder of the teacher's, and whether it keeps its solutions."""


class _Record(msgspec.Struct):
    """What a site says of itself, to anyone."""

    handout: bool = False
    made: list[str] = []
    """The files that the build wrote, which are the only ones that the next may replace or delete."""


class Built(NamedTuple):
    published: dict[Path, Source]
    """By their paths on the site."""
    left_out: dict[Path, str]
    """What was added and did not go, with the reason."""
    withdrawn: list[Path]
    """What visitors could open before this build, and now cannot."""
    lacks: list[str]
    """The packages for plots and tables that its Pyodide does not have."""


def remembered_options(folder: Path) -> Options:
    """Those of the last build into `folder`. On another computer, only `handout` is known."""
    if is_a_site(folder) and _options_file(folder).is_file():
        return _read(_options_file(folder), Options)
    return Options(handout=_record_of(folder).handout)


def build_site(folder: Path, options: Options) -> Built:
    """Build into `folder`, which must be an earlier build, or hold no more than a fresh clone does."""
    if folder.exists() and not is_a_site(folder) and not all(map(_is_the_hosts, folder.iterdir())):
        raise SeaBattleError(f"{folder} has other files in it. Name a new or empty folder for the site.")
    published, left_out = _sources(folder, options)
    with TemporaryDirectory(prefix="seabattle-site-") as temporary:
        work = Path(temporary)
        write_files(work / "files", published)
        python = add_python(work / "extra", options.pyodide)
        prepare_notebooks(work / "extra", work / "files")
        write_first_games(work / "extra", work / "files")
        _run_jupyterlite(work, python.settings)
        deleted = _move_into(folder, [work / "_output", work / "extra"], options)
    private_folder(home(), "sites")
    write_text(_options_file(folder), msgspec.json.encode(options).decode())
    withdrawn = [Path(name).relative_to("files") for name in deleted if name.startswith("files/")]
    return Built(published, left_out, withdrawn, python.lacks)


def _sources(folder: Path, options: Options) -> tuple[dict[Path, Source], dict[Path, str]]:
    """What goes, by its path on the site, and what is left out. An added file may replace a shipped one."""
    added = list(map(Path, options.added))
    if folder in added:
        raise SeaBattleError(f"{folder} cannot be added: it is the site itself.")
    chosen, left_out = choose_files(added)
    own: dict[Path, Source] = {}
    for file, brought_by in chosen.items():
        place = place_of(file, added)
        if place in own:
            raise SeaBattleError(f"{own[place].path} and {file} cannot both be added: they have one name.")
        own[place] = Source(file, options.added[str(brought_by)])
    shipped = {Path(path.name): Source(path, not options.handout) for path in shipped_notebooks()}
    return shipped | own, left_out


def _is_the_hosts(path: Path) -> bool:
    return path.name.startswith(".") or path.stem.lower() in _HOSTS_FILES


def _run_jupyterlite(work: Path, kernel_settings: dict[str, Any]) -> None:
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
        for path in files(name) or []
        if path.name == "package.json" and "labextensions" in path.parts
    ]
    return [*installed, EXTENSIONS / "seabattle-lab", EXTENSIONS.with_name("seabattle-site")]


def _move_into(folder: Path, parts: Sequence[Path], options: Options) -> list[str]:
    """Returns the earlier build's files that it deleted. All else, such as a host's .git or CNAME, stays."""
    new = {
        file.relative_to(part).as_posix(): file
        for part in parts
        for file in part.rglob("*")
        if file.is_file()
    }
    present = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    made = present & {*_record_of(folder).made, *_listed_by_jupyterlite(folder)}
    if in_the_way := sorted(name for name in (present - made) & new.keys() if name.startswith("files/")):
        raise SeaBattleError(f"No build made {listed(in_the_way)} in {folder}. Move it, and build again.")

    (folder / _RECORD).parent.mkdir(parents=True, exist_ok=True)
    # Written first as well, so that the build after an interrupted one knows every file.
    _write_record(folder, _Record(options.handout, sorted(made | new.keys())))
    for name, file in new.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, folder / name)
    stale = sorted(made - new.keys())
    for name in stale:
        (folder / name).unlink()
        with suppress(OSError):  # A folder that is not empty stays.
            os.removedirs((folder / name).parent)
    _write_record(folder, _Record(options.handout, sorted(new)))
    return stale


def _listed_by_jupyterlite(folder: Path) -> Iterator[str]:
    """The visitors' files, by JupyterLite's own listings. They serve for a site that has no record."""
    for listing in folder.glob("api/contents/**/all.json"):
        yield listing.relative_to(folder).as_posix()
        yield from (f"files/{entry['path']}" for entry in json.loads(listing.read_bytes())["content"])


def _record_of(folder: Path) -> _Record:
    return _read(folder / _RECORD, _Record) if (folder / _RECORD).is_file() else _Record()


def _write_record(folder: Path, record: _Record) -> None:
    write_text(folder / _RECORD, msgspec.json.encode(record).decode())


def _options_file(folder: Path) -> Path:
    return home() / "sites" / f"{hashlib.sha256(bytes(folder)).hexdigest()[:16]}.json"


def _read(file: Path, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except msgspec.DecodeError as error:
        raise SeaBattleError(f"{file} is damaged. Delete it, and build with all your options.") from error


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
