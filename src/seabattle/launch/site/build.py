"""Builds the site in a temporary folder, and moves it into place only when it is whole."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from jupyterlite_pyodide_kernel.constants import PYODIDE_KERNEL_PLUGIN_ID

from seabattle.launch.lab.launch import EXTENSIONS
from seabattle.launch.site.contents import gather_files, prepare_notebooks, write_first_games
from seabattle.launch.site.pyodide import add_python, is_a_site
from seabattle.sea.errors import SeaBattleError

# Named one by one, because most other extensions that may be installed need a server.
_HAVE_EXTENSIONS = ["anywidget", "jupyterlab_widgets", "jupyterlite-pyodide-kernel"]
# What a host's new repository may start with, besides hidden files.
_HOSTS_FILES = "cname", "license", "licence", "readme"


class Built(NamedTuple):
    lacks: list[str]
    """The packages for plots and tables that its Pyodide does not have."""
    left_out: list[Path]
    """Of the folders that were added."""


def build_site(
    folder: Path, pyodide: str | None = None, added: Sequence[Path] = (), *, handout: bool = False
) -> Built:
    """Build into `folder`, which must be an earlier build, or hold no more than a fresh clone does.

    `pyodide` is a folder or an address, and by default the CDN. `added` are files and folders to put beside
    the notebooks. With `handout`, every notebook is published as its students' edition.
    """
    if folder.exists() and not is_a_site(folder) and not all(map(_is_the_hosts, folder.iterdir())):
        raise SeaBattleError(f"{folder} has other files in it. Name a new or empty folder for the site.")
    with TemporaryDirectory(prefix="seabattle-site-") as temporary:
        work = Path(temporary)
        left_out = gather_files(work / "files", added, folder)
        python = add_python(work / "extra", pyodide)
        prepare_notebooks(work / "extra", work / "files", handout=handout)
        write_first_games(work / "extra", work / "files")
        _run_jupyterlite(work, python.settings)
        _move_into(folder, [*(work / "_output").iterdir(), *(work / "extra").iterdir()])
    return Built(python.lacks, left_out)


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


def _move_into(folder: Path, parts: Sequence[Path]) -> None:
    """Whatever else the folder has, such as a host's .git or CNAME, stays."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if (folder / part.name).is_dir():
            shutil.rmtree(folder / part.name)
        shutil.move(part, folder / part.name)
