import subprocess
import sys
import zipfile
from pathlib import Path

import seabattle as sb
from seabattle.notebook_files import FIRST_NOTEBOOK
from tests.support.positions import prepared

ROOT = Path(__file__).parents[1]


def test_importing_loads_nothing_heavy():
    code = "import seabattle, sys; print({'matplotlib', 'pandas', 'tornado.web'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_values_show_themselves_as_pictures():
    game = prepared("I10", "J10", "J1")
    view = game.view(0)
    values = [
        game,
        view,
        game.layouts[0],
        sb.count_map(view),
        sb.tips(view)[0],
        sb.simulate(sb.bots.hard, games=3),
    ]
    pictures = {value._repr_png_() for value in values}
    assert len(pictures) == len(values)
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)


def test_the_wheel_carries_the_bundle_the_notebooks_and_the_lab_extension(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    [wheel] = tmp_path.glob("*-py3-none-any.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    code = "import seabattle.launch.lab as m; m.refresh_copies(m.Path('mine')); print(m.EXTENSIONS)"
    used = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "site", text=True)
    assert str(tmp_path) in used
    assert {path.name for path in Path(used.strip()).glob("*/*")} == {"package.json", "index.js"}
    assert (tmp_path / "site" / "mine" / FIRST_NOTEBOOK).exists()


def test_a_program_ends_although_background_work_has_the_lock():
    program = """
import threading
import seabattle as sb
from seabattle.screens.dispatcher import dispatched
from seabattle.screens.background import default_scheduler

@dispatched
def hold():
    held.set()
    threading.Event().wait()

widgets, held = [sb.SeaBattle(), sb.Armada(), sb.Analyser()], threading.Event()
default_scheduler().submit(hold)
held.wait()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
