"""A friend on a real websocket, without a browser."""

import itertools
import json

import websocket


class Friend:
    def __init__(self, url):
        self.socket = websocket.create_connection(f"{url.replace('http', 'ws', 1)}socket", timeout=30)
        self.traffic, self._ids = [], itertools.count()
        self.receive()

    def receive(self):
        self.traffic.append(self.socket.recv())
        message = json.loads(self.traffic[-1])
        if "state" in message:
            self.state = message["state"]
        return message

    def send(self, do, **details):
        """Send a command, and wait for its reply."""
        self.socket.send(json.dumps({"do": do, "id": next(self._ids), "tick": self.state["tick"], **details}))
        while "reply" not in (message := self.receive()):
            pass
        return message["reply"]

    def act(self, do, **details):
        """The same, after catching up with the game."""
        self.send("hello")
        return self.send(do, **details)


def seated(widget, name="Bob", **options):
    """A friend who has joined, in a battle that has begun."""
    friend = Friend(widget.invite(**options))
    friend.send("name", value=name)
    friend.send("start")
    widget.start()
    friend.send("hello")
    return friend
