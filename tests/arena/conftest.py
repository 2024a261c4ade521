import sys

import pytest


@pytest.fixture(scope="module")
def cluster():
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        yield client.get_executor()


@pytest.fixture
def here(monkeypatch):
    """Calls a function as in a browser: bots run in this process, which is quicker than starting a worker."""

    def call(function, *arguments, **options):
        if function.__name__ == "tournament":
            options = {"trust": True, "seed": 0} | options
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "emscripten")
            return function(*arguments, **options)

    return call
