import pytest

import seabattle as sb
from tests.support.phone import Phone


@pytest.fixture
def room():
    return sb.Room("Maths")


@pytest.fixture
def phones(room):
    return [Phone(room.link, name) for name in ("Ada", "Bo", "Cy")]


@pytest.fixture
def desk(room, scheduler):
    """The desk's state, once its next picture is drawn."""

    def drawn(widget=room):
        scheduler.advance(0.5)
        return widget.state

    return drawn
