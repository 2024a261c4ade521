"""Puts together a local copy of Pyodide: npm's runtime, and wheels from PyPI."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.utils import parse_wheel_filename

RUNTIME = Path(__file__).parents[2] / "js/node_modules/pyodide"
WHEELS = Path(__file__).with_name("pyodide-wheels.txt")


def require_runtime():
    if not RUNTIME.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Pyodide is not installed: run `npm ci` in js/."
        )


def stock_lock():
    """The lock file of Pyodide's own release, which its CDN serves."""
    return json.loads((RUNTIME / "pyodide-lock.json").read_bytes())


def local_pyodide(folder):
    """Fills `folder`, which must not exist yet, and returns it."""
    shutil.copytree(RUNTIME, folder)
    lock = stock_lock()
    python, abi = lock["info"]["python"], lock["info"]["abi_version"]
    browser = [f"--platform=pyemscripten_{abi}_wasm32", f"--python-version={python}"]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*download, *browser, "--requirement", WHEELS, "--dest", folder], check=True)
    # PyPI's files are not the ones that Pyodide built, so their names and hashes differ.
    for wheel in folder.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        sha256 = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][name] |= {"file_name": wheel.name, "version": str(version), "sha256": sha256}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    return folder
