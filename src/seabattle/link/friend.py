"""A friend's link: whoever opens it has the seat."""

from seabattle.link.address import Address
from seabattle.link.remote import CLOSED, Remote
from seabattle.link.served import Served
from seabattle.play.screens.locking import after_unlock


class Friend(Remote):
    """It outlasts a match, for the rematch. A new link may reach someone else, so it starts with no name."""

    def __init__(self, address: Address, seat: int) -> None:
        super().__init__(seat)
        self.served = Served(address, lambda _: self)
        self.link = self.served.state

    def hang_up(self, code: int = CLOSED) -> None:
        super().hang_up(code)
        after_unlock(self.served.release)
