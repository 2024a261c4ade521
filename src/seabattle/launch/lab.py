"""Starts JupyterLab on the user's copies of the notebooks, kept up to date and never over an edit."""

import hashlib
import importlib.util
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import msgspec

from seabattle.notebook_files import (
    FIRST_NOTEBOOK,
    HANDOUT_STAMP,
    cells_of,
    notebook_bytes,
    parse_notebook,
    shipped_notebooks,
)
from seabattle.sea.errors import SeaBattleError

DEFAULT_FOLDER = Path("seabattle-notebooks")
EXTENSIONS = Path(__file__).parents[1] / "static" / "labextensions"

MANIFEST = ".seabattle-copies.json"

# The oldest copies have no manifest, so they are known by their cells.
_WITHOUT_MANIFEST = {
    "01-play.ipynb": "36e1b3b500a584709c9d0874e1c0d987",
    "02-how-hard-thinks.ipynb": "e9f3956d2dab59fecc83b292244e3b76",
    "03-spacing-and-gaps.ipynb": "06b4bdd00c6c5bdc1a2c20c7985ba504",
    "04-armada.ipynb": "a946df97f3d34abe9351677075c95ebc",
    "05-true-odds.ipynb": "d698ee4ae9035374ddb4b2a5c9e4257e",
    "06-luck-or-skill.ipynb": "6db90f08a61c1c7b2ec4928e9aa153a9",
    "07-write-a-bot.ipynb": "a4728b65c56720b3a357b3200aa35dfb",
}


def open_lab(folder: Path | None, for_jupyter: list[str]) -> int:
    """By default the folder is the one for our copies, or the current one if that is a hand-out."""
    if importlib.util.find_spec("jupyterlab") is None:
        sys.exit('seabattle: JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    if folder is None:
        in_a_handout = not DEFAULT_FOLDER.exists() and handed_out_in(Path.cwd())
        folder = Path.cwd() if in_a_handout else DEFAULT_FOLDER.resolve()
    first = _prepare(folder)
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(first)}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        "--ServerApp.jpserver_extensions=seabattle.launch.first_games=True",
        "--allow-root",  # Containers run as root. The address and the token stay as they are.
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)


def _prepare(folder: Path) -> str:
    """Copy the notebooks in, unless the folder is a hand-out. Returns the name of the one to open."""
    if lessons := handed_out_in(folder):
        _say(f"{folder} holds a hand-out, so no notebook is added to it.")
        return lessons[0].name
    refreshed = refresh_copies(folder)
    for copy in refreshed.behind:
        _say(f"keeping your edited {copy.name}. For this release's, rename yours and start again.")
    try:
        _trust(refreshed.written)
    except (OSError, sqlite3.Error) as error:
        _say(f"could not mark the notebooks as trusted: {error}")
    return FIRST_NOTEBOOK


def _trust(notebooks: list[Path]) -> None:
    """Sign fresh copies as `jupyter trust` does. JupyterLab hides rich outputs in any others."""
    if not notebooks:
        return
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    with ExitStack() as stack:
        if hasattr(notary, "__enter__"):  # Older versions of nbformat have no such method.
            stack.enter_context(notary)
        else:
            stack.callback(notary.store.close)
        Path(notary.data_dir).mkdir(parents=True, exist_ok=True)
        for path in notebooks:
            notary.sign(nbformat.read(path, as_version=nbformat.NO_CONVERT))


def _say(message: str) -> None:
    print(f"seabattle: {message}", file=sys.stderr, flush=True)


class Original(msgspec.Struct, frozen=True):
    """Digests of the shipped notebook that a copy was made from."""

    cells: str
    file: str


class Refreshed(msgspec.Struct):
    written: list[Path] = []
    behind: list[Path] = []
    """Edited copies, of notebooks whose cells have changed since they were copied."""


def handed_out_in(folder: Path) -> list[Path]:
    """The students' editions in a folder that a teacher handed out. A folder of our own copies has none."""
    return (
        [] if (folder / MANIFEST).exists() else list(filter(_is_handed_out, sorted(folder.glob("*.ipynb"))))
    )


def _is_handed_out(notebook: Path) -> bool:
    """It has the hand-out's stamp, or it is a shipped lesson that has its hints and not their solutions."""
    try:
        cells, whole = parse_notebook(notebook_bytes(notebook), notebook.name)
    except SeaBattleError:
        return False
    text = "\n".join(cell.text for cell in cells)
    is_shipped = any(shipped.name == notebook.name for shipped in shipped_notebooks())
    lost_solutions = is_shipped and "<summary>Hint" in text and "<summary>Solution" not in text
    return lost_solutions or HANDOUT_STAMP in whole.get("metadata", {})


def refresh_copies(folder: Path) -> Refreshed:
    folder.mkdir(parents=True, exist_ok=True)
    originals = _read_manifest(folder)
    refreshed = Refreshed()
    for shipped in shipped_notebooks():
        copy, content = folder / shipped.name, shipped.read_bytes()
        latest = Original(_cells_digest(shipped), _digest(content))
        if copy.exists():
            original = originals.get(shipped.name, Original(_WITHOUT_MANIFEST.get(shipped.name, ""), ""))
            if original == latest:
                continue
            if not _is_untouched(copy, {original.cells, latest.cells}):
                if original.cells != latest.cells:
                    refreshed.behind.append(copy)
                continue
        _replace(copy, content)
        originals[shipped.name] = latest
        refreshed.written.append(copy)
    if refreshed.written:
        _replace(folder / MANIFEST, msgspec.json.encode(originals))
    return refreshed


def _read_manifest(folder: Path) -> dict[str, Original]:
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, Original])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _is_untouched(copy: Path, digests: set[str]) -> bool:
    from seabattle.widgets.drill_record import records_in  # It loads IPython, which most starts need not.

    try:
        outputs = [each for cell in cells_of(copy) for each in cell.outputs]
    except SeaBattleError:  # Whatever it is now, it is the user's.
        return False
    return _cells_digest(copy) in digests and not any(record.answers for record in records_in(outputs))


def _cells_digest(notebook: Path) -> str:
    # Running is not editing: it changes outputs, and Shift+Enter on the last cell adds an empty one.
    cells = [(cell.cell_type, cell.text) for cell in cells_of(notebook) if cell.text.strip()]
    return _digest(json.dumps(cells).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _replace(path: Path, content: bytes) -> None:
    # Half a notebook would pass for an edited one, and never be mended.
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)
