"""Gives a site its Python: Pyodide, and a lock file that adds seabattle to Pyodide's own packages.

A lock file lists the packages that Pyodide can load, each with its file, its hash and what it depends on.
The added wheels are packed from what is installed, so each widget's Python matches its JupyterLab extension.
"""

import hashlib
import json
import shutil
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution
from importlib.util import find_spec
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

LOCK_FILE, ENTRY_POINT = "pyodide-lock.json", "pyodide.mjs"
FOLDER = "seabattle/pyodide"
"""Within a site."""

# The packages that Pyodide lacks. Each installs one module, of its own name.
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

# psygnal's compiled modules only speed up the .py files beside them.
_NOT_PORTABLE = {".pyc", ".so", ".pyd"}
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
    packages |= _bundle(folder, lock["info"])
    # The `rl` extra, so that the notebook on training runs too.
    packages["seabattle"]["depends"] += ["gymnasium", "pettingzoo"]

    lacks = _missing(packages)
    if essential := lacks - _NOT_FOR_GAMES - _JAVASCRIPT_ONLY:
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
            "lockFileURL": f"./{FOLDER}/{LOCK_FILE}?{hashlib.sha256(content).hexdigest()[:12]}",
            "packages": _AT_START,
        },
    }
    return Python(settings, sorted(lacks & _NOT_FOR_GAMES))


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


def _bundle(folder: Path, info: dict[str, str]) -> dict[str, Any]:
    """Write the wheels of the packages that Pyodide lacks, and return their entries for the lock file."""
    wheels = [write_wheel(name, folder / "wheels") for name in _BUNDLED]
    # pyodide-lock 0.1 cannot read this release's lock file, so it is given an empty one to add to.
    empty = PyodideLockSpec(
        info=InfoSpec(platform=info["platform"], python=info["python"], version=PYODIDE_VERSION), packages={}
    )
    added = add_wheels_to_spec(empty, wheels, base_path=folder, ignore_missing_dependencies=True)
    return {name: package.model_dump() for name, package in added.packages.items()}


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


def write_wheel(module: str, folder: Path) -> Path:
    """Pack the installed package that holds `module` into a wheel, somewhere under `folder`."""
    installed = distribution(module)
    stem = f"{module}-{installed.version}"
    files = _module_files(module) | {
        f"{stem}.dist-info/{name}": content for name, content in _metadata_files(installed).items()
    }
    if module == "gymnasium":
        files["_multiprocessing.py"] = _MULTIPROCESSING
    archive = BytesIO()
    with ZipFile(archive, "w") as wheel:
        for name, content in sorted(files.items()):
            wheel.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    # The path changes with the content, so that a browser's cache cannot serve an earlier build's wheel.
    path = folder / hashlib.sha256(archive.getvalue()).hexdigest()[:12] / f"{stem}-py3-none-any.whl"
    path.parent.mkdir(parents=True)
    path.write_bytes(archive.getvalue())
    return path


def _module_files(module: str) -> dict[str, bytes]:
    # Found as an import finds it, because an editable install does not list its files.
    spec = find_spec(module)
    assert spec and spec.origin
    origin = Path(spec.origin)
    if not spec.submodule_search_locations:
        return {origin.name: origin.read_bytes()}
    return {
        f"{module}/{path.relative_to(origin.parent).as_posix()}": path.read_bytes()
        for path in origin.parent.rglob("*")
        if path.is_file() and path.suffix not in _NOT_PORTABLE
        # The site has its own copies of seabattle's notebooks.
        if path.suffix != ".ipynb"
    }


def _metadata_files(installed: Distribution) -> dict[str, bytes]:
    licences = {
        path.name: path.read_binary()
        for path in installed.files or []
        if path.parts[0].endswith(".dist-info") and path.name.startswith("LICEN")
    }
    metadata = (installed.read_text("METADATA") or "").encode()
    return licences | {"METADATA": metadata, "WHEEL": _WHEEL, "RECORD": b""}
