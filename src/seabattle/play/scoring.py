"""The points that a win pays (A22)."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

FRIEND = "friend"
POINTS = {"easy": 10, "medium": 20, "hard": 40, "expert": 60, FRIEND: 30}


class Unpaid(StrEnum):
    """Why a win pays nothing."""

    FROM_CODE = auto()
    SEEDED = auto()
    PREPARED = auto()
    OTHER_RULES = auto()
    OWN_BOT = auto()
    NO_MOVE = auto()
    NOT_STORED = auto()
    PLAYED_ELSEWHERE = auto()


@dataclass
class Scoring:
    """All that has happened in one battle to decide its points."""

    faced: list[str] = field(default_factory=list)
    """Each level chosen from Start battle on, the latest last; or just `FRIEND`."""
    helped: list[bool] = field(default_factory=lambda: [False, False])
    """By seat: whether any help has been on."""
    played_on_page: bool = False
    voided: Unpaid | None = None

    def face(self, opponent: str) -> None:
        self.faced = [*(other for other in self.faced if other != opponent), opponent]

    def void(self, reason: Unpaid) -> None:
        """The first reason stands."""
        self.voided = self.voided or reason

    @property
    def weakest(self) -> str:
        return min(self.faced, key=lambda opponent: POINTS.get(opponent, 0), default="")

    @property
    def unpaid(self) -> Unpaid | None:
        if self.voided:
            return self.voided
        if not self.played_on_page:
            return Unpaid.NO_MOVE
        return None if self.weakest in POINTS else Unpaid.OWN_BOT

    def points(self, winner: int) -> int:
        full = 0 if self.unpaid else POINTS[self.weakest]
        return full // 2 if self.helped[winner] else full
