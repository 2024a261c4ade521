"""Packs installed pure-Python packages into wheels for the browser.

So a site has the very code that is installed, and each widget's Python matches its JupyterLab extension.
"""

import hashlib
from importlib.metadata import Distribution, distribution
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# psygnal's compiled modules only speed up the .py files beside them.
_NOT_PORTABLE = {".pyc", ".so", ".pyd"}
_WHEEL = b"Wheel-Version: 1.0\nGenerator: seabattle\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(module: str, folder: Path) -> Path:
    """Pack the installed package that holds `module` into a wheel, somewhere under `folder`."""
    installed = distribution(module)
    stem = f"{module}-{installed.version}"
    files = _module_files(module) | {
        f"{stem}.dist-info/{name}": content for name, content in _metadata_files(installed).items()
    }
    if module == "gymnasium":
        files["_multiprocessing.py"] = Path(__file__).with_name("multiprocessing_stand_in.py").read_bytes()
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
