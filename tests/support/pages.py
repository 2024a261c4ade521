"""Stands in for a browser, without one."""

import json
import time

from seabattle.screens.background import default_scheduler
from seabattle.store.database import flush
from tests.support.scheduler import FakeScheduler


def press(widget, do, **details):
    """Send a command as a page would, and return the reply."""
    replies, message = [], {"do": do, "id": "test", "tick": widget.state["tick"], **details}
    widget.send = replies.append
    widget.comm.handle_msg({"content": {"data": {"method": "custom", "content": message}}, "buffers": []})
    del widget.send
    return json.loads(json.dumps(replies[-1]))


def click(widget, do, **details):
    """The same, and then let the background work finish."""
    reply = press(widget, do, **details)
    shown(widget)
    return reply


def shown(widget):
    """The state, once the fake scheduler has done the work that is due and the store is written."""
    widget._screen.background.release()
    if isinstance(scheduler := default_scheduler(), FakeScheduler):
        scheduler.advance()
        flush()
    return widget.state


def host(widget):
    return shown(widget)["match"]["host"]


def notices(widget):
    return " ".join(widget.state["notices"])


def resume(widget, **details):
    return click(widget, "open", value=host(widget)["offer"]["id"], **details)


def recorded(widget):
    """A list that fills with every state that the widget syncs."""
    states = [json.dumps(widget.get_state() | {"layout": None, "_id": None})]
    widget.observe(lambda change: states.append(json.dumps(change.new)), "state")
    return states


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def ship_squares(widget, seat=0):
    """The squares where this seat would do damage now."""
    game = widget.game
    if widget.state["game"] == "armada":
        return [str(s) for ship in game.view(1 - seat).ships for s in ship.squares if s not in ship.damage]
    return [str(s) for ship in game.layouts[1 - seat] for s in ship.squares if s in game.view(seat).unfired]


def water(widget, seat=0):
    game = widget.game
    return next(str(s) for s in game.view(seat).unfired if not game.layouts[1 - seat].ship_at(s))


def hit(widget):
    """One move that does damage, by clicks, in either game."""
    if widget.state["game"] == "armada":
        for square in ship_squares(widget)[:3]:
            click(widget, "order", kind="fire", square=square)
        assert click(widget, "send") == {"id": "test"}
    else:
        assert click(widget, "fire", square=ship_squares(widget)[0]) == {"id": "test"}


def win(widget):
    while not widget.game.over:
        hit(widget)


def numbers(heat):
    return [float(value) for value in heat["values"].split()]
