"""Starts JupyterLab on the user's copies of the notebooks, kept up to date and never over an edit."""

import hashlib
import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import msgspec

from seabattle.notebook_files import FIRST_NOTEBOOK, HANDOUT_STAMP, cells_of, read_notebook, shipped_notebooks
from seabattle.sea.errors import SeaBattleError
from seabattle.sea.files import require_writable, write_text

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


class Original(msgspec.Struct, frozen=True):
    """Digests of the shipped notebook that a copy was made from."""

    cells: str
    file: str


def open_lab(folder: Path | None, for_jupyter: list[str]) -> int:
    """By default the folder is the one for our copies, or the current one if that is a hand-out."""
    if importlib.util.find_spec("jupyterlab") is None:
        raise SeaBattleError('JupyterLab is not installed. In the checkout, run: pip install ".[lab]"')
    if folder is None:
        in_a_handout = not DEFAULT_FOLDER.exists() and _handed_out_in(Path.cwd())
        folder = Path.cwd() if in_a_handout else DEFAULT_FOLDER.resolve()
    if lessons := _handed_out_in(folder):
        _say(f"{folder} holds a hand-out, so no notebook is added to it.")
    elif fresh := refresh_copies(folder):
        # JupyterLab hides the rich outputs of a notebook that `jupyter trust` has not signed.
        # It prints each path, and on Windows it would fail on some letters of the folder's name.
        sign = [sys.executable, "-P", "-m", "nbformat.sign", *(copy.name for copy in fresh)]
        if subprocess.run(sign, cwd=folder, capture_output=True).returncode:
            _say("could not mark the notebooks as trusted. To see why, run `jupyter trust` on one of them.")
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(lessons[0].name if lessons else FIRST_NOTEBOOK)}",
        f"--LabApp.extra_labextensions_path={EXTENSIONS}",
        "--ServerApp.jpserver_extensions=seabattle.launch.first_games=True",
        "--allow-root",  # Containers run as root. The address and the token stay as they are.
        *for_jupyter,
    ]
    if os.name == "posix":  # JupyterLab takes over this process, and so gets Ctrl-C itself.
        os.execv(sys.executable, command)
    return subprocess.call(command)


def _say(message: str) -> None:
    print(f"seabattle: {message}", file=sys.stderr, flush=True)


def _handed_out_in(folder: Path) -> list[Path]:
    """The students' editions in a folder that a teacher handed out. A folder of our own copies has none."""
    return [] if (folder / MANIFEST).exists() else sorted(filter(_is_handed_out, folder.glob("*.ipynb")))


def _is_handed_out(notebook: Path) -> bool:
    """It has the hand-out's stamp, or it is a shipped lesson that has its hints and not their solutions."""
    try:
        cells, whole = read_notebook(notebook)
    except SeaBattleError:
        return False
    text = "\n".join(cell.text for cell in cells)
    is_shipped = any(shipped.name == notebook.name for shipped in shipped_notebooks())
    lost_solutions = is_shipped and "<summary>Hint" in text and "<summary>Solution" not in text
    return lost_solutions or HANDOUT_STAMP in whole.get("metadata", {})


def refresh_copies(folder: Path) -> list[Path]:
    """Copy each notebook that is missing, or is out of date and untouched. Returns those copies."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        originals = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, Original])
    except (OSError, ValueError, msgspec.DecodeError):
        originals = {}
    written = []
    for shipped in shipped_notebooks():
        copy, latest = folder / shipped.name, Original(_cells_digest(shipped), _digest(shipped.read_bytes()))
        original = originals.get(copy.name, Original(_WITHOUT_MANIFEST.get(copy.name, ""), ""))
        if not copy.exists() or (original != latest and _is_untouched(copy, {original.cells, latest.cells})):
            write_text(copy, shipped.read_text("utf-8"))  # Half a notebook would pass for an edited one.
            originals[copy.name] = latest
            written.append(copy)
        elif original.cells != latest.cells:
            _say(f"keeping your edited {copy.name}. For this release's, rename yours and start again.")
    if written:
        write_text(folder / MANIFEST, msgspec.json.encode(originals).decode())
    return written


def _is_untouched(copy: Path, digests: set[str]) -> bool:
    from seabattle.notebook.drill import records_in  # It loads IPython, which most starts need not.

    try:
        require_writable(copy)
        outputs = [each for cell in cells_of(copy) for each in cell.outputs]
    except (SeaBattleError, PermissionError):  # Whatever it is now, it is the user's.
        return False
    return _cells_digest(copy) in digests and not any(record.answers for record in records_in(outputs))


def _cells_digest(notebook: Path) -> str:
    # Running is not editing: it changes outputs, and Shift+Enter on the last cell adds an empty one.
    cells = [(cell.cell_type, cell.text) for cell in cells_of(notebook) if cell.text.strip()]
    return _digest(json.dumps(cells).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
