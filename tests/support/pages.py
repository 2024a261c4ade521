"""Stands in for a browser, without one."""

import json
import time


def click(widget, do, **details):
    """Send a command as a page would, and return the reply."""
    replies = []
    send, widget.send = widget.send, replies.append
    try:
        widget._handle_custom_msg({"do": do, "id": "test", "tick": widget.state["tick"], **details}, [])
    finally:
        widget.send = send
    return json.loads(json.dumps(replies[-1]))


def recorded(widget):
    """A list that fills with every state that the widget syncs."""
    states = [json.dumps(widget.get_state() | {"layout": None})]
    widget.observe(lambda change: states.append(json.dumps(change.new)), "state")
    return states


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def win(widget):
    """Sink the whole enemy fleet by clicks, in either game."""
    while not widget.game.over:
        if widget.state["game"] == "armada":
            whole = [s for ship in widget.game.view(1).ships for s in ship.squares if s not in ship.damage]
            for square in whole[:3]:
                click(widget, "order", kind="fire", square=str(square))
            click(widget, "send")
        else:
            whole = [s for ship in widget.game.layouts[1] for s in ship.squares if s in widget.view.unfired]
            assert click(widget, "fire", square=str(whole[0])) == {"id": "test"}
