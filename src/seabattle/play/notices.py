"""Warnings that stay under the boards until their cause has gone."""

from enum import Enum, auto


class Notice(Enum):
    """What a notice is about. There is at most one of each."""

    PREFERENCES = auto()
    STORE = auto()
    DAMAGED_GAME = auto()
    PLAYED_ELSEWHERE = auto()
    BOT_MISSING = auto()


ABOUT_ONE_MATCH = Notice.PLAYED_ELSEWHERE, Notice.BOT_MISSING
