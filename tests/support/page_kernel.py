"""A kernel for the Vitest tests: real widgets, spoken to in lines of JSON, with time standing still."""

import json
import os
import sys
import tempfile
import traceback

import ipywidgets

import seabattle as sb
from seabattle.screens.background import use_scheduler
from tests.support import pages, positions
from tests.support.scheduler import FakeScheduler


def fresh_names(home):
    ipywidgets.Widget.close_all()
    os.environ["SEABATTLE_HOME"] = tempfile.mkdtemp(dir=home)
    use_scheduler(scheduler := FakeScheduler())
    return {**vars(positions), "sb": sb, "pages": pages, "scheduler": scheduler}


def answer(request, names):
    """`w` is the widget on show. Its state goes back with every answer."""
    exec(request.get("run", ""), names)
    value = eval(request.get("value", "None"), names)
    reply = pages.press(names["w"], **request["command"]) if "command" in request else None
    return {"value": value, "reply": reply, "state": pages.shown(names["w"])}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for request in map(json.loads, sys.stdin):
            if request.get("fresh"):
                names = fresh_names(home)
            try:
                said = answer(request, names)
            except Exception:
                said = {"error": traceback.format_exc()}
            print(json.dumps(said, default=str), flush=True)
        ipywidgets.Widget.close_all()
