"""Schedulers for tests."""

import threading
from types import SimpleNamespace

from seabattle.screens.background import ThreadScheduler


class FakeScheduler:
    def __init__(self):
        self.time, self.calls = 0.0, []
        self.lock = threading.Lock()  # A friend's commands arrive on the server's threads.

    def now(self):
        return self.time

    def call_later(self, seconds, action):
        call = SimpleNamespace(at=self.time + seconds, action=action)
        call.cancel = lambda: self.take(call)
        with self.lock:
            self.calls.append(call)
        return call

    def submit(self, action):
        self.call_later(0, action)

    def take(self, call):
        with self.lock:
            self.calls = [other for other in self.calls if other is not call]

    def advance(self, seconds=0.0):
        """Run all that falls due in this time, in order."""
        end = self.time + seconds
        while due := [call for call in self.calls if call.at <= end]:
            call = min(due, key=lambda each: each.at)
            self.take(call)
            self.time = max(self.time, call.at)
            call.action()
        self.time = end


class HurriedScheduler(ThreadScheduler):
    """Real threads, where a test can bring a round's deadline forward."""

    def call_later(self, seconds, action):
        if seconds > 20:
            self.deadline = action
        return super().call_later(seconds, action)

    def end_round_in(self, seconds):
        super().call_later(seconds, self.deadline)
