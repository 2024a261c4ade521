"""A student's phone on a real websocket, without a browser."""

import secrets

import websocket

from tests.support.friend import Friend
from tests.support.pages import click


class Phone(Friend):
    def __init__(self, url, name=None, secret=None):
        self.secret = secret or secrets.token_hex(16)
        super().__init__(url)
        if name:
            assert "refused" not in self.send("name", value=name)

    def connect(self):
        address = f"{self.url.replace('http', 'ws', 1)}socket?browser={self.secret}"
        return websocket.create_connection(address, timeout=30)

    def reloaded(self):
        self.socket.close()
        return Phone(self.url, secret=self.secret)

    def until(self, condition):
        """The state, once it meets the condition."""
        while not condition(self.state):
            self.receive()
        return self.state

    def on(self, screen):
        return self.until(lambda state: state["game"] == screen)


def student_id(room, place):
    """The ID by which the desk knows the student who joined in this place, counting from 0."""
    click(room, "hello")
    return room.state["students"][place]["number"]
