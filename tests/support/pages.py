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
