"""Gives a site its Python: Pyodide, and a lock file that adds seabattle to Pyodide's own packages.

A lock file lists the packages that Pyodide can load, each with its file, its hash and what it depends on.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name

from seabattle.launch.site.wheels import needs_in_browser, wheel_of
from seabattle.sea.errors import SeaBattleError

LOCK_FILE, ENTRY_POINT = "pyodide-lock.json", "pyodide.mjs"
FOLDER = "seabattle/pyodide"
"""Within a site."""

# The packages that Pyodide lacks, each with the module that it installs.
_BUNDLED = {
    "anywidget": "anywidget",
    "comm": "comm",
    "farama-notifications": "farama_notifications",
    "gymnasium": "gymnasium",
    "ipywidgets": "ipywidgets",
    "pettingzoo": "pettingzoo",
    "psygnal": "psygnal",
    "seabattle": "seabattle",
}
_JAVASCRIPT_ONLY = {"jupyterlab-widgets", "widgetsnbextension"}
_NOT_FOR_GAMES = {"matplotlib", "pandas", "pillow"}
# JupyterLite's kernel would fetch the first four itself, one after another.
_AT_START = ["micropip", "comm", "ipython", "jedi", "seabattle"]

Lock = dict[str, Any]


@dataclass(frozen=True)
class Python:
    settings: dict[str, Any]
    """For JupyterLite's kernel."""
    lacks: list[str]
    """Packages that this Pyodide does not have. The games do without them, and plots and tables do not."""


def is_a_site(folder: Path) -> bool:
    return (folder / FOLDER / LOCK_FILE).is_file()


def add_python(site: Path, source: str | None) -> Python:
    """`source` is a folder of Pyodide to copy in, or the address of one. By default it is Pyodide's CDN."""
    source = source or PYODIDE_CDN_URL
    local = not source.startswith(("http://", "https://"))
    folder = site / FOLDER
    if local:
        lock, base = _copy_in(Path(source).expanduser(), folder), f"./{FOLDER}"
    else:
        base = source.rstrip("/")
        lock = _refer_to(base)
    packages = lock["packages"]
    for name, module in _BUNDLED.items():
        packages[name] = _bundle(name, module, folder, lock["info"]["python"])
    # The `rl` extra, so that the notebook on training runs too.
    packages["seabattle"]["depends"] += ["gymnasium", "pettingzoo"]

    lacks = _missing(packages)
    if essential := lacks - _NOT_FOR_GAMES:
        raise SeaBattleError(
            f"The Pyodide in {source} lacks {', '.join(sorted(essential))}. "
            f"Use the full release, pyodide-{PYODIDE_VERSION}.tar.bz2, which has its packages."
        )
    for package in packages.values():
        package["depends"] = [name for name in package["depends"] if canonicalize_name(name) not in lacks]
    content = json.dumps(lock).encode()
    (folder / LOCK_FILE).write_bytes(content)
    settings = {
        "pyodideUrl": f"{base}/{ENTRY_POINT}",
        "disablePyPIFallback": local,
        "loadPyodideOptions": {
            "lockFileURL": f"./{FOLDER}/{LOCK_FILE}?{_sha256(content)[:12]}",
            "packages": _AT_START,
        },
    }
    return Python(settings, sorted(lacks))


def _copy_in(source: Path, folder: Path) -> Lock:
    for name in ENTRY_POINT, LOCK_FILE:
        if not (source / name).is_file():
            raise SeaBattleError(
                f"{source} is not a copy of Pyodide: it has no {name}. "
                f"Unpack pyodide-{PYODIDE_VERSION}.tar.bz2, and name the folder that it makes."
            )
    lock = _checked_lock((source / LOCK_FILE).read_bytes(), str(source))
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    lock["packages"] = {
        name: package
        for name, package in lock["packages"].items()
        if (source / package["file_name"]).is_file()
    }
    return lock


def _refer_to(address: str) -> Lock:
    try:
        with urlopen(f"{address}/{LOCK_FILE}", timeout=60) as response:
            lock = _checked_lock(response.read(), address)
    except OSError as error:
        raise SeaBattleError(
            f"{address}/{LOCK_FILE} could not be fetched ({error}). "
            "With no internet, give a local copy of Pyodide with --pyodide."
        ) from error
    for package in lock["packages"].values():
        package["file_name"] = f"{address}/{package['file_name']}"
    return lock


def _checked_lock(content: bytes, source: str) -> Lock:
    try:
        lock: Lock = json.loads(content)
        python, packages = lock["info"]["python"], lock["packages"]
    except (ValueError, LookupError, TypeError) as error:
        raise SeaBattleError(f"{LOCK_FILE} in {source} is not a lock file of Pyodide's.") from error
    if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise SeaBattleError(
            f"The Pyodide in {source} has Python {python}. "
            f"This JupyterLite needs Pyodide {PYODIDE_VERSION}, which has Python {PYODIDE_PYTHON_VERSION}."
        )
    return lock | {"packages": {canonicalize_name(name): package for name, package in packages.items()}}


def _bundle(name: str, module: str, folder: Path, python: str) -> dict[str, Any]:
    """Write an installed package's wheel, and return its entry for the lock file."""
    installed = distribution(name)
    file_name, content = wheel_of(installed, module)
    # The path changes with the content, so that a browser's cache cannot serve an earlier build's wheel.
    path = f"wheels/{_sha256(content)[:12]}/{file_name}"
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(content)
    return {
        "name": name,
        "version": installed.version,
        "file_name": path,
        "sha256": _sha256(content),
        "install_dir": "site",
        "package_type": "package",
        "imports": [module],
        "depends": sorted(needs_in_browser(installed, python) - _JAVASCRIPT_ONLY),
    }


def _missing(packages: dict[str, Any]) -> set[str]:
    """Of all that the kernel loads at its start."""
    needed: set[str] = set()
    waiting = list(_AT_START)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in needed and name in packages:
            waiting += packages[name]["depends"]
        needed.add(name)
    return needed - packages.keys()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
