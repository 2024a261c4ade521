"""A TCP relay between two loopback ports, whose connections a test can cut, silence or slow down."""

import socket
import threading
import time
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self.target, self.sockets, self.down = ("127.0.0.1", port), [], False
        self.silenced, self.seconds_each_way = set(), 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if self.down:
                    near.close()
                    continue
                far = socket.create_connection(self.target)
                self.sockets += [near, far]
                for ends in (near, far), (far, near):
                    threading.Thread(target=self.pump, args=ends, daemon=True).start()

    def pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                time.sleep(self.seconds_each_way)
                if source not in self.silenced:
                    sink.sendall(data)
            if source not in self.silenced:
                sink.shutdown(socket.SHUT_WR)

    def silence(self):
        """Open connections go dead and neither end is told, as when a phone changes network."""
        self.silenced.update(self.sockets)

    def cut(self):
        """Drop every connection, and refuse new ones until `down` is cleared."""
        self.down = True
        while self.sockets:
            with suppress(OSError), self.sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.sockets.append(self.listener)
        self.cut()
