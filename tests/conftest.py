import hypothesis
import ipywidgets
import numpy as np
import pytest

from seabattle.link import server
from seabattle.screens.background import ThreadScheduler, use_scheduler
from tests.support.scheduler import FakeScheduler

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")
server.SECONDS_BETWEEN_PINGS = 600  # Unlike a browser, a test's socket answers a ping only when it is read.


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    # The long files go first, so that the workers finish together.
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/test_notebooks", "tests/browser")))
    if not config.getoption("slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SEABATTLE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def close_widgets():
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture(autouse=True)
def scheduler():
    """Time stands still, and background work waits, until a test says otherwise."""
    use_scheduler(fake := FakeScheduler())
    return fake


@pytest.fixture
def threads(scheduler):
    use_scheduler(ThreadScheduler())
