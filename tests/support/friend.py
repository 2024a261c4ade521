"""A friend on a real websocket, without a browser."""

import itertools
import json

import websocket

from seabattle.link.server import LONGEST_BURST


class Friend:
    def __init__(self, url):
        self.url, self.traffic, self.states, self.ids = url, [], [], itertools.count(1)
        self.socket = self.connect()
        self.receive()

    def connect(self):
        return websocket.create_connection(f"{self.url.replace('http', 'ws', 1)}socket", timeout=30)

    @property
    def state(self):
        return self.states[-1]

    def receive(self):
        self.traffic.append(self.socket.recv())
        message = json.loads(self.traffic[-1])
        if "state" in message:
            self.states.append(message["state"])
        return message

    def send(self, do, **details):
        """Send a command, and wait for its reply."""
        id = next(self.ids)
        if id % LONGEST_BURST == 0:  # A test clicks faster than one socket allows.
            old, self.socket = self.socket, self.connect()
            self.receive()
            old.close()
        self.socket.send(json.dumps({"do": do, "id": id, "tick": self.state["tick"], **details}))
        while "reply" not in (message := self.receive()):
            pass
        return message["reply"]

    def closing_code(self):
        """Read on until the server closes the socket."""
        while (frame := self.socket.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
            pass
        return int.from_bytes(frame.data[:2])

    def current(self):
        self.send("hello")
        return self.state

    def act(self, do, **details):
        """The same as `send`, after catching up with the game."""
        self.current()
        return self.send(do, **details)


def seated(widget, name="Bob", **options):
    """A friend who has joined, in a battle that has begun."""
    friend = Friend(widget.invite(**options))
    friend.send("name", value=name)
    friend.send("start")
    widget.start()
    friend.current()
    return friend
