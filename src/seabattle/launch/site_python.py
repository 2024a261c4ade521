"""Gives a site its Python: Pyodide, and a lock file that adds seabattle to Pyodide's own packages.

A lock file lists the packages that Pyodide can load, each with its file, its hash and what it depends on.
The added wheels are packed from what is installed, so each widget's Python matches its JupyterLab extension.
"""

import hashlib
import json
import shutil
import sys
from importlib import resources
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.request import urlopen
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name
from pyodide_lock.spec import InfoSpec, PyodideLockSpec
from pyodide_lock.utils import add_wheels_to_spec

from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import files_under, write_files

LOCK_FILE, ENTRY_POINT = "pyodide-lock.json", "pyodide.mjs"
FOLDER = "seabattle/pyodide"
"""Within a site."""

# The packages that Pyodide lacks. Each installs one folder, of its own name.
_BUNDLED = [
    "anywidget",
    "comm",
    "farama_notifications",
    "gymnasium",
    "ipywidgets",
    "pettingzoo",
    "psygnal",
    "seabattle",
]
_JAVASCRIPT_ONLY = {"jupyterlab-widgets", "widgetsnbextension"}
_NOT_FOR_GAMES = {"matplotlib", "pandas", "pillow"}
# JupyterLite's kernel would fetch the first four itself, one after another.
_AT_START = ["micropip", "comm", "ipython", "jedi", "seabattle"]

Lock = dict[str, Any]

# psygnal's compiled modules only speed up the .py files beside them, and the site has its own notebooks.
_LEFT_OUT = {".pyc", ".so", ".pyd", ".ipynb"}
_WHEEL = b"Wheel-Version: 1.0\nGenerator: seabattle\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# Pyodide lacks `_multiprocessing`, and Gymnasium cannot be imported without it. This stand-in has the names
# that importing `multiprocessing.synchronize` reads, and refuses any attempt to use them.
_MULTIPROCESSING = b"""
_REFUSAL = "Python in a browser cannot start other processes."


class SemLock:
    SEM_VALUE_MAX = 1

    def __init__(self, *arguments: object) -> None:
        raise OSError(_REFUSAL)


def sem_unlink(name: str) -> None:
    raise OSError(_REFUSAL)
"""


def is_a_site(folder: Path) -> bool:
    return (folder / FOLDER / LOCK_FILE).is_file()


def is_an_address(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def add_python(site: Path, source: str | None) -> dict[str, object]:
    """Returns the settings for JupyterLite's kernel.

    `source` is a folder of Pyodide to copy in, or the address of one. By default it is Pyodide's CDN.
    """
    source, folder = (source or PYODIDE_CDN_URL).rstrip("/"), site / FOLDER
    lock = _refer_to(source) if is_an_address(source) else _copy_in(Path(source), folder)
    packages = lock["packages"]
    # pyodide-lock 0.1 cannot read this release's lock file, so it is given an empty one to add to.
    info = InfoSpec(platform=lock["info"]["platform"], python=lock["info"]["python"], version=PYODIDE_VERSION)
    wheels = [_write_wheel(name, folder / "wheels") for name in _BUNDLED]
    empty = PyodideLockSpec(info=info, packages={})
    added = add_wheels_to_spec(empty, wheels, base_path=folder, ignore_missing_dependencies=True)
    packages |= added.model_dump()["packages"]
    # The `rl` extra, so that the notebook on training runs too.
    packages["seabattle"]["depends"] += ["gymnasium", "pettingzoo"]

    lacks = _missing(packages)
    if essential := lacks - _NOT_FOR_GAMES - _JAVASCRIPT_ONLY:
        raise SeaBattleError(
            f"The Pyodide in {source} lacks {', '.join(sorted(essential))}. "
            f"Use the full release, pyodide-{PYODIDE_VERSION}.tar.bz2, which has its packages."
        )
    if names := ", ".join(sorted(lacks & _NOT_FOR_GAMES)):
        warning = f"this Pyodide lacks {names}. The games will play, but plots or tables will fail."
        print(f"seabattle: {warning}", file=sys.stderr)
    for package in packages.values():
        package["depends"] = [name for name in package["depends"] if canonicalize_name(name) not in lacks]
    content = json.dumps(lock).encode()
    (folder / LOCK_FILE).write_bytes(content)
    return {
        "pyodideUrl": f"{source}/{ENTRY_POINT}" if is_an_address(source) else f"./{FOLDER}/{ENTRY_POINT}",
        "disablePyPIFallback": not is_an_address(source),
        "loadPyodideOptions": {
            "lockFileURL": f"./{FOLDER}/{LOCK_FILE}?{hashlib.sha256(content).hexdigest()[:12]}",
            "packages": _AT_START,
        },
    }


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


def _write_wheel(module: str, folder: Path) -> Path:
    """Pack an installed package into a wheel, somewhere under `folder`."""
    installed = distribution(module)
    stem = f"{module}-{installed.version}"
    # It is found as an import finds it, because an editable install does not list its files.
    package = Path(str(resources.files(module)))
    files = {f"{module}/{name}": package / name for name in files_under(package)}
    for path in installed.files or []:
        if path.parts[0].endswith(".dist-info") and path.name.startswith(("LICEN", "METADATA")):
            files[f"{stem}.dist-info/{path.name}"] = Path(path.locate())
    contents = {name: path.read_bytes() for name, path in files.items() if path.suffix not in _LEFT_OUT}
    contents |= {f"{stem}.dist-info/WHEEL": _WHEEL, f"{stem}.dist-info/RECORD": b""}
    if module == "gymnasium":
        contents["_multiprocessing.py"] = _MULTIPROCESSING
    archive = BytesIO()
    with ZipFile(archive, "w") as wheel:
        for name, content in sorted(contents.items()):
            wheel.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    # The path changes with the content, so that a browser's cache cannot serve an earlier build's wheel.
    name = f"{hashlib.sha256(archive.getvalue()).hexdigest()[:12]}/{stem}-py3-none-any.whl"
    write_files(folder, {name: archive.getvalue()})
    return folder / name
